// Gathers the stream solver's kernels of one instruction set.
#include "generator/stream/kernels/distance_streaming.h"
#include "generator/stream/kernels/exit_finding.h"
#include "generator/stream/kernels/line_gathering.h"
#include "generator/stream/kernels/open_packing.h"
#include "generator/stream/kernels/open_plies.h"
#include "generator/stream/kernels/slab_filling.h"
#include "generator/stream/kernels/streaming.h"
#include "generator/stream/kernels/win_measuring.h"
#include "system/instruction_target.h"

namespace antibase::generator::ANTIBASE_TARGET {
namespace {

template <class Base, class Made, class... Arguments>
std::unique_ptr<Base> make(Arguments&... arguments) {
  return std::make_unique<Made>(arguments...);
}

std::unique_ptr<Streamer> new_streamer(const StreamWork& work) {
  if (&work.order == &work.plies_order) return std::make_unique<StreamerInPlace>(work);
  if (shared_inner_axis(work.order.numbering(), work.plies_order.numbering()))
    return std::make_unique<SendingStreamer<LineEntry>>(work);
  return std::make_unique<SendingStreamer<PositionEntry>>(work);
}

}  // namespace

const StreamKernels kStreamKernels{
    .new_exit_finder = make<PageWorker, ExitFinder>,
    .new_streamer = new_streamer,
    .new_distance_streamer = make<GroupWorker, DistanceStreamer>,
    .new_ply_worker = make<PlyWorker, OpenPlyWorker>,
    .new_block_packer = make<BlockPacker, OpenBlockPacker>,
    .new_stored_sender = make<StoredSender, LineSender>,
    .new_gatherer = make<PageWorker, LineGatherer>,
    .new_offer_remover = make<GroupWorker, OfferRemover>,
    .new_win_measurer = make<GroupWorker, WinMeasurer>,
    .new_slab_filler = make<SlabFiller, CubeFiller>,
};

}  // namespace antibase::generator::ANTIBASE_TARGET
