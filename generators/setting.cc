#include "generators/setting.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "generators/draft.h"
#include "model/rules/model.h"

namespace redstep {
namespace {

// The origin nearest to `wish` that keeps `from` to `to` within the room. If
// they do not fit, the middle does.
int Fit(int wish, int from, int to, int room_from, int room_to) {
  const int least = room_from - from;
  const int most = room_to - to;
  return least <= most ? std::clamp(wish, least, most) : (least + most) / 2;
}

void MoveNear(Pos wish, const Palette& palette, const Box& box, Case& test_case) {
  const Box& room = palette.room();
  // What pistons push must not leave an engine's bounds at once.
  const int margin = palette.capabilities().bounds ? 3 : 0;
  test_case.origin = {Fit(wish.x, box.from.x - margin, box.to.x + margin, room.from.x, room.to.x),
                      Fit(wish.y, box.from.y, box.to.y, room.from.y, room.to.y),
                      Fit(wish.z, box.from.z - margin, box.to.z + margin, room.from.z, room.to.z)};
}

void AddPendingTick(Cell cell, Random& random, std::vector<PendingTick>& pending) {
  if (std::ranges::contains(pending, cell.pos, &PendingTick::pos)) return;
  const int delay = random.OneIn(12) ? random.Between(1, 160) : random.Skewed(1, 8);
  const bool diode = cell.state.Is(Family::kRepeater) || cell.state.Is(Family::kComparator);
  const int priority = random.OneIn(12) ? random.Between(-3, 3) : diode ? -random.Below(4) : 0;
  pending.push_back({cell.pos, cell.state.block(), delay, priority});
}

// Close to burning out, or just past it (TORCH-4).
void AddTorchRecords(Pos pos, Random& random, std::vector<TorchRecord>& history) {
  std::erase_if(history, [&](const TorchRecord& record) { return record.pos == pos; });
  int age = random.Skewed(0, 30);
  for (int count = random.Between(5, 8); count > 0 && age <= kOldestTorchRecord; --count) {
    history.push_back({pos, age});
    age += random.Skewed(2, 10);
  }
  std::ranges::sort(history);
}

BlockData& DataAt(Pos pos, std::vector<CellData>& data) {
  const auto found = std::ranges::lower_bound(data, pos, {}, &CellData::pos);
  return (found != data.end() && found->pos == pos ? found : data.insert(found, {pos}))->data;
}

bool IsTicked(BlockState state) {
  constexpr EnumSet<Piece> kTicked = {
      Piece::kRepeater, Piece::kComparator, Piece::kTorch,  Piece::kWallTorch, Piece::kLamp,
      Piece::kButton,   Piece::kPlate,      Piece::kTarget, Piece::kObserver,  Piece::kLeaves,
      Piece::kDropper,  Piece::kDispenser,  Piece::kCrafter};
  return kTicked.Has(PieceOf(state));
}

// Lines the circuit, leaving the way clear for whatever a piston pushes.
void AddWitnesses(BlockState witness, Random& random, Snapshot& world) {
  const auto piston = std::ranges::find_if(
      world.blocks, [](const Cell& cell) { return kPistons.Has(PieceOf(cell.state)); });
  const bool pushes = piston != world.blocks.end();
  if (!random.OneIn(pushes ? 2 : 8)) return;
  std::vector<Cell> witnesses;
  for (const Cell& cell : world.blocks) {
    const Dir side = random.Pick(kAllDirs);
    if (pushes && AxisOf(side) == AxisOf(piston->state.facing())) continue;
    if (!kSticky.Has(PieceOf(cell.state))) witnesses.push_back({cell.pos + side, witness});
  }
  world.blocks.insert(world.blocks.end(), witnesses.begin(), witnesses.end());
  SortByPos(world.blocks);
}

class Conformer {
 public:
  Conformer(const Palette& palette, const Case& test_case)
      : capabilities_(palette.capabilities()),
        room_(palette.room()),
        origin_(test_case.origin),
        pasted_(test_case.start != Start::kAsIs) {}

