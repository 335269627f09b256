#include "app/commands/job_display.h"

#include "app/output.h"
#include "app/wording/advice.h"

namespace antibase::app {
namespace {

std::string label_of(const generator::JobProgress& progress) {
  if (progress.table) return progress.table->description();
  switch (progress.stage) {
    case generator::JobProgress::Stage::kReplayingProofs: return "replaying the proofs";
    case generator::JobProgress::Stage::kCheckingTarget: return "checking the target";
    case generator::JobProgress::Stage::kChecksums: return "checksums";
    case generator::JobProgress::Stage::kDrawing: return "drawing the sample";
    case generator::JobProgress::Stage::kMerging: return "gathering the positions";
    default: return "proofs";
  }
}

}  // namespace

generator::JobContext JobDisplay::context() {
  return {.threads = settings_.threads(),
          .cache_bytes = cache_bytes(),
          .on_progress = [this](const generator::JobProgress& progress) { show(progress); },
          .on_warning =
              [this](const std::runtime_error& problem) {
                clear();
                warn_once(with_advice(settings_, problem));
              },
          .on_error =
              [this](const std::runtime_error& problem) {
                clear();
                const auto [text, is_new] = errors_.insert(with_advice(settings_, problem));
                if (is_new && errors_.size() <= most_errors_told_) complain(*text);
              }};
}

void JobDisplay::show(const generator::JobProgress& progress) {
  const std::scoped_lock lock(mutex_);
  ProgressDisplay& bar = bar_ && stage_ == progress.stage ? *bar_ : bar_.emplace();
  stage_ = progress.stage;
  bar.update(progress.share_done, [&progress] { return label_of(progress); });
}

void JobDisplay::clear() {
  const std::scoped_lock lock(mutex_);
  if (bar_) bar_->clear();
}

}  // namespace antibase::app
