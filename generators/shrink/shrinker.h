#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "model/world/case.h"

// Makes a failing case as simple as it can (docs/shrinking.md).

namespace redstep {

// Where a case fails, as far as the predicate can tell. It only guides the search.
struct Failure {
  std::optional<Moment> moment;
  std::optional<Pos> pos;
};

// Nothing unless the case fails in the way that is being kept. It is asked only
// about valid cases, and about each at most once.
using Predicate = std::function<std::optional<Failure>(const Case&)>;

struct ShrinkOptions {
  // For a case that fails only its own expectations. Nothing can tell whether a
  // changed circuit still ought to meet them, so only what has no bearing goes.
  bool keep_circuit = false;
  // Asked often. Once it says yes, the best case so far is returned.
  std::function<bool()> should_stop;
  std::function<void(const Case& best, std::string_view pass)> on_progress;
};

// `failing` must fail as `failure` says. The same arguments give the same result.
Case Shrink(Case failing, const Failure& failure, const Predicate& still_fails,
            const ShrinkOptions& options = {});

}  // namespace redstep
