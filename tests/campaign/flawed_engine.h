#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "harness/campaign/contestants.h"
#include "model/rules/model.h"

namespace redstep {

// The model, but `flaw` sees each edit first and may swallow it by returning false.
class FlawedEngine : public Simulator {
 public:
  using Flaw = std::function<bool(const Edit&)>;

  FlawedEngine(Flaw flaw, Capabilities capabilities)
      : flaw_(std::move(flaw)), capabilities_(std::move(capabilities)) {}

  Capabilities capabilities() const override { return capabilities_; }
  void Load(const Case& test_case, Plan plan) override { model_->Load(test_case, plan); }
  void Apply(const Edit& edit) override {
    if (flaw_(edit)) model_->Apply(edit);
  }
  void Tick(int64_t ticks) override { model_->Tick(ticks); }
  const Stop* stop() const override { return model_->stop(); }
  Snapshot TakeSnapshot() override { return model_->TakeSnapshot(); }
  void TakeChanges(Changes& changes) override { model_->TakeChanges(changes); }

 private:
  Flaw flaw_;
  Capabilities capabilities_;
  std::unique_ptr<Simulator> model_ = MakeModel();
};

// Against an engine that does this instead of every edit of one kind.
inline Contest ContestWith(EditKind kind, std::function<void()> instead,
                           const Capabilities& capabilities = {}) {
  const FlawedEngine::Flaw flaw = [=](const Edit& edit) {
    if (KindOf(edit) == kind) instead();
    return KindOf(edit) != kind;
  };
  return {.subject = [=] { return std::make_unique<FlawedEngine>(flaw, capabilities); }};
}

}  // namespace redstep
