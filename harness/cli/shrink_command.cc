#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/files.h"
#include "corpus/store/store.h"
#include "harness/campaign/reduce.h"
#include "harness/campaign/repro_report.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/json_lines.h"
#include "harness/report/explain.h"
#include "harness/status_line.h"

namespace redstep {
namespace {

class ShrinkCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    arguments.Required("CASE", path_, "A failing case or schematic");
    arguments.Required("-o,--output", output_, "The case file to write");
    arguments.Seconds("--time", seconds_, "Write the best so far after this long");
    arguments.Flag("--verbose", verbose_, "Report each gain and the pass that made it");
    DeclareTicks(arguments, ticks_);
    DeclareComparison(arguments, comparison_);
    arguments.Texts("COMMAND", command_,
                    "After --: a program that judges in place of the engines. It gets a case's "
                    "path, at {} or last, and exits 0 if the case is still of interest");
  }

  absl::StatusOr<Exit> Run(bool json) override {
    std::error_code ignored;
    if (std::filesystem::equivalent(path_, output_, ignored)) {
      return absl::InvalidArgumentError(output_ +
                                        ": this is the case itself; give -o another file");
    }
    if (absl::Status status = CheckWritableFile(output_); !status.ok()) return status;
    const absl::StatusOr<Case> test_case = OpenCase(path_, ticks_);
    if (!test_case.ok()) return test_case.status();

    CatchInterrupts();
    const ReduceOptions options = {Deadline(seconds_), std::bind_front(&ShrinkCommand::Show, this)};
    const absl::Status status = command_.empty() ? ByEngines(*test_case, options, json)
                                                 : ByCommand(*test_case, options, json);
    status_.Clear();
    if (!status.ok()) return status;
    return Exit::kAgree;
  }

 private:
  void Show(const Case& best, std::string_view pass) {
    if (!verbose_ && !status_.Due()) return;
    const std::string text = absl::StrFormat("%.1f s: %s, %d ticks, by %s", WallSeconds() - began_,
                                             SizeText(best), TotalTicks(best.steps), pass);
    verbose_ ? void(absl::FPrintF(stderr, "%s\n", text)) : status_.Show(text);
  }

  absl::Status Explained(const absl::Status& error) const {
    if (!absl::IsFailedPrecondition(error) && !absl::IsCancelled(error)) return error;
    return absl::InvalidArgumentError(
        absl::StrFormat("%s: nothing to shrink: %s", path_, error.message()));
  }

  absl::Status Write(const Case& shrunk) {
    status_.Clear();
    const absl::Status written = ReplaceFile(output_, CaseText(shrunk));
    return written.ok() ? written : Rescue(shrunk, written);
  }

  absl::Status ByEngines(const Case& test_case, const ReduceOptions& options, bool json) {
    const absl::StatusOr<Repro> repro = ReduceCase(ContestOf(comparison_), test_case, options);
    if (!repro.ok()) return Explained(repro.status());
    if (absl::Status status = Write(repro->reduced.test_case); !status.ok()) return status;
    if (json) {
      PrintJsonLine(ReproJson(*repro, comparison_, output_));
    } else {
      absl::PrintF("%s", ReproText(*repro, comparison_, output_, WantsColour()));
    }
    return absl::OkStatus();
  }

  absl::Status ByCommand(const Case& test_case, const ReduceOptions& options, bool json) {
    const absl::StatusOr<Reduced> reduced = ReduceByCommand(command_, test_case, options);
    if (!reduced.ok()) return Explained(reduced.status());
    if (absl::Status status = Write(reduced->test_case); !status.ok()) return status;
    if (json) {
      nlohmann::ordered_json line = {{"type", "shrunk"}, {"path", output_}};
      line.update(ReductionJson(*reduced));
      PrintJsonLine(line);
    } else {
      absl::PrintF("%s: %s\n", output_, ReductionText(*reduced));
    }
    return absl::OkStatus();
  }

  std::string path_;
  std::string output_;
  std::optional<double> seconds_;
  bool verbose_ = false;
  std::optional<int64_t> ticks_;
  Comparison comparison_;
  std::vector<std::string> command_;
  const double began_ = WallSeconds();
  StatusLine status_;
};

}  // namespace

std::unique_ptr<Command> MakeShrinkCommand() { return std::make_unique<ShrinkCommand>(); }

}  // namespace redstep
