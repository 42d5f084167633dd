#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "generators/shrink/chunks.h"
#include "generators/shrink/order.h"
#include "generators/shrink/shrinker.h"

namespace redstep {

// The predicate with its verdicts, cached by a hash of the case.
class Verdicts {
 public:
  Verdicts(const Predicate& still_fails, const ShrinkOptions& options)
      : still_fails_(still_fails), options_(options) {}

  const ShrinkOptions& options() const { return options_; }
  bool stopped() const { return options_.should_stop && options_.should_stop(); }
  std::optional<Failure> Of(const Case& candidate);

 private:
  const Predicate& still_fails_;
  const ShrinkOptions& options_;
  absl::flat_hash_map<size_t, std::optional<Failure>> known_;
};

// The simplest failing case so far. Passes propose others.
class Search {
 public:
  Search(Case failing, const Failure& failure, Verdicts& verdicts);

  // A success of any Try ends the life of what these two refer to.
  const Case& best() const { return best_.get(); }
  const Failure& failure() const { return failure_; }
  bool stopped() const { return verdicts_.stopped(); }
  int64_t successes() const { return successes_; }
  void set_pass(std::string_view name) { pass_ = name; }

  // Takes the candidate if it is simpler, leaves no more blocks floating, and fails.
  bool Try(Case candidate);
  // Tries a changed copy of the best case.
  bool TryChange(absl::FunctionRef<void(Case&)> change);
  // For a candidate whose wire may have gone stale: with it settled, then as it is.
  bool TrySettled(const Case& candidate);
  // For a candidate that may be no simpler but leads somewhere: if it fails,
  // `improve` works on it, and the outcome is tried.
  bool TryDetour(Case candidate, absl::FunctionRef<void(Search&)> improve);

  // Drops chunks of the list that `list_in` finds in a case, be it const or not.
  template <typename ListIn>
  void DropChunks(ListIn list_in) {
    for (ChunkCursor chunk(list_in(best()).size()); !chunk.done() && !stopped();) {
      const bool dropped = TryChange([&](Case& candidate) {
        auto& list = list_in(candidate);
        list.erase(list.begin() + chunk.begin(), list.begin() + chunk.end());
      });
      dropped ? chunk.Removed(list_in(best()).size()) : chunk.Keep();
    }
  }

 private:
  std::optional<Failure> FailureOf(const Case& candidate);

  Verdicts& verdicts_;
  RankedCase best_;
  Failure failure_;
  int64_t floating_;
  int64_t successes_ = 0;
  std::string_view pass_;  // Empty on a detour.
};

}  // namespace redstep
