#include "tests/bench/variations.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

std::map<Pos, int> CountLampChanges(const Case& circuit, int ticks, Simulator& simulator) {
  std::map<Pos, int> counts;
  std::map<Pos, BlockState> seen;
  Changes changes;
  simulator.Load(circuit, Plan::kUnknown);
  simulator.TakeSnapshot();
  ForEachStep(WithTotalTicks(circuit.steps, ticks), [&](const Step& step) {
    if (const auto* edit = std::get_if<Edit>(&step)) simulator.Apply(*edit);
    const auto* wait = std::get_if<Wait>(&step);
    for (int64_t tick = 0; wait != nullptr && tick < wait->ticks; ++tick) {
      simulator.Tick(1);
      simulator.TakeChanges(changes);
      for (const auto& [pos, state] : changes.blocks) {
        if (state.Is(Family::kLamp) && std::exchange(seen[pos], state) != state) ++counts[pos];
      }
    }
    return true;
  });
  return counts;
}

// The observer needs only its cell. The piston and its load must touch nothing.
bool HasRoom(const Snapshot& world, Pos lamp, Dir dir) {
  Pos pos = lamp + dir;
  if (world.StateAt(pos) != kAir) return false;
  for (int cell = 0; cell < 3; ++cell) {
    pos = pos + dir;
    if (std::ranges::any_of(kAllDirs, [&](Dir side) { return world.StateAt(pos + side) != kAir; }))
      return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<Case> Cycled(Case machine, int times) {
  std::optional<Edit> use;
  int64_t since_use = 0;
  int64_t pause = 0;
  ForEachStep(machine.steps, [&](const Step& step) {
    if (const auto* wait = std::get_if<Wait>(&step)) since_use += wait->ticks;
    const auto* edit = std::get_if<Edit>(&step);
    if (edit == nullptr || KindOf(*edit) != EditKind::kUse) return true;
    if (use) pause = std::max(pause, since_use);
    use = use.value_or(*edit);
    since_use = 0;
    return true;
  });
  if (!use || pause == 0)
    return absl::InvalidArgumentError("the case must wait between two `use` steps");
  machine.steps = {Wait{pause}, Repeat{times, {*use, Wait{pause}}}};
  return machine;
}

Case Tiled(const Case& original, int copies) {
  const Box bounds = original.world.Bounds().value_or(Box{});
  const int pitch = bounds.to.x - bounds.from.x + 4;
  Case tiled = {
      .source = original.source, .controller = original.controller, .origin = original.origin};
  const auto add_copies = [&](auto element, auto& list) {
    for (int copy = 0; copy < copies; ++copy, element.pos.x += pitch) list.emplace_back(element);
  };
  for (const Cell& cell : original.world.blocks) add_copies(cell, tiled.world.blocks);
  for (const CellData& cell : original.world.data) add_copies(cell, tiled.world.data);
  std::ranges::sort(tiled.world.blocks, {}, &Cell::pos);
  std::ranges::sort(tiled.world.data, {}, &CellData::pos);
  ForEachStep(original.steps, [&](const Step& step) {
    if (const auto* edit = std::get_if<Edit>(&step)) add_copies(*edit, tiled.steps);
    if (std::holds_alternative<Wait>(step)) tiled.steps.push_back(step);
    return true;
  });
  return tiled;
}

absl::StatusOr<Case> WithPistonOnBusiestLamp(Case circuit, int ticks, Simulator& simulator) {
  std::vector<std::pair<int, Pos>> busiest;
  for (const auto& [pos, count] : CountLampChanges(circuit, ticks, simulator))
    busiest.emplace_back(-count, pos);
  std::ranges::sort(busiest);
  for (const auto& [negated_count, lamp] : busiest) {
    for (const Dir dir : kAllDirs) {
      if (!HasRoom(circuit.world, lamp, dir)) continue;
      std::vector<Cell>& blocks = circuit.world.blocks;
      blocks.push_back({lamp + dir, State("observer").WithFacing(Opposite(dir))});
      blocks.push_back({lamp + dir + dir, State("sticky_piston").WithFacing(dir)});
      blocks.push_back({lamp + dir + dir + dir, State("stone")});
      std::ranges::sort(blocks, {}, &Cell::pos);
      circuit.note =
          absl::StrFormat("with a piston on the lamp at %s, which changes %d times in %d ticks",
                          ToString(lamp), -negated_count, ticks);
      return circuit;
    }
  }
  return absl::InvalidArgumentError("no lamp that changes has room beside it");
}

}  // namespace redstep
