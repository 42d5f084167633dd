#include "oracles/lockstep.h"

#include <array>
#include <optional>
#include <utility>

#include "oracles/expectations.h"
#include "oracles/invariants.h"
#include "oracles/mirror.h"
#include "oracles/stops.h"

namespace redstep {
namespace {

// A cell that one side does not name still holds what the mirror has.
std::optional<Difference> CompareChanges(const View& view, const Mirror& before,
                                         const Changes& expected, const Changes& actual) {
  CellComparison cells(view);
  ForEachPosition(expected.blocks, actual.blocks, [&](Pos pos, const Cell* a, const Cell* b) {
    cells.States(pos, a != nullptr ? a->state : before.StateAt(pos),
                 b != nullptr ? b->state : before.StateAt(pos));
  });
  ForEachPosition(expected.data, actual.data, [&](Pos pos, const CellData* a, const CellData* b) {
    if (a != nullptr && b != nullptr && *a == *b) return;
    cells.Data(pos, before.StateAt(pos).block(), a != nullptr ? a->data : before.DataAt(pos),
               b != nullptr ? b->data : before.DataAt(pos));
  });
  if (cells.difference()) return cells.difference();
  if (auto found = CompareActivity(view, expected.activity, actual.activity)) return found;
  if (!view.parts.Has(Part::kTickOrder) || (!expected.tick_order && !actual.tick_order))
    return std::nullopt;
  return CompareTickOrder(expected.tick_order.value_or(before.tick_order()),
                          actual.tick_order.value_or(before.tick_order()));
}

// Each step of the run returns whether the run goes on.
class Lockstep {
 public:
  Lockstep(const Case& test_case, Simulator& reference, Simulator& subject,
           const JudgeOptions& options)
      : case_(test_case),
        reference_(reference),
        subject_(subject),
        options_(options),
        sides_({&reference, &subject}),
        capabilities_(Common(reference.capabilities(), subject.capabilities())),
        view_({options.parts & capabilities_.shows, capabilities_.shown_blocks}) {}

  LockstepResult Run() && {
    result_.verdict.skipped = FindUnsupported(capabilities_, case_);
    if (result_.verdict.skipped) return std::move(result_);
    if (Begin() && ForEachStep(case_.steps, [this](const Step& step) { return Take(step); }))
      LookAtAll();
    result_.verdict.subject_statistics = subject_.statistics();
    return std::move(result_);
  }

 private:
  bool Begin() {
    for (Simulator* side : sides_) side->Load(case_, Plan::kWatchEveryMoment);
    if (!LookAtAll()) return false;
    mirror_.emplace(result_.end);
    expectations_.emplace(case_, view_, *mirror_);
    return true;
  }

  bool Take(const Step& step) {
    ++result_.last_moment.step;
    return std::visit(Overloaded{
                          [this](const Wait& wait) { return Tick(wait.ticks); },
                          [this](const Edit& edit) {
                            for (Simulator* side : sides_) side->Apply(edit);
                            return LookAtChanges(/*by_rules_alone=*/KindOf(edit) == EditKind::kUse);
                          },
                          [this](Hint hint) {
                            for (Simulator* side : sides_) side->Advise(hint);
                            return LookAtChanges(/*by_rules_alone=*/true);
                          },
                          [](const Repeat& /*already unrolled*/) { return true; },
                          [this](const auto& expectation) {
                            return !options_.expectations ||
                                   Agree(Check::kExpectation, expectations_->Check(expectation));
                          },
                      },
                      step);
  }

  bool Tick(int64_t ticks) {
    const int stride = capabilities_.ticks_per_step;
    for (int64_t done = 0; done < ticks; done += stride) {
      for (Simulator* side : sides_) side->Tick(stride);
      result_.last_moment.tick += stride;
      result_.verdict.compared_ticks += stride;
      if (!LookAtChanges(/*by_rules_alone=*/true)) return false;
    }
    return true;
  }

  bool LookAtAll() {
    if (Stopped()) return false;
    result_.end = reference_.TakeSnapshot();

    const Snapshot actual = subject_.TakeSnapshot();
    return !Stopped() && Agree(Check::kLockstep, CompareSnapshots(view_, result_.end, actual));
  }

  bool LookAtChanges(bool by_rules_alone) {
    if (Stopped()) return false;
    reference_.TakeChanges(expected_);
    subject_.TakeChanges(actual_);
    if (Stopped()) return false;
    if (!Agree(Check::kLockstep, CompareChanges(view_, *mirror_, expected_, actual_))) return false;
    if (options_.invariants &&
        !Agree(Check::kInvariant, CheckInvariants(view_, *mirror_, expected_, by_rules_alone))) {
      return false;
    }
    expectations_->Note(expected_);
    mirror_->Apply(expected_);
    return true;
  }

  bool Stopped() {
    const Stop* expected = reference_.stop();
    const Stop* actual = subject_.stop();
    if (expected == nullptr && actual == nullptr) return false;
    JudgeStops(expected, actual, capabilities_.stops_by_the_rules, Check::kLockstep,
               result_.last_moment, result_.verdict);
    return true;
  }

  bool Agree(Check check, std::optional<Difference> difference) {
    if (!difference) return true;
    const bool shared = check != Check::kLockstep;
    result_.verdict.finding = {check, shared ? Side::kBoth : Side::kSubject, result_.last_moment,
                               *std::move(difference)};
    return false;
  }

  const Case& case_;
  Simulator& reference_;
  Simulator& subject_;
  const JudgeOptions& options_;
  std::array<Simulator*, 2> sides_;
  Capabilities capabilities_;
  View view_;
  std::optional<Mirror> mirror_;
  std::optional<Expectations> expectations_;
  Changes expected_;
  Changes actual_;
  LockstepResult result_;
};

}  // namespace

LockstepResult RunInLockstep(const Case& test_case, Simulator& reference, Simulator& subject,
                             const JudgeOptions& options) {
  return Lockstep(test_case, reference, subject, options).Run();
}

}  // namespace redstep
