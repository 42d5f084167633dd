#include "harness/campaign/campaign.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <memory>
#include <utility>

#include "absl/strings/str_format.h"
#include "harness/campaign/campaign_service.h"
#include "harness/campaign/isolated_judge.h"
#include "harness/digest.h"

namespace redstep {
namespace {

// A batch of turns should take about this long.
constexpr double kBatchSeconds = 0.02;
// How long a case may run on once the search is over.
constexpr double kGraceSeconds = 0.5;
constexpr size_t kMostReasons = 20;
constexpr int kFindingsOfAKind = 3;

// A turn that has run.
struct Outcome {
  Result result;
  uint64_t digest = 0;
  double cpu_seconds = 0;
  std::string packed_case;  // Only if it failed or is to be learnt from.
};

// A worker and what it has been asked.
struct Slot {
  explicit Slot(Worker::ServiceFactory make_service) : worker(std::move(make_service)) {}

  Worker worker;
  // The turns that it still owes. After a death they stay with this slot,
  // since the other workers may have learnt too much to run them.
  int64_t first = 0;
  int64_t end = 0;
  int64_t batch = 1;
  int64_t taught = 0;  // It has the lessons of all turns before this one.
  double cpu_before = 0;
  double sent_at = 0;
  std::optional<Discovery> shrinking;
};

int64_t TurnCount(const CampaignOptions& options) {
  constexpr int64_t kEndless = std::numeric_limits<int64_t>::max() / 2;
  const auto cases = static_cast<int64_t>(std::min<uint64_t>(
      options.cases.value_or(kEndless), options.generator.CaseCount().value_or(kEndless)));
  return (cases - options.shard.remainder + options.shard.count - 1) / options.shard.count;
}

void CountReason(const std::string& reason, CampaignTotals& totals) {
  const bool has_room = totals.reasons.size() < kMostReasons || totals.reasons.contains(reason);
  ++totals.reasons[has_room ? reason : "other reasons"];
}

void Count(const Outcome& outcome, bool is_accepted, CampaignTotals& totals) {
  const Verdict& verdict = outcome.result.verdict;
  ++totals.cases;
  if (is_accepted) {
    ++totals.accepted;
    CountReason("accepted: " + Signature(*verdict.finding), totals);
  } else if (verdict.finding) {
    ++totals.failed;
  } else if (verdict.passed()) {
    ++totals.passed;
  } else if (verdict.skipped) {
    ++totals.skipped;
    CountReason("skipped: " + *verdict.skipped, totals);
  } else {
    ++totals.unmodelled;
    CountReason(
        absl::StrFormat("not modelled: %s %s", verdict.stop->block.name(), verdict.stop->reason),
        totals);
  }
  totals.compared_ticks += verdict.compared_ticks;
  totals.subject_statistics.scheduled_ticks += verdict.subject_statistics.scheduled_ticks;
  totals.subject_statistics.compiled_ticks += verdict.subject_statistics.compiled_ticks;
  totals.digest += outcome.digest;
  totals.cpu_seconds += outcome.cpu_seconds;
  totals.split.generating += outcome.result.split.generating;
  totals.split.simulating += outcome.result.split.simulating;
  totals.split.comparing += outcome.result.split.comparing;
}

class Campaign {
 public:
  Campaign(const CampaignOptions& options, const CampaignListener& listener)
      : options_(options),
        listener_(listener),
        deadline_(options.seconds),
        turns_(TurnCount(options)),
        explorer_(options.generator, options.explorer) {
    for (int job = 0; job < options.jobs; ++job) {
      workers_.push_back(&slots_
                              .emplace_back([this](Heartbeat& heartbeat) {
                                return MakeCampaignService(options_, deadline_, explorer_,
                                                           heartbeat);
                              })
                              .worker);
    }
  }

