#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "generators/coverage.h"
#include "generators/generator.h"
#include "model/world/case.h"

namespace redstep {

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
//   const Case test_case = explorer.Next(index);
//   Judge(test_case, *model, engine);
//   explorer.Learn(test_case, explorer.TakeNews());
//
// Explorers that have learnt the same things in the same order make the same
// cases, so each process of a campaign can hold a replica.
class Explorer {
 public:
  Explorer(const Generator& generator, const ExplorerOptions& options);
  ~Explorer();

  Case Next(uint64_t index) const;

  Tracer& tracer();
  // The features that the model has reached since its last Load and that
  // coverage() lacks. It changes nothing else.
  std::vector<uint32_t> TakeNews();
  // Returns false, and changes nothing, if none of them is new any more.
  bool Learn(const Case& test_case, const std::vector<uint32_t>& news);

  // Of the cases that it has learnt from.
  const Coverage& coverage() const;
  // The kept cases. Their number is bounded.
  const std::vector<Case>& pool() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace redstep
