#include "harness/campaign/reduce.h"

#include <map>
#include <utility>

#include "generators/shrink/shrinker.h"
#include "harness/campaign/isolated_judge.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

// Every candidate that still hangs costs the whole patience, so the search has
// little. What it ends with is judged again with all of it.
constexpr double kShortPatience = 0.01;

Steps WithoutExpectations(const Steps& steps) {
  Steps kept;
  for (const Step& step : steps) {
    if (const auto* repeat = std::get_if<Repeat>(&step)) {
      Repeat rest = {repeat->times, WithoutExpectations(repeat->steps)};
      if (!rest.steps.empty()) kept.emplace_back(std::move(rest));
    } else if (!std::holds_alternative<Expect>(step) &&
               !std::holds_alternative<ExpectChanges>(step)) {
      kept.push_back(step);
    }
  }
  return kept;
}

Failure FailureOf(const Finding& finding) {
  const bool seen_only_at_end =
      finding.check == Check::kUnwatched || finding.check == Check::kRelation;
  return {.moment = seen_only_at_end ? std::nullopt : std::optional(finding.moment),
          .pos = finding.difference.pos};
}

// Leaves out the checks that run after the one that failed.
JudgeOptions UpTo(Check check, JudgeOptions options) {
  if (check == Check::kCrash || check == Check::kHang || check == Check::kRelation) return options;
  options.relations = {};
  options.unwatched = check == Check::kUnwatched;
  return options;
}

class Reducer {
 public:
  Reducer(const Contest& contest, const Finding& finding, const ReduceOptions& options)
      : contest_(contest), finding_(finding), signature_(Signature(finding)), options_(options) {
    contest_.options = UpTo(finding.check, contest.options);
  }

  absl::StatusOr<Repro> Run(const Case& failing) {
    const double began = WallSeconds();
    const double cpu_before = CpuSeconds();
    Repro repro = {{failing, Reduction::kFickle}, finding_};
    if (finding_.check != Check::kHang || !TryToShrink(kShortPatience, repro)) {
      TryToShrink(kPatience, repro);
    }
    if (!error_.ok()) return error_;
    // The answer is the reference's, so an outside engine need not be started once more.
    IsolatedJudge judge({.reference = contest_.reference, .subject = [] { return MakeModel(); }});
    absl::StatusOr<Case> answered = judge.WithAnswer(repro.reduced.test_case, repro.finding);
    if (!answered.ok()) return answered.status();
    if (repro.finding.check != Check::kExpectation) repro.reduced.test_case = *std::move(answered);
    repro.reduced.tries = tries_;
    repro.reduced.seconds = WallSeconds() - began;
    repro.reduced.cpu_seconds = CpuSeconds() - cpu_before + workers_cpu_ + judge.cpu_seconds();
    return repro;
  }

 private:
  // The reference fails the expectation too, so no oracle vouches for a changed circuit.
  bool KeepsCircuit() const {
    return finding_.check == Check::kExpectation && finding_.side != Side::kSubject;
  }

  bool IsTheSame(const Finding& other) const {
    if (other.side != finding_.side || Signature(other) != signature_) return false;
    const Difference& kept = finding_.difference;
    return !KeepsCircuit() ||
           (other.difference.pos == kept.pos && other.difference.expected == kept.expected &&
            other.difference.actual == kept.actual);
  }

  std::optional<Finding> FindingIn(IsolatedJudge& judge, const Case& candidate, double patience) {
    ++tries_;
    absl::StatusOr<Verdict> verdict = judge.Judge(candidate, options_.deadline, patience);
    if (!verdict.ok() && !absl::IsCancelled(verdict.status())) error_ = verdict.status();
    if (!verdict.ok() || !verdict->finding || !IsTheSame(*verdict->finding)) return std::nullopt;
    return std::move(verdict->finding);
  }

  // Leaves `repro` alone unless the outcome holds up in a fresh process.
  bool TryToShrink(double patience, Repro& repro) {
    IsolatedJudge judge(contest_);
    const auto stopped = [&] { return !error_.ok() || options_.deadline.Passed(); };
    // The shrinker hears of no more than a Failure. These are the findings behind them.
    std::map<size_t, Finding> findings;
    const auto key = [](const Case& test_case) {
      return std::hash<std::string>()(PackCase(test_case));
    };
    const Predicate still_fails = [&](const Case& candidate) -> std::optional<Failure> {
      const std::optional<Finding> finding = FindingIn(judge, candidate, patience);
      if (!finding) return std::nullopt;
      findings[key(candidate)] = *finding;
      return FailureOf(*finding);
    };
    Case shrunk = Shrink(repro.reduced.test_case, FailureOf(finding_), still_fails,
                         {.keep_circuit = KeepsCircuit(),
                          .should_stop = stopped,
                          .on_progress = options_.on_progress});

    IsolatedJudge fresh(contest_);
    std::optional<Finding> finding = FindingIn(fresh, shrunk, kPatience);
    workers_cpu_ += judge.cpu_seconds() + fresh.cpu_seconds();
    const Reduction reduction = finding ? Reduction::kFinished : Reduction::kStopped;
    if (!finding && stopped()) finding = findings.try_emplace(key(shrunk), finding_).first->second;
    if (finding) repro = {{std::move(shrunk), reduction}, *finding};
    return finding.has_value();
  }

  Contest contest_;
  const Finding& finding_;
  std::string signature_;
  const ReduceOptions& options_;
  absl::Status error_;
  int64_t tries_ = 0;
  double workers_cpu_ = 0;
};

}  // namespace

absl::StatusOr<Repro> ReduceFinding(const Contest& contest, const Case& failing,
                                    const Finding& finding, const ReduceOptions& options) {
  return Reducer(contest, finding, options).Run(failing);
}

absl::StatusOr<Repro> ReduceCase(const Contest& contest, const Case& test_case,
                                 const ReduceOptions& options) {
  Case judged = test_case;
  judged.steps = WithoutExpectations(test_case.steps);
  absl::StatusOr<Verdict> verdict = IsolatedJudge(contest).Judge(judged, options.deadline);
  if (verdict.ok() && !verdict->finding && judged.steps != test_case.steps) {
    judged.steps = test_case.steps;
    verdict = IsolatedJudge(contest).Judge(judged, options.deadline);
  }
  if (!verdict.ok()) return verdict.status();
  if (verdict->finding) return ReduceFinding(contest, judged, *verdict->finding, options);
  if (verdict->skipped)
    return absl::FailedPreconditionError("it was skipped: " + *verdict->skipped);
  return absl::FailedPreconditionError(verdict->passed() ? "it passes" : ToString(*verdict->stop));
}

}  // namespace redstep
