#include "app/server/origins.h"

#include <algorithm>

#include "core/input_error.h"
#include "core/rules.h"
#include "core/words.h"

namespace antibase::app {

std::string origin_of(std::string_view address) {
  std::string origin = lower_cased(trimmed(address));
  const bool is_secure = origin.starts_with("https://");
  const std::size_t host = std::min(origin.find("://"), origin.size()) + 3;
  origin.resize(std::min(origin.find_first_of("/?#", host), origin.size()));
  if ((!is_secure && !origin.starts_with("http://")) || origin.size() <= host ||
      origin.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]", host) != std::string::npos) {
    throw InputError("--allow-origin " + quote(address) +
                     " is not a page's address; write it as in http://localhost:5173");
  }
  if (origin.ends_with(is_secure ? ":443" : ":80")) origin.resize(origin.rfind(':'));
  return origin;
}

bool is_probing_route(std::string_view path) {
  const std::vector<std::string_view> steps = split_words(path, "/");
  return (steps.size() == 1 || (steps.size() == 2 && steps[1] == "mainline")) &&
         std::ranges::find(kRuleSets, steps[0], &Rules::name) != kRuleSets.end();
}

}  // namespace antibase::app
