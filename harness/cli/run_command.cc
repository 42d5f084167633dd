#include <cstdio>

#include "absl/strings/str_format.h"
#include "corpus/formats/files.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/script.h"
#include "harness/engines.h"
#include "harness/report/timeline.h"

namespace redstep {
namespace {

class RunCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    script_.Declare(arguments);
    DeclareEngine(arguments, engine_);
    arguments.Texts("--watch", watched_, "Show only the blocks at these x,y,z, with waveforms");
    arguments.Text("--vcd", vcd_path_, "Write the waveforms to this file, for GTKWave or Surfer");
  }

  absl::StatusOr<Exit> Run(bool json) override {
    if (absl::Status status = script_.CheckOutput(vcd_path_); !status.ok()) return status;
    TimelineOptions options = {.json = json, .keep_waveforms = !vcd_path_.empty()};
    for (const std::string& text : watched_) {
      const absl::StatusOr<Pos> pos = ParsePosOption("--watch", text);
      if (!pos.ok()) return pos.status();
      options.watched.insert(*pos);
    }
    const auto simulator = MakeSimulator(engine_);
    if (!simulator.ok()) return simulator.status();
    const absl::StatusOr<Case> test_case = script_.Open();
    if (!test_case.ok()) return test_case.status();
    if (absl::Status status = CheckSupported(**simulator, *test_case); !status.ok()) return status;

    const Waveforms waveforms = PrintTimeline(*test_case, **simulator, options);
    std::fflush(stdout);
    if (!vcd_path_.empty()) {
      if (absl::Status status = ReplaceFile(vcd_path_, waveforms.Vcd()); !status.ok())
        return status;
    }
    const Stop* stop = (*simulator)->stop();
    if (stop == nullptr) return Exit::kAgree;
    absl::FPrintF(stderr, "redstep: %s: %s\n", script_.path(), ToString(*stop));
    const bool engine_failed =
        stop->kind == Stop::Kind::kEngineCrash || stop->kind == Stop::Kind::kEngineHang;
    return engine_failed ? Exit::kDiffer : Exit::kBadInput;
  }

 private:
  Script script_;
  std::string engine_ = "fast";
  std::vector<std::string> watched_;
  std::string vcd_path_;
};

}  // namespace

std::unique_ptr<Command> MakeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace redstep
