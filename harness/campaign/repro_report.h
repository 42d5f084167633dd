#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "harness/campaign/reduce.h"
#include "harness/comparison.h"

// What `fuzz` and `shrink` say about a case that they have saved.

namespace redstep {

// Such as "5 blocks, 3 steps".
std::string SizeText(const Case& test_case);

// Such as "shrunk to 5 blocks, 3 steps in 0.2 s".
std::string ReductionText(const Reduced& reduced);
nlohmann::ordered_json ReductionJson(const Reduced& reduced);

// The difference with its explanation, the reduction, and the command that replays it.
std::string ReproText(const Repro& repro, const Comparison& comparison, const std::string& path,
                      bool colour);
nlohmann::ordered_json ReproJson(const Repro& repro, const Comparison& comparison,
                                 const std::string& path);

// Prints a case that could not be saved on standard error, so that it is not
// lost, and returns the error with a word about that.
absl::Status Rescue(const Case& test_case, const absl::Status& error);

}  // namespace redstep
