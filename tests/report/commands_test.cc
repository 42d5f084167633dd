// `run`, `audit` and the explanation that `replay` prints, as a user meets them.

#include <set>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "harness/audit/audit.h"
#include "model/rules/orders.h"
#include "model/world/block_text.h"
#include "tests/support/paths.h"
#include "tests/support/shell.h"

namespace redstep {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr char kLampBuild[] = R"({"format": 1, "blocks": {"-1,0,0": "stone", "0,0,0": "stone",
  "-1,1,0": "lever[face=floor]", "0,1,0": "repeater[facing=west]", "1,1,0": "redstone_lamp"}})";

class ReportCommands : public testing::Test {
 protected:
  ScratchDir scratch_;
  std::string lamp_ = scratch_.Write("lamp.json", kLampBuild);
};

TEST_F(ReportCommands, RunPrintsATimelineAndWaveforms) {
  for (const std::string engine : {"model", "fast"}) {
    const Outcome outcome = Redstep({"run", "--watch", "1,1,0", lamp_, "--use", "-1,1,0@6", "--use",
                                     "-1,1,0@1", "--ticks", "14", "--engine", engine});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, R"( tick  position  block                change
    0  1,1,0     redstone_lamp        starts as redstone_lamp[lit=false]
    1  > use -1,1,0
    3  1,1,0     redstone_lamp        lit false → true
    6  > use -1,1,0
   12  1,1,0     redstone_lamp        lit true → false

tick                 0         10
1,1,0 redstone_lamp  ▁▁▁█████████▁▁▁

14 ticks, 2 changes, the last at tick 12; 0 scheduled ticks pending
)");
  }
}

TEST_F(ReportCommands, RunGoesOnAfterTheLastUseAndSpeaksJson) {
  const Outcome outcome = Redstep({"run", lamp_, "--use", "-1,1,0@5", "--json"});
  EXPECT_THAT(outcome.out, HasSubstr(R"("1,1,0":"redstone_lamp[lit=true]")"));
  EXPECT_THAT(outcome.out, testing::EndsWith(R"("ticks":105,"changes":3,"pending":0,"stop":null})"
                                             "\n"));
}

TEST_F(ReportCommands, BadInputAndStopsExit2AndNameTheCause) {
  const std::string sand = scratch_.Write("sand.json", R"({"format": 1,
    "blocks": {"0,0,0": "stone", "0,1,0": "sand"}, "steps": [{"break": "0,0,0"}, {"tick": 5}]})");
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{"run", sand}, "sand at 0,1,0 would fall in tick 2"},
      {{"audit", sand}, "sand at 0,1,0 would fall in tick 2"},
      {{"run", lamp_, "--use", "0,1,0@soon"}, "use POS@TICK"},
      {{"run", lamp_, "--use", "0,1,0@9", "--ticks", "5"}, "lies past --ticks 5"},
      {{"run", lamp_, "--watch", "1,2"}, "--watch: "},
      {{"audit", lamp_}, "nothing was checked"},
      {{"report", lamp_, "-o", lamp_}, "that is the case itself"},
      {{"run", lamp_, "--vcd", lamp_}, "that is the case itself"},
  };
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = Redstep(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(FileContent(lamp_), kLampBuild);
}

TEST(Explanation, HasAPictureAndTheChainOfCauses) {
  const std::string replay =
      "redstep replay corpus/cases/quirks/repeater-pulse-end-priority.json "
      "--engine faulty:pulse-end-priority";
  const Outcome outcome = Shell(replay);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("[R→1*]  R→1\n"));
  EXPECT_THAT(outcome.out, HasSubstr(R"(why, in the model:
  tick 0  -1,1,0  air       step "set": becomes redstone_block  (EDIT-1)
  tick 0  0,1,0   repeater  updated: books tick 2, priority -3  (EDIT-1, REP-2)
  tick 2  0,1,0   repeater  its tick runs: books tick 4, priority -2  (SCHED-3, REP-3)
)"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));

  const std::string on_a_terminal = "TERM=xterm script -qec " + Quoted(replay) + " /dev/null";
  EXPECT_THAT(Shell("NO_COLOR= " + on_a_terminal).out, HasSubstr("\x1b[1;33m[R→1*]"));
  EXPECT_THAT(Shell("NO_COLOR=1 " + on_a_terminal).out, Not(HasSubstr("\x1b[1;33m")));
}

TEST(Audit, OriginsCoverEveryUpdateOrderOfAWire) {
  for (const Pos origin : {Pos{}, Pos{29'999'990, 300, -29'999'990}}) {
    Case wire = {.origin = origin};
    wire.world.blocks = {{{3, 2, 1}, State("redstone_wire")}};
    std::set<std::array<Pos, 7>> orders = {rules::HashOrder(origin + Pos{3, 2, 1})};
    for (const Pos other : OtherOrigins(wire, AuditOptions{}.origins)) {
      EXPECT_EQ(other.y, origin.y);
      EXPECT_LT(std::max(std::abs(other.x), std::abs(other.z)), kMaxHorizontal - 100);
      orders.insert(rules::HashOrder(other + Pos{3, 2, 1}));
    }
    std::set<std::array<Pos, 7>> all;
    for (int x = 0; x < 1 << 20; ++x) {
      // Away from a carry, only the two nibbles count.
      if (const int low = x % 65'536; low < 1'000 || low > 64'500) {
        all.insert(rules::HashOrder({x, 0, 0}));
      }
    }
    EXPECT_EQ(orders, all);
  }
}

TEST_F(ReportCommands, AuditTellsFacingFromLocation) {
  // Two pistons push into one cell, and the one that is updated first wins.
  const std::string race = scratch_.Write("race.json", R"({"format": 1, "blocks": {
    "-1,0,0": "piston[facing=south]", "0,0,1": "piston[facing=west]"},
    "steps": [{"set": "0,0,0", "block": "redstone_block"}, {"tick": 4}]})");
  const Outcome outcome = Redstep({"audit", race});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              HasSubstr("first differ at tick 1, position -1,0,0, and end differently"));
  EXPECT_THAT(outcome.out, HasSubstr("it depends on: facing\n"));

  EXPECT_EQ(Redstep({"audit", lamp_, "--use", "-1,1,0@0"}).status, 0);
}

TEST(Audit, JudgesRecordedMachines) {
  REDSTEP_NEEDS_SHARED();
  const auto audit = [](const std::string& name) {
    return Redstep({"audit", (SharedDir() / "recordings" / (name + ".json")).string()});
  };
  const Outcome locational = audit("pistons/rs-piston-order-dust-locational");
  EXPECT_EQ(locational.status, 1);
  EXPECT_THAT(locational.out, HasSubstr("other origins differ, but all end alike"));
  EXPECT_THAT(locational.out, HasSubstr("it depends on: location"));

  EXPECT_THAT(audit("pistons/nu-dust-cascade").out,
              testing::ContainsRegex("other origins differ, and [0-9]+ end differently"));

  const Outcome plain = audit("core/rs-lever-wire-lamp");
  EXPECT_EQ(plain.status, 0);
  EXPECT_THAT(plain.out, HasSubstr("it depends on: nothing\n"));
}

}  // namespace
}  // namespace redstep
