#include "model/world/scenery.h"

#include <map>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

using enum Dir;

// One block among its neighbours, and what the guard should say of it.
struct Scene {
  const char* block;
  std::map<Dir, const char*> neighbours;
  // Empty if it is left alone.
  const char* action;
  int delay = 0;
  const char* elsewhere = "air";
};

class SceneWorld final : public Surroundings {
 public:
  explicit SceneWorld(const Scene& scene) : scene_(scene) {}

  BlockState StateAt(Pos pos) const override {
    for (const auto& [side, text] : scene_.neighbours) {
      if (pos == Offset(side)) return State(text);
    }
    return State(pos == Pos{} ? scene_.block : scene_.elsewhere);
  }
  Outline OutlineAt(Pos pos) const override { return StateAt(pos).facts().outline; }
  bool IsPoweredAt(Pos pos) const override {
    return StateAt(pos + kEast).Is(Family::kRedstoneBlock);
  }

 private:
  const Scene& scene_;
};

// As a simulator does: asks only if the block heeds, and again after any delay.
void ExpectResponses(Stimulus stimulus, Trait heeds, Dir from, const std::vector<Scene>& scenes) {
  for (const Scene& scene : scenes) {
    SCOPED_TRACE(testing::Message() << "scene " << &scene - scenes.data() << ", " << scene.block);
    const SceneWorld world(scene);
    const BlockState state = State(scene.block);
    SceneryResponse response;
    if (state.Is(heeds)) response = RespondAsScenery(world, {}, state, stimulus, from);
    EXPECT_EQ(response.recheck_delay, scene.delay);
    if (response.recheck_delay > 0)
      response = RespondAsScenery(world, {}, state, Stimulus::kRecheck);
    EXPECT_EQ(std::string(response.action), scene.action);
  }
}

void ExpectOnShapeUpdate(Dir from, const std::vector<Scene>& scenes) {
  ExpectResponses(Stimulus::kShapeUpdate, Trait::kHeedsShapeUpdate, from, scenes);
}

constexpr const char* kUnsupported = "would lose its support";

TEST(Scenery, PowerStopsOnlyWhatHeedsIt) {
  const std::map<Dir, const char*> power = {{kEast, "redstone_block"}};
  ExpectResponses(Stimulus::kNeighbourUpdate, Trait::kHeedsNeighbourUpdate, kDown,
                  {
                      {"tnt", power, "would explode"},
                      {"tnt", {}, ""},
                      {"player_wall_head", power, "would follow its power"},
                      {"bell[powered=true]", power, ""},
                      {"oak_shelf[powered=true]", {}, "would follow its power"},
                      {"command_block", power, "would run"},
                      {"oak_sign", power, ""},
                      {"furnace", power, ""},
                      {"sand", power, ""},
                  });
}

TEST(Scenery, WritingABlockCanSetItOff) {
  ExpectResponses(
      Stimulus::kPlacement, Trait::kHeedsPlacement, kDown,
      {
          {"sand", {}, "would fall", 2},
          {"anvil", {{kDown, "short_grass"}}, "would fall", 2},
          {"gravel", {{kDown, "redstone_torch"}}, "", 2},
          {"dragon_egg", {}, "would fall", 5},
          {"scaffolding[distance=0]", {{kDown, "stone"}}, "", 1},
          {"scaffolding[distance=0]", {}, "would fall or change its distance", 1},
          {"fire", {{kDown, "stone"}}, "would change by itself"},
          {"sponge", {{kUp, "water"}}, "would soak up water"},
          {"sponge", {}, ""},
          {"daylight_detector[power=9]", {{kWest, "redstone_wire"}}, "would give power"},
          {"daylight_detector[power=9]", {{kWest, "repeater[facing=west]"}}, ""},
          {"daylight_detector", {{kWest, "redstone_wire"}}, ""},
          {"tube_coral_block", {}, "would die", 60},
          {"tube_coral_block", {{kUp, "water"}}, ""},
          {"lava", {{kUp, "water"}}, "would turn to stone"},
          {"tripwire", {{kWest, "tripwire_hook[facing=east]"}}, ""},
          {"tripwire",
           {{kWest, "tripwire_hook[facing=east]"}, {kEast, "tripwire_hook[facing=west]"}},
           "would attach or release its hooks"},
      });
}

