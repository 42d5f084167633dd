#include "model/rules/start.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "model/rules/edits.h"

namespace redstep::rules {
namespace {

void MakeEntityAsSaved(World& world, const Snapshot& saved, Pos pos) {
  const BlockState state = world.At(pos);
  const BlockData* data = saved.DataAt(pos);
  if (world.cells.EntityAt(pos) != nullptr) return;
  if (state.Is(Family::kMovingPiston) && (data == nullptr || !data->moving)) return;
  BlockEntity& entity = world.cells.MakeEntity(pos);
  if (data == nullptr) return;
  LoadData(world, pos, data->output, &data->items);
  if (state.Is(Family::kHopper)) entity.cooldown = data->cooldown;
  if (state.Is(Family::kMovingPiston)) {
    entity.moving = data->moving;
    entity.previous_progress = std::max(data->moving->progress - 1, 0);
  }
}

void StartAsIs(World& world, const Snapshot& saved) {
  for (const Cell& cell : saved.blocks) world.cells.Store(cell.pos, cell.state);
  // BENT-3.
  for (const Pos pos : saved.tick_order) {
    if (IsTicker(world.At(pos))) MakeEntityAsSaved(world, saved, pos);
  }
  for (const Cell& cell : saved.blocks) {
    if (HoldsData(cell.state)) MakeEntityAsSaved(world, saved, cell.pos);
  }
  for (const PendingTick& tick : saved.activity.pending) {
    world.ticks.Add({tick.pos, tick.block, tick.delay, tick.priority});
  }
  for (const TorchRecord& record : saved.activity.torch_history) {
    world.torch_history.Add(record.pos, -record.age);
  }
  for (const BlockEvent& event : saved.activity.events) world.events.Add({event});
  for (const Occupants& occupants : saved.occupants) world.standing.push_back({occupants});
}

class Paste {
 public:
  Paste(World& world, const Snapshot& structure) : world_(world), structure_(structure) {
    for (const int group : {1, 2, 3}) {
      for (const Cell& cell : structure.blocks) {
        if (!cell.state.Is(Family::kAir) && GroupOf(cell) == group) order_.push_back(cell);
      }
    }
  }

  // Pass 1.
  void Write() {
    for (const Cell& cell : order_) {
      const Recorder::Scope scope = Begin(cell.pos);
      world_.Note(Rule::kPaste, GroupOf(cell));
      world_.Set(Rule::kPaste, cell.pos, cell.state, 3);
      const BlockData* data = structure_.DataAt(cell.pos);
      if (data != nullptr && LoadData(world_, cell.pos, data->output, &data->items)) {
        world_.DataChanged(Rule::kPaste, cell.pos);
      }
    }
  }

  // Pass 2.
  void UpdateSurface() {
    Sweep(Dir::kNorth, [](Pos pos) { return std::tuple(pos.x, pos.y, pos.z); });
    Sweep(Dir::kDown, [](Pos pos) { return std::tuple(pos.z, pos.x, pos.y); });
    Sweep(Dir::kWest, [](Pos pos) { return std::tuple(pos.y, pos.z, pos.x); });
  }

  // Pass 3.
  void UpdateBlocks(bool known_shape) {
    for (const Cell& cell : order_) {
      const Recorder::Scope scope = Begin(cell.pos);
      if (!known_shape) {
        const BlockState state = world_.At(cell.pos);
        const BlockState settled = world_.Settle(cell.pos, state);
        if (settled != state) world_.Set(Rule::kPaste, cell.pos, settled, 18);
        world_.Around(Rule::kPaste, cell.pos, settled.block());
      }
      if (GroupOf(cell) == 3 && world_.At(cell.pos).Is(Trait::kBlockEntity)) {
        world_.AnalogNotice(cell.pos);
      }
    }
  }

 private:
  int GroupOf(const Cell& cell) const {
    if (structure_.DataAt(cell.pos) != nullptr) return 3;
    return cell.state.Is(Trait::kFullCube) ? 1 : 2;
  }

  Recorder::Scope Begin(Pos pos) {
    return world_.recorder.Begin(
        {.kind = Cause::Kind::kPaste, .rule = Rule::kPaste, .pos = pos, .before = world_.At(pos)});
  }

  void Sweep(Dir first, std::tuple<int, int, int> (*key)(Pos)) {
    std::vector<Cell> cells = order_;
    std::ranges::sort(cells, {}, [&](const Cell& cell) { return key(cell.pos); });
    for (const Cell& cell : cells) {
      for (const Dir dir : {first, Opposite(first)}) {
        if (structure_.StateAt(cell.pos + dir).Is(Family::kAir)) UpdateFace(cell.pos, dir);
      }
    }
  }

  void UpdateFace(Pos pos, Dir dir) {
    const Recorder::Scope scope = Begin(pos);
    const BlockState inner = world_.At(pos);
    const BlockState outer = world_.At(pos + dir);
    const BlockState new_inner = world_.ApplyShapeRule(pos, inner, dir, outer);
    if (new_inner != inner) world_.Set(Rule::kPaste, pos, new_inner, 2);
    const BlockState new_outer = world_.ApplyShapeRule(pos + dir, outer, Opposite(dir), new_inner);
    if (new_outer != outer) world_.Set(Rule::kPaste, pos + dir, new_outer, 2);
  }

  World& world_;
  const Snapshot& structure_;
  std::vector<Cell> order_;
};

}  // namespace

void StartCase(World& world, const Case& test_case) {
  world.cells.Reserve(test_case.world.blocks.size());
  for (const ItemFrame& frame : test_case.world.frames) world.frames[frame.pos] = frame;
  if (test_case.start == Start::kAsIs) return StartAsIs(world, test_case.world);

  const bool known_shape = test_case.start == Start::kStructureKnownShape;
  Paste paste(world, test_case.world);
  paste.Write();
  if (!known_shape) paste.UpdateSurface();
  paste.UpdateBlocks(known_shape);
}

}  // namespace redstep::rules
