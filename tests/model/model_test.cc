// The model as a Simulator: its stops, its saved states and its tracer.

#include "model/rules/model.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "gtest/gtest.h"
#include "model/rules/trace.h"
#include "oracles/relations.h"
#include "tests/support/paths.h"

namespace redstep {
namespace {

Case CaseOf(const std::string& blocks, const std::string& steps, const std::string& more = "") {
  const absl::StatusOr<Case> parsed = ParseCase(
      absl::StrFormat(R"({"format": 1, %s "blocks": {%s}, "steps": [%s]})", more, blocks, steps));
  EXPECT_TRUE(parsed.ok()) << parsed.status();
  return parsed.value_or(Case{});
}

std::string Holding(const std::string& block, const std::string& item) {
  return absl::StrFormat(R"({"block": "%s", "items": [{"slot": 0, "id": "%s", "count": 1}]})",
                         block, item);
}

std::string StopOf(const Case& test_case) {
  const std::unique_ptr<Simulator> model = MakeModel();
  RunUnwatched(test_case, *model);
  return model->stop() != nullptr ? ToString(*model->stop()) : "";
}

TEST(ModelStops, NameWhatIsNotModelled) {
  const std::string power = R"({"set": "0,0,1", "block": "redstone_block"}, {"tick": 9})";
  const std::string wait = R"({"tick": 9})";
  const std::vector<std::array<std::string, 3>> table = {
      {R"("0,0,0": "tnt")", power, "tnt at 0,0,0 would"},
      {R"("0,0,0": )" + Holding("dispenser", "water_bucket"), power,
       "dispenser at 0,0,0 would use its water_bucket in tick 4"},
      {R"("0,0,0": )" + Holding("crafter", "oak_log"), power,
       "crafter at 0,0,0 would try to craft in tick 4"},
      {R"("0,-1,0": "furnace", "0,0,0": )" + Holding("hopper", "coal"), wait,
       "furnace at 0,-1,0 would be handed an item in tick 1"},
      {R"("0,0,0": "hopper", "0,1,0": "composter[level=8]")", wait,
       "composter at 0,1,0 would have an item pulled from it in tick 1"},
      {R"("0,0,0": "stone", "0,1,0": "comparator[facing=east]", "1,1,0": "command_block")",
       R"({"update": "0,1,0"})", "command_block at 1,1,0 would be read by a comparator in tick 0"},
  };
  for (const auto& [blocks, steps, message] : table) {
    EXPECT_EQ(StopOf(CaseOf(blocks, steps)).substr(0, message.size()), message);
  }
}

TEST(ModelStops, LeaveAloneWhatTheGameWould) {
  const std::string power = R"({"set": "0,0,1", "block": "redstone_block"}, {"tick": 9})";
  for (const std::string& blocks : {R"("0,0,0": )" + Holding("dispenser", "cobblestone"),
                                    R"("0,0,0": )" + Holding("crafter", "cobblestone"),
                                    std::string(R"("5,0,0": "hopper", "5,1,0": "composter")")}) {
    EXPECT_EQ(StopOf(CaseOf(blocks, power)), "") << blocks;
  }
}

// EXP-10. The first wire's updates reach a stale bulb, which passes one on to the second wire.
// That has no support, and goes before the update pass comes to it.
TEST(ModelStops, WhereTheGameWouldCrash) {
  const Case crash = CaseOf(R"("-1,1,0": "redstone_block", "0,0,0": "stone", "0,1,1": "stone",
      "1,1,0": "redstone_wire", "1,1,1": "copper_bulb[powered=true]")",
                            R"({"set": "0,1,0", "block": "redstone_wire[south=side]"})",
                            R"("controller": "experimental",)");
  EXPECT_EQ(StopOf(crash),
            "the game would crash here, at 1,1,0 in tick 0: a wire went before its updates did");
}

TEST(ModelStops, WhenATickRunsTooManyBlockEvents) {
  Case flood;
  for (int x = 0; x <= 1'000'000; ++x) flood.world.activity.events.push_back({.pos = {x, 0, 0}});
  flood.steps = {Wait{1}};
  EXPECT_EQ(StopOf(flood),
            "air at 1000000,0,0 would run block events for ever in tick 1, which is not modelled");
}

std::vector<Case> CasesIn(const std::filesystem::path& folder) {
  std::vector<Case> cases;
  const auto files = FindCaseFiles({folder.string()});
  for (const std::filesystem::path& file : files.value()) cases.push_back(ReadCase(file).value());
  return cases;
}

TEST(ModelState, ResumesFromASnapshotAtEveryTick) {
  const std::unique_ptr<Simulator> model = MakeModel();
  for (const Case& whole : CasesIn(SourceDir() / "corpus/cases")) {
    const Snapshot end = RunUnwatched(whole, *model);
    if (model->stop() != nullptr) continue;
    for (int64_t tick = 0; tick <= std::min<int64_t>(TotalTicks(whole.steps), 12); ++tick) {
      Case first = whole;
      first.steps = StepsAfter(WithTotalTicks(whole.steps, tick), {});
      const Moment pause = {std::ssize(first.steps), tick};
      const Case rest = Resumed(whole, RunUnwatched(first, *model), StepsAfter(whole.steps, pause));
      EXPECT_TRUE(RunUnwatched(rest, *model) == end) << whole.name << " at tick " << tick;
    }
  }
}

class Listener : public Tracer {
 public:
  Listener() : Tracer({.rules = true, .causes = true}) {}

