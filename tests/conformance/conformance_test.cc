#include "harness/gtest/conformance.h"

#include "engine/engine.h"
#include "harness/replay.h"
#include "tests/support/paths.h"

namespace redstep {
namespace {

const bool kCorpus = RegisterCorpusTests("Corpus", SourceDir() / "corpus/cases", MakeEngine);

TEST(Property, EngineEqualsModel) { EXPECT_TRUE(EqualsModel(*MakeEngine(), 500)); }

TEST(Property, FailsOnAFaultyEngine) {
  EXPECT_FALSE(EqualsModel(*MakeFaultyEngine("input-late"), 500));
}

TEST(Faults, EachShowsInItsDirectedCase) {
  for (const std::string_view fault : FaultNames()) {
    const std::string name(fault);
    const absl::StatusOr<Case> directed =
        ReadCase(SourceDir() / "corpus/cases/faults" / (name + ".json"));
    ASSERT_TRUE(directed.ok()) << directed.status().message();
    const absl::StatusOr<Replayed> replayed =
        Replayer({.engine = "faulty:" + name}, {}).Replay(*directed);
    ASSERT_TRUE(replayed.ok()) << replayed.status().message();
    EXPECT_TRUE(replayed->verdict.finding) << name;
    EXPECT_EQ(replayed->reference_meets, true) << name;
  }
}

TEST(Recordings, ModelAndEngineMatchTheGame) {
  REDSTEP_NEEDS_SHARED();
  const auto files = FindCaseFiles({SharedDir() / "recordings"}).value();
  EXPECT_GE(files.size(), 136);
  const std::unique_ptr<Simulator> engine = MakeEngine();
  for (const std::filesystem::path& file : files) {
    ExpectConforms(file, *engine);
    Case compiled = ReadCase(file).value();
    compiled.steps.insert(compiled.steps.begin(), Hint::kCompile);
    EXPECT_TRUE(JudgeAgainstModel(compiled, *engine).passed()) << file << ", compiled";
  }
}

// The lamps lit at the end are Redpiler's.
class Workload : public testing::TestWithParam<std::pair<std::string, int>> {};

TEST_P(Workload, RunsCompiledAndExactly) {
  REDSTEP_NEEDS_SHARED();
  Case workload = ReadCase(SharedDir() / "workloads" / (GetParam().first + ".json")).value();
  workload.steps.insert(workload.steps.begin(), Hint::kCompile);
  const std::unique_ptr<Simulator> engine = MakeEngine();
  engine->Load(workload, Plan::kWatchEnd);
  RunSteps(*engine, workload.steps);
  ASSERT_EQ(engine->stop(), nullptr);
  const BlockState lit = Block::Named("redstone_lamp").DefaultState().With(Property::kLit, true);
  EXPECT_EQ(std::ranges::count(engine->TakeSnapshot().blocks, lit, &Cell::state),
            GetParam().second);
  EXPECT_GT(engine->statistics().compiled_ticks * 10, engine->statistics().scheduled_ticks * 9);

  workload.steps = WithTotalTicks(workload.steps, 400);
  const Verdict verdict = Judge(workload, *MakeModel(), *engine);
  EXPECT_TRUE(verdict.passed()) << (verdict.finding ? Describe(*verdict.finding, "model", "fast")
                                                    : "");
}

INSTANTIATE_TEST_SUITE_P(Players, Workload,
                         testing::Values(std::pair{"adder-cca", 10}, std::pair{"bin-to-bcd", 5},
                                         std::pair{"register-file", 12},
                                         std::pair{"multiplier", 12},
                                         std::pair{"cpu8-fibonacci", 135}, std::pair{"life", 864},
                                         std::pair{"riscv-collatz", 506}));

}  // namespace
}  // namespace redstep
