#include "generators/generator.h"

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "corpus/formats/case_file.h"
#include "generators/arbitrary.h"
#include "generators/palette.h"
#include "generators/support.h"
#include "gtest/gtest.h"
#include "model/rules/model.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

constexpr Strategy kStrategies[] = {Strategy::kSwarm, Strategy::kUniform, Strategy::kExhaustive};

// Fresh cases, each followed by a mutant or a splice of the line so far.
void ForEachCase(const GeneratorOptions& options, int count,
                 const std::function<void(const Case&)>& visit) {
  const Generator generator = Generator::Create(options).value();
  Random random(5);
  Case bred = generator.Generate(1, 0);
  for (int index = 0; index < count && !testing::Test::HasFailure(); ++index) {
    const Case fresh = generator.Generate(1, 977 * index);
    visit(fresh);
    if (index % 8 == 0) bred = fresh;
    bred = index % 4 == 3 ? generator.Splice(bred, fresh, random) : generator.Mutate(bred, random);
    visit(bred);
  }
}

BlockSet BlocksNamed(const std::vector<std::string_view>& names) {
  std::vector<Block> blocks;
  for (const std::string_view name : names) blocks.push_back(Block::Named(name));
  return BlockSet(blocks);
}

TEST(Random, IsSplitMix64OnEveryPlatform) {
  Random random(0);
  EXPECT_EQ(random.Bits(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random.Between(-50, 49), -7);
}

TEST(Generator, ACaseDependsOnlyOnItsSeedAndIndex) {
  const Generator first = Generator::Create().value();
  const Generator second = Generator::Create().value();
  for (int index = 0; index < 50; ++index) {
    const Case test_case = first.Generate(7, index);
    EXPECT_FALSE(test_case == second.Generate(8, index));
    EXPECT_FALSE(test_case == second.Generate(7, index + 1));
    EXPECT_TRUE(test_case == second.Generate(7, index));
  }
}

TEST(Generator, CasesSurviveTheCaseFile) {
  for (const Strategy strategy : kStrategies) {
    ForEachCase({.strategy = strategy}, strategy == Strategy::kSwarm ? 800 : 60,
                [](const Case& test_case) {
                  const std::string text = CaseText(test_case);
                  const absl::StatusOr<Case> read = ParseCase(text);
                  ASSERT_TRUE(read.ok()) << read.status() << "\n" << text;
                  EXPECT_TRUE(*read == test_case) << text;
                });
  }
}

TEST(Generator, StaysInsideTheCapabilities) {
  const Capabilities engines[] = {
      {.blocks = BlocksNamed({"stone", "redstone_wire", "repeater", "comparator", "lever",
                              "redstone_torch", "redstone_lamp", "barrel"}),
       .edits = {EditKind::kUse},
       .starts = {Start::kAsIs},
       .controllers = {Controller::kDefault},
       .loads = {Part::kOutputs},
       .bounds = Box{{0, 0, 0}, {255, 255, 255}},
       .ticks_per_step = 2},
      {.edits = {EditKind::kSet, EditKind::kUpdate},
       .starts = {Start::kStructureKnownShape},
       .controllers = {Controller::kExperimental},
       .loads = {},
       .bounds = Box{{-1005, 60, 7}, {-1000, 63, 12}}},
      {.blocks = BlocksNamed({"sticky_piston", "redstone_block", "observer"}),
       .edits = {EditKind::kPlace}},
      {.blocks = BlocksNamed({"redstone_wire"}), .edits = {}},
  };
  for (const Capabilities& capabilities : engines) {
    for (const Strategy strategy : kStrategies) {
      ForEachCase({capabilities, strategy}, 100, [&](const Case& test_case) {
        EXPECT_EQ(FindUnsupported(capabilities, test_case), std::nullopt) << CaseText(test_case);
        EXPECT_EQ(ParseCase(CaseText(test_case)).status(), absl::OkStatus());
      });
    }
  }
}

TEST(Generator, SaysWhatIsMissingWhenNothingCanBeBuilt) {
  EXPECT_EQ(Generator::Create({{.blocks = BlocksNamed({"sand"})}}).status().message(),
            "no case can be generated: the two sides have no modelled block in common");
  EXPECT_EQ(Generator::Create({{.controllers = {}}}).status().message(),
            "no case can be generated: the two sides have no controller in common");
}

// The names of what a case has.
std::set<std::string> TraitsOf(const Case& test_case) {
  std::set<std::string> traits = {std::string(Name(test_case.start)),
                                  std::string(Name(test_case.controller))};
  const Box box = test_case.world.Bounds().value_or(Box{});
  const Pos from = test_case.origin + box.from;
  const Pos to = test_case.origin + box.to;
  if (to.y == kMaxY) traits.insert("top");
  if (from.y == kMinY) traits.insert("bottom");
  if (from.x < -1'000'000) traits.insert("far and negative");
  if (from.x >> 4 != to.x >> 4 && from.z >> 4 != to.z >> 4) traits.insert("chunk corner");
  if (!test_case.world.activity.pending.empty()) traits.insert("pending");
  if (!test_case.world.activity.torch_history.empty()) traits.insert("torch history");
  ForEachStep(test_case.steps, [&](const Step& step) {
    if (const auto* edit = std::get_if<Edit>(&step)) traits.emplace(Name(KindOf(*edit)));
    if (const auto* hint = std::get_if<Hint>(&step)) {
      traits.insert(*hint == Hint::kCompile ? "compile" : "fall-back");
    }
    return true;
  });
  return traits;
}

TEST(Generator, UsesEveryPieceStepStartAndEdge) {
  const Generator generator = Generator::Create().value();
  std::map<std::string, int> counts;
  std::set<Piece> pieces;
  for (int index = 0; index < 2000; ++index) {
    const Case test_case = generator.Generate(2, index);
    for (const std::string& trait : TraitsOf(test_case)) ++counts[trait];
    for (const Cell& cell : test_case.world.blocks) pieces.insert(PieceOf(cell.state));
  }
  for (const char* trait : {"use",
                            "set",
                            "place",
                            "break",
                            "update",
                            "stand",
                            "fill",
                            "frame",
                            "compile",
                            "fall-back",
                            "as-is",
                            "structure",
                            "structure-known-shape",
                            "default",
                            "experimental",
                            "top",
                            "bottom",
                            "far and negative",
                            "chunk corner",
                            "pending",
                            "torch history"}) {
    EXPECT_GE(counts[trait], 20) << trait;
  }
  for (int piece = 0; piece < kPieceCount; ++piece) {
    EXPECT_TRUE(pieces.contains(static_cast<Piece>(piece))) << piece;
  }
}

TEST(Generator, CasesAreBusyAndSeldomStop) {
  constexpr int kCases = 500;
  const Generator generator = Generator::Create().value();
  const std::unique_ptr<Simulator> model = MakeModel();
  int busy = 0;
  int stopped = 0;
  for (int index = 0; index < kCases; ++index) {
    const Case test_case = generator.Generate(3, index);
    model->Load(test_case, Plan::kUnknown);
    RunSteps(*model, test_case.steps);
    busy += model->statistics().scheduled_ticks >= 4 ? 1 : 0;
    stopped += model->stop() != nullptr ? 1 : 0;
  }
  EXPECT_GT(busy, kCases * 2 / 3);
  EXPECT_LT(stopped, kCases / 25);
}

TEST(Generator, TheExhaustiveModeListsEachTinyCircuitOnce) {
  const Capabilities capabilities = {
      .blocks = BlocksNamed({"stone", "lever", "redstone_wire", "repeater"}),
      .controllers = {Controller::kDefault}};
  const Generator generator = Generator::Create({capabilities, Strategy::kExhaustive}).value();
  // Air, stone, wire and four repeaters, in four cells.
  ASSERT_EQ(generator.CaseCount(), 7 * 7 * 7 * 7);
  std::set<std::string> texts;
  for (uint64_t index = 0; index < generator.CaseCount(); ++index) {
    texts.insert(CaseText(generator.Generate(index, index)));
  }
  EXPECT_EQ(texts.size(), generator.CaseCount());
  EXPECT_EQ(Generator::Create()->CaseCount(), std::nullopt);
}

TEST(ArbitraryCase, ShrinksToTheBlockThatMatters) {
  const auto has_wire = [](const Case& test_case) {
    return std::ranges::any_of(test_case.world.blocks,
                               [](const Cell& cell) { return cell.state.Is(Family::kWire); });
  };
  const rc::Gen<Case> cases = rc::gen::suchThat(ArbitraryCase(), has_wire);
  const Case smallest = rc::shrinkable::findLocalMin(cases(rc::Random(1)), has_wire).first;
  EXPECT_EQ(smallest.world.blocks.size(), 1);
  EXPECT_TRUE(smallest.steps.empty());
  EXPECT_EQ(ParseCase(CaseText(smallest)).status(), absl::OkStatus());
}

TEST(Support, FollowsTheTableOfSup2) {
  const struct {
    const char* block;
    Dir side;
    const char* holds;
    const char* drops;
  } rows[] = {
      {"redstone_wire", Dir::kDown, "hopper", "cauldron"},
      {"repeater", Dir::kDown, "cauldron", "oak_fence"},
      {"redstone_torch", Dir::kDown, "oak_fence", "hopper"},
      {"redstone_wall_torch[facing=east]", Dir::kWest, "glass", "stone_slab"},
      {"lever[face=ceiling]", Dir::kUp, "stone_slab", "stone_slab[type=top]"},
      {"oak_door[half=upper]", Dir::kDown, "oak_door", "stone"},
      {"rail[shape=ascending_north]", Dir::kNorth, "stone", "oak_leaves"},
      {"piston_head[facing=up]", Dir::kDown, "piston[facing=up,extended=true]", "piston"},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(SupportSides(State(row.block)).back(), row.side) << row.block;
    EXPECT_TRUE(Supports(State(row.holds), State(row.block), row.side)) << row.block;
    EXPECT_FALSE(Supports(State(row.drops), State(row.block), row.side)) << row.block;
  }
  EXPECT_TRUE(SupportSides(State("observer")).empty());
}

}  // namespace
}  // namespace redstep
