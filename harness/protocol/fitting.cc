#include "harness/protocol/fitting.h"

#include <map>
#include <memory>
#include <utility>

#include "model/rules/model.h"
#include "oracles/judge.h"

namespace redstep {
namespace {

// Fitting takes a snapshot at each step, so workloads are left as they are.
constexpr int64_t kMostStepsTimesBlocks = 10'000'000;

bool IsAtRest(const Snapshot& world) {
  return world.activity.pending.empty() && world.activity.events.empty() &&
         world.tick_order.empty() && world.occupants.empty();
}

// Each Take returns whether the step could be fitted.
class Fitter {
 public:
  Fitter(const Capabilities& capabilities, Simulator& model)
      : capabilities_(capabilities), model_(model) {}

  Steps& steps() { return steps_; }

  bool Take(const Wait& wait) {
    model_.Tick(wait.ticks);
    const int64_t ticks = wait.ticks + (half_step_ ? 1 : 0);
    const int64_t odd = ticks % capabilities_.ticks_per_step;
    if (ticks > odd) steps_.emplace_back(Wait{ticks - odd});
    const bool was_at_rest = std::exchange(at_rest_, IsAtRest(model_.TakeSnapshot()));
    half_step_ = odd != 0 && !was_at_rest;
    if (half_step_ && at_rest_) {
      steps_.emplace_back(Wait{capabilities_.ticks_per_step});
      half_step_ = false;
    }
    return true;
  }

  bool Take(const Edit& edit) {
    const Snapshot before = model_.TakeSnapshot();
    model_.Apply(edit);
    const Snapshot after = model_.TakeSnapshot();
    at_rest_ = IsAtRest(after);
    if (!capabilities_.edits.Has(KindOf(edit))) return before == after;
    steps_.emplace_back(edit);
    return !half_step_;
  }

  bool Take(const Expect& expect) {
    if (!half_step_) steps_.emplace_back(expect);
    return true;
  }

  // What changed in half a step is expected after the whole. That nothing else
  // changed is then left to lockstep.
  bool Take(const ExpectChanges& changes) {
    if (capabilities_.ticks_per_step == 1) {
      steps_.emplace_back(changes);
      return true;
    }
    for (const Cell& cell : changes.blocks) changed_[cell.pos] = cell.state;
    if (half_step_ || changed_.empty()) return true;
    Expect expect;
    for (const auto& [pos, state] : changed_) expect.blocks.push_back({pos, {.block = {state}}});
    changed_.clear();
    steps_.emplace_back(std::move(expect));
    return true;
  }

  bool Take(Hint hint) {
    steps_.emplace_back(hint);
    return true;
  }

  static bool Take(const Repeat& /*already unrolled*/) { return true; }

 private:
  const Capabilities& capabilities_;
  Simulator& model_;
  Steps steps_;
  bool at_rest_ = false;
  bool half_step_ = false;  // The model is one game tick ahead of `steps_`.
  std::map<Pos, BlockState> changed_;
};

}  // namespace

std::optional<Case> Fitted(const Case& test_case, const Capabilities& capabilities) {
  int64_t budget = kMostStepsTimesBlocks / (std::ssize(test_case.world.blocks) + 1);
  if (TotalTicks(test_case.steps) > budget) return std::nullopt;
  const std::unique_ptr<Simulator> model = MakeModel();
  model->Load(test_case, Plan::kUnknown);
  if (model->stop() != nullptr) return std::nullopt;
  Case fitted = capabilities.starts.Has(test_case.start)
                    ? test_case
                    : Resumed(test_case, model->TakeSnapshot(), {});

  Fitter fitter(capabilities, *model);
  const bool fits = ForEachStep(test_case.steps, [&](const Step& step) {
    return --budget >= 0 && std::visit([&](const auto& one) { return fitter.Take(one); }, step) &&
           model->stop() == nullptr;
  });
  fitted.steps = std::move(fitter.steps());
  if (!fits || FindUnsupported(capabilities, fitted)) return std::nullopt;
  // A tick that was left out can still matter, to a torch that is about to burn out.
  if (!Judge(fitted, *model, *MakeModel(), {.unwatched = false}).passed()) return std::nullopt;
  return fitted;
}

}  // namespace redstep
