#include "generators/explorer.h"

#include <algorithm>
#include <memory>
#include <set>
#include <vector>

#include "corpus/formats/case_file.h"
#include "gtest/gtest.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

// Runs the first cases on the model. The replica only hears what they reached.
void Explore(Explorer& explorer, int count, Explorer* replica = nullptr) {
  const std::unique_ptr<Simulator> model = MakeModel(&explorer.tracer());
  for (int index = 0; index < count; ++index) {
    const Case test_case = explorer.Next(index);
    model->Load(test_case, Plan::kUnknown);
    RunSteps(*model, test_case.steps);
    const std::vector<uint32_t> news = explorer.TakeNews();
    if (explorer.Learn(test_case, news) && replica != nullptr) replica->Learn(test_case, news);
  }
}

int CountBred(const Explorer& explorer, const Generator& generator, uint64_t seed) {
  int bred = 0;
  for (int index = 1000; index < 1100; ++index) {
    bred += explorer.Next(index) == generator.Generate(seed, index) ? 0 : 1;
  }
  return bred;
}

TEST(Coverage, CountsSituationsAndListsTheRulesNeverReached) {
  Coverage coverage;
  EXPECT_TRUE(coverage.Add(Coverage::Feature(Rule::kRep3, 1)));
  EXPECT_TRUE(coverage.Add(Coverage::Feature(Rule::kRep3, kSituationCount - 1)));
  EXPECT_FALSE(coverage.Add(Coverage::Feature(Rule::kRep3, 1)));
  EXPECT_EQ(coverage.SituationCount(), 2);
  const std::vector<std::string_view> never = coverage.RulesNeverReached();
  EXPECT_EQ(never.size(), kRuleCount - 1);
  EXPECT_EQ(std::ranges::count(never, "REP-3"), 0);
  EXPECT_EQ(std::ranges::count(never, "REP-4"), 1);
}

TEST(Explorer, BreedsFromWhatIsNewAndAReplicaFollows) {
  const Generator generator = Generator::Create().value();
  Explorer explorer(generator, {.seed = 4});
  Explorer replica(generator, {.seed = 4});
  Explore(explorer, 1000, &replica);
  EXPECT_LE(explorer.coverage().RulesNeverReached().size(), 10);
  EXPECT_GT(explorer.pool().size(), 50);
  EXPECT_LT(explorer.pool().size(), 600);
  EXPECT_GT(CountBred(explorer, generator, 4), 10);
  for (int index = 1000; index < 1100; ++index) {
    EXPECT_TRUE(explorer.Next(index) == replica.Next(index));
  }
}

TEST(Explorer, WithoutFeedbackItOnlyMeasures) {
  const Generator generator = Generator::Create().value();
  Explorer explorer(generator, {.seed = 4, .feedback = false});
  Explore(explorer, 50);
  EXPECT_GT(explorer.coverage().SituationCount(), 100);
  EXPECT_EQ(CountBred(explorer, generator, 4), 0);
}

TEST(Explorer, WorksTheControlsOfABuildAndLeavesItsBlocksAlone) {
  const Case build = ParseCase(R"({"format": 1, "origin": "100,5,-7", "blocks": {
      "0,0,0": "stone", "0,1,0": "lever[face=floor]", "1,0,0": "redstone_lamp",
      "1,1,0": "stone_button[face=floor]"},
      "steps": [{"tick": 1}, {"expect": {"0,0,0": "stone"}}, {"tick": 9}]})")
                         .value();
  const Explorer explorer(Generator::Create().value(),
                          {.starts = std::make_shared<std::vector<Case>>(1, build)});
  std::set<Pos> used;
  for (int index = 0; index < 20; ++index) {
    const Case test_case = explorer.Next(index);
    EXPECT_TRUE(test_case.world == build.world);
    EXPECT_EQ(test_case.origin, build.origin);
    ForEachStep(test_case.steps, [&](const Step& step) {
      EXPECT_FALSE(std::holds_alternative<Expect>(step));
      if (const auto* edit = std::get_if<Edit>(&step)) {
        EXPECT_EQ(KindOf(*edit), EditKind::kUse);
        used.insert(edit->pos);
      }
      return true;
    });
  }
  EXPECT_EQ(used, (std::set<Pos>{{0, 1, 0}, {1, 1, 0}}));
}

}  // namespace
}  // namespace redstep
