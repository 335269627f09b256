// The routes that review games. Only one review is searched at a time. Thread-safe.
#pragma once

#include "app/server/hosted_review.h"
#include "app/server/recently_used.h"
#include "core/words.h"

namespace antibase::app {

class ReviewRoutes {
 public:
  explicit ReviewRoutes(const Settings& settings) : analyst_(analyst_for(settings)), searches_(settings) {}

  // `steps` is the rest of the path after /api/reviews.
  Response route(Words steps, const Request& request);

 private:
  Json open(const std::shared_ptr<const game::SavedGames>& file, const Request& request);
  void search(const std::shared_ptr<HostedReview>& review);

  RecentlyUsed<HostedReview> reviews_;
  analysis::Analyst analyst_;

  // Declared last, so that the thread is joined before the members that it uses are destroyed.
  TaskThread searches_;
};

}  // namespace antibase::app
