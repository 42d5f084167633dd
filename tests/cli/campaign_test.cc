#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "tests/support/paths.h"
#include "tests/support/shell.h"

// The commands `fuzz`, `shrink` and `corpus`.

namespace redstep {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kFaulty = " --engine faulty:input-late";
const std::string kFindOne =
    "redstep fuzz --seed 1 --cases 500 --max-findings 1 --jobs 1" + kFaulty;

constexpr char kMachine[] = R"({"format": 1, "origin": "100,5,-7", "blocks": {
  "0,0,0": "stone", "1,0,0": "stone", "2,0,0": "stone", "0,1,0": "lever[face=floor]",
  "1,1,0": "redstone_wire[east=side,west=side]", "2,1,0": "repeater[facing=west,delay=3]",
  "3,1,0": "redstone_lamp", "8,0,8": "barrel"},
  "steps": [{"tick": 5}, {"use": "0,1,0"}, {"tick": 20}]})";

std::vector<json> Lines(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(json::parse(line));
  return lines;
}

class CampaignCliTest : public testing::Test {
 protected:
  CampaignCliTest() { scratch_.Write("machine.json", kMachine); }

  Outcome Run(const std::string& script) const {
    return Shell("cd " + Quoted(scratch_.path()) + " || exit; " + script);
  }
  std::string Content(const std::string& name) const { return FileContent(scratch_.path() / name); }
  int64_t FileCount(const std::string& folder) const {
    std::error_code missing;
    return std::distance(std::filesystem::directory_iterator(scratch_.path() / folder, missing),
                         {});
  }

  ScratchDir scratch_;
};

TEST_F(CampaignCliTest, AFindingIsSavedSmallWithACommandThatReplaysIt) {
  const Outcome outcome = Run(kFindOne + " --json --corpus \"it's here\" --junit out.xml");
  ASSERT_EQ(outcome.status, 1) << outcome.err;
  const std::vector<json> lines = Lines(outcome.out);
  ASSERT_EQ(lines.size(), 2);
  EXPECT_LE(lines[0]["blocks"], 6);
  EXPECT_EQ(lines[0]["cases_to_find"], lines[1]["cases"]);
  EXPECT_THAT(Content(lines[0]["path"]), HasSubstr("\"expect\""));
  EXPECT_EQ(Run(lines[0]["replay"]).status, 1);
  EXPECT_EQ(Run("redstep replay \"it's here\"").status, 0);
  EXPECT_THAT(Content("out.xml"), HasSubstr("<failure"));
}

TEST_F(CampaignCliTest, OneFaultGivesAFewFilesUnlessMoreAreAskedFor) {
  const std::string fuzz = "redstep fuzz --seed 1 --cases 300 --no-shrink --json" + kFaulty;
  const json summary = Lines(Run(fuzz).out).back();
  EXPECT_EQ(summary["findings"], FileCount("findings"));
  EXPECT_LT(FileCount("findings"), summary["signatures"].size());
  Run(fuzz + " --max-findings 1000");
  EXPECT_EQ(FileCount("findings"), summary["signatures"].size());
}

TEST_F(CampaignCliTest, ACleanRunSumsUpAndLeavesNoFolder) {
  const Outcome outcome = Run("redstep fuzz --seed 5 --cases 40 --strategy exhaustive");
  EXPECT_EQ(outcome.status, 0);
  for (const char* part : {"seed 5: 40 cases", "compared ticks", "% generating", "never reached"}) {
    EXPECT_THAT(outcome.out, HasSubstr(part));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch_.path() / "findings"));
}

TEST_F(CampaignCliTest, AcceptedFindingsAreCountedAndNotSaved) {
  scratch_.Write("known.txt", "lockstep/*\n");
  const Outcome outcome = Run("redstep fuzz --seed 1 --cases 40 --accepted known.txt" + kFaulty);
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("failed as accepted"));
  EXPECT_EQ(FileCount("findings"), 0);
}

TEST_F(CampaignCliTest, FromWorksTheLeversOfABuild) {
  const Outcome outcome = Run(kFindOne + " --from machine.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("FOUND lockstep/"));
}

TEST_F(CampaignCliTest, MistakesExit2AndSayWhy) {
  scratch_.Write("tnt.json", R"({"format": 1, "blocks": {"0,0,0": "tnt"},
    "steps": [{"set": "1,0,0", "block": "redstone_block"}]})");
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"fuzz --shard 5/4", "use I/N"},
      {"fuzz --cases 1 --shard 3/4", "nothing was checked"},
      {"fuzz --corpus machine.json/below", "cannot write there"},
      {"fuzz --from nowhere", "nowhere"},
      {"shrink machine.json -o out.json", "nothing to shrink: it passes"},
      {"shrink tnt.json -o out.json", "not modelled"},
      {"shrink machine.json -o ./machine.json" + kFaulty, "the case itself"},
      {"shrink machine.json -o out.json -- false", "it must exit 0"},
      {"shrink machine.json -o out.json -- ./no-such-judge", "no-such-judge"},
      {"corpus list nowhere", "nowhere"}};
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = Run("redstep " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(FileCount("."), 2);
}

