#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace redstep {

// Which rules of the model were reached, and in which situations. Its size is
// fixed, so situations are hashed and a few collide.
class Coverage {
 public:
  Coverage();

  // Returns whether the rule is new in this situation.
  bool Add(int rule, uint64_t situation);
  void Merge(const Coverage& other);

  int64_t SituationCount() const;
  // Ids such as "REP-3", in the order of the rules.
  std::vector<std::string_view> RulesReached() const;
  std::vector<std::string_view> RulesNeverReached() const;

  // Raw bytes, for another process of the same program.
  std::string ToBytes() const;
  static std::optional<Coverage> FromBytes(std::string_view bytes);

 private:
  std::vector<uint64_t> words_;
};

}  // namespace redstep
