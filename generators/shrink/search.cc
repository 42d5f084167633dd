#include "generators/shrink/search.h"

#include <cstdlib>
#include <functional>
#include <string>
#include <utility>

#include "generators/shrink/settle.h"
#include "generators/shrink/surgery.h"
#include "model/world/packing.h"

namespace redstep {
namespace {

// Above this a second candidate costs more than it is likely to gain.
constexpr size_t kMostBlocksToSettle = 5000;

void MergeWaits(Steps& steps) {
  Steps merged;
  merged.reserve(steps.size());
  for (Step& step : steps) {
    const auto* wait = std::get_if<Wait>(&step);
    auto* last_wait = merged.empty() ? nullptr : std::get_if<Wait>(&merged.back());
    if (wait != nullptr && last_wait != nullptr) {
      last_wait->ticks += wait->ticks;
    } else if (wait == nullptr || wait->ticks > 0) {
      merged.push_back(std::move(step));
    }
  }
  steps = std::move(merged);
}

bool IsInWorld(Pos pos) {
  return kMinY <= pos.y && pos.y <= kMaxY && std::abs(pos.x) <= kMaxHorizontal &&
         std::abs(pos.z) <= kMaxHorizontal;
}

bool FitsInWorld(const Case& test_case) {
  const std::optional<Box> box = test_case.world.Bounds();
  return !box || (IsInWorld(test_case.origin + box->from) && IsInWorld(test_case.origin + box->to));
}

}  // namespace

std::optional<Failure> Verdicts::Of(const Case& candidate) {
  const auto [entry, is_new] = known_.try_emplace(std::hash<std::string>()(PackCase(candidate)));
  if (is_new) entry->second = still_fails_(candidate);
  return entry->second;
}

Search::Search(Case failing, const Failure& failure, Verdicts& verdicts)
    : verdicts_(verdicts),
      best_(std::move(failing)),
      failure_(failure),
      floating_(FloatingCount(best())) {}

std::optional<Failure> Search::FailureOf(const Case& candidate) {
  if (stopped() || !FitsInWorld(candidate) || FloatingCount(candidate) > floating_) {
    return std::nullopt;
  }
  return verdicts_.Of(candidate);
}

bool Search::Try(Case candidate) {
  MergeWaits(candidate.steps);
  if (stopped() || candidate == best()) return false;
  RankedCase ranked(std::move(candidate));
  if (!ranked.IsSimplerThan(best_)) return false;
  const std::optional<Failure> failure = FailureOf(ranked.get());
  if (!failure) return false;
  best_ = std::move(ranked);
  failure_ = *failure;
  floating_ = FloatingCount(best());
  ++successes_;
  const auto& on_progress = verdicts_.options().on_progress;
  if (on_progress && !pass_.empty()) on_progress(best(), pass_);
  return true;
}

bool Search::TryChange(absl::FunctionRef<void(Case&)> change) {
  if (stopped()) return false;
  Case candidate = best();
  change(candidate);
  return Try(std::move(candidate));
}

bool Search::TrySettled(const Case& candidate) {
  if (stopped() || candidate == best()) return false;
  return (candidate.world.blocks.size() <= kMostBlocksToSettle &&
          Try(WithSettledWire(candidate))) ||
         Try(candidate);
}

bool Search::TryDetour(Case candidate, absl::FunctionRef<void(Search&)> improve) {
  MergeWaits(candidate.steps);
  if (candidate == best()) return false;
  const std::optional<Failure> failure = FailureOf(candidate);
  if (!failure) return false;
  Search detour(std::move(candidate), *failure, verdicts_);
  improve(detour);
  return Try(detour.best());
}

}  // namespace redstep
