#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/base/cells.h"
#include "engine/base/orientation.h"
#include "engine/base/states.h"
#include "engine/faults/fault.h"
#include "engine/grid/block_entities.h"
#include "engine/grid/scheduler.h"
#include "engine/grid/wire_links.h"
#include "model/world/scenery.h"
#include "model/world/simulator.h"

namespace redstep::engine::REDSTEP_BUILD {

class Recorder;

// SET-1, without the bits that no rule here reads.
enum WriteFlag : int {
  kQuiet = 0,  // Shape updates only: the game's flags 2.
  kNotify = 1,
  kNoShapes = 16,
  kMoved = 64,
  kSkipWire = 128,
};
inline constexpr int kFullDepth = 512;

struct QueuedEvent {
  CellId cell = 0;
  Block block;
  uint8_t type = 0;
  uint8_t data = 0;
  friend bool operator==(const QueuedEvent&, const QueuedEvent&) = default;
};

// TORCH-4.
class TorchHistory {
 public:
  struct Record {
    CellId cell;
    int64_t time;
  };
  void Reset();
  // In order of time.
  void Add(CellId cell, int64_t time);
  void DropExpired(int64_t now);
  int CountAt(CellId cell) const { return counts_.Get(cell); }
  // Oldest first.
  const Record* begin() const { return records_.data() + first_; }
  const Record* end() const { return records_.data() + records_.size(); }

 private:
  std::vector<Record> records_;
  size_t first_ = 0;
  CellMap<int32_t> counts_;
};

// The grid tier: a world that follows the rules block by block. This class is
// world.md and the reading of power; the blocks' own rules are in rules.h.
class Grid {
 public:
  Grid();
  ~Grid();
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  // As in Simulator.
  void Load(const Case& test_case);
  void Apply(const Edit& edit);
  void Tick();
  const Stop* stop() const { return stop_ ? &*stop_ : nullptr; }
  Snapshot TakeSnapshot();
  void TakeChanges(Changes& changes);
  int64_t scheduled_ticks() const { return scheduled_ticks_; }

  // The parts of Tick: phase 1, phase 2, one entry of phase 2, and the rest.
  void BeginTick();
  void RunScheduledTicks();
  void RunScheduledTick(const ScheduledTick& tick);
  void FinishTick();

  // For a second tier (seam.h), which also keeps the time.
  void SetSeam(Seam* seam) {
    seam_ = seam;
    scheduler_.SetSeam(seam);
  }
  // In place of BeginTick, and as often as need be.
  void JoinTick(int64_t now) {
    scheduler_.SetNow(now);
    handling_tick_ = true;
  }
  bool HasWorkToFinishTick() const {
    return !events_.empty() || !occupied_.empty() || entities_.AnyAwake();
  }
  // Whether UPD-6 has dropped a request since the last call.
  bool TakeRequestsDropped() { return std::exchange(requests_dropped_, false); }
  // TORCH-4, whichever tier keeps the records.
  void AddTorchRecord(CellId cell);
  int CountTorchRecords(CellId cell);

  // Reading.
  Cells& cells() { return cells_; }
  // Whatever depends on a level or on a block's switch is read through this.
  [[gnu::always_inline]] CellWord WordAt(CellId cell) const {
    const CellWord word = cells_[cell];
    if ((word & kHooked) != 0) [[unlikely]] {
      return HookedWordAt(cell);
    }
    return word;
  }
  BlockState StateAt(CellId cell) const { return StateOf(WordAt(cell)); }
  const StateInfo& Info(BlockState state) const { return infos_[state.id()]; }
  const StateInfo& InfoAt(CellId cell) const { return Info(StateAt(cell)); }
  bool Conducts(CellId cell) const { return (cells_[cell] & kConducts) != 0; }
  bool IsWire(CellId cell) const { return (cells_[cell] & kIsWire) != 0; }
  [[gnu::always_inline]] CellId Step(CellId cell, Dir dir) { return cells_.Step(cell, dir); }
  CellId Step(CellId cell, Dir first, Dir second) { return cells_.Step(cell, first, second); }
  Pos WorldPos(CellId cell) const { return cells_.PosOf(cell) + origin_; }
  bool InWorld(int world_y) const {
    return world_y >= kMinY && world_y <= kMaxY - (Seeded(Fault::kEdgeOfStorage) ? 1 : 0);
  }
  // The outline of `info` if it stood at `cell` (LAND-5).
  Outline OutlineAt(CellId cell, const StateInfo& info) {
    return info.family == Family::kMovingPiston ? MovingOutline(cell) : info.outline;
  }
  Outline OutlineAt(CellId cell) { return OutlineAt(cell, InfoAt(cell)); }
  const StateTable& table() const { return table_; }
  bool experimental() const { return experimental_; }
  int64_t now() const { return scheduler_.now(); }
  bool handling_tick() const { return handling_tick_; }
  int running_priority() const { return running_priority_; }

