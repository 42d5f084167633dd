#include "model/world/capabilities.h"

#include <algorithm>
#include <array>

namespace redstep {
namespace {

using Problem = std::optional<std::string>;

std::optional<Box> Overlap(const std::optional<Box>& a, const std::optional<Box>& b) {
  if (!a || !b) return a ? a : b;
  return Box{{std::max(a->from.x, b->from.x), std::max(a->from.y, b->from.y),
              std::max(a->from.z, b->from.z)},
             {std::min(a->to.x, b->to.x), std::min(a->to.y, b->to.y), std::min(a->to.z, b->to.z)}};
}

EnumSet<Part> LoadedParts(const Snapshot& world) {
  EnumSet<Part> parts;
  for (const CellData& cell : world.data) {
    if (cell.data.output != 0) parts.Add(Part::kOutputs);
    if (!cell.data.items.empty()) parts.Add(Part::kContents);
    if (cell.data.cooldown != 0) parts.Add(Part::kCooldowns);
    if (cell.data.moving) parts.Add(Part::kMoving);
  }
  if (!world.activity.pending.empty()) parts.Add(Part::kPending);
  if (!world.activity.torch_history.empty()) parts.Add(Part::kTorchHistory);
  if (!world.activity.events.empty()) parts.Add(Part::kEvents);
  if (!world.tick_order.empty()) parts.Add(Part::kTickOrder);
  if (!world.frames.empty()) parts.Add(Part::kFrames);
  if (!world.occupants.empty()) parts.Add(Part::kOccupants);
  return parts;
}

Problem CheckCell(const Capabilities& capabilities, Pos world_pos, BlockState state) {
  if (capabilities.bounds && !capabilities.bounds->Contains(world_pos))
    return "position out of bounds";
  if (state != kAir && !capabilities.blocks.Has(state.block())) {
    return "block " + std::string(state.block().name());
  }
  return std::nullopt;
}

Problem CheckEdit(const Capabilities& capabilities, Pos origin, const Edit& edit) {
  if (!capabilities.edits.Has(KindOf(edit))) return "step " + std::string(Name(KindOf(edit)));
  if (const auto* update = std::get_if<UpdateEdit>(&edit.action); update != nullptr && update->to) {
    if (Problem problem = CheckCell(capabilities, origin + *update->to, kAir)) return problem;
  }
  const BlockSpec* written = WrittenBy(edit);
  if (written != nullptr && written->output && !capabilities.loads.Has(Part::kOutputs))
    return "given outputs";
  if (written != nullptr && written->items && !capabilities.loads.Has(Part::kContents))
    return "given contents";
  return CheckCell(capabilities, origin + edit.pos,
                   written != nullptr ? written->block.state : kAir);
}

Problem CheckSteps(const Capabilities& capabilities, Pos origin, const Steps& steps) {
  for (const Step& step : steps) {
    Problem problem;
    if (const auto* wait = std::get_if<Wait>(&step)) {
      if (wait->ticks % capabilities.ticks_per_step != 0)
        problem = "wait of an odd number of ticks";
    } else if (const auto* edit = std::get_if<Edit>(&step)) {
      problem = CheckEdit(capabilities, origin, *edit);
    } else if (const auto* repeat = std::get_if<Repeat>(&step)) {
      problem = CheckSteps(capabilities, origin, repeat->steps);
    }
    if (problem) return problem;
  }
  return std::nullopt;
}

}  // namespace

std::string_view Name(Part part) {
  constexpr std::array<std::string_view, kPartCount> kNames = {
      "blocks",        "outputs", "contents", "cooldowns",  "moving", "pending",
      "torch_history", "events",  "random",   "tick_order", "frames", "occupants"};
  return kNames[static_cast<int>(part)];
}

BlockSet::BlockSet(const std::vector<Block>& blocks) : members_(Block::Count()) {
  for (const Block block : blocks) members_[block.id] = true;
}

BlockSet operator&(const BlockSet& a, const BlockSet& b) {
  if (a.HasAll() || b.HasAll()) return a.HasAll() ? b : a;
  BlockSet both = a;
  for (size_t id = 0; id < both.members_.size(); ++id)
    both.members_[id] = a.members_[id] && b.members_[id];
  return both;
}

Capabilities Common(const Capabilities& a, const Capabilities& b) {
  return {.blocks = a.blocks & b.blocks,
          .edits = a.edits & b.edits,
          .starts = a.starts & b.starts,
          .controllers = a.controllers & b.controllers,
          .loads = a.loads & b.loads,
          .bounds = Overlap(a.bounds, b.bounds),
          .ticks_per_step = std::max(a.ticks_per_step, b.ticks_per_step),
          .shows = a.shows & b.shows,
          .shown_blocks = a.shown_blocks & b.shown_blocks,
          .stops_by_the_rules = a.stops_by_the_rules && b.stops_by_the_rules};
}

std::optional<std::string> FindUnsupported(const Capabilities& capabilities,
                                           const Case& test_case) {
  if (!capabilities.controllers.Has(test_case.controller)) {
    return "controller " + std::string(Name(test_case.controller));
  }
  if (!capabilities.starts.Has(test_case.start))
    return "start " + std::string(Name(test_case.start));
  const EnumSet<Part> loaded = LoadedParts(test_case.world);
  for (int index = 0; index < kPartCount; ++index) {
    const auto part = static_cast<Part>(index);
    if (loaded.Has(part) && !capabilities.loads.Has(part))
      return "given " + std::string(Name(part));
  }
  if (capabilities.bounds || !capabilities.blocks.HasAll()) {
    for (const Cell& cell : test_case.world.blocks) {
      if (Problem problem = CheckCell(capabilities, test_case.origin + cell.pos, cell.state))
        return problem;
    }
  }
  return CheckSteps(capabilities, test_case.origin, test_case.steps);
}

}  // namespace redstep
