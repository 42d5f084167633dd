#include "corpus/formats/schematic.h"

#include "absl/strings/str_replace.h"
#include "corpus/formats/format.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/gzip.h"
#include "corpus/formats/snbt.h"
#include "model/world/block_text.h"
#include "tests/formats/testing.h"

namespace redstep {
namespace {

constexpr std::array<Format, 4> kSchematics = {Format::kSponge, Format::kLitematic,
                                               Format::kStructure, Format::kStructureText};

// The samples are text. This reads one as the binary file that it spells.
absl::StatusOr<Case> ReadEdited(const std::string& name, const std::string& from = "",
                                const std::string& to = "",
                                std::vector<std::string>* notes = nullptr) {
  const absl::StatusOr<Nbt> root =
      ParseSnbt(absl::StrReplaceAll(FileContent(Sample(name)), {{from, to}}));
  if (!root.ok()) return root.status();
  return ParseSchematic(root->ToFile(), /*is_text=*/false, notes);
}

void ExpectSample(const std::string& name, const std::string& members,
                  const std::vector<std::string>& expected_notes) {
  std::vector<std::string> notes;
  EXPECT_EQ(CaseText(Must(ReadEdited(name, "", "", &notes))), CaseText(Must(CaseWith(members))));
  EXPECT_EQ(notes.size(), expected_notes.size());
  for (const std::string& note : expected_notes) EXPECT_TRUE(Says(notes, note));
}

absl::StatusOr<Case> ThroughFile(const Case& test_case, Format format,
                                 std::vector<std::string>* notes = nullptr) {
  return ParseSchematic(Must(Encode(test_case, format, notes)), format == Format::kStructureText,
                        nullptr);
}

TEST(Schematic, Sponge2FromAnOldWorldEdit) {
  ExpectSample(
      "sponge-2.snbt", R"("origin": "-20,64,100", "blocks": {
      "0,0,0": {"block": "comparator[powered=true]", "output": 9}, "2,0,0": "dirt_path",
      "0,0,1": {"block": "barrel[facing=up]", "items": [
          {"slot": 1, "id": "redstone", "count": 64}, {"slot": 3, "id": "turtle_scute", "count": 5}]}},
      "frames": [{"pos": "1,0,1", "facing": "east", "rotation": 6}])",
      {"left out: CustomName", "left out: minecart", "item tags", "which item a frame holds"});
}

TEST(Schematic, LitematicRegionsShareOneLowestCorner) {
  ExpectSample("two-regions.snbt", R"("blocks": {"4,0,0": "observer", "0,2,3": "repeater",
      "2,0,0": {"block": "hopper[facing=east]", "cooldown": 3, "items": [{"slot": 0, "id": "iron_chain"}]}},
      "frames": [{"pos": "3,0,0", "facing": "up"}],
      "pending": [{"pos": "0,2,3", "delay": 1, "priority": -2}, {"pos": "4,0,0", "delay": 2}])",
               {"glowing item frames"});
}

TEST(Schematic, StructureAsTheGameSpellsIt) {
  ExpectSample("structure.snbt", R"("blocks": {"1,1,0": {"block": "oak_sign[rotation=4]"},
      "1,0,0": {"block": "crafter", "items": [
          {"slot": 0, "id": "structure_void", "count": 64}, {"slot": 4, "id": "cobblestone", "count": 2}]}})",
               {"sign text", "disabled slot"});
}

