#include "generators/shrink/shrinker.h"

#include <array>
#include <span>
#include <utility>

#include "generators/shrink/passes.h"

namespace redstep {
namespace {

// A RunCost. A dearer case restarts before anything else is tried.
constexpr int64_t kCheapRun = 200'000;

struct Pass {
  std::string_view name;
  void (*run)(Search&);
};

// Returns whether any pass helped.
bool RunOnce(Search& search, std::span<const Pass> passes) {
  const int64_t before = search.successes();
  for (const Pass& pass : passes) {
    if (search.stopped()) break;
    search.set_pass(pass.name);
    pass.run(search);
  }
  return search.successes() > before;
}

void RestartIfDear(Search& search) {
  const int64_t cost = RunCost(search.best());
  if (cost <= kCheapRun) return;
  const History history = HistoryOf(search);
  if (TryNeighbourhoods(search, history.saved, kCheapRun) || TryStandIns(search, history) ||
      TryNeighbourhoods(search, history.saved, cost)) {
    return;
  }
  for (const Case& resumed : history.saved) {
    if (search.Try(resumed) || search.Try(CompiledAtOnce(resumed))) return;
  }
}

constexpr auto kCuts = std::to_array<Pass>({{"drop-tail", DropTail},
                                            {"restart", RestartIfDear},
                                            {"cut-by-distance", CutByDistance},
                                            {"cut-by-cause", CutByCause},
                                            {"drop-steps", DropSteps},
                                            {"drop-blocks", DropBlocks},
                                            {"drop-state", DropState}});

constexpr auto kPolish = std::to_array<Pass>({{"plain-settings", PlainSettings},
                                              {"squeeze", Squeeze},
                                              {"shortcut", Shortcut},
                                              {"shorten-waits", ShortenWaits},
                                              {"plain-blocks", PlainBlocks},
                                              {"plain-states", PlainStates},
                                              {"plain-data", PlainData},
                                              {"plain-edits", PlainEdits},
                                              {"plain-origin", PlainOrigin}});

void Cut(Search& search) {
  while (RunOnce(search, kCuts)) {
  }
}

void CutAndPolish(Search& search) {
  do {
    Cut(search);
  } while (RunOnce(search, kPolish));
}

void ForceTier(Search& search) {
  for (Case& forced : WithTiersForced(search.best())) {
    if (search.TryDetour(std::move(forced), Cut)) return;
  }
}

void Restart(Search& search) {
  const History history = HistoryOf(search);
  if (TryStandIns(search, history)) return;
  for (const Case& resumed : history.saved) {
    if (search.TryDetour(resumed, CutAndPolish)) return;
    if (search.TryDetour(CompiledAtOnce(resumed), CutAndPolish)) return;
  }
}

constexpr auto kDetours = std::to_array<Pass>({{"force-tier", ForceTier}, {"restart", Restart}});

constexpr auto kCircuitKept = std::to_array<Pass>({{"drop-tail", DropTail},
                                                   {"drop-expectations", DropOtherExpectations},
                                                   {"cut-unconnected", CutUnconnected}});

}  // namespace

Case Shrink(Case failing, const Failure& failure, const Predicate& still_fails,
            const ShrinkOptions& options) {
  Verdicts verdicts(still_fails, options);
  Search search(std::move(failing), failure, verdicts);
  if (options.keep_circuit) {
    RunOnce(search, kCircuitKept);
    return search.best();
  }
  do {
    CutAndPolish(search);
  } while (RunOnce(search, kDetours));
  return search.best();
}

}  // namespace redstep
