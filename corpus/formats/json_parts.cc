#include "corpus/formats/json_parts.h"

#include <array>
#include <climits>
#include <cstdlib>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "corpus/formats/case_json.h"
#include "corpus/formats/case_reader.h"
#include "corpus/formats/input_limits.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

constexpr std::string_view kStateWanted = "a block state such as \"repeater[delay=2]\"";

PartialState SpelledState(JsonValue value) {
  // An outside engine sends the same few states in line after line.
  constexpr size_t kMostKnown = 1 << 14;
  thread_local absl::flat_hash_map<std::string, PartialState> known;
  const std::string_view text = value.Text(kStateWanted);
  const absl::string_view key(text.data(), text.size());
  if (const auto found = known.find(key); found != known.end()) return found->second;
  const PartialState state = value.Checked(ParseBlockState(text));
  if (known.size() == kMostKnown) known.clear();
  if (value.ok()) known.emplace(key, state);
  return state;
}

Dir Direction(JsonValue value) {
  std::array<std::string_view, kAllDirs.size()> names;
  for (const Dir dir : kAllDirs) names[Index(dir)] = Name(dir);
  return static_cast<Dir>(value.Choice(names));
}

MovingBlock Moving(JsonValue object) {
  object.AllowOnly({"block", "facing", "extending", "source", "progress"});
  MovingBlock moving{SpelledState(object["block"]).state, Direction(object["facing"])};
  if (const auto extending = object.Find("extending")) moving.extending = extending->Truth();
  if (const auto source = object.Find("source")) moving.source = source->Truth();
  if (const auto progress = object.Find("progress")) moving.progress = progress->Int(0, 2);
  if (moving.carried.Is(Family::kMovingPiston)) {
    object["block"].FailAsNot("the block that is being moved");
  }
  return moving;
}

// EDIT-6.
void CheckWritable(JsonValue block, BlockState state, EditKind kind) {
  if (state.Is(Family::kMovingPiston)) {
    block.Fail(BadInput("a step cannot write a moving_piston; use a piston to make one"));
  } else if (kind == EditKind::kPlace && state.Is(Family::kAir)) {
    block.Fail(BadInput("a player cannot place air; use \"break\" or \"set\""));
  } else if (kind == EditKind::kPlace && state.Is(Family::kPistonHead)) {
    block.Fail(BadInput("a player cannot place a piston_head; use \"set\""));
  }
}

// In floating point, since nested repeats overflow any integer.
struct Length {
  double steps = 0;
  double ticks = 0;
};

Length LengthOf(const Steps& steps);

Length LengthOf(const Step& step) {
  if (const auto* wait = std::get_if<Wait>(&step)) return {1, static_cast<double>(wait->ticks)};
  if (const auto* repeat = std::get_if<Repeat>(&step)) {
    const Length round = LengthOf(repeat->steps);
    // Even a round that is empty, or never runs, has to be within the limits.
    const auto times = static_cast<double>(std::max<int64_t>(repeat->times, 1));
    return {times * std::max(round.steps, 1.0), times * round.ticks};
  }
  const auto* edit = std::get_if<Edit>(&step);
  const auto* update = edit == nullptr ? nullptr : std::get_if<UpdateEdit>(&edit->action);
  return {update != nullptr && update->to ? VolumeOf(SizeOf({edit->pos, *update->to})) : 1, 0};
}

Length LengthOf(const Steps& steps) {
  Length total;
  for (const Step& step : steps) {
    const Length length = LengthOf(step);
    total = {total.steps + length.steps, total.ticks + length.ticks};
  }
  return total;
}

void CheckLength(JsonValue value, Length length) {
  if (length.steps > kMaxSteps) {
    value.Fail(
        BadInput("%.0f steps, with repeats and `update` boxes unrolled, are over the limit of %d",
                 length.steps, kMaxSteps));
  } else if (length.ticks > kMaxTicks) {
    value.Fail(BadInput("%.0f ticks are over the limit of %d", length.ticks, kMaxTicks));
  }
}

}  // namespace

absl::StatusOr<Pos> ParsePos(std::string_view text) {
  std::array<int, 3> coordinates{};
  size_t count = 0;
  bool valid = true;
  for (const absl::string_view part :
       absl::StrSplit(absl::string_view(text.data(), text.size()), ',')) {
    valid = count < coordinates.size() && absl::SimpleAtoi(part, &coordinates[count]) &&
            std::abs(int64_t{coordinates[count]}) <= kMaxCoordinate;
    if (!valid) break;
    ++count;
  }
  if (valid && count == coordinates.size()) {
    return Pos{coordinates[0], coordinates[1], coordinates[2]};
  }
  return BadInput("\"%s\" is not a position; use \"x,y,z\", three whole numbers from -%d to %d",
                  Excerpt(text), kMaxCoordinate, kMaxCoordinate);
}

