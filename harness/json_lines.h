#pragma once

#include <nlohmann/json_fwd.hpp>

#include "oracles/verdict.h"

namespace redstep {

// Prints one line of --json output, at once.
void PrintJsonLine(const nlohmann::ordered_json& line);

nlohmann::ordered_json FindingJson(const Finding& finding);

}  // namespace redstep
