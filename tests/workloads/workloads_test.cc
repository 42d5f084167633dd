#include <algorithm>

#include "gtest/gtest.h"
#include "model/rules/model.h"
#include "model/world/block_text.h"
#include "oracles/judge.h"
#include "tests/bench/circuits.h"
#include "tests/bench/variations.h"

namespace redstep {
namespace {

Verdict JudgeClaims(const Case& workload) {
  return Judge(workload, *MakeModel(), *MakeModel(), {.unwatched = false, .invariants = false});
}

Snapshot EndOf(const Case& workload) {
  const std::unique_ptr<Simulator> model = MakeModel();
  model->Load(workload, Plan::kUnknown);
  RunSteps(*model, workload.steps);
  EXPECT_EQ(model->stop(), nullptr);
  return model->TakeSnapshot();
}

class Circuits : public testing::TestWithParam<Circuit> {};

TEST_P(Circuits, ComputeWhatTheyClaim) {
  const int size = GetParam().name == "divider" || GetParam().name == "memory" ? 2 : 6;
  absl::StatusOr<Case> workload = MakeWorkload(GetParam(), size, 12, true, *MakeModel());
  ASSERT_TRUE(workload.ok()) << workload.status();
  const Verdict verdict = JudgeClaims(*workload);
  EXPECT_TRUE(verdict.passed()) << Describe(verdict.finding.value_or(Finding{}), "model", "model");

  std::erase_if(workload->steps,
                [](const Step& step) { return std::holds_alternative<Edit>(step); });
  EXPECT_FALSE(JudgeClaims(*workload).passed()) << "the claims hold without any input";
}

INSTANTIATE_TEST_SUITE_P(All, Circuits,
                         testing::ValuesIn(AllCircuits().begin(), AllCircuits().end()),
                         [](const auto& info) {
                           std::string name(info.param.name);
                           std::erase(name, '-');
                           return name;
                         });

TEST(FlyingMachine, KeepsFlying) {
  const Snapshot end = EndOf(FlyingMachine(1000));
  EXPECT_GT(end.Bounds().value_or(Box{}).from.x, 90);
}

Case LeverAndLamp() {
  Workbench bench(false);
  bench.AddLever({0, 0, 0});
  bench.AddLamp({1, 0, 0});
  bench.Drive({true}, 10);
  bench.Drive({false}, 20);
  bench.Drive({true}, 10);
  return bench.Finish();
}

TEST(Variations, CycledUsesTheLongestPause) {
  EXPECT_EQ(TotalTicks(Cycled(LeverAndLamp(), 5)->steps), 6 * 20);
  EXPECT_FALSE(Cycled(FlyingMachine(10), 5).ok());
}

TEST(Variations, TiledWorksEveryCopy) {
  EXPECT_EQ(std::ranges::count(EndOf(Tiled(LeverAndLamp(), 3)).blocks,
                               State("redstone_lamp[lit=true]"), &Cell::state),
            3);
}

TEST(Variations, TheAddedPistonMovesItsLoad) {
  const Case workload = *WithPistonOnBusiestLamp(LeverAndLamp(), 40, *MakeModel());
  EXPECT_EQ(workload.world.StateAt({1, -3, 0}), State("stone"));
  EXPECT_EQ(EndOf(workload).StateAt({1, -4, 0}), State("stone"));
}

}  // namespace
}  // namespace redstep