TEST_F(CampaignCliTest, AFindingThatCannotBeWrittenIsPrinted) {
  // The limit on file size stands in for a full disk. It does not bind a pipe.
  const Outcome outcome = Run("(trap '' XFSZ; ulimit -f 0; " + kFindOne +
                              "; echo status $?) 2>&1 | tee log; grep '^{' log > rescued.json");
  EXPECT_THAT(outcome.out, HasSubstr("printed above"));
  EXPECT_THAT(outcome.out, HasSubstr("status 2"));
  EXPECT_EQ(FileCount("findings"), 0);
  EXPECT_EQ(Run("redstep replay rescued.json" + kFaulty).status, 1);
}

TEST_F(CampaignCliTest, TwoCampaignsShareOneCorpus) {
  const Outcome outcome = Run(kFindOne + " & " + kFindOne + "; wait $!");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(FileCount("findings"), 1);
  EXPECT_EQ(Run("redstep replay findings").status, 0);
}

// Starts a campaign as $campaign, and waits until it has run a case.
constexpr char kStartCampaign[] = R"(
  set -m
  redstep fuzz --time 5m --jobs 2 --engine model --list-cases --json >out & campaign=$!
  until [ -s out ]; do sleep 0.02; done
)";

TEST_F(CampaignCliTest, CtrlCEndsWithASummary) {
  const Outcome outcome =
      Run(std::string(kStartCampaign) + "kill -INT -- -$campaign; wait $campaign");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(Lines(Content("out")).back()["type"], "summary");
}

TEST_F(CampaignCliTest, NoWorkerOutlivesAKilledCampaign) {
  // A stopped worker cannot notice that its parent is gone, no more than a hung one.
  const Outcome outcome = Run(std::string(kStartCampaign) + R"sh(
    workers=$(grep -ls "^PPid:.$campaign$" /proc/[0-9]*/status)
    [ -n "$workers" ] || exit 3
    kill -STOP $(echo "$workers" | cut -d/ -f3)
    kill -9 $campaign
    for try in $(seq 200); do grep -qs '^State:.[^Z]' $workers || exit 0; sleep 0.05; done
    exit 4)sh");
  EXPECT_EQ(outcome.status, 0);
}

TEST_F(CampaignCliTest, ShrinkKeepsTheFailure) {
  const Outcome outcome = Run("redstep shrink machine.json -o small.json --json" + kFaulty);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json shrunk = Lines(outcome.out).front();
  EXPECT_LE(shrunk["blocks"], 4);
  for (const std::string name : {"machine.json", "small.json"}) {
    EXPECT_EQ(Lines(Run("redstep replay --json " + name + kFaulty).out)[0]["finding"]["signature"],
              shrunk["signature"]);
  }
  EXPECT_EQ(Run("redstep replay small.json").status, 0);
}

TEST_F(CampaignCliTest, AnyProgramCanBeTheJudge) {
  for (const std::string judge : {"grep -q repeater", "sh -c 'grep -q repeater <{}'"}) {
    const Outcome outcome = Run("redstep shrink machine.json -o small.json -- " + judge);
    EXPECT_THAT(outcome.out, HasSubstr("shrunk to 2 blocks, 0 steps")) << outcome.err;
    EXPECT_THAT(Content("small.json"), HasSubstr("repeater"));
  }
}

TEST_F(CampaignCliTest, ShrinkLeavesItsBestSoFarWhenTimeIsUp) {
  const Outcome outcome = Run(R"(redstep shrink machine.json -o small.json --time 1s -- \
    sh -c 'grep -q barrel "$0" && { grep -q repeater "$0" || sleep 60; }')");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("shrinking stopped"));
  EXPECT_THAT(Content("small.json"), HasSubstr("barrel"));
}

TEST_F(CampaignCliTest, MergeKeepsEveryDifferentCaseOnce) {
  const Outcome outcome = Run(R"(mkdir a b; cp machine.json a; cp machine.json a/twin.json
    sed s/delay=3/delay=2/ machine.json >b/machine.json; echo '{' >b/broken.json
    redstep corpus merge a b -o all)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("broken.json"));
  EXPECT_THAT(outcome.out, HasSubstr("2 added, 1 there already"));
  EXPECT_THAT(Run("redstep corpus merge a -o all").out, HasSubstr("0 added"));
  const std::vector<json> listed = Lines(Run("redstep corpus list all --json").out);
  ASSERT_EQ(listed.size(), 2);
  EXPECT_EQ(listed[0]["blocks"], 8);
}

TEST_F(CampaignCliTest, MinimiseCopiesOneCaseOfEachKindAndTouchesNoSource) {
  Run(R"(mkdir a; cp machine.json a; sed s/barrel/stone/ machine.json >a/plain.json)");
  EXPECT_THAT(Run("redstep corpus minimise a -o passing").out,
              HasSubstr("1 added, 0 there already, 1 left out"));
  EXPECT_THAT(Content("passing/plain.json"), HasSubstr("redstone_lamp"));
  EXPECT_EQ(Run("redstep corpus minimise a -o failing" + kFaulty).status, 0);
  const std::vector<json> listed = Lines(Run("redstep corpus list failing --json").out);
  ASSERT_EQ(listed.size(), 1);
  EXPECT_LE(listed[0]["blocks"], 4);
  EXPECT_EQ(Content("a/machine.json"), kMachine);
}

}  // namespace
}  // namespace redstep
