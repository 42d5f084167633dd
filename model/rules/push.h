#pragma once

#include <optional>
#include <vector>

#include "model/rules/world.h"

// What a piston moves (PUSH).

namespace redstep::rules {

// PUSH-2.
bool IsMovable(const World& world, Pos pos, Dir motion, Dir grip, bool may_break);

struct Push {
  std::vector<Pos> moved;
  std::vector<Pos> broken;
};

// PUSH-3. Nothing if it fails.
std::optional<Push> Resolve(const World& world, Pos base, Dir facing, bool extending);

}  // namespace redstep::rules
