#include "generators/shrink/shrinker.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "corpus/formats/case_file.h"
#include "generators/generator.h"
#include "generators/shrink/chunks.h"
#include "generators/shrink/order.h"
#include "generators/shrink/surgery.h"
#include "gtest/gtest.h"
#include "model/rules/model.h"
#include "model/world/block_text.h"
#include "model/world/packing.h"

namespace redstep {
namespace {

// Fails at the first moment at which a step turns some block into one that matches.
Predicate Becomes(const std::string& pattern) {
  return [wanted = *ParseBlockState(pattern)](const Case& test_case) {
    const auto model = MakeModel();
    model->Load(test_case, Plan::kUnknown);
    Snapshot before = model->TakeSnapshot();
    std::optional<Failure> failure;
    Moment now;
    const auto look = [&] {
      if (model->stop() != nullptr) return;
      Snapshot after = model->TakeSnapshot();
      for (const auto& [pos, state] : after.blocks) {
        const BlockState old = before.StateAt(pos);
        if (wanted.Matches(state) && !wanted.Matches(old) && old.block() == state.block()) {
          failure = {now, pos};
        }
      }
      before = std::move(after);
    };
    ForEachStep(test_case.steps, [&](const Step& step) {
      ++now.step;
      const auto* wait = std::get_if<Wait>(&step);
      for (int64_t tick = 0; wait != nullptr && tick < wait->ticks && !failure; ++tick) {
        ++now.tick;
        model->Tick(1);
        look();
      }
      if (const auto* edit = std::get_if<Edit>(&step)) {
        model->Apply(*edit);
        look();
      }
      return !failure;
    });
    return failure;
  };
}

// A lever, a long line of wire and slow repeaters, and a bulb; and lamps that take no part.
Case LongLine(int length) {
  Case line = {.controller = Controller::kExperimental, .origin = {-70001, 100, 333}};
  for (int x = 0; x < length; ++x) {
    PutBlock(line.world, {x, 0, 0}, State("smooth_quartz"));
    PutBlock(line.world, {x, 0, 5}, State("redstone_lamp"));
    PutBlock(
        line.world, {x, 1, 0},
        State(x % 8 == 7 ? "repeater[facing=west,delay=4]" : "redstone_wire[east=side,west=side]"));
  }
  PutBlock(line.world, {0, 1, 0}, State("lever[face=floor]"));
  PutBlock(line.world, {length, 1, 0}, State("waxed_oxidized_copper_bulb"));
  line.steps = {Repeat{5, {Wait{3}, Edit{{3, 0, 5}, UpdateEdit{}}}}, Edit{{0, 1, 0}, UseEdit{}},
                Wait{2 * length}, Edit{{0, 1, 0}, UseEdit{}}, Wait{9}};
  return line;
}

Case Shrunk(const Case& test_case, const Predicate& fails, const ShrinkOptions& options = {}) {
  Case shrunk = Shrink(test_case, fails(test_case).value(), fails, options);
  EXPECT_TRUE(fails(shrunk)) << CaseText(shrunk);
  return shrunk;
}

const char kLitBulb[] = "waxed_oxidized_copper_bulb[lit=true]";

TEST(ChunkCursor, FindsTheFewElementsThatMatterInFewTries) {
  std::vector<int> list(1000);
  for (int index = 0; index < 1000; ++index) list[index] = index;
  int tries = 0;
  for (ChunkCursor chunk(list.size()); !chunk.done(); ++tries) {
    const auto first = list.begin() + chunk.begin();
    const auto last = list.begin() + chunk.end();
    if (std::any_of(first, last, [](int value) { return value % 499 == 0; })) {
      chunk.Keep();
    } else {
      list.erase(first, last);
      chunk.Removed(list.size());
    }
  }
  EXPECT_EQ(list, (std::vector{0, 499, 998}));
  EXPECT_LT(tries, 70);
}

TEST(Order, IsStrictAndTotal) {
  const Generator generator = *Generator::Create();
  std::vector<RankedCase> cases;
  for (int index = 0; index < 20; ++index) {
    Case test_case = generator.Generate(1, index);
    cases.emplace_back(test_case);
    test_case.origin.x = -test_case.origin.x + (test_case.origin.x == 0 ? 1 : 0);
    cases.emplace_back(test_case);
  }
  for (const RankedCase& a : cases) {
    for (const RankedCase& b : cases) {
      EXPECT_EQ(a.IsSimplerThan(b) + b.IsSimplerThan(a), a.get() == b.get() ? 0 : 1);
    }
  }
}

TEST(Packing, GivesTheCaseBack) {
  const Generator generator = *Generator::Create();
  for (int index = 0; index < 200; ++index) {
    const Case test_case = generator.Generate(2, index);
    EXPECT_EQ(UnpackCase(PackCase(test_case)), test_case);
  }
  EXPECT_EQ(UnpackCase(PackCase(LongLine(9))), LongLine(9));
}

TEST(Shrink, LeavesAHandfulOfPlainBlocksAtAPlainOrigin) {
  const Case shrunk = Shrunk(LongLine(41), Becomes(kLitBulb));
  EXPECT_LE(BlockCount(shrunk), 4) << CaseText(shrunk);
  EXPECT_EQ(shrunk.steps.size(), 1);
  EXPECT_EQ(shrunk.origin, Pos{});
  EXPECT_EQ(Extent(shrunk).from, Pos{});
  EXPECT_EQ(shrunk.controller, Controller::kDefault);
  for (const Cell& cell : shrunk.world.blocks) EXPECT_NE(cell.state, State("smooth_quartz"));
}

TEST(Shrink, ShortensALineWithoutRestartingIfAStartMustBeAtRest) {
  const Predicate fails = [lit = Becomes(kLitBulb)](const Case& test_case) {
    const bool at_rest = std::ranges::all_of(test_case.world.blocks, [](const Cell& cell) {
      return !cell.state.Is(Property::kPowered) && !cell.state.Is(Property::kPower);
    });
    return at_rest && test_case.world.activity.pending.empty() ? lit(test_case) : std::nullopt;
  };
  EXPECT_LE(BlockCount(Shrunk(LongLine(25), fails)), 5);
}

TEST(Shrink, RestartsALongRunWithoutJudgingItAgain) {
  const Case line = LongLine(400);
  int long_runs = 0;
  const Predicate fails = [&, lit = Becomes(kLitBulb)](const Case& test_case) {
    if (TotalTicks(test_case.steps) > 100) ++long_runs;
    return lit(test_case);
  };
  EXPECT_LE(BlockCount(Shrunk(line, fails)), 6);
  EXPECT_LE(long_runs, 2);
}

TEST(Shrink, LetsALeverStandInForTheCircuitThatTakesTheTime) {
  const Predicate fails_late = [lit = Becomes(kLitBulb)](const Case& test_case) {
    const std::optional<Failure> failure = lit(test_case);
    return failure && failure->moment->tick >= 30 ? failure : std::nullopt;
  };
  const Case shrunk = Shrunk(LongLine(81), fails_late);
  // A lever and one repeater, their supports, and the bulb.
  EXPECT_LE(BlockCount(shrunk), 5) << CaseText(shrunk);
}

TEST(Shrink, WorksWithoutKnowingWhereOrWhen) {
  const Predicate fails = [lit = Becomes(kLitBulb)](const Case& test_case) {
    return lit(test_case) ? std::optional(Failure{}) : std::nullopt;
  };
  const Case shrunk = Shrunk(LongLine(25), fails);
  EXPECT_LE(BlockCount(shrunk), 5) << CaseText(shrunk);
  EXPECT_LE(StepCount(shrunk.steps), 2);
}

TEST(Shrink, LowersADelayAsFarAsTheFailureAllows) {
  const Predicate fails = [](const Case& test_case) {
    const bool is_slow = std::ranges::any_of(test_case.world.blocks, [](const Cell& cell) {
      return cell.state.Get(Property::kDelay) > 1;
    });
    return is_slow ? std::optional(Failure{}) : std::nullopt;
  };
  const std::vector<Cell> expected = {{{0, 0, 0}, State("stone")},
                                      {{0, 1, 0}, State("repeater[facing=west,delay=2]")}};
  EXPECT_EQ(Shrunk(LongLine(20), fails).world.blocks, expected);
}

TEST(Shrink, ReturnsItsBestSoFarWhenToldToStop) {
  Case latest;
  int gains = 0;
  const Case shrunk = Shrunk(LongLine(41), Becomes(kLitBulb),
                             {.should_stop = [&] { return gains == 2; },
                              .on_progress =
                                  [&](const Case& best, std::string_view) {
                                    latest = best;
                                    ++gains;
                                  }});
  EXPECT_EQ(gains, 2);
  EXPECT_EQ(shrunk, latest);
}

class ShrinkGenerated : public testing::TestWithParam<const char*> {};

TEST_P(ShrinkGenerated, AsksOnceAboutValidBuildableCasesAndAlwaysEndsAlike) {
  const Generator generator = *Generator::Create();
  const Predicate becomes = Becomes(GetParam());
  Case start;
  for (int index = 0; !becomes(start); ++index) {
    ASSERT_LT(index, 3000) << "no generated case does that";
    start = generator.Generate(3, index);
  }
  std::set<std::string> asked;
  const Predicate checking = [&](const Case& candidate) {
    EXPECT_TRUE(asked.insert(PackCase(candidate)).second);
    EXPECT_LE(FloatingCount(candidate), FloatingCount(start));
    const absl::StatusOr<Case> reread = ParseCase(CaseText(candidate));
    EXPECT_TRUE(reread.ok() && *reread == candidate) << reread.status() << CaseText(candidate);
    return becomes(candidate);
  };
  const Case shrunk = Shrink(start, *becomes(start), checking);
  EXPECT_LE(BlockCount(shrunk), 8) << CaseText(shrunk);
  EXPECT_LE(StepCount(shrunk.steps), 3) << CaseText(shrunk);
  EXPECT_EQ(Shrunk(start, becomes), shrunk);
}

INSTANTIATE_TEST_SUITE_P(Blocks, ShrinkGenerated,
                         testing::Values("repeater[locked=true]", "comparator[powered=true]",
                                         "redstone_wall_torch[lit=false]", "observer[powered=true]",
                                         "sticky_piston[extended=true]", "hopper[enabled=false]",
                                         "iron_door[open=true]", "powered_rail[powered=true]",
                                         "dropper[triggered=true]", "note_block[powered=true]"));

}  // namespace
}  // namespace redstep
