#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/world/case.h"

// What "simpler" means.

namespace redstep {

// Those at the start, and those that steps write.
int64_t BlockCount(const Case& test_case);
// With repeats unrolled.
int64_t StepCount(const Steps& steps);

// Blocks that could stand in for this one and are plainer, the plainest first.
std::vector<Block> PlainerBlocks(Block block);
Item PlainestItem();

// The properties that make a state less plain unless they have their defaults.
inline constexpr std::array kWeighedProperties = {
    Property::kDelay,   Property::kMode,        Property::kPowered,   Property::kLit,
    Property::kLocked,  Property::kPower,       Property::kOpen,      Property::kHinge,
    Property::kNote,    Property::kInstrument,  Property::kLevel,     Property::kDistance,
    Property::kEnabled, Property::kWaterlogged, Property::kTriggered, Property::kCrafting};

// A case with its place in the order.
class RankedCase {
 public:
  explicit RankedCase(Case test_case);

  const Case& get() const { return case_; }
  // A strict total order, without endless descents.
  bool IsSimplerThan(const RankedCase& other) const;

 private:
  int64_t Staleness() const;

  Case case_;
  std::array<int64_t, 5> size_;
  std::array<int64_t, 4> detail_;
  mutable std::optional<int64_t> staleness_;  // It takes a run of the model.
};

}  // namespace redstep
