#pragma once

#include <cstdint>
#include <string>

#include "model/rules/trace.h"

// The model's causes, put into words.

namespace redstep {

// So many causes reach back far enough to explain, and take 80 MB.
inline constexpr size_t kCausesKept = 2'000'000;

// One line of an explanation: an effect together with the tick or update that
// led to it, or either alone.
struct Link {
  int64_t tick = 0;
  Pos pos;
  Block block;
  std::string text;   // "its tick runs: powered false → true".
  std::string rules;  // "SCHED-3, REP-3".
  CauseId previous = kNoCause;
};

// The log must still hold that cause.
Link LinkEndingAt(const CauseLog& log, CauseId id);

}  // namespace redstep
