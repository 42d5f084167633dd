#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "harness/campaign/contestants.h"

namespace redstep {

struct Chosen {
  size_t index = 0;  // Among the cases given.
  Case test_case;    // Shrunk, if the sides differ on it.
};

// The fewest and simplest cases that show as much as all of them: one for each
// signature, be it found now or recorded in the note, and of the others those
// that reach a rule of the model in a situation that no simpler one does. A
// case that cannot be judged is always chosen.
absl::StatusOr<std::vector<Chosen>> MinimiseCorpus(const Contest& contest,
                                                   const std::vector<Case>& cases);

}  // namespace redstep
