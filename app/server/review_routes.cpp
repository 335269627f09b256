#include "app/server/review_routes.h"

#include "core/input_error.h"

namespace antibase::app {
namespace {

constexpr TaskLimits kReviewLimits{std::chrono::minutes(5)};
constexpr std::size_t kMostSkippedGames = 100;

// A player's games often come in one file that mixes variants, so games that cannot be read are skipped. If none can be
// read, it throws the first game's error.
std::shared_ptr<HostedReview> first_readable(const std::shared_ptr<const game::SavedGames>& file, const Rules& rules) {
  std::optional<InputError> first_error;
  for (std::size_t number = 1; number <= std::min(file->size(), kMostSkippedGames); ++number) {
    try {
      return std::make_shared<HostedReview>(file, number, rules);
    } catch (const InputError& error) {
      if (!first_error) first_error = error;
    }
  }
  throw first_error.value_or(InputError("there is no game"));
}

}  // namespace

Response ReviewRoutes::route(Words steps, const Request& request) {
  if (steps.empty() && request.is_post)
    return json_response(open(std::make_shared<const game::SavedGames>(request.body), request));
  if (steps.empty() || steps.size() > 2) throw Refusal(404, "there is no such route");
  const std::shared_ptr<HostedReview> review = reviews_.find(steps[0]);
  if (!review) throw Refusal(404, "the server no longer has this review; paste or upload the game again");
  const std::string action = (request.is_post ? "POST " : "GET ") + std::string(steps.size() == 2 ? steps[1] : "");
  if (action == "GET ") return json_response(review->record());
  if (action == "GET save") return {200, "text/plain; charset=utf-8", review->annotated_pgn(), "review.pgn"};
  if (action == "POST pick") return json_response(open(review->file(), request));
  if (action == "POST variations") {
    review->set_variations(request.body);
  } else if (action == "POST search") {
    search(review);
  } else if (action == "POST cancel") {
    review->stop();
  } else if (action != "GET findings") {
    throw Refusal(404, "there is no such route");
  }
  return json_response(review->findings());
}

Json ReviewRoutes::open(const std::shared_ptr<const game::SavedGames>& file, const Request& request) {
  const std::shared_ptr<HostedReview> review =
      request.has("game") ? std::make_shared<HostedReview>(
                                file, request.number("game", 1, 1, static_cast<int>(file->size())), request.rules())
                          : first_readable(file, request.rules());
  search(review);
  reviews_.add(review);
  return review->record();
}

void ReviewRoutes::search(const std::shared_ptr<HostedReview>& review) {
  const auto work = [this, review](Task& task) { return review->search(task, analyst_); };
  review->set_task(searches_.start(kReviewLimits, {{"share_done", 0}}, work));
}

}  // namespace antibase::app
