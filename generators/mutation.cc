#include <algorithm>
#include <utility>

#include "generators/draft.h"
#include "generators/growth.h"
#include "generators/script.h"
#include "generators/setting.h"
#include "generators/strategies.h"

namespace redstep {
namespace {

// Past these a mutation only takes away, so that cases stay quick over many generations.
constexpr int kMostBlocks = 120;
constexpr int kMostSteps = 50;
constexpr int kMostTicks = 400;

void MutateBlocks(Swarm& swarm, Snapshot& world) {
  Random& random = swarm.random();
  const int choice = random.Below(5);
  if (world.blocks.empty() || (choice < 2 && std::ssize(world.blocks) < kMostBlocks)) {
    Draft draft(swarm, world);
    Grow(draft, random.Between(1, 2));
    draft.WriteTo(world);
    return;
  }
  auto cell = world.blocks.begin() + random.Below(std::ssize(world.blocks));
  if (cell->state.Is(Family::kInert))
    cell = world.blocks.begin() + random.Below(std::ssize(world.blocks));
  if (choice == 2) {
    cell->state = Varied(cell->state, random);
  } else if (choice == 3) {
    cell->state = swarm.Draw(swarm.AnyPiece());
  } else {
    world.blocks.erase(cell);
  }
}

void MutateSteps(Swarm& swarm, Case& test_case) {
  Random& random = swarm.random();
  Steps& steps = test_case.steps;
  if (steps.empty() || std::ssize(steps) > kMostSteps || random.OneIn(4)) {
    steps = WriteScript(swarm, Sites(test_case.world));
    return;
  }
  const auto at = steps.begin() + random.Below(std::ssize(steps));
  if (auto* wait = std::get_if<Wait>(&*at); wait != nullptr && random.OneIn(2)) {
    wait->ticks = std::max<int64_t>(1, wait->ticks + random.Pick({-2, -1, 1, 2}));
  } else if (random.OneIn(4)) {
    steps.erase(at);
  } else if (random.OneIn(4)) {
    steps.insert(at, random.OneIn(4) ? Hint::kFallBack : Hint::kCompile);
  } else {
    const Steps event = WriteEvent(swarm, Sites(test_case.world));
    steps.insert(at, event.begin(), event.end());
  }
}

void MutateSetting(const Palette& palette, Random& random, Case& test_case) {
  const bool as_is = palette.capabilities().starts.Has(Start::kAsIs);
  const int choice = random.Below(4);
  if (choice == 0 && as_is) {
    Conform(palette, test_case);
    StartAfter(WithTotalTicks(test_case.steps, random.Below(30)), test_case);
  } else if (choice == 1 && test_case.start == Start::kAsIs) {
    MakeStale(random, test_case.world);
  } else if (choice == 2) {
    test_case.controller = random.Pick(palette.controllers());
    test_case.start = random.Pick(palette.starts());
  } else {
    ChooseOrigin(palette, random, test_case);
  }
}

void Shift(Pos shift, Steps& steps) {
  for (Step& step : steps) {
    if (auto* repeat = std::get_if<Repeat>(&step)) Shift(shift, repeat->steps);
    auto* edit = std::get_if<Edit>(&step);
    if (edit == nullptr) continue;
    edit->pos = edit->pos + shift;
    auto* update = std::get_if<UpdateEdit>(&edit->action);
    if (update != nullptr && update->to) update->to = *update->to + shift;
  }
}

// Adds those of `from` that lie near `centre`, shifted. They replace what was there.
template <typename Entry>
void Graft(const std::vector<Entry>& from, Pos centre, Pos shift, std::vector<Entry>& to) {
  constexpr int kReach = 4;
  std::vector<Entry> grafted;
  for (Entry entry : from) {
    // A column goes whole, so that blocks keep their supports.
    if (Distance({entry.pos.x, centre.y, entry.pos.z}, centre) > kReach) continue;
    entry.pos = entry.pos + shift;
    grafted.push_back(std::move(entry));
  }
  to.insert(to.begin(), grafted.begin(), grafted.end());
  SortByPos(to);
}

void LimitTicks(Steps& steps) {
  if (TotalTicks(steps) > kMostTicks) steps = WithTotalTicks(steps, kMostTicks);
}

}  // namespace

Case MutatedCase(const Palette& palette, Random& random, Case parent) {
  Swarm swarm(palette, random, parent.world.blocks);
  LimitTicks(parent.steps);
  for (int count = random.Skewed(1, 5); count > 0; --count) {
    const int choice = random.Below(10);
    if (choice < 4) {
      MutateBlocks(swarm, parent.world);
    } else if (choice < 8) {
      MutateSteps(swarm, parent);
    } else {
      MutateSetting(palette, random, parent);
    }
  }
  return parent;
}

Case SplicedCase(const Palette& palette, Random& random, Case first, const Case& second) {
  Snapshot& world = first.world;
  if (world.blocks.empty() || second.world.blocks.empty() ||
      std::ssize(world.blocks) > kMostBlocks) {
    return MutatedCase(palette, random, std::move(first));
  }
  const Pos centre = random.Pick(second.world.blocks).pos;
  const Pos joint = random.Pick(world.blocks).pos;
  const Pos shift = joint + random.Pick(kHorizontalDirs) - centre;
  Graft(second.world.blocks, centre, shift, world.blocks);
  Graft(second.world.data, centre, shift, world.data);
  Graft(second.world.frames, centre, shift, world.frames);
  // A paste joins up the wire of the two halves.
  if (palette.capabilities().starts.Has(Start::kStructure)) first.start = Start::kStructure;

  Steps tail(second.steps.begin() + random.Below(std::ssize(second.steps)), second.steps.end());
  Shift(shift, tail);
  first.steps.resize(first.steps.size() - random.Below(std::ssize(first.steps)));
  first.steps.insert(first.steps.end(), tail.begin(), tail.end());
  LimitTicks(first.steps);
  return first;
}

}  // namespace redstep
