#include "oracles/judge.h"

#include <functional>
#include <memory>
#include <string>

#include "corpus/formats/case_file.h"
#include "gtest/gtest.h"
#include "model/rules/model.h"
#include "oracles/relations.h"

namespace redstep {
namespace {

constexpr Pos kLever = {0, 1, 0};
constexpr Pos kWire = {1, 1, 0};
constexpr Pos kRepeater = {2, 1, 0};
constexpr Pos kLamp = {3, 1, 0};

// A lever lights a lamp through wire and a repeater, 4 ticks after the click.
Case Line(const std::string& steps = R"({"tick": 2}, {"use": "0,1,0"}, {"tick": 6})") {
  return ParseCase(R"({"format": 1, "blocks": {
    "0,0,0": "stone", "1,0,0": "stone", "2,0,0": "stone", "5,0,0": "barrel",
    "0,1,0": "lever[face=floor]", "1,1,0": "redstone_wire[east=side,west=side]",
    "2,1,0": "repeater[facing=west,delay=2]", "3,1,0": "redstone_lamp"},
    "steps": [)" + steps +
                   "]}")
      .value();
}

// The model, with whatever faults a test hangs on it.
class Tampered : public Simulator {
 public:
  Capabilities declared;
  std::function<void(Case&)> on_load = [](Case&) {};
  std::function<int64_t(int64_t)> on_tick = [](int64_t ticks) { return ticks; };
  std::function<void(Changes&)> on_changes = [](Changes&) {};
  std::function<void(Snapshot&)> on_snapshot = [](Snapshot&) {};
  std::optional<Stop> stopped;

  Capabilities capabilities() const override { return declared; }
  void Load(const Case& test_case, Plan plan) override {
    Case loaded = test_case;
    on_load(loaded);
    model_->Load(loaded, plan);
  }
  void Apply(const Edit& edit) override { model_->Apply(edit); }
  void Tick(int64_t ticks) override { model_->Tick(on_tick(ticks)); }
  const Stop* stop() const override { return stopped ? &*stopped : model_->stop(); }
  Snapshot TakeSnapshot() override {
    Snapshot snapshot = model_->TakeSnapshot();
    on_snapshot(snapshot);
    return snapshot;
  }
  void TakeChanges(Changes& changes) override {
    model_->TakeChanges(changes);
    on_changes(changes);
  }

 private:
  std::unique_ptr<Simulator> model_ = MakeModel();
};

class JudgeTest : public testing::Test {
 protected:
  // The signature of the finding, or "passed".
  std::string Outcome(const Case& test_case, Simulator& reference) {
    verdict_ = Judge(test_case, reference, subject_, options_);
    if (verdict_.finding) return Signature(*verdict_.finding);
    return verdict_.passed() ? "passed" : "skipped: " + verdict_.skipped.value_or("stopped");
  }
  std::string Outcome(const Case& test_case = Line()) { return Outcome(test_case, *MakeModel()); }

  // Both sides have the subject's faults.
  std::string SharedOutcome(const Case& test_case = Line()) {
    Tampered twin;
    twin.on_load = subject_.on_load;
    twin.on_tick = subject_.on_tick;
    twin.on_changes = subject_.on_changes;
    return Outcome(test_case, twin);
  }

  void HideChangesAt(Pos pos) {
    subject_.on_changes = [pos](Changes& changes) {
      std::erase_if(changes.blocks, [pos](const Cell& cell) { return cell.pos == pos; });
    };
  }

  // The relation alone must catch the fault that the subject has.
  void ExpectOnlyCaughtBy(Relation relation, const std::string& name,
                          const Case& test_case = Line()) {
    options_.relations = EnumSet<Relation>::All();
    options_.relations.Remove(relation);
    EXPECT_EQ(SharedOutcome(test_case), "passed");
    options_.relations = {relation};
    EXPECT_NE(SharedOutcome(test_case).find("/" + name + "/"), std::string::npos);
    ASSERT_TRUE(verdict_.finding);
    EXPECT_EQ(verdict_.finding->check, Check::kRelation);
  }

