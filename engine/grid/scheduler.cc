#include "engine/grid/scheduler.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD {
namespace {

constexpr CellWord kTickMarks = kPending | kAboutToRun;

uint64_t StrayKey(CellId cell, Block block) { return uint64_t{cell} << 16 | block.id; }

bool DueLater(const ScheduledTick& a, const ScheduledTick& b) {
  return std::tie(a.due, a.sequence) > std::tie(b.due, b.sequence);
}

bool ListedEarlier(const ScheduledTick& a, const ScheduledTick& b) {
  return std::tie(a.due, a.priority, a.sequence) < std::tie(b.due, b.priority, b.sequence);
}

}  // namespace

void Scheduler::Reset(Pos origin) {
  origin_ = origin;
  now_ = 0;
  next_sequence_ = 0;
  for (std::vector<ScheduledTick>& slot : wheel_) slot.clear();
  off_wheel_.clear();
  if (!strays_.empty()) strays_.clear();
}

void Scheduler::Schedule(CellId cell, Block block, int delay, int priority) {
  if (seam_ != nullptr) return seam_->Schedule(cell, block, delay, priority);
  if (IsPending(cell, block) && !Seeded(Fault::kDuplicateTick)) return;
  ChangeMarks(cell, block, 0, kPending);
  if (Seeded(Fault::kWheelWraps) && delay > 0) delay = (delay - 1) % kWheelSize + 1;
  const ScheduledTick tick = {now_ + delay, next_sequence_++, cell, block,
                              static_cast<int8_t>(priority)};
  if (delay < 1 || delay > kWheelSize) return PutOff(tick);
  Append(wheel_[tick.due & (kWheelSize - 1)], tick);
}

void Scheduler::PutOff(const ScheduledTick& tick) {
  off_wheel_.push_back(tick);
  std::ranges::push_heap(off_wheel_, DueLater);
}

CellWord Scheduler::StrayMarks(CellId cell, Block block) const {
  const auto found = strays_.find(StrayKey(cell, block));
  return found != strays_.end() ? found->second : 0;
}

void Scheduler::ChangeStrayMarks(CellId cell, Block block, CellWord removed, CellWord added) {
  const auto entry = strays_.try_emplace(StrayKey(cell, block)).first;
  entry->second = (entry->second & ~removed) | added;
  if (entry->second == 0) strays_.erase(entry);
}

void Scheduler::SwapMarks(CellId cell, Block old_block) {
  if (const CellWord marks = cells_[cell] & kTickMarks; marks != 0) {
    cells_.Unmark(cell, marks);
    ChangeStrayMarks(cell, old_block, 0, marks);
  }
  const StateInfo& info = infos_[StateOf(cells_[cell]).id()];
  if (!info.has_tick) return;
  const auto found = strays_.find(StrayKey(cell, info.block));
  if (found == strays_.end()) return;
  if (!Seeded(Fault::kStrayTickForgotten)) cells_.Mark(cell, found->second);
  strays_.erase(found);
}

const std::vector<ScheduledTick>& Scheduler::CollectDue() {
  run_list_.clear();
  // An entry off the wheel was made before any on it that is due at the same time.
  while (!off_wheel_.empty() && off_wheel_.front().due <= now_) {
    std::ranges::pop_heap(off_wheel_, DueLater);
    run_list_.push_back(off_wheel_.back());
    off_wheel_.pop_back();
  }
  std::vector<ScheduledTick>& slot = wheel_[now_ % kWheelSize];
  if (run_list_.empty()) {
    if (slot.empty()) return run_list_;
    run_list_.swap(slot);
  } else {
    run_list_.insert(run_list_.end(), slot.begin(), slot.end());
    slot.clear();
  }

  if (run_list_.size() > kRunListLimit || run_list_.front().due < now_) {
    MergeColumns();
  } else {
    SortByPriority();
  }
  for (const ScheduledTick& tick : run_list_) {
    ChangeMarks(tick.cell, tick.block, kPending, kAboutToRun);
  }
  return run_list_;
}

// A counting sort, which keeps the order of scheduling among equals.
void Scheduler::SortByPriority() {
  if (Seeded(Fault::kTieOrder)) {
    std::ranges::sort(run_list_, {}, [&](const ScheduledTick& tick) {
      return std::pair(cells_.PosOf(tick.cell), tick.sequence);
    });
  }
  if (std::ranges::is_sorted(run_list_, {}, &ScheduledTick::priority)) return;
  std::array<size_t, 8> starts{};
  for (const ScheduledTick& tick : run_list_) ++starts[tick.priority + 4];
  for (size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
  scratch_.resize(run_list_.size());
  for (const ScheduledTick& tick : run_list_) scratch_[starts[tick.priority + 3]++] = tick;
  run_list_.swap(scratch_);
}

// SCHED-6.
void Scheduler::MergeColumns() {
  const auto column = [&](const ScheduledTick& tick) {
    const Pos pos = cells_.PosOf(tick.cell) + origin_;
    return std::pair(pos.x >> 4, pos.z >> 4);
  };
  std::vector<ScheduledTick>& due = scratch_;
  due.swap(run_list_);
  run_list_.clear();
  std::ranges::sort(due, [&](const ScheduledTick& a, const ScheduledTick& b) {
    return column(a) != column(b) ? column(a) < column(b) : ListedEarlier(a, b);
  });

  std::vector<size_t> heads;
  const auto runs_later = [&](size_t a, size_t b) {
    return std::tie(due[a].priority, due[a].sequence) > std::tie(due[b].priority, due[b].sequence);
  };
  const auto add_head = [&](size_t index) {
    heads.push_back(index);
    std::ranges::push_heap(heads, runs_later);
  };
  const auto begins_column = [&](size_t index) {
    return index == 0 || index == due.size() || column(due[index - 1]) != column(due[index]);
  };
  for (size_t i = 0; i < due.size(); ++i) {
    if (begins_column(i)) add_head(i);
  }
  while (!heads.empty()) {
    std::ranges::pop_heap(heads, runs_later);
    const size_t head = heads.back();
    heads.pop_back();
    if (run_list_.size() < kRunListLimit) {
      run_list_.push_back(due[head]);
    } else {
      PutOff(due[head]);
    }
    if (!begins_column(head + 1)) add_head(head + 1);
  }
}

std::vector<ScheduledTick> Scheduler::TakeAll() {
  std::vector<ScheduledTick> ticks;
  ListPending(ticks);
  std::ranges::sort(ticks, {}, &ScheduledTick::sequence);
  for (const ScheduledTick& tick : ticks) ChangeMarks(tick.cell, tick.block, kPending, 0);
  for (std::vector<ScheduledTick>& slot : wheel_) slot.clear();
  off_wheel_.clear();
  return ticks;
}

void Scheduler::ListPending(std::vector<ScheduledTick>& ticks) const {
  ticks = off_wheel_;
  for (int ahead = 1; ahead <= kWheelSize; ++ahead) {
    for (const ScheduledTick& tick : wheel_[(now_ + ahead) % kWheelSize]) ticks.push_back(tick);
  }
  std::ranges::sort(
      ticks, [](const ScheduledTick& a, const ScheduledTick& b) { return ListedEarlier(a, b); });
}

}  // namespace redstep::engine::REDSTEP_BUILD
