#include "model/rules/support.h"

#include "model/rules/behaviour.h"

namespace redstep::rules {
namespace {

// Whether `support`, lying on that side of `pos`, has the face that `state` needs.
bool Holds(const World& world, Pos pos, BlockState state, Dir side, BlockState support) {
  if (state.Is(Family::kWire)) return CanCarryWire(world, pos + side, support);
  const Outline outline = world.OutlineOf(pos + side, support);
  if (IsDiode(state) || IsRail(state)) return outline.Has(Dir::kUp, Face::kRigid);
  if (state.Is(Family::kTorch)) return outline.Has(Dir::kUp, Face::kCentre);
  if (&BehaviourOf(state) == &kPlate) {
    return outline.Has(Dir::kUp, Face::kRigid) || outline.Has(Dir::kUp, Face::kCentre);
  }
  return outline.Has(Opposite(side), Face::kFull);
}

}  // namespace

std::optional<Dir> SupportSide(BlockState state) {
  switch (state.family()) {
    case Family::kWire:
    case Family::kRepeater:
    case Family::kComparator:
    case Family::kTorch:
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return Dir::kDown;
    case Family::kDoor:
      if (state.Is(Property::kHalf, Word::kUpper)) return std::nullopt;
      return Dir::kDown;
    case Family::kWallTorch:
      return Opposite(state.facing());
    case Family::kLever:
    case Family::kButton:
      if (state.Is(Property::kFace, Word::kWall)) return Opposite(state.facing());
      return state.Is(Property::kFace, Word::kFloor) ? Dir::kDown : Dir::kUp;
    default:
      return std::nullopt;
  }
}

std::optional<Dir> AscentOf(BlockState rail) {
  switch (rail.GetWord(Property::kShape)) {
    case Word::kAscendingNorth:
      return Dir::kNorth;
    case Word::kAscendingSouth:
      return Dir::kSouth;
    case Word::kAscendingWest:
      return Dir::kWest;
    case Word::kAscendingEast:
      return Dir::kEast;
    default:
      return std::nullopt;
  }
}

bool CanCarryWire(const World& world, Pos pos, BlockState state) {
  return world.OutlineOf(pos, state).Has(Dir::kUp, Face::kFull) || state.Is(Family::kHopper);
}

bool IsSupported(const World& world, Pos pos, BlockState state) {
  const auto holds = [&](std::optional<Dir> side) {
    return !side || Holds(world, pos, state, *side, world.At(pos + *side));
  };
  const bool supported = holds(SupportSide(state)) && (!IsRail(state) || holds(AscentOf(state)));
  if (!supported) world.Note(Rule::kSup2, Situation(state));
  return supported;
}

bool NoticesLostSupport(const World& world, Pos pos, BlockState state, Dir from,
                        BlockState neighbour) {
  if (SupportSide(state) != from || IsRail(state)) return false;
  const bool judged_on_neighbour = state.Is(Family::kWire) || IsDiode(state);
  const BlockState support = judged_on_neighbour ? neighbour : world.At(pos + from);
  if (Holds(world, pos, state, from, support)) return false;
  world.Note(Rule::kSup2, Situation(state, 1 + Bits(support.Is(Family::kMovingPiston))));
  return true;
}

}  // namespace redstep::rules
