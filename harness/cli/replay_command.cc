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
#include "harness/protocol/accepted_findings.h"
#include "harness/replay.h"
#include "harness/report/explain.h"
#include "harness/status_line.h"

namespace redstep {
namespace {

using Result = JUnitTest::Result;

constexpr char kAccepted[] = "accepted: ";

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
    DeclareAccepted(arguments, accepted_path_);
    arguments.Text("--junit", junit_path_, "Also write the results to this file as JUnit XML");
  }

  absl::StatusOr<Exit> Run(bool json) override {
    json_ = json;
    const auto common = CommonCapabilities(comparison_);
    if (!common.ok()) return common.status();
    auto accepted = AcceptedFindings::Read(accepted_path_);
    if (!accepted.ok()) return accepted.status();
    accepted_ = *std::move(accepted);
    const auto files = FindCaseFiles(paths_);
    if (!files.ok()) return files.status();
    if (files->empty()) return absl::InvalidArgumentError("nothing was checked: no case was found");

    Replayer replayer(comparison_, *common);
    for (const std::filesystem::path& file : *files) {
      status_.Show(
          absl::StrFormat("%d of %d: %s", tests_.size() + 1, files->size(), file.string()));
      if (absl::Status status = ReplayFile(replayer, file); !status.ok()) return status;
    }
    if (absl::Status status = ReportOutdated(accepted_, comparison_, json); !status.ok())
      return status;
    PrintSummary();
    if (!junit_path_.empty()) {
      if (absl::Status status = ReplaceFile(junit_path_, JUnitText("redstep replay", tests_));
          !status.ok())
        return status;
    }
    if (Count(Result::kError) > 0) return Exit::kBadInput;
    if (Count(Result::kFailed) > 0) return Exit::kDiffer;
    if (Count(Result::kPassed) + accepted_count_ == 0)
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
      Record(*test_case, replayed, test);
    } else {
      test.result = Result::kError;
      test.message = std::string(test_case.status().message());
    }
    test.seconds = WallSeconds() - began;
    status_.Clear();
    Print(test, replayed);
    return absl::OkStatus();
  }

  void Record(const Case& test_case, const Replayed& replayed, JUnitTest& test) {
    const Verdict& verdict = replayed.verdict;
    fitted_count_ += replayed.fitted ? 1 : 0;
    if (verdict.finding && accepted_.Accepts(*verdict.finding, test.name)) {
      // JUnit has no word for it, and it is no pass.
      test.result = Result::kSkipped;
      test.message = kAccepted + Signature(*verdict.finding);
      ++accepted_count_;
    } else if (verdict.finding) {
      test.result = Result::kFailed;
      test.message = Signature(*verdict.finding);
      test.details = Details(test_case, replayed, test.name);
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

  std::string Details(const Case& test_case, const Replayed& replayed,
                      const std::string& path) const {
    const Finding& finding = *replayed.verdict.finding;
    std::string details = Describe(finding, comparison_);
    if (replayed.erratic) details += "a second run gave a different answer\n";
    if (replayed.fitted)
      details += "steps and ticks are those of the case as fitted to the engine\n";
    if (!json_ || !junit_path_.empty()) {
      details += Explain(replayed.fitted ? *replayed.fitted : test_case, finding,
                         WantsColour() && junit_path_.empty());
    }
    details += "replay: " + CommandToReplay(comparison_, path) +
               (ticks_ ? absl::StrFormat(" --ticks %d\n", *ticks_) : "\n");
    if (!accepted_path_.empty()) details += "accept: " + accepted_.LineFor(finding, path) + "\n";
    return details;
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
      if (replayed.verdict.finding) {
        if (test.result == Result::kSkipped) line["result"] = "accepted";
        line["finding"] = FindingJson(*replayed.verdict.finding);
        line["strictness"] = comparison_.strictness;
      }
      if (replayed.fitted) line["fitted"] = true;
      if (replayed.erratic) line["erratic"] = true;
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
      if (test.result == Result::kSkipped && !test.message.starts_with(kAccepted))
        ++skips[test.message];
    }
    const int64_t skipped = Count(Result::kSkipped) - accepted_count_;
    if (json_) {
      PrintJsonLine({{"type", "summary"},
                     {"cases", tests_.size()},
                     {"passed", Count(Result::kPassed)},
                     {"failed", Count(Result::kFailed)},
                     {"errors", Count(Result::kError)},
                     {"accepted", accepted_count_},
                     {"skipped", skipped},
                     {"fitted", fitted_count_},
                     {"expectations",
                      {{"cases", score_.cases},
                       {"reference", score_.reference},
                       {"subject", score_.subject}}}});
      return;
    }
    for (const auto& [reason, count] : skips) absl::PrintF("skipped %d: %s\n", count, reason);
    if (fitted_count_ > 0) absl::PrintF("fitted to the engine: %d\n", fitted_count_);
    if (score_.cases > 0) {
      absl::PrintF("expectations met: %s %d of %d, %s %d of %d\n", comparison_.against,
                   score_.reference, score_.cases, comparison_.engine, score_.subject,
                   score_.cases);
    }
    absl::PrintF("%d of %d passed", Count(Result::kPassed), tests_.size());
    for (const auto& [count, words] : {std::pair{Count(Result::kFailed), "failed"},
                                       {accepted_count_, "failed as accepted"},
                                       {Count(Result::kError), "could not run"},
                                       {skipped, "skipped"}}) {
      if (count > 0) absl::PrintF(", %d %s", count, words);
    }
    absl::PrintF("\n");
  }

  std::vector<std::string> paths_;
  std::optional<int64_t> ticks_;
  Comparison comparison_;
  std::string accepted_path_;
  std::string junit_path_;
  bool json_ = false;
  StatusLine status_;
  std::vector<JUnitTest> tests_;
  Score score_;
  AcceptedFindings accepted_;
  int64_t accepted_count_ = 0;
  int64_t fitted_count_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeReplayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace redstep
