#include "app/server/public_searches.h"

#include <algorithm>

#include "app/server/live_search.h"

namespace antibase::app {
namespace {

constexpr int kMostRunningSearches = 4;
constexpr std::uint64_t kSearchNodesAMillisecond = 500;
constexpr std::chrono::seconds kLongestUnwatched{10};
constexpr std::chrono::seconds kTimeToRetrySearch{5};

// These count the searches that are running or waiting.
constexpr int kMostLiveSearches = 16;
constexpr int kMostLiveSearchesEach = 2;

// These also count the searches that have ended, which are kept so that the page can fetch their last findings.
constexpr std::size_t kMostKeptSearches = 128;
constexpr int kMostKeptSearchesEach = 8;

}  // namespace

// One core is left for the probes.
PublicSearches::PublicSearches(const Settings& settings, system::Milliseconds longest, analysis::Explorer& explorer)
    : settings_(settings),
      longest_(longest),
      most_workers_(std::clamp(settings.threads() - 1, 1, kMostRunningSearches)),
      explorer_(explorer) {}

PublicSearches::~PublicSearches() {
  const std::scoped_lock lock(mutex_);
  for (const Search& search : searches_) search.task->stop();
}

Response PublicSearches::start(const Client& client, std::vector<Position> game) {
  refuse_if_over(game);
  const auto task = std::make_shared<Task>(TaskLimits{longest_, kLongestUnwatched});
  Json nothing = findings_json(game.back(), {});
  nothing["waiting"] = true;
  task->publish(std::move(nothing));

  std::unique_lock lock(mutex_);
  if (const std::optional<Response> refusal = refusal_of(client)) return *refusal;
  make_room_for(client);
  searches_.push_back({.client = client, .task = task, .game = std::move(game)});
  if (workers_ < most_workers_) {
    ++workers_;
    lock.unlock();
    threads_.post([this] { work(); });
  }
  return json_response(task->state());
}

Json PublicSearches::state(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  return find(id).task->state();
}

Json PublicSearches::cancel(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  Search& search = find(id);
  search.task->stop();
  if (std::exchange(search.is_waiting, false)) search.task->end("stopped", "");
  return search.task->state();
}

PublicSearches::Search& PublicSearches::find(const std::string& id) {
  const auto found = std::ranges::find_if(searches_, [&id](const Search& search) { return search.task->id() == id; });
  if (found == searches_.end()) throw Refusal(404, "there is no such search");
  return *found;
}

std::optional<Response> PublicSearches::refusal_of(const Client& client) const {
  int live = 0;
  int own = 0;
  for (const Search& search : searches_) {
    if (!search.task->may_go_on()) continue;
    ++live;
    if (search.client == client) ++own;
  }
  if (own >= kMostLiveSearchesEach)
    return retry_response(429, "your address has too many searches already", kTimeToRetrySearch);
  if (live >= kMostLiveSearches) return retry_response(503, "the server has too many searches", kTimeToRetrySearch);
  return std::nullopt;
}

// A client that starts many searches pushes out its own, and not those of others.
void PublicSearches::make_room_for(const Client& client) {
  const bool has_many = std::ranges::count(searches_, client, &Search::client) >= kMostKeptSearchesEach;
  if (!has_many && searches_.size() < kMostKeptSearches) return;
  const auto oldest = std::ranges::find_if(searches_, [&](const Search& search) {
    return (!has_many || search.client == client) && !search.task->may_go_on();
  });
  if (oldest != searches_.end()) searches_.erase(oldest);
}

std::optional<PublicSearches::Search> PublicSearches::take_turn() {
  const std::scoped_lock lock(mutex_);
  const auto next = std::ranges::find(searches_, true, &Search::is_waiting);
  if (next == searches_.end()) {
    --workers_;
    return std::nullopt;
  }
  next->is_waiting = false;
  return Search{.client = next->client, .task = next->task, .game = std::move(next->game)};
}

void PublicSearches::work() {
  system::lower_thread_priority();
  while (const std::optional<Search> search = take_turn()) {
    const std::vector<Position>& game = search->game;
    search->task->run(settings_, [&](Task& task) {
      task.publish(findings_json(game.back(), {}));
      // Each search has a new analyst, so that nothing passes from one visitor to the next.
      analysis::Analyst analyst(explorer_.tables().folders(), 1);
      return search_live(task, analyst, explorer_, game, kSearchNodesAMillisecond * longest_.count());
    });
  }
}

}  // namespace antibase::app
