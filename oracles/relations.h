#pragma once

#include <optional>
#include <string_view>

#include "model/world/case.h"
#include "model/world/simulator.h"
#include "oracles/judge.h"

namespace redstep {

std::string_view Name(Relation relation);

// Runs the case with no look until its end.
Snapshot RunUnwatched(const Case& test_case, Simulator& simulator);

// Runs the case the other way that the relation names. The result must equal
// `usual`, which RunUnwatched gave. Nothing if the relation does not apply to
// this case or lies outside what the simulator supports.
std::optional<Snapshot> RunRelated(Relation relation, const Case& test_case, const Snapshot& usual,
                                   Simulator& simulator);

}  // namespace redstep
