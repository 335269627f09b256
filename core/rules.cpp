#include "core/rules.h"

#include <algorithm>
#include <string>

#include "core/input_error.h"

namespace antibase {

const Rules& rules_named(std::string_view name) {
  for (const Rules& rules : kRuleSets) {
    if (std::ranges::equal(name, rules.name, {}, lower_case)) return rules;
  }
  std::string names;
  for (const Rules& rules : kRuleSets) names.append(names.empty() ? "" : ", ").append(rules.name);
  throw InputError("unknown rule set " + quote(name) + "; choose one of " + names);
}

}  // namespace antibase
