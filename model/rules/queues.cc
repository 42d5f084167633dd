#include "model/rules/queues.h"

#include <algorithm>

namespace redstep::rules {

void Scheduler::Add(ScheduledTick tick) {
  if (!pending_keys_.emplace(tick.pos, tick.block).second) return;
  tick.sequence = next_sequence_++;
  pending_.insert(tick);
}

void Scheduler::CollectDue(int64_t now) {
  std::vector<ScheduledTick> due;
  for (const ScheduledTick& tick : pending_) {
    if (tick.due > now) break;
    due.push_back(tick);
  }
  if (!due.empty() && due.front().due < now) due = MergedByColumn(due);
  if (due.size() > kRunListLimit) due.resize(kRunListLimit);
  for (const ScheduledTick& tick : due) {
    pending_.erase(tick);
    run_list_keys_.insert(pending_keys_.extract({tick.pos, tick.block}));
    run_list_.push_back(tick);
  }
}

// SCHED-6.
std::vector<ScheduledTick> Scheduler::MergedByColumn(const std::vector<ScheduledTick>& due) const {
  using Column = std::deque<ScheduledTick>;
  std::map<std::pair<int, int>, Column> columns;
  for (const ScheduledTick& tick : due) {
    const Pos in_world = origin_ + tick.pos;
    columns[{in_world.x >> 4, in_world.z >> 4}].push_back(tick);
  }
  std::map<std::pair<int, int64_t>, Column*> by_first_entry;
  const auto offer = [&](Column& column) {
    if (column.empty()) return;
    by_first_entry[{column.front().priority, column.front().sequence}] = &column;
  };
  for (auto& [place, column] : columns) offer(column);

  std::vector<ScheduledTick> merged;
  while (!by_first_entry.empty()) {
    Column& column = *by_first_entry.extract(by_first_entry.begin()).mapped();
    merged.push_back(column.front());
    column.pop_front();
    offer(column);
  }
  return merged;
}

std::optional<ScheduledTick> Scheduler::TakeNext() {
  if (run_list_.empty()) return std::nullopt;
  const ScheduledTick tick = run_list_.front();
  run_list_.pop_front();
  run_list_keys_.erase({tick.pos, tick.block});
  return tick;
}

std::vector<PendingTick> Scheduler::Pending(int64_t now) const {
  std::vector<PendingTick> ticks;
  ticks.reserve(pending_.size());
  for (const ScheduledTick& tick : pending_) {
    ticks.push_back({tick.pos, tick.block, static_cast<int>(tick.due - now), tick.priority});
  }
  return ticks;
}

void EventQueue::Add(const QueuedEvent& queued) {
  if (keys_.insert(KeyOf(queued.event)).second) queue_.push_back(queued);
}

std::optional<QueuedEvent> EventQueue::TakeNext() {
  if (queue_.empty()) return std::nullopt;
  const QueuedEvent queued = queue_.front();
  queue_.pop_front();
  keys_.erase(KeyOf(queued.event));
  return queued;
}

std::vector<BlockEvent> EventQueue::Queued() const {
  std::vector<BlockEvent> events;
  for (const QueuedEvent& queued : queue_) events.push_back(queued.event);
  return events;
}

void TorchHistory::Add(Pos pos, int64_t time) {
  by_time_.emplace(time, pos);
  positions_.insert(pos);
}

void TorchHistory::DropExpired(int64_t now) {
  while (!by_time_.empty() && now - by_time_.begin()->first > 60) {
    positions_.erase(positions_.find(by_time_.begin()->second));
    by_time_.erase(by_time_.begin());
  }
}

std::vector<TorchRecord> TorchHistory::Records(int64_t now) const {
  std::vector<TorchRecord> records;
  for (auto it = by_time_.lower_bound(now - kOldestTorchRecord); it != by_time_.end(); ++it) {
    records.push_back({it->second, static_cast<int>(now - it->first)});
  }
  std::ranges::sort(records);
  return records;
}

}  // namespace redstep::rules
