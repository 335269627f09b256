// The routes that review games. Only one review is searched at a time. Thread-safe.
#pragma once

#include "app/server/file_routes.h"
#include "app/server/hosted_review.h"
#include "app/server/recently_used.h"
#include "core/words.h"

namespace antibase::app {

class ReviewRoutes {
 public:
  ReviewRoutes(const Settings& settings, FileRoutes& files, ProvedPositions& proved)
      : files_(files), proved_(proved), analyst_(analyst_for(settings)), searches_(settings) {}

  // `steps` is the rest of the path after /api/reviews.
  Response route(Words steps, const Request& request);

 private:
  Json open(const Request& request);
  void search(const std::shared_ptr<HostedReview>& review);

  FileRoutes& files_;
  ProvedPositions& proved_;
  RecentlyUsed<HostedReview> reviews_;
  analysis::Analyst analyst_;

  // Declared last, so that the thread is joined before the members that it uses are destroyed.
  TaskThread searches_;
};

}  // namespace antibase::app
