#include <utility>

#include "corpus/formats/case_file.h"
#include "corpus/formats/case_json.h"
#include "corpus/formats/json_writer.h"
#include "corpus/formats/state_names.h"

namespace redstep {
namespace {

constexpr bool kTall = true;
constexpr bool kFlat = false;

class CaseWriter {
 public:
  explicit CaseWriter(JsonWriter::Layout layout, std::string_view schematic = {})
      : out_(layout), schematic_(schematic) {}

  template <typename Value>
  std::string TextOf(const Value& value) && {
    Write(value);
    return std::move(out_).Finish();
  }

 private:
  template <typename Value>
  void Member(std::string_view key, const Value& value) {
    out_.Key(key);
    Write(value);
  }
  template <typename Value>
  void Member(std::string_view key, const std::optional<Value>& value) {
    if (value) Member(key, *value);
  }
  template <typename Value>
  void UnlessDefault(std::string_view key, const Value& value, const Value& usual = {}) {
    if (value != usual) Member(key, value);
  }
  // An object from each entry's position to one of its fields.
  template <typename Entry, typename Value>
  void ByPosition(std::string_view key, const std::vector<Entry>& entries, Value Entry::* field) {
    out_.Key(key).Object(entries.size() > 1, [&] {
      for (const Entry& entry : entries) Member(ToString(entry.pos), entry.*field);
    });
  }
  // A one-line object that begins with a position.
  template <typename Fill>
  void Located(std::string_view key, Pos pos, Fill&& fill) {
    out_.Object(kFlat, [&] {
      Member(key, pos);
      fill();
    });
  }

  void Write(std::integral auto number) { out_.Number(number); }
  void Write(bool truth) { out_.Truth(truth); }
  void Write(std::string_view text) { out_.Text(text); }
  void Write(Pos pos) { out_.Text(ToString(pos)); }
  void Write(Dir dir) { out_.Text(Name(dir)); }
  void Write(Block block) { out_.Text(block.name()); }
  void Write(BlockState state) { out_.Text(names_[state]); }
  void Write(const Box& box) {
    Located("from", box.from, [&] { Member("to", box.to); });
  }

  template <typename Element>
  void Write(const std::vector<Element>& elements) {
    const bool tall = !std::is_same_v<Element, ItemStack> && !std::is_same_v<Element, Pos>;
    out_.Array(tall, [&] {
      for (const Element& element : elements) Write(element);
    });
  }

  void Write(const ItemStack& stack) {
    out_.Object(kFlat, [&] {
      Member("slot", stack.slot);
      Member("id", stack.item.name());
      Member("count", stack.count);
    });
  }

  void Write(const MovingBlock& moving) {
    out_.Object(kFlat, [&] {
      Member("block", moving.carried);
      Member("facing", moving.facing);
      UnlessDefault("extending", moving.extending);
      UnlessDefault("source", moving.source);
      UnlessDefault("progress", moving.progress);
    });
  }

  void DataMembers(const BlockData& data) {
    UnlessDefault("output", data.output);
    UnlessDefault("items", data.items);
    UnlessDefault("cooldown", data.cooldown);
    Member("moving", data.moving);
  }
  void Write(const BlockData& data) {
    out_.Object(kFlat, [&] { DataMembers(data); });
  }

  void Write(const BlockSpec& spec) {
    if (!spec.output && !spec.items) {
      Write(ToString(spec.block));
      return;
    }
    out_.Object(kFlat, [&] {
      Member("block", ToString(spec.block));
      Member("output", spec.output);
      Member("items", spec.items);
    });
  }

  void Write(const PendingTick& tick) {
    Located("pos", tick.pos, [&] {
      if (start_ == nullptr || start_->StateAt(tick.pos).block() != tick.block) {
        Member("block", tick.block);
      }
      Member("delay", tick.delay);
      UnlessDefault("priority", tick.priority);
    });
  }
  void Write(const TorchRecord& record) {
    Located("pos", record.pos, [&] { Member("age", record.age); });
  }
  void Write(const BlockEvent& event) {
    Located("pos", event.pos, [&] {
      Member("block", event.block);
      Member("type", event.type);
      Member("data", event.data);
    });
  }
  void Write(const ItemFrame& frame) {
    Located("pos", frame.pos, [&] { EditMembers(FrameEdit{frame.facing, frame.rotation}); });
  }
  void Write(const Occupants& occupants) {
    Located("pos", occupants.pos,
            [&] { EditMembers(StandEdit{occupants.living, occupants.items}); });
  }

  void EditMembers(UseEdit /*edit*/) {}
  void EditMembers(BreakEdit /*edit*/) {}
  void EditMembers(const SetEdit& edit) { Member("block", edit.spec); }
  void EditMembers(const PlaceEdit& edit) { Member("block", edit.spec); }
  void EditMembers(const UpdateEdit& edit) { Member("to", edit.to); }
  void EditMembers(const FillEdit& edit) { Member("items", edit.items); }
  void EditMembers(const StandEdit& edit) {
    UnlessDefault("living", edit.living);
    UnlessDefault("items", edit.items);
  }
  void EditMembers(const FrameEdit& edit) {
    Member("facing", edit.facing);
    Member("rotation", edit.rotation);
  }

