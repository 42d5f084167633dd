#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/world/block.h"
#include "model/world/case.h"
#include "model/world/enum_set.h"

namespace redstep {

// The parts of a Snapshot.
enum class Part : uint8_t {
  kBlocks,
  kOutputs,
  kContents,
  kCooldowns,
  kMoving,
  kPending,
  kTorchHistory,
  kEvents,
  kRandom,
  kTickOrder,
  kFrames,
  kOccupants,
};
inline constexpr int kPartCount = static_cast<int>(Part::kOccupants) + 1;
std::string_view Name(Part part);

class BlockSet {
 public:
  BlockSet() = default;  // Every block.
  explicit BlockSet(const std::vector<Block>& blocks);

  bool HasAll() const { return members_.empty(); }
  bool Has(Block block) const { return HasAll() || members_[block.id]; }
  friend BlockSet operator&(const BlockSet& a, const BlockSet& b);

 private:
  std::vector<bool> members_;
};

// What a simulator can do and show. The default is everything.
struct Capabilities {
  BlockSet blocks;
  EnumSet<EditKind> edits = EnumSet<EditKind>::All();
  EnumSet<Start> starts = EnumSet<Start>::All();
  EnumSet<Controller> controllers = EnumSet<Controller>::All();
  // The parts that a case may start with. A simulator that draws no random
  // numbers ignores the seed, so kRandom is not asked for.
  EnumSet<Part> loads = EnumSet<Part>::All();
  std::optional<Box> bounds;  // In world coordinates.
  int ticks_per_step = 1;     // Every wait is a multiple of it: 1 or 2.

  EnumSet<Part> shows = EnumSet<Part>::All();
  BlockSet shown_blocks;  // The states of other blocks may be stale or missing.
  // Whether it stops just where our rules end (INERT-1, EXP-10). An outside
  // engine may well model more, or less.
  bool stops_by_the_rules = true;
};

// What both can do and show.
Capabilities Common(const Capabilities& a, const Capabilities& b);

// The first thing in the case that lies outside the capabilities, such as
// "block observer".
std::optional<std::string> FindUnsupported(const Capabilities& capabilities, const Case& test_case);

}  // namespace redstep
