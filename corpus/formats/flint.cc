// A test for Flint (github.com/FlintTestMC), which runs it on a real server.

#include <algorithm>

#include "corpus/formats/cells.h"
#include "corpus/formats/exporter.h"
#include "corpus/formats/game_versions.h"
#include "corpus/formats/json_writer.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

// A timeline has no loops, and counts ticks in 32 bits.
constexpr int64_t kMostSteps = 1'000'000;
constexpr int64_t kMostTicks = UINT32_MAX;
constexpr int kWidestRegion = 15;

class FlintWriter {
 public:
  FlintWriter(const Case& test_case, Notes& notes) : case_(test_case), notes_(notes) {}

  std::string Text() && {
    out_.Object(/*tall=*/true, [&] {
      out_.Key("name").Text(case_.name);
      if (!case_.note.empty()) out_.Key("description").Text(case_.note);
      out_.Key("tags").Array(/*tall=*/false, [&] { out_.Text("redstone"); });
      out_.Key("timeline").Array(/*tall=*/true, [&] { Timeline(); });
      // Last, since it must hold every position named before.
      out_.Key("setup").Object(
          /*tall=*/false, [&] { out_.Key("cleanup").Object(/*tall=*/false, [&] { Region(); }); });
    });
    notes_.AddIf(!asserted_, "the test asserts nothing, since the case expects no block");
    return std::move(out_).Finish();
  }

 private:
  void Timeline() {
    // Flint places with updates, so supports go first, as in a paste.
    std::vector<Cell> cells = case_.world.blocks;
    std::ranges::stable_partition(cells,
                                  [](const Cell& cell) { return cell.state.Is(Trait::kFullCube); });
    Action("place_each", [&] {
      out_.Key("blocks").Array(/*tall=*/true, [&] {
        for (const Cell& cell : cells) {
          out_.Object(/*tall=*/false, [&] { BlockAt(cell.pos, "block", {{cell.state}}); });
        }
      });
    });
    for (const CellData& cell : case_.world.data) NoteData(cell.data != BlockData{});
    ForEachStep(case_.steps, [&](const Step& step) {
      std::visit([&](const auto& kind) { Run(kind); }, step);
      return true;
    });
  }

  void Run(Wait wait) { tick_ += wait.ticks; }
  void Run(Hint /*hint*/) {}
  void Run(const Repeat& /*repeat*/) {}  // Comes unrolled.

  void Run(const Edit& edit) {
    const EditKind kind = KindOf(edit);
    notes_.AddIf(kind == EditKind::kPlace || kind == EditKind::kBreak,
                 "Flint sets the block where a player would act", Name(kind));
    if (const BlockSpec* spec = WrittenBy(edit)) {
      Action("place", [&] { BlockAt(edit.pos, "block", *spec); });
    } else if (kind == EditKind::kBreak) {
      Action("remove", [&] { Located(edit.pos); });
    } else if (kind == EditKind::kUse) {
      Action("use_item_on", [&] {
        Located(edit.pos);
        out_.Key("face").Text("top");
      });
    } else {
      notes_.Add("the format cannot express these steps", Name(kind));
    }
  }

  void Run(const Expect& expect) {
    notes_.AddIf(expect.pending.has_value(), "the format cannot express expected pending ticks");
    if (expect.blocks.empty()) return;
    asserted_ = true;
    Action("assert", [&] {
      out_.Key("checks").Array(/*tall=*/true, [&] {
        for (const ExpectedBlock& block : expect.blocks) {
          out_.Object(/*tall=*/false, [&] { BlockAt(block.pos, "is", block.spec); });
        }
      });
    });
  }

  void Run(const ExpectChanges& changes) {
    notes_.Add("a `changes` step checks the blocks that it lists, but not that no others changed");
    NoteData(changes.contents && !changes.contents->empty());
    Expect expect;
    for (const auto& [pos, state] : changes.blocks) expect.blocks.push_back({pos, {{state}}});
    Run(expect);
  }

  void NoteData(bool applies) {
    notes_.AddIf(applies,
                 "the format cannot express comparator outputs, items or other block data");
  }

  void Action(std::string_view name, absl::FunctionRef<void()> members) {
    out_.Object(/*tall=*/false, [&] {
      out_.Key("at").Number(tick_);
      out_.Key("do").Text(name);
      members();
    });
  }

  void Triple(Pos pos) {
    out_.Array(/*tall=*/false, [&] {
      for (const int coordinate : Coordinates(pos)) out_.Number(coordinate);
    });
  }

  void Located(Pos pos) {
    region_ = region_.value_or(Box{pos, pos}).Including(pos);
    out_.Key("pos");
    Triple(pos);
  }

  void BlockAt(Pos pos, std::string_view key, const BlockSpec& spec) {
    NoteData(spec.output || spec.items);
    Located(pos);
    out_.Key(key).Object(/*tall=*/false, [&] {
      out_.Key("id").Text(Namespaced(spec.block.state.block().name()));
      int bit = 0;
      for (const NamedProperty& property : PropertiesOf(spec.block.state)) {
        if ((spec.block.spelled >> bit++ & 1) != 0) out_.Key(property.name).Text(property.value);
      }
    });
  }

  void Region() {
    const Box region = region_.value_or(Box{});
    out_.Key("region").Array(/*tall=*/false, [&] {
      Triple(region.from);
      Triple(region.to);
    });
    const Pos size = SizeOf(region);
    notes_.AddIf(
        std::max(size.x, size.z) > kWidestRegion,
        absl::StrFormat("Flint may refuse a test wider than %d blocks; this one is %d by %d",
                        kWidestRegion, size.x, size.z));
  }

  const Case& case_;
  Notes& notes_;
  JsonWriter out_{JsonWriter::Layout::kReadable};
  std::optional<Box> region_;
  int64_t tick_ = 0;
  bool asserted_ = false;
};

}  // namespace

absl::StatusOr<std::string> FlintText(const Case& test_case, Notes& notes) {
  int64_t steps = 0;
  if (!ForEachStep(test_case.steps, [&](const Step& /*step*/) { return ++steps <= kMostSteps; }) ||
      TotalTicks(test_case.steps) > kMostTicks) {
    return BadInput("the case is too long for a Flint test; use at most %d steps and %d ticks",
                    kMostSteps, kMostTicks);
  }
  NoteWhatIsLeftOut(test_case, {.frames = false, .steps = true}, notes);
  notes.Add(
      "Flint builds at a place of its own, block by block with updates, so the start may differ");
  return FlintWriter(test_case, notes).Text();
}

}  // namespace redstep