  void StepMembers(Wait wait) { Member("tick", wait.ticks); }
  void StepMembers(Hint hint) {
    out_.Key("engine").Text(hint == Hint::kCompile ? "compile" : "fall-back");
  }
  void StepMembers(const Edit& edit) {
    Member(Name(KindOf(edit)), edit.pos);
    std::visit([&](const auto& action) { EditMembers(action); }, edit.action);
  }
  void StepMembers(const Expect& expect) {
    ByPosition("expect", expect.blocks, &ExpectedBlock::spec);
    Member("pending", expect.pending);
  }
  void StepMembers(const ExpectChanges& changes) {
    ByPosition("changes", changes.blocks, &Cell::state);
    if (changes.contents) ByPosition("contents", *changes.contents, &ExpectedContents::items);
  }
  void StepMembers(const Repeat& repeat) {
    Member("repeat", repeat.times);
    Member("steps", repeat.steps);
  }
  void Write(const Step& step) {
    out_.Object(kFlat, [&] { std::visit([&](const auto& kind) { StepMembers(kind); }, step); });
  }

  void BlocksMember(const Snapshot& world) {
    if (world.blocks.empty()) return;
    auto next = world.data.begin();
    out_.Key("blocks").Object(kTall, [&] {
      for (const Cell& cell : world.blocks) {
        while (next != world.data.end() && next->pos < cell.pos) ++next;
        out_.Key(ToString(cell.pos));
        if (next == world.data.end() || next->pos != cell.pos) {
          Write(cell.state);
          continue;
        }
        out_.Object(kFlat, [&] {
          Member("block", cell.state);
          DataMembers(next->data);
        });
      }
    });
  }

  void ActivityMembers(const Activity& activity) {
    UnlessDefault("pending", activity.pending);
    UnlessDefault("torch_history", activity.torch_history);
    UnlessDefault("events", activity.events);
  }
  void RandomStateMember(const Activity& activity) {
    UnlessDefault("random_state", activity.random_state, RandomStateOfSeed(0));
  }
  void WorldMembers(const Snapshot& world, Start start) {
    BlocksMember(world);
    UnlessDefault("frames", world.frames);
    if (start != Start::kAsIs) return;
    ActivityMembers(world.activity);
    UnlessDefault("tick_order", world.tick_order);
    UnlessDefault("occupants", world.occupants);
  }

  void Write(const Snapshot& snapshot) {
    out_.Object(kTall, [&] {
      WorldMembers(snapshot, Start::kAsIs);
      RandomStateMember(snapshot.activity);
    });
  }

  void Write(const Changes& changes) {
    out_.Object(kTall, [&] {
      if (!changes.blocks.empty()) ByPosition("blocks", changes.blocks, &Cell::state);
      if (!changes.data.empty()) ByPosition("data", changes.data, &CellData::data);
      ActivityMembers(changes.activity);
      RandomStateMember(changes.activity);
      Member("tick_order", changes.tick_order);
    });
  }

  void Write(const Source& source) {
    out_.Object(kFlat, [&] {
      UnlessDefault("project", source.project);
      UnlessDefault("file", source.file);
      UnlessDefault("game", source.game);
    });
  }

  void Write(const Case& test_case) {
    out_.Object(kTall, [&] {
      Member("format", kCaseFormat);
      UnlessDefault("name", test_case.name);
      UnlessDefault("note", test_case.note);
      Member("source", test_case.source);
      UnlessDefault("controller", Name(test_case.controller), Name(Controller::kDefault));
      UnlessDefault("seed", RandomStateOfSeed(test_case.world.activity.random_state));
      UnlessDefault("origin", test_case.origin);
      UnlessDefault("start", Name(test_case.start), Name(Start::kAsIs));
      UnlessDefault("schematic", schematic_);
      start_ = &test_case.world;
      WorldMembers(test_case.world, test_case.start);
      start_ = nullptr;
      Member("watch", test_case.watch);
      if (!test_case.steps.empty()) Member("steps", test_case.steps);
    });
  }

  JsonWriter out_;
  std::string_view schematic_;
  // Outlives the writer, of which the engine protocol makes one for each line.
  static inline thread_local StateNames names_;
  // While set, a pending tick for the block that stands there need not name it.
  const Snapshot* start_ = nullptr;
};

template <typename Value>
std::string OneLine(const Value& value) {
  return CaseWriter(JsonWriter::Layout::kOneLine).TextOf(value);
}

}  // namespace

std::string JsonText(Pos pos) { return OneLine(pos); }
std::string JsonText(const Box& box) { return OneLine(box); }
std::string JsonText(const BlockSpec& spec) { return OneLine(spec); }
std::string JsonText(const Items& items) { return OneLine(items); }
std::string JsonText(const std::vector<PendingTick>& pending) { return OneLine(pending); }
std::string JsonText(const Step& step) { return OneLine(step); }
std::string JsonText(const Steps& steps) { return OneLine(steps); }
std::string JsonText(const Case& test_case) { return OneLine(test_case); }
std::string JsonText(const Snapshot& snapshot) { return OneLine(snapshot); }
std::string JsonText(const Changes& changes) { return OneLine(changes); }

std::string CaseText(const Case& test_case, std::string_view schematic) {
  return CaseWriter(JsonWriter::Layout::kReadable, schematic).TextOf(test_case);
}

}  // namespace redstep