Block BlockNamedBy(JsonValue value) { return SpelledState(value).state.block(); }

absl::StatusOr<Pos> PartReader::PositionOf(std::string_view text) const {
  absl::StatusOr<Pos> pos = ParsePos(text);
  if (!pos.ok() || !origin_) return pos;
  if (absl::Status status = CheckWithinBorder(*pos, *origin_); !status.ok()) return status;
  return pos;
}

void PartReader::FailAsRepeated(JsonValue list, Pos pos) {
  list.Fail(BadInput("the position \"%s\" is repeated", ToString(pos)));
}

int PartReader::Level(JsonValue value, int least, int most) const {
  return strict_ ? value.Int(least, most) : value.Int(INT_MIN, INT_MAX);
}

Pos PartReader::Position(JsonValue value) const {
  return value.Checked(PositionOf(value.Text("a position such as \"0,1,0\"")));
}

Box PartReader::Corners(JsonValue value) const {
  value.AllowOnly({"from", "to"});
  const Pos from = Position(value["from"]);
  return Box{from, from}.Including(Position(value["to"]));
}

BlockState FullState(JsonValue value) { return SpelledState(value).state; }

Items PartReader::Stacks(JsonValue value) const {
  Items items = ListOf(value, [&](JsonValue object) {
    object.AllowOnly({"slot", "id", "count"});
    ItemStack stack{.slot = object["slot"].Int(0, kMaxCount),
                    .item = object["id"].Checked(ParseItem(object["id"].Text("an item's name")))};
    if (const auto count = object.Find("count")) stack.count = count->Int(INT_MIN, INT_MAX);
    if (strict_) object.Fail(CheckStack(stack));
    return stack;
  });
  std::ranges::sort(items, {}, &ItemStack::slot);
  const auto repeated = std::ranges::adjacent_find(items, {}, &ItemStack::slot);
  if (repeated != items.end()) value.Fail(BadInput("slot %d has two stacks", repeated->slot));
  return items;
}

BlockSpec PartReader::Spec(JsonValue value) const {
  if (!value.is_object()) return {SpelledState(value)};
  value.AllowOnly({"block", "output", "items"});
  BlockSpec spec{SpelledState(value["block"])};
  if (const auto output = value.Find("output")) spec.output = Level(*output, 0, 15);
  if (const auto items = value.Find("items")) spec.items = Stacks(*items);
  return spec;
}

BlockData PartReader::Data(JsonValue object) const {
  BlockData data;
  if (const auto output = object.Find("output")) data.output = Level(*output, 0, 15);
  if (const auto items = object.Find("items")) data.items = Stacks(*items);
  if (const auto cooldown = object.Find("cooldown")) data.cooldown = Level(*cooldown, 0, kMaxCount);
  if (const auto moving = object.Find("moving")) data.moving = Moving(*moving);
  return data;
}

std::vector<PendingTick> PartReader::Pending(JsonValue value, const Snapshot* world) const {
  std::set<std::pair<Pos, Block>> seen;
  return ListOf(value, [&](JsonValue object) {
    object.AllowOnly({"pos", "block", "delay", "priority"});
    PendingTick tick{.pos = Position(object["pos"]),
                     .delay = Level(object["delay"], -kMaxCount, kMaxCount)};
    tick.block = world == nullptr || object.Find("block") ? BlockNamedBy(object["block"])
                                                          : world->StateAt(tick.pos).block();
    if (const auto priority = object.Find("priority")) tick.priority = Level(*priority, -3, 3);
    if (strict_ && !seen.emplace(tick.pos, tick.block).second) {
      object.Fail(BadInput("%s at %s already has a pending tick, and can have only one (SCHED-2)",
                           tick.block.name(), ToString(tick.pos)));
    }
    return tick;
  });
}

FrameEdit PartReader::Frame(JsonValue object) {
  FrameEdit frame;
  const auto facing = object.Find("facing");
  if (facing && !facing->is_null()) frame.facing = Direction(*facing);
  const auto rotation = object.Find("rotation");
  if (rotation && !rotation->is_null()) frame.rotation = rotation->Int(0, 7);
  return frame;
}

