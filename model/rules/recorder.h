#pragma once

#include <cstdint>
#include <vector>

#include "model/rules/trace.h"
#include "model/world/block.h"
#include "model/world/geometry.h"

namespace redstep {

// Packs truth values into a situation, the first one lowest.
template <typename... Rest>
constexpr int Bits(bool first, Rest... rest) {
  int bits = first ? 1 : 0;
  int weight = 1;
  ((bits += rest ? weight * 2 : 0, weight *= 2), ...);
  return bits;
}
// A situation that tells directions apart, with `more` below 42.
constexpr int Situation(Dir dir, int more = 0) { return Index(dir) + 6 * more; }
// One that tells families apart, with `more` below 6.
inline int Situation(BlockState state, int more = 0) {
  return static_cast<int>(state.family()) + kFamilyCount * more;
}
static_assert(kFamilyCount * 6 <= kSituationCount);

// The model's end of a Tracer. No rule reads anything back from it but ids.
class Recorder {
 public:
  // While it lives, what happens is put down to one cause.
  class [[nodiscard]] Scope {
   public:
    explicit Scope(Recorder* recorder) : recorder_(recorder) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (recorder_ != nullptr) recorder_->open_.pop_back();
    }

   private:
    Recorder* recorder_;
  };

  explicit Recorder(Tracer* tracer)
      : rules_(tracer != nullptr && tracer->interests().rules ? tracer : nullptr),
        causes_(tracer != nullptr && tracer->interests().causes ? tracer : nullptr) {}

  bool wants_causes() const { return causes_ != nullptr; }
  void set_tick(int64_t tick) { tick_ = tick; }

  void Note(Rule rule, int situation) const {
    if (rules_ != nullptr) rules_->OnRule(rule, situation);
  }

  // The occasion is reported when something first follows from it.
  Scope Begin(const Cause& occasion) {
    if (!wants_causes()) return Scope(nullptr);
    open_.push_back({.cause = occasion});
    return Scope(this);
  }
  Scope Within(CauseId effect) {
    if (!wants_causes()) return Scope(nullptr);
    open_.push_back({.id = effect});
    return Scope(this);
  }

  CauseId Record(Cause effect) {
    if (!wants_causes()) return kNoCause;
    effect.parent = Occasion();
    const CauseId id = Report(effect);
    if (effect.kind <= Cause::Kind::kContents) Blame(id);
    return id;
  }

  // What an update sent now is put down to: the scope's last change, if it made any.
  CauseId Sender() {
    if (!wants_causes()) return kNoCause;
    return open_.back().last_change != kNoCause ? open_.back().last_change : Occasion();
  }
  void Blame(CauseId change) {
    if (wants_causes()) open_.back().last_change = change;
  }

 private:
  struct Open {
    Cause cause;
    CauseId id = kNoCause;
    CauseId last_change = kNoCause;
  };

  CauseId Occasion() {
    Open& open = open_.back();
    if (open.id == kNoCause) open.id = Report(open.cause);
    return open.id;
  }
  CauseId Report(Cause cause) {
    cause.tick = tick_;
    causes_->OnCause(cause);
    return next_id_++;
  }

  Tracer* rules_;
  Tracer* causes_;
  std::vector<Open> open_;
  CauseId next_id_ = 0;
  int64_t tick_ = 0;
};

}  // namespace redstep
