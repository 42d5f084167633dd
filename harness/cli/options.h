#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "harness/cli/command.h"
#include "harness/comparison.h"
#include "harness/protocol/accepted_findings.h"
#include "model/world/case.h"

// Arguments that several commands share.

namespace redstep {

// --engine.
void DeclareEngine(Arguments& arguments, std::string& engine);
// --engine and all else that a Comparison holds.
void DeclareComparison(Arguments& arguments, Comparison& comparison);
void DeclareAccepted(Arguments& arguments, std::string& path);
// --ticks.
void DeclareTicks(Arguments& arguments, std::optional<int64_t>& ticks);

// Replays the cases that accepted findings name, and prints which no longer fail so.
absl::Status ReportOutdated(const AcceptedFindings& accepted, const Comparison& comparison,
                            bool json);

// Reads a case or a schematic, says on standard error what the reader left
// out, and applies --ticks.
absl::StatusOr<Case> OpenCase(const std::string& path, std::optional<int64_t> ticks = std::nullopt);

}  // namespace redstep