TEST(Schematic, OldStatesGetTodaysMeaning) {
  struct Row {
    int data_version;
    const char* saved;
    const char* today;
  };
  const char* const cross = "redstone_wire[east=side,north=side,south=side,west=side]";
  for (const Row& row : std::vector<Row>{
           {1631, "minecraft:stone_slab[type=top]", "smooth_stone_slab[type=top]"},
           {1952, "minecraft:stone_slab[type=top]", "stone_slab[type=top]"},
           {1631, "wall_sign[facing=east]", "oak_wall_sign[facing=east]"},
           {2230, "redstone_wire", cross},
           {2230, "redstone_wire[east=up,power=3]", "redstone_wire[east=up,west=side,power=3]"},
           {2230, "redstone_wire[east=up,north=side]", "redstone_wire[east=up,north=side]"},
           {2586, "redstone_wire", "redstone_wire"},
           {1343, "redstone_wire", "redstone_wire"},
           {2230, "brick_wall[east=true,up=false,west=false]", "brick_wall[east=low,up=false]"},
           {2586, "cauldron[level=2]", "water_cauldron[level=2]"},
           {2586, "cauldron[level=0]", "cauldron"},
           {2230, "jigsaw[facing=west]", "jigsaw[orientation=west_up]"},
           {4189, "creaking_heart[active=true]", "creaking_heart[creaking_heart_state=awake]"},
           {3465, "grass", "short_grass"}}) {
    EXPECT_EQ(ToString(Must(SavedState(row.saved, row.data_version))), ToString(State(row.today)));
  }
  EXPECT_TRUE(Says(SavedState("unpowered_repeater", 1343).status(), "from before 1.13"));
  EXPECT_TRUE(Says(SavedState("future_block", 9999).status(), "newer than 1.21.11"));
}

TEST(Schematic, ErrorsNameThePlaceAndTheCause) {
  const std::vector<std::array<std::string, 4>> table = {
      {"sponge-2.snbt", "3b, 2b", "4b, 2b", "unused:block"},
      {"sponge-2.snbt",
       "minecraft:", "mod:", "not understood include mod:air, mod:barrel, mod:comparator"},
      {"sponge-2.snbt", "3b, 2b", "9b, 2b", "BlockData: the palette has no entry 9"},
      {"sponge-2.snbt", "Length: 2s", "Length: 3s", "the last 3 cells of the box are missing"},
      {"sponge-2.snbt", "Length: 2s", "Length: 1s", "more cells than the box"},
      {"sponge-2.snbt", "3s, Height: 1s", "-1s, Height: -1s",
       "65535 by 65535 by 2 is outside the limits"},
      {"sponge-2.snbt", "Version: 2,", "Version: 4,", "Sponge version 4 is too new"},
      {"sponge-2.snbt", "BlockData", "Blocks", "numeric block ids"},
      {"sponge-2.snbt", "Signal: 9", "Signal: 16",
       "BlockEntities[0].OutputSignal: found 16; use 0 to 15"},
      {"sponge-2.snbt", "Count: 64b", "Count: 65b",
       "Items[1]: a stack of redstone cannot have count 65"},
      {"sponge-2.snbt", "\"minecraft:scute\"", "4s", "numeric item ids"},
      {"sponge-2.snbt", "Damage", "'minecraft:max_stack_size'", "a stack limit of its own"},
      {"sponge-2.snbt", "Width", "Breadth", "not a schematic"},
      {"two-regions.snbt", "[L; 4L]", "[I; 4]", "Regions.forwards.BlockStates: found an int array"},
      {"two-regions.snbt", "y: 6", "y: 600", "world height"},
      {"two-regions.snbt", "x: -2,", "x: 2000000000,", "Position.x: found 2000000000"},
      {"two-regions.snbt", "\"minecraft:repeater\"}", "moving_piston}", "what it carries"},
      {"structure.snbt", "[1, 1, 0]", "[2, 1, 0]", "data[0]: 2,1,0 is outside the size 2,2,1"},
      {"structure.snbt", "[2, 2, 1],", "[2, 2, 1]", "line 4, column 3: found d; use a comma or }"},
      {"structure.snbt", "entities", "size", "the key \"size\" is repeated"},
      {"structure.snbt", "[],", std::string(9999, '['), "nested deeper than the limit of 512"},
  };
  for (const auto& [name, from, to, message] : table) {
    EXPECT_TRUE(Says(ReadEdited(name, from, to).status(), message));
  }
}

