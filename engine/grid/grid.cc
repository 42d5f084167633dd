// The game tick, the reading of power, and what stops a run.

#include "engine/grid/grid.h"

#include <algorithm>
#include <bit>
#include <span>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr size_t kEventsPerTick = 1'000'000;
constexpr int kTorchMemory = 60;  // TORCH-4.

class GridSurroundings final : public Surroundings {
 public:
  explicit GridSurroundings(Grid& grid) : grid_(grid) {}
  BlockState StateAt(Pos pos) const override { return grid_.StateAt(grid_.cells().At(pos)); }
  Outline OutlineAt(Pos pos) const override { return grid_.OutlineAt(grid_.cells().At(pos)); }
  bool IsPoweredAt(Pos pos) const override { return grid_.IsPowered(grid_.cells().At(pos)); }

 private:
  Grid& grid_;
};

}  // namespace

void TorchHistory::Reset() {
  records_.clear();
  first_ = 0;
  counts_.Clear();
}

void TorchHistory::Add(CellId cell, int64_t time) {
  records_.push_back({cell, time});
  ++counts_[cell];
}

void TorchHistory::DropExpired(int64_t now) {
  for (; first_ < records_.size() && now - records_[first_].time > kTorchMemory; ++first_) {
    --counts_[records_[first_].cell];
  }
  if (first_ > records_.size() / 2) {
    records_.erase(records_.begin(), records_.begin() + static_cast<ptrdiff_t>(first_));
    first_ = 0;
  }
}

Grid::Grid() : recorder_(std::make_unique<Recorder>(*this)) {}
Grid::~Grid() = default;

void Grid::AddTorchRecord(CellId cell) {
  if (seam_ != nullptr) return seam_->AddTorchRecord(cell);
  torch_history_.Add(cell, now());
}

int Grid::CountTorchRecords(CellId cell) {
  if (seam_ != nullptr) return seam_->CountTorchRecords(cell);
  torch_history_.DropExpired(now());
  return torch_history_.CountAt(cell);
}

CellWord Grid::HookedWordAt(CellId cell) const {
  seam_->Touch(cell);
  return cells_[cell];
}

void Grid::Tick() {
  BeginTick();
  RunScheduledTicks();
  FinishTick();
  if (cells_.WantsSweep()) Sweep();
}

void Grid::BeginTick() {
  scheduler_.AdvanceTime();
  handling_tick_ = true;
}

void Grid::RunScheduledTicks() {
  for (std::span due = scheduler_.CollectDue(); !due.empty(); due = due.subspan(1)) {
    if (experimental_) recorder_->Prefetch(due);
    scheduler_.Start(due.front());
    RunScheduledTick(due.front());
  }
}

void Grid::RunScheduledTick(const ScheduledTick& tick) {
  ++scheduled_ticks_;
  running_priority_ = tick.priority;
  const StateInfo& info = InfoAt(tick.cell);
  if (tick.block == Block{}) {
    Guard(tick.cell, info.state(), Stimulus::kRecheck);
  } else if (tick.block == info.block) {
    RunRule([&] { OnTick(*this, tick.cell, info); });
  }
}

void Grid::FinishTick() {
  if (!events_.empty()) RunBlockEvents();
  handling_tick_ = false;
  for (const CellId cell : occupied_) TouchPlate(*this, cell);
  if (entities_.AnyAwake()) TickBlockEntities();
}

void Grid::QueueEvent(const QueuedEvent& event) {
  uint32_t& last = last_event_at_[event.cell];
  for (uint32_t place = last; place > next_event_; place = earlier_event_[place - 1]) {
    if (events_[place - 1] == event && !Seeded(Fault::kEventDuplicated)) return;
  }
  Append(events_, event);
  earlier_event_.push_back(last);
  last = static_cast<uint32_t>(events_.size());
}

void Grid::RunBlockEvents() {
  while (next_event_ < events_.size() && !stop_) {
    const QueuedEvent event = events_[next_event_++];
    if (uint32_t& last = last_event_at_[event.cell]; last == next_event_) last = 0;
    if (next_event_ > kEventsPerTick) {
      return Halt(event.cell, event.block, "would run more than 1,000,000 block events");
    }
    const StateInfo& info = InfoAt(event.cell);
    if (info.block == event.block && info.IsPiston())
      RunRule([&] { RunPistonEvent(*this, event); });
  }
  if (stop_) return;
  events_.clear();
  earlier_event_.clear();
  next_event_ = 0;
}

// A crafter's block entity only counts down from a craft, and a craft stops the run.
void Grid::TickBlockEntities() {
  entities_.BeginPhase();
  while (BlockEntity* entity = entities_.NextAwake()) {
    const Family family = InfoAt(entity->cell).family;
    if (family == Family::kMovingPiston) TickMovingPiston(*this, *entity);
    if (family == Family::kHopper) TickHopper(*this, *entity);
  }
}

