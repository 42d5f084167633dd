#pragma once

#include <optional>

#include "model/rules/world.h"

// SUP-2.

namespace redstep::rules {

// Where the block that holds this one up lies; none if it needs no support.
// For a torch, lever or button that is the attached block (TORCH-1, LEVER-1).
std::optional<Dir> SupportSide(BlockState state);

// The direction that a rail climbs towards, if it ascends.
std::optional<Dir> AscentOf(BlockState rail);

bool CanCarryWire(const World& world, Pos pos, BlockState state);
bool IsSupported(const World& world, Pos pos, BlockState state);
bool NoticesLostSupport(const World& world, Pos pos, BlockState state, Dir from,
                        BlockState neighbour);

}  // namespace redstep::rules
