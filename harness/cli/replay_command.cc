#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/files.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/json_lines.h"
#include "harness/junit.h"
#include "harness/replay.h"
#include "harness/status_line.h"

namespace redstep {
namespace {

using Result = JUnitTest::Result;

// How many cases' expectations each side met.
struct Score {
  int cases = 0;
  int reference = 0;
  int subject = 0;
};

class ReplayCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    arguments.Required("PATH", paths_, "Cases, schematics, or folders of them");
    DeclareTicks(arguments, ticks_);
    DeclareComparison(arguments, comparison_);
    arguments.Text("--junit", junit_path_, "Also write the results to this file as JUnit XML");
  }

  absl::StatusOr<Exit> Run(bool json) override {
    json_ = json;
    if (const auto common = CommonCapabilities(comparison_); !common.ok()) return common.status();
    const auto files = FindCaseFiles(paths_);
    if (!files.ok()) return files.status();
    if (files->empty()) return absl::InvalidArgumentError("nothing was checked: no case was found");

    Replayer replayer(comparison_);
    for (const std::filesystem::path& file : *files) {
      status_.Show(
          absl::StrFormat("%d of %d: %s", tests_.size() + 1, files->size(), file.string()));
      if (absl::Status status = ReplayFile(replayer, file); !status.ok()) return status;
    }
    PrintSummary();
    if (!junit_path_.empty()) {
      if (absl::Status status = ReplaceFile(junit_path_, JUnitText("redstep replay", tests_));
          !status.ok())
        return status;
    }
    if (Count(Result::kError) > 0) return Exit::kBadInput;
    if (Count(Result::kFailed) > 0) return Exit::kDiffer;
    if (Count(Result::kPassed) == 0)
      return absl::InvalidArgumentError("nothing was checked: every case was skipped");
    return Exit::kAgree;
  }

 private:
  int64_t Count(Result result) const {
    return std::ranges::count(tests_, result, &JUnitTest::result);
  }

  // A bad file is one case's error; only an engine that cannot start ends the run.
  absl::Status ReplayFile(Replayer& replayer, const std::string& path) {
    const double began = WallSeconds();
    JUnitTest& test = tests_.emplace_back(JUnitTest{.name = path});
    Replayed replayed;
    if (const absl::StatusOr<Case> test_case = OpenCase(path, ticks_); test_case.ok()) {
      absl::StatusOr<Replayed> outcome = replayer.Replay(*test_case);
      if (!outcome.ok()) return outcome.status();
      replayed = *std::move(outcome);
      Record(replayed, test);
    } else {
      test.result = Result::kError;
      test.message = std::string(test_case.status().message());
    }
    test.seconds = WallSeconds() - began;
    status_.Clear();
    Print(test, replayed);
    return absl::OkStatus();
  }

  void Record(const Replayed& replayed, JUnitTest& test) {
    const Verdict& verdict = replayed.verdict;
    if (verdict.finding) {
      test.result = Result::kFailed;
      test.message = Signature(*verdict.finding);
      test.details = Describe(*verdict.finding, comparison_.against, comparison_.engine) +
                     "replay: " + CommandToReplay(comparison_, test.name) +
                     (ticks_ ? absl::StrFormat(" --ticks %d\n", *ticks_) : "\n");
    } else if (verdict.skipped) {
      test.result = Result::kSkipped;
      test.message = *verdict.skipped;
    } else if (!verdict.passed()) {
      test.result = Result::kError;
      test.message = test.name + ": " + ToString(*verdict.stop);
    } else if (verdict.stop) {
      test.message = "both sides say that " + ToString(*verdict.stop);
    }
    if (replayed.subject_meets) {
      ++score_.cases;
      score_.reference += *replayed.reference_meets ? 1 : 0;
      score_.subject += *replayed.subject_meets ? 1 : 0;
    }
  }

  void Print(const JUnitTest& test, const Replayed& replayed) const {
    if (test.result == Result::kError) absl::FPrintF(stderr, "redstep: %s\n", test.message);
    if (json_) {
      constexpr std::array<const char*, 4> kResults = {"passed", "failed", "error", "skipped"};
      nlohmann::ordered_json line = {{"type", "case"},
                                     {"path", test.name},
                                     {"result", kResults[static_cast<int>(test.result)]},
                                     {"compared_ticks", replayed.verdict.compared_ticks}};
      if (!test.message.empty()) line["message"] = test.message;
      if (replayed.verdict.finding) line["finding"] = FindingJson(*replayed.verdict.finding);
      if (replayed.subject_meets) {
        line["meets_expectations"] = {{"reference", *replayed.reference_meets},
                                      {"subject", *replayed.subject_meets}};
      }
      PrintJsonLine(line);
    } else if (test.result == Result::kFailed) {
      absl::PrintF("FAILED %s\n%s\n", test.name, test.details);
    } else if (test.result == Result::kPassed && !test.message.empty()) {
      absl::PrintF("%s: %s\n", test.name, test.message);
    }
  }

  void PrintSummary() const {
    std::map<std::string, int> skips;
    for (const JUnitTest& test : tests_) {
      if (test.result == Result::kSkipped) ++skips[test.message];
    }
    if (json_) {
      PrintJsonLine({{"type", "summary"},
                     {"cases", tests_.size()},
                     {"passed", Count(Result::kPassed)},
                     {"failed", Count(Result::kFailed)},
                     {"errors", Count(Result::kError)},
                     {"skipped", Count(Result::kSkipped)},
                     {"expectations",
                      {{"cases", score_.cases},
                       {"reference", score_.reference},
                       {"subject", score_.subject}}}});
      return;
    }
    for (const auto& [reason, count] : skips) absl::PrintF("skipped %d: %s\n", count, reason);
    if (score_.cases > 0) {
      absl::PrintF("expectations met: %s %d of %d, %s %d of %d\n", comparison_.against,
                   score_.reference, score_.cases, comparison_.engine, score_.subject,
                   score_.cases);
    }
    absl::PrintF("%d of %d passed", Count(Result::kPassed), tests_.size());
    for (const auto& [result, words] : {std::pair{Result::kFailed, "failed"},
                                        {Result::kError, "could not run"},
                                        {Result::kSkipped, "skipped"}}) {
      if (Count(result) > 0) absl::PrintF(", %d %s", Count(result), words);
    }
    absl::PrintF("\n");
  }

  std::vector<std::string> paths_;
  std::optional<int64_t> ticks_;
  Comparison comparison_;
  std::string junit_path_;
  bool json_ = false;
  StatusLine status_;
  std::vector<JUnitTest> tests_;
  Score score_;
};

}  // namespace

std::unique_ptr<Command> MakeReplayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace redstep
