#pragma once

#include <array>
#include <string>

#include "absl/status/statusor.h"
#include "harness/campaign/contestants.h"
#include "model/world/capabilities.h"

namespace redstep {

// Each asks less than the one before: every part that both sides show; block
// states only; and those only in cases without an order dependence.
inline constexpr std::array<const char*, 3> kStrictnessLevels = {"exact", "blocks", "order-free"};

// Which two engines are compared, by name, and how.
struct Comparison {
  std::string engine = "fast";
  std::string against = "model";
  std::string strictness = "exact";  // One of kStrictnessLevels.
};

// What both engines can do and show. It fails if either cannot be made.
absl::StatusOr<Capabilities> CommonCapabilities(const Comparison& comparison);

// With every check on, the relations too.
Contest ContestOf(const Comparison& comparison);

// Describe, with the sides' names and the level of strictness.
std::string Describe(const Finding& finding, const Comparison& comparison);

// One word of a shell command.
std::string ShellWord(const std::string& word);

// The shell command that replays this file under the same comparison.
std::string CommandToReplay(const Comparison& comparison, const std::string& path);

}  // namespace redstep