  void Conform(Snapshot& world) const {
    std::erase_if(world.blocks, [&](const Cell& cell) {
      if (!room_.Contains(origin_ + cell.pos) || !capabilities_.blocks.Has(cell.state.block())) {
        return true;
      }
      if (!cell.state.Is(Family::kMovingPiston)) return false;
      const BlockData* data = world.DataAt(cell.pos);
      return !Resumes(Part::kMoving) || data == nullptr || !data->moving;
    });
    std::erase_if(world.data, [&](const CellData& cell) {
      return !world.StateAt(cell.pos).Is(Trait::kBlockEntity);
    });
    for (CellData& cell : world.data) Conform(world.StateAt(cell.pos), cell.data);
    std::erase_if(world.tick_order, [&](Pos pos) {
      const BlockState state = world.StateAt(pos);
      return !Resumes(Part::kTickOrder) ||
             !(state.Is(Family::kHopper) || state.Is(Family::kCrafter) ||
               state.Is(Family::kMovingPiston));
    });
    Filter(world.activity.pending, Resumes(Part::kPending));
    Filter(world.activity.torch_history, Resumes(Part::kTorchHistory));
    Filter(world.activity.events, Resumes(Part::kEvents));
    Filter(world.occupants, Resumes(Part::kOccupants));
    Filter(world.frames, capabilities_.loads.Has(Part::kFrames));
  }

  void Conform(Steps& steps) const {
    Steps kept;
    kept.reserve(steps.size());
    for (Step& step : steps) {
      if (auto* wait = std::get_if<Wait>(&step)) {
        wait->ticks += wait->ticks % capabilities_.ticks_per_step;
      } else if (auto* repeat = std::get_if<Repeat>(&step)) {
        Conform(repeat->steps);
      } else if (auto* edit = std::get_if<Edit>(&step)) {
        if (!Conform(*edit)) continue;
      } else if (!std::holds_alternative<Hint>(step)) {
        continue;  // What a case expected no longer holds once it is changed.
      }
      kept.push_back(std::move(step));
    }
    steps = std::move(kept);
  }

 private:
  bool Resumes(Part part) const { return !pasted_ && capabilities_.loads.Has(part); }

  // An edit beyond the world's height is valid (EDIT-5), but not beyond an engine's bounds.
  bool Reaches(Pos pos) const { return !capabilities_.bounds || room_.Contains(origin_ + pos); }

  template <typename Entry>
  void Filter(std::vector<Entry>& entries, bool loadable) const {
    std::erase_if(entries, [&](const Entry& entry) {
      return !loadable || !room_.Contains(origin_ + entry.pos);
    });
  }

  void Conform(BlockState state, BlockData& data) const {
    if (!state.Is(Family::kComparator) || !capabilities_.loads.Has(Part::kOutputs)) data.output = 0;
    if (!state.Is(Family::kHopper) || !Resumes(Part::kCooldowns)) data.cooldown = 0;
    if (!state.Is(Family::kMovingPiston)) data.moving.reset();
    const int slots = capabilities_.loads.Has(Part::kContents) ? state.facts().slots : 0;
    std::erase_if(data.items, [&](const ItemStack& stack) { return stack.slot >= slots; });
  }

  bool Conform(BlockSpec& spec) const {
    if (!capabilities_.loads.Has(Part::kOutputs)) spec.output.reset();
    if (!capabilities_.loads.Has(Part::kContents)) spec.items.reset();
    return spec.block.state == kAir || capabilities_.blocks.Has(spec.block.state.block());
  }

  bool Conform(Edit& edit) const {
    if (!capabilities_.edits.Has(KindOf(edit)) || !Reaches(edit.pos)) return false;
    if (auto* set = std::get_if<SetEdit>(&edit.action)) return Conform(set->spec);
    if (auto* place = std::get_if<PlaceEdit>(&edit.action)) return Conform(place->spec);
    const auto* update = std::get_if<UpdateEdit>(&edit.action);
    return update == nullptr || !update->to || Reaches(*update->to);
  }