  // Power. `towards` points from the emitter to the receiver (POW-1).
  static Sides WeakSides(const StateInfo& info);
  static Sides StrongSides(const StateInfo& info);
  int StrongOutput(CellId cell, Dir towards);
  int Signal(CellId cell, Dir towards);                  // POW-4.
  bool IsPowered(CellId cell, Sides sides = kAllSides);  // POW-5, from these sides.
  Sides WireOutputs(CellId wire);                        // WIRE-7.

  // SET-2. The cell is within the world's height.
  bool Set(CellId cell, BlockState state, int flags, int depth = kFullDepth);
  void Remove(CellId cell) { Set(cell, kAir, kNotify); }
  // Its step 2 alone: no callback and no update.
  void Store(CellId cell, const StateInfo& info);
  // The same for a state of the same block and the same wiring.
  void StoreAlike(CellId cell, CellWord word) {
    cells_.Replace(cell, word | (cells_[cell] & kMarkBits));
    Log(cell);
  }
  void StoreOutput(CellId comparator, int output) {
    StoreAlike(comparator, WithLevel(cells_[comparator], output));
  }
  // Lists the cell for the next TakeChanges, for its state and its data. A
  // change of block is logged before it is made.
  void Log(CellId cell) {
    ++version_;
    if (logging_ && (cells_[cell] & kLogged) == 0) {
      cells_.Mark(cell, kLogged);
      changed_.push_back({cell, Info(StateOf(cells_[cell])).has_entity});
    }
  }
  // After a change in what wires nearby see of the cell. Those two steps away
  // lose only `far_parts`.
  void Rewire(CellId cell, int far_parts = WireNode::kAllParts) {
    if ((cells_[cell] & kNearWire) != 0) wires_.Invalidate(cell, far_parts);
  }

  // The requests of UPD-1. Deaf targets: a request to a block that ignores it is
  // counted (UPD-6) but never queued. That is exact because within a chain a
  // block can vanish, but none that ignores a request can come to heed it.
  void Update(CellId cell, Block source, Orientation orientation);
  void UpdateAs(CellId cell, BlockState state, Block source, Orientation orientation,
                bool moved = false);
  void Around(CellId cell, Block source, Orientation orientation, Sides sides = kAllSides);
  void Around(CellId cell, Block source);  // Draws its own orientation (ORI-6).
  void AnalogNotice(CellId cell);
  void ShapeRound(CellId cell, BlockState state, int flags, int depth);
  void DiagonalRound(CellId cell, const StateInfo& wire, int flags, int depth);
  BlockState Settle(CellId cell, BlockState state);  // SHAPE-5.
  // Counts requests that no block hears.
  void CountRequests(int count) { budget_ -= count; }
  // Whether a chain is running that will accept this many more.
  bool ChainAccepts(int count) const { return in_chain_ && budget_ >= count; }
  // Within such a chain: queues one update that has been counted.
  void NoteUpdate(CellId cell, Block source) {
    Append(requests_, {.cell = cell, .source = source});
  }
  void NoteUpdateAs(CellId cell, BlockState state, Block source) {
    Append(requests_,
           {.cell = cell, .source = source, .state = state, .kind = Request::Kind::kUpdateAs});
  }

  // ORI-5 before any turn. Under the default controller: none, and no draw.
  Orientation Orient() { return experimental_ ? random_.DrawOrientation() : Orientation::kNone; }
  RandomSource& random() { return random_; }

  void Schedule(CellId cell, Block block, int delay, int priority = 0) {
    if (Seeded(Fault::kInputLate) && editing_) ++delay;
    scheduler_.Schedule(cell, block, delay, priority);
  }
  void QueueEvent(const QueuedEvent& event);

  Scheduler& scheduler() { return scheduler_; }
  BlockEntities& entities() { return entities_; }
  WireLinks& wires() { return wires_; }
  Recorder& recorder() { return *recorder_; }
  TorchHistory& torch_history() { return torch_history_; }
  const ItemFrame* FrameAt(CellId cell) const;
  Occupants OccupantsAt(CellId cell) const;

  // Ends the run. The rules go on to the end of the step, with no more updates.
  void Halt(CellId cell, Block block, std::string_view reason,
            Stop::Kind kind = Stop::Kind::kUnmodelled);
  // Asks the guard of scenery.h.
  void Guard(CellId cell, BlockState state, Stimulus stimulus, Dir from = Dir::kDown);
  bool GuardIgnores(CellId cell, Stimulus stimulus, Dir from);