StandEdit PartReader::Entities(JsonValue object) {
  StandEdit stand;
  if (const auto living = object.Find("living")) stand.living = living->Int(0, kMaxCount);
  if (const auto items = object.Find("items")) stand.items = items->Int(0, kMaxCount);
  return stand;
}

Edit PartReader::OneEdit(JsonValue step, EditKind kind) const {
  const std::string_view key = Name(kind);
  const Pos pos = Position(step[key]);
  switch (kind) {
    case EditKind::kUse:
    case EditKind::kBreak:
      step.AllowOnly({key});
      return kind == EditKind::kUse ? Edit{pos, UseEdit{}} : Edit{pos, BreakEdit{}};
    case EditKind::kSet:
    case EditKind::kPlace: {
      step.AllowOnly({key, "block"});
      const BlockSpec spec = Spec(step["block"]);
      CheckWritable(step["block"], spec.block.state, kind);
      return kind == EditKind::kSet ? Edit{pos, SetEdit{spec}} : Edit{pos, PlaceEdit{spec}};
    }
    case EditKind::kUpdate: {
      step.AllowOnly({key, "to"});
      if (!step.Find("to")) return {pos, UpdateEdit{}};
      const Box box = Box{pos, pos}.Including(Position(step["to"]));
      if (const double cells = VolumeOf(SizeOf(box)); cells > kMaxVolume) {
        step.Fail(BadInput("a box of %.0f cells is over the limit of %d", cells, kMaxVolume));
      }
      return {box.from, UpdateEdit{box.to}};
    }
    case EditKind::kStand:
      step.AllowOnly({key, "living", "items"});
      return {pos, Entities(step)};
    case EditKind::kFill:
      step.AllowOnly({key, "items"});
      return {pos, FillEdit{Stacks(step["items"])}};
    case EditKind::kFrame:
      break;
  }
  step.AllowOnly({key, "facing", "rotation"});
  return {pos, Frame(step)};
}

Step PartReader::OtherStep(JsonValue step) const {
  if (const auto ticks = step.Find("tick")) {
    step.AllowOnly({"tick"});
    return Wait{ticks->Integer(0, kMaxTicks)};
  }
  if (const auto times = step.Find("repeat")) {
    step.AllowOnly({"repeat", "steps"});
    Step repeat = Repeat{times->Integer(0, kMaxSteps), AllSteps(step["steps"])};
    CheckLength(step, LengthOf(repeat));
    return repeat;
  }
  if (const auto hint = step.Find("engine")) {
    step.AllowOnly({"engine"});
    constexpr std::array<std::string_view, 2> kHints = {"compile", "fall-back"};
    return static_cast<Hint>(hint->Choice(kHints));
  }
  if (const auto blocks = step.Find("expect")) {
    step.AllowOnly({"expect", "pending"});
    Expect expect{ByPosition<ExpectedBlock>(*blocks, [&](JsonValue block) { return Spec(block); })};
    if (const auto pending = step.Find("pending")) expect.pending = Pending(*pending, nullptr);
    return expect;
  }
  if (const auto blocks = step.Find("changes")) {
    step.AllowOnly({"changes", "contents"});
    ExpectChanges changes{ByPosition<Cell>(*blocks, FullState)};
    if (const auto contents = step.Find("contents")) {
      changes.contents =
          ByPosition<ExpectedContents>(*contents, [&](JsonValue items) { return Stacks(items); });
    }
    return changes;
  }
  std::string keys;
  step.ForEachMember([&](std::string_view key, JsonValue /*value*/) {
    if (keys.size() < 100) absl::StrAppendFormat(&keys, " \"%s\"", Excerpt(key));
  });
  step.Fail(
      BadInput("unknown step%s; use tick, repeat, use, set, place, break, update, stand, fill, "
               "frame, engine, expect or changes",
               keys));
  return Wait{};
}

Step PartReader::OneStep(JsonValue value) const {
  for (int index = 0; index < kEditKindCount; ++index) {
    const auto kind = static_cast<EditKind>(index);
    if (value.Find(Name(kind))) return OneEdit(value, kind);
  }
  return OtherStep(value);
}

Steps PartReader::AllSteps(JsonValue value) const {
  Steps steps = ListOf(value, [&](JsonValue step) { return OneStep(step); });
  CheckLength(value, LengthOf(steps));
  return steps;
}

}  // namespace redstep
