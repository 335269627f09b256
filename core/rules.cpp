#include "core/rules.h"

#include <string>

#include "core/input_error.h"
#include "core/words.h"

namespace antibase::inline core {

namespace {

std::string stem_of_name(std::string_view name) {
  std::string stem = lower_cased(name);
  std::erase_if(stem, [](char letter) { return std::string_view(" -_'").find(letter) != std::string_view::npos; });
  for (const std::string_view ending : {"960", "chess"}) {
    if (stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
  }
  return stem == "losing" ? "anti" : stem;
}

}  // namespace

const Rules* rules_known_as(std::string_view name) {
  const std::string stem = stem_of_name(with_ascii_punctuation(name));
  for (const Rules& rules : kRuleSets) {
    if (stem == stem_of_name(rules.name)) return &rules;
  }
  return nullptr;
}

const Rules& rules_named(std::string_view name) {
  if (const Rules* const rules = rules_known_as(name)) return *rules;
  std::string names;
  for (const Rules& rules : kRuleSets) names.append(names.empty() ? "" : ", ").append(rules.name);
  throw InputError("unknown rule set " + quote(name) + "; choose one of " + names);
}

}  // namespace antibase::inline core
