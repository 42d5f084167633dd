#include "corpus/formats/sections.h"

#include "corpus/formats/errors.h"

namespace redstep {
namespace {

// Repeats stay rolled up, since each round edits the same cells.
void AddEdits(const Steps& steps, SectionCounter& counter) {
  for (const Step& step : steps) {
    if (const auto* edit = std::get_if<Edit>(&step)) counter.Add(edit->pos);
    if (const auto* repeat = std::get_if<Repeat>(&step)) AddEdits(repeat->steps, counter);
  }
}

}  // namespace

absl::Status SectionCounter::status() const {
  if (ok()) return absl::OkStatus();
  return BadInput(
      "the blocks and edits are scattered over more than the limit of %d cubes of 16 a side",
      kMaxSections);
}

absl::Status CheckSections(const Case& test_case) {
  SectionCounter counter;
  const auto add = [&](const auto& entries) {
    for (const auto& entry : entries) counter.Add(entry.pos);
  };
  const Snapshot& world = test_case.world;
  add(world.blocks);
  add(world.frames);
  add(world.occupants);
  add(world.activity.pending);
  add(world.activity.events);
  add(world.activity.torch_history);
  AddEdits(test_case.steps, counter);
  return counter.status();
}

}  // namespace redstep
