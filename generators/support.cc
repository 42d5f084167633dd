#include "generators/support.h"

#include <optional>

#include "model/rules/support.h"

namespace redstep {
namespace {

bool IsUpperDoor(BlockState state) {
  return state.Is(Family::kDoor) && state.Is(Property::kHalf, Word::kUpper);
}

}  // namespace

absl::InlinedVector<Dir, 2> SupportSides(BlockState state) {
  if (IsUpperDoor(state)) return {Dir::kDown};
  if (state.Is(Family::kPistonHead)) return {Opposite(state.facing())};
  absl::InlinedVector<Dir, 2> sides;
  for (const std::optional<Dir> side : {rules::SupportSide(state), rules::AscentOf(state)}) {
    if (side) sides.push_back(*side);
  }
  return sides;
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
