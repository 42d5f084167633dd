// The limits and sizes that random cases never reach.

#include "engine/grid/grid.h"

#include <gtest/gtest.h>

#include <memory>

#include "engine/engine.h"
#include "model/rules/model.h"
#include "model/world/block_text.h"
#include "oracles/judge.h"

namespace redstep {
namespace {

using engine::fast::Grid;

void ExpectAgreement(const Case& test_case) {
  const Verdict verdict =
      Judge(test_case, *MakeModel(), *MakeEngine(), {.unwatched = false, .invariants = false});
  EXPECT_TRUE(verdict.passed()) << (verdict.finding ? Describe(*verdict.finding, "model", "fast")
                                                    : "skipped or stopped");
}

// Layers are added from the bottom up, which keeps the blocks sorted.
void AddLayer(Case& test_case, int y, int side, BlockState state) {
  for (int x = 0; x < side; ++x) {
    for (int z = 0; z < side; ++z) test_case.world.blocks.push_back({{x, y, z}, state});
  }
}

// Lit lamps under powered wire that has no source. One update starts a chain
// that would turn it all off, and each lamp that hears of it schedules a tick.
Case StaleSheet(Controller controller, int side) {
  Case sheet = {.controller = controller};
  AddLayer(sheet, 0, side, State("redstone_lamp[lit=true]"));
  AddLayer(sheet, 1, side,
           State("redstone_wire[east=side,north=side,south=side,west=side,power=15]"));
  // The experimental controller ignores an update whose source is wire.
  sheet.steps = {Edit{{0, 2, 0}, SetEdit{{{State("glass")}}}}};
  return sheet;
}

void ExpectChainIsCutAlike(Controller controller, int side) {
  const Case sheet = StaleSheet(controller, side);
  const std::unique_ptr<Simulator> engine = MakeEngine();
  engine->Load(sheet, Plan::kUnknown);
  RunSteps(*engine, sheet.steps);
  const size_t told = engine->TakeSnapshot().activity.pending.size();
  EXPECT_GT(told, 0U);
  EXPECT_LT(told, sheet.world.blocks.size() / 2);
  ExpectAgreement(sheet);
}

TEST(GridTest, CountsUnheardRequestsTowardsTheChainLimit) {
  ExpectChainIsCutAlike(Controller::kDefault, 200);
}

TEST(GridTest, CountsThemUnderTheExperimentalControllerToo) {
  ExpectChainIsCutAlike(Controller::kExperimental, 260);
}

TEST(GridTest, LeavesTicksBeyondTheRunListOverdue) {
  Case lamps = {.origin = {-37, 0, 5}, .steps = {Wait{1}}};
  AddLayer(lamps, 0, 400, State("redstone_lamp[lit=true]"));
  int count = 0;
  for (const Cell& lamp : lamps.world.blocks) {
    ++count;
    lamps.world.activity.pending.push_back(
        {lamp.pos, lamp.state.block(), count % 11 == 0 ? 2 : 1, count % 7 - 3});
  }
  const std::unique_ptr<Simulator> engine = MakeEngine();
  engine->Load(lamps, Plan::kUnknown);
  engine->Tick(1);
  EXPECT_EQ(engine->TakeSnapshot().activity.pending.size(), 160'000U - 65'536);
  lamps.steps = {Wait{3}};
  ExpectAgreement(lamps);
}

TEST(GridTest, StopsAtTheEventAfterAMillion) {
  const Block note_block = Block::Named("note_block");
  Case flood;
  for (int i = 0; i <= 1'000'000; ++i) {
    flood.world.activity.events.push_back({{i / 10'000, i / 100 % 100, i % 100}, note_block});
  }
  Grid grid;
  grid.Load(flood);
  grid.Tick();
  ASSERT_NE(grid.stop(), nullptr);
  EXPECT_EQ(grid.stop()->pos, (Pos{100, 0, 0}));

  flood.world.activity.events.pop_back();
  grid.Load(flood);
  grid.Tick();
  EXPECT_EQ(grid.stop(), nullptr);
}

TEST(GridTest, AFlyingMachineNeedsNoMoreStorageAsItFlies) {
  const BlockState slime = State("slime_block");
  Case machine = {.steps = {Edit{{0, 0, 0}, BreakEdit{}}, Wait{20'000}}};
  machine.world.blocks = {{{0, 0, 0}, State("stone")},
                          {{1, 0, 0}, State("observer[facing=west]")},
                          {{2, 0, 0}, slime},
                          {{2, 0, 1}, slime},
                          {{3, 0, 0}, State("piston[facing=east]")},
                          {{3, 0, 1}, State("sticky_piston[facing=west]")},
                          {{4, 0, 0}, slime},
                          {{4, 0, 1}, slime},
                          {{5, 0, 1}, State("observer[facing=east]")}};
  Grid grid;
  grid.Load(machine);
  grid.Apply(std::get<Edit>(machine.steps[0]));
  for (int tick = 0; tick < 100'000; ++tick) grid.Tick();
  EXPECT_GT(grid.TakeSnapshot().blocks.front().pos.x, 5000);
  EXPECT_LE(grid.cells().id_limit() >> engine::Cells::kBrickShift, 40U);
  ExpectAgreement(machine);
}

TEST(GridTest, KeepsWhatWaitsInStorageThatHoldsNoBlock) {
  // Each button leaves its tick behind in an empty brick, far from the others.
  Case sparse;
  for (int i = -40; i < 40; ++i) {
    const Pos pos = {i * 700'001, i + 40, -i * 650'003};
    sparse.steps.emplace_back(Edit{pos, SetEdit{{{State("oak_button")}}}});
    sparse.steps.emplace_back(Edit{pos, UseEdit{}});
    sparse.steps.emplace_back(Edit{pos, BreakEdit{}});
    sparse.steps.emplace_back(Edit{pos + Pos{100, 0, 0}, StandEdit{.living = 1}});
  }
  sparse.steps.emplace_back(Wait{31});
  ExpectAgreement(sparse);
}

TEST(GridTest, IdleHoppersSleep) {
  Case hoppers;
  AddLayer(hoppers, 0, 20, State("hopper"));
  Grid grid;
  grid.Load(hoppers);
  grid.Tick();
  EXPECT_FALSE(grid.entities().AnyAwake());
  grid.Apply({{3, 0, 3}, FillEdit{{{0, Item::Named("stone"), 1}}}});
  EXPECT_TRUE(grid.entities().AnyAwake());
  grid.Tick();
  EXPECT_FALSE(grid.entities().AnyAwake());
}

}  // namespace
}  // namespace redstep
