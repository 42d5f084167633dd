// Rails: RAIL.

#include <array>
#include <bit>
#include <optional>

#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr Sides kNorthSouth = AxisSides(Dir::kNorth);
constexpr Sides kWestEast = AxisSides(Dir::kWest);

struct RailShape {
  bool Ascends() const { return climbs != Dir::kDown; }
  Sides EndSides() const { return SideBit(ends[0]) | SideBit(ends[1]); }

  Word word;
  std::array<Dir, 2> ends;  // In the order of RAIL-6.
  Dir climbs = Dir::kDown;  // The end that is higher, if one is.
};

// In the order of Word.
constexpr std::array<RailShape, 10> kShapes = {{
    {Word::kNorthSouth, {Dir::kNorth, Dir::kSouth}},
    {Word::kEastWest, {Dir::kWest, Dir::kEast}},
    {Word::kAscendingEast, {Dir::kWest, Dir::kEast}, Dir::kEast},
    {Word::kAscendingWest, {Dir::kWest, Dir::kEast}, Dir::kWest},
    {Word::kAscendingNorth, {Dir::kNorth, Dir::kSouth}, Dir::kNorth},
    {Word::kAscendingSouth, {Dir::kNorth, Dir::kSouth}, Dir::kSouth},
    {Word::kSouthEast, {Dir::kEast, Dir::kSouth}},
    {Word::kSouthWest, {Dir::kWest, Dir::kSouth}},
    {Word::kNorthWest, {Dir::kWest, Dir::kNorth}},
    {Word::kNorthEast, {Dir::kEast, Dir::kNorth}},
}};

const RailShape& ShapeNamed(Word word) {
  return kShapes[static_cast<int>(word) - static_cast<int>(Word::kNorthSouth)];
}
const RailShape& ShapeOf(BlockState rail) { return ShapeNamed(rail.GetWord(Property::kShape)); }

// The search of RAIL-5.
std::optional<CellId> FindRail(Grid& grid, CellId column) {
  for (const CellId cell : {column, grid.Step(column, Dir::kUp), grid.Step(column, Dir::kDown)}) {
    if (grid.InfoAt(cell).IsRail()) return cell;
  }
  return std::nullopt;
}

std::optional<CellId> RailAtEnd(Grid& grid, CellId cell, const RailShape& shape, Dir end) {
  const CellId next = grid.Step(cell, end);
  return FindRail(grid, shape.climbs == end ? grid.Step(next, Dir::kUp) : next);
}

Sides LinksOf(Grid& grid, CellId rail) {
  const RailShape& shape = ShapeOf(grid.StateAt(rail));
  Sides links = 0;
  for (const Dir end : shape.ends) {
    const std::optional<CellId> other = RailAtEnd(grid, rail, shape, end);
    if (other && Has(ShapeOf(grid.StateAt(*other)).EndSides(), Opposite(end))) {
      links |= SideBit(end);
    }
  }
  return links;
}

bool IsAvailable(Sides links, Dir towards) {
  return Has(links, towards) || std::popcount(links) < 2;
}

// RAIL-6 step 2.
Word WithSlope(Grid& grid, CellId cell, Word flat) {
  const auto rail_above = [&](Dir side) {
    return grid.InfoAt(grid.Step(cell, side, Dir::kUp)).IsRail();
  };
  if (flat == Word::kNorthSouth) {
    if (rail_above(Dir::kSouth)) return Word::kAscendingSouth;
    if (rail_above(Dir::kNorth)) return Word::kAscendingNorth;
  } else if (flat == Word::kEastWest) {
    if (rail_above(Dir::kWest)) return Word::kAscendingWest;
    if (rail_above(Dir::kEast)) return Word::kAscendingEast;
  }
  return flat;
}

// RAIL-6 steps 1 and 2, for at least one side. `straight` is what a straight rail does on both
// axes.
Word ShapeJoining(Grid& grid, CellId cell, const StateInfo& rail, Sides sides, Word straight) {
  if ((sides & kWestEast) == 0) return WithSlope(grid, cell, Word::kNorthSouth);
  if ((sides & kNorthSouth) == 0) return WithSlope(grid, cell, Word::kEastWest);
  if (rail.family != Family::kRail) return WithSlope(grid, cell, straight);
  const bool powered = grid.IsPowered(cell);
  const bool south = powered ? !Has(sides, Dir::kNorth) : Has(sides, Dir::kSouth);
  const bool east = powered ? !Has(sides, Dir::kWest) : Has(sides, Dir::kEast);
  if (south) return east ? Word::kSouthEast : Word::kSouthWest;
  return east ? Word::kNorthEast : Word::kNorthWest;
}