  absl::StatusOr<CampaignTotals> Run() {
    while (!IsSearchOver()) Pump();
    const double searched = Elapsed();
    const auto runs_cases = [](const Slot& slot) { return slot.worker.busy() && !slot.shrinking; };
    while (std::ranges::any_of(slots_, runs_cases) && Elapsed() < searched + kGraceSeconds) Pump();
    for (Slot& slot : slots_) {
      if (runs_cases(slot)) CollectTurns(slot, {.records = slot.worker.Abandon()});
    }
    // When time is up there are gaps among the turns that have run.
    while (!outcomes_.empty() && !HasEnoughFindings()) MergeFirst();
    while (!unshrunk_.empty() || std::ranges::any_of(workers_, &Worker::busy)) Pump();
    if (!error_.ok()) return error_;

    LearnUpTo(merged_);
    totals_.rules_never_reached = explorer_.coverage().RulesNeverReached();
    totals_.seconds = Elapsed();
    return totals_;
  }

 private:
  double Elapsed() const { return WallSeconds() - began_; }

  bool HasEnoughFindings() const {
    return options_.max_findings && totals_.findings >= *options_.max_findings;
  }

  bool IsSearchOver() const {
    return merged_ >= turns_ || HasEnoughFindings() || !error_.ok() || deadline_.Passed();
  }

  void Pump() {
    for (Slot& slot : slots_) {
      if (!slot.worker.busy()) Assign(slot);
    }
    Worker::Await(workers_);
    for (Slot& slot : slots_) {
      std::optional<Reply> reply = slot.worker.Poll();
      if (reply)
        slot.shrinking ? CollectRepro(slot, *reply) : CollectTurns(slot, *std::move(reply));
    }
    while (outcomes_.contains(merged_) && !HasEnoughFindings()) MergeFirst();
    LearnUpTo(Horizon(merged_));
    totals_.seconds = Elapsed();
    if (listener_.on_progress) listener_.on_progress(totals_);
  }

  void Assign(Slot& slot) {
    // A new process starts with a copy of what this one has learnt.
    if (!slot.worker.running()) slot.taught = learnt_;
    if (!unshrunk_.empty()) {
      slot.shrinking = std::move(unshrunk_.front());
      unshrunk_.pop_front();
      const Repro& repro = slot.shrinking->repro;
      Send(slot, ShrinkTask{PackCase(repro.reduced.test_case), repro.finding});
      if (!slot.worker.busy()) CollectRepro(slot, {});
      return;
    }
    if (IsSearchOver()) return;
    if (slot.first == slot.end) {
      slot.first = assigned_;
      const int64_t fair_share = (assigned_ - Horizon(assigned_)) / (2 * options_.jobs) + 1;
      const int64_t limit = std::min(turns_, assigned_ + std::min(slot.batch, fair_share));
      while (assigned_ < limit && Horizon(assigned_) <= merged_) ++assigned_;
      slot.end = assigned_;
      if (slot.first == slot.end) return;
    }
    RunTask task = {slot.first, slot.end};
    task.lessons.assign(LessonsFrom(slot.taught), lessons_.end());
    slot.taught = merged_;
    Send(slot, std::move(task));
  }

  void Send(Slot& slot, const Task& task) {
    slot.cpu_before = slot.worker.cpu_seconds();
    slot.sent_at = WallSeconds();
    error_.Update(slot.worker.Send(Pack(task), PatienceWith(options_.contest)));
  }

  void CollectTurns(Slot& slot, Reply reply) {
    std::vector<std::string>& records = reply.records;
    if (!records.empty() && !records.front().empty()) {
      return error_.Update(absl::InvalidArgumentError(records.front()));
    }
    if (reply.death && (records.empty() || records.size() % 2 == 1)) {
      const uint64_t index = IndexOfTurn(options_.shard, slot.first + records.size() / 2);
      error_.Update(absl::InternalError(absl::StrFormat(
          "a worker died before it could run case %d: %s", index, reply.death->details)));
    } else if (reply.death) {
      const Finding finding = FindingOf(*reply.death, UnpackCase(records.back()));
      records.push_back(Pack(Result{.verdict = {.finding = finding}}));
    }
    const int64_t count = (std::ssize(records) - 1) / 2;
    for (int64_t done = 0; done < count; ++done) {
      std::string& packed_case = records[1 + 2 * done];
      Outcome& outcome =
          outcomes_[slot.first++] = {.result = Unpack<Result>(records[2 + 2 * done]),
                                     .digest = Digest(packed_case),
                                     .cpu_seconds = (slot.worker.cpu_seconds() - slot.cpu_before) /
                                                    static_cast<double>(count)};
      const bool teaches = options_.explorer.feedback && !outcome.result.news.empty();
      if (teaches || outcome.result.verdict.finding) outcome.packed_case = std::move(packed_case);
    }
    const bool was_quick = WallSeconds() - slot.sent_at < kBatchSeconds;
    slot.batch = was_quick ? std::max(slot.batch, 2 * count) : (slot.batch + 1) / 2;
  }

