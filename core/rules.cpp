#include "core/rules.h"

#include <string>

#include "core/input_error.h"
#include "core/words.h"

namespace antibase {

const Rules& rules_named(std::string_view name) {
  for (const Rules& rules : kRuleSets) {
    if (same_but_for_case(name, rules.name)) return rules;
  }
  std::string names;
  for (const Rules& rules : kRuleSets) names.append(names.empty() ? "" : ", ").append(rules.name);
  throw InputError("unknown rule set " + quote(name) + "; choose one of " + names);
}

}  // namespace antibase
