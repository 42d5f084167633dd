#include <string>
#include <vector>

#include "corpus/formats/case_file.h"
#include "engine/engine.h"
#include "gtest/gtest.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

struct Story {
  std::string blocks;
  std::string steps;
  std::string stop;  // Its beginning; empty if the run goes on.
};

const std::vector<Story>& Stories() {
  static const std::vector<Story> kStories = {
      {R"("0,0,0": "stone", "0,1,0": "sand")", R"({"tick": 3}, {"break": "0,0,0"}, {"tick": 9})",
       "sand at 0,1,0 would fall in tick 5"},
      // The support is back before the sand looks.
      {R"("0,0,0": "stone", "0,1,0": "sand")",
       R"({"break": "0,0,0"}, {"tick": 1}, {"set": "0,0,0", "block": "glass"}, {"tick": 9})", ""},
      {R"("0,0,0": "lever[face=floor]", "1,0,0": "repeater[facing=west]", "2,0,0": "tnt",
          "0,-1,0": "stone", "1,-1,0": "stone")",
       R"({"engine": "compile"}, {"use": "0,0,0"}, {"tick": 9})",
       "tnt at 2,0,0 would explode in tick 2"},
      {R"("0,0,0": "lever[face=floor]", "1,0,0": "repeater[facing=west]", "2,0,0": "furnace",
          "2,1,0": "oak_sign", "0,-1,0": "stone", "1,-1,0": "stone")",
       R"({"engine": "compile"}, {"use": "0,0,0"}, {"tick": 9})", ""},
      {R"("0,0,0": "oak_fence[waterlogged=true]")", R"({"break": "0,0,0"})",
       "oak_fence at 0,0,0 would leave water behind"},
      {R"("0,0,0": "rail[waterlogged=true]")", R"({"update": "0,0,0"})",
       "rail at 0,0,0 would leave water behind"},
  };
  return kStories;
}

TEST(Scenery, StopsBothSimulatorsWhenTheGameWouldAct) {
  for (const auto& simulator : {MakeModel(), MakeEngine()}) {
    for (const auto& [blocks, steps, expected] : Stories()) {
      const absl::StatusOr<Case> story =
          ParseCase(R"({"format": 1, "blocks": {)" + blocks + R"(}, "steps": [)" + steps + "]}");
      ASSERT_TRUE(story.ok()) << story.status();
      simulator->Load(*story, Plan::kUnknown);
      RunSteps(*simulator, story->steps);
      const std::string stop = simulator->stop() == nullptr ? "" : ToString(*simulator->stop());
      EXPECT_TRUE(expected.empty() ? stop.empty() : stop.starts_with(expected))
          << steps << ": " << stop;
    }
  }
}

}  // namespace
}  // namespace redstep