  void MergeFirst() {
    auto node = outcomes_.extract(outcomes_.begin());
    const int64_t turn = node.key();
    Outcome& outcome = node.mapped();
    const Verdict& verdict = outcome.result.verdict;
    const uint64_t index = IndexOfTurn(options_.shard, turn);
    merged_ = turn + 1;
    const bool is_accepted = verdict.finding && options_.accepted.Accepts(*verdict.finding);
    Count(outcome, is_accepted, totals_);
    if (listener_.on_case) listener_.on_case(index, outcome.digest, verdict);
    if (verdict.finding && !is_accepted && IsWorthSaving(*verdict.finding)) {
      ++totals_.findings;
      unshrunk_.push_back(
          {{{UnpackCase(outcome.packed_case), Reduction::kStopped}, *verdict.finding},
           index,
           totals_.cases,
           Elapsed(),
           totals_.cpu_seconds});
    }
    if (outcome.result.news.empty()) return;
    lessons_.push_back({turn,
                        options_.explorer.feedback ? std::move(outcome.packed_case) : PackCase({}),
                        std::move(outcome.result.news)});
  }

  bool IsWorthSaving(const Finding& finding) {
    if (++totals_.failures[Signature(finding)] > 1) return false;
    return options_.every_signature ||
           ++kinds_[{finding.check, finding.difference.part}] <= kFindingsOfAKind;
  }

  // If shrinking went wrong, the finding is handed over as it was found.
  void CollectRepro(Slot& slot, const Reply& reply) {
    Discovery discovery = *std::exchange(slot.shrinking, std::nullopt);
    if (reply.records.size() == 2) {
      const auto answer = Unpack<ShrinkAnswer>(reply.records.back());
      discovery.repro = {{UnpackCase(answer.packed_case), answer.reduction, answer.tries,
                          answer.seconds, answer.cpu_seconds},
                         answer.finding};
    } else if (!reply.death && !reply.records.empty()) {
      error_.Update(absl::InvalidArgumentError(reply.records.front()));
    }
    if (listener_.on_discovery) error_.Update(listener_.on_discovery(std::move(discovery)));
  }

  std::deque<Lesson>::iterator LessonsFrom(int64_t turn) {
    return std::ranges::lower_bound(lessons_, turn, {}, &Lesson::turn);
  }

  void LearnUpTo(int64_t horizon) {
    for (auto lesson = LessonsFrom(learnt_); lesson != lessons_.end() && lesson->turn < horizon;
         ++lesson) {
      explorer_.Learn(UnpackCase(lesson->packed_case), lesson->news);
    }
    learnt_ = std::max(learnt_, horizon);
    int64_t known_to_all = learnt_;
    for (const Slot& slot : slots_) {
      if (slot.worker.running()) known_to_all = std::min(known_to_all, slot.taught);
    }
    lessons_.erase(lessons_.begin(), LessonsFrom(known_to_all));
  }

  const CampaignOptions& options_;
  const CampaignListener& listener_;
  const double began_ = WallSeconds();
  const Deadline deadline_;
  const int64_t turns_;
  Explorer explorer_;
  std::deque<Slot> slots_;
  std::vector<Worker*> workers_;

  // The turns before each of these have been: learnt from, counted, given to a worker.
  int64_t learnt_ = 0;
  int64_t merged_ = 0;
  int64_t assigned_ = 0;
  std::map<int64_t, Outcome> outcomes_;  // By turn, from merged_ on.
  std::deque<Lesson> lessons_;
  std::deque<Discovery> unshrunk_;
  std::map<std::pair<Check, Part>, int> kinds_;
  CampaignTotals totals_;
  absl::Status error_;
};

}  // namespace

absl::StatusOr<CampaignTotals> RunCampaign(const CampaignOptions& options,
                                           const CampaignListener& listener) {
  return Campaign(options, listener).Run();
}

}  // namespace redstep
