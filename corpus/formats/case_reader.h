#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "model/world/case.h"

namespace redstep {

// Gives the world that a case's `schematic` key names.
using SchematicLoader = absl::FunctionRef<absl::StatusOr<Snapshot>(std::string_view name)>;

absl::StatusOr<Case> CaseFromText(std::string_view text, SchematicLoader load);
// For a case that has no folder.
absl::StatusOr<Snapshot> RefuseSchematic(std::string_view name);
// The value of the `schematic` key, if the text is JSON and has one.
std::optional<std::string> SchematicNamedBy(std::string_view text);

// The parts of EDIT-6 that schematics can break too.
absl::Status CheckStartingBlocks(const Case& test_case);
absl::Status CheckWithinBorder(Pos pos, Pos origin);
absl::Status CheckStack(const ItemStack& stack);

}  // namespace redstep
