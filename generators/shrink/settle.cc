#include "generators/shrink/settle.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "model/rules/model.h"

namespace redstep {
namespace {

std::optional<Snapshot> Updated(const Case& test_case) {
  if (test_case.start != Start::kAsIs) return std::nullopt;
  const std::unique_ptr<Simulator> model = MakeModel();
  model->Load(test_case, Plan::kUnknown);
  for (const auto& [pos, state] : test_case.world.blocks) {
    if (!state.Is(Family::kWire)) continue;
    // EDIT-1 works out the sides that are left unsaid.
    const PartialState power_only = {state, MaskOf(state.block(), Property::kPower)};
    model->Apply({pos, SetEdit{{.block = power_only}}});
  }
  for (const auto& [pos, state] : test_case.world.blocks) {
    if (!state.Is(Family::kInert)) model->Apply({pos, UpdateEdit{}});
  }
  if (model->stop() != nullptr) return std::nullopt;
  return model->TakeSnapshot();
}

}  // namespace

Case WithSettledWire(Case test_case) {
  const auto is_wire = [](const Cell& cell) { return cell.state.Is(Family::kWire); };
  if (std::ranges::none_of(test_case.world.blocks, is_wire)) return test_case;
  if (const std::optional<Snapshot> updated = Updated(test_case)) {
    for (Cell& cell : test_case.world.blocks) {
      const Cell settled = {cell.pos, updated->StateAt(cell.pos)};
      if (is_wire(cell) && is_wire(settled)) cell = settled;
    }
  }
  return test_case;
}

int64_t StaleCount(const Case& test_case) {
  const std::optional<Snapshot> updated = Updated(test_case);
  if (!updated) return 0;
  const Snapshot& world = test_case.world;
  return std::ssize(updated->activity.pending) - std::ssize(world.activity.pending) +
         std::ssize(updated->activity.events) - std::ssize(world.activity.events) +
         std::ranges::count_if(world.blocks, [&](const Cell& cell) {
           return updated->StateAt(cell.pos) != cell.state;
         });
}

}  // namespace redstep
