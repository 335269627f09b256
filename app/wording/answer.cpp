#include "app/wording/answer.h"

#include "app/wording/advice.h"

namespace antibase::app {

WordedAnswer::WordedAnswer(const Settings& settings, const probe::TableStore& store, probe::Answer answer)
    : probe::Answer(std::move(answer)) {
  if (failure) reason = with_advice(settings, store, failure);
  for (const probe::FileError& fault : unusable_proofs) proof_warnings.push_back(with_advice(settings, fault));
  if (position.in_check(opponent(position.turn())))
    warn("the side not to move is in check, which only a power-up can bring about");
  if (progress_failure)
    warn("the first move may make no progress, because " + with_advice(settings, store, *progress_failure));
  if (repetition == Repetition::kChangesResult)
    warn("without the repetition that is at hand, the result would be another");
  if (repetition == Repetition::kUnforeseen)
    warn("a position has occurred twice, and the tables do not see whether it must come again");
}

void WordedAnswer::warn(const std::string& text) { warning += (warning.empty() ? "" : "; ") + text; }

}  // namespace antibase::app
