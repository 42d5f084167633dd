#pragma once

#include "model/world/simulator.h"
#include "oracles/verdict.h"

namespace redstep {

// Records in the verdict what it means that these two runs, of which at least
// one has stopped, ended so. `by_the_rules` is Capabilities::stops_by_the_rules
// of both.
void JudgeStops(const Stop* expected, const Stop* actual, bool by_the_rules, Check check,
                Moment moment, Verdict& verdict);

}  // namespace redstep
