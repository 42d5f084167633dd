#include "corpus/formats/case_reader.h"

#include <array>
#include <climits>
#include <cstdlib>
#include <set>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/case_json.h"
#include "corpus/formats/input_limits.h"
#include "corpus/formats/json_parts.h"
#include "corpus/formats/sections.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

// Takes the plain entries of `blocks` as the parser meets them. The first that
// is wrong it leaves in the tree, where the error gets its place.
class PlainBlocks {
 public:
  bool operator()(const std::string& key, const std::string& text) {
    if (doomed_) return true;
    doomed_ = !Add(key, text);
    return !doomed_;
  }
  std::vector<Cell> Take() && { return std::move(cells_); }

 private:
  bool Add(const std::string& key, const std::string& text) {
    const absl::StatusOr<Pos> pos = ParsePos(key);
    if (!pos.ok()) return false;
    auto known = states_.find(text);
    if (known == states_.end()) {
      const absl::StatusOr<PartialState> parsed = ParseBlockState(text);
      if (!parsed.ok()) return false;
      known = states_.emplace(text, parsed->state).first;
    }
    cells_.push_back({*pos, known->second});
    return true;
  }

  bool doomed_ = false;
  absl::flat_hash_map<std::string, BlockState> states_;
  std::vector<Cell> cells_;
};

void ReadBlocks(const PartReader& parts, JsonValue object, std::vector<Cell> cells,
                Snapshot& world) {
  std::vector<CellData> data;
  object.ForEachMember([&](std::string_view key, JsonValue value) {
    const Pos pos = value.Checked(parts.PositionOf(key));
    if (value.is_object()) value.AllowOnly({"block", "output", "items", "cooldown", "moving"});
    cells.push_back({pos, FullState(value.is_object() ? value["block"] : value)});
    if (value.is_object() && cells.back().state != kAir) data.push_back({pos, parts.Data(value)});
  });
  PartReader::SortOnce(object, cells);
  SortByPosition(data);
  LayOver(world, std::move(cells), std::move(data));
}

// `start` is null unless this is a case. Its `pending` replaces a schematic's.
void ReadActivity(const PartReader& parts, JsonValue object, const Snapshot* start,
                  Activity& activity) {
  if (const auto pending = object.Find("pending"))
    activity.pending = parts.Pending(*pending, start);
  activity.torch_history = ListOf(object.Find("torch_history"), [&](JsonValue record) {
    record.AllowOnly({"pos", "age"});
    return TorchRecord{parts.Position(record["pos"]),
                       record["age"].Int(0, start == nullptr ? INT_MAX : kOldestTorchRecord)};
  });
  std::ranges::sort(activity.torch_history);

  std::set<std::tuple<Pos, Block, int, int>> seen;
  activity.events = ListOf(object.Find("events"), [&](JsonValue value) {
    value.AllowOnly({"pos", "block", "type", "data"});
    const BlockEvent event{parts.Position(value["pos"]), BlockNamedBy(value["block"]),
                           value["type"].Int(0, 2), value["data"].Int(0, 5)};
    if (start != nullptr && !seen.emplace(event.pos, event.block, event.type, event.data).second) {
      value.Fail(BadInput("this event is already queued, and can be only once (EVENT-1)"));
    }
    return event;
  });
  if (const auto state = object.Find("random_state")) activity.random_state = state->Bits();
}

std::vector<Pos> ReadPositions(const PartReader& parts, std::optional<JsonValue> list) {
  return ListOf(list, [&](JsonValue pos) { return parts.Position(pos); });
}

void ReadEntities(const PartReader& parts, JsonValue object, Snapshot& world) {
  if (const auto frames = object.Find("frames")) {
    world.frames = ListOf(frames, [&](JsonValue value) {
      value.AllowOnly({"pos", "facing", "rotation"});
      if (value["facing"].is_null()) value["facing"].FailAsNot("a direction");
      const FrameEdit frame = PartReader::Frame(value);
      return ItemFrame{parts.Position(value["pos"]), frame.facing.value_or(Dir{}), frame.rotation};
    });
    PartReader::SortOnce(*frames, world.frames);
  }
  if (const auto occupants = object.Find("occupants")) {
    world.occupants = ListOf(occupants, [&](JsonValue value) {
      value.AllowOnly({"pos", "living", "items"});
      const StandEdit stand = PartReader::Entities(value);
      if (stand == StandEdit{})
        value.Fail(BadInput("nothing is here; give \"living\" or \"items\""));
      return Occupants{parts.Position(value["pos"]), stand.living, stand.items};
    });
    std::vector<Occupants> sorted = world.occupants;
    PartReader::SortOnce(*occupants, sorted);
  }
}

