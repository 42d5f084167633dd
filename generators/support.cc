#include "generators/support.h"

namespace redstep {
namespace {

bool IsUpperDoor(BlockState state) {
  return state.Is(Family::kDoor) && state.Is(Property::kHalf, Word::kUpper);
}

absl::InlinedVector<Dir, 2> RailSupportSides(BlockState rail) {
  switch (rail.GetWord(Property::kShape)) {
    case Word::kAscendingEast:
      return {Dir::kDown, Dir::kEast};
    case Word::kAscendingWest:
      return {Dir::kDown, Dir::kWest};
    case Word::kAscendingNorth:
      return {Dir::kDown, Dir::kNorth};
    case Word::kAscendingSouth:
      return {Dir::kDown, Dir::kSouth};
    default:
      return {Dir::kDown};
  }
}

}  // namespace

absl::InlinedVector<Dir, 2> SupportSides(BlockState state) {
  switch (state.family()) {
    case Family::kWire:
    case Family::kRepeater:
    case Family::kComparator:
    case Family::kTorch:
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
    case Family::kDoor:
      return {Dir::kDown};
    case Family::kWallTorch:
    case Family::kPistonHead:
      return {Opposite(state.facing())};
    case Family::kLever:
    case Family::kButton:
      if (state.Is(Property::kFace, Word::kWall)) return {Opposite(state.facing())};
      return {state.Is(Property::kFace, Word::kFloor) ? Dir::kDown : Dir::kUp};
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return RailSupportSides(state);
    default:
      return {};
  }
}

bool Supports(BlockState neighbour, BlockState state, Dir side) {
  const Outline& outline = neighbour.facts().outline;
  const Dir face = Opposite(side);
  switch (state.family()) {
    case Family::kWire:
      return outline.Has(face, Face::kFull) || neighbour.Is(Family::kHopper);
    case Family::kRepeater:
    case Family::kComparator:
    case Family::kRail:
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return outline.Has(Dir::kUp, Face::kRigid);
    case Family::kTorch:
      return outline.Has(face, Face::kCentre);
    case Family::kPlate:
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      return outline.Has(face, Face::kRigid) || outline.Has(face, Face::kCentre);
    case Family::kPistonHead:
      return neighbour.Is(Property::kExtended) && neighbour.facing() == state.facing();
    default:
      return IsUpperDoor(state) ? neighbour.Is(Family::kDoor) : outline.Has(face, Face::kFull);
  }
}

}  // namespace redstep
