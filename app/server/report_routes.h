// The routes of the report on a hosted file's games. There is one report at a time. Thread-safe.
#pragma once

#include "analysis/review/opening_report.h"
#include "app/server/file_routes.h"

namespace antibase::app {

class ReportRoutes {
 public:
  ReportRoutes(const Settings& settings, FileRoutes& files) : settings_(settings), files_(files), tasks_(settings) {}

  // `steps` is the rest of the path after /api/report.
  Response route(Words steps, const Request& request);

 private:
  struct Subject {
    std::shared_ptr<HostedFile> file;
    std::string player;
    const Rules* rules;
    bool is_thorough;

    Json progress(double share_done) const;
  };

  // What a report has found so far.
  struct Findings {
    analysis::OpeningReport report;
    analysis::SeenPositions seen;
    std::string puzzles;  // as EPD
    std::size_t puzzle_count = 0;
    std::size_t unsettled = 0;
    std::size_t errors = 0;
    std::string first_error;
  };

  Json start(const Request& request);
  bool run(Task& task, const Subject& subject, Findings& findings);
  void add(Findings& findings, const analysis::ReviewedGame& reviewed);
  Json state();

  // Throws Refusal if the request has the `id` of another report than the latest. The caller must hold the mutex.
  void check_id(const Request& request);

  Json opening(const Request& request);

  const Settings& settings_;
  FileRoutes& files_;

  // Guards the latest report's findings, and the pointer to them.
  std::mutex mutex_;
  std::shared_ptr<Findings> findings_ = std::make_shared<Findings>();

  // Declared last, so that the thread is joined before the members that it uses are destroyed.
  TaskThread tasks_;
};

}  // namespace antibase::app
