#pragma once

#include <map>
#include <optional>

#include "model/world/case.h"
#include "oracles/compare.h"
#include "oracles/mirror.h"

namespace redstep {

// Checks a case's `expect` and `changes` steps against a mirror, as far as the
// view goes.
class Expectations {
 public:
  Expectations(const Case& test_case, const View& view, const Mirror& mirror);

  // Call it just before the mirror applies these changes.
  void Note(const Changes& changes);

  std::optional<Difference> Check(const Expect& expect) const;
  std::optional<Difference> Check(const ExpectChanges& expect);

 private:
  bool Watches(Pos pos) const { return !watch_ || watch_->Contains(pos); }

  const View& view_;
  const Mirror& mirror_;
  std::optional<Box> watch_;
  bool has_changes_steps_;
  // What the cells touched since the last `changes` step held at that step.
  std::map<Pos, BlockState> earlier_states_;
  std::map<Pos, Items> earlier_contents_;
};

// Whether the steps hold any `expect` or `changes`.
bool HasExpectations(const Steps& steps);

}  // namespace redstep
