#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "generators/shrink/passes.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

// How long before the end a wait is split, the longest first.
constexpr std::array kTicksBack = {512, 256, 128, 64, 32, 16, 8, 4, 2, 1};
// A state is saved at each split, and with this many of the steps, so split, still to come.
constexpr std::array<size_t, 10> kStepsBack = {1, 2, 3, 4, 5, 6, 8, 12, 16, 32};

Steps WithLastWaitsSplit(const Steps& steps) {
  Steps pieces;
  int64_t left = TotalTicks(steps);
  ForEachStep(steps, [&](const Step& step) {
    const auto* wait = std::get_if<Wait>(&step);
    if (wait == nullptr) {
      pieces.push_back(step);
      return true;
    }
    const int64_t left_after = left - wait->ticks;
    for (const int64_t back : kTicksBack) {
      if (left_after < back && back < left)
        pieces.emplace_back(Wait{std::exchange(left, back) - back});
    }
    pieces.emplace_back(Wait{std::exchange(left, left_after) - left_after});
    return true;
  });
  return pieces;
}

}  // namespace

History HistoryOf(const Search& search) {
  const Case& best = search.best();
  const Steps pieces = WithLastWaitsSplit(best.steps);
  const std::unique_ptr<Simulator> model = MakeModel();
  model->Load(best, Plan::kUnknown);
  History history;
  Changes changes;
  int64_t left = TotalTicks(pieces);
  for (auto piece = pieces.begin(); piece != pieces.end() && model->stop() == nullptr; ++piece) {
    const auto* wait = std::get_if<Wait>(&*piece);
    const bool is_paste = piece == pieces.begin() && best.start != Start::kAsIs;
    const bool is_split = wait != nullptr && std::ranges::contains(kTicksBack, left);
    if (is_paste || is_split || std::ranges::contains(kStepsBack, size_t(pieces.end() - piece))) {
      history.saved.push_back(Resumed(best, model->TakeSnapshot(), Steps(piece, pieces.end())));
    }
    if (const auto* edit = std::get_if<Edit>(&*piece)) model->Apply(*edit);
    for (int64_t tick = 0; wait != nullptr && tick < wait->ticks; ++tick) {
      if (search.stopped()) return {};
      model->Tick(1);
      if (--left >= kTicksBack.front() || history.saved.empty() || model->stop() != nullptr)
        continue;
      model->TakeChanges(changes);
      for (const Cell& cell : changes.blocks) {
        if (!cell.state.Is(Family::kWire)) history.sightings.push_back({left, cell});
      }
    }
  }
  std::ranges::reverse(history.saved);
  return history;
}

Case CompiledAtOnce(Case test_case) {
  const Step compile = Hint::kCompile;
  Steps& steps = test_case.steps;
  if (steps.empty() || steps.front() != compile) steps.insert(steps.begin(), compile);
  return test_case;
}

std::vector<Case> WithTiersForced(const Case& test_case) {
  constexpr size_t kLastSteps = 4;
  std::vector<Case> forced = {CompiledAtOnce(test_case)};
  const Steps pieces = WithLastWaitsSplit(test_case.steps);
  for (size_t back = 0; back <= std::min(kLastSteps, pieces.size()); ++back) {
    for (const Hint hint : {Hint::kFallBack, Hint::kCompile}) {
      Steps& steps = forced.emplace_back(test_case).steps = pieces;
      steps.insert(steps.end() - back, hint);
    }
  }
  return forced;
}

}  // namespace redstep
