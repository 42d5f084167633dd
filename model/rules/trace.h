#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/world/block.h"
#include "model/world/geometry.h"

// What the model can tell about a run: which rules it applied, and what led to what.

namespace redstep {

// The rules of docs/rules that a small case can reach. They count from 0.
// clang-format off
enum class Rule : uint8_t {
  kPaste,  // The passes of a `structure` start.
  kSched1, kSched2, kSched3, kSched4, kSched5,
  kEvent1, kEvent2,
  kBent2,
  kUpd4, kUpd5, kUpd7,
  kSet2,
  kShape2, kShape3, kShape5,
  kEdit1, kEdit2, kEdit3, kEdit4, kEdit5, kEdit7, kEdit8,
  kSup2,
  kPow4,
  kWire3, kWire4, kWire5, kWire6, kWire7, kWire9, kWire11, kWire12, kWire13, kWire14,
  kDef1, kDef2,
  kOri5,
  kExp2, kExp3, kExp4, kExp5, kExp7, kExp8, kExp9, kExp10,
  kDiode2, kDiode3, kDiode4, kDiode5, kDiode6, kDiode7,
  kRep1, kRep2, kRep3, kRep4, kRep5,
  kCmp1, kCmp2, kCmp4, kCmp5, kCmp6,
  kAna1, kAna2, kAna3, kAna4,
  kTorch2, kTorch3, kTorch4, kTorch5,
  kLamp1, kLamp2,
  kLever2, kLever3,
  kBtn1, kBtn2,
  kPlate2, kPlate3, kPlate4,
  kObs1, kObs2, kObs3, kObs4, kObs5,
  kTgt2,
  kDoor1, kDoor2, kDoor3, kDoor4, kDoor5,
  kNote1, kNote2, kNote3,
  kBulb1,
  kRail1, kRail2, kRail3, kRail4, kRail6,
  kConn1, kConn2,
  kLeaf1, kLeaf2,
  kInert1,
  kPis2, kPis3, kPis4, kPis5, kPis6,
  kPush2, kPush3, kPush5, kPush6, kPush7,
  kMove1, kMove2, kMove3, kMove4, kMove5, kMove6, kMove7,
  kLand2, kLand3, kLand4, kLand5,
  kHead2, kHead3,
  kInv2, kInv3, kInv4,
  kHop1, kHop2, kHop3, kHop4, kHop5,
  kDisp1, kDisp2, kDisp3, kDisp4,
  kCraft1, kCraft2, kCraft4,
};
// clang-format on
inline constexpr int kRuleCount = static_cast<int>(Rule::kCraft4) + 1;

// Such as "REP-2".
std::string_view Name(Rule rule);

// A situation tells apart the ways in which one rule can apply: the branch
// taken, and what matters around it. Most numbers below this never occur.
inline constexpr int kSituationCount = 256;

// Causes are numbered from 0 in the order they are reported, afresh after each Load.
using CauseId = int32_t;
inline constexpr CauseId kNoCause = -1;

// One link in the chain from an edit to a change.
struct Cause {
  enum class Kind : uint8_t {
    // Occasions on which rules run. But for an edit, one is reported only if it
    // has an effect. `before` is the state that the rule was handed.
    kPaste,
    kEdit,             // `detail` is the EditKind.
    kScheduledTick,    // Its parent is the kSchedule.
    kBlockEvent,       // Its parent is the kQueue; `detail` is the type.
    kBlockEntityTick,  // Its parent last changed that block or its data.
    kTouch,            // Entities on a plate, in phase 5.
    kNeighbourUpdate,
    kShapeUpdate,  // `detail` is the index of the side that it came from.
    // Effects.
    kWrite,     // From `before` to `after`.
    kOutput,    // A comparator stores `detail`.
    kContents,  // A container now holds `detail` items.
    kSchedule,  // `detail` is the delay.
    kDropped,   // The same, but SCHED-2 dropped it.
    kQueue,     // A block event; `detail` is the type.
  };

  Kind kind = Kind::kEdit;
  Rule rule = Rule::kSet2;  // The one that did it, or that sent the update.
  int8_t priority = 0;      // Of a tick.
  // An earlier cause; none for an edit, a paste, or what a case starts with.
  CauseId parent = kNoCause;
  int32_t detail = 0;
  Pos pos;  // Local.
  BlockState before;
  BlockState after;
  int64_t tick = 0;  // Of an edit: the last finished tick.

  bool IsEffect() const { return kind >= Kind::kWrite; }
};

// Hears only of what it asks for. Tracing never changes a run.
class Tracer {
 public:
  struct Interests {
    bool rules = false;
    bool causes = false;
  };

  explicit Tracer(Interests interests) : interests_(interests) {}
  virtual ~Tracer() = default;

  Interests interests() const { return interests_; }

  // A Load begins.
  virtual void OnLoad() {}
  virtual void OnRule(Rule /*rule*/, int /*situation*/) {}
  virtual void OnCause(const Cause& /*cause*/) {}

 private:
  Interests interests_;
};

// Keeps the causes since the last Load, at 40 bytes each.
class CauseLog : public Tracer {
 public:
  // With a limit, it forgets the older half whenever it holds that many.
  explicit CauseLog(std::optional<size_t> limit = std::nullopt)
      : Tracer({.causes = true}), limit_(limit) {}

  void OnLoad() override;
  void OnCause(const Cause& cause) override;

  // Their ids run from first_id(), which is 0 until some are forgotten.
  const std::vector<Cause>& causes() const { return causes_; }
  CauseId first_id() const { return first_id_; }
  CauseId next_id() const { return first_id_ + static_cast<CauseId>(causes_.size()); }
  // Null for kNoCause, and for one that is forgotten.
  const Cause* Find(CauseId id) const {
    return id < first_id_ ? nullptr : &causes_[id - first_id_];
  }
  // From the earliest cause that is kept to this one.
  std::vector<Cause> ChainTo(CauseId id) const;

 private:
  std::optional<size_t> limit_;
  CauseId first_id_ = 0;
  std::vector<Cause> causes_;
};

}  // namespace redstep
