#include "app/commands/table_words.h"

#include "app/game_files.h"
#include "core/position_text.h"

namespace antibase::app {
namespace {

bool is_material(const std::string& word) try {
  Material::parse(word);
  return true;
} catch (const InputError&) {
  return false;
}

// A wildcard alone does not make a pattern, because a FEN has stars for its holes and a move may end in "?".
bool is_pattern(const std::string& word) {
  return generator::MaterialPattern::has_wildcard(word) && word.find_first_of("vV") != std::string::npos &&
         !is_meant_as_position(word) && !names_file(word);
}

// The shell splits an unquoted position into several words. This joins them again.
std::vector<std::string> join_positions(const std::vector<std::string>& words) {
  std::vector<std::string> joined;
  for (const std::string& word : words) {
    const bool follows_position = !joined.empty() && is_meant_as_position(joined.back()) && !names_file(joined.back());
    if (follows_position && !is_material(word) && !is_pattern(word) && !is_meant_as_position(word)) {
      joined.back() += ' ' + word;
    } else {
      joined.push_back(word);
    }
  }
  return joined;
}

}  // namespace

generator::TableChoice read_choice(const Settings& settings, const TableWords& typed) {
  generator::TableChoice choice{.men = typed.men, .pawnless = typed.pawnless};
  for (const std::string& text : join_positions(typed.words)) {
    if (is_meant_as_position(text) || (!is_material(text) && names_file(text))) {
      choice.positions.push_back(position_named(settings, text));
    } else if (generator::MaterialPattern::has_wildcard(text)) {
      choice.patterns.emplace_back(text);
    } else {
      choice.materials.push_back(settings.material(text));
    }
  }
  return choice;
}

}  // namespace antibase::app
