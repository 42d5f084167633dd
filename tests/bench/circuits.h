#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "model/world/case.h"
#include "model/world/simulator.h"
#include "tests/bench/workbench.h"

namespace redstep {

// A kind of working circuit that can be built at any size and is driven with random inputs.
struct Circuit {
  std::string_view name;
  std::string_view size_counts;
  void (*build)(Workbench& bench, int size, int rounds);
  // A paste would set off its observers, and it is at rest as it is put.
  bool starts_at_rest = false;
};

std::span<const Circuit> AllCircuits();

// `rounds` is how many sets of inputs it gets. With `checked`, an `expect` after each says what
// the lamps should show. The simulator brings the circuit to rest.
absl::StatusOr<Case> MakeWorkload(const Circuit& circuit, int size, int rounds, bool checked,
                                  Simulator& simulator);

// Eight blocks that fly east for this many ticks.
Case FlyingMachine(int64_t ticks);

}  // namespace redstep