  void OnLoad() override { causes_ = 0; }
  void OnRule(Rule rule, int situation) override {
    if (situation < 0 || situation >= kSituationCount) out_of_range.insert(Name(rule));
    reached.insert(rule);
  }
  void OnCause(const Cause& cause) override {
    if (cause.parent >= causes_++ || (cause.IsEffect() && cause.parent == kNoCause)) ++orphans;
  }

  std::set<Rule> reached;
  std::set<std::string_view> out_of_range;
  int orphans = 0;

 private:
  CauseId causes_ = 0;
};

TEST(ModelTracer, ChangesNothingAndKeepsItsPromises) {
  REDSTEP_NEEDS_SHARED();
  Listener listener;
  const std::unique_ptr<Simulator> plain = MakeModel();
  const std::unique_ptr<Simulator> traced = MakeModel(&listener);
  for (const Case& recording : CasesIn(SharedDir() / "recordings")) {
    EXPECT_TRUE(RunUnwatched(recording, *traced) == RunUnwatched(recording, *plain))
        << recording.name;
  }
  EXPECT_EQ(listener.out_of_range, std::set<std::string_view>{});
  EXPECT_EQ(listener.orphans, 0);
  EXPECT_GT(listener.reached.size(), kRuleCount * 3 / 4);
}

TEST(ModelTracer, NamesOnlyRulesThatTheDocsState) {
  std::string docs;
  for (const char* page : {"world.md", "power.md", "components.md", "machines.md"}) {
    docs += FileContent(SourceDir() / "docs/rules" / page);
  }
  for (int index = static_cast<int>(Rule::kPaste) + 1; index < kRuleCount; ++index) {
    const std::string_view name = Name(static_cast<Rule>(index));
    EXPECT_NE(docs.find(absl::StrFormat("\n**%s** ", name)), std::string::npos) << name;
  }
}

TEST(ModelTracer, LeadsFromAnEditToTheLastChange) {
  const Case chain = CaseOf(R"("0,0,0": "stone", "1,0,0": "stone", "0,1,0": "lever[face=floor]",
      "1,1,0": "repeater[facing=west]", "2,1,0": "redstone_lamp")",
                            R"({"use": "0,1,0"}, {"tick": 5})");
  const auto rules_to_the_end = [&](CauseLog&& log) {
    RunUnwatched(chain, *MakeModel(&log));
    std::string text;
    for (const Cause& cause : log.ChainTo(log.next_id() - 1)) {
      absl::StrAppendFormat(&text, "%s@%d ", Name(cause.rule), cause.tick);
    }
    return text;
  };
  EXPECT_EQ(rules_to_the_end(CauseLog()),
            "EDIT-4@0 LEVER-3@0 SET-2@0 REP-2@0 SCHED-3@2 REP-3@2 DIODE-3@2 LAMP-1@2 ");
  EXPECT_EQ(rules_to_the_end(CauseLog(2)), "DIODE-3@2 LAMP-1@2 ");
}

}  // namespace
}  // namespace redstep