template <typename Enum, size_t kCount>
Enum ReadWord(JsonValue value) {
  std::array<std::string_view, kCount> names;
  for (size_t index = 0; index < kCount; ++index) names[index] = Name(static_cast<Enum>(index));
  return static_cast<Enum>(value.Choice(names));
}

std::string OptionalText(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> text = object.Find(key);
  return std::string(text ? text->Text() : "");
}

// What a case says before its world.
Case ReadHeading(JsonValue root) {
  // First, since a newer format has keys that this one lacks.
  const std::optional<JsonValue> format = root.Find("format");
  if (format && format->Integer(1, INT_MAX) != kCaseFormat) {
    format->Fail(BadInput("format %d needs a newer redstep; this one reads format %d",
                          format->Integer(1, INT_MAX), kCaseFormat));
  }
  root.AllowOnly({"format", "name", "note", "source", "controller", "seed", "origin", "start",
                  "schematic", "blocks", "frames", "pending", "torch_history", "events",
                  "tick_order", "occupants", "watch", "steps", "$schema"});
  if (!format)
    root.Fail(BadInput("the key \"format\" is missing; add \"format\": %d", kCaseFormat));

  Case heading{.name = OptionalText(root, "name"), .note = OptionalText(root, "note")};
  if (const auto source = root.Find("source")) {
    source->AllowOnly({"project", "file", "game"});
    heading.source = {OptionalText(*source, "project"), OptionalText(*source, "file"),
                      OptionalText(*source, "game")};
  }
  if (const auto word = root.Find("controller"))
    heading.controller = ReadWord<Controller, 2>(*word);
  if (const auto word = root.Find("start")) heading.start = ReadWord<Start, 3>(*word);
  if (const auto origin = root.Find("origin")) heading.origin = PartReader(Pos{}).Position(*origin);
  return heading;
}

// A paste carries no more than blocks, their data and frames.
void CheckPaste(JsonValue root, Case& test_case) {
  for (const char* key : {"pending", "torch_history", "events", "tick_order", "occupants"}) {
    const std::optional<JsonValue> list = root.Find(key);
    if (!list) continue;
    list->ForEachElement([&](JsonValue /*element*/) {
      list->Fail(BadInput("a \"%s\" start cannot have this; use \"start\": \"as-is\"",
                          Name(test_case.start)));
    });
  }
  test_case.world.activity.pending.clear();
}

Case ReadWholeCase(JsonValue root, std::vector<Cell> plain_blocks, SchematicLoader load) {
  Case test_case = ReadHeading(root);
  const PartReader parts(test_case.origin);
  Snapshot& world = test_case.world;
  if (const auto schematic = root.Find("schematic")) {
    const std::string_view name = schematic->Text("the name of a file");
    if (root.ok()) world = schematic->Checked(load(name));
  }
  if (const auto seed = root.Find("seed"))
    world.activity.random_state = RandomStateOfSeed(seed->Bits());
  if (const auto blocks = root.Find("blocks")) {
    ReadBlocks(parts, *blocks, std::move(plain_blocks), world);
  }
  if (!root.ok()) return {};
  root.Fail(CheckStartingBlocks(test_case));
  ReadActivity(parts, root, &world, world.activity);
  ReadEntities(parts, root, world);
  world.tick_order = ReadPositions(parts, root.Find("tick_order"));
  std::set<Pos> ticking;
  for (const Pos pos : world.tick_order) {
    if (!ticking.insert(pos).second) PartReader::FailAsRepeated(root["tick_order"], pos);
  }
  if (test_case.start != Start::kAsIs) CheckPaste(root, test_case);
  if (const auto watch = root.Find("watch")) test_case.watch = PartReader().Corners(*watch);
  if (const auto steps = root.Find("steps")) test_case.steps = parts.AllSteps(*steps);
  root.Fail(CheckSections(test_case));
  return test_case;
}

absl::Status CheckStartingBlock(const Case& test_case, const Cell& cell) {
  const int y = test_case.origin.y + cell.pos.y;
  if (y < kMinY || y > kMaxY) {
    return BadInput("world height %d is outside %d to %d; move the block or the \"origin\"", y,
                    kMinY, kMaxY);
  }
  if (cell.state.Is(Family::kMovingPiston)) {
    const BlockData* data = test_case.world.DataAt(cell.pos);
    if (test_case.start != Start::kAsIs || data == nullptr || !data->moving) {
      return BadInput(
          "a moving_piston can start only in an \"as-is\" case, and with a \"moving\" that says "
          "what it carries");
    }
  }
  return CheckWithinBorder(cell.pos, test_case.origin);
}

template <typename Read>
auto FromJson(const nlohmann::json& json, Read&& read)
    -> absl::StatusOr<std::invoke_result_t<Read, JsonValue>> {
  JsonDocument document(json);
  auto value = read(document.root());
  if (!document.ok()) return document.status();
  return value;
}

}  // namespace

