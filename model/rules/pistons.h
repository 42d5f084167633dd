#pragma once

#include "model/rules/world.h"

namespace redstep::rules {

// HEAD-1.
bool IsAttachedHead(const World& world, Pos pos, BlockState head);

}  // namespace redstep::rules
