#include "jungle/solver/generate.h"

#include <map>
#include <mutex>

#include "jungle/solver/solver.h"
#include "jungle/tables/too_little_memory.h"
#include "system/atomic_file.h"
#include "system/parallel.h"

namespace antibase::jungle {
namespace {

// Tables with the same number of pieces, and so of about the same size.
struct Batch {
  std::vector<Material> tables;
  std::size_t most_slabs = 0;
  std::size_t at_once = 0;
  int threads = 0;
};

class Build {
 public:
  explicit Build(const BuildRequest& request) : request_(request), folder_(request.folders.front()) {}

  BuildReport run() {
    std::map<int, Batch> batches;
    for (const Material table : tables_to_build()) {
      batches[table.size()].tables.push_back(table);
      all_slabs_ += Solver::slabs_for(table);
    }
    // The largest first, so that a refusal names all the memory that is needed.
    for (int pieces = kMostTablePieces; pieces >= 2; --pieces) {
      if (batches.contains(pieces)) share_memory(batches[pieces]);
    }
    system::remove_abandoned_files(subfolder_of(folder_));
    if (batches.empty()) return report_;
    system::make_folder(subfolder_of(folder_));
    for (const auto& [pieces, batch] : batches) build(batch);
    request_.disk->sync_names(subfolder_of(folder_));
    return report_;
  }

 private:
  std::vector<Material> tables_to_build() {
    const std::vector<Material> wanted = tables_for(request_.materials);
    std::vector<std::uint64_t> sizes(wanted.size());
    system::parallel_for(wanted.size(), request_.threads,
                         [&](std::size_t number, int /*thread*/) { sizes[number] = size_if_sound(wanted[number]); });
    std::vector<Material> lacking;
    for (std::size_t number = 0; number < wanted.size(); ++number) {
      if (sizes[number] == 0) lacking.push_back(wanted[number]);
      report_.bytes += sizes[number];
    }
    report_.kept = wanted.size() - lacking.size();
    return lacking;
  }

  // Returns 0 if the table has to be built.
  std::uint64_t size_if_sound(Material table) const try {
    const std::optional<TableFile> file = TableFile::open(request_.folders, table);
    if (!file) return 0;
    if (request_.on_progress) request_.on_progress(0, table);
    file->check_checksums();
    return file->bytes();
  } catch (const FileError& error) {
    if (error.kind() != FileError::Kind::kDamaged) throw;
    if (request_.on_damaged_file) request_.on_damaged_file(error);
    return 0;
  }

  // Threads that get no table of their own help with the others'.
  void share_memory(Batch& batch) const {
    constexpr std::uint64_t kThreadBytes = std::uint64_t{1} << 20;
    constexpr std::uint64_t kCompressedSlabBytes = 640;
    const Material largest = std::ranges::max(batch.tables, {}, Solver::slabs_for);
    batch.most_slabs = Solver::slabs_for(largest);
    const std::uint64_t each = Solver::bytes_for(batch.most_slabs) + (batch.most_slabs * kCompressedSlabBytes);
    const std::uint64_t least = kProgramBytes + each + kThreadBytes;
    if (request_.memory_bytes < least) throw TooLittleMemory(largest, least, request_.memory_bytes);
    batch.threads = static_cast<int>(
        std::min<std::uint64_t>(request_.threads, 1 + ((request_.memory_bytes - least) / kThreadBytes)));
    const std::uint64_t for_tables = request_.memory_bytes - kProgramBytes - (batch.threads * kThreadBytes);
    batch.at_once =
        std::min<std::uint64_t>({for_tables / each, static_cast<std::uint64_t>(batch.threads), batch.tables.size()});
  }

  void build(const Batch& batch) {
    system::Team team(batch.threads);
    std::atomic<std::size_t> next = 0;
    const auto solve_tables = [&](std::size_t /*solver*/) {
      Solver solver(batch.most_slabs, *request_.kernels, team);
      try {
        for (std::size_t number = next++; number < batch.tables.size(); number = next++)
          build_table(batch.tables[number], solver, team);
      } catch (...) {
        next = batch.tables.size();
        throw;
      }
    };
    team.run_one([&] { team.for_each(batch.at_once, solve_tables); });
  }

  void build_table(Material table, Solver& solver, system::Team& team) {
    const Tallies tallies = solver.solve(table, [&] {
      if (request_.on_progress)
        request_.on_progress(static_cast<double>(slabs_done_) / static_cast<double>(all_slabs_), table);
    });
    const std::uint64_t bytes =
        write_table(table_path(folder_, table), table, tallies, solver.plies(), team, *request_.disk);
    slabs_done_ += Solver::slabs_for(table);
    const std::scoped_lock lock(mutex_);
    ++report_.built;
    report_.bytes += bytes;
  }

  const BuildRequest& request_;
  const std::filesystem::path& folder_;
  std::size_t all_slabs_ = 0;
  std::atomic<std::size_t> slabs_done_ = 0;
  std::mutex mutex_;
  BuildReport report_;
};

}  // namespace

BuildReport generate(const BuildRequest& request) { return Build(request).run(); }

}  // namespace antibase::jungle
