#include "harness/campaign/repro_report.h"

#include <array>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_json.h"
#include "generators/shrink/order.h"
#include "harness/json_lines.h"
#include "harness/report/explain.h"

namespace redstep {

std::string SizeText(const Case& test_case) {
  const int64_t blocks = BlockCount(test_case);
  const int64_t steps = StepCount(test_case.steps);
  return absl::StrFormat("%d block%s, %d step%s", blocks, blocks == 1 ? "" : "s", steps,
                         steps == 1 ? "" : "s");
}

std::string ReductionText(const Reduced& reduced) {
  const std::string size = SizeText(reduced.test_case);
  switch (reduced.reduction) {
    case Reduction::kFinished:
      return absl::StrFormat("shrunk to %s in %.1f s", size, reduced.seconds);
    case Reduction::kStopped:
      return absl::StrFormat("shrinking stopped at %s; `redstep shrink` can take it further", size);
    case Reduction::kFickle:
      break;
  }
  return absl::StrFormat(
      "not shrunk (%s): a second run gave a different answer. The engine may keep something from "
      "one "
      "case to the next, or act at random",
      size);
}

nlohmann::ordered_json ReductionJson(const Reduced& reduced) {
  constexpr std::array<const char*, 3> kReductions = {"finished", "stopped", "fickle"};
  return {{"blocks", BlockCount(reduced.test_case)},
          {"steps", StepCount(reduced.test_case.steps)},
          {"shrinking", kReductions[static_cast<int>(reduced.reduction)]},
          {"tries", reduced.tries},
          {"seconds_to_shrink", reduced.seconds},
          {"cpu_seconds_to_shrink", reduced.cpu_seconds}};
}

std::string ReproText(const Repro& repro, const Comparison& comparison, const std::string& path,
                      bool colour) {
  return absl::StrFormat("%s%s%s\nreplay: %s\n", Describe(repro.finding, comparison),
                         Explain(repro.reduced.test_case, repro.finding, colour),
                         ReductionText(repro.reduced), CommandToReplay(comparison, path));
}

nlohmann::ordered_json ReproJson(const Repro& repro, const Comparison& comparison,
                                 const std::string& path) {
  nlohmann::ordered_json json = {{"type", "finding"}, {"path", path}};
  json.update(FindingJson(repro.finding));
  json.update(ReductionJson(repro.reduced));
  json["replay"] = CommandToReplay(comparison, path);
  return json;
}

absl::Status Rescue(const Case& test_case, const absl::Status& error) {
  absl::FPrintF(stderr, "%s\n", JsonText(test_case));
  return {error.code(), absl::StrFormat("%s. The case that was not saved is printed above, on a "
                                        "line of its own",
                                        error.message())};
}

}  // namespace redstep
