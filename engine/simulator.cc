#include "engine/simulator.h"

#include "engine/grid/grid.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

class Engine final : public Simulator {
 public:
  void Load(const Case& test_case, Plan /*plan*/) override { grid_.Load(test_case); }
  void Apply(const Edit& edit) override {
    if (grid_.stop() == nullptr) grid_.Apply(edit);
  }
  void Tick(int64_t ticks) override {
    for (; ticks > 0 && grid_.stop() == nullptr; --ticks) grid_.Tick();
  }
  const Stop* stop() const override { return grid_.stop(); }
  Snapshot TakeSnapshot() override { return grid_.TakeSnapshot(); }
  void TakeChanges(Changes& changes) override { grid_.TakeChanges(changes); }
  Statistics statistics() const override { return {.scheduled_ticks = grid_.scheduled_ticks()}; }

 private:
  Grid grid_;
};

}  // namespace

std::unique_ptr<Simulator> MakeSimulator() { return std::make_unique<Engine>(); }

}  // namespace redstep::engine::REDSTEP_BUILD
