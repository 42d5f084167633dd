#pragma once

#include <optional>

#include "model/world/snapshot.h"
#include "oracles/compare.h"
#include "oracles/mirror.h"

namespace redstep {

// What holds in the game whatever the circuit, so that it catches a fault that
// both sides share:
// - A position and block have at most one pending tick (SCHED-2).
// - Wire that stood at its fixed point is there again after a tick or a click
//   that moved no block. Other edits may rightly leave wire stale (POW-6), so
//   they pass `by_rules_alone` as false.
std::optional<Difference> CheckInvariants(const View& view, const Mirror& before,
                                          const Changes& changes, bool by_rules_alone);

}  // namespace redstep
