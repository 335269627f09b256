#include "analysis/training/random_ending.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/find/condition_text.h"
#include "analysis/find/finder.h"
#include "analysis/table_summary.h"

namespace antibase::analysis {
namespace {

constexpr int kUsualLeastPlies = 10;
constexpr std::uint64_t kDrawsToChooseFrom = 32;
constexpr std::uint64_t kSamplingCacheBytes = std::uint64_t{64} << 20;
constexpr std::chrono::seconds kLongestSampling{4};

struct SamplingTookTooLong {};

class EndingDrawer {
 public:
  EndingDrawer(probe::Tablebase& tables, const generator::FolderScope& scope, const EndingRequest& request, int threads)
      : tables_(tables),
        scope_(scope),
        request_(request),
        threads_(threads),
        summary_(summarise_table(tables.store(), scope.rules(), scope.board(), request.material)) {
    conditions_.results = {};
    conditions_.set_allowed(probe::wdl_of(request.goal), /*allowed=*/true);
    conditions_.turn = request.turn;
  }

  Position won_position() {
    conditions_.only_move = request_.only_move;
    conditions_.range(metric()) = lengths_to_take();
    std::vector<Position> found = sample(1);
    if (found.empty()) found = on_the_longest_wins();
    if (found.empty()) throw NoExercise(fmt::format("no such win was found in {}; try other lengths", name()));
    return found[request_.seed % found.size()];
  }

  Position drawn_position() {
    const std::vector<Position> found = sample(kDrawsToChooseFrom);
    if (found.empty()) throw NoExercise(fmt::format("no draw to hold was found in {}", name()));
    const auto can_be_lost = std::ranges::find_if(found, [this](const Position& position) {
      return probe::analyse(tables_.store(), position).moves.back().outcome() == probe::Wdl::kLoss;
    });
    return can_be_lost != found.end() ? *can_be_lost : found.front();
  }

 private:
  std::string name() const {
    return request_.material.name() +
           (request_.turn ? fmt::format(" with {} to move", color_name(*request_.turn)) : "");
  }

  probe::Metric metric() const { return summary_.sides[kWhite].dtw ? probe::Metric::kDtw : probe::Metric::kDtz; }

  // Those of the sides that the player may have.
  std::vector<Histogram> histograms() const {
    std::vector<Histogram> all;
    for (const Color color : kColors) {
      const SideSummary& side = summary_.sides[color];
      if (request_.turn.value_or(color) == color) all.push_back(side.dtw.value_or(side.dtz));
    }
    return all;
  }

  PlyRange lengths_to_take() const {
    std::set<int> lengths;
    for (const Histogram& histogram : histograms()) {
      for (std::size_t plies = 1; plies < histogram.wins.size(); ++plies) {
        if (histogram.wins[plies] > 0) lengths.insert(static_cast<int>(plies));
      }
    }
    if (lengths.empty()) throw NoExercise(name() + " has no win");
    const int longest = *lengths.rbegin();
    const PlyRange range = request_.length.value_or(PlyRange{std::min(kUsualLeastPlies, longest)});
    if (range.least > longest) throw NoExercise(fmt::format("the longest win in {} has {} plies", name(), longest));
    if (range.least != range.most) return range;
    const int nearest = std::ranges::min(lengths, {}, [&range](int plies) { return std::abs(plies - range.least); });
    return {nearest, nearest};
  }

  // Returns no position if there is none, or if they are too rare to be found in time.
  std::vector<Position> sample(std::uint64_t size) const try {
    const system::Deadline deadline = system::deadline_in(kLongestSampling);
    const generator::JobContext job{.threads = threads_,
                                    .cache_bytes = kSamplingCacheBytes,
                                    .on_progress = [deadline](const generator::JobProgress& /*progress*/) {
                                      if (system::SteadyClock::now() > deadline) throw SamplingTookTooLong();
                                    }};
    FindRequest find{.choice = {.materials = {request_.material}},
                     .conditions = conditions_,
                     .sample = SampleRequest{.size = size, .seed = request_.seed}};
    std::vector<Position> found;
    for (const bool no_capture : {true, false}) {
      find.conditions.no_capture = no_capture;
      Finder(scope_, find, job).run([&found](std::span<const Position> positions) {
        found.insert(found.end(), positions.begin(), positions.end());
      });
      if (!found.empty()) break;
    }
    return found;
  } catch (const SamplingTookTooLong&) {
    return {};
  }

  // The rarest lengths are the greatest, and the play from a longest win passes through those.
  std::vector<Position> on_the_longest_wins() const {
    std::vector<Position> found;
    for (const Histogram& histogram : histograms()) {
      if (!histogram.longest_win) continue;
      Position position = *histogram.longest_win;
      for (const Move move : probe::best_line(tables_.store(), position).moves) {
        if (position.material() != request_.material || position.board() != scope_.board()) break;
        Setup setup = position.setup();
        setup.halfmove_clock = 0;
        setup.move_number = 1;
        const Position fresh = Position::trusted(position.rules(), setup);
        if (meets(tables_.store(), fresh, conditions_)) found.push_back(fresh);
        position = position.after(move);
      }
    }
    return found;
  }

  probe::Tablebase& tables_;
  const generator::FolderScope& scope_;
  const EndingRequest& request_;
  const int threads_;
  const TableSummary summary_;
  Conditions conditions_;
};

}  // namespace

PlyRange parse_length(std::string_view name, const std::string& text) try {
  return parse_range(name, text);
} catch (const InputError&) {
  throw InputError(fmt::format("{} {} is not a number of plies; write it as in 20, 10-30 or 30-", name, quote(text)));
}

int plies_to_hold(const std::optional<PlyRange>& length) {
  if (!length) return kUsualPliesToHold;
  return length->most == PlyRange().most ? length->least : length->most;
}

bool is_built_for_training(probe::TableStore& store, const probe::TableId& table) {
  constexpr int kMostMenWithQuickDtw = 4;
  const bool is_small = table.material.men() <= kMostMenWithQuickDtw && table.board.all_power_ups() == 0;
  return table.finished() || store.path_of({table, is_small ? probe::Metric::kDtw : probe::Metric::kDtz});
}

Position draw_ending(probe::Tablebase& tables, const generator::FolderScope& scope, const EndingRequest& request,
                     int threads) {
  if (scope.table(request.material).finished())
    throw NoExercise(fmt::format("in {} the game is over", request.material.name()));
  EndingDrawer drawer(tables, scope, request, threads);
  return request.goal == Result::kWin ? drawer.won_position() : drawer.drawn_position();
}

}  // namespace antibase::analysis