absl::Status CheckStartingBlocks(const Case& test_case) {
  for (const Cell& cell : test_case.world.blocks) {
    if (const absl::Status status = CheckStartingBlock(test_case, cell); !status.ok()) {
      return Within(absl::StrFormat("blocks[\"%s\"]", ToString(cell.pos)), status);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckWithinBorder(Pos pos, Pos origin) {
  if (std::abs(pos.y) > kMaxCoordinate) {
    return BadInput("%s is too far away; use y from -%d to %d", ToString(pos), kMaxCoordinate,
                    kMaxCoordinate);
  }
  const Pos world = origin + pos;
  if (std::max(std::abs(world.x), std::abs(world.z)) <= kMaxHorizontal) return absl::OkStatus();
  return BadInput("world position %s is beyond the border; use x and z from -%d to %d",
                  ToString(world), kMaxHorizontal, kMaxHorizontal);
}

absl::Status CheckStack(const ItemStack& stack) {
  if (1 <= stack.count && stack.count <= stack.item.stack_limit()) return absl::OkStatus();
  return BadInput("a stack of %s cannot have count %d; use 1 to %d", stack.item.name(), stack.count,
                  stack.item.stack_limit());
}

absl::StatusOr<Snapshot> RefuseSchematic(std::string_view /*name*/) {
  return BadInput("only a case in a file can name a schematic; use \"blocks\"");
}

absl::StatusOr<Case> CaseFromText(std::string_view text, SchematicLoader load) {
  PlainBlocks plain;
  Case test_case;
  const absl::Status status = ReadJson(
      text, "blocks", [&](const auto& key, const auto& state) { return plain(key, state); },
      [&](JsonValue root) { test_case = ReadWholeCase(root, std::move(plain).Take(), load); });
  if (!status.ok()) return status;
  return test_case;
}

std::optional<std::string> SchematicNamedBy(std::string_view text) {
  std::string name;
  const absl::Status status = ReadJson(
      text, "blocks", [](const auto& /*key*/, const auto& /*state*/) { return true; },
      [&](JsonValue root) { name = root["schematic"].Text(); });
  return status.ok() ? std::optional(name) : std::nullopt;
}

absl::StatusOr<Pos> PosFromJson(const nlohmann::json& json) {
  return FromJson(json, [](JsonValue root) { return PartReader().Position(root); });
}

absl::StatusOr<Box> BoxFromJson(const nlohmann::json& json) {
  return FromJson(json, [](JsonValue root) { return PartReader().Corners(root); });
}

absl::StatusOr<Step> StepFromJson(const nlohmann::json& json) {
  return FromJson(json, [](JsonValue root) { return PartReader(std::nullopt).OneStep(root); });
}

absl::StatusOr<Steps> StepsFromJson(const nlohmann::json& json) {
  return FromJson(json, [](JsonValue root) { return PartReader(std::nullopt).AllSteps(root); });
}

absl::StatusOr<Case> CaseFromJson(const nlohmann::json& json) {
  return FromJson(json, [](JsonValue root) { return ReadWholeCase(root, {}, RefuseSchematic); });
}

absl::StatusOr<Snapshot> SnapshotFromJson(const nlohmann::json& json) {
  return FromJson(json, [](JsonValue root) {
    root.AllowOnly({"blocks", "frames", "pending", "torch_history", "events", "tick_order",
                    "occupants", "random_state"});
    const PartReader parts;
    Snapshot snapshot;
    if (const auto blocks = root.Find("blocks")) ReadBlocks(parts, *blocks, {}, snapshot);
    std::erase_if(snapshot.data, [](const CellData& cell) { return cell.data == BlockData{}; });
    ReadActivity(parts, root, nullptr, snapshot.activity);
    ReadEntities(parts, root, snapshot);
    snapshot.tick_order = ReadPositions(parts, root.Find("tick_order"));
    return snapshot;
  });
}

absl::StatusOr<Changes> ChangesFromJson(const nlohmann::json& json) {
  return FromJson(json, [](JsonValue root) {
    root.AllowOnly(
        {"blocks", "data", "pending", "torch_history", "events", "tick_order", "random_state"});
    const PartReader parts;
    Changes changes{.activity = {.random_state = RandomStateOfSeed(0)}};
    if (const auto blocks = root.Find("blocks")) {
      changes.blocks = parts.ByPosition<Cell>(*blocks, FullState);
    }
    if (const auto data = root.Find("data")) {
      changes.data = parts.ByPosition<CellData>(*data, [&](JsonValue object) {
        object.AllowOnly({"output", "items", "cooldown", "moving"});
        return parts.Data(object);
      });
    }
    ReadActivity(parts, root, nullptr, changes.activity);
    if (const auto order = root.Find("tick_order"))
      changes.tick_order = ReadPositions(parts, order);
    return changes;
  });
}

}  // namespace redstep
