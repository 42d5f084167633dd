#pragma once

#include <optional>

#include "model/rules/world.h"
#include "model/world/step.h"

namespace redstep::rules {

void ApplyEdit(World& world, const Edit& edit);

// EDIT-7. It notifies nothing, and returns whether anything changed.
bool LoadData(World& world, Pos pos, std::optional<int> output, const Items* items);

}  // namespace redstep::rules
