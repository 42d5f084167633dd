// Doors, trapdoors and fence gates (DOOR).

#include "model/rules/behaviour.h"
#include "model/rules/power.h"

namespace redstep::rules {
namespace {

Dir TowardsOtherHalf(BlockState door) {
  return door.Is(Property::kHalf, Word::kLower) ? Dir::kUp : Dir::kDown;
}

// DOOR-1.
BlockState FollowingPower(World& world, Pos pos, BlockState state) {
  const bool powered = IsPowered(world, pos) ||
                       (state.Is(Family::kDoor) && IsPowered(world, pos + TowardsOtherHalf(state)));
  return state.With(Property::kPowered, powered).With(Property::kOpen, powered);
}

void Updated(World& world, Pos pos, BlockState state, const Notice& notice) {
  if (state.Is(Family::kDoor) && notice.source == state.block()) return;
  const BlockState result = FollowingPower(world, pos, state);
  if (result.Is(Property::kPowered) == state.Is(Property::kPowered)) return;
  world.Note(Rule::kDoor1,
             Situation(state, Bits(result.Is(Property::kPowered), state.Is(Property::kOpen))));
  world.Set(Rule::kDoor1, pos, result, 2);
}

// DOOR-2.
void Use(World& world, Pos pos, BlockState state) {
  const bool open = state.Is(Property::kOpen);
  world.Note(Rule::kDoor2, Situation(state, Bits(open, state.Is(Trait::kIron))));
  if (!state.Is(Trait::kIron)) world.Set(Rule::kDoor2, pos, state.With(Property::kOpen, !open), 2);
}

// DOOR-3.
BlockState ReshapeDoor(World& world, Pos /*pos*/, BlockState door, Dir from, BlockState neighbour) {
  if (from != TowardsOtherHalf(door)) return door;
  const Word half = door.GetWord(Property::kHalf);
  const bool paired = neighbour.Is(Family::kDoor) && !neighbour.Is(Property::kHalf, half);
  world.Note(Rule::kDoor3, Situation(from, Bits(paired, neighbour.block() == door.block())));
  return paired ? neighbour.With(Property::kHalf, half) : kAir;
}

// DOOR-4.
BlockState DoorAsPlaced(World& world, Pos pos, BlockState door) {
  const Pos above = pos + Dir::kUp;
  const bool has_room = world.IsInHeight(above) && world.At(above).Is(Family::kAir);
  world.Note(Rule::kDoor4, Bits(has_room));
  return has_room ? FollowingPower(world, pos, door.With(Property::kHalf, Word::kLower)) : kAir;
}

void PlaceUpperHalf(World& world, Pos pos, BlockState door) {
  world.Set(Rule::kDoor4, pos + Dir::kUp, door.With(Property::kHalf, Word::kUpper), 3);
}

// DOOR-5.
BlockState ReshapeGate(World& world, Pos pos, BlockState gate, Dir from, BlockState neighbour) {
  if (AxisOf(from) != AxisOf(Clockwise(gate.facing()))) return gate;
  const bool near_wall = neighbour.Is(Family::kWall);
  const bool far_wall = world.At(pos - from).Is(Family::kWall);
  world.Note(Rule::kDoor5, Bits(near_wall, far_wall, gate.Is(Property::kInWall)));
  return gate.With(Property::kInWall, near_wall || far_wall);
}

BlockState GateAsPlaced(World& world, Pos pos, BlockState gate) {
  const Dir side = Clockwise(gate.facing());
  return FollowingPower(world, pos, ReshapeGate(world, pos, gate, side, world.At(pos + side)));
}

}  // namespace

constexpr Behaviour kDoor = {.updated = Updated,
                             .reshaped = ReshapeDoor,
                             .placement_state = DoorAsPlaced,
                             .after_placing = PlaceUpperHalf,
                             .used = Use};
constexpr Behaviour kTrapdoor = {
    .updated = Updated, .placement_state = FollowingPower, .used = Use};
constexpr Behaviour kGate = {
    .updated = Updated, .reshaped = ReshapeGate, .placement_state = GateAsPlaced, .used = Use};

}  // namespace redstep::rules
