#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/case.h"

// The JSON form of cases and their parts, for messages that embed them.
//
// A Snapshot has a case's keys `blocks`, `pending`, `torch_history`, `events`,
// `tick_order`, `frames` and `occupants`, and `random_state` in place of `seed`.
// Changes have `blocks` (strings only), `data` (position to a block object
// without its `block`), `pending`, `torch_history`, `events`, `random_state` and
// `tick_order`. In both, a missing key is an empty list or the state of seed 0,
// except that Changes without `tick_order` leave it unchanged.

namespace redstep {

// Each is one line of JSON, written without building a tree. Pass it to
// nlohmann::json::parse where a tree is wanted.
std::string JsonText(Pos pos);
std::string JsonText(const Box& box);
std::string JsonText(const BlockSpec& spec);
std::string JsonText(const Items& items);
std::string JsonText(const std::vector<PendingTick>& pending);
std::string JsonText(const Step& step);
std::string JsonText(const Steps& steps);
std::string JsonText(const Case& test_case);
std::string JsonText(const Snapshot& snapshot);
std::string JsonText(const Changes& changes);
// Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

// Unlike nlohmann::json::parse, refuses repeated keys and deep nesting.
absl::StatusOr<nlohmann::json> ParseJson(std::string_view text);

// "x,y,z", with spaces allowed. Also for the command line.
absl::StatusOr<Pos> ParsePos(std::string_view text);

// An error begins with the place within `json`. Unknown keys are errors.
absl::StatusOr<Pos> PosFromJson(const nlohmann::json& json);
absl::StatusOr<Box> BoxFromJson(const nlohmann::json& json);
absl::StatusOr<Step> StepFromJson(const nlohmann::json& json);
absl::StatusOr<Steps> StepsFromJson(const nlohmann::json& json);
absl::StatusOr<Case> CaseFromJson(const nlohmann::json& json);  // Without `schematic`.
// These two accept what only a faulty engine would show, such as a stack over
// its limit.
absl::StatusOr<Snapshot> SnapshotFromJson(const nlohmann::json& json);
absl::StatusOr<Changes> ChangesFromJson(const nlohmann::json& json);

}  // namespace redstep
