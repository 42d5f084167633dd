#pragma once

#include "engine/base/cells.h"
#include "engine/base/states.h"
#include "engine/faults/fault.h"

namespace redstep::engine::REDSTEP_BUILD {

// Marks a cell whose levels and switches the seam's tier keeps or follows.
inline constexpr CellWord kHooked = 1U << 29;

// Another tier that shares the grid's world. While there is one, it keeps the
// scheduled ticks and the torch records of both.
class Seam {
 public:
  // The grid is about to read a hooked cell.
  virtual void Touch(CellId cell) = 0;
  virtual void BeforeStore(CellId cell, const StateInfo& old_info, const StateInfo& new_info) = 0;

  virtual void Schedule(CellId cell, Block block, int delay, int priority) = 0;
  virtual bool IsPending(CellId cell, Block block) = 0;
  virtual bool IsAboutToRun(CellId cell, Block block) = 0;

  virtual void AddTorchRecord(CellId cell) = 0;
  virtual int CountTorchRecords(CellId cell) = 0;

 protected:
  ~Seam() = default;
};

}  // namespace redstep::engine::REDSTEP_BUILD
