#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "harness/campaign/contestants.h"
#include "harness/campaign/interrupt.h"
#include "harness/campaign/worker.h"

namespace redstep {

// The least CPU seconds that one call to an engine may take before it is a hang.
inline constexpr double kPatience = 0.5;

// An outside engine has a time limit of its own, and reading what it prints takes our CPU time.
inline double PatienceWith(const Contest& contest) {
  constexpr double kOutsidePatience = 60;
  return contest.subject_is_external ? kOutsidePatience : kPatience;
}

// Judge and WithAnswer in a worker process, which is reused between cases. A
// crash, a sanitizer report or a hang comes back as a finding.
//
// An error means that a side could not be made, or, with the code kCancelled,
// that the deadline passed first.
class IsolatedJudge {
 public:
  explicit IsolatedJudge(Contest contest);

  // For the cases from now on; at first the contest's.
  JudgeOptions& options() { return contest_.options; }
  double cpu_seconds() const { return worker_.cpu_seconds(); }

  absl::StatusOr<Verdict> Judge(const Case& test_case, const Deadline& deadline = {},
                                double patience = kPatience);
  // Runs to its end even after Ctrl-C. If the reference dies, the case comes back as it is.
  absl::StatusOr<Case> WithAnswer(const Case& test_case, const Finding& finding);

 private:
  absl::StatusOr<Reply> Call(const std::string& request, double patience, const Deadline* deadline);

  Contest contest_;
  Worker worker_;
};

}  // namespace redstep
