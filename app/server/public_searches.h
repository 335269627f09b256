// The live searches of a public server. Each is bounded, and only a few run at once while the others wait their turn.
//
// A search can be seen or stopped only with its id, which only the visitor who started it is told. No search replaces
// another, because several people may share one address. Thread-safe.
#pragma once

#include <deque>

#include "analysis/explorer.h"
#include "app/server/task.h"

namespace antibase::app {

class PublicSearches {
 public:
  // Each search may run for `longest`.
  PublicSearches(const Settings& settings, system::Milliseconds longest, analysis::Explorer& explorer);
  ~PublicSearches();
  PublicSearches(const PublicSearches&) = delete;
  PublicSearches& operator=(const PublicSearches&) = delete;

  // Gives the new search's state. The status is 429 if the client has too many searches, and 503 if the server has.
  Response start(const Client& client, std::vector<Position> game);

  // Both return the search's state, and throw Refusal if no search has this id.
  Json state(const std::string& id);
  Json cancel(const std::string& id);

 private:
  struct Search {
    Client client;
    std::shared_ptr<Task> task;
    std::vector<Position> game;
    bool is_waiting = true;
  };

  // The caller of these three must hold the mutex.
  Search& find(const std::string& id);
  std::optional<Response> refusal_of(const Client& client) const;
  void make_room_for(const Client& client);

  // Returns the search that has waited longest. If none waits, the calling worker must end.
  std::optional<Search> take_turn();
  void work();

  const Settings& settings_;
  const system::Milliseconds longest_;
  const int most_workers_;
  analysis::Explorer& explorer_;

  // Guards the two members below.
  std::mutex mutex_;
  std::deque<Search> searches_;  // the oldest comes first
  int workers_ = 0;

  // Declared last, so that the threads are joined before the members that they use are destroyed.
  system::ThreadPool threads_{most_workers_};
};

}  // namespace antibase::app
