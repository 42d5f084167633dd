#include <nlohmann/json.hpp>
#include <string>

#include "gmock/gmock.h"
#include "tests/support/paths.h"
#include "tests/support/shell.h"

namespace redstep {
namespace {

using testing::HasSubstr;

std::string LampCase(const std::string& lit) {
  return R"({"format": 1, "blocks": {"0,0,0": "stone", "1,0,0": "stone", "0,1,0": "lever[face=floor]",
    "1,1,0": "repeater[facing=west]", "2,1,0": "redstone_lamp"},
    "steps": [{"use": "0,1,0"}, {"tick": 2}, {"expect": {"2,1,0": "redstone_lamp[lit=)" +
         lit + "]\"}}]}";
}

class CliTest : public testing::Test {
 protected:
  ScratchDir scratch_;
};

TEST_F(CliTest, UsageErrorsExit2AndSayWhatIsAccepted) {
  const std::string path = scratch_.Write("a.json", LampCase("true"));
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{}, "name a command"},
      {{"replay"}, "PATH is required"},
      {{"replay", path, "--ticks", "-1"}, "use a whole number from 0"},
      {{"fuzz", "--time", "soon"}, "use a time such as 60s"},
      {{"replay", path, "--engine", "slow"}, "use fast, model, faulty:NAME or exec:COMMAND"},
      {{"bench", path, "--engine", "faulty:nothing"}, "`redstep faults` lists them"},
      {{"replay", "nowhere.json"}, "nowhere.json"},
  };
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = Redstep(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(CliTest, HelpAndVersionSucceed) {
  EXPECT_THAT(Redstep({"--version"}).out, testing::MatchesRegex("redstep [0-9.]+\n"));
  for (const std::string command : {"fuzz", "replay", "shrink", "run", "bench", "faults", "serve",
                                    "convert", "report", "audit"}) {
    const Outcome outcome = Redstep({command, "--help"});
    EXPECT_EQ(outcome.status, 0) << command;
    EXPECT_THAT(outcome.out, HasSubstr("Usage: redstep " + command));
  }
}

TEST_F(CliTest, ReplayScoresEachSide) {
  const std::string path = scratch_.Write("it's.json", LampCase("true"));
  const Outcome good = Redstep({"replay", scratch_.path()});
  EXPECT_EQ(good.status, 0);
  EXPECT_EQ(good.out, "expectations met: model 1 of 1, fast 1 of 1\n1 of 1 passed\n");

  const Outcome bad = Redstep({"replay", path, "--engine", "faulty:input-late"});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.out, HasSubstr("at step 1, tick 0, position 1,1,0"));
  EXPECT_THAT(bad.out, HasSubstr("model 1 of 1, faulty:input-late 0 of 1"));
  const size_t command = bad.out.find("redstep replay ");
  EXPECT_EQ(Shell(bad.out.substr(command, bad.out.find('\n', command) - command)).out, bad.out);
}

TEST_F(CliTest, CheckingNothingIsNoSuccess) {
  const Outcome outcome = Redstep({"replay", scratch_.path()});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("nothing was checked"));
}

TEST_F(CliTest, ABadFileDoesNotHideTheOthers) {
  scratch_.Write("<a>&\x01.json", "{");
  scratch_.Write("b.json", LampCase("false"));
  scratch_.Write("c.json", LampCase("true"));
  const std::string junit = scratch_.path() / "out.xml";
  const Outcome outcome = Redstep({"replay", scratch_.path(), "--json", "--junit", junit});
  EXPECT_EQ(outcome.status, 2);
  const auto summary = nlohmann::json::parse(outcome.out.substr(outcome.out.rfind("{\"type\"")));
  EXPECT_EQ(summary["passed"], 1);
  EXPECT_EQ(summary["failed"], 1);
  EXPECT_EQ(summary["errors"], 1);
  EXPECT_THAT(FileContent(junit), HasSubstr(R"(tests="3" failures="1" errors="1" skipped="0")"));
  EXPECT_THAT(FileContent(junit), HasSubstr("&lt;a>&amp;?.json"));
}

TEST_F(CliTest, WhatIsNotModelledIsRefusedByName) {
  const std::string path = scratch_.Write("tnt.json", R"({"format": 1, "blocks": {"1,2,3": "tnt"},
    "steps": [{"tick": 7}, {"set": "1,3,3", "block": "redstone_block"}]})");
  for (const char* command : {"replay", "run", "bench"}) {
    const Outcome outcome = Redstep({command, path});
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, testing::ContainsRegex("tnt at 1,2,3 .* in tick 7"));
  }
}

TEST_F(CliTest, BenchDigestTellsStatesApartButNotEngines) {
  const std::string path = scratch_.Write("a.json", LampCase("true"));
  const auto bench = [&](const std::string& engine, const std::string& ticks) {
    return nlohmann::json::parse(
        Redstep({"bench", path, "--json", "--engine", engine, "--ticks", ticks}).out);
  };
  const nlohmann::json fast = bench("fast", "2");
  EXPECT_EQ(fast["ticks"], 2);
  EXPECT_EQ(fast["lit_lamps"], 1);
  EXPECT_EQ(fast["digest"], bench("model", "2")["digest"]);
  EXPECT_NE(fast["digest"], bench("fast", "1")["digest"]);
}

TEST_F(CliTest, OutputThatCannotBeWrittenIsAnError) {
  const Outcome outcome = Shell("redstep faults >/dev/full");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace redstep
