#include "app/server/hosted_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.h"
#include "core/words.h"
#include "game/saves/game_reader.h"

namespace antibase::app {
namespace {

constexpr TaskLimits kReadingLimits{std::chrono::minutes(30)};
constexpr std::size_t kMostHostedGames = 2'000'000;
constexpr std::size_t kMostListedGames = 200;
constexpr std::size_t kMostListedPlayers = 20;
constexpr std::size_t kGamesBetweenReports = 500;

Json most_frequent(const std::map<std::string, std::size_t>& games_by_player) {
  std::multimap<std::size_t, std::string_view, std::greater<>> by_games;
  for (const auto& [name, games] : games_by_player) {
    by_games.emplace(games, name);
    if (by_games.size() > kMostListedPlayers) by_games.erase(std::prev(by_games.end()));
  }
  Json players = Json::array();
  for (const auto& [games, name] : by_games) players.push_back({{"name", name}, {"games", games}});
  return players;
}

}  // namespace

HostedFile::HostedFile(std::string id, std::uint64_t size, const Settings& settings)
    : id_(std::move(id)),
      size_(size),
      texts_(folder_.path() / "games", system::File::Access::kCreate),
      upload_(folder_.path() / "upload", system::File::Access::kCreate),
      reading_(settings) {}

void HostedFile::add_part(std::uint64_t offset, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  // Two tabs may upload one file at once.
  if (!upload_.is_open()) return;
  if (offset > received_ || offset + bytes.size() > size_) throw InputError("this part does not fit the upload so far");
  upload_.write_at(offset, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  received_ = std::max(received_, offset + bytes.size());
  if (received_ < size_) return;
  upload_ = {};
  reading_.start(kReadingLimits, {{"share_done", 0}}, [this](Task& task) { return read_games(task); });
}

bool HostedFile::read_games(Task& task) {
  game::GameReader reader({folder_.path() / "upload", system::File::Access::kRead});
  std::filesystem::remove(folder_.path() / "upload");
  std::vector<Entry> entries;
  std::map<std::string, std::size_t> games_by_player;
  std::uint64_t offset = 0;
  while (const std::optional<game::SavedGame> saved = reader.next()) {
    if (entries.size() == kMostHostedGames)
      throw InputError(fmt::format("the page takes a file of at most {} games", grouped(kMostHostedGames)));
    const game::GameNotes heading = saved->heading();
    const std::string_view text = saved->is_too_long ? std::string_view() : saved->text;
    entries.push_back({game::SavedGame::title_of(heading), offset, static_cast<std::uint32_t>(text.size()),
                       static_cast<std::uint32_t>(saved->line), saved->format, saved->is_too_long,
                       !saved->text_after.empty()});
    texts_.write(text);
    offset += text.size();
    for (const char* const side : {"White", "Black"}) {
      if (const std::string name = heading.tag(side); !trimmed(name).empty() && name != "?") ++games_by_player[name];
    }
    if (entries.size() % kGamesBetweenReports != 0) continue;
    if (!task.may_go_on()) return false;
    task.publish({{"share_done", static_cast<double>(offset) / static_cast<double>(size_)}});
  }
  task.publish({{"share_done", 1}, {"games", entries.size()}, {"players", most_frequent(games_by_player)}});
  const std::scoped_lock lock(mutex_);
  entries_ = std::move(entries);
  return true;
}

Json HostedFile::state() { return reading_.state(); }

const std::vector<HostedFile::Entry>& HostedFile::entries() {
  const std::scoped_lock lock(mutex_);
  if (entries_.empty()) throw Refusal(404, "the server has not read this file; upload it again");
  return entries_;
}

std::size_t HostedFile::games() { return entries().size(); }

game::SavedGame HostedFile::game(std::size_t number) {
  if (number < 1 || number > games()) throw game::no_such_game(number, games());
  const Entry& entry = entries()[number - 1];
  std::string text(entry.size, '\0');
  text.resize(texts_.read_at(entry.offset, {reinterpret_cast<std::uint8_t*>(text.data()), text.size()}));
  game::SavedGame saved{entry.format, number, std::move(text), entry.line};
  // A load only asks whether there is any.
  saved.text_after = entry.has_text_after ? "..." : "";
  saved.is_too_long = entry.is_too_long;
  return saved;
}

Json HostedFile::list(std::string_view search, std::size_t first) {
  const std::string wanted = lower_cased(search);
  const std::vector<std::string_view> words = split_words(wanted);
  const std::optional<std::int64_t> wanted_number = parse_integer(trimmed(search));
  Json listed = Json::array();
  std::size_t matches = 0;
  std::size_t number = 0;
  for (const Entry& entry : entries()) {
    const std::string title = words.empty() ? "" : lower_cased(entry.title);
    const auto is_in_title = [&title](std::string_view word) { return title.find(word) != std::string::npos; };
    const bool has_number = std::cmp_equal(++number, wanted_number.value_or(0));
    if (!has_number && !std::ranges::all_of(words, is_in_title)) continue;
    ++matches;
    if (!has_number && (number < first || listed.size() >= kMostListedGames)) continue;
    listed.insert(has_number ? listed.begin() : listed.end(), Json{{"number", number}, {"title", entry.title}});
  }
  return {{"matches", matches}, {"games", listed}};
}

}  // namespace antibase::app
