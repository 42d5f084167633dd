#pragma once

#include "model/world/case.h"
#include "model/world/simulator.h"
#include "oracles/compare.h"
#include "oracles/judge.h"
#include "oracles/verdict.h"

namespace redstep {

struct LockstepResult {
  Verdict verdict;
  Moment last_moment;
  Snapshot end;  // The reference's, if both sides ran to the end.
};

// Compares the sides after every tick and edit: whole snapshots at the start
// and the end, and changes between. Expectations and invariants are checked on
// the state that they agree on.
LockstepResult RunInLockstep(const Case& test_case, Simulator& reference, Simulator& subject,
                             const JudgeOptions& options);

}  // namespace redstep
