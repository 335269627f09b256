#include "analysis/proving/shared_tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "core/fen.h"
#include "core/input_error.h"
#include "engine/prover/saved_work.h"
#include "probe/format/fault.h"
#include "probe/proofs/proof_format.h"
#include "system/file.h"
#include "system/path_text.h"

namespace antibase::analysis {
namespace {

constexpr std::int64_t kLeastLinesBeforeRewrite = 20'000;
constexpr std::uint64_t kWritesBetweenReaches = 64;

// A log that is this much older than the reader's clock is taken to have no writer. A writer that is
// still there starts a new one.
constexpr std::chrono::minutes kAgeOfEndedLog{30};

// Returns 0 if the word is no such number.
std::uint64_t key_in(std::string_view word) {
  std::uint64_t key = 0;
  std::from_chars(word.data(), word.data() + word.size(), key, 16);
  return key;
}

double amount_in(std::string_view word) { return std::max(0.0, parse_decimal(word).value_or(0)); }

// The proof number is written as its bits, since it may be infinite.
std::string node_line(std::uint64_t key, const TreeNode& node) {
  return fmt::format("node {:x} {:.0f} {:x} {} {:x} {:.0f}", key, node.work,
                     std::bit_cast<std::uint32_t>(node.proof_number), (node.is_inner ? 1 : 0) + (node.is_won ? 2 : 0),
                     node.advice.code(), node.work_when_advised);
}

TreeNode node_in(Words words) {
  const auto proof_number = std::bit_cast<float>(static_cast<std::uint32_t>(key_in(words[3])));
  const std::uint64_t flags = key_in(words[4]);
  return {.work = amount_in(words[2]),
          .proof_number = proof_number > 0 ? proof_number : 1,
          .is_inner = (flags & 1) != 0,
          .is_won = (flags & 2) != 0,
          .advice = Move::of_code(static_cast<std::uint16_t>(key_in(words[5]))),
          .work_when_advised = amount_in(words[6])};
}

bool is_old(const std::filesystem::path& log) {
  std::error_code absent;
  const std::filesystem::file_time_type written = std::filesystem::last_write_time(log, absent);
  return !absent && std::filesystem::file_time_type::clock::now() - written > kAgeOfEndedLog;
}

void remove_log(const std::filesystem::path& log) {
  std::error_code absent;
  std::filesystem::remove(log, absent);
}

}  // namespace

SharedTree::SharedTree(const Position& root, std::vector<std::filesystem::path> folders)
    : root_(root), folders_(std::move(folders)) {
  for (std::filesystem::path& folder : folders_) folder /= probe::proof_folder(root);
}

const TreeNode* SharedTree::find(std::uint64_t key) const {
  const auto entry = entries_.find(key);
  return entry != entries_.end() ? &entry->second.node : nullptr;
}

TreeNode& SharedTree::add_work(std::uint64_t key, double work) {
  Entry& entry = entries_[key];
  entry.node.work += work;
  entry.unwritten_work += work;
  entry.author = kSelf;
  if (!std::exchange(entry.is_changed, true)) changed_.push_back(key);
  return entry.node;
}

int SharedTree::crowd_at(std::uint64_t key) const {
  const auto crowd = crowds_.find(key);
  return crowd != crowds_.end() ? crowd->second : 0;
}

bool SharedTree::is_taken(std::uint64_t key) const {
  return taken_.contains(key) || (is_anothers(key) && find(key)->is_won);
}

bool SharedTree::is_anothers(std::uint64_t key) const {
  const auto entry = entries_.find(key);
  return entry != entries_.end() && is_running(entry->second.author);
}

int SharedTree::companions() const {
  return static_cast<int>(
      std::ranges::count_if(logs_, [](const Log& log) { return log.state == Log::kRunning && log.is_of_root; }));
}

int SharedTree::other_workers() const {
  return static_cast<int>(std::ranges::count(logs_, Log::kRunning, &Log::state));
}

void SharedTree::add_reached(const probe::TableId& table, std::uint64_t positions) {
  Reach& reach = reached_[table];
  reach.positions += positions;
  reach.unwritten += positions;
}

std::vector<std::pair<probe::TableId, std::uint64_t>> SharedTree::reached() const {
  std::vector<std::pair<probe::TableId, std::uint64_t>> tables;
  tables.reserve(reached_.size());
  for (const auto& [table, reach] : reached_) tables.emplace_back(table, reach.positions);
  return tables;
}

bool SharedTree::read(system::Milliseconds patience, const OnNode& on_node) {
  const bool have_proofs_changed = list_logs();
  const system::SteadyClock::time_point now = system::SteadyClock::now();
  for (const auto& [path, author] : authors_by_path_) {
    Log& log = logs_[author];
    if (log.state == Log::kEnded) continue;
    // These are asked first, so that no line can follow the read.
    const bool was_orphaned = log.reader.is_orphaned();
    const bool was_old = is_old(log.reader.path());
    if (log.reader.read([&, author = author](Words words) { take_line(author, words, on_node); }))
      log.last_growth = now;
    if (log.state == Log::kEnded) continue;
    log.state = now - log.last_growth > patience || log.reader.is_orphaned() || !log.reader.heading() ? Log::kStalled
                                                                                                      : Log::kRunning;
    if (was_orphaned || was_old) log.state = Log::kEnded;
  }
  count_crowds();
  return have_proofs_changed;
}

// Returns whether the names of the proof files have changed.
bool SharedTree::list_logs() {
  std::size_t hash = 0;
  std::map<std::filesystem::path, Author> listed;
  for (const std::filesystem::path& folder : folders_) {
    for (const std::string& name : system::names_in(folder)) {
      if (name.ends_with(probe::kProofEnding)) hash += std::hash<std::string>()(name);
      if (!name.ends_with(probe::kTreeEnding)) continue;
      const std::filesystem::path path = folder / system::path_from_utf8(name);
      if (auto known = authors_by_path_.extract(path)) {
        listed.insert(std::move(known));
      } else if (path.filename() != own_log_.filename() &&
                 listed.emplace(path, static_cast<Author>(logs_.size())).second) {
        logs_.push_back({TreeLogReader(path), name.starts_with(tree_log_prefix(root_))});
      }
    }
  }
  for (const auto& [path, author] : authors_by_path_) logs_[author].state = Log::kGone;
  authors_by_path_ = std::move(listed);
  return std::exchange(hash_of_proof_names_, hash) != hash;
}

void SharedTree::take_line(Author author, Words words, const OnNode& on_node) {
  Log& log = logs_[author];
  const std::optional<TreeLogReader::Heading>& heading = log.reader.heading();
  const bool is_alike = heading && engine::clock_of_work(heading->root) == engine::clock_of_work(root_);
  if (words[0] == "node" && words.size() == 7 && is_alike) {
    take_node(author, key_in(words[1]), node_in(words), on_node);
  } else if (words[0] == "at" && words.size() >= 2) {
    std::vector<std::uint64_t>& line = log.lines[words[1] == color_name(kWhite) ? kWhite : kBlack];
    line.clear();
    std::ranges::transform(words.subspan(2), std::back_inserter(line), key_in);
  } else if (words[0] == "reached" && words.size() == 4 && log.is_of_root) {
    take_reach(words);
  } else if (words[0] == "left") {
    log.state = Log::kEnded;
  }
}

// Work that this worker has not yet written is added to the other's figure, so that neither's work is lost.
void SharedTree::take_node(Author author, std::uint64_t key, const TreeNode& node, const OnNode& on_node) {
  const auto [place, is_new] = entries_.try_emplace(key);
  Entry& entry = place->second;
  TreeNode& known = entry.node;
  const double written_work = known.work - entry.unwritten_work;
  const bool is_moved = !is_new && entry.author != kSelf && logs_[entry.author].state == Log::kGone;
  if (is_new || node.work > written_work || (node.work == written_work && is_moved)) {
    known.work = node.work + entry.unwritten_work;
    if (!entry.is_changed) {
      known.proof_number = node.proof_number;
      known.is_won = node.is_won;
      entry.author = author;
    }
  }
  known.is_inner = known.is_inner || node.is_inner;
  if (node.work_when_advised >= known.work_when_advised && node.work_when_advised > 0) {
    known.advice = node.advice;
    known.work_when_advised = node.work_when_advised;
  }
  on_node(key, known);
}

void SharedTree::take_reach(Words words) try {
  const Material material = Material::parse(words[2]);
  probe::check_material(root_.rules(), material);
  Reach& reach = reached_[probe::table_of(root_.rules(), parse_board(words[3]), material)];
  reach.positions = std::max(reach.positions, static_cast<std::uint64_t>(amount_in(words[1])) + reach.unwritten);
} catch (const InputError&) {
  return;
}

void SharedTree::count_crowds() {
  crowds_.clear();
  taken_.clear();
  for (const auto& [path, author] : authors_by_path_) {
    const Log& log = logs_[author];
    if (log.state != Log::kRunning) continue;
    // If both of two workers made way, they would meet again somewhere else.
    const bool makes_way = !own_log_.empty() && own_log_.filename() < path.filename();
    for (const Color attacker : kColors) {
      const std::vector<std::uint64_t>& line = log.lines[attacker];
      const auto first = makes_way ? std::ranges::mismatch(line, own_lines_[attacker]).in1 : line.begin();
      for (auto key = first; key != line.end(); ++key) ++crowds_[*key];
      if (first != line.end()) taken_.insert(line.back());
    }
  }
}

void SharedTree::write() { write_lines(/*is_last=*/false); }

void SharedTree::leave() { write_lines(/*is_last=*/true); }

void SharedTree::write_lines(bool is_last) {
  std::string ending;
  for (const Color attacker : kColors)
    add_log_line(ending, fmt::format("at {} {:x}", color_name(attacker), fmt::join(own_lines_[attacker], " ")));
  if (is_last) add_log_line(ending, "left");

  // A failed write may leave half a line, so the next one starts a new log.
  const std::int64_t lines_left = std::exchange(lines_before_rewrite_, 0) - std::ssize(changed_) - 2;
  if (std::error_code absent; lines_left < 0 || is_last || !std::filesystem::exists(own_log_, absent)) {
    rewrite_log(ending);
  } else {
    std::string text = ++writes_ % kWritesBetweenReaches == 0 ? reach_lines(/*only_changed=*/true) : "";
    for (const std::uint64_t key : changed_) add_log_line(text, node_line(key, entries_[key].node));
    append_to_tree_log(own_log_, text + ending);
    lines_before_rewrite_ = lines_left;
  }
  for (const std::uint64_t key : std::exchange(changed_, {})) {
    entries_[key].is_changed = false;
    entries_[key].unwritten_work = 0;
  }
}

// The new log has the nodes at which this worker was the last to work. It also takes over those of the workers on this
// root that have ended, and their logs are removed.
void SharedTree::rewrite_log(const std::string& ending) {
  const auto is_adopted = [this](const Log& log) {
    return log.state == Log::kEnded && log.is_of_root && log.reader.heading() &&
           log.reader.path().parent_path() == folders_.front();
  };
  std::string text = reach_lines(/*only_changed=*/false);
  std::int64_t lines = 0;
  for (auto& [key, entry] : entries_) {
    if (entry.author != kSelf && is_adopted(logs_[entry.author])) entry.author = kSelf;
    if (entry.author != kSelf) continue;
    add_log_line(text, node_line(key, entry.node));
    ++lines;
  }
  const std::filesystem::path old = std::exchange(own_log_, start_tree_log(folders_.front(), root_, text + ending));
  lines_before_rewrite_ = std::max(lines, kLeastLinesBeforeRewrite);
  if (!old.empty()) remove_log(old);
  for (const Log& log : logs_) {
    if (is_adopted(log)) remove_log(log.reader.path());
  }
}

std::string SharedTree::reach_lines(bool only_changed) {
  std::string text;
  for (auto& [table, reach] : reached_) {
    if (std::exchange(reach.unwritten, 0) == 0 && only_changed) continue;
    add_log_line(text, fmt::format("reached {} {} {}", reach.positions, table.material.name(), to_fen(table.board)));
  }
  return text;
}

void SharedTree::remove_logs() const {
  for (const std::string& name : system::names_in(folders_.front())) {
    if (name.starts_with(tree_log_prefix(root_)) && name.ends_with(probe::kTreeEnding))
      remove_log(folders_.front() / system::path_from_utf8(name));
  }
}

}  // namespace antibase::analysis