TEST(Schematic, DamagedFilesAreRefused) {
  const auto error_of = [](std::string bytes) {
    return ParseSchematic(std::move(bytes), /*is_text=*/false, nullptr).status();
  };
  const Nbt root = *ParseSnbt(FileContent(Sample("two-regions.snbt")));
  const std::string head("\n\0\0", 3);
  const std::string plain = head + std::string(root.payload());
  const std::string packed = root.ToFile();
  EXPECT_TRUE(error_of(plain).ok());
  EXPECT_TRUE(error_of(Gzip(plain.substr(0, 99)) + Gzip(plain.substr(99))).ok());
  for (const std::string& whole : {plain, packed}) {
    for (size_t size = 0; size < whole.size(); ++size)
      EXPECT_FALSE(error_of(whole.substr(0, size)).ok());
  }
  std::string nested;
  for (int level = 0; level < 9999; ++level) nested += head;
  EXPECT_TRUE(Says(error_of(nested), "nested deeper than the limit of 512"));
  EXPECT_TRUE(Says(error_of("<html>"), "this is not NBT"));

  std::string bomb = Gzip(head);
  const std::string megabyte = Gzip(std::string(1 << 20, '\0'));
  for (int count = 0; count < 4096; ++count) bomb += megabyte;
  EXPECT_TRUE(Says(error_of(bomb), "inflates past the limit of 335544320 bytes"));
}

TEST(Schematic, BoxesTooLargeToHoldAreReadFromTheCompressedFile) {
  Case sparse;
  for (int x = 0; x < 400; ++x) {
    sparse.world.blocks.push_back(
        {{x, x % 30, x * 7 % 400}, State(x % 3 == 0 ? "stone" : "glass")});
  }
  std::ranges::sort(sparse.world.blocks, {}, &Cell::pos);
  for (const Format format : {Format::kSponge, Format::kLitematic}) {
    const std::string file = Encode(sparse, format, nullptr).value();
    EXPECT_LT(NbtFile::Parse(file)->root().payload().size(), NbtFile::kHugeArrayBytes / 8);
    EXPECT_TRUE(Must(ThroughFile(sparse, format)).world == sparse.world) << Name(format);
    EXPECT_TRUE(Says(NbtFile::Parse(file.substr(0, file.size() / 2)).status(),
                     "the compressed data is damaged"));
  }
}

TEST(Schematic, TheEndOfAHugeArrayIsChecked) {
  const auto error_with = [](const std::string& cells, size_t bytes_cut = 0) {
    const Nbt root = Nbt::Compound({{"Version", Nbt::Int(2)},
                                    {"Width", Nbt::Int(1100)},
                                    {"Height", Nbt::Int(1)},
                                    {"Length", Nbt::Int(1000)},
                                    {"Palette", Nbt::Compound({{"air", Nbt::Int(0)}})},
                                    {"BlockData", Nbt::Array(NbtType::kByteArray, cells)}});
    const std::string plain = std::string("\n\0\0", 3).append(root.payload());
    const std::string file = Gzip(plain.substr(0, plain.size() - bytes_cut));
    return ParseSchematic(file, /*is_text=*/false, nullptr).status();
  };
  const std::string air(1'100'000, '\0');
  EXPECT_TRUE(error_with(air + air).ok());
  EXPECT_TRUE(Says(error_with(air + air + '\1'), "BlockData: there are more cells"));
  EXPECT_TRUE(Says(error_with(air.substr(2)), "BlockData: the last 2 cells"));
  EXPECT_TRUE(Says(error_with(air.substr(1) + '\1'), "the palette has no entry 1"));
  EXPECT_TRUE(Says(error_with(air, 9), "the NBT is damaged: it ends too early"));
}

TEST(Schematic, ThousandsOfStatesSurviveEveryFormat) {
  Case all;
  for (int id = 1; id < BlockState::Count(); id += 7) {
    const BlockState state(static_cast<uint16_t>(id));
    if (state.Is(Family::kAir) || state.Is(Family::kMovingPiston)) continue;
    const Pos pos = {id / 31 % 29, id / (31 * 29), id % 31};
    all.world.blocks.push_back({pos, state});
    if (state.Is(Trait::kBlockEntity)) all.world.data.push_back({pos, {}});
  }
  for (const Format format : kSchematics) {
    EXPECT_TRUE(Must(ThroughFile(all, format)).world == all.world) << Name(format);
  }
}

TEST(Schematic, WritersKeepWhatTheyCanAndSayTheRest) {
  const Case full = Must(ReadCase(Sample("every-key.json")));
  for (const Format format : kSchematics) {
    SCOPED_TRACE(Name(format));
    std::vector<std::string> notes;
    const Case back = Must(ThroughFile(full, format, &notes));
    EXPECT_EQ(back.world.blocks, full.world.blocks);
    EXPECT_EQ(back.world.data, full.world.data);
    EXPECT_EQ(back.world.frames, full.world.frames);
    EXPECT_NE(back.origin == full.origin, static_cast<bool>(Says(notes, "origin -100,-60,2000")));
    EXPECT_NE(back.world.activity.pending == full.world.activity.pending,
              static_cast<bool>(Says(notes, "pending ticks")));
    for (const char* lost : {"controller", "seed", "torch history", "block events",
                             "order of block entities", "pressure plates", "steps"}) {
      EXPECT_TRUE(Says(notes, lost));
    }
  }
}

