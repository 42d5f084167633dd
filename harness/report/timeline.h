#pragma once

#include <optional>
#include <set>
#include <string>

#include "harness/report/waveforms.h"
#include "model/world/case.h"
#include "model/world/simulator.h"

namespace redstep {

struct TimelineOptions {
  std::set<Pos> watched;  // If empty, the case's `watch` box, or else everything.
  bool json = false;
  bool keep_waveforms = false;  // Watched cells keep theirs anyway.
};

// Runs the case and prints what happens as it happens. Afterwards the
// simulator tells whether it stopped.
Waveforms PrintTimeline(const Case& test_case, Simulator& simulator,
                        const TimelineOptions& options);

}  // namespace redstep
