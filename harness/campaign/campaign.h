#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "generators/explorer.h"
#include "generators/generator.h"
#include "harness/campaign/contestants.h"
#include "harness/campaign/reduce.h"
#include "harness/protocol/accepted_findings.h"

// Generates, judges and shrinks cases on several cores (docs/campaigns.md).

namespace redstep {

// The cases whose index leaves this remainder.
struct Shard {
  int64_t remainder = 0;
  int64_t count = 1;
};

struct CampaignOptions {
  Contest contest;  // Its relations are checked on a share of the cases.
  Generator generator;
  ExplorerOptions explorer;
  Shard shard;
  // It ends at the first of these. The cases are those of all shards together.
  std::optional<int64_t> cases;
  std::optional<double> seconds;
  std::optional<int64_t> max_findings;
  // One fault shows in many kinds of block. Unless this is set, only the first few
  // signatures for each check and part of the state are handed over.
  bool every_signature = false;
  int jobs = 1;
  double shrink_seconds = 300;  // For each finding.
  // These are counted, but neither shrunk nor handed over.
  AcceptedFindings accepted;
};

// Wall seconds, summed over the workers.
struct TimeSplit {
  double generating = 0;
  double simulating = 0;
  double comparing = 0;
};

struct CampaignTotals {
  int64_t cases = 0;
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t accepted = 0;
  int64_t skipped = 0;
  int64_t unmodelled = 0;
  std::map<std::string, int64_t> failures;  // By signature.
  std::map<std::string, int64_t> reasons;   // For the accepted, skipped and unmodelled.
  int64_t findings = 0;                     // The signatures that were handed over.
  int64_t compared_ticks = 0;
  Statistics subject_statistics;
  // The sum of the cases' digests, so that those of shards add up.
  uint64_t digest = 0;
  double seconds = 0;
  double cpu_seconds = 0;  // Of running the cases, without shrinking.
  TimeSplit split;
  std::vector<std::string_view> rules_never_reached;
};

// The first case with its signature.
struct Discovery {
  Repro repro;
  uint64_t index = 0;
  int64_t cases_to_find = 0;
  double seconds_to_find = 0;
  double cpu_seconds_to_find = 0;
};

// Any of them may be empty.
struct CampaignListener {
  // In the order of the indices.
  std::function<void(uint64_t index, uint64_t digest, const Verdict&)> on_case;
  // An error ends the search. Findings that are already made still come.
  std::function<absl::Status(Discovery)> on_discovery;
  std::function<void(const CampaignTotals&)> on_progress;
};

// Given `cases`, the cases, verdicts and findings do not depend on `jobs`.
// After Ctrl-C it hands over its findings as far as they are shrunk, and returns.
absl::StatusOr<CampaignTotals> RunCampaign(const CampaignOptions& options,
                                           const CampaignListener& listener);

}  // namespace redstep
