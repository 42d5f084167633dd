#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "engine/base/cells.h"
#include "engine/faults/fault.h"
#include "engine/grid/seam.h"

namespace redstep::engine::REDSTEP_BUILD {

struct ScheduledTick {
  int64_t due = 0;
  uint64_t sequence = 0;
  CellId cell = 0;
  Block block;
  int8_t priority = 0;
};

// The scheduled ticks (SCHED-1 to SCHED-6), on a timing wheel. The questions of
// SCHED-4 are two marks in the cell's word while the cell holds the entry's
// block; the marks of other entries, the strays, wait in a table.
class Scheduler {
 public:
  static constexpr size_t kRunListLimit = 65'536;

  explicit Scheduler(Cells& cells) : cells_(cells) {}
  void Reset(Pos origin);

  int64_t now() const { return now_; }
  void Schedule(CellId cell, Block block, int delay, int priority);
  bool IsPending(CellId cell, Block block) const {
    if (seam_ != nullptr) return seam_->IsPending(cell, block);
    return (Marks(cell, block) & kPending) != 0;
  }
  bool IsAboutToRun(CellId cell, Block block) const {
    if (seam_ != nullptr) return seam_->IsAboutToRun(cell, block);
    return (Marks(cell, block) & kAboutToRun) != 0 && !Seeded(Fault::kDueNowUnseen);
  }
  // After a write that changed the block at `cell`.
  void OnBlockChanged(CellId cell, Block old_block) {
    if ((cells_[cell] & (kPending | kAboutToRun)) != 0 || !strays_.empty()) {
      SwapMarks(cell, old_block);
    }
  }

  void AdvanceTime() { ++now_; }
  // SCHED-3: the run list of this tick. Call Start for each entry as it runs.
  const std::vector<ScheduledTick>& CollectDue();
  void Start(const ScheduledTick& tick) { ChangeMarks(tick.cell, tick.block, kAboutToRun, 0); }

  // Overwrites `ticks` with the pending entries, by due time, priority and sequence.
  void ListPending(std::vector<ScheduledTick>& ticks) const;

  // While there is a seam it keeps the entries and the time, and there are none here.
  void SetSeam(Seam* seam) { seam_ = seam; }
  void SetNow(int64_t now) { now_ = now; }
  // Removes the pending entries, and returns them in the order of scheduling.
  std::vector<ScheduledTick> TakeAll();

 private:
  static constexpr int kWheelSize = 16;

  bool MarksInWord(CellId cell, Block block) const {
    const StateInfo& info = infos_[StateOf(cells_[cell]).id()];
    return info.block == block && info.has_tick;
  }
  CellWord Marks(CellId cell, Block block) const {
    return MarksInWord(cell, block) ? cells_[cell] : StrayMarks(cell, block);
  }
  void ChangeMarks(CellId cell, Block block, CellWord removed, CellWord added) {
    if (!MarksInWord(cell, block)) return ChangeStrayMarks(cell, block, removed, added);
    cells_.Replace(cell, (cells_[cell] & ~removed) | added);
  }
  CellWord StrayMarks(CellId cell, Block block) const;
  void ChangeStrayMarks(CellId cell, Block block, CellWord removed, CellWord added);
  void SwapMarks(CellId cell, Block old_block);
  void PutOff(const ScheduledTick& tick);
  void SortByPriority();
  void MergeColumns();

  Cells& cells_;
  const StateInfo* infos_ = StateTable::Get().infos();
  Seam* seam_ = nullptr;
  Pos origin_;
  int64_t now_ = 0;
  uint64_t next_sequence_ = 0;
  std::array<std::vector<ScheduledTick>, kWheelSize> wheel_;  // Each in order of scheduling.
  std::vector<ScheduledTick> off_wheel_;  // A heap of those far ahead or overdue.
  std::vector<ScheduledTick> run_list_;
  std::vector<ScheduledTick> scratch_;
  std::unordered_map<uint64_t, CellWord> strays_;
};

}  // namespace redstep::engine::REDSTEP_BUILD