TEST(Schematic, AShiftIsSaidAndKeepsTheWorldPosition) {
  std::vector<std::string> notes;
  const Case back =
      Must(ThroughFile(Must(CaseWith(R"("origin": "10,10,10", "blocks": {"-3,2,1": "stone"})")),
                       Format::kSponge, &notes));
  EXPECT_EQ(back.origin, (Pos{7, 12, 11}));
  EXPECT_EQ(back.world.StateAt({0, 0, 0}), State("stone"));
  EXPECT_TRUE(Says(notes, "-3,2,1 becomes 0,0,0"));
  const Case sparse = Must(CaseWith(R"("blocks": {"0,0,0": "stone", "99999,0,0": "stone"})"));
  EXPECT_TRUE(Says(Encode(sparse, Format::kSponge).status(), "outside the limits"));
}

TEST(Schematic, ATallBuildIsLoweredIntoTheWorld) {
  const Case tall =
      Must(CaseWith(R"("origin": "0,-64,0", "blocks": {"0,0,0": "stone", "0,383,0": "stone"})"));
  EXPECT_EQ(Must(ThroughFile(tall, Format::kLitematic)).origin, tall.origin);
}

TEST(Schematic, PlayersFilesLoadAndRoundTrip) {
  REDSTEP_NEEDS_SHARED();
  const std::vector<std::pair<std::string, size_t>> counts = {
      {"Evaluator.schem", 5957},
      {"cutecounter.schem", 130},
      {"test_cube.schem", 20},
      {"auto_register.schem", 159},
      {"ss-sorter.litematic", 1920},
      {"spinny.litematic", 193},
      {"all_items.litematic", 860},
      {"test_coordinate_thingy.litematic", 34},
      {"3x3_flush_synced.litematic", 235}};
  for (const auto& [name, count] : counts) {
    const Case read = Must(ReadCase(SharedDir() / "formats" / name));
    EXPECT_EQ(read.world.blocks.size(), count) << name;
    for (const ItemFrame& frame : read.world.frames) {
      EXPECT_NE(read.world.StateAt(frame.pos - frame.facing), kAir) << name << " has a loose frame";
    }
    for (const Format format : kSchematics) {
      EXPECT_TRUE(Must(ThroughFile(read, format)).world == read.world) << name << Name(format);
    }
  }
  EXPECT_TRUE(Says(ReadCase(SharedDir() / "formats/flip-flop.mcstructure").status(), "Bedrock"));
}

TEST(Function, BuildsAtTheTrueOriginWithoutUpdates) {
  std::vector<std::string> notes;
  const std::string text = Must(Encode(Must(CaseWith(R"("name": "a\nkill @a", "origin": "100,64,-5",
      "blocks": {"0,0,0": {"block": "comparator", "output": 3}, "1,0,0": "hopper"},
      "tick_order": ["1,0,0"], "frames": [{"pos": "0,1,0", "facing": "up"}],
      "steps": [{"repeat": 2, "steps": [{"set": "0,0,1", "block": "lever[powered=true]"}, {"tick": 4}]}])")),
                                       Format::kFunction, &notes));
  EXPECT_EQ(text, R"(# Builds "a\nkill @a" in Minecraft Java 1.21.11.
# The area must be loaded and empty. Run /tick freeze first.
setblock 101 64 -5 minecraft:hopper[enabled=true,facing=down] strict
setblock 100 64 -5 minecraft:comparator[facing=north,mode=compare,powered=false]{OutputSignal: 3} strict
summon minecraft:item_frame 100 65 -5 {Facing: 1b}
# Then, by hand:
#   2 times:
#     /setblock 100 64 -4 minecraft:lever[powered=true]
#     /tick step 4
)");
  EXPECT_TRUE(Says(notes, "cannot run steps"));
}

}  // namespace
}  // namespace redstep
