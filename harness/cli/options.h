#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "harness/cli/command.h"
#include "harness/comparison.h"
#include "model/world/case.h"

// Arguments that several commands share.

namespace redstep {

// --engine.
void DeclareEngine(Arguments& arguments, std::string& engine);
// --engine and all else that a Comparison holds.
void DeclareComparison(Arguments& arguments, Comparison& comparison);
// --ticks.
void DeclareTicks(Arguments& arguments, std::optional<int64_t>& ticks);

// Reads a case or a schematic, says on standard error what the reader left
// out, and applies --ticks.
absl::StatusOr<Case> OpenCase(const std::string& path, std::optional<int64_t> ticks = std::nullopt);

}  // namespace redstep
