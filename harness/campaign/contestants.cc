#include "harness/campaign/contestants.h"

#include <atomic>
#include <utility>

#include "harness/campaign/interrupt.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

// CPU seconds that one call may take beyond the worker's patience. Compiling a
// large build takes about a microsecond a block.
constexpr double kSecondsPerBlock = 20e-6;
// The reference goes first, so no earlier call tells how long it may need.
constexpr double kReferenceSeconds = 30;

Moment MomentAfter(const Steps& steps, int64_t edits, int64_t ticks) {
  Moment moment;
  ForEachStep(steps, [&](const Step& step) {
    if (edits <= 0 && moment.tick >= ticks) return false;
    ++moment.step;
    if (const auto* wait = std::get_if<Wait>(&step)) {
      moment.tick = std::min(moment.tick + wait->ticks, ticks);
    } else if (std::holds_alternative<Edit>(step) || std::holds_alternative<Hint>(step)) {
      --edits;
    }
    return true;
  });
  return moment;
}

}  // namespace

class Contestants::Watched : public Simulator {
 public:
  Watched(std::unique_ptr<Simulator> inner, Heartbeat& heartbeat, bool is_reference)
      : inner_(std::move(inner)), heartbeat_(heartbeat), is_reference_(is_reference) {}

  double simulating_seconds() const { return simulating_seconds_; }

  Capabilities capabilities() const override { return inner_->capabilities(); }
  const Stop* stop() const override { return inner_->stop(); }
  Statistics statistics() const override { return inner_->statistics(); }

  void Load(const Case& test_case, Plan plan) override {
    edits_ = ticks_ = 0;
    allowance_ = kSecondsPerBlock * static_cast<double>(test_case.world.blocks.size()) +
                 (is_reference_ ? kReferenceSeconds : 0);
    simulating_seconds_ += Call([&] { inner_->Load(test_case, plan); });
  }
  void Apply(const Edit& edit) override {
    ++edits_;
    simulating_seconds_ += Call([&] { inner_->Apply(edit); });
  }
  void Advise(Hint hint) override {
    ++edits_;
    simulating_seconds_ += Call([&] { inner_->Advise(hint); });
  }
  void Tick(int64_t ticks) override {
    ticks_ += ticks;
    simulating_seconds_ += Call([&] { inner_->Tick(ticks); }, is_reference_ ? ticks : 1);
  }
  Snapshot TakeSnapshot() override {
    Snapshot snapshot;
    Call([&] { snapshot = inner_->TakeSnapshot(); });
    return snapshot;
  }
  void TakeChanges(Changes& changes) override {
    Call([&] { inner_->TakeChanges(changes); });
  }

 private:
  // Returns its wall seconds.
  template <typename Body>
  double Call(Body body, int64_t allowances = 1) {
    constexpr auto kOrder = std::memory_order_release;
    const uint64_t calls = heartbeat_.calls;
    heartbeat_.allowance.store(allowance_ * static_cast<double>(allowances), kOrder);
    heartbeat_.in_reference.store(is_reference_, kOrder);
    heartbeat_.edits.store(edits_, kOrder);
    heartbeat_.ticks.store(ticks_, kOrder);
    heartbeat_.calls.store(calls + 1, kOrder);
    const double start = WallSeconds();
    body();
    const double seconds = WallSeconds() - start;
    heartbeat_.calls.store(calls + 2, kOrder);
    heartbeat_.earlier.store(heartbeat_.earlier + seconds, kOrder);
    return seconds;
  }

  std::unique_ptr<Simulator> inner_;
  Heartbeat& heartbeat_;
  bool is_reference_;
  double allowance_ = 0;
  int64_t edits_ = 0;
  int64_t ticks_ = 0;
  double simulating_seconds_ = 0;
};

Contestants::Contestants() = default;
Contestants::Contestants(Contestants&&) noexcept = default;
Contestants::~Contestants() = default;

absl::StatusOr<Contestants> Contestants::Create(const Contest& contest, Heartbeat& heartbeat,
                                                Tracer* tracer) {
  absl::StatusOr<std::unique_ptr<Simulator>> reference =
      contest.reference ? contest.reference() : MakeModel(tracer);
  if (!reference.ok()) return reference.status();
  absl::StatusOr<std::unique_ptr<Simulator>> subject = contest.subject();
  if (!subject.ok()) return subject.status();
  Contestants made;
  made.reference_ = std::make_unique<Watched>(*std::move(reference), heartbeat, true);
  made.subject_ = std::make_unique<Watched>(*std::move(subject), heartbeat, false);
  if (contest.reference && tracer != nullptr) made.traced_model_ = MakeModel(tracer);
  made.screen_ = contest.screen;
  return made;
}

Verdict Contestants::Judge(const Case& test_case, const JudgeOptions& options) {
  if (traced_model_) {
    traced_model_->Load(test_case, Plan::kWatchEnd);
    RunSteps(*traced_model_, test_case.steps);
  }
  if (screen_ != nullptr) {
    if (std::optional<std::string> reason = screen_(test_case))
      return {.skipped = std::move(reason)};
  }
  return redstep::Judge(test_case, *reference_, *subject_, options);
}

Case Contestants::WithAnswer(const Case& test_case, const Finding& finding) {
  return redstep::WithAnswer(test_case, finding, *reference_);
}

double Contestants::simulating_seconds() const {
  return reference_->simulating_seconds() + subject_->simulating_seconds();
}

Finding FindingOf(const Death& death, const Case& test_case) {
  // Between calls only the oracles run, and they are nobody's side.
  const Side caller = death.in_reference ? Side::kReference : Side::kSubject;
  return {.check = death.hang ? Check::kHang : Check::kCrash,
          .side = death.in_call ? caller : Side::kBoth,
          .moment = MomentAfter(test_case.steps, death.edits, death.ticks),
          .difference = {.aspect = death.hang ? "" : death.kind, .actual = death.details}};
}

}  // namespace redstep
