#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "model/world/case.h"

// Cuts and grafts that leave a valid case valid.

namespace redstep {

using CellFilter = absl::FunctionRef<bool(Pos)>;

// Visits each edit once, however often it is repeated.
void ForEachEdit(const Steps& steps, absl::FunctionRef<void(const Edit&)> visit);

// The least box around the blocks and the edits.
Box Extent(const Case& test_case);

// The case without the blocks and the state in other cells.
Case WithOnlyCells(const Case& test_case, CellFilter keep);
// The same, but whatever holds up a block that stays, or one that a step writes, stays too.
Case WithOnlyCellsAndSupports(const Case& test_case, CellFilter keep);
// The steps without edits to, and expectations of, other cells.
Steps WithOnlyStepsAt(const Steps& steps, CellFilter keep);

// Gives every position a new one. No two blocks may get the same.
void MovePositions(Case& test_case, absl::FunctionRef<Pos(Pos)> move);

// Writes a state other than air. Data, ticks and events that it cannot own are dropped.
void PutBlock(Snapshot& world, Pos pos, BlockState state);

// A state of `block` with as many of the properties of `state` as it can have.
BlockState Recast(BlockState state, Block block);

// How many blocks, at the start or as a `set` writes them, lack support (SUP-2).
int64_t FloatingCount(const Case& test_case);

}  // namespace redstep
