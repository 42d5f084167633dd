#include <nlohmann/json.hpp>

#include "absl/strings/str_replace.h"
#include "corpus/formats/case_json.h"
#include "model/world/block_text.h"
#include "tests/formats/testing.h"

namespace redstep {
namespace {

TEST(CaseFile, ReadsEveryKeyIntoItsField) {
  const Case read = Must(ReadCase(Sample("every-key.json")));
  const Snapshot& world = read.world;
  EXPECT_EQ(read.controller, Controller::kExperimental);
  EXPECT_EQ(read.origin, (Pos{-100, -60, 2000}));
  EXPECT_EQ(world.activity.random_state, 12345 ^ 0x5DEECE66DULL);
  ASSERT_EQ(world.data.size(), 4U);
  EXPECT_EQ(world.data[0].data,
            (BlockData{.items = {{4, Item::Named("ender_pearl"), 16}}, .cooldown = 5}));
  EXPECT_EQ(world.data[1], (CellData{{2, 0, 0}, {}}));
  EXPECT_EQ(world.data[2].data.moving, (MovingBlock{State("piston_head[facing=east,type=sticky]"),
                                                    Dir::kEast, true, true, 1}));
  EXPECT_EQ(world.activity.pending,
            (std::vector<PendingTick>{{{1, 1, 0}, Block::Named("redstone_torch"), 2, 0},
                                      {{0, 1, 0}, Block::Named("repeater"), -1, -3}}));
  EXPECT_EQ(world.activity.events.at(0),
            (BlockEvent{{1, 0, 3}, Block::Named("sticky_piston"), 1, 5}));
  EXPECT_EQ(world.occupants, (std::vector<Occupants>{{{5, 1, 0}, 1, 0}, {{4, 1, 0}, 0, 12}}));
  EXPECT_EQ(read.steps.at(7), Step(Edit{{5, 1, 0}, StandEdit{2, 3}}));
  EXPECT_EQ(read.steps.at(11), Step(Repeat{3, {Hint::kCompile, Wait{1}, Hint::kFallBack}}));
}

TEST(CaseFile, WritesWhatItRead) {
  EXPECT_EQ(CaseText(Must(ReadCase(Sample("every-key.json")))),
            FileContent(Sample("every-key.json")));
  EXPECT_EQ(CaseText(Case{}), "{\n  \"format\": 1\n}\n");
}

TEST(CaseFile, CorpusRoundTrips) {
  const auto files = Must(FindCaseFiles({SourceDir() / "corpus/cases"}));
  ASSERT_FALSE(files.empty());
  for (const auto& file : files) {
    const Case read = Must(ReadCase(file));
    EXPECT_TRUE(Must(ParseCase(CaseText(read))) == read) << file;
  }
}

TEST(CaseJson, PartsRoundTripOnOneLine) {
  const Case read = Must(ReadCase(Sample("every-key.json")));
  const auto tree = [](const auto& value) {
    EXPECT_EQ(JsonText(value).find('\n'), std::string::npos);
    return Must(ParseJson(JsonText(value)));
  };
  EXPECT_TRUE(Must(CaseFromJson(tree(read))) == read);
  EXPECT_TRUE(Must(StepsFromJson(tree(read.steps))) == read.steps);

  Snapshot shown = read.world;
  std::erase_if(shown.data, [](const CellData& cell) { return cell.data == BlockData{}; });
  shown.data[0].data.items[0].count = 17;  // As a faulty engine might.
  EXPECT_TRUE(Must(SnapshotFromJson(tree(shown))) == shown);

  const Changes changes = {
      {{{1, 2, 3}, kAir}}, read.world.data, read.world.activity, std::vector<Pos>{}};
  const Changes back = Must(ChangesFromJson(tree(changes)));
  EXPECT_TRUE(back.blocks == changes.blocks && back.data == changes.data);
  EXPECT_TRUE(back.activity == changes.activity && back.tick_order == changes.tick_order);
}

TEST(CaseFile, UntidyFilesReadLikeCleanOnes) {
  const std::string clean = FileContent(Sample("every-key.json"));
  const std::string untidy =
      "\xEF\xBB\xBF" + absl::StrReplaceAll(clean, {{"\n", "\r\n"},
                                                   {"0,1,0", " 0, +1 , 00"},
                                                   {"\"stone\"", "\" Minecraft:STONE \""},
                                                   {"lit=false", "LIT = False"},
                                                   {"ender_pearl", "minecraft:Ender_Pearl"},
                                                   {"\"south\"", "\"South\""},
                                                   {"\"tick\": 2", "\"tick\": 2.0"}});
  EXPECT_EQ(CaseText(Must(ParseCase(untidy))), clean);
}

TEST(CaseFile, BoxesMayNameAnyTwoCorners) {
  EXPECT_TRUE(Must(CaseWith(R"("steps": [{"update": "2,0,5", "to": "0,1,3"}])")).steps ==
              (Steps{Edit{{0, 0, 3}, UpdateEdit{Pos{2, 1, 5}}}}));
}

TEST(CaseFile, ErrorsNameThePlaceAndTheRemedy) {
  const std::string stack = R"({"slot": 0, "id": "stone"})";
  const std::vector<std::pair<std::string, std::string>> table = {
      {R"("blcoks": {})", R"(unknown key "blcoks"; use format, name,)"},
      {R"("steps": [], "steps": [])", R"(the key "steps" is repeated)"},
      {R"("steps": [{"tick": 1, "tick": 2}])", R"(steps[0]: the key "tick" is repeated)"},
      {R"("blocks": {"0,0,0": "stone", "0,0,0": "dirt"})",
       R"(blocks: the position "0,0,0" is repeated)"},
      {R"("blocks": {"0,0,0": "air", "0, 0, 0": {"block": "dirt"}})", R"("0,0,0" is repeated)"},
      {R"("blocks": {"2,1,0": "repeater[delay=5]"})",
       R"(blocks["2,1,0"]: repeater cannot have delay=5)"},
      {R"("blocks": {"0,0,0": "stoen"})", "stoen"},
      {R"("blocks": {"0,0": "stone"})", R"("0,0" is not a position; use "x,y,z")"},
      {R"("blocks": {"0,0,0": 1})", "found 1; use a block state"},
      {R"("blocks": [])", "blocks: found a list; use an object"},
      {R"("blocks": {"0,0,0": {"block": "comparator", "output": 16}})",
       R"(blocks["0,0,0"].output: found 16; use a whole number from 0 to 15)"},
      {R"("blocks": {"0,0,0": "moving_piston"})", R"(with a "moving")"},
      {R"("origin": "0,300,0", "blocks": {"0,20,0": "stone"})", "world height 320 is outside"},
      {R"("origin": "30000000,0,0", "blocks": {"1,0,0": "stone"})", "beyond the border"},
      {R"("steps": [{"use": "0,0,-30000001"}])", "steps[0].use: world position"},
      {R"("origin": "0,0,99999999999")", "is not a position"},
      {R"("start": "paste")", "use one of as-is, structure, structure-known-shape"},
      {R"("start": "structure", "tick_order": ["0,0,0"])", R"(tick_order: a "structure" start)"},
      {R"("tick_order": ["0,0,0", "0,0,0"])", "is repeated"},
      {R"("pending": [{"pos": "0,0,0"}])", R"(pending[0]: the key "delay" is missing)"},
      {R"("pending": [{"pos": "0,0,0", "delay": 1}, {"pos": "0,0,0", "delay": 2}])", "SCHED-2"},
      {R"("pending": [{"pos": "0,0,0", "delay": 1, "priority": 4}])", "from -3 to 3"},
      {R"("frames": [{"pos": "0,0,0", "facing": "up", "rotation": 8}])", "from 0 to 7"},
      {R"("schematic": "a.schem")", "only a case in a file"},
      {R"("steps": [{"tik": 1}])", R"(steps[0]: unknown step "tik"; use tick,)"},
      {R"("steps": [{"use": "0,0,0", "tick": 1}])", R"(unknown key "tick"; use use)"},
      {R"("steps": [{"tick": -1}])", "steps[0].tick: found -1"},
      {R"("steps": [{"tick": 1.5}])", "found 1.5; use a whole number"},
      {R"("steps": [{"tick": 18446744073709551615}])", "use a whole number"},
      {R"("steps": [{"set": "0,0,0", "block": "moving_piston"}])", "cannot write a moving_piston"},
      {R"("steps": [{"place": "0,0,0", "block": "air"}])", "cannot place air"},
      {R"("steps": [{"place": "0,0,0", "block": "piston_head"}])", "cannot place a piston_head"},
      {R"("steps": [{"fill": "0,0,0", "items": [)" + stack + "," + stack + "]}]", "slot 0 has two"},
      {R"("steps": [{"fill": "0,0,0", "items": [{"slot": 0, "id": "egg", "count": 17}]}])",
       "steps[0].items[0]: a stack of egg cannot have count 17; use 1 to 16"},
      {R"("steps": [{"fill": "0,0,0", "items": [{"slot": 0, "id": "egs"}]}])", "items[0].id"},
      {R"("steps": [{"repeat": 100000, "steps": [{"repeat": 100000, "steps": []}]}])",
       "steps[0]: 10000000000 steps"},
      {R"("steps": [{"repeat": 2, "steps": [{"tick": 1000000000000}]}])",
       "ticks are over the limit"},
      {R"("steps": [{"update": "0,0,0", "to": "99999,99,99999"}])", "cells is over the limit"},
      {R"("note": )" + std::string(100'000, '['), "nested deeper than the limit of 64"},
      {"\n\"note\": 'a'", "not valid JSON: parse error at line 2"},
  };
  for (const auto& [members, message] : table)
    EXPECT_TRUE(Says(CaseWith(members).status(), message));
  EXPECT_TRUE(Says(ParseCase(R"({"a": 0, "format": 2})", "x.json").status(),
                   "x.json: format: format 2 needs a newer redstep"));
  EXPECT_TRUE(Says(ParseCase("{}").status(), R"(add "format": 1)"));
  EXPECT_TRUE(Says(ParseCase(std::string("\xff\xfe{\0}\0", 6)).status(), "save it as UTF-8"));
}

TEST(CaseFile, VeryScatteredBlocksAreRefused) {
  Case scattered;
  for (int block = 0; block < 65'000; ++block)
    scattered.world.blocks.push_back({{16 * block, 0, 0}, Block::Named("stone").DefaultState()});
  EXPECT_TRUE(ParseCase(CaseText(scattered)).ok());
  scattered.world.blocks.push_back({{0, 16, 0}, State("stone")});
  EXPECT_TRUE(Says(ParseCase(CaseText(scattered)).status(), "more than the limit of 65000 cubes"));

  scattered.world.blocks.pop_back();
  scattered.steps = {Repeat{2, {Edit{{1, 15, 0}, SetEdit{{{State("stone")}}}}}}};
  EXPECT_TRUE(ParseCase(CaseText(scattered)).ok());
  scattered.steps = {Repeat{2, {Edit{{1, 16, 0}, SetEdit{{{State("stone")}}}}}}};
  EXPECT_TRUE(Says(ParseCase(CaseText(scattered)).status(), "more than the limit of 65000 cubes"));
}

TEST(CaseFile, BlocksAreLaidOverTheSchematic) {
  const ScratchDir dir;
  dir.Write("build.snbt", FileContent(Sample("sponge-2.snbt")));
  const Case read = Must(ReadCase(dir.Write("laid.json", R"({"format": 1, "schematic": "build.snbt",
      "blocks": {"0,0,0": "comparator", "0,0,1": "air", "1,0,0": "glass"}})")));
  EXPECT_EQ(read.name, "laid");
  EXPECT_EQ(read.origin, Pos{});
  EXPECT_EQ(read.world.blocks, (std::vector<Cell>{{{0, 0, 0}, State("comparator")},
                                                  {{1, 0, 0}, State("glass")},
                                                  {{2, 0, 0}, State("dirt_path")}}));
  EXPECT_TRUE(read.world.data.empty());
  EXPECT_EQ(read.world.frames.size(), 1U);
}

TEST(CaseFile, FoldersExpandToTheirCases) {
  const ScratchDir dir;
  std::filesystem::create_directories(dir.path() / "deep");
  for (const char* name : {"used.schem", "free.NBT", "README.md", ".hidden.json", "broken.json"}) {
    dir.Write(name, "");
  }
  const std::string user = dir.Write("deep/a.json", R"({"schematic": "../used.schem"})");
  EXPECT_EQ(Must(FindCaseFiles({user, dir.path()})),
            (std::vector<std::filesystem::path>{dir.path() / "broken.json", user,
                                                dir.path() / "free.NBT"}));
  EXPECT_TRUE(
      Says(FindCaseFiles({dir.path() / "absent"}).status(), "absent: cannot read: No such"));
}

}  // namespace
}  // namespace redstep
