#include <algorithm>
#include <cstdio>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "corpus/formats/case_json.h"
#include "harness/audit/audit.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/script.h"
#include "harness/engines.h"
#include "harness/report/wording.h"

namespace redstep {
namespace {

std::string_view Truth(bool value) { return value ? "true" : "false"; }

std::string SettingJson(const Setting& setting) {
  return absl::StrFormat(
      "{\"origin\":%s,\"mirrored\":%s,\"quarter_turns\":%d,\"controller\":\"%s\",\"seed\":%d}",
      JsonText(setting.origin), Truth(setting.transform.mirrored), setting.transform.quarter_turns,
      Name(setting.controller), setting.seed);
}

void PrintAsJson(const Setting& usual, const FactorAudit& result) {
  std::string example = "null";
  if (const std::optional<Departure>& departure = result.example) {
    example = absl::StrFormat(
        "{\"settings\":[%s,%s],\"tick\":%d,\"pos\":%s,\"blocks\":[%s,%s],\"ends_alike\":%s}",
        SettingJson(usual), SettingJson(departure->setting), departure->tick,
        JsonText(departure->pos), JsonString(departure->usual), JsonString(departure->other),
        Truth(departure->ends_alike));
  }
  absl::PrintF(
      "{\"type\":\"factor\",\"factor\":\"%s\",\"depends\":%s,\"tried\":%d,\"differing\":%d,"
      "\"ending_differently\":%d,\"example\":%s}\n",
      Name(result.factor), Truth(result.depends()), result.tried, result.differing,
      result.ending_differently, example);
}

void PrintAsText(const Setting& usual, const FactorAudit& result) {
  constexpr std::array<const char*, kFactors.size()> kOthers = {
      "other origins", "turned or mirrored copies", "runs with another controller or seed"};
  const char* others = kOthers[static_cast<int>(result.factor)];
  if (!result.example) {
    absl::PrintF("%s: alike in all %d %s\n", Name(result.factor), result.tried, others);
    return;
  }
  absl::PrintF("%s: %d of %d %s differ, %s\n", Name(result.factor), result.differing, result.tried,
               others,
               result.ending_differently == 0
                   ? "but all end alike"
                   : absl::StrFormat("and %d end differently", result.ending_differently));
  if (result.explained_by_location) {
    absl::PrintF("  each goes as the build does at some other origin, so location explains it\n");
    return;
  }
  const Departure& departure = *result.example;
  const std::string first = ToString(usual, result.factor) + ":";
  const std::string second = ToString(departure.setting, result.factor) + ":";
  const int width = static_cast<int>(std::max(first.size(), second.size()));
  absl::PrintF("  these two first differ at tick %d, position %s, and end %s\n", departure.tick,
               ToString(departure.pos), departure.ends_alike ? "alike" : "differently");
  absl::PrintF("    %-*s %s\n    %-*s %s\n", width, first, departure.usual, width, second,
               departure.other);
}

class AuditCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    script_.Declare(arguments);
    DeclareEngine(arguments, engine_);
    arguments.Number("--origins", origins_, 1, 1'000'000, "How many other origins to try");
    arguments.Number("--seeds", seeds_, 1, 1'000'000,
                     "How many seeds to try under the experimental controller");
  }

  absl::StatusOr<Exit> Run(bool json) override {
    const auto simulator = MakeSimulator(engine_);
    if (!simulator.ok()) return simulator.status();
    const absl::StatusOr<Case> test_case = script_.Open();
    if (!test_case.ok()) return test_case.status();
    const absl::StatusOr<Audit> audit =
        RunAudit(*test_case, **simulator, {static_cast<int>(*origins_), static_cast<int>(*seeds_)});
    if (!audit.ok()) return InCase(std::string(audit.status().message()));

    std::vector<std::string> causes;
    for (const FactorAudit& result : audit->factors) {
      if (result.depends()) causes.emplace_back(Name(result.factor));
    }
    if (causes.empty() && audit->changes == 0) {
      return InCase("nothing was checked: no watched block ever changes; work it with --use");
    }
    for (const FactorAudit& result : audit->factors) {
      (json ? PrintAsJson : PrintAsText)(audit->usual, result);
    }
    if (json) {
      for (std::string& cause : causes) cause = JsonString(cause);
      absl::PrintF("{\"type\":\"summary\",\"depends_on\":[%s]}\n", absl::StrJoin(causes, ","));
    } else {
      absl::PrintF("over %s, it depends on: %s\n", Counted(TotalTicks(test_case->steps), "tick"),
                   causes.empty() ? "nothing" : absl::StrJoin(causes, ", "));
    }
    return causes.empty() ? Exit::kAgree : Exit::kDiffer;
  }

 private:
  absl::Status InCase(const std::string& message) const {
    return absl::InvalidArgumentError(script_.path() + ": " + message);
  }

  Script script_;
  std::string engine_ = "fast";
  std::optional<int64_t> origins_ = AuditOptions{}.origins;
  std::optional<int64_t> seeds_ = AuditOptions{}.seeds;
};

}  // namespace

std::unique_ptr<Command> MakeAuditCommand() { return std::make_unique<AuditCommand>(); }

}  // namespace redstep
