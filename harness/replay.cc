#include "harness/replay.h"

#include <utility>

#include "harness/protocol/fitting.h"
#include "oracles/expectations.h"

namespace redstep {
namespace {

Contest Alone(Comparison comparison, const std::string& engine) {
  comparison.engine = comparison.against = engine;
  Contest contest = ContestOf(comparison);
  contest.options = {.parts = contest.options.parts, .unwatched = false, .invariants = false};
  return contest;
}

}  // namespace

Replayer::Replayer(const Comparison& comparison, Capabilities common)
    : common_(std::move(common)),
      both_(ContestOf(comparison)),
      reference_alone_(Alone(comparison, comparison.against)),
      subject_alone_(Alone(comparison, comparison.engine)) {}

absl::StatusOr<Replayed> Replayer::Replay(const Case& test_case) {
  const std::optional<Case> fitted =
      FindUnsupported(common_, test_case) ? Fitted(test_case, common_) : std::nullopt;
  const Case& run = fitted ? *fitted : test_case;
  absl::StatusOr<Replayed> replayed = ReplayAsItIs(run);
  if (!replayed.ok()) return replayed;
  if (!replayed->verdict.skipped) replayed->fitted = fitted;
  const std::optional<Finding>& first = replayed->verdict.finding;
  if (!first || first->check == Check::kHang) return replayed;
  const absl::StatusOr<Verdict> again = both_.Judge(run);
  if (!again.ok()) return again.status();
  replayed->erratic = !again->finding || again->finding->moment != first->moment ||
                      Signature(*again->finding) != Signature(*first);
  return replayed;
}

absl::StatusOr<Replayed> Replayer::ReplayAsItIs(const Case& test_case) {
  absl::StatusOr<Verdict> verdict = both_.Judge(test_case);
  if (!verdict.ok()) return verdict.status();
  Replayed replayed = {*std::move(verdict)};
  if (!HasExpectations(test_case.steps) || replayed.verdict.skipped) return replayed;
  std::optional<Finding>& finding = replayed.verdict.finding;
  if (!finding || finding->check == Check::kExpectation) {
    replayed.reference_meets = replayed.subject_meets = replayed.verdict.passed();
    return replayed;
  }

  const absl::StatusOr<Verdict> reference = reference_alone_.Judge(test_case);
  if (!reference.ok()) return reference.status();
  replayed.reference_meets = reference->passed();
  replayed.subject_meets = false;
  // A second hang would only double the wait.
  if (finding->check == Check::kHang && finding->side == Side::kSubject) return replayed;
  const absl::StatusOr<Verdict> subject = subject_alone_.Judge(test_case);
  if (!subject.ok()) return subject.status();
  replayed.subject_meets = subject->passed();
  return replayed;
}

}  // namespace redstep