  // Frees storage that holds nothing. Between steps only.
  void Sweep();

  // Scratch space of the experimental controller.
  struct WireEntry {
    CellId cell;
    Orientation orientation;
    uint8_t power;
  };
  struct WireRun {
    std::vector<WireEntry> tables;  // Those of nested runs, one above another.
    std::vector<CellId> off_queue;
    std::vector<CellId> on_queue;
  };
  WireRun& wire_run() { return wire_run_; }

 private:
  struct Request {
    enum class Kind : uint8_t { kUpdate, kUpdateAs, kReshape };
    CellId cell = 0;
    Block source;
    BlockState state;  // The one handed over, or the neighbour's.
    Kind kind = Kind::kUpdate;
    Orientation orientation = Orientation::kNone;
    Dir from = Dir::kDown;
    uint8_t flags = 0;
    int32_t depth = 0;
  };
  struct LastUpdate {
    uint64_t version = 0;
    CellId cell = kNoCell;
  };
  struct ChangedCell {
    CellId cell;
    bool had_entity;
  };
  static constexpr int64_t kIdleBudget = int64_t{1} << 62;

  [[gnu::cold]] CellWord HookedWordAt(CellId cell) const;
  bool Accept() { return --budget_ >= 0; }
  void Reshape(CellId cell, Dir from, BlockState neighbour, int flags, int depth);
  void Submit(const Request& request);
  bool Hears(CellId cell, Block source) const;
  bool IsRepeat(CellId cell);
  void RunChain();
  void Run(const Request& request);
  void SwapBlock(CellId cell, const StateInfo& old_info, const StateInfo& new_info);
  Outline MovingOutline(CellId cell);

  template <typename Rule>
  void RunRule(Rule rule) {
    ++version_;
    in_rule_ = true;
    rule();
    in_rule_ = false;
  }
  void RunBlockEvents();
  void TickBlockEntities();

  void Reset(const Case& test_case);
  void LoadAsIs(const Snapshot& world);
  void LoadTickOrder(const Snapshot& world, const std::vector<CellId>& tickers);
  void LoadActivity(const Activity& activity);
  void UpdateBox(Box box);
  void SetFrame(Pos pos, const FrameEdit& edit);
  void SetOccupants(Pos pos, int living, int items);
  BlockData DataAt(CellId cell);
  void TakeActivity(Activity& activity);
  std::vector<Pos> TickOrder() const;

  const StateTable& table_ = StateTable::Get();
  const StateInfo* infos_ = table_.infos();
  Cells cells_;
  Pos origin_;
  bool experimental_ = false;
  bool handling_tick_ = false;
  bool editing_ = false;
  int running_priority_ = 0;
  std::optional<Stop> stop_;
  RandomSource random_;

  Seam* seam_ = nullptr;

  bool in_chain_ = false;
  bool requests_dropped_ = false;
  int64_t budget_ = kIdleBudget;  // How many more requests UPD-6 accepts.
  std::vector<Request> requests_;
  // Rises with every write, and with every chain that is not part of a tick's
  // or an event's rule, before which anything may have happened.
  uint64_t version_ = 0;
  bool in_rule_ = false;
  std::array<LastUpdate, 64> last_updates_;

  Scheduler scheduler_{cells_};
  int64_t scheduled_ticks_ = 0;
  std::vector<QueuedEvent> events_;
  size_t next_event_ = 0;
  CellMap<uint32_t> last_event_at_;      // 1 + an index into events_, while it is queued.
  std::vector<uint32_t> earlier_event_;  // Likewise, for each event: the one before it in its cell.
  BlockEntities entities_;
  TorchHistory torch_history_;
  WireLinks wires_{*this};
  WireRun wire_run_;
  std::unique_ptr<Recorder> recorder_;

  std::map<Pos, ItemFrame> frames_;
  std::vector<CellId> occupied_;  // In the order of PLATE-3.
  std::unordered_map<CellId, Occupants> occupants_;

  bool logging_ = false;
  std::vector<ChangedCell> changed_;
  std::vector<ScheduledTick> listed_ticks_;
};

inline Sides Grid::WeakSides(const StateInfo& info) {
  if (Seeded(Fault::kTorchPowersSupport) && info.family == Family::kTorch) return kAllSides;
  return info.weak;
}

inline Sides Grid::StrongSides(const StateInfo& info) {
  const bool is_switch = info.family == Family::kLever || info.family == Family::kButton;
  if (Seeded(Fault::kSwitchPowersSideways) && is_switch) {
    return info.strong | SideBit(Opposite(info.facing));
  }
  return info.strong;
}

}  // namespace redstep::engine::REDSTEP_BUILD
