#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "corpus/formats/case_file.h"
#include "corpus/formats/case_json.h"
#include "generators/generator.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "harness/protocol/fitting.h"
#include "harness/protocol/messages.h"
#include "harness/protocol/order_dependence.h"
#include "harness/protocol/remote_engine.h"
#include "harness/protocol/server.h"
#include "model/rules/model.h"
#include "model/world/block_text.h"
#include "oracles/judge.h"
#include "tests/support/paths.h"
#include "tests/support/shell.h"

namespace redstep {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Case CaseOf(const std::string& keys) {
  absl::StatusOr<Case> parsed = ParseCase(R"({"format":1,)" + keys + "}");
  EXPECT_TRUE(parsed.ok()) << parsed.status();
  return parsed.value_or(Case{});
}

Case LeverAndLamp(const std::string& steps) {
  return CaseOf(R"("blocks":{"0,0,0":"redstone_lamp","0,1,0":"lever[face=floor]"},"steps":)" +
                steps);
}

std::string ServeModel() { return Quoted(BinaryDir() / "redstep") + " serve --engine model"; }

std::string Problem(const absl::Status& status) { return std::string(status.message()); }

TEST(RemoteEngine, ShowsJustWhatTheSimulatorBehindItShows) {
  const auto remote = MakeRemoteEngine(ServeModel()).value();
  const auto model = MakeModel();
  const Generator generator = Generator::Create({}).value();
  int passed = 0;
  for (int index = 0; index < 200; ++index) {
    JudgeOptions options;
    if (index % 20 == 0) options.relations = EnumSet<Relation>::All();
    const Verdict verdict = Judge(generator.Generate(1, index), *model, *remote, options);
    ASSERT_FALSE(verdict.finding) << index << ": " << Describe(*verdict.finding, "model", "remote");
    ASSERT_FALSE(verdict.skipped) << index << ": " << *verdict.skipped;
    passed += verdict.passed() ? 1 : 0;
  }
  EXPECT_GT(passed, 150);
}

TEST(RemoteEngine, IsNeverSentTheAnswers) {
  const ScratchDir scratch;
  const std::string log = scratch.path() / "requests";
  Case test_case = LeverAndLamp(R"([{"repeat":1,"steps":[{"use":"0,1,0"},
      {"expect":{"0,0,0":"redstone_lamp[lit=true]"}}]},{"tick":1}])");
  test_case.note = "lit=true";
  const Verdict verdict =
      Judge(test_case, *MakeModel(),
            *MakeRemoteEngine("tee " + Quoted(log) + "|" + ServeModel()).value());
  EXPECT_TRUE(verdict.passed());
  EXPECT_THAT(FileContent(log), HasSubstr(R"({"use":"0,1,0"})"));
  EXPECT_THAT(FileContent(log), Not(HasSubstr("lit=true")));
}

TEST(RemoteEngine, StaysUpBetweenCasesUnlessALongRunIsAbandoned) {
  const ScratchDir scratch;
  const std::string starts = scratch.path() / "starts";
  const auto remote = MakeRemoteEngine("echo >>" + Quoted(starts) + ";" + ServeModel()).value();
  const Case brief = LeverAndLamp(R"([{"use":"0,1,0"},{"tick":5}])");
  remote->Load(brief, Plan::kWatchEveryMoment);
  EXPECT_TRUE(Judge(brief, *MakeModel(), *remote).passed());
  EXPECT_EQ(FileContent(starts), "\n");

  remote->Load(LeverAndLamp(R"([{"tick":100000000000}])"), Plan::kWatchEveryMoment);
  EXPECT_TRUE(Judge(brief, *MakeModel(), *remote).passed());
  EXPECT_EQ(FileContent(starts), "\n\n");
}

TEST(RemoteEngine, JoinsTheChangesOfSeveralTicks) {
  const auto remote = MakeRemoteEngine(ServeModel()).value();
  remote->Load(
      CaseOf(R"("blocks":{"0,0,0":"redstone_lamp[lit=true]","2,0,0":"redstone_lamp[lit=true]"},
      "pending":[{"pos":"2,0,0","delay":1},{"pos":"0,0,0","delay":2}],"steps":[{"tick":2}])"),
      Plan::kWatchEveryMoment);
  remote->TakeSnapshot();
  remote->Tick(2);
  Changes changes;
  remote->TakeChanges(changes);
  const BlockState dark = State("redstone_lamp[lit=false]");
  EXPECT_EQ(changes.blocks, (std::vector<Cell>{{{0, 0, 0}, dark}, {{2, 0, 0}, dark}}));
  EXPECT_TRUE(changes.activity.pending.empty());
}

TEST(RemoteEngine, GivesUpOnAHelloThatNeverComes) {
  EXPECT_THAT(Problem(MakeRemoteEngine("sleep 600", absl::Milliseconds(100)).status()),
              HasSubstr("no whole line within 0.1 seconds; does it flush"));
}