TEST(Scenery, FluidsStopOnlyWhereTheyCanGo) {
  ExpectOnShapeUpdate(
      kNorth,
      {
          {"water", {{kUp, "air"}}, "", 5, "stone"},
          {"water", {{kWest, "oak_wall_sign"}, {kEast, "water"}}, "", 5, "stone"},
          {"water", {{kWest, "redstone_wire"}}, "would flow", 5, "stone"},
          {"water", {{kDown, "air"}}, "would flow", 5, "stone"},
          {"water", {{kDown, "soul_sand"}}, "would bubble", 5, "stone"},
          {"lava", {{kWest, "air"}}, "would flow", 30, "stone"},
          {"water[level=7]", {{kWest, "water[level=6]"}, {kEast, "air"}}, "", 5, "stone"},
          {"water[level=8]", {{kUp, "water"}, {kDown, "water"}}, "", 5},
          {"water[level=3]", {}, "would change its level", 5, "stone"},
          {"stone_slab[waterlogged=true]", {{kDown, "air"}}, "", 5, "stone"},
          {"stone_slab[waterlogged=true,type=top]", {{kDown, "air"}}, "would flow", 5, "stone"},
          {"stone_slab", {}, ""},
      });
}

TEST(Scenery, SupportIsMissedOnAnUpdateFromBelow) {
  ExpectOnShapeUpdate(kDown, {
                                 {"oak_sign", {}, kUnsupported},
                                 {"oak_sign", {{kDown, "oak_sign"}}, ""},
                                 {"red_carpet", {{kDown, "tripwire"}}, ""},
                                 {"lantern", {{kDown, "oak_fence"}}, ""},
                                 {"lantern[hanging=true]", {}, ""},
                                 {"poppy", {{kDown, "stone"}}, kUnsupported},
                                 {"poppy", {{kDown, "grass_block"}}, ""},
                                 {"potted_poppy", {}, ""},
                                 {"sunflower[half=upper]", {{kDown, "sunflower"}}, ""},
                                 {"cactus", {{kDown, "sand"}}, ""},
                                 {"cactus", {{kDown, "sand"}, {kWest, "stone"}}, kUnsupported, 1},
                                 {"sugar_cane", {{kDown, "sand"}}, kUnsupported, 1},
                                 {"sugar_cane", {{kDown, "sand"}}, "", 0, "water"},
                                 {"sea_pickle[waterlogged=false]", {{kDown, "stone"}}, ""},
                                 {"player_head", {}, ""},
                                 {"campfire", {{kDown, "hay_block"}}, "would change its shape"},
                             });
}

TEST(Scenery, ReactsToItsSides) {
  ExpectOnShapeUpdate(
      kSouth,
      {
          {"oak_sign", {}, ""},
          {"poppy", {}, kUnsupported},
          {"ladder[facing=north]", {}, kUnsupported},
          {"ladder[facing=north]", {{kSouth, "glass"}}, ""},
          {"ladder[facing=east]", {}, ""},
          {"tripwire_hook[facing=north]", {{kSouth, "stone_slab"}}, kUnsupported},
          {"vine[west=true]", {}, kUnsupported},
          {"vine[west=true]", {{kUp, "vine[west=true]"}}, ""},
          {"red_bed[facing=south,part=foot]", {}, "would break with its other half"},
          {"red_bed[facing=south,part=foot]", {{kSouth, "red_bed[facing=south,part=head]"}}, ""},
          {"oak_stairs[facing=south]",
           {{kSouth, "stone_stairs[facing=east]"}},
           "would change its shape"},
          {"oak_stairs[facing=south,shape=outer_left]", {{kSouth, "oak_stairs[facing=east]"}}, ""},
          {"oak_stairs[facing=south]", {{kSouth, "oak_stairs[facing=east,half=top]"}}, ""},
          {"red_concrete_powder", {{kSouth, "water"}}, "would harden"},
      });
}

TEST(Scenery, ReactsToWhatIsAbove) {
  ExpectOnShapeUpdate(kUp, {
                               {"grass_block", {{kUp, "snow"}}, "would change its shape"},
                               {"grass_block", {{kUp, "stone"}}, ""},
                               {"dirt_path", {{kUp, "stone"}}, "would turn to dirt", 1},
                               {"farmland", {{kUp, "wheat"}}, ""},
                               {"tall_grass", {{kDown, "dirt"}}, "would break with its other half"},
                               {"chorus_plant", {}, "might change with its neighbour"},
                           });
}

}  // namespace
}  // namespace redstep
