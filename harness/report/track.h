#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "model/world/case.h"

// One engine's run, as the page's script reads it.

namespace redstep {

// The part of a run that a report holds.
struct Excerpt {
  Box region;
  int64_t first_tick = 0;
  int64_t last_tick = 0;
  int stride = 1;  // Ticks from one frame to the next.
};

// A JSON object: `name`, `frames`, and `end`, which tells why the run was cut
// short, if it was. The engine runs in a worker, so it may crash or hang.
//
// The first frame holds the whole region, and each later one what a tick or an
// edit changed:
//   step, tick, edit
//   states   [id, block, drawing, conducts, shown, properties], for ids new in this frame
//   cells    [x, y, z, state id, level, what its block entity holds, the state id it carries]
//   things   [x, y, z, "frame" or "stand", text or null]
//   pending  [x, y, z, block, due tick, priority], the first in the region; pendingCount
//   events   [x, y, z, block, type]
// and from the model alone:
//   links    [id, previous id, tick, x, y, z, block, text, rules], for new ids
//   causes   [x, y, z, link id], for each cell that it acted on
absl::StatusOr<std::string> RecordTrack(const Case& test_case, const std::string& engine,
                                        const Excerpt& excerpt);

}  // namespace redstep
