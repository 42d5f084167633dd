#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/str_format.h"
#include "harness/campaign/interrupt.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/digest.h"
#include "harness/engines.h"
#include "harness/json_lines.h"
#include "harness/status_line.h"

namespace redstep {
namespace {

class Stopwatch {
 public:
  explicit Stopwatch(clockid_t clock) : clock_(clock) { Lap(); }

  // The seconds since the last lap.
  double Lap() {
    const double now = SecondsOn(clock_);
    return now - std::exchange(last_, now);
  }

 private:
  clockid_t clock_;
  double last_ = 0;
};

struct Measurement {
  std::string name;
  int64_t ticks = 0;
  double load_seconds = 0;
  double compile_seconds = 0;
  double run_seconds = 0;
  int64_t peak_rss_bytes = 0;
  int64_t lit_lamps = 0;
  double compiled_share = 0;
  std::string digest;
};

int64_t PeakResidentBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return int64_t{usage.ru_maxrss} * 1024;
}

void PrintJson(const Measurement& measured) {
  PrintJsonLine({{"name", measured.name},
                 {"ticks", measured.ticks},
                 {"load_seconds", measured.load_seconds},
                 {"compile_seconds", measured.compile_seconds},
                 {"run_seconds", measured.run_seconds},
                 {"peak_rss_bytes", measured.peak_rss_bytes},
                 {"lit_lamps", measured.lit_lamps},
                 {"compiled_share", measured.compiled_share},
                 {"digest", measured.digest}});
}

void Print(const Measurement& measured) {
  absl::PrintF(
      "%s: %d ticks in %.3f s, %.0f ticks/s (load %.3f s, compile %.3f s, %.1f%% compiled, peak %d "
      "MB), "
      "%d lamps lit, digest %s\n",
      measured.name, measured.ticks, measured.run_seconds,
      static_cast<double>(measured.ticks) / std::max(measured.run_seconds, 1e-9),
      measured.load_seconds, measured.compile_seconds, 100 * measured.compiled_share,
      measured.peak_rss_bytes / 1'000'000, measured.lit_lamps, measured.digest);
  std::fflush(stdout);
}

class BenchCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    arguments.Required("CASE", paths_, "Cases or schematics");
    DeclareTicks(arguments, ticks_);
    DeclareEngine(arguments, engine_);
  }

  absl::StatusOr<Exit> Run(bool json) override {
    StatusLine status;
    for (const std::string& path : paths_) {
      status.Show("timing " + path);
      auto simulator = MakeSimulator(engine_);
      if (!simulator.ok()) return simulator.status();
      const absl::StatusOr<Measurement> measured = Measure(path, **simulator);
      status.Clear();
      if (const Stop* stop = (*simulator)->stop()) {
        absl::FPrintF(stderr, "redstep: %s: %s\n", path, ToString(*stop));
        const bool failed =
            stop->kind == Stop::Kind::kEngineCrash || stop->kind == Stop::Kind::kEngineHang;
        return failed ? Exit::kDiffer : Exit::kBadInput;
      }
      if (!measured.ok()) return measured.status();
      if (json) {
        PrintJson(*measured);
      } else {
        Print(*measured);
      }
    }
    return Exit::kAgree;
  }

 private:
  absl::StatusOr<Measurement> Measure(const std::string& path, Simulator& simulator) const {
    // Another process's work does not show on our CPU clock.
    Stopwatch stopwatch(IsExternal(engine_) ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID);
    absl::StatusOr<Case> workload = OpenCase(path, ticks_);
    if (!workload.ok()) return workload.status();
    if (const auto unsupported = FindUnsupported(simulator.capabilities(), *workload)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s: the engine does not support: %s", path, *unsupported));
    }
    Measurement measured = {.name = workload->name, .ticks = TotalTicks(workload->steps)};
    // The hint is a step of the case, so that the plan holds.
    const Steps steps = workload->steps;
    workload->steps.insert(workload->steps.begin(), Hint::kCompile);
    simulator.Load(*workload, Plan::kWatchEnd);
    *workload = {};
    measured.load_seconds = stopwatch.Lap();
    simulator.Advise(Hint::kCompile);
    measured.compile_seconds = stopwatch.Lap();
    RunSteps(simulator, steps);
    measured.run_seconds = stopwatch.Lap();

    const Snapshot end = simulator.TakeSnapshot();
    // An outside engine may put its work off until it is looked at.
    if (IsExternal(engine_)) measured.run_seconds += stopwatch.Lap();
    const Statistics statistics = simulator.statistics();
    measured.peak_rss_bytes = PeakResidentBytes();
    measured.lit_lamps = std::ranges::count_if(end.blocks, [](const Cell& cell) {
      return cell.state.Is(Family::kLamp) && cell.state.Is(Property::kLit);
    });
    measured.compiled_share = static_cast<double>(statistics.compiled_ticks) /
                              static_cast<double>(std::max<int64_t>(statistics.scheduled_ticks, 1));
    measured.digest = absl::StrFormat("%016x", Digest(end));
    return measured;
  }

  std::vector<std::string> paths_;
  std::optional<int64_t> ticks_;
  std::string engine_ = "fast";
};

}  // namespace

std::unique_ptr<Command> MakeBenchCommand() { return std::make_unique<BenchCommand>(); }

}  // namespace redstep
