#include <map>
#include <set>
#include <sstream>
#include <string>

#include "gtest/gtest.h"
#include "model/world/block_text.h"
#include "model/world/snapshot.h"
#include "tests/support/paths.h"

namespace redstep {
namespace {

// The initials of the sides that have this face, in index order.
std::string Sides(Outline outline, Face face) {
  std::string sides;
  for (const Dir side : kAllDirs) {
    if (outline.Has(side, face)) sides += Name(side)[0];
  }
  return sides;
}

TEST(Table, HoldsTheWholeGame) {
  EXPECT_EQ(Block::Count(), 1166);
  EXPECT_EQ(BlockState::Count(), 29671);
  EXPECT_EQ(Item::Count(), 1505);
  EXPECT_EQ(State("air"), kAir);
}

TEST(Table, EveryStateReadsBackFromItsText) {
  for (int id = 0; id < BlockState::Count(); ++id) {
    const BlockState state(id);
    ASSERT_EQ(State(ToString(state)), state) << ToString(state);
  }
}

TEST(Table, PropertiesAndWordsHaveTheirNames) {
  const struct {
    const char* state;
    Property property;
    int value;
  } kCases[] = {
      {"repeater[delay=3]", Property::kDelay, 3},
      {"observer[facing=down]", Property::kFacing, Index(Dir::kDown)},
      {"redstone_wire[east=up]", Property::kEast, static_cast<int>(Word::kUp)},
      {"oak_fence_gate[in_wall=true]", Property::kInWall, 1},
      {"rail[shape=north_east]", Property::kShape, static_cast<int>(Word::kNorthEast)},
      {"rail[waterlogged=true]", Property::kWaterlogged, 1},
      {"comparator[mode=subtract]", Property::kMode, static_cast<int>(Word::kSubtract)},
      {"piston_head[type=sticky]", Property::kType, static_cast<int>(Word::kSticky)},
  };
  for (const auto& [text, property, value] : kCases) {
    const BlockState state = State(text);
    EXPECT_EQ(state.Get(property), value) << text;
    EXPECT_EQ(state.block().DefaultState().With(property, value), state) << text;
  }
}

TEST(Table, IgnoresWhatABlockCannotHave) {
  const BlockState repeater = State("repeater[delay=2]");
  EXPECT_EQ(repeater.With(Property::kDelay, 5), repeater);
  EXPECT_EQ(repeater.WithFacing(Dir::kUp), repeater);
  EXPECT_EQ(repeater.With(Property::kLit, true), repeater);
  EXPECT_EQ(repeater.Get(Property::kLit), 0);
  EXPECT_FALSE(repeater.Has(Property::kLit));
}

TEST(Table, HasTheFacesOfSup1) {
  const struct {
    const char* state;
    const char* full;
    const char* rigid;
    const char* centre;
  } kCases[] = {
      {"soul_sand", "dunswe", "dunswe", "dunswe"},
      {"oak_leaves", "", "", ""},
      {"stone_slab[type=top]", "u", "u", "u"},
      {"oak_trapdoor[open=true,facing=north]", "s", "s", "s"},
      {"hopper", "", "u", "d"},
      {"composter", "dnswe", "dunswe", "dnswe"},
      {"oak_fence", "", "", "du"},
      {"piston[extended=true,facing=up]", "d", "d", "dnswe"},
      {"piston_head[facing=east]", "e", "e", "we"},
      {"honey_block", "", "", "d"},
  };
  for (const auto& [text, full, rigid, centre] : kCases) {
    const Outline outline = State(text).facts().outline;
    EXPECT_EQ(Sides(outline, Face::kFull), full) << text;
    EXPECT_EQ(Sides(outline, Face::kRigid), rigid) << text;
    EXPECT_EQ(Sides(outline, Face::kCentre), centre) << text;
  }
}

TEST(Table, UndersidesAreThoseOfTheTrueBox) {
  EXPECT_TRUE(State("oak_leaves").facts().outline.CoversStrip(Dir::kEast));
  const Outline pane = State("glass_pane[north=true]").facts().outline;
  EXPECT_TRUE(pane.CoversMiddle());
  EXPECT_TRUE(pane.CoversStrip(Dir::kNorth));
  EXPECT_FALSE(pane.CoversStrip(Dir::kSouth));
}

TEST(Table, MovingBlocksHaveTheFacesOfLand5) {
  MovingBlock cube = {.carried = State("stone"), .facing = Dir::kDown, .extending = true};
  MovingBlock base = {.carried = State("piston[facing=down]"), .source = true};
  for (const auto& [of_cube, of_base] : {std::pair("", "u"), {"u", "u"}, {"dunswe", "dunswe"}}) {
    EXPECT_EQ(Sides(OutlineOf(cube), Face::kFull), of_cube);
    EXPECT_EQ(Sides(OutlineOf(base), Face::kFull), of_base);
    EXPECT_EQ(Sides(OutlineOf(base), Face::kCentre), "dunswe");
    ++cube.progress;
    ++base.progress;
  }
}

TEST(Table, HasTheInstrumentsOfNote3) {
  const std::map<std::string, std::set<std::string>> blocks_by_instrument = {
      {"harp",
       {"air", "piston", "hopper", "ice", "lodestone", "iron_door", "oak_button",
        "player_wall_head"}},
      {"basedrum", {"quartz_slab", "stone_pressure_plate", "observer", "red_concrete"}},
      {"bass", {"oak_sign", "barrel", "note_block", "crimson_fence"}},
      {"hat", {"glass_pane", "sea_lantern"}},
      {"iron_xylophone", {"iron_block"}},
      {"creeper", {"creeper_head"}},
  };
  for (const auto& [instrument, blocks] : blocks_by_instrument) {
    for (const std::string& block : blocks) {
      EXPECT_EQ(State("note_block").With(Property::kInstrument, State(block).facts().instrument),
                State("note_block[instrument=" + instrument + "]"))
          << block;
    }
  }
}

TEST(Table, HasTheValuesOfAna1) {
  const std::map<std::string, int> values = {
      {"cake[bites=2]", 10}, {"red_candle_cake", 14},       {"respawn_anchor[charges=2]", 7},
      {"lava_cauldron", 3},  {"copper_bulb[lit=true]", 15}, {"lectern", 0}};
  for (const auto& [text, value] : values) {
    EXPECT_EQ(State(text).facts().analog, Analog::kFixed) << text;
    EXPECT_EQ(State(text).facts().analog_value, value) << text;
  }
  EXPECT_EQ(State("lectern[has_book=true]").facts().analog, Analog::kUnmodelled);
  EXPECT_EQ(State("ender_chest").facts().analog, Analog::kNone);
}

TEST(Table, KnowsItems) {
  EXPECT_EQ(Item::Named("snowball").stack_limit(), 16);
  EXPECT_TRUE(Item::Named("red_shulker_box").is_shulker_box());
  EXPECT_EQ(Item::Named("redstone").dispensing(), Dispensing::kEjects);
  EXPECT_EQ(Item::Named("water_bucket").dispensing(), Dispensing::kUnmodelled);
}

std::string YesOrNo(bool value) { return value ? "yes" : "no"; }

std::string PistonMovesIt(BlockState state) {
  if (state.facts().reaction == Reaction::kBreaks) return "breaks";
  return YesOrNo(state.facts().reaction != Reaction::kBlocks && !state.Is(Trait::kBlockEntity));
}

TEST(Table, AgreesWithAnIndependentList) {
  REDSTEP_NEEDS_SHARED();
  std::istringstream lines(FileContent(SharedDir() / "spec/block-facts.tsv"));
  int checked = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#") || line.starts_with("block\t")) continue;
    std::istringstream fields(line);
    std::string name, conducts, supports_wire, moves;
    fields >> name >> conducts >> supports_wire >> moves;
    const Block block = Block::Named(name);
    for (int offset = 0; offset < block.StateCount(); ++offset) {
      const BlockState state(block.FirstState().id() + offset);
      const auto check = [&](const std::string& listed, const std::string& ours) {
        EXPECT_TRUE(listed == "-" || listed == ours) << ToString(state) << ": " << line;
      };
      check(conducts, YesOrNo(state.Is(Trait::kConductor)));
      check(supports_wire,
            YesOrNo(state.facts().outline.Has(Dir::kUp, Face::kFull) || state.Is(Family::kHopper)));
      check(moves, PistonMovesIt(state));
    }
    ++checked;
  }
  EXPECT_GT(checked, 1000);
}

TEST(BlockText, ReadsWhatPeopleType) {
  const PartialState partial = *ParseBlockState(" Minecraft:REPEATER[ facing = west, Delay=2 ]\n");
  EXPECT_EQ(ToString(partial), "repeater[delay=2,facing=west]");
  EXPECT_TRUE(partial.Matches(State("repeater[delay=2,facing=west,powered=true]")));
  EXPECT_FALSE(partial.Matches(State("repeater[delay=3,facing=west]")));
  EXPECT_EQ(*ParseBlockState("stone[]"), PartialState{State("stone")});
  EXPECT_EQ(*ParseItem("minecraft:Redstone "), Item::Named("redstone"));
}

TEST(BlockText, SaysWhatWouldBeAccepted) {
  const std::map<std::string, std::string> messages = {
      {"repeater[delay=5]", "repeater cannot have delay=5; use 1, 2, 3, 4"},
      {"lever[lit=true]", "lever has no property \"lit\"; use face, facing, powered"},
      {"stone[lit=true]", "stone has no property \"lit\"; it has none at all"},
      {"lever[powered]", "lever has the property \"powered\" without a value; write name=value"},
      {"hopper[enabled=true,enabled=false]", "hopper has enabled twice; give it once"},
      {"repeter", "unknown block \"repeter\"; did you mean repeater?"},
      {"", "unknown block \"\"; use a name of Minecraft Java 1.21.11, such as stone"},
      {"lever[face=wall",
       "cannot read the block \"lever[face=wall\"; write name[property=value,...] with nothing "
       "after it"},
  };
  for (const auto& [text, message] : messages) {
    EXPECT_EQ(std::string(ParseBlockState(text).status().message()), message);
  }
}

}  // namespace
}  // namespace redstep
