#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "generators/coverage.h"
#include "generators/generator.h"
#include "model/world/case.h"

namespace redstep {

class Tracer;

struct ExplorerOptions {
  uint64_t seed = 0;
  // Keeps the cases that reach something new, and mutates and splices them.
  // Only Strategy::kSwarm does so. Without it a case depends on its index alone.
  bool feedback = true;
  // A user's own cases or builds. If there are any, every case comes from one.
  std::shared_ptr<const std::vector<Case>> starts;
};

// A stream of cases that learns from what they reach in the model:
//
//   auto model = MakeModel(&explorer.tracer());
//   for (...) { Judge(explorer.Next(index), *model, engine); explorer.Learn(); }
//
// What it makes depends only on its options and on the indices that it was
// asked for, never on the engine under test.
class Explorer {
 public:
  Explorer(const Generator& generator, const ExplorerOptions& options);
  ~Explorer();

  // Valid until the next call.
  const Case& Next(uint64_t index);
  Tracer& tracer();
  // Call once the model has run the last case. Returns whether it was kept.
  bool Learn();

  // Of the cases that it has learnt from.
  const Coverage& coverage() const;
  // The kept cases. Their number is bounded.
  const std::vector<Case>& pool() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace redstep
