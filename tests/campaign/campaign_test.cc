#include "harness/campaign/campaign.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "corpus/formats/case_file.h"
#include "generators/shrink/order.h"
#include "gtest/gtest.h"
#include "harness/campaign/isolated_judge.h"
#include "tests/campaign/flawed_engine.h"

namespace redstep {
namespace {

void Spin() {
  for (volatile bool forever = true; forever;) {
  }
}

const Case& LeverCase() {
  static const Case kCase = *ParseCase(R"({"format": 1,
    "blocks": {"0,0,0": "stone", "0,1,0": "lever[face=floor]", "1,1,0": "redstone_lamp",
               "9,0,0": "redstone_block", "9,1,0": "redstone_lamp[lit=true]"},
    "steps": [{"tick": 3}, {"update": "9,1,0"}, {"tick": 2}, {"use": "0,1,0"}, {"tick": 4}]})");
  return kCase;
}

TEST(IsolatedJudge, TurnsEachKindOfDeathIntoAFindingAndGoesOn) {
  const std::map<std::string, std::function<void()>> deaths = {
      {"crash/aborted", [] { throw std::runtime_error("last words"); }},
      {"crash/exit 0", [] { std::puts("last words"), std::exit(0); }},
      {"crash/heap-use-after-free",
       [] {
         std::fputs("last words\nSUMMARY: AddressSanitizer: heap-use-after-free a.cc:1\nShadow\n",
                    stderr);
         _exit(1);
       }},
      {"hang", [] { std::fputs("last words", stderr), Spin(); }}};
  for (const auto& [signature, die] : deaths) {
    IsolatedJudge judge(ContestWith(EditKind::kUse, die));
    const Finding finding = judge.Judge(LeverCase(), {}, 0.1)->finding.value();
    EXPECT_EQ(Signature(finding), signature);
    EXPECT_EQ(finding.side, Side::kSubject);
    EXPECT_EQ(finding.moment, (Moment{4, 5}));
    EXPECT_NE(finding.difference.actual.find("last words"), std::string::npos);
    EXPECT_TRUE(judge.Judge({})->passed());
  }
}

TEST(IsolatedJudge, TakesNoWaitForAHang) {
  IsolatedJudge judge(ContestWith(EditKind::kUpdate, [] { usleep(150'000); }));
  EXPECT_TRUE(judge.Judge(LeverCase(), {}, 0.05)->passed());
}

TEST(IsolatedJudge, PassesOnTheErrorOfAnEngineThatCannotBeMade) {
  IsolatedJudge judge({.subject = [] { return absl::InvalidArgumentError("no such engine"); }});
  EXPECT_EQ(judge.Judge({}).status().message(), "no such engine");
}

TEST(Reduce, ShrinksAHang) {
  const Repro repro = *ReduceCase(ContestWith(EditKind::kUse, Spin), LeverCase(), {});
  EXPECT_EQ(repro.finding.check, Check::kHang);
  EXPECT_EQ(BlockCount(repro.reduced.test_case), 0);
  EXPECT_EQ(StepCount(repro.reduced.test_case.steps), 1);
}

TEST(Reduce, StaysInsideTheCapabilitiesAndAddsTheAnswer) {
  Case start = LeverCase();
  std::vector<Block> blocks = {Block{}, Block::Named("oak_planks")};
  start.world.blocks.front().state = blocks.back().DefaultState();
  for (const Cell& cell : start.world.blocks) blocks.push_back(cell.state.block());
  const Capabilities capabilities = {.blocks = BlockSet(blocks)};
  const Contest contest = ContestWith(EditKind::kUse, [] {}, capabilities);
  const Case shrunk = ReduceCase(contest, start, {})->reduced.test_case;
  EXPECT_EQ(FindUnsupported(capabilities, shrunk), std::nullopt);
  EXPECT_EQ(BlockCount(shrunk), 2);
  EXPECT_TRUE(std::holds_alternative<Expect>(shrunk.steps.back()));
  EXPECT_TRUE(IsolatedJudge(ContestWith(EditKind::kFill, [] {})).Judge(shrunk)->passed());
}

TEST(Reduce, KeepsTheCircuitOfACaseThatFailsOnlyItsOwnExpectation) {
  Case wrong = LeverCase();
  wrong.steps.push_back(
      ParseCase(R"({"format": 1, "steps": [{"expect": {"1,1,0": "redstone_lamp[lit=false]"}}]})")
          ->steps.front());
  wrong.steps.emplace_back(Wait{50});
  const Repro repro = *ReduceCase(ContestWith(EditKind::kFill, [] {}), wrong, {});
  EXPECT_EQ(repro.finding.check, Check::kExpectation);
  EXPECT_EQ(BlockCount(repro.reduced.test_case), 3);
  const Steps expected = {Wait{5}, wrong.steps[3], wrong.steps[4], wrong.steps[5]};
  EXPECT_EQ(repro.reduced.test_case.steps, expected);
}

TEST(Reduce, LeavesACaseAloneThatFailsOnlyInAUsedEngine) {
  const Contest contest = ContestWith(EditKind::kUpdate, [uses = 0]() mutable {
    if (++uses > 2) std::abort();
  });
  IsolatedJudge judge(contest);
  ASSERT_TRUE(judge.Judge(LeverCase())->passed());
  const Finding finding = judge.Judge(LeverCase())->finding.value();
  const Repro repro = *ReduceFinding(contest, LeverCase(), finding, {});
  EXPECT_EQ(repro.reduced.reduction, Reduction::kFickle);
  EXPECT_EQ(repro.reduced.test_case.world, LeverCase().world);
}

// All that a campaign tells.
struct Record {
  std::map<uint64_t, std::pair<uint64_t, std::string>> cases;
  std::map<uint64_t, Case> findings;
  CampaignTotals totals;
};

CampaignOptions Options(Contest contest, int64_t cases) {
  return {.contest = std::move(contest),
          .generator = *Generator::Create(),
          .explorer = {.seed = 7},
          .cases = cases};
}

Record RunAndRecord(const CampaignOptions& options) {
  Record record;
  record.totals = *RunCampaign(
      options, {.on_case =
                    [&](uint64_t index, uint64_t digest, const Verdict& verdict) {
                      EXPECT_FALSE(record.cases.contains(index));
                      record.cases[index] = {digest,
                                             verdict.finding ? Signature(*verdict.finding) : ""};
                    },
                .on_discovery =
                    [&](Discovery discovery) {
                      record.findings[discovery.index] = discovery.repro.reduced.test_case;
                      return absl::OkStatus();
                    }});
  return record;
}

TEST(Campaign, OutlivesCrashesAndIsTheSameForAnyNumberOfJobs) {
  CampaignOptions options = Options(ContestWith(EditKind::kFrame, std::abort), 400);
  const Record alone = RunAndRecord(options);
  EXPECT_EQ(alone.totals.cases, 400);
  EXPECT_GT(alone.totals.failed, 1);
  ASSERT_EQ(alone.findings.size(), 1);
  EXPECT_EQ(BlockCount(alone.findings.begin()->second), 0);

  options.jobs = 3;
  const Record together = RunAndRecord(options);
  EXPECT_EQ(together.cases, alone.cases);
  EXPECT_EQ(together.findings, alone.findings);

  options.explorer.feedback = false;
  EXPECT_NE(RunAndRecord(options).cases, alone.cases);
}

TEST(Campaign, FourShardsCoverTheCasesOfOneCampaign) {
  CampaignOptions options = Options({.subject = [] { return MakeModel(); }}, 203);
  options.explorer.feedback = false;
  const Record whole = RunAndRecord(options);
  Record joined;
  for (int64_t remainder = 0; remainder < 4; ++remainder) {
    options.shard = {remainder, 4};
    Record shard = RunAndRecord(options);
    joined.cases.merge(shard.cases);
    EXPECT_TRUE(shard.cases.empty());
    joined.totals.digest += shard.totals.digest;
  }
  EXPECT_EQ(whole.cases.size(), 203);
  EXPECT_EQ(joined.cases, whole.cases);
  EXPECT_EQ(joined.totals.digest, whole.totals.digest);
}

TEST(Campaign, CountsASkipAndNeverPassesIt) {
  Capabilities nothing;
  nothing.starts = {};
  const CampaignTotals totals =
      RunAndRecord(Options(ContestWith(EditKind::kUse, [] {}, nothing), 10)).totals;
  EXPECT_EQ(totals.skipped, 10);
  EXPECT_EQ(totals.passed, 0);
  EXPECT_FALSE(totals.reasons.empty());
}

}  // namespace
}  // namespace redstep