  Tampered subject_;
  JudgeOptions options_ = {.relations = EnumSet<Relation>::All()};
  Verdict verdict_;
};

TEST_F(JudgeTest, PassesAFaithfulEngine) {
  EXPECT_EQ(Outcome(), "passed");
  EXPECT_EQ(verdict_.compared_ticks, 8);
}

TEST_F(JudgeTest, NamesTheStepTickPositionAndBothValues) {
  HideChangesAt(kLamp);
  ASSERT_EQ(Outcome(), "lockstep/blocks/redstone_lamp/lit");
  EXPECT_EQ(Describe(*verdict_.finding, "model", "mine"),
            "the sides differ at step 3, tick 6, position 3,1,0 (blocks: lit)\n"
            "  model: redstone_lamp[lit=true]\n"
            "  mine:  redstone_lamp[lit=false]\n");
}

TEST_F(JudgeTest, SeesHiddenState) {
  subject_.on_changes = [](Changes& changes) {
    for (PendingTick& tick : changes.activity.pending) tick.priority = 0;
  };
  EXPECT_EQ(Outcome(), "lockstep/pending/repeater/priority");
  options_.parts = {Part::kBlocks};
  EXPECT_EQ(Outcome(), "passed");
  options_ = {};
  subject_.on_changes = [](Changes& changes) { changes.activity.pending.clear(); };
  EXPECT_EQ(Outcome(), "lockstep/pending/repeater/missing");
  subject_.on_changes = [](Changes& changes) { changes.activity.random_state = 1; };
  EXPECT_EQ(Outcome(), "lockstep/random/state");
  subject_.on_changes = [](Changes& changes) { changes.activity.torch_history = {{kLamp, 1}}; };
  EXPECT_EQ(Outcome(), "lockstep/torch_history/extra");
  subject_.on_changes = [](Changes& changes) { changes.tick_order = {kLamp}; };
  EXPECT_EQ(Outcome(), "lockstep/tick_order/extra");
  subject_.on_changes = [](Changes& changes) { changes.data = {{kLamp, {.output = 3}}}; };
  EXPECT_EQ(Outcome(), "lockstep/outputs/redstone_lamp/value");
}

TEST_F(JudgeTest, SeesTheOrderOfPendingTicks) {
  Case two = Line();
  two.world.activity.pending = {{kLamp, Block::Named("redstone_lamp"), 5},
                                {kRepeater, Block::Named("repeater"), 5}};
  subject_.on_load = [](Case& loaded) { std::ranges::reverse(loaded.world.activity.pending); };
  EXPECT_EQ(Outcome(two), "lockstep/pending/order");
}

TEST_F(JudgeTest, ComparesOnlyWhatTheEngineShows) {
  HideChangesAt(kWire);
  EXPECT_EQ(Outcome(), "lockstep/blocks/redstone_wire/power");
  subject_.declared.shown_blocks = BlockSet({Block::Named("redstone_lamp")});
  EXPECT_EQ(Outcome(), "passed");
}

TEST_F(JudgeTest, ASkipIsNoPass) {
  subject_.declared.blocks = BlockSet({Block::Named("stone")});
  EXPECT_EQ(Outcome(), "skipped: block barrel");
  subject_.declared = {.ticks_per_step = 2};
  EXPECT_EQ(Outcome(Line(R"({"tick": 3})")), "skipped: wait of an odd number of ticks");
  EXPECT_EQ(Outcome(), "passed");
  subject_.declared = {.edits = {EditKind::kSet}};
  EXPECT_EQ(Outcome(), "skipped: step use");
}

TEST_F(JudgeTest, JudgesStops) {
  const Case tnt = Line(R"({"set": "0,2,0", "block": "tnt"}, {"use": "0,1,0"})");
  EXPECT_EQ(Outcome(tnt), "skipped: stopped");
  subject_.stopped = Stop{.kind = Stop::Kind::kGameCrash};
  EXPECT_EQ(Outcome(), "lockstep/blocks/stop");
  subject_.stopped = Stop{.kind = Stop::Kind::kEngineHang};
  EXPECT_EQ(Outcome(), "hang");
}

TEST_F(JudgeTest, CatchesAFaultThatShowsOnlyWhenUnwatched) {
  subject_.on_tick = [](int64_t ticks) { return std::min<int64_t>(ticks, 3); };
  EXPECT_EQ(Outcome(), "unwatched/blocks/repeater/powered");
}

TEST_F(JudgeTest, ChecksExpectSteps) {
  EXPECT_EQ(Outcome(Line(R"({"expect": {"2,1,0": "repeater[delay=2]", "9,9,9": "air"}})")),
            "passed");
  EXPECT_EQ(Outcome(Line(R"({"expect": {"2,1,0": "repeater[delay=1]"}})")),
            "expectation/blocks/repeater/delay");
  EXPECT_EQ(verdict_.finding->side, Side::kBoth);
  EXPECT_EQ(Outcome(Line(R"({"expect": {"2,1,0": "stone"}})")), "expectation/blocks/block");
  EXPECT_EQ(Outcome(Line(R"({"use": "0,1,0"}, {"expect": {}, "pending": []})")),
            "expectation/pending/repeater/extra");
  EXPECT_EQ(
      Outcome(Line(
          R"({"expect": {"5,0,0": {"block": "barrel", "items": [{"slot": 0, "id": "stone", "count": 1}]}}})")),
      "expectation/contents/barrel/value");
}

TEST_F(JudgeTest, ChecksChangesSteps) {
  const std::string set = R"({"set": "7,7,7", "block": "stone"}, )";
  EXPECT_EQ(Outcome(Line(set + R"({"changes": {"7,7,7": "stone"}}, {"changes": {}})")), "passed");
  EXPECT_EQ(Outcome(Line(set + R"({"break": "7,7,7"}, {"changes": {}})")), "passed");
  EXPECT_EQ(Outcome(Line(set + R"({"changes": {}})")), "expectation/blocks/block");
  EXPECT_EQ(Outcome(Line(R"({"changes": {"0,0,0": "stone"}})")),
            "expectation/blocks/stone/unchanged");
  Case watched = Line(set + R"({"changes": {}})");
  watched.watch = Box{{0, 0, 0}, {6, 6, 6}};
  EXPECT_EQ(Outcome(watched), "passed");

  const std::string items = R"([{"slot": 1, "id": "stone", "count": 2}])";
  const std::string fill = R"({"fill": "5,0,0", "items": )" + items + "}, ";
  EXPECT_EQ(Outcome(Line(fill + R"({"changes": {}, "contents": {"5,0,0": )" + items + "}}")),
            "passed");
  EXPECT_EQ(Outcome(Line(fill + R"({"changes": {}})")), "passed");
  EXPECT_EQ(Outcome(Line(fill + R"({"changes": {}, "contents": {}})")),
            "expectation/contents/barrel/value");
}

TEST_F(JudgeTest, TheAnswerPassesOnTheModelAndFailsOnTheEngine) {
  subject_.on_tick = [](int64_t) { return 0; };
  ASSERT_EQ(Outcome(), "lockstep/pending/repeater/delay");
  const Case answered = WithAnswer(Line(), *verdict_.finding, *MakeModel());
  EXPECT_EQ(TotalTicks(answered.steps), 3);
  EXPECT_EQ(SharedOutcome(answered), "expectation/pending/repeater/delay");
  EXPECT_TRUE(Judge(answered, *MakeModel(), *MakeModel()).passed());
}

TEST_F(JudgeTest, InvariantWireSettles) {
  HideChangesAt(kWire);
  EXPECT_EQ(SharedOutcome(), "invariant/blocks/redstone_wire/fixed-point");
}

TEST_F(JudgeTest, InvariantOnePendingTick) {
  subject_.on_changes = [](Changes& changes) {
    std::vector<PendingTick>& pending = changes.activity.pending;
    if (!pending.empty()) pending.push_back(pending.front());
  };
  EXPECT_EQ(SharedOutcome(), "invariant/pending/repeater/duplicate");
}

TEST_F(JudgeTest, RelationSingleTicks) {
  // Single ticks are lost unless somebody has looked since the last one.
  bool looked = false;
  subject_.on_snapshot = [&](Snapshot&) { looked = true; };
  subject_.on_changes = [&](Changes&) { looked = true; };
  subject_.on_tick = [&](int64_t ticks) {
    return std::exchange(looked, false) || ticks > 1 ? ticks : 0;
  };
  options_.relations = {};
  EXPECT_EQ(Outcome(), "passed");
  options_.relations = {Relation::kSingleTicks};
  EXPECT_EQ(Outcome(), "relation/blocks/repeater/single-ticks/powered");
}

TEST_F(JudgeTest, RelationWatching) {
  // The third snapshot of a run freezes time.
  int snapshots = 0;
  subject_.on_load = [&](Case&) { snapshots = 0; };
  subject_.on_snapshot = [&](Snapshot&) { ++snapshots; };
  subject_.on_tick = [&](int64_t ticks) { return snapshots < 3 ? ticks : 0; };
  ExpectOnlyCaughtBy(Relation::kWatching, "watching");
}

TEST_F(JudgeTest, WatchingLooksAtEveryStepOfALargeLongCase) {
  Case large = Line(R"({"repeat": 301, "steps": [{"use": "0,1,0"}]})");
  const BlockState stone = large.world.StateAt({0, 0, 0});
  for (int x = 0; x < 9'000; ++x) large.world.blocks.push_back({{x, 5, 0}, stone});
  int snapshots = 0;
  int changes = 0;
  subject_.on_snapshot = [&](Snapshot&) { ++snapshots; };
  subject_.on_changes = [&](Changes&) { ++changes; };
  const Snapshot usual = RunUnwatched(large, *MakeModel());
  EXPECT_TRUE(RunRelated(Relation::kWatching, large, usual, subject_) == usual);
  EXPECT_GE(snapshots, 50);
  EXPECT_LT(snapshots, 150);
  EXPECT_GT(snapshots + changes, 301);
}

TEST_F(JudgeTest, RelationMove) {
  subject_.on_load = [](Case& loaded) {
    if (loaded.origin.x < 0) loaded.world.blocks.pop_back();
  };
  ExpectOnlyCaughtBy(Relation::kMove, "move");
}

TEST_F(JudgeTest, RelationFarCircuit) {
  // It has room for one lever.
  subject_.on_load = [](Case& loaded) {
    std::vector<Cell>& blocks = loaded.world.blocks;
    if (blocks.size() > 8)
      std::erase_if(blocks, [](const Cell& cell) { return cell.pos == kLever; });
  };
  ExpectOnlyCaughtBy(Relation::kFarCircuit, "far-circuit");
}

TEST_F(JudgeTest, RelationResume) {
  subject_.on_load = [](Case& loaded) { loaded.world.activity.pending.clear(); };
  ExpectOnlyCaughtBy(Relation::kResume, "resume");
}

}  // namespace
}  // namespace redstep
