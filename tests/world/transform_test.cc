#include "model/world/transform.h"

#include "gtest/gtest.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

constexpr Transform kTurn = {.quarter_turns = 1};
constexpr Transform kMirror = {.mirrored = true};

TEST(Transform, TurnsAndMirrorsProperties) {
  const struct {
    const char* state;
    const char* turned;
    const char* mirrored;
  } kCases[] = {
      {"repeater[facing=east]", "repeater[facing=south]", "repeater[facing=west]"},
      {"oak_log[axis=x]", "oak_log[axis=z]", "oak_log[axis=x]"},
      {"redstone_wire[east=up]", "redstone_wire[south=up]", "redstone_wire[west=up]"},
      {"rail[shape=north_south]", "rail[shape=east_west]", "rail[shape=north_south]"},
      {"rail[shape=south_east]", "rail[shape=south_west]", "rail[shape=south_west]"},
      {"oak_door[hinge=left]", "oak_door[facing=east,hinge=left]", "oak_door[hinge=right]"},
      {"chest[type=left]", "chest[facing=east,type=left]", "chest[type=right]"},
      {"oak_sign[rotation=1]", "oak_sign[rotation=5]", "oak_sign[rotation=15]"},
      {"crafter[orientation=up_west]", "crafter[orientation=up_north]",
       "crafter[orientation=up_east]"},
  };
  for (const auto& [text, turned, mirrored] : kCases) {
    EXPECT_EQ(ToString(Transformed(State(text), kTurn)), ToString(State(turned)));
    EXPECT_EQ(ToString(Transformed(State(text), kMirror)), ToString(State(mirrored)));
  }
}

// The boxes come from the game's data, so they check the properties independently.
TEST(Transform, EveryStateTakesItsFacesAlongAndComesBack) {
  for (const Transform transform : {kTurn, Transform{true, 2}}) {
    for (int id = 0; id < BlockState::Count(); ++id) {
      const BlockState state(id);
      const BlockState image = Transformed(state, transform);
      ASSERT_EQ(Transformed(image, transform.Inverse()), state) << ToString(state);
      for (const Dir side : kAllDirs) {
        ASSERT_EQ(image.facts().outline.Has(Transformed(side, transform), Face::kFull),
                  state.facts().outline.Has(side, Face::kFull))
            << ToString(state);
      }
    }
  }
}

TEST(Transform, MovesAWholeCase) {
  const auto spec = [](const char* text) { return BlockSpec{*ParseBlockState(text)}; };
  Case before = {.watch = Box{{0, 0, 0}, {2, 1, 3}}};
  before.world.blocks = {{{0, 0, 0}, State("stone")}, {{0, 0, 1}, State("piston[facing=east]")}};
  before.world.activity.events = {{{0, 0, 1}, Block::Named("piston"), 0, Index(Dir::kEast)}};
  before.steps = {Repeat{2, {Edit{{1, 0, 0}, SetEdit{spec("repeater")}}}},
                  Edit{{0, 0, 0}, UpdateEdit{Pos{1, 0, 2}}},
                  Expect{{{{1, 0, 0}, spec("redstone_wire[north=none]")}}}};

  Case after = {.watch = Box{{7, 0, 0}, {10, 1, 2}}};
  after.world.blocks = {{{9, 0, 0}, State("piston[facing=south]")}, {{10, 0, 0}, State("stone")}};
  after.world.activity.events = {{{9, 0, 0}, Block::Named("piston"), 0, Index(Dir::kSouth)}};
  after.steps = {Repeat{2, {Edit{{10, 0, 1}, SetEdit{spec("repeater[facing=east]")}}}},
                 Edit{{8, 0, 0}, UpdateEdit{Pos{10, 0, 1}}},
                 Expect{{{{10, 0, 1}, spec("redstone_wire[east=none]")}}}};
  EXPECT_TRUE(Transformed(before, kTurn, {10, 0, 0}) == after);
}

}  // namespace
}  // namespace redstep
