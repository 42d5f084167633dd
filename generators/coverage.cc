#include "generators/coverage.h"

namespace redstep {

bool Coverage::Add(uint32_t feature) {
  if (reached_[feature]) return false;
  reached_[feature] = true;
  rules_[static_cast<int>(RuleOf(feature))] = true;
  return true;
}

std::vector<std::string_view> Coverage::RulesNeverReached() const {
  std::vector<std::string_view> names;
  for (int rule = 0; rule < kRuleCount; ++rule) {
    if (!rules_[rule]) names.push_back(Name(static_cast<Rule>(rule)));
  }
  return names;
}

}  // namespace redstep
