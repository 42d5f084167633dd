// The commands that build a case in the game (.mcfunction).

#include <algorithm>
#include <set>

#include "corpus/formats/case_json.h"
#include "corpus/formats/exporter.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/snbt.h"
#include "corpus/formats/state_names.h"

namespace redstep {
namespace {

class FunctionWriter {
 public:
  explicit FunctionWriter(const Case& test_case) : case_(test_case), world_(test_case.world) {}

  std::string Text() && {
    // Quoting keeps a line break in a name from starting a command.
    Line("# Builds " + JsonString(case_.name) + " in Minecraft Java 1.21.11.");
    Line("# The area must be loaded and empty. Run /tick freeze first.");
    // Block entities tick in the order of their making (BENT-2).
    for (const Pos pos : world_.tick_order) Build({pos, world_.StateAt(pos)});
    const std::set<Pos> built(world_.tick_order.begin(), world_.tick_order.end());
    for (const Cell& cell : world_.blocks) {
      if (!built.contains(cell.pos)) Build(cell);
    }
    for (const ItemFrame& frame : world_.frames)
      Line(Summon(frame.pos, frame.facing, frame.rotation));
    if (!case_.steps.empty()) Line("# Then, by hand:");
    Describe(case_.steps, "#   ");
    return std::move(text_);
  }

 private:
  void Line(std::string_view line) { text_.append(line).push_back('\n'); }

  std::string At(Pos local) const {
    const Pos pos = case_.origin + local;
    return absl::StrFormat("%d %d %d", pos.x, pos.y, pos.z);
  }

  // `strict` runs no callback and sends no update, as an `as-is` start has it.
  void Build(const Cell& cell) {
    if (cell.state == kAir) return;
    const BlockData* data = cell.state.Is(Trait::kBlockEntity) ? world_.DataAt(cell.pos) : nullptr;
    Line(absl::StrFormat("setblock %s %s%s strict", At(cell.pos), Namespaced(names_[cell.state]),
                         data == nullptr ? "" : SnbtText(BlockEntityTag(cell.state, *data))));
  }

  std::string Summon(Pos pos, Dir facing, std::optional<int> rotation) const {
    return absl::StrFormat("summon %s %s %s", kFrameId, At(pos),
                           SnbtText(FrameTag(facing, rotation)));
  }

  static std::string Spelled(const BlockSpec& spec) {
    const BlockState state = spec.block.state;
    const bool has_data =
        (spec.output && state.Is(Family::kComparator)) || (spec.items && state.facts().slots > 0);
    const BlockData data{spec.output.value_or(0), spec.items.value_or(Items{})};
    return Namespaced(ToString(spec.block)) +
           (has_data ? SnbtText(BlockEntityTag(state, data)) : "");
  }

  std::string Instruction(const Edit& edit) const {
    const std::string at = At(edit.pos);
    return std::visit(
        Overloaded{
            [&](UseEdit) { return "right-click " + at + " with an empty hand"; },
            [&](BreakEdit) { return "break " + at; },
            [&](const SetEdit& set) { return "/setblock " + at + " " + Spelled(set.spec); },
            [&](const PlaceEdit& place) { return "place " + Spelled(place.spec) + " at " + at; },
            [&](const UpdateEdit& update) {
              return "update " + at + (update.to ? " to " + At(*update.to) : "");
            },
            [&](const StandEdit& stand) {
              return absl::StrFormat("have %d mobs and %d items in %s", stand.living, stand.items,
                                     at);
            },
            [&](const FillEdit& fill) { return "fill " + at + " with " + JsonText(fill.items); },
            [&](const FrameEdit& frame) {
              return "remove any item frame in " + at +
                     (frame.facing ? ", then /" + Summon(edit.pos, *frame.facing, frame.rotation)
                                   : "");
            }},
        edit.action);
  }

  void Describe(const Steps& steps, const std::string& margin) {
    const auto look = [&](Pos pos, const BlockSpec& spec) {
      Line(margin + "expect " + Spelled(spec) + " at " + At(pos));
    };
    const Overloaded describe = {[&](Wait wait) {
                                   if (wait.ticks > 0)
                                     Line(absl::StrFormat("%s/tick step %d", margin, wait.ticks));
                                 },
                                 [&](const Edit& edit) { Line(margin + Instruction(edit)); },
                                 [](Hint) {},
                                 [&](const Expect& expect) {
                                   for (const auto& [pos, spec] : expect.blocks) look(pos, spec);
                                 },
                                 [&](const ExpectChanges& changes) {
                                   for (const auto& [pos, state] : changes.blocks)
                                     look(pos, {{state}});
                                 },
                                 [&](const Repeat& repeat) {
                                   Line(absl::StrFormat("%s%d times:", margin, repeat.times));
                                   Describe(repeat.steps, margin + "  ");
                                 }};
    for (const Step& step : steps) std::visit(describe, step);
  }

  const Case& case_;
  const Snapshot& world_;
  StateNames names_;
  std::string text_;
};

}  // namespace

std::string FunctionText(const Case& test_case, Notes& notes) {
  constexpr size_t kCommandsByDefault = 65'536;
  NoteWhatIsLeftOut(test_case, {.origin = true, .tick_order = true, .steps = true}, notes);
  notes.AddIf(!test_case.steps.empty(),
              "a function cannot run steps; their edits and expected blocks are in its comments");
  const size_t commands = test_case.world.blocks.size() + test_case.world.frames.size();
  notes.AddIf(commands >= kCommandsByDefault,
              absl::StrFormat("the game stops a function after %d commands; raise the game rule "
                              "max_command_sequence_length above %d",
                              kCommandsByDefault, commands));
  return FunctionWriter(test_case).Text();
}

}  // namespace redstep
