#pragma once

#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "model/world/case.h"
#include "model/world/simulator.h"
#include "oracles/mirror.h"

namespace redstep {

// A cell whose state or data is not what it was.
struct CellChange {
  Pos pos;
  BlockState before;
  BlockState after;
  BlockData data_before;
  BlockData data_after;
};

// What one tick or edit did.
struct Happening {
  Moment moment;
  const Edit* edit = nullptr;       // Null for a tick.
  std::vector<CellChange> changes;  // Sorted by position.
};

// Runs a case on one simulator, a moment at a time. It checks no expectation.
class Playback {
 public:
  // Loads the case, which must outlive this.
  Playback(const Case& test_case, Simulator& simulator);

  // Empty if the simulator stopped while it loaded.
  const Snapshot& start() const { return start_; }
  const Mirror& now() const { return mirror_; }

  // Visits each edit and each `stride` ticks, by default the simulator's own
  // step, until the end, a stop, or `visit` returns false.
  void Play(const std::function<bool(const Happening&)>& visit, int stride = 0);

 private:
  bool Look(Happening& happening);

  const Case& case_;
  Simulator& simulator_;
  Snapshot start_;
  Mirror mirror_;
  Changes changes_;
};

// An error if the case lies outside what the simulator supports.
absl::Status CheckSupported(const Simulator& simulator, const Case& test_case);

}  // namespace redstep