TEST(Hello, ClaimsLittleByDefault) {
  const Hello hello = ParseHello(R"({"hello": 1, "blocks": null})").value();
  const Capabilities& has = hello.capabilities;
  EXPECT_TRUE(has.edits.Has(EditKind::kUse));
  EXPECT_FALSE(has.edits.Has(EditKind::kSet) || has.starts.Has(Start::kStructure) ||
               has.controllers.Has(Controller::kExperimental) || has.loads.Has(Part::kPending) ||
               has.shows.Has(Part::kPending) || has.stops_by_the_rules || hello.takes_hints);
}

TEST(Hello, IsWrittenAsItIsRead) {
  const std::string line =
      R"({"hello":1,"blocks":["stone"],"steps":["set","engine"],"starts":["structure"],)"
      R"("controllers":["experimental"],"loads":["blocks","pending"],)"
      R"("bounds":{"from":"0,0,0","to":"9,9,9"},"ticks_per_step":2,"shows":["blocks","outputs"],)"
      R"("shown_blocks":["redstone_lamp"],"stops_by_the_rules":true,"timeout":2.5})"
      "\n";
  EXPECT_EQ(Line(ParseHello(line).value()), line);
}

TEST(Messages, SayWhatIsWrong) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"[]", "one JSON object"},
           {"{}", R"(hello: is missing; use "hello":1)"},
           {R"({"hello":1,"blocks":[]})", "blocks: must list one block or more"},
           {R"({"hello":1,"blocks":["dust"]})", "dust"},
           {R"({"hello":1,"steps":"use"})", "steps: must be a list"},
           {R"({"hello":1,"starts":["paste"]})",
            R"(starts: cannot be "paste"; use as-is, structure)"},
           {R"({"hello":1,"shows":["pending"]})", R"(shows: must list "blocks")"},
           {R"({"hello":1,"ticks_per_step":0})", "cannot be 0; use a number from 1 to 2"}}) {
    EXPECT_THAT(Problem(ParseHello(line).status()), HasSubstr(words)) << line;
  }
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {R"({"blocks":{}})", R"(unknown key "blocks"; use state, changes, end, stop)"},
           {R"({"state":{},"changes":{}})", "cannot stand beside"},
           {R"({"end":1})", "end: must be true or false"},
           {R"({"stop":"now"})", "use unmodelled, game-crash, declined"}}) {
    EXPECT_THAT(Problem(ParseAnswer(line).status()), HasSubstr(words)) << line;
  }
}

TEST(Serve, NamesTheBadRequest) {
  std::istringstream requests("{\"hello\":1}\r\n{\"look\":\"end\"}\n");
  std::ostringstream answers;
  EXPECT_EQ(Problem(Serve(*MakeModel(), requests, answers)),
            R"(request 2: a request has either "hello" or "run")");
}

Case WireBetween(const std::string& east, const std::string& south) {
  return CaseOf(R"("blocks":{"0,0,0":"stone","-1,0,0":"lever[face=wall,facing=west]",
      "0,1,0":"redstone_wire[east=side,north=side,south=side,west=side]",
      "1,1,0":"stone","0,1,1":"stone","1,2,0":")" +
                east + R"(","0,2,1":")" + south + R"("},"steps":[{"use":"-1,0,0"},{"tick":4}])");
}

TEST(OrderDependence, IsNotFoundInAPlainCircuit) {
  EXPECT_EQ(FindOrderDependence(WireBetween("piston[facing=east]", "piston[facing=south]")),
            std::nullopt);
}

TEST(OrderDependence, IsFoundInARaceAndInBurnout) {
  EXPECT_EQ(FindOrderDependence(WireBetween("piston[facing=south]", "piston[facing=east]")),
            "it depends on wire update order");
  EXPECT_EQ(FindOrderDependence(CaseOf(R"("blocks":{"0,0,0":"stone","0,1,0":"redstone_torch",
                "1,0,0":"lever[face=wall,facing=east]"},
                "steps":[{"repeat":20,"steps":[{"use":"1,0,0"},{"tick":2}]}])")),
            "it depends on torch burnout");
}

TEST(Fitted, KeepsWhatHappensOrGivesUp) {
  const Capabilities slow = {
      .edits = {EditKind::kUse}, .starts = {Start::kAsIs}, .ticks_per_step = 2};
  for (const auto& [steps, fitted] : std::vector<std::pair<std::string, std::string>>{
           {R"([{"update":"0,0,0"},{"tick":2}])", R"([{"tick":2}])"},
           {R"([{"break":"0,1,0"}])", "none"},
           {R"([{"use":"0,1,0"},{"tick":1},{"use":"0,1,0"},{"tick":1},{"tick":1}])",
            R"([{"use":"0,1,0"},{"use":"0,1,0"},{"tick":2}])"},
           {R"([{"use":"0,1,0"},{"use":"0,1,0"},{"tick":1},{"use":"0,1,0"}])", "none"}}) {
    Case test_case = LeverAndLamp(steps);
    test_case.start = Start::kStructure;
    const std::optional<Case> result = Fitted(test_case, slow);
    EXPECT_EQ(result ? JsonText(result->steps) : "none", fitted) << steps;
  }
}

}  // namespace
}  // namespace redstep
