#pragma once

#include <cstdint>

#include "model/world/capabilities.h"
#include "model/world/case.h"
#include "model/world/enum_set.h"
#include "model/world/simulator.h"
#include "oracles/verdict.h"

namespace redstep {

// Two runs of one simulator that must end alike.
enum class Relation : uint8_t {
  kSingleTicks,  // N single ticks equal one run of N.
  kWatching,     // Looking after every moment changes nothing.
  kMove,         // Nor does a move to an origin with the same update order,
  kFarCircuit,   // a second circuit far away, under the default controller,
  kResume,       // or stopping, saving the state as a case and resuming.
};
inline constexpr int kRelationCount = static_cast<int>(Relation::kResume) + 1;

struct JudgeOptions {
  // What is compared, as far as both sides can show it.
  EnumSet<Part> parts = EnumSet<Part>::All();
  bool expectations = true;
  // Runs the subject again with no look until the end.
  bool unwatched = true;
  bool invariants = true;
  // Each costs another run or two of the subject.
  EnumSet<Relation> relations;
};

// Runs the case on both sides and returns the first thing wrong. It prints
// nothing and draws no random numbers. The reference is loaded exactly once.
Verdict Judge(const Case& test_case, Simulator& reference, Simulator& subject,
              const JudgeOptions& options = {});

// The case with a last step that expects the reference's answer where the
// finding lies. Steps after the finding are dropped unless it needs them.
Case WithAnswer(const Case& test_case, const Finding& finding, Simulator& reference);

}  // namespace redstep
