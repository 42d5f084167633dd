#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

#include "generators/shrink/passes.h"
#include "generators/shrink/surgery.h"

namespace redstep {
namespace {

constexpr int64_t kMostStepsToUnroll = 1'000'000;

bool TrySteps(Search& search, Steps steps) {
  if (steps == search.best().steps) return false;
  return search.TryChange([&](Case& candidate) { candidate.steps = std::move(steps); });
}

bool IsExpectation(const Step& step) {
  return std::holds_alternative<Expect>(step) || std::holds_alternative<ExpectChanges>(step);
}

}  // namespace

void DropTail(Search& search) {
  if (const std::optional<Moment> moment = search.failure().moment) {
    TrySteps(search, StepsUntil(search.best().steps, *moment));
    return;
  }
  // Nobody saw it begin. Short runs are cheap, so they come first.
  const auto try_ticks = [&](int64_t ticks) {
    return TrySteps(search, WithTotalTicks(search.best().steps, ticks));
  };
  const int64_t total = TotalTicks(search.best().steps);
  int64_t too_few = 0;
  for (int64_t ticks = 2; ticks < total && !try_ticks(ticks); ticks *= 2) too_few = ticks;
  for (int64_t enough; (enough = TotalTicks(search.best().steps)) - too_few > 2;) {
    const int64_t middle = too_few + (enough - too_few + 2) / 4 * 2;
    if (!try_ticks(middle)) too_few = middle;
  }
  if (StepCount(search.best().steps) <= kMostStepsToUnroll) {
    constexpr int64_t kNever = std::numeric_limits<int64_t>::max();
    TrySteps(search, StepsUntil(search.best().steps, {kNever, kNever}));
  }
}

void DropSteps(Search& search) {
  search.DropChunks([](auto& test_case) -> auto& { return test_case.steps; });
  // Two edits of one cell often undo each other, so that neither can go alone.
  for (size_t first = 0; first < search.best().steps.size() && !search.stopped(); ++first) {
    const Steps& steps = search.best().steps;
    const auto* edit = std::get_if<Edit>(&steps[first]);
    for (size_t second = first + 1; edit != nullptr && second < steps.size(); ++second) {
      const auto* other = std::get_if<Edit>(&steps[second]);
      if (other == nullptr || other->pos != edit->pos) continue;
      search.TryChange([&](Case& candidate) {
        candidate.steps.erase(candidate.steps.begin() + second);
        candidate.steps.erase(candidate.steps.begin() + first);
      });
      break;
    }
  }
}

void DropOtherExpectations(Search& search) {
  if (search.best().steps.empty()) return;
  Steps steps = search.best().steps;
  const Step last = steps.back();
  steps.pop_back();
  // A `changes` step speaks of the time since the one before, so that one has to stay.
  if (!std::holds_alternative<ExpectChanges>(last)) std::erase_if(steps, IsExpectation);
  const std::optional<Pos> pos = search.failure().pos;
  const Steps narrowed = std::holds_alternative<Expect>(last) && pos
                             ? WithOnlyStepsAt({last}, [&](Pos other) { return other == *pos; })
                             : Steps{last};
  steps.insert(steps.end(), narrowed.begin(), narrowed.end());
  TrySteps(search, std::move(steps));
}

void ShortenWaits(Search& search) {
  for (size_t index = 0; index < search.best().steps.size(); ++index) {
    const auto ticks = [&]() -> int64_t {
      const auto* wait = std::get_if<Wait>(&search.best().steps[index]);
      return wait != nullptr ? wait->ticks : 0;
    };
    const auto try_ticks = [&](int64_t fewer) {
      return 0 < fewer && fewer < ticks() &&
             search.TryChange([&](Case& candidate) { candidate.steps[index] = Wait{fewer}; });
    };
    if (try_ticks(1) || try_ticks(2)) continue;
    // Powers of two keep a wait even, as some engines need.
    for (int64_t cut = std::bit_floor(static_cast<uint64_t>(ticks())); cut > 0; cut /= 2) {
      try_ticks(ticks() - cut);
    }
  }
}

}  // namespace redstep
