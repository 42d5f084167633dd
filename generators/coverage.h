#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/rules/trace.h"

namespace redstep {

// Which rules of the model were reached, and in which situations.
class Coverage {
 public:
  // Numbers a rule in a situation.
  static constexpr uint32_t Feature(Rule rule, int situation) {
    return static_cast<int>(rule) * kSituationCount + situation;
  }
  static constexpr Rule RuleOf(uint32_t feature) {
    return static_cast<Rule>(feature / kSituationCount);
  }

  bool Has(uint32_t feature) const { return reached_[feature]; }
  // Returns whether it is new.
  bool Add(uint32_t feature);

  int64_t SituationCount() const { return static_cast<int64_t>(reached_.count()); }
  // Ids such as "REP-3", in the order of the rules.
  std::vector<std::string_view> RulesNeverReached() const;

 private:
  std::bitset<size_t{kRuleCount} * kSituationCount> reached_;
  std::bitset<kRuleCount> rules_;
};

}  // namespace redstep