Sides Grid::WireOutputs(CellId wire) {
  const Sides stored = InfoAt(wire).wire.connected;
  if ((cells_[wire] & kInShape) != 0) return stored | SideBit(Dir::kDown);
  const WireShape raw = wires_.Get(wire, WireNode::kRawSides).raw_sides;
  const Sides full = FullShape(raw, stored == 0).connected;
  if (full == stored) cells_.Mark(wire, kInShape);
  return full | SideBit(Dir::kDown);
}

int Grid::StrongOutput(CellId cell, Dir towards) {
  const CellWord word = WordAt(cell);
  if ((word & kLevelBits) == 0) return 0;
  if ((word & kIsWire) != 0) {
    if (towards == Dir::kUp) return 0;
    return towards == Dir::kDown || Has(WireOutputs(cell), towards) ? LevelOf(word) : 0;
  }
  const bool reaches = (word & kEmitting) != 0 && Has(StrongSides(Info(StateOf(word))), towards);
  return reaches ? LevelOf(word) : 0;
}

int Grid::Signal(CellId cell, Dir towards) {
  const CellWord word = WordAt(cell);
  if ((word & kIsWire) != 0) return StrongOutput(cell, towards);
  int signal = 0;
  if ((word & kEmitting) != 0 && Has(WeakSides(Info(StateOf(word))), towards)) {
    signal = LevelOf(word);
  }
  if ((word & kConducts) == 0) return signal;
  const std::array<CellId, 6> sources = cells_.Neighbours(cell);
  for (uint32_t left = cells_.Having(kLevelBits | kHooked, sources); left != 0; left &= left - 1) {
    const auto dir = static_cast<Dir>(std::countr_zero(left));
    signal = std::max(signal, StrongOutput(sources[Index(dir)], Opposite(dir)));
  }
  return signal;
}

bool Grid::IsPowered(CellId cell, Sides sides) {
  const std::array<CellId, 6> sources = cells_.Neighbours(cell);
  uint32_t left = cells_.Having(kLevelBits | kConducts | kHooked, sources) & sides;
  for (; left != 0; left &= left - 1) {
    const auto dir = static_cast<Dir>(std::countr_zero(left));
    if (Signal(sources[Index(dir)], Opposite(dir)) > 0) return true;
  }
  return false;
}

Outline Grid::MovingOutline(CellId cell) {
  const BlockEntity* entity = entities_.Find(cell);
  const bool moving = entity != nullptr && InfoAt(cell).family == Family::kMovingPiston;
  return moving ? OutlineOf(entity->moving) : Outline{};
}

const ItemFrame* Grid::FrameAt(CellId cell) const {
  if (frames_.empty()) return nullptr;
  const auto found = frames_.find(cells_.PosOf(cell));
  return found != frames_.end() ? &found->second : nullptr;
}

Occupants Grid::OccupantsAt(CellId cell) const {
  const auto found = occupants_.find(cell);
  return found != occupants_.end() ? found->second : Occupants{};
}

void Grid::Halt(CellId cell, Block block, std::string_view reason, Stop::Kind kind) {
  budget_ = 0;
  if (stop_) return;
  stop_ = {.kind = kind,
           .pos = cells_.PosOf(cell),
           .block = block,
           .tick = now(),
           .reason = std::string(reason)};
}

void Grid::Guard(CellId cell, BlockState state, Stimulus stimulus, Dir from) {
  const SceneryResponse response =
      RespondAsScenery(GridSurroundings(*this), cells_.PosOf(cell), state, stimulus, from);
  if (!response.action.empty()) return Halt(cell, state.block(), response.action);
  if (response.recheck_delay > 0) Schedule(cell, Block{}, response.recheck_delay);
}

bool Grid::GuardIgnores(CellId cell, Stimulus stimulus, Dir from) {
  const SceneryResponse response =
      RespondAsScenery(GridSurroundings(*this), cells_.PosOf(cell), StateAt(cell), stimulus, from);
  return response.action.empty() && response.recheck_delay == 0;
}

void Grid::Sweep() {
  if (seam_ != nullptr) return;  // The other tier holds cell ids.
  std::vector<CellId> kept = occupied_;
  scheduler_.ListPending(listed_ticks_);
  for (const ScheduledTick& tick : listed_ticks_) kept.push_back(tick.cell);
  for (const QueuedEvent& event : events_) kept.push_back(event.cell);
  for (const TorchHistory::Record& record : torch_history_) kept.push_back(record.cell);
  cells_.Sweep(kept);
}

}  // namespace redstep::engine::REDSTEP_BUILD
