#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/world/capabilities.h"
#include "model/world/simulator.h"
#include "model/world/step.h"

namespace redstep {

// Which check a run failed.
enum class Check : uint8_t {
  kLockstep,     // The two sides differ after a tick or an edit.
  kUnwatched,    // They differ at the end of a run that nobody watched.
  kExpectation,  // An `expect` or `changes` step.
  kInvariant,
  kRelation,
  kCrash,
  kHang,
};
std::string_view Name(Check check);

enum class Side : uint8_t { kReference, kSubject, kBoth };

struct Difference {
  Part part = Part::kBlocks;
  std::optional<Pos> pos;
  Block block;  // The one that the difference is about; air if there is none.
  // What differs, without values: "lit", "priority", "order", "missing".
  std::string aspect;
  std::string expected;
  std::string actual;
};

struct Finding {
  Check check = Check::kLockstep;
  Side side = Side::kSubject;  // Which is wrong. In lockstep the reference is trusted.
  Moment moment;
  Difference difference;  // For a crash or a hang, `actual` tells what happened.
};

// Names the kind of failure without positions, values or times, so that one
// fault has few signatures: "lockstep/pending/repeater/priority".
std::string Signature(const Finding& finding);

// The step, the tick, the position and both values, on a few lines.
std::string Describe(const Finding& finding, std::string_view reference_name,
                     std::string_view subject_name);

struct Verdict {
  std::optional<Finding> finding;
  // Why the case was not run. A skip is never a pass.
  std::optional<std::string> skipped;
  // Set if both sides stopped alike. Until then they agreed.
  std::optional<Stop> stop;
  int64_t compared_ticks = 0;
  Statistics subject_statistics;

  bool passed() const {
    return !finding && !skipped && !(stop && stop->kind == Stop::Kind::kUnmodelled);
  }
};

}  // namespace redstep
