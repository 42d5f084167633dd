#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "harness/campaign/contestants.h"
#include "harness/campaign/interrupt.h"

// The shrinker with a judge: two engines, or any program.

namespace redstep {

enum class Reduction : uint8_t {
  kFinished,
  kStopped,  // By the deadline: the case is the best so far.
  kFickle,   // The failure did not come again in a fresh process, so the case is as it was.
};

struct Reduced {
  Case test_case;
  Reduction reduction = Reduction::kFinished;
  int64_t tries = 0;
  double seconds = 0;
  double cpu_seconds = 0;
};

// A reduced case that ends by expecting the reference's answer, and how it fails.
struct Repro {
  Reduced reduced;
  Finding finding;
};

struct ReduceOptions {
  Deadline deadline;
  std::function<void(const Case& best, std::string_view pass)> on_progress;
};

// Shrinks a case that is known to fail with this finding, keeping its signature and side.
absl::StatusOr<Repro> ReduceFinding(const Contest& contest, const Case& failing,
                                    const Finding& finding, const ReduceOptions& options);

// Judges the case first. A difference between the sides comes before a failed
// expectation. The error is kFailedPrecondition if the case does not fail.
absl::StatusOr<Repro> ReduceCase(const Contest& contest, const Case& test_case,
                                 const ReduceOptions& options);

// The command gets each candidate's path, in place of every "{}" or else as a
// last argument. It exits 0 for as long as the case is of interest.
absl::StatusOr<Reduced> ReduceByCommand(const std::vector<std::string>& command,
                                        const Case& test_case, const ReduceOptions& options);

}  // namespace redstep
