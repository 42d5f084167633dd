#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "engine/grid/grid.h"

// The blocks' own rules. `self` is the state that a rule was handed (UPD-5).

namespace redstep::engine::REDSTEP_BUILD {

struct NeighbourUpdate {
  Block source;
  Orientation orientation;
  bool moved;  // Only RAIL-2's can be.
};

// A shape update: the cell towards `from` holds `neighbour`.
struct ShapeUpdate {
  Dir from;
  const StateInfo& neighbour;
};

// dispatch.cc: the callbacks, by family. Updates to wire go straight to UpdateWire.
void OnNeighbourUpdate(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update);
BlockState OnShapeUpdate(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update);
void OnPlaced(Grid& grid, CellId cell, const StateInfo& self, bool new_block, bool moved);
void OnRemoved(Grid& grid, CellId cell, const StateInfo& self, bool moved);
void OnTick(Grid& grid, CellId cell, const StateInfo& self);
void OnUse(Grid& grid, CellId cell, const StateInfo& self);
// SUP-2. `base` is taken to stand where the support should.
bool IsSupportedBy(Grid& grid, CellId cell, const StateInfo& self, const StateInfo& base);
bool IsSupported(Grid& grid, CellId cell, const StateInfo& self);

// wire.cc.
inline bool CarriesWire(Grid& grid, CellId cell, const StateInfo& info) {
  return grid.OutlineAt(cell, info).Has(Dir::kUp, Face::kFull) || info.family == Family::kHopper;
}
WireShape FullShape(WireShape raw, bool was_dot);  // WIRE-4.
// WIRE-8.
inline int PowerFromOutside(const Grid& grid, const WireNode& node) {
  if (!node.fed) return 0;
  int power = 0;
  for (const CellId feeder : node.feeders) {
    const CellWord word = grid.WordAt(feeder);
    if ((word & (kEmitting | kIsWire)) != 0) power = std::max(power, LevelOf(word));
  }
  return power;
}
// WIRE-9.
inline int PowerFromWire(const Grid& grid, const WireNode& node) {
  int highest = 1;
  for (uint32_t places = node.takes_from; places != 0; places &= places - 1) {
    const int place = std::countr_zero(places);
    const int loss = Seeded(Fault::kLinkWeight) && place / 4 == 1 ? 1 : 0;
    highest = std::max(highest, LevelOf(grid.WordAt(node.near[place])) - loss);
  }
  return highest - 1;
}
void UpdateWire(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update);
BlockState WireInFullShape(Grid& grid, CellId cell, int power, bool was_dot);
BlockState ReshapeWire(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update);
void OnWirePlaced(Grid& grid, CellId cell, const StateInfo& self);
void OnWireRemoved(Grid& grid, CellId cell, const StateInfo& self);
void UseWire(Grid& grid, CellId cell, const StateInfo& self);

// experimental.cc.
void RunExperimentalController(Grid& grid, CellId cell, Orientation orientation, bool placement);

// Calls visit(target, handed) for each request of EXP-9, where `handed` tells an
// update-as. Their orientations do not matter, since wire ignores them all.
template <typename Visit>
void ForEachUpdateOfWire(Grid& grid, CellId wire, Orientation orientation, Visit visit) {
  const Sides sides = grid.InfoAt(wire).wire.connected | SideBit(Dir::kDown);
  for (const Dir dir : SequenceOf(orientation)) {
    if (!Has(sides, dir)) continue;
    const CellId target = grid.Step(wire, dir);
    const bool conducts = grid.Conducts(target);
    visit(target, true);
    if (!conducts) continue;
    for (const Dir beyond :
         SequenceOf(IsHorizontal(dir) ? WithFront(orientation, dir) : orientation)) {
      if (beyond != Opposite(dir)) visit(grid.Step(target, beyond), false);
    }
  }
}

// diodes.cc.
struct ComparatorResult {
  int output;
  bool on;
};
int RearSignal(Grid& grid, CellId cell, const StateInfo& self);                       // DIODE-2.
bool FeedsDiode(Grid& grid, CellId cell, const StateInfo& self);                      // DIODE-7.
bool IsLocked(Grid& grid, CellId cell, const StateInfo& self);                        // REP-1.
ComparatorResult EvaluateComparator(Grid& grid, CellId cell, const StateInfo& self);  // CMP-3.
void NotifyFront(Grid& grid, CellId cell, const StateInfo& self);  // DIODE-3 and OBS-3.
void UpdateDiode(Grid& grid, CellId cell, const StateInfo& self);
// These two take it to be supported.
void UpdateRepeater(Grid& grid, CellId cell, const StateInfo& self);
void UpdateComparator(Grid& grid, CellId cell, const StateInfo& self);
void TickRepeater(Grid& grid, CellId cell, const StateInfo& self);
void TickComparator(Grid& grid, CellId cell, const StateInfo& self);

// sources.cc: torches, switches, plates and observers.
bool TorchHasInput(Grid& grid, CellId cell, const StateInfo& self);
void NotifyAsTorch(Grid& grid, CellId cell, const StateInfo& self);
void UpdateTorch(Grid& grid, CellId cell, const StateInfo& self);
void TickTorch(Grid& grid, CellId cell, const StateInfo& self);
void NotifyAsSwitch(Grid& grid, CellId cell, const StateInfo& self);
void FlipSwitch(Grid& grid, CellId cell, const StateInfo& self);
void NotifyAsPlate(Grid& grid, CellId cell, const StateInfo& self);
void CheckPlate(Grid& grid, CellId cell, const StateInfo& self);
void TouchPlate(Grid& grid, CellId cell);
void TickObserver(Grid& grid, CellId cell, const StateInfo& self);

// mechanisms.cc: doors, note blocks, bulbs, fences, walls and leaves.
BlockState WithDoorPower(Grid& grid, CellId cell, const StateInfo& self);
void UpdateDoor(Grid& grid, CellId cell, const StateInfo& self, Block source);
BlockState ReshapeDoor(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update);
BlockState ReshapeGate(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update);
void PlayNote(Grid& grid, CellId cell, const StateInfo& self);
void UpdateNoteBlock(Grid& grid, CellId cell, const StateInfo& self);
BlockState WithInstrument(Grid& grid, CellId cell, BlockState note_block);
void UpdateBulb(Grid& grid, CellId cell, const StateInfo& self);
BlockState ReshapeFence(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update);
BlockState ReshapeWall(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update);
BlockState WithLogDistance(Grid& grid, CellId cell, BlockState leaves);
void ReshapeLeaves(Grid& grid, CellId cell, const StateInfo& self, ShapeUpdate update);

// rails.cc.
bool IsSlopeSupported(Grid& grid, CellId cell, const StateInfo& self);  // True if flat.
void UpdateRail(Grid& grid, CellId cell, const StateInfo& self, NeighbourUpdate update);
void OnRailPlaced(Grid& grid, CellId cell, const StateInfo& self, bool moved);
void OnRailRemoved(Grid& grid, CellId cell, const StateInfo& self);

// pistons.cc.
void CheckPiston(Grid& grid, CellId cell, const StateInfo& self);
void RunPistonEvent(Grid& grid, const QueuedEvent& event);
void TickMovingPiston(Grid& grid, BlockEntity& entity);
bool IsHeadAttached(Grid& grid, CellId cell, const StateInfo& self);
bool CanHeadStay(Grid& grid, CellId cell, const StateInfo& self);

// containers.cc.
int AnalogValue(Grid& grid, CellId cell, const StateInfo& self);  // ANA-1; it has one.
BlockState ReshapeChest(const StateInfo& self, ShapeUpdate update);
// EDIT-7. Returns whether anything changed.
bool LoadItems(Grid& grid, CellId cell, const Items& items);
// Wakes the hoppers that could move items in or out of this cell.
void WakeHoppers(Grid& grid, CellId cell);
void TickHopper(Grid& grid, BlockEntity& hopper);
void UpdateDispenser(Grid& grid, CellId cell, const StateInfo& self);  // Droppers, crafters too.
void TickDispenser(Grid& grid, CellId cell, const StateInfo& self);    // Droppers too.
void TickCrafter(Grid& grid, CellId cell, const StateInfo& self);

// edits.cc and paste.cc.
void SetBlock(Grid& grid, CellId cell, const BlockSpec& spec);
void PlaceBlock(Grid& grid, CellId cell, const BlockSpec& spec);
void BreakBlock(Grid& grid, CellId cell);
// EDIT-7. Returns whether anything changed.
bool LoadData(Grid& grid, CellId cell, std::optional<int> output, const Items* items);
void Paste(Grid& grid, const Snapshot& world, bool known_shape);

}  // namespace redstep::engine::REDSTEP_BUILD
