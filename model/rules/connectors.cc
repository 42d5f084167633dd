// Blocks that follow their neighbours' shapes: fences, panes, walls and leaves (CONN, LEAF).

#include <algorithm>

#include "model/rules/behaviour.h"

namespace redstep::rules {
namespace {

// CONN-1.
bool Joins(const World& world, Pos pos, BlockState state, Dir side, BlockState other) {
  const bool full_face = world.OutlineOf(pos + side, other).Has(Opposite(side), Face::kFull) &&
                         !other.Is(Trait::kNeverJoined);
  const bool own_kind = state.Is(Family::kFence)
                            ? other.Is(Family::kFence) &&
                                  other.Is(Trait::kNetherBrick) == state.Is(Trait::kNetherBrick)
                            : other.Is(Family::kPane) || other.Is(Family::kWall);
  const bool gate =
      !state.Is(Family::kPane) && other.Is(Family::kGate) && AxisOf(other.facing()) != AxisOf(side);
  world.Note(Rule::kConn1, Situation(state, full_face ? 1 : own_kind ? 2 : gate ? 3 : 0));
  return full_face || own_kind || gate;
}

BlockState ReshapeFence(World& world, Pos pos, BlockState state, Dir from, BlockState neighbour) {
  if (!IsHorizontal(from)) return state;
  return state.With(SideProperty(from), Joins(world, pos, state, from, neighbour));
}

// CONN-2.
BlockState WithHeightsAndPost(const World& world, Pos pos, BlockState wall, BlockState above) {
  const Outline outline = world.OutlineOf(pos + Dir::kUp, above);
  const auto joined = [&](Dir side) { return !wall.Is(SideProperty(side), Word::kNone); };
  const auto tall = [&](Dir side) { return joined(side) && outline.CoversStrip(side); };
  for (const Dir side : kHorizontalDirs) {
    if (joined(side)) wall = wall.With(SideProperty(side), tall(side) ? Word::kTall : Word::kLow);
  }
  const bool post_above = above.Is(Family::kWall) && above.Is(Property::kUp);
  const bool uneven = std::ranges::none_of(kHorizontalDirs, joined) ||
                      joined(Dir::kNorth) != joined(Dir::kSouth) ||
                      joined(Dir::kWest) != joined(Dir::kEast);
  const bool tall_line =
      (tall(Dir::kNorth) && tall(Dir::kSouth)) || (tall(Dir::kWest) && tall(Dir::kEast));
  const bool carries = outline.CoversMiddle() || above.Is(Trait::kRaisesWallPost);
  world.Note(Rule::kConn2, Bits(post_above, uneven, tall_line, carries));
  return wall.With(Property::kUp, post_above || uneven || (!tall_line && carries));
}

BlockState ReshapeWall(World& world, Pos pos, BlockState wall, Dir from, BlockState neighbour) {
  if (from == Dir::kDown) return wall;
  if (from == Dir::kUp) return WithHeightsAndPost(world, pos, wall, neighbour);
  const Word side = Joins(world, pos, wall, from, neighbour) ? Word::kLow : Word::kNone;
  return WithHeightsAndPost(world, pos, wall.With(SideProperty(from), side),
                            world.At(pos + Dir::kUp));
}

BlockState JoinedAllRound(World& world, Pos pos, BlockState state) {
  for (const Dir side : kHorizontalDirs) {
    state = BehaviourOf(state).reshaped(world, pos, state, side, world.At(pos + side));
  }
  return state;
}

// LEAF-1.
int LogDistance(BlockState state) {
  if (state.Is(Trait::kLog)) return 0;
  return state.Is(Family::kLeaves) ? state.Get(Property::kDistance) : 7;
}

BlockState WithDistance(const World& world, Pos pos, BlockState leaves) {
  int distance = 7;
  for (const Dir side : kAllDirs) {
    distance = std::min(distance, LogDistance(world.At(pos + side)) + 1);
  }
  world.Note(Rule::kLeaf1, Bits(distance == leaves.Get(Property::kDistance)) + 2 * distance);
  return leaves.With(Property::kDistance, distance);
}

void TickLeaves(World& world, Pos pos, BlockState leaves) {
  world.Set(Rule::kLeaf1, pos, WithDistance(world, pos, leaves), 3);
}

BlockState LeavesAsPlaced(World& world, Pos pos, BlockState leaves) {
  return WithDistance(world, pos, leaves.With(Property::kPersistent, true));
}

// LEAF-2.
BlockState ReshapeLeaves(World& world, Pos pos, BlockState leaves, Dir /*from*/,
                         BlockState neighbour) {
  const bool from_log = LogDistance(neighbour) == 0;
  const bool nearest = leaves.Get(Property::kDistance) == 1;
  world.Note(Rule::kLeaf2, Bits(from_log, nearest));
  if (!from_log || !nearest) world.Schedule(Rule::kLeaf2, pos, leaves.block(), 1);
  return leaves;
}

}  // namespace

constexpr Behaviour kFence = {.reshaped = ReshapeFence, .placement_state = JoinedAllRound};
constexpr Behaviour kWall = {.reshaped = ReshapeWall, .placement_state = JoinedAllRound};
constexpr Behaviour kLeaves = {
    .reshaped = ReshapeLeaves, .tick = TickLeaves, .placement_state = LeavesAsPlaced};

}  // namespace redstep::rules
