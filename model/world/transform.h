#pragma once

#include "model/world/block.h"
#include "model/world/case.h"
#include "model/world/geometry.h"

namespace redstep {

// One of the eight symmetries of the plane: a mirror that swaps east and west,
// if any, and then clockwise quarter turns about the column x = z = 0.
struct Transform {
  bool mirrored = false;
  int quarter_turns = 0;

  Transform Inverse() const {
    return {mirrored, mirrored ? quarter_turns : (4 - quarter_turns) % 4};
  }
  friend bool operator==(Transform, Transform) = default;
};

Dir Transformed(Dir dir, Transform transform);
Pos Transformed(Pos pos, Transform transform);
BlockState Transformed(BlockState state, Transform transform);

// Transforms, and then shifts, everything local in the case: its world, its
// watch box and its steps. The origin stays.
Case Transformed(const Case& test_case, Transform transform, Pos shift = {});

}  // namespace redstep
