#pragma once

#include <optional>
#include <string>

#include "model/world/case.h"

namespace redstep {

// Says so if, in the model, a torch burns out, or a block state at some moment
// depends on the order in which wire sends its updates. It tries a sample of
// origins and of seeds for the experimental controller, so it can miss a
// dependence that few orders bring out.
std::optional<std::string> FindOrderDependence(const Case& test_case);

}  // namespace redstep
