#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "model/world/block.h"
#include "model/world/geometry.h"
#include "model/world/snapshot.h"

// The steps of docs/case-format.md.

namespace redstep {

// A block as a step names it.
struct BlockSpec {
  PartialState block;
  std::optional<int> output;
  std::optional<Items> items;
  friend bool operator==(const BlockSpec&, const BlockSpec&) = default;
};

struct UseEdit {
  friend bool operator==(const UseEdit&, const UseEdit&) = default;
};
struct SetEdit {
  BlockSpec spec;
  friend bool operator==(const SetEdit&, const SetEdit&) = default;
};
struct PlaceEdit {
  BlockSpec spec;
  friend bool operator==(const PlaceEdit&, const PlaceEdit&) = default;
};
struct BreakEdit {
  friend bool operator==(const BreakEdit&, const BreakEdit&) = default;
};
struct UpdateEdit {
  std::optional<Pos> to;  // No coordinate is below that of the edit's position.
  friend bool operator==(const UpdateEdit&, const UpdateEdit&) = default;
};
struct StandEdit {
  int living = 0;
  int items = 0;
  friend bool operator==(const StandEdit&, const StandEdit&) = default;
};
struct FillEdit {
  Items items;
  friend bool operator==(const FillEdit&, const FillEdit&) = default;
};
struct FrameEdit {
  std::optional<Dir> facing;    // None removes the frame.
  std::optional<int> rotation;  // None leaves it empty.
  friend bool operator==(const FrameEdit&, const FrameEdit&) = default;
};

struct Edit {
  Pos pos;
  std::variant<UseEdit, SetEdit, PlaceEdit, BreakEdit, UpdateEdit, StandEdit, FillEdit, FrameEdit>
      action;
  friend bool operator==(const Edit&, const Edit&) = default;
};

struct Wait {
  int64_t ticks = 1;
  friend bool operator==(const Wait&, const Wait&) = default;
};

// {"engine": "compile"} and {"engine": "fall-back"}: asks an engine to change
// tier now. It never changes what a correct simulator shows.
enum class Hint : uint8_t { kCompile, kFallBack };

struct ExpectedBlock {
  Pos pos;
  BlockSpec spec;
  friend bool operator==(const ExpectedBlock&, const ExpectedBlock&) = default;
};
struct Expect {
  std::vector<ExpectedBlock> blocks;                // Sorted by position.
  std::optional<std::vector<PendingTick>> pending;  // All of them, in running order.
  friend bool operator==(const Expect&, const Expect&) = default;
};

struct ExpectedContents {
  Pos pos;
  Items items;
  friend bool operator==(const ExpectedContents&, const ExpectedContents&) = default;
};
struct ExpectChanges {
  std::vector<Cell> blocks;                               // Sorted by position.
  std::optional<std::vector<ExpectedContents>> contents;  // Likewise.
  friend bool operator==(const ExpectChanges&, const ExpectChanges&) = default;
};

struct Repeat;
using Step = std::variant<Wait, Edit, Hint, Expect, ExpectChanges, Repeat>;
using Steps = std::vector<Step>;

struct Repeat {
  int64_t times = 1;
  Steps steps;
  friend bool operator==(const Repeat& a, const Repeat& b);
};

// In the order of Edit::action.
enum class EditKind : uint8_t { kUse, kSet, kPlace, kBreak, kUpdate, kStand, kFill, kFrame };
inline constexpr int kEditKindCount = static_cast<int>(EditKind::kFrame) + 1;

inline EditKind KindOf(const Edit& edit) { return static_cast<EditKind>(edit.action.index()); }
// The step's key in a case file.
std::string_view Name(EditKind kind);
// What a `set` or `place` writes; null for other edits.
const BlockSpec* WrittenBy(const Edit& edit);

// Visits the steps in running order, with repeats unrolled, for as long as
// `visit` returns true. Returns whether it reached the end.
template <typename Visit>
bool ForEachStep(const Steps& steps, Visit&& visit) {
  for (const Step& step : steps) {
    if (const auto* repeat = std::get_if<Repeat>(&step)) {
      for (int64_t round = 0; round < repeat->times; ++round) {
        if (!ForEachStep(repeat->steps, visit)) return false;
      }
    } else if (!visit(step)) {
      return false;
    }
  }
  return true;
}

// A point in a run.
struct Moment {
  // How many steps have begun, with repeats unrolled: 0 is the start.
  int64_t step = 0;
  int64_t tick = 0;  // How many game ticks have run.
  friend auto operator<=>(const Moment&, const Moment&) = default;
};

int64_t TotalTicks(const Steps& steps);
// The unrolled steps that lead to this moment, and those that follow it.
Steps StepsUntil(const Steps& steps, Moment moment);
Steps StepsAfter(const Steps& steps, Moment moment);
// The steps cut short, or with a wait added, so that they run this many ticks.
Steps WithTotalTicks(const Steps& steps, int64_t ticks);

// For std::visit.
template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace redstep