// RAIL-6. Returns the shaped state.
BlockState ShapeRail(Grid& grid, CellId cell, const StateInfo& self, bool forced) {
  Sides available = 0;
  for (const Dir side : kHorizontalDirs) {
    const std::optional<CellId> other = FindRail(grid, grid.Step(cell, side));
    if (other && IsAvailable(LinksOf(grid, *other), Opposite(side))) available |= SideBit(side);
  }
  Word word = ShapeOf(self.state()).word;
  if (available != 0) word = ShapeJoining(grid, cell, self, available, word);
  const BlockState shaped = self.state().With(Property::kShape, word);
  if (!forced && shaped == grid.StateAt(cell)) return shaped;

  grid.Set(cell, shaped, kNotify);
  const RailShape& shape = ShapeNamed(word);
  for (const Dir end : shape.ends) {
    const std::optional<CellId> other = RailAtEnd(grid, cell, shape, end);
    if (!other) continue;
    const Sides links = LinksOf(grid, *other);
    if (!IsAvailable(links, Opposite(end))) continue;
    const StateInfo& info = grid.InfoAt(*other);
    const Word joined =
        ShapeJoining(grid, *other, info, links | SideBit(Opposite(end)), Word::kEastWest);
    grid.Set(*other, info.state().With(Property::kShape, joined), kNotify);
  }
  return shaped;
}

// The search of RAIL-4.
bool FindsPower(Grid& grid, CellId cell, const StateInfo& rail, Dir way, int rails_left) {
  if (rails_left == 0) return false;
  const auto leads_to_power = [&](CellId next) {
    const StateInfo& info = grid.InfoAt(next);
    return info.block == rail.block && info.on && Has(ShapeOf(info.state()).EndSides(), way) &&
           (grid.IsPowered(next) || FindsPower(grid, next, info, way, rails_left - 1));
  };
  const CellId level = grid.Step(cell, way);
  if (ShapeOf(rail.state()).climbs == way) return leads_to_power(grid.Step(level, Dir::kUp));
  return leads_to_power(level) ||
         (!Seeded(Fault::kRailSearchLevel) && leads_to_power(grid.Step(level, Dir::kDown)));
}

// RAIL-4.
void UpdatePoweredRail(Grid& grid, CellId cell, const StateInfo& self) {
  constexpr int kReach = 8;
  const RailShape& shape = ShapeOf(self.state());
  const bool on = grid.IsPowered(cell) || FindsPower(grid, cell, self, shape.ends[0], kReach) ||
                  FindsPower(grid, cell, self, shape.ends[1], kReach);
  if (on == self.on) return;
  grid.Set(cell, self.toggled, kNotify);
  grid.Around(grid.Step(cell, Dir::kDown), self.block);
  if (shape.Ascends()) grid.Around(grid.Step(cell, Dir::kUp), self.block);
}

}  // namespace

bool IsSlopeSupported(Grid& grid, CellId cell, const StateInfo& self) {
  const RailShape& shape = ShapeOf(self.state());
  return !shape.Ascends() ||
         grid.OutlineAt(grid.Step(cell, shape.climbs)).Has(Dir::kUp, Face::kRigid);
}

// RAIL-3.
void UpdateRail(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update) {
  if (grid.InfoAt(cell).block != self.block) return;
  if (!IsSupported(grid, cell, self)) {
    if (self.state().Is(Property::kWaterlogged))
      grid.Halt(cell, self.block, "would leave water behind");
    grid.Set(cell, kAir, update.moved ? kNotify | kMoved : kNotify);
  } else if (self.family == Family::kPoweredRail) {
    UpdatePoweredRail(grid, cell, self);
  } else if (self.family == Family::kRail &&
             update.source.DefaultState().Is(Trait::kSignalSource)) {
    int rails = 0;
    for (const Dir side : kHorizontalDirs) rails += FindRail(grid, grid.Step(cell, side)) ? 1 : 0;
    if (rails == 3) ShapeRail(grid, cell, self, /*forced=*/false);
  }
}

// RAIL-2.
void OnRailPlaced(Grid& grid, CellId cell, const StateInfo& self, bool moved) {
  const BlockState shaped = ShapeRail(grid, cell, self, /*forced=*/true);
  if (self.family != Family::kRail) {
    grid.UpdateAs(cell, shaped, self.block, Orientation::kNone, moved);
  }
}

// RAIL-1.
void OnRailRemoved(Grid& grid, CellId cell, const StateInfo& self) {
  if (ShapeOf(self.state()).Ascends()) grid.Around(grid.Step(cell, Dir::kUp), self.block);
  if (self.family == Family::kRail) return;
  grid.Around(cell, self.block);
  grid.Around(grid.Step(cell, Dir::kDown), self.block);
}

}  // namespace redstep::engine::REDSTEP_BUILD
