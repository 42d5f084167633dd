// Loading a world and looking at it.

#include <algorithm>
#include <functional>

#include "engine/grid/recorder.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD {

void Grid::Reset(const Case& test_case) {
  // With this margin a small circuit and all that it notifies lie in one brick.
  constexpr Pos kMargin = {3, 3, 3};
  cells_.Reset(test_case.world.Bounds().value_or(Box{}).from - kMargin);
  origin_ = test_case.origin;
  experimental_ = test_case.controller == Controller::kExperimental;
  handling_tick_ = false;
  stop_.reset();
  random_.state = test_case.world.activity.random_state;
  budget_ = kIdleBudget;
  scheduler_.Reset(origin_);
  scheduled_ticks_ = 0;
  events_.clear();
  earlier_event_.clear();
  next_event_ = 0;
  last_event_at_.Clear();
  entities_.Reset();
  torch_history_.Reset();
  wires_.Reset();
  recorder_->Reset();
  frames_.clear();
  occupied_.clear();
  if (!occupants_.empty()) occupants_.clear();
  logging_ = false;
  changed_.clear();
}

void Grid::Load(const Case& test_case) {
  Reset(test_case);
  for (const ItemFrame& frame : test_case.world.frames) frames_[frame.pos] = frame;
  if (test_case.start == Start::kAsIs) return LoadAsIs(test_case.world);
  Paste(*this, test_case.world, test_case.start == Start::kStructureKnownShape);
}

void Grid::LoadAsIs(const Snapshot& world) {
  std::vector<CellId> tickers;
  for (const Cell& block : world.blocks) {
    if (!InWorld(block.pos.y + origin_.y)) continue;
    const CellId cell = cells_.At(block.pos);
    const StateInfo& info = Info(block.state);
    cells_.Put(cell, info.word);
    if (info.slots > 0) entities_.Create(cell, info.slots);
    if (info.family == Family::kHopper || info.family == Family::kCrafter ||
        info.family == Family::kMovingPiston) {
      tickers.push_back(cell);
    }
  }
  for (const auto& [pos, data] : world.data) {
    const CellId cell = cells_.At(pos);
    LoadData(*this, cell, data.output, &data.items);
    const Family family = InfoAt(cell).family;
    if (family == Family::kHopper) entities_.At(cell).cooldown = data.cooldown;
    if (family == Family::kMovingPiston && data.moving) {
      BlockEntity& entity = entities_.Create(cell, 0);
      entity.moving = *data.moving;
      entity.previous_progress = std::max(0, data.moving->progress - 1);
    }
  }
  LoadTickOrder(world, tickers);
  LoadActivity(world.activity);
  for (const auto& [pos, living, items] : world.occupants) SetOccupants(pos, living, items);
}

// BENT-3.
void Grid::LoadTickOrder(const Snapshot& world, const std::vector<CellId>& tickers) {
  const auto enlist = [&](CellId cell) {
    const Family family = InfoAt(cell).family;
    BlockEntity* entity = entities_.Find(cell);
    if (entity != nullptr && entity->serial == 0 &&
        (family == Family::kHopper || family == Family::kCrafter ||
         family == Family::kMovingPiston)) {
      entities_.Enlist(*entity);
    }
  };
  for (const Pos pos : world.tick_order) enlist(cells_.At(pos));
  for (const CellId cell : tickers) enlist(cell);
}

void Grid::LoadActivity(const Activity& activity) {
  for (const PendingTick& tick : activity.pending) {
    scheduler_.Schedule(cells_.At(tick.pos), tick.block, tick.delay, tick.priority);
  }
  std::vector<TorchRecord> records = activity.torch_history;
  std::ranges::sort(records, std::greater(), &TorchRecord::age);
  for (const TorchRecord& record : records) torch_history_.Add(cells_.At(record.pos), -record.age);
  for (const BlockEvent& event : activity.events) {
    QueueEvent({cells_.At(event.pos), event.block, static_cast<uint8_t>(event.type),
                static_cast<uint8_t>(event.data)});
  }
}

BlockData Grid::DataAt(CellId cell) {
  const StateInfo& info = InfoAt(cell);
  if (info.family == Family::kComparator) return {.output = LevelOf(WordAt(cell))};
  const BlockEntity* entity = entities_.Find(cell);
  if (entity == nullptr) return {};
  if (info.family == Family::kMovingPiston) return {.moving = entity->moving};
  BlockData data = {.cooldown = entity->cooldown};
  for (int index = 0; index < info.slots; ++index) {
    const Slot slot = entity->slots[index];
    if (slot.count > 0) data.items.push_back({index, slot.item, slot.count});
  }
  return data;
}

void Grid::TakeActivity(Activity& activity) {
  activity.pending.clear();
  scheduler_.ListPending(listed_ticks_);
  for (const ScheduledTick& tick : listed_ticks_) {
    activity.pending.push_back(
        {cells_.PosOf(tick.cell), tick.block, static_cast<int>(tick.due - now()), tick.priority});
  }
  activity.torch_history.clear();
  for (const TorchHistory::Record& record : torch_history_) {
    if (const int64_t age = now() - record.time; age <= kOldestTorchRecord) {
      activity.torch_history.push_back({cells_.PosOf(record.cell), static_cast<int>(age)});
    }
  }
  std::ranges::sort(activity.torch_history);
  activity.events.clear();
  for (const QueuedEvent& event : events_) {
    activity.events.push_back({cells_.PosOf(event.cell), event.block, event.type, event.data});
  }
  activity.random_state = random_.state;
}

std::vector<Pos> Grid::TickOrder() const {
  std::vector<Pos> order;
  for (const CellId cell : entities_.TickOrder()) order.push_back(cells_.PosOf(cell));
  return order;
}

Snapshot Grid::TakeSnapshot() {
  Snapshot snapshot;
  std::vector<CellId> cells;
  cells_.ListBlocks(cells);
  snapshot.blocks.reserve(cells.size());
  for (const CellId cell : cells) {
    const StateInfo& info = InfoAt(cell);
    const Pos pos = cells_.PosOf(cell);
    snapshot.blocks.push_back({pos, info.state()});
    if (!info.has_entity) continue;
    if (BlockData data = DataAt(cell); data != BlockData{}) {
      snapshot.data.push_back({pos, std::move(data)});
    }
  }
  TakeActivity(snapshot.activity);
  entities_.TakeOrderChanged();
  snapshot.tick_order = TickOrder();
  for (const auto& [pos, frame] : frames_) snapshot.frames.push_back(frame);
  for (const CellId cell : occupied_) snapshot.occupants.push_back(OccupantsAt(cell));

  for (const ChangedCell& changed : changed_) cells_.Unmark(changed.cell, kLogged);
  changed_.clear();
  logging_ = true;
  return snapshot;
}

void Grid::TakeChanges(Changes& changes) {
  changes.blocks.clear();
  changes.data.clear();
  std::ranges::sort(changed_, {}, [&](ChangedCell changed) { return cells_.PosOf(changed.cell); });
  for (const auto [cell, had_entity] : changed_) {
    const StateInfo& info = InfoAt(cell);
    const Pos pos = cells_.PosOf(cell);
    changes.blocks.push_back({pos, info.state()});
    if (had_entity || info.has_entity) changes.data.push_back({pos, DataAt(cell)});
    cells_.Unmark(cell, kLogged);
  }
  changed_.clear();
  TakeActivity(changes.activity);
  changes.tick_order.reset();
  if (entities_.TakeOrderChanged()) changes.tick_order = TickOrder();
}

}  // namespace redstep::engine::REDSTEP_BUILD
