#include <sched.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <random>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/files.h"
#include "corpus/store/store.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/repro_report.h"
#include "harness/campaign/summary.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/json_lines.h"
#include "harness/junit.h"
#include "harness/report/explain.h"
#include "harness/status_line.h"

namespace redstep {
namespace {

constexpr double kUsualSeconds = 10;
constexpr int64_t kMostCases = int64_t{1} << 60;
// Feedback keeps copies of the cases, which is too dear for a large build.
constexpr size_t kMostBlocksForFeedback = 20'000;

// Those that this process may run on, as a container or a job scheduler allots them.
int CoreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

absl::StatusOr<Shard> ParseShard(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, '/');
  int32_t number = 0;
  int32_t count = 0;
  if (parts.size() != 2 || !absl::SimpleAtoi(parts[0], &number) ||
      !absl::SimpleAtoi(parts[1], &count) || count < 1 || number < 0 || number > count) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "--shard: found \"%s\"; use I/N, with I from 1 to N or from 0 to N-1, such as 2/4", text));
  }
  return Shard{number % count, count};
}

const char* ResultOf(const Verdict& verdict) {
  if (verdict.finding) return "failed";
  if (verdict.skipped) return "skipped";
  return verdict.passed() ? "passed" : "unmodelled";
}

class FuzzCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    arguments.Seed("--seed", seed_, "A number, or text such as a commit hash (default: random)");
    arguments.Seconds("--time", seconds_, "Search for this long (default: 10s, unless --cases)");
    arguments.Number("--cases", cases_, 1, kMostCases, "Run this many, over all shards together");
    arguments.Number("--max-findings", max_findings_, 1, kMostCases,
                     "Save every signature, and stop after this many");
    arguments.Number("--jobs", jobs_, 1, 1024, "Worker processes (default: one for each core)");
    arguments.Text("--shard", shard_, "I/N: run only this share of the cases");
    arguments.Flag("--no-feedback", no_feedback_, "Let each case depend on its index alone");
    arguments.Choice("--controller", controller_, {"default", "experimental", "both"},
                     "The wire controllers to test");
    arguments.Choice("--strategy", strategy_, {"swarm", "uniform", "exhaustive"},
                     "Working circuits, uniformly random ones, or every tiny one");
    arguments.Texts("--from", from_, "Start from these cases, schematics or folders");
    arguments.Text("--corpus", corpus_, "The folder for findings");
    arguments.Seconds("--shrink-time", shrink_seconds_, "The most for each finding (default: 5m)");
    arguments.Flag("--no-shrink", no_shrink_, "Save findings as they were found");
    arguments.Flag("--list-cases", list_cases_, "Print each case's index, digest and result");
    arguments.Text("--junit", junit_path_, "Also write the results to this file as JUnit XML");
    DeclareComparison(arguments, comparison_);
    DeclareAccepted(arguments, accepted_path_);
  }

  absl::StatusOr<Exit> Run(bool json) override {
    json_ = json;
    // Short, so that it is easy to type and survives any JSON reader.
    if (!seed_) seed_ = std::random_device()();
    auto accepted = AcceptedFindings::Read(accepted_path_);
    if (!accepted.ok()) return accepted.status();
    accepted_ = *std::move(accepted);
    const absl::StatusOr<CampaignOptions> options = Options();
    if (!options.ok()) return options.status();
    if (absl::Status status = CheckWritable(corpus_); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s; name another folder for findings with --corpus", status.message()));
    }
    if (!junit_path_.empty()) {
      if (absl::Status status = CheckWritableFile(junit_path_); !status.ok()) return status;
    }
    absl::FPrintF(stderr, "fuzzing %s against %s with seed %d, %d at a time\n", comparison_.engine,
                  comparison_.against, *seed_, options->jobs);

    CatchInterrupts();
    CampaignListener listener = {
        .on_discovery = [this](Discovery discovery) { return Save(std::move(discovery)); },
        .on_progress =
            [this](const CampaignTotals& totals) {
              if (status_.Due()) status_.Show(ProgressText(totals));
            }};
    if (list_cases_) listener.on_case = std::bind_front(&FuzzCommand::PrintCase, this);
    const absl::StatusOr<CampaignTotals> totals = RunCampaign(*options, listener);
    status_.Clear();
    if (!totals.ok()) return totals.status();
    if (!Interrupted()) {
      if (absl::Status status = ReportOutdated(accepted_, comparison_, json); !status.ok()) {
        return status;
      }
    }
    return Conclude(*totals);
  }

 private:
  absl::StatusOr<CampaignOptions> Options() const {
    const absl::StatusOr<Shard> shard = ParseShard(shard_);
    if (!shard.ok()) return shard.status();
    const absl::StatusOr<Generator> generator = MakeGenerator();
    if (!generator.ok()) return generator.status();
    absl::StatusOr<std::vector<Case>> starts = ReadStarts();
    if (!starts.ok()) return starts.status();
    const bool feedback = !no_feedback_ && std::ranges::all_of(*starts, [](const Case& start) {
      return start.world.blocks.size() <= kMostBlocksForFeedback;
    });
    CampaignOptions options = {
        .contest = ContestOf(comparison_),
        .generator = *generator,
        .explorer = {.seed = *seed_,
                     .feedback = feedback,
                     .starts = std::make_shared<std::vector<Case>>(*std::move(starts))},
        .shard = *shard,
        .cases = cases_,
        .seconds = cases_ ? seconds_ : seconds_.value_or(kUsualSeconds),
        .max_findings = max_findings_,
        .every_signature = max_findings_ || !accepted_path_.empty(),
        .jobs = static_cast<int>(jobs_.value_or(CoreCount())),
        .accepted = accepted_};
    options.shrink_seconds = no_shrink_ ? 0 : shrink_seconds_.value_or(options.shrink_seconds);
    return options;
  }

  absl::StatusOr<Generator> MakeGenerator() const {
    absl::StatusOr<Capabilities> capabilities = CommonCapabilities(comparison_);
    if (!capabilities.ok()) return capabilities.status();
    if (controller_ != "both") {
      const Controller chosen =
          controller_ == "default" ? Controller::kDefault : Controller::kExperimental;
      if (!capabilities->controllers.Has(chosen)) {
        return absl::InvalidArgumentError("--controller: an engine lacks the " + controller_ +
                                          " one");
      }
      capabilities->controllers = {chosen};
    }
    const Strategy strategy = strategy_ == "swarm"     ? Strategy::kSwarm
                              : strategy_ == "uniform" ? Strategy::kUniform
                                                       : Strategy::kExhaustive;
    if (strategy != Strategy::kSwarm && !from_.empty()) {
      return absl::InvalidArgumentError("--from makes its own cases: leave out --strategy");
    }
    return Generator::Create({*std::move(capabilities), strategy});
  }

  absl::StatusOr<std::vector<Case>> ReadStarts() const {
    const auto files = FindCaseFiles(from_);
    if (!files.ok()) return files.status();
    if (!from_.empty() && files->empty()) {
      return absl::InvalidArgumentError("--from: no case or schematic was found");
    }
    std::vector<Case> starts;
    for (const std::filesystem::path& file : *files) {
      absl::StatusOr<Case> start = OpenCase(file);
      if (!start.ok()) return start.status();
      starts.push_back(*std::move(start));
    }
    return starts;
  }

  void PrintCase(uint64_t index, uint64_t digest, const Verdict& verdict) {
    status_.Clear();
    if (json_) {
      PrintJsonLine({{"type", "case"},
                     {"index", index},
                     {"digest", DigestText(digest)},
                     {"result", ResultOf(verdict)}});
    } else {
      absl::PrintF("case %d %s %s\n", index, DigestText(digest), ResultOf(verdict));
    }
  }

  absl::Status Save(Discovery discovery) {
    status_.Clear();
    Repro& repro = discovery.repro;
    Case& test_case = repro.reduced.test_case;
    const std::string signature = Signature(repro.finding);
    Label(test_case, signature,
          absl::StrFormat("%s against %s, seed %d, case %d", comparison_.engine,
                          comparison_.against, *seed_, discovery.index));
    const absl::StatusOr<Stored> stored = CaseStore(corpus_).Add(test_case);
    if (!stored.ok()) return Rescue(test_case, stored.status());

    std::string text =
        ReproText(repro, comparison_, stored->path, WantsColour() && junit_path_.empty());
    if (!accepted_path_.empty()) {
      text += "accept: " + accepted_.LineFor(repro.finding, stored->path) + "\n";
    }
    tests_.push_back({.name = signature,
                      .result = JUnitTest::Result::kFailed,
                      .message = stored->path,
                      .details = text,
                      .seconds = repro.reduced.seconds});
    if (json_) {
      nlohmann::ordered_json line = ReproJson(repro, comparison_, stored->path);
      line.update({{"index", discovery.index},
                   {"cases_to_find", discovery.cases_to_find},
                   {"seconds_to_find", discovery.seconds_to_find},
                   {"cpu_seconds_to_find", discovery.cpu_seconds_to_find}});
      PrintJsonLine(line);
    } else {
      absl::PrintF("FOUND %s in case %d, after %.1f s\n%s\n", signature, discovery.index,
                   discovery.seconds_to_find, text);
      std::fflush(stdout);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Exit> Conclude(const CampaignTotals& totals) {
    const std::string summary = SummaryText(totals, *seed_);
    json_ ? PrintJsonLine(SummaryJson(totals, *seed_)) : void(absl::PrintF("%s", summary));
    const bool checked_nothing = totals.passed + totals.failed + totals.accepted == 0;
    const std::string complaint = "nothing was checked: no case ran to its end";
    if (!junit_path_.empty()) {
      tests_.push_back(
          {.name = absl::StrFormat("seed %d, shard %s", *seed_, shard_),
           .result = checked_nothing ? JUnitTest::Result::kError : JUnitTest::Result::kPassed,
           .message = checked_nothing ? complaint : "",
           .details = summary,
           .seconds = totals.seconds});
      const absl::Status written = ReplaceFile(junit_path_, JUnitText("redstep fuzz", tests_));
      if (!written.ok()) return written;
    }
    if (checked_nothing) return absl::InvalidArgumentError(complaint);
    return totals.failed > 0 ? Exit::kDiffer : Exit::kAgree;
  }

  std::optional<uint64_t> seed_;
  std::optional<double> seconds_;
  std::optional<int64_t> cases_;
  std::optional<int64_t> max_findings_;
  std::optional<int64_t> jobs_;
  std::string shard_ = "1/1";
  bool no_feedback_ = false;
  std::string controller_ = "both";
  std::string strategy_ = "swarm";
  std::vector<std::string> from_;
  std::string corpus_ = "findings";
  std::optional<double> shrink_seconds_;
  bool no_shrink_ = false;
  bool list_cases_ = false;
  std::string junit_path_;
  Comparison comparison_;
  std::string accepted_path_;
  AcceptedFindings accepted_;
  bool json_ = false;
  StatusLine status_;
  std::vector<JUnitTest> tests_;
};

}  // namespace

std::unique_ptr<Command> MakeFuzzCommand() { return std::make_unique<FuzzCommand>(); }

}  // namespace redstep
