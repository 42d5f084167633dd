#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/world/block.h"

namespace redstep::engine {

// One cell of the world: its state in the low 16 bits, a level in the next 4,
// then flags. Most questions about a neighbour need nothing but its word.
using CellWord = uint32_t;

// A wire's power, a comparator's stored output, or what any other source emits.
inline constexpr int kLevelShift = 16;
inline constexpr CellWord kLevelBits = 15U << kLevelShift;

// These follow from the state.
inline constexpr CellWord kHearsUpdates = 1U << 20;  // Has a neighbour rule, or the guard asks.
inline constexpr CellWord kHearsShapes = 1U << 21;   // From some side: StateInfo::shape_sides.
inline constexpr CellWord kConducts = 1U << 22;
inline constexpr CellWord kEmitting = 1U << 23;  // A source that is on. Never wire.
inline constexpr CellWord kIsWire = 1U << 24;

// These are marks on the cell, which outlast a write.
inline constexpr CellWord kPending = 1U << 25;  // These two: SCHED-4, for the block here.
inline constexpr CellWord kAboutToRun = 1U << 26;
inline constexpr CellWord kLogged = 1U << 27;    // Listed as changed since the last look.
inline constexpr CellWord kNearWire = 1U << 28;  // Cached wire links or a recording rely on it.
// A wire whose stored sides are known to be connected as in its full shape (WIRE-7).
inline constexpr CellWord kInShape = 1U << 30;
inline constexpr CellWord kMarkBits = ~0U << 25;

constexpr BlockState StateOf(CellWord word) { return BlockState(static_cast<uint16_t>(word)); }
constexpr int LevelOf(CellWord word) { return static_cast<int>(word >> kLevelShift & 15); }
constexpr CellWord WithLevel(CellWord word, int level) {
  return (word & ~kLevelBits) | static_cast<CellWord>(level) << kLevelShift;
}

// A set of directions, one bit each by index.
using Sides = uint8_t;
constexpr Sides SideBit(Dir dir) { return static_cast<Sides>(1U << Index(dir)); }
constexpr bool Has(Sides sides, Dir dir) { return (sides >> Index(dir) & 1) != 0; }
inline constexpr Sides kAllSides = 0x3f;
inline constexpr Sides kVerticalSides = 0x03;
inline constexpr Sides kHorizontalSides = 0x3c;
constexpr Sides AllBut(Dir dir) { return kAllSides & ~SideBit(dir); }
constexpr Sides AxisSides(Dir dir) { return SideBit(dir) | SideBit(Opposite(dir)); }

// The orders of DIR-2. Index order is kAllDirs.
inline constexpr std::array<Dir, 6> kUpdateOrder = {Dir::kWest, Dir::kEast,  Dir::kDown,
                                                    Dir::kUp,   Dir::kNorth, Dir::kSouth};
inline constexpr std::array<Dir, 6> kShapeOrder = {Dir::kWest,  Dir::kEast, Dir::kNorth,
                                                   Dir::kSouth, Dir::kDown, Dir::kUp};
inline constexpr std::array<Dir, 4> kCompassOrder = {Dir::kNorth, Dir::kEast, Dir::kSouth,
                                                     Dir::kWest};

// The four sides of a wire (WIRE-1).
struct WireShape {
  Sides connected = 0;
  Sides climbing = 0;  // Those of them that are `up`.
  friend constexpr bool operator==(WireShape, WireShape) = default;
};

// A state with its properties decoded, so that no rule parses them while it runs.
struct alignas(32) StateInfo {
  BlockState state() const { return StateOf(word); }
  bool IsDiode() const { return family == Family::kRepeater || family == Family::kComparator; }
  bool IsPiston() const { return family == Family::kPiston || family == Family::kStickyPiston; }
  bool IsRail() const { return family >= Family::kRail && family <= Family::kDetectorRail; }

  CellWord word = 0;
  Outline outline;
  Block block;
  BlockState toggled;  // With the other value of `on`.
  // Equal for two states if no wire nearby can tell them apart, levels aside.
  uint16_t wiring = 0;
  WireShape wire;
  Family family = Family::kAir;
  Reaction reaction = Reaction::kNormal;
  Analog analog = Analog::kNone;
  Dir facing = Dir::kDown;
  Dir support = Dir::kDown;  // Where the attached or supporting block lies.
  Sides weak = 0;            // These two: where it emits while on (POW-2). None for wire.
  Sides strong = 0;
  Sides attracts = 0;     // The directions from a wire to here in which it attracts (WIRE-2).
  Sides shape_sides = 0;  // The sides from which a shape update can have an effect.
  uint8_t delay = 0;      // In game ticks: of a diode, a button or a plate.
  uint8_t slots = 0;
  // The block's one switch: `powered`, `triggered`, `extended`, `enabled`, or a
  // torch's or lamp's `lit`.
  bool on : 1 = false;
  bool subtracts : 1 = false;
  bool locked : 1 = false;
  bool sticky : 1 = false;  // Of a piston head.
  bool waterlogged : 1 = false;
  bool has_entity : 1 = false;  // PUSH-2.
  bool has_placement : 1 = false;
  bool has_removal : 1 = false;
  bool has_tick : 1 = false;
  bool ignores_repeats : 1 = false;  // See Grid::IsRepeat.
  bool meets_items : 1 = false;      // A hopper beside it would try to move items.
  bool guarded : 1 = false;          // It has one of the traits of scenery.h.
};

class StateTable {
 public:
  static const StateTable& Get();

  // By state id.
  const StateInfo* infos() const { return infos_.data(); }
  BlockState Wire(WireShape shape, int power) const { return wires_[WireIndex(shape, power)]; }

  const Block wire_block = Block::Named("redstone_wire");
  const Block head_block = Block::Named("piston_head");
  // By stickiness, then by facing.
  std::array<std::array<BlockState, 6>, 2> moving_pistons;
  std::array<std::array<BlockState, 6>, 2> piston_heads;

 private:
  StateTable();
  static constexpr int WireIndex(WireShape shape, int power) {
    return shape.climbing << 6 | shape.connected << 2 | power;
  }

  std::vector<StateInfo> infos_;
  std::array<BlockState, 4096> wires_;
};

}  // namespace redstep::engine
