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
  std::optional<Case> fitted;  // What Fitted made of the case, if that was run in its place.
  bool erratic = false;        // There is a finding, and a second run did not give the same.
};

// Runs stored cases through every check.
class Replayer {
 public:
  // `common` is what both engines can do.
  Replayer(const Comparison& comparison, Capabilities common);

  // An error means that an engine could not be started.
  absl::StatusOr<Replayed> Replay(const Case& test_case);

 private:
  absl::StatusOr<Replayed> ReplayAsItIs(const Case& test_case);

  Capabilities common_;
  IsolatedJudge both_;
  // Lockstep ends at the first difference. These run each side on against
  // itself, to learn which of them the expectations bear out.
  IsolatedJudge reference_alone_;
  IsolatedJudge subject_alone_;
};

}  // namespace redstep
