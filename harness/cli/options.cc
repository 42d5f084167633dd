#include "harness/cli/options.h"

#include <cstdio>
#include <vector>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/case_json.h"
#include "harness/replay.h"

namespace redstep {

void DeclareEngine(Arguments& arguments, std::string& engine) {
  arguments.Text("--engine", engine, "The engine: fast, model, faulty:NAME or exec:COMMAND");
}

void DeclareComparison(Arguments& arguments, Comparison& comparison) {
  DeclareEngine(arguments, comparison.engine);
  arguments.Text("--against", comparison.against, "The engine that is trusted");
  arguments.Choice("--strictness", comparison.strictness,
                   {kStrictnessLevels.begin(), kStrictnessLevels.end()},
                   "Compare all that both sides show, block states only, or those only in cases "
                   "that do not depend on wire update order or burnout");
}

void DeclareAccepted(Arguments& arguments, std::string& path) {
  arguments.Text("--accepted", path, "A file of known findings, which then do not fail the run");
}

void DeclareTicks(Arguments& arguments, std::optional<int64_t>& ticks) {
  arguments.Number("--ticks", ticks, 0, 1'000'000'000,
                   "Run this many game ticks: cut the steps short, or wait on after them");
}

absl::Status ReportOutdated(const AcceptedFindings& accepted, const Comparison& comparison,
                            bool json) {
  if (accepted.empty()) return absl::OkStatus();
  const absl::StatusOr<Capabilities> common = CommonCapabilities(comparison);
  if (!common.ok()) return common.status();
  Replayer replayer(comparison, *common);
  const auto messages = accepted.FindOutdated([&](const Case& example) -> absl::StatusOr<Verdict> {
    const absl::StatusOr<Replayed> replayed = replayer.Replay(example);
    if (!replayed.ok()) return replayed.status();
    return replayed->verdict;
  });
  if (!messages.ok()) return messages.status();
  for (const std::string& message : *messages) {
    if (json) {
      absl::PrintF("{\"type\":\"outdated\",\"message\":%s}\n", JsonString(message));
    } else {
      absl::PrintF("%s\n", message);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Case> OpenCase(const std::string& path, std::optional<int64_t> ticks) {
  std::vector<std::string> notes;
  absl::StatusOr<Case> read = ReadCase(path, &notes);
  for (const std::string& note : notes) absl::FPrintF(stderr, "redstep: %s\n", note);
  if (read.ok() && ticks) read->steps = WithTotalTicks(read->steps, *ticks);
  return read;
}

}  // namespace redstep
