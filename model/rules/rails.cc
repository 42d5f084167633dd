// Rails (RAIL).

#include <algorithm>
#include <optional>

#include "model/rules/behaviour.h"
#include "model/rules/power.h"
#include "model/rules/support.h"

namespace redstep::rules {
namespace {

using enum Dir;
using Sides = EnumSet<Dir>;

struct Shape {
  Word word;
  std::array<Dir, 2> ends;  // In the order of RAIL-6, step 3.
};
constexpr std::array<Shape, 10> kShapes = {{
    {Word::kSouthEast, {kEast, kSouth}},  // The curves, in the order of RAIL-6, step 1.
    {Word::kSouthWest, {kWest, kSouth}},
    {Word::kNorthEast, {kEast, kNorth}},
    {Word::kNorthWest, {kWest, kNorth}},
    {Word::kNorthSouth, {kNorth, kSouth}},
    {Word::kAscendingNorth, {kNorth, kSouth}},
    {Word::kAscendingSouth, {kNorth, kSouth}},
    {Word::kEastWest, {kWest, kEast}},
    {Word::kAscendingWest, {kWest, kEast}},
    {Word::kAscendingEast, {kWest, kEast}},
}};
constexpr int kCurveCount = 4;

int ShapeIndex(BlockState rail) {
  return static_cast<int>(std::ranges::find(kShapes, rail.GetWord(Property::kShape), &Shape::word) -
                          kShapes.begin());
}
std::array<Dir, 2> EndsOf(BlockState rail) { return kShapes[ShapeIndex(rail)].ends; }
bool IsStraight(BlockState rail) { return !rail.Is(Family::kRail); }

// RAIL-5.
std::optional<Cell> FindRail(const World& world, Pos start) {
  for (const Pos pos : {start, start + kUp, start + kDown}) {
    if (const BlockState state = world.At(pos); IsRail(state)) return Cell{pos, state};
  }
  return std::nullopt;
}

std::optional<Cell> RailAtEnd(const World& world, const Cell& rail, Dir end) {
  return FindRail(world, AscentOf(rail.state) == end ? rail.pos + end + kUp : rail.pos + end);
}

Sides LinksOf(const World& world, const Cell& rail) {
  Sides links;
  for (const Dir end : EndsOf(rail.state)) {
    const std::optional<Cell> other = RailAtEnd(world, rail, end);
    if (other && std::ranges::count(EndsOf(other->state), Opposite(end)) > 0) links.Add(end);
  }
  return links;
}

// Whether a rail is available to the one in direction `towards` from it.
bool IsAvailable(const World& world, const Cell& rail, Dir towards) {
  const Sides links = LinksOf(world, rail);
  const auto [first, second] = EndsOf(rail.state);
  return links.Has(towards) || !links.Has(first) || !links.Has(second);
}

// RAIL-6, steps 1 and 2, for at least one side. `straight_on_both` is what a
// straight rail does with sides on both axes.
BlockState Joining(const World& world, const Cell& rail, Sides sides, Word straight_on_both) {
  const bool north_south = sides.Has(kNorth) || sides.Has(kSouth);
  const bool west_east = sides.Has(kWest) || sides.Has(kEast);
  Word shape = !west_east ? Word::kNorthSouth : !north_south ? Word::kEastWest : straight_on_both;
  if (north_south && west_east && !IsStraight(rail.state)) {
    const bool reversed = IsPowered(world, rail.pos);
    for (int rank = 0; rank < kCurveCount; ++rank) {
      const Shape& curve = kShapes[reversed ? kCurveCount - 1 - rank : rank];
      if (!sides.Has(curve.ends[0]) || !sides.Has(curve.ends[1])) continue;
      shape = curve.word;
      break;
    }
  }
  const auto climbs = [&](Dir side) { return IsRail(world.At(rail.pos + side + kUp)); };
  if (shape == Word::kNorthSouth) {
    shape = climbs(kSouth) ? Word::kAscendingSouth : climbs(kNorth) ? Word::kAscendingNorth : shape;
  } else if (shape == Word::kEastWest) {
    shape = climbs(kWest) ? Word::kAscendingWest : climbs(kEast) ? Word::kAscendingEast : shape;
  }
  return rail.state.With(Property::kShape, shape);
}

// RAIL-6. Returns the shaped state.
BlockState ShapeRail(World& world, Cell rail, bool forced) {
  Sides available;
  for (const Dir side : kHorizontalDirs) {
    const std::optional<Cell> other = FindRail(world, rail.pos + side);
    if (other && IsAvailable(world, *other, Opposite(side))) available.Add(side);
  }
  if (!available.empty()) {
    rail.state = Joining(world, rail, available, rail.state.GetWord(Property::kShape));
  }
  world.Note(Rule::kRail6,
             Bits(forced, IsStraight(rail.state), available.empty()) + 8 * ShapeIndex(rail.state));
  if (!forced && world.At(rail.pos) == rail.state) return rail.state;

  world.Set(Rule::kRail6, rail.pos, rail.state, 3);
  for (const Dir end : EndsOf(rail.state)) {
    const std::optional<Cell> other = RailAtEnd(world, rail, end);
    if (!other || !IsAvailable(world, *other, Opposite(end))) continue;
    const Sides sides = LinksOf(world, *other) | Sides{Opposite(end)};
    world.Set(Rule::kRail6, other->pos, Joining(world, *other, sides, Word::kEastWest), 3);
  }
  return rail.state;
}

// RAIL-4.
bool FindsPower(const World& world, const Cell& rail, Dir way, int rails_left) {
  if (rails_left == 0) return false;
  const auto leads_to_power = [&](Pos pos) {
    const BlockState next = world.At(pos);
    if (next.block() != rail.state.block() || EndsOf(next) != EndsOf(rail.state) ||
        !next.Is(Property::kPowered)) {
      return false;
    }
    world.Note(Rule::kRail4, 4 + (pos.y - rail.pos.y + 1) + 3 * rails_left);
    return IsPowered(world, pos) || FindsPower(world, {pos, next}, way, rails_left - 1);
  };
  const Pos level = rail.pos + way;
  if (AscentOf(rail.state) == way) return leads_to_power(level + kUp);
  return leads_to_power(level) || leads_to_power(level + kDown);
}

void FollowPower(World& world, Pos pos, BlockState rail) {
  const bool on = IsPowered(world, pos) || std::ranges::any_of(EndsOf(rail), [&](Dir way) {
                    return FindsPower(world, {pos, rail}, way, 8);
                  });
  if (on == rail.Is(Property::kPowered)) return;
  world.Note(Rule::kRail4, Bits(on, AscentOf(rail).has_value()));
  world.Set(Rule::kRail4, pos, rail.With(Property::kPowered, on), 3);
  world.Around(Rule::kRail4, pos + kDown, rail.block());
  if (AscentOf(rail)) world.Around(Rule::kRail4, pos + kUp, rail.block());
}

// RAIL-3.
void Updated(World& world, Pos pos, BlockState rail, const Notice& notice) {
  if (world.At(pos).block() != rail.block()) return;
  const bool supported = IsSupported(world, pos, rail);
  world.Note(Rule::kRail3, Situation(rail, Bits(supported, notice.moved)));
  if (!supported) {
    if (rail.Is(Property::kWaterlogged)) world.HaltUnmodelled(pos, "would leave water behind");
    world.Set(Rule::kRail3, pos, kAir, notice.moved ? 67 : 3);
  } else if (rail.Is(Family::kPoweredRail)) {
    FollowPower(world, pos, rail);
  } else if (rail.Is(Family::kRail) && notice.source.DefaultState().Is(Trait::kSignalSource)) {
    const auto has_rail = [&](Dir side) { return FindRail(world, pos + side).has_value(); };
    if (std::ranges::count_if(kHorizontalDirs, has_rail) == 3) {
      ShapeRail(world, {pos, rail}, /*forced=*/false);
    }
  }
}

// RAIL-2.
void Placed(World& world, Pos pos, BlockState rail, BlockState old, bool moved) {
  if (old.block() == rail.block()) return;
  world.Note(Rule::kRail2, Situation(rail, Bits(moved)));
  const BlockState shaped = ShapeRail(world, {pos, rail}, /*forced=*/true);
  if (IsStraight(rail)) {
    world.UpdateAs(Rule::kRail2, pos, shaped, {.source = rail.block(), .moved = moved});
  }
}

// RAIL-1.
void Removed(World& world, Pos pos, BlockState rail, bool moved) {
  world.Note(Rule::kRail1, Situation(rail, Bits(moved, AscentOf(rail).has_value())));
  if (moved) return;
  if (AscentOf(rail)) world.Around(Rule::kRail1, pos + kUp, rail.block());
  if (!IsStraight(rail)) return;
  world.Around(Rule::kRail1, pos, rail.block());
  world.Around(Rule::kRail1, pos + kDown, rail.block());
}

}  // namespace

constexpr Behaviour kRail = {.placed = Placed, .removed = Removed, .updated = Updated};

}  // namespace redstep::rules