  const Capabilities& capabilities_;
  Box room_;
  Pos origin_;
  bool pasted_;
};

}  // namespace

void ChoosePlainOrigin(const Palette& palette, Case& test_case) {
  MoveNear({}, palette, test_case.world.Bounds().value_or(Box{}), test_case);
}

void ChooseOrigin(const Palette& palette, Random& random, Case& test_case) {
  const Box& room = palette.room();
  const std::vector<Cell>& blocks = test_case.world.blocks;
  const Pos inside = blocks.empty() ? Pos{} : random.Pick(blocks).pos;
  const int reach = random.Pick({0, 40, 40, 3000, kMaxHorizontal, 2 * kMaxHorizontal});
  Pos wish = {random.Between(-reach, reach), random.Between(kMinY, kMaxY),
              random.Between(-reach, reach)};
  if (palette.capabilities().bounds) {
    wish.x = random.Between(room.from.x, room.to.x);
    wish.z = random.Between(room.from.z, room.to.z);
  }
  if (random.OneIn(3)) {  // The corner of a chunk section falls inside the circuit.
    wish = Pos{wish.x & ~15, wish.y & ~15, wish.z & ~15} - inside;
  } else if (random.OneIn(6)) {  // So does a change in the high half of the hash (DEF-3).
    const int64_t hash = int64_t{wish.x} + 31 * int64_t{wish.y} + 961 * int64_t{wish.z};
    wish.x -= static_cast<int>(hash & 0xffff);
    wish = wish - inside;
  }
  if (random.OneIn(5)) wish.y = random.Percent(60) ? 2 * kMaxY : 2 * kMinY;
  MoveNear(wish, palette, test_case.world.Bounds().value_or(Box{}), test_case);
}

void ChooseStart(const Palette& palette, Random& random, Case& test_case) {
  const Capabilities& capabilities = palette.capabilities();
  const bool as_is = capabilities.starts.Has(Start::kAsIs);
  if (!as_is || (palette.starts().size() > 1 && random.Percent(35))) {
    test_case.start = random.OneIn(4) ? Start::kStructureKnownShape : Start::kStructure;
    if (!capabilities.starts.Has(test_case.start)) test_case.start = palette.starts().back();
    return;
  }
  if (!random.OneIn(8)) {
    // Without its waiting ticks, a circuit that has not come to rest would be stale.
    const int ticks = capabilities.loads.Has(Part::kPending) ? random.Between(0, 16) : 40;
    test_case.start = Start::kStructure;
    Conform(palette, test_case);
    StartAfter({Wait{ticks}}, test_case);
  }
  const bool settled = test_case.start == Start::kAsIs && random.Percent(65);
  test_case.start = Start::kAsIs;
  if (!settled) MakeStale(random, test_case.world);
  if (palette.Has(Piece::kLamp)) AddWitnesses(palette.Witness(), random, test_case.world);
}

void StartAfter(const Steps& steps, Case& test_case) {
  const std::unique_ptr<Simulator> model = MakeModel();
  model->Load(test_case, Plan::kUnknown);
  RunSteps(*model, steps);
  if (model->stop() != nullptr) return;
  test_case.start = Start::kAsIs;
  test_case.world = model->TakeSnapshot();
}

void MakeStale(Random& random, Snapshot& world) {
  std::vector<Cell*> live;
  for (Cell& cell : world.blocks) {
    if (!cell.state.Is(Family::kInert) && PieceOf(cell.state) < Piece::kUnmodelled) {
      live.push_back(&cell);
    }
  }
  for (int count = random.Skewed(1, 6); count > 0 && !live.empty(); --count) {
    Cell& cell = *random.Pick(live);
    BlockState& state = cell.state;
    if (IsTicked(state) && random.OneIn(3)) {
      AddPendingTick(cell, random, world.activity.pending);
    } else if ((state.Is(Family::kTorch) || state.Is(Family::kWallTorch)) && random.OneIn(2)) {
      AddTorchRecords(cell.pos, random, world.activity.torch_history);
    } else if (state.Is(Family::kHopper) && random.OneIn(2)) {
      DataAt(cell.pos, world.data).cooldown = random.Between(1, 8);
      std::erase(world.tick_order, cell.pos);
      world.tick_order.insert(world.tick_order.begin(), cell.pos);
    } else if (state.Has(Property::kPowered) && !state.Is(Family::kDetectorRail) &&
               !random.OneIn(3)) {
      const bool on = !state.Is(Property::kPowered);
      state = state.With(Property::kPowered, on);
      if (state.Is(Family::kComparator) && !random.OneIn(4)) {
        DataAt(cell.pos, world.data).output = on ? random.Between(1, 15) : 0;
      }
    } else if (random.OneIn(3)) {  // As if a case file gave only its facing.
      state = state.block().DefaultState().WithFacing(state.facing());
    } else {
      state = Varied(state, random);
    }
  }
}

void Conform(const Palette& palette, Case& test_case) {
  const Conformer conformer(palette, test_case);
  conformer.Conform(test_case.world);
  conformer.Conform(test_case.steps);
}

}  // namespace redstep
