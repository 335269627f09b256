// Reads the conditions of a search from text. Each function throws InputError, whose message calls the text `name`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/find/conditions.h"

namespace antibase::analysis {

// Each list is as in "win,cursed-win". The result is for Conditions::results.
std::array<bool, 5> parse_results(std::string_view name, const std::vector<std::string>& lists);

Color parse_turn(std::string_view name, const std::string& text);

// As in "30", "1-30" or "30-".
PlyRange parse_range(std::string_view name, const std::string& typed);

// Each list is as in "Ke1,pa7,e4".
std::vector<ManOnSquare> parse_men_on_squares(std::string_view name, const std::vector<std::string>& lists);

}  // namespace antibase::analysis
