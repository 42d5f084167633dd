#pragma once

#include "absl/container/inlined_vector.h"
#include "model/world/block.h"
#include "model/world/geometry.h"

namespace redstep {

// The sides on which a block needs another (SUP-2). An upper door half rests on
// the lower one, and a piston head on its base.
absl::InlinedVector<Dir, 2> SupportSides(BlockState state);

// Whether `neighbour`, on one of those sides of `state`, holds it up.
bool Supports(BlockState neighbour, BlockState state, Dir side);

}  // namespace redstep
