#include "app/server/review_routes.h"

#include "core/input_error.h"

namespace antibase::app {
namespace {

constexpr TaskLimits kReviewLimits{std::chrono::minutes(5)};
constexpr std::size_t kMostSkippedGames = 100;

struct OpenedGame {
  std::shared_ptr<HostedReview> review;
  std::size_t number = 0;

  // Why the first game was skipped, if it was.
  std::string first_error{};
};

// A player's games often come in one file that mixes variants, so games that cannot be read are skipped. If none can be
// read, it throws the first game's error.
OpenedGame first_readable(const FileRoutes::Games& games, const Rules& rules, std::size_t most_tried) {
  std::string first_error;
  for (std::size_t tried = 0; tried < most_tried; ++tried) {
    const std::optional<game::SavedGame> saved = games();
    if (!saved) break;
    try {
      return {std::make_shared<HostedReview>(*saved, rules), saved->number, first_error};
    } catch (const InputError& error) {
      if (tried == 0) first_error = error.what();
    }
  }
  throw InputError(first_error);
}

}  // namespace

Response ReviewRoutes::route(Words steps, const Request& request) {
  if (steps.empty() && request.is_post) return json_response(open(request));
  if (steps.empty() || steps.size() > 2) throw Refusal(404, "there is no such route");
  const std::shared_ptr<HostedReview> review = reviews_.find(steps[0]);
  if (!review) throw Refusal(404, "the server no longer has this review; paste or upload the game again");
  const std::string action = request.action(steps.subspan(1));
  if (action == "GET ") return json_response(review->record());
  if (action == "GET save") return {200, "text/plain; charset=utf-8", review->annotated_pgn(proved_), "review.pgn"};
  if (action == "POST variations") {
    review->set_variations(request.body);
  } else if (action == "POST search") {
    search(review);
  } else if (action == "POST cancel") {
    review->stop();
  } else if (action != "GET findings") {
    throw Refusal(404, "there is no such route");
  }
  return json_response(review->findings(proved_));
}

Json ReviewRoutes::open(const Request& request) {
  const OpenedGame opened =
      first_readable(files_.games_of(request), request.rules(), request.has("game") ? 1 : kMostSkippedGames);
  const std::shared_ptr<HostedReview> review =
      reviews_.find_or_add(opened.review->id(), [&opened] { return opened.review; });
  search(review);
  Json record = opened.review->record();
  record["number"] = opened.number;
  if (!opened.first_error.empty()) record["first_error"] = opened.first_error;
  return record;
}

void ReviewRoutes::search(const std::shared_ptr<HostedReview>& review) {
  const auto work = [this, review](Task& task) { return review->search(task, analyst_); };
  review->search_unless_searched([&] { return searches_.start(kReviewLimits, {{"share_done", 0}}, work); });
}

}  // namespace antibase::app
