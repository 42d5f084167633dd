#include "harness/campaign/summary.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"

namespace redstep {
namespace {

constexpr size_t kLineWidth = 100;

double Ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double TicksPerSecond(const CampaignTotals& totals) {
  return Ratio(static_cast<double>(totals.compared_ticks), totals.seconds);
}

double CompiledShare(const CampaignTotals& totals) {
  return Ratio(static_cast<double>(totals.subject_statistics.compiled_ticks),
               static_cast<double>(totals.subject_statistics.scheduled_ticks));
}

TimeSplit Shares(const TimeSplit& split) {
  const double whole = split.generating + split.simulating + split.comparing;
  return {Ratio(split.generating, whole), Ratio(split.simulating, whole),
          Ratio(split.comparing, whole)};
}

std::string RulesText(const std::vector<std::string_view>& rules) {
  std::string text = rules.empty() ? "rules never reached: none" : "rules never reached:";
  for (const std::string_view rule : rules) {
    const size_t column = text.size() - (text.rfind('\n') + 1);
    absl::StrAppendFormat(&text, "%s %s", column + rule.size() >= kLineWidth ? "\n " : "", rule);
  }
  return text + "\n";
}

}  // namespace

std::string ProgressText(const CampaignTotals& totals) {
  return absl::StrFormat("%.0f s: %d cases, %.0f compared ticks a second, %d found", totals.seconds,
                         totals.cases, TicksPerSecond(totals), totals.findings);
}

std::string SummaryText(const CampaignTotals& totals, uint64_t seed) {
  std::string text = absl::StrFormat(
      "seed %d: %d case%s in %.1f s: %d passed, %d failed%s, %d skipped, %d stopped as not "
      "modelled\n",
      seed, totals.cases, totals.cases == 1 ? "" : "s", totals.seconds, totals.passed,
      totals.failed,
      totals.accepted > 0 ? absl::StrFormat(", %d failed as accepted", totals.accepted) : "",
      totals.skipped, totals.unmodelled);
  for (const auto& counts : {totals.failures, totals.reasons}) {
    for (const auto& [what, count] : counts) absl::StrAppendFormat(&text, "%8d  %s\n", count, what);
  }
  if (totals.findings < std::ssize(totals.failures)) {
    absl::StrAppendFormat(&text,
                          "saved %d of these %d signatures, as the rest are much alike; "
                          "--max-findings N saves up to N\n",
                          totals.findings, totals.failures.size());
  }
  absl::StrAppendFormat(&text, "compared ticks: %d, or %.0f a second\n", totals.compared_ticks,
                        TicksPerSecond(totals));
  if (const int64_t scheduled = totals.subject_statistics.scheduled_ticks; scheduled > 0) {
    absl::StrAppendFormat(&text, "compiled tier: %.1f%% of %d scheduled ticks\n",
                          100 * CompiledShare(totals), scheduled);
  }
  const TimeSplit shares = Shares(totals.split);
  absl::StrAppendFormat(&text, "time: %.0f%% generating, %.0f%% simulating, %.0f%% comparing\n",
                        100 * shares.generating, 100 * shares.simulating, 100 * shares.comparing);
  return text + RulesText(totals.rules_never_reached);
}

nlohmann::ordered_json SummaryJson(const CampaignTotals& totals, uint64_t seed) {
  const TimeSplit shares = Shares(totals.split);
  return {{"type", "summary"},
          {"seed", seed},
          {"cases", totals.cases},
          {"passed", totals.passed},
          {"failed", totals.failed},
          {"accepted", totals.accepted},
          {"skipped", totals.skipped},
          {"unmodelled", totals.unmodelled},
          {"findings", totals.findings},
          {"signatures", totals.failures},
          {"reasons", totals.reasons},
          {"digest", DigestText(totals.digest)},
          {"seconds", totals.seconds},
          {"cpu_seconds", totals.cpu_seconds},
          {"compared_ticks", totals.compared_ticks},
          {"compared_ticks_per_second", TicksPerSecond(totals)},
          {"scheduled_ticks", totals.subject_statistics.scheduled_ticks},
          {"compiled_share", CompiledShare(totals)},
          {"time_shares",
           {{"generating", shares.generating},
            {"simulating", shares.simulating},
            {"comparing", shares.comparing}}},
          {"rules_never_reached", totals.rules_never_reached}};
}

std::string DigestText(uint64_t digest) { return absl::StrFormat("%016x", digest); }

}  // namespace redstep
