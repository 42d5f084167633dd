#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "harness/campaign/isolated_judge.h"
#include "harness/comparison.h"

namespace redstep {

struct Replayed {
  Verdict verdict;
  // Whether each side met the case's `expect` and `changes` steps. Unset if
  // there are none, or if the case was skipped.
  std::optional<bool> reference_meets;
  std::optional<bool> subject_meets;
};

// Runs stored cases through every check.
class Replayer {
 public:
  explicit Replayer(const Comparison& comparison);

  // An error means that an engine could not be started.
  absl::StatusOr<Replayed> Replay(const Case& test_case);

 private:
  IsolatedJudge both_;
  // Lockstep ends at the first difference. These run each side on against
  // itself, to learn which of them the expectations bear out.
  IsolatedJudge reference_alone_;
  IsolatedJudge subject_alone_;
};

}  // namespace redstep
