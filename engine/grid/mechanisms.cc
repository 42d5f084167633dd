// Doors, note blocks, bulbs, fences, walls and leaves: DOOR, NOTE, BULB, CONN and LEAF.

#include <algorithm>
#include <bitset>

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

Dir TowardsOtherHalf(BlockState door) {
  return door.Is(Property::kHalf, Word::kLower) ? Dir::kUp : Dir::kDown;
}

bool IsMobHeadInstrument(Word instrument) {
  static const std::bitset<256> kInstruments = [] {
    std::bitset<256> instruments;
    for (int id = 0; id < Block::Count(); ++id) {
      const BlockState state = Block{static_cast<uint16_t>(id)}.DefaultState();
      if (state.Is(Trait::kMobHead)) instruments.set(static_cast<int>(state.facts().instrument));
    }
    return instruments;
  }();
  return kInstruments[static_cast<int>(instrument)];
}

// CONN-1.
bool Joins(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  const StateInfo& other = update.neighbour;
  if (!other.state().Is(Trait::kNeverJoined) &&
      grid.OutlineAt(grid.Step(cell, update.from), other).Has(Opposite(update.from), Face::kFull)) {
    return true;
  }
  if (other.family == Family::kGate) {
    return self.family != Family::kPane && AxisOf(other.facing) != AxisOf(update.from);
  }
  if (self.family != Family::kFence) {
    return other.family == Family::kPane || other.family == Family::kWall;
  }
  return other.family == Family::kFence &&
         other.state().Is(Trait::kNetherBrick) == self.state().Is(Trait::kNetherBrick);
}

// The last part of CONN-2.
bool HasPost(Sides joined, Sides tall, BlockState above, const Outline& outline) {
  if (above.Is(Family::kWall) && above.Is(Property::kUp) && !Seeded(Fault::kWallPostStale)) {
    return true;
  }
  constexpr Sides kNorthSouth = AxisSides(Dir::kNorth);
  constexpr Sides kWestEast = AxisSides(Dir::kWest);
  if (joined != kNorthSouth && joined != kWestEast && joined != kHorizontalSides) return true;
  if ((tall & kNorthSouth) == kNorthSouth || (tall & kWestEast) == kWestEast) return false;
  return outline.CoversMiddle() || above.Is(Trait::kRaisesWallPost);
}

// LEAF-1.
int LogDistance(BlockState state) {
  if (state.Is(Trait::kLog)) return 0;
  return state.Is(Family::kLeaves) ? state.Get(Property::kDistance) : 7;
}

}  // namespace

BlockState WithDoorPower(Grid& grid, CellId cell, const StateInfo& self) {
  const bool powered =
      grid.IsPowered(cell) || (self.family == Family::kDoor && !Seeded(Fault::kDoorHalfIgnored) &&
                               grid.IsPowered(grid.Step(cell, TowardsOtherHalf(self.state()))));
  return powered == self.on ? self.state() : self.toggled.With(Property::kOpen, powered);
}

// DOOR-1.
void UpdateDoor(Grid& grid, CellId cell, const StateInfo& self, Block source) {
  if (self.family == Family::kDoor && source == self.block) return;
  const BlockState state = WithDoorPower(grid, cell, self);
  if (state != self.state()) grid.Set(cell, state, kQuiet);
}

// DOOR-3.
BlockState ReshapeDoor(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  const BlockState door = self.state();
  if (update.from != TowardsOtherHalf(door)) {
    return update.from == Dir::kDown && !IsSupported(grid, cell, self) ? kAir : door;
  }
  const BlockState other = update.neighbour.state();
  const Word half = door.GetWord(Property::kHalf);
  if (!other.Is(Family::kDoor) || other.Is(Property::kHalf, half)) return kAir;
  return other.With(Property::kHalf, half);
}

// DOOR-5.
BlockState ReshapeGate(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  if (AxisOf(update.from) != AxisOf(Clockwise(self.facing))) return self.state();
  const bool in_wall = update.neighbour.family == Family::kWall ||
                       grid.InfoAt(grid.Step(cell, Opposite(update.from))).family == Family::kWall;
  return self.state().With(Property::kInWall, in_wall);
}

// NOTE-2.
void PlayNote(Grid& grid, CellId cell, const StateInfo& self) {
  if (grid.InfoAt(grid.Step(cell, Dir::kUp)).family == Family::kAir ||
      IsMobHeadInstrument(self.state().GetWord(Property::kInstrument))) {
    grid.QueueEvent({cell, self.block});
  }
}

// NOTE-1.
void UpdateNoteBlock(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on == grid.IsPowered(cell)) return;
  if (!self.on) PlayNote(grid, cell, self);
  grid.Set(cell, self.toggled, kNotify);
}

// NOTE-3.
BlockState WithInstrument(Grid& grid, CellId cell, BlockState note_block) {
  const BlockState above = grid.StateAt(grid.Step(cell, Dir::kUp));
  const BlockState below = grid.StateAt(grid.Step(cell, Dir::kDown));
  Word instrument = below.Is(Trait::kMobHead) ? Word::kHarp : below.facts().instrument;
  if (above.Is(Trait::kMobHead)) instrument = above.facts().instrument;
  return note_block.With(Property::kInstrument, instrument);
}

// BULB-1.
void UpdateBulb(Grid& grid, CellId cell, const StateInfo& self) {
  if (self.on == grid.IsPowered(cell)) return;
  const bool lit = self.state().Is(Property::kLit);
  const bool flips = !self.on || (Seeded(Fault::kBulbFallingEdge) && lit);
  grid.Set(cell, self.toggled.With(Property::kLit, lit != flips), kNotify);
}

BlockState ReshapeFence(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  if (!IsHorizontal(update.from)) return self.state();
  return self.state().With(SideProperty(update.from), Joins(grid, cell, self, update));
}

// CONN-2.
BlockState ReshapeWall(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  BlockState wall = self.state();
  if (update.from == Dir::kDown) return wall;
  const CellId top = grid.Step(cell, Dir::kUp);
  const StateInfo& above = update.from == Dir::kUp ? update.neighbour : grid.InfoAt(top);
  const Outline outline = grid.OutlineAt(top, above);
  Sides joined = 0;
  Sides tall = 0;
  for (const Dir side : kHorizontalDirs) {
    const Property property = SideProperty(side);
    const bool joins = side == update.from ? Joins(grid, cell, self, update)
                                           : wall.GetWord(property) != Word::kNone;
    const bool covered = joins && outline.CoversStrip(side);
    if (joins) joined |= SideBit(side);
    if (covered) tall |= SideBit(side);
    wall = wall.With(property, covered ? Word::kTall : (joins ? Word::kLow : Word::kNone));
  }
  return wall.With(Property::kUp, HasPost(joined, tall, above.state(), outline));
}

BlockState WithLogDistance(Grid& grid, CellId cell, BlockState leaves) {
  int distance = 7;
  for (const CellId next : grid.cells().Neighbours(cell)) {
    distance = std::min(distance, LogDistance(grid.StateAt(next)) + 1);
  }
  return leaves.With(Property::kDistance, distance);
}

// LEAF-2.
void ReshapeLeaves(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update) {
  if (LogDistance(update.neighbour.state()) != 0 || LogDistance(self.state()) != 1) {
    grid.Schedule(cell, self.block, 1);
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD
