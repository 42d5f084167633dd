#pragma once

#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "corpus/formats/cells.h"
#include "corpus/formats/json_reader.h"
#include "model/world/case.h"

namespace redstep {

// Reads the parts of which cases, steps and snapshots are made.
class PartReader {
 public:
  // For a case. Given its origin, positions must lie within the world border.
  explicit PartReader(std::optional<Pos> origin) : origin_(origin), strict_(true) {}
  // For what an engine shows, which need not be valid.
  PartReader() = default;

  Pos Position(JsonValue value) const;
  Box Corners(JsonValue value) const;
  Items Stacks(JsonValue value) const;
  BlockSpec Spec(JsonValue value) const;
  BlockData Data(JsonValue object) const;  // Leaves checking the keys to the caller.
  // A tick without a `block` is for the one in `world`; with no world it needs one.
  std::vector<PendingTick> Pending(JsonValue value, const Snapshot* world) const;
  static FrameEdit Frame(JsonValue object);
  static StandEdit Entities(JsonValue object);
  Step OneStep(JsonValue value) const;
  Steps AllSteps(JsonValue value) const;

  // An object whose keys are positions, as a sorted list of `Entry{pos, read(value)}`.
  template <typename Entry, typename Read>
  std::vector<Entry> ByPosition(JsonValue object, Read&& read) const {
    std::vector<Entry> entries;
    object.ForEachMember([&](std::string_view key, JsonValue value) {
      const Pos pos = value.Checked(PositionOf(key));
      entries.push_back({pos, read(value)});
    });
    SortOnce(object, entries);
    return entries;
  }
  template <typename Entry>
  static void SortOnce(JsonValue list, std::vector<Entry>& entries) {
    SortByPosition(entries);
    if (const std::optional<Pos> pos = RepeatedPosition(entries)) FailAsRepeated(list, *pos);
  }

  absl::StatusOr<Pos> PositionOf(std::string_view text) const;
  static void FailAsRepeated(JsonValue list, Pos pos);

 private:
  int Level(JsonValue value, int least, int most) const;
  Edit OneEdit(JsonValue step, EditKind kind) const;
  Step OtherStep(JsonValue step) const;

  std::optional<Pos> origin_;
  bool strict_ = false;
};

BlockState FullState(JsonValue value);
Block BlockNamedBy(JsonValue value);

// A list, as the results of `read` on its elements.
template <typename Read>
auto ListOf(std::optional<JsonValue> list, Read&& read) {
  std::vector<std::invoke_result_t<Read, JsonValue>> elements;
  if (list) list->ForEachElement([&](JsonValue value) { elements.push_back(read(value)); });
  return elements;
}

}  // namespace redstep
