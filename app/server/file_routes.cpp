#include "app/server/file_routes.h"

#include <utility>

#include "game/saves/game_reader.h"

namespace antibase::app {

Json FileRoutes::route(Words steps, const Request& request) {
  if (steps.size() == 1 && request.is_post) {
    const int size = request.number("size", static_cast<int>(request.body.size()), 0, kLargestUpload);
    const int offset = request.number("offset", 0, 0, size);
    const std::string id = checked_id(steps[0]);
    const auto make = [&] { return std::make_shared<HostedFile>(id, size, settings_); };
    const std::shared_ptr<HostedFile> file = offset == 0 ? files_.find_or_add(id, make) : find(id);
    file->add_part(offset, request.body);
    return file->state();
  }
  if (steps.size() == 1) return find(steps[0])->state();
  if (steps.size() == 2 && steps[1] == "games" && !request.is_post)
    return find(steps[0])->list(request.text("search", ""), request.number("first", 1, 1, kLargestUpload));
  throw Refusal(404, "there is no such route");
}

std::shared_ptr<HostedFile> FileRoutes::find(std::string_view id) {
  if (std::shared_ptr<HostedFile> file = files_.find(id)) return file;
  throw Refusal(404, "the server no longer has this file; upload it again");
}

FileRoutes::Games FileRoutes::games_of(const Request& request) {
  const auto first = static_cast<std::size_t>(request.number("game", 1, 1, kLargestUpload));
  if (request.has("file")) {
    return [file = find(request.text("file")), first, next = first]() mutable {
      return next == first || next <= file->games() ? std::optional(file->game(next++)) : std::nullopt;
    };
  }
  return [reader = std::make_shared<game::GameReader>(system::File(), request.body), first,
          has_started = false]() mutable {
    return std::exchange(has_started, true) ? reader->next() : reader->skip_to(first);
  };
}

}  // namespace antibase::app
