// What runs on the compiled tier, and the limits that random cases never reach.

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string_view>

#include "engine/engine.h"
#include "model/rules/model.h"
#include "model/world/block_text.h"
#include "oracles/judge.h"

namespace redstep {
namespace {

constexpr Pos kLever = {0, 1, 0};
constexpr int kLength = 60;

void Put(Case& test_case, Pos pos, std::string_view block) {
  test_case.world.blocks.push_back({pos, State(block)});
}

// A lever and a row of repeaters that ends at kLength + 1, in `load`.
Case Line(std::string_view load) {
  Case line;
  for (int x = 0; x <= kLength; ++x) {
    Put(line, {x, 0, 0}, "stone");
    Put(line, {x, 1, 0}, x == 0 ? "lever[face=floor]" : "repeater[facing=west]");
  }
  Put(line, {kLength + 1, 1, 0}, load);
  return line;
}

Repeat Toggles(int64_t times) { return {times, {Edit{kLever, UseEdit{}}, Wait{12}}}; }

// Checks the run against the model, too.
Statistics RunAndCompare(Case test_case) {
  std::ranges::sort(test_case.world.blocks, {}, &Cell::pos);
  const std::unique_ptr<Simulator> engine = MakeEngine();
  const Verdict verdict =
      Judge(test_case, *MakeModel(), *engine, {.unwatched = false, .invariants = false});
  EXPECT_TRUE(verdict.passed()) << (verdict.finding ? Describe(*verdict.finding, "model", "fast")
                                                    : "skipped or stopped");
  return engine->statistics();
}

double CompiledShare(const Case& test_case) {
  const Statistics statistics = RunAndCompare(test_case);
  return static_cast<double>(statistics.compiled_ticks) /
         static_cast<double>(statistics.scheduled_ticks);
}

TEST(CompiledTest, CompilesABusyCircuitWithNoHint) {
  Case line = Line("redstone_lamp");
  line.steps = {Toggles(100)};
  EXPECT_GT(CompiledShare(line), 0.9);
}

TEST(CompiledTest, FallsBackWhenAsked) {
  Case line = Line("redstone_lamp");
  line.steps = {Hint::kCompile, Hint::kFallBack, Toggles(2), Wait{200}};
  EXPECT_EQ(CompiledShare(line), 0);
}

TEST(CompiledTest, LampsTrapdoorsAndHoppersNeedNoGrid) {
  for (const char* load : {"redstone_lamp", "iron_trapdoor", "hopper[facing=east]"}) {
    Case line = Line(load);
    Put(line, {kLength + 1, 1, 1}, "observer[facing=north]");
    line.steps = {Hint::kCompile, Toggles(60)};
    EXPECT_EQ(CompiledShare(line), 1) << load;
  }
}

TEST(CompiledTest, OnlyTheEndOfALineIntoAMachineRunsOnTheGrid) {
  for (const char* load : {"sticky_piston[facing=east]", "note_block", "copper_bulb"}) {
    Case line = Line(load);
    Put(line, {kLength + 2, 1, 0}, "stone");
    line.steps = {Hint::kCompile, Toggles(60)};
    EXPECT_GT(CompiledShare(line), 0.9) << load;
  }
}

TEST(CompiledTest, AnEditSendsOnlyItsSurroundingsToTheGrid) {
  Case line = Line("redstone_lamp");
  const Edit edit = {{kLength / 2, 2, 0}, SetEdit{{{State("stone")}}}};
  line.steps = {Hint::kCompile, Toggles(10), edit, Toggles(20)};
  const Statistics statistics = RunAndCompare(line);
  EXPECT_GT(statistics.scheduled_ticks, statistics.compiled_ticks);
  EXPECT_LT(statistics.scheduled_ticks - statistics.compiled_ticks, 10);
}

TEST(CompiledTest, HandsOverBeforeTheRunListIsFull) {
  Case lamps = {.origin = {-37, 0, 5}, .steps = {Hint::kCompile, Wait{4}}};
  for (int index = 0; index < 90'000; ++index) {
    const Pos pos = {index / 300, 0, index % 300};
    Put(lamps, pos, "redstone_lamp[lit=true]");
    const int delay = index % 50 == 0 ? 1 : index % 11 == 0 ? 3 : 2;
    lamps.world.activity.pending.push_back({pos, Block::Named("redstone_lamp"), delay, 0});
  }
  EXPECT_EQ(RunAndCompare(lamps).compiled_ticks, 90'000 / 50);
}

// One update to a sheet of stale wire starts a chain that UPD-6 cuts short.
TEST(CompiledTest, SurvivesAChainThatIsCutShort) {
  constexpr int kSide = 200;
  Case sheet = Line("redstone_lamp");
  for (int x = 0; x < kSide; ++x) {
    for (int z = 5; z < kSide + 5; ++z) {
      Put(sheet, {x, 0, z}, "redstone_lamp[lit=true]");
      Put(sheet, {x, 1, z}, "redstone_wire[east=side,north=side,south=side,west=side,power=15]");
    }
  }
  sheet.steps = {Hint::kCompile, Toggles(2), Edit{{0, 2, 5}, SetEdit{{{State("glass")}}}},
                 Toggles(2)};
  EXPECT_GT(RunAndCompare(sheet).compiled_ticks, 0);
}

}  // namespace
}  // namespace redstep
