#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "model/rules/cells.h"
#include "model/rules/orders.h"
#include "model/rules/queues.h"
#include "model/rules/recorder.h"
#include "model/world/case.h"
#include "model/world/scenery.h"
#include "model/world/simulator.h"

namespace redstep::rules {

// SET-1. Rules write their flags as the numbers that the spec gives.
inline constexpr int kSendUpdates = 1;
inline constexpr int kNoShapeUpdates = 16;
inline constexpr int kNoDrops = 32;
inline constexpr int kMoved = 64;
inline constexpr int kSkipWire = 128;

inline constexpr int kFullDepth = 512;         // SHAPE-4.
inline constexpr int kChainLimit = 1'000'000;  // UPD-6.

// What a neighbour rule is told.
struct Notice {
  Block source;
  MaybeOrientation orientation;
  bool moved = false;  // RAIL-3.
};

struct Standing {
  Occupants occupants;
  CauseId cause = kNoCause;
};

// The vocabulary of docs/rules/world.md, in local coordinates. Whatever acts
// takes the rule that asks for it first, which only a tracer ever sees.
class World final : public Surroundings {
 public:
  World(const Case& test_case, Tracer* tracer);

  BlockState At(Pos pos) const { return cells.At(pos); }
  bool IsConductor(Pos pos) const { return At(pos).Is(Trait::kConductor); }
  // Null unless a moving piston is there with its block entity.
  const MovingBlock* MovingAt(Pos pos) const;
  // SUP-1 and LAND-5, were this state at `pos`.
  Outline OutlineOf(Pos pos, BlockState state) const;
  Pos InWorld(Pos pos) const { return origin_ + pos; }
  bool IsInHeight(Pos pos) const { return InWorld(pos).y >= kMinY && InWorld(pos).y <= kMaxY; }
  bool experimental() const { return controller_ == Controller::kExperimental; }

  BlockState StateAt(Pos pos) const override { return At(pos); }
  Outline OutlineAt(Pos pos) const override { return OutlineOf(pos, At(pos)); }
  bool IsPoweredAt(Pos pos) const override;

  // Writing: world.cc.
  bool Set(Rule rule, Pos pos, BlockState state, int flags, int depth = kFullDepth);
  void Remove(Rule rule, Pos pos) { Set(rule, pos, kAir, 3); }
  void RunRemovalCallback(Pos pos, BlockState old, bool moved);
  // Tells of a change to the stored output or the contents at `pos`.
  void DataChanged(Rule rule, Pos pos);

  void Schedule(Rule rule, Pos pos, Block block, int delay, int priority = 0);
  bool IsAboutToRun(Pos pos, BlockState state) const;
  void Queue(Rule rule, const BlockEvent& event);

  // ORI-5.
  MaybeOrientation Orient(std::optional<Dir> front, std::optional<Dir> up);

  // Updates: updater.cc.
  void Update(Rule rule, Pos pos, const Notice& notice);
  void UpdateAs(Rule rule, Pos pos, BlockState state, const Notice& notice);
  void Around(Rule rule, Pos pos, Block source);
  void Around(Rule rule, Pos pos, const Notice& notice, std::optional<Dir> except = std::nullopt);
  void AnalogNotice(Pos pos);
  void ShapeRound(Pos pos, BlockState state, int flags, int depth = kFullDepth);
  void DiagonalRound(Pos pos, BlockState state, int flags, int depth = kFullDepth);
  BlockState ApplyShapeRule(Pos pos, BlockState state, Dir from, BlockState neighbour);
  BlockState Settle(Pos pos, BlockState state);

  // INERT-1.
  void Guard(Pos pos, BlockState state, Stimulus stimulus, Dir from = Dir::kDown);
  // The first stop stands. From then on nothing is written and no update runs.
  void Halt(Stop::Kind kind, Pos pos, Block block, std::string_view reason);
  void HaltUnmodelled(Pos pos, std::string_view action) {
    Halt(Stop::Kind::kUnmodelled, pos, At(pos).block(), action);
  }
  const Stop* stop() const { return stop_ ? &*stop_ : nullptr; }

  void Note(Rule rule, int situation = 0) const { recorder.Note(rule, situation); }

  Cells cells;
  Scheduler ticks;
  EventQueue events;
  TorchHistory torch_history;
  Random random;
  std::map<Pos, ItemFrame> frames;
  std::vector<Standing> standing;  // In the order of PLATE-3.
  int64_t time = 0;
  bool handling_tick = false;  // TICK-1.
  Recorder recorder;

 private:
  // UPD-1.
  struct Request {
    enum class Kind : uint8_t { kUpdate, kUpdateAs, kAround, kReshape };
    Kind kind = Kind::kUpdate;
    Rule rule = Rule::kSet2;
    Pos pos;
    BlockState state;  // The one handed over, or a reshape's neighbour.
    Notice notice;
    std::optional<Dir> dir;  // An around's exception, or where a reshape comes from.
    uint8_t targets_done = 0;
    int16_t flags = 0;
    int16_t depth = 0;
    CauseId cause = kNoCause;
  };

  void Submit(Request request);
  void RunChain();
  void RunTopStep();
  void RunNeighbourRule(const Request& request, Pos pos, BlockState state, const Notice& notice);
  void RunReshape(const Request& request);
  void Reshape(Rule rule, Pos pos, Dir from, BlockState neighbour, int flags, int depth);

  Controller controller_;
  Pos origin_;
  std::optional<Stop> stop_;

  int chain_requests_ = 0;  // 0 while the updater is idle.
  std::vector<Request> stack_;
};

}  // namespace redstep::rules
