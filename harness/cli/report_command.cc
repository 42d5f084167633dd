#include "absl/strings/str_format.h"
#include "corpus/formats/case_json.h"
#include "corpus/formats/files.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/script.h"
#include "harness/replay.h"
#include "harness/report/html_report.h"

namespace redstep {
namespace {

class ReportCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    script_.Declare(arguments);
    arguments.Required("-o,--output", output_, "The HTML file to write");
    DeclareComparison(arguments, comparison_);
    arguments.Text("--around", around_, "Show the part of a large build around this x,y,z");
  }

  absl::StatusOr<Exit> Run(bool json) override {
    if (absl::Status status = script_.CheckOutput(output_); !status.ok()) return status;
    std::optional<Pos> focus;
    if (!around_.empty()) {
      const absl::StatusOr<Pos> pos = ParsePosOption("--around", around_);
      if (!pos.ok()) return pos.status();
      focus = *pos;
    }
    const absl::StatusOr<Capabilities> common = CommonCapabilities(comparison_);
    if (!common.ok()) return common.status();
    const absl::StatusOr<Case> test_case = script_.Open();
    if (!test_case.ok()) return test_case.status();

    const absl::StatusOr<Replayed> replayed = Replayer(comparison_, *common).Replay(*test_case);
    if (!replayed.ok()) return replayed.status();
    const Verdict& verdict = replayed->verdict;
    if (verdict.skipped) {
      return absl::InvalidArgumentError(script_.path() + ": skipped: " + *verdict.skipped);
    }
    const absl::StatusOr<std::string> page =
        HtmlReport(replayed->fitted ? *replayed->fitted : *test_case, verdict, comparison_, focus);
    if (!page.ok()) return page.status();
    if (absl::Status status = ReplaceFile(output_, *page); !status.ok()) return status;

    Print(verdict, json);
    if (verdict.finding) return Exit::kDiffer;
    if (verdict.passed()) return Exit::kAgree;
    return absl::InvalidArgumentError(script_.path() + ": " + ToString(*verdict.stop));
  }

 private:
  void Print(const Verdict& verdict, bool json) const {
    if (json) {
      absl::PrintF("{\"type\":\"report\",\"path\":%s,\"signature\":%s}\n", JsonString(output_),
                   verdict.finding ? JsonString(Signature(*verdict.finding)) : "null");
    } else {
      absl::PrintF("%swrote %s\n",
                   verdict.finding ? Describe(*verdict.finding, comparison_) : "the sides agree\n",
                   output_);
    }
  }

  Script script_;
  std::string output_;
  std::string around_;
  Comparison comparison_;
};

}  // namespace

std::unique_ptr<Command> MakeReportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace redstep
