#pragma once

#include <optional>

#include "model/world/capabilities.h"
#include "model/world/case.h"

namespace redstep {

// For a stored case that lies outside an engine's capabilities: a case inside
// them in which, by the model, the same things happen. It may
// - start as-is from what a paste leaves;
// - leave out an edit that changes nothing;
// - join two single ticks, and leave out one in which nothing is under way.
// Nothing if that is not enough.
std::optional<Case> Fitted(const Case& test_case, const Capabilities& capabilities);

}  // namespace redstep
