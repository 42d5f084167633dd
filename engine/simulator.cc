// The engine's top level: when the compiled tier joins the grid, and when it leaves.

#include "engine/simulator.h"

#include <algorithm>

#include "engine/compiled/tier.h"
#include "engine/grid/grid.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

using compiled::Limits;
using compiled::Tier;

// The grid's work, in scheduled ticks and edits, that pays for a new tier.
constexpr int64_t kFirstPatience = 200;
// How long Hint::kCompile stands while the tier cannot join.
constexpr int64_t kHintTicks = 64;
// Half the hints give a world this small tight limits for a while, so that small
// cases take the paths that only large builds would.
constexpr size_t kSmallWorld = 500;
constexpr int64_t kTightTicks = 512;

class Engine final : public Simulator {
 public:
  void Load(const Case& test_case, Plan /*plan*/) override {
    tier_.reset();
    grid_.Load(test_case);
    blocks_ = test_case.world.blocks.size();
    compiled_ticks_ = edits_ = 0;
    hint_ends_ = -1;
    patience_ = join_at_ = kFirstPatience;
  }

  void Apply(const Edit& edit) override {
    if (stop() != nullptr) return;
    if (tier_) {
      tier_->Apply(edit);
      if (tier_->health() != Tier::Health::kGood) Recover();
    } else {
      grid_.Apply(edit);
      ++edits_;
    }
  }

  void Tick(int64_t ticks) override {
    const int64_t end = grid_.now() + ticks;
    while (grid_.now() < end && stop() == nullptr) {
      if (tier_) {
        TickCompiled(end);
        continue;
      }
      grid_.Tick();
      if (grid_.now() <= hint_ends_) {
        Compile();
      } else if (GridWork() >= join_at_) {
        Join({});
      }
    }
  }

  void Advise(Hint hint) override {
    if (stop() != nullptr) return;
    hint_ends_ = hint == Hint::kCompile ? grid_.now() + kHintTicks : -1;
    if (hint == Hint::kCompile) return Compile();
    if (tier_) Leave();
  }

  const Stop* stop() const override { return grid_.stop(); }

  Snapshot TakeSnapshot() override {
    if (IsCompiled()) tier_->Show();
    Snapshot snapshot = grid_.TakeSnapshot();
    if (IsCompiled()) tier_->Describe(snapshot.activity);
    return snapshot;
  }

  void TakeChanges(Changes& changes) override {
    if (IsCompiled()) tier_->Show();
    grid_.TakeChanges(changes);
    if (IsCompiled()) tier_->Describe(changes.activity);
  }

  Statistics statistics() const override {
    const int64_t compiled = compiled_ticks_ + (tier_ ? tier_->compiled_ticks() : 0);
    return {.scheduled_ticks = grid_.scheduled_ticks() + compiled, .compiled_ticks = compiled};
  }

 private:
  bool IsCompiled() const { return tier_ && stop() == nullptr; }
  int64_t GridWork() const { return grid_.scheduled_ticks() + edits_; }

  void TickCompiled(int64_t end) {
    tier_->RunUntil(std::min(end, tight_ends_));
    if (stop() != nullptr) return;
    if (tier_->health() != Tier::Health::kGood) return Recover();
    if (grid_.now() < tight_ends_) return;
    Leave();
    if (Join({})) tier_->CompileAll();
  }

  void Compile() {
    if (!tier_) {
      const bool tight = blocks_ <= kSmallWorld && (blocks_ + grid_.now()) % 2 == 0;
      const auto widest = static_cast<InstructionSet>((blocks_ + grid_.now()) / 2 % 2);
      if (!Join(tight ? Limits::Tight(widest) : Limits{})) return;
      if (tight) tight_ends_ = grid_.now() + kTightTicks;
    } else if (blocks_ <= kSmallWorld) {
      tier_->Renumber();
    }
    hint_ends_ = -1;
    tier_->CompileAll();
  }

  bool Join(const Limits& limits) {
    tight_ends_ = compiled::Agenda::kNever;
    if (!Tier::CanJoin(grid_)) {
      WaitLonger();
      return false;
    }
    tier_ = std::make_unique<Tier>(grid_, limits);
    return true;
  }

  void Leave() {
    tier_->HandOver();
    compiled_ticks_ += tier_->compiled_ticks();
    tier_.reset();
    join_at_ = GridWork() + patience_;
  }

  void WaitLonger() {
    patience_ = std::min<int64_t>(patience_ * 16, 1 << 20);
    join_at_ = GridWork() + patience_;
  }

  void Recover() {
    if (stop() != nullptr) return;
    const bool cluttered = tier_->health() == Tier::Health::kCluttered;
    Leave();
    if (!cluttered) return WaitLonger();
    grid_.Sweep();
    Join({});
  }

  Grid grid_;
  std::unique_ptr<Tier> tier_;
  size_t blocks_ = 0;
  int64_t compiled_ticks_ = 0;  // Of earlier tiers.
  int64_t edits_ = 0;
  int64_t patience_ = 0;
  int64_t join_at_ = 0;  // In GridWork.
  int64_t hint_ends_ = -1;
  int64_t tight_ends_ = 0;
};

}  // namespace

std::unique_ptr<Simulator> MakeSimulator() { return std::make_unique<Engine>(); }

}  // namespace redstep::engine::REDSTEP_BUILD
