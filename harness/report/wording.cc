#include "harness/report/wording.h"

#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "model/world/block_text.h"
#include "oracles/compare.h"

namespace redstep {

int SignalLevel(BlockState state, const BlockData& data) {
  if (state.Is(Family::kRedstoneBlock)) return 15;
  if (state.Is(Family::kComparator)) return state.Is(Property::kPowered) ? data.output : 0;
  if (state.Has(Property::kPower)) return state.Get(Property::kPower);
  if (state.Is(Family::kHopper)) return state.Is(Property::kEnabled) ? 0 : 15;
  for (const Property property : {Property::kLit, Property::kExtended, Property::kOpen,
                                  Property::kPowered, Property::kTriggered}) {
    if (state.Has(property)) return state.Is(property) ? 15 : 0;
  }
  return 0;
}

std::string ChangeText(BlockState before, BlockState after) {
  if (after.block() != before.block()) return "becomes " + ToString(after);
  const std::vector<NamedProperty> old_values = PropertiesOf(before);
  const std::vector<NamedProperty> new_values = PropertiesOf(after);
  std::vector<std::string> parts;
  for (size_t index = 0; index < new_values.size(); ++index) {
    if (old_values[index].value == new_values[index].value) continue;
    parts.push_back(absl::StrFormat("%s %s → %s", new_values[index].name, old_values[index].value,
                                    new_values[index].value));
  }
  return absl::StrJoin(parts, ", ");
}

std::string ChangeText(const CellChange& change) {
  const BlockData& before = change.data_before;
  const BlockData& after = change.data_after;
  std::vector<std::string> parts;
  if (change.after != change.before) parts.push_back(ChangeText(change.before, change.after));
  if (after.output != before.output && change.after.Is(Family::kComparator)) {
    parts.push_back(absl::StrFormat("output %d → %d", before.output, after.output));
  }
  if (after.items != before.items && change.after.facts().slots > 0) {
    parts.push_back("contents now " + ItemsText(after.items));
  }
  if (after.moving && !before.moving) {
    parts.push_back(absl::StrFormat("carrying %s", after.moving->carried.block().name()));
  }
  return absl::StrJoin(parts, ", ");
}

std::string EditText(const Edit& edit) {
  const std::string rest = std::visit(
      Overloaded{
          [](const SetEdit& set) { return " to " + ToString(set.spec.block); },
          [](const PlaceEdit& place) { return " " + ToString(place.spec.block); },
          [](const UpdateEdit& update) { return update.to ? " to " + ToString(*update.to) : ""; },
          [](const StandEdit& stand) {
            return absl::StrFormat(": %d living, %s", stand.living, Counted(stand.items, "item"));
          },
          [](const FillEdit& fill) { return ": " + ItemsText(fill.items); },
          [](const FrameEdit& frame) -> std::string {
            if (!frame.facing) return ": none";
            return absl::StrFormat(
                ": facing %s, %s", Name(*frame.facing),
                frame.rotation ? absl::StrFormat("rotation %d", *frame.rotation) : "empty");
          },
          [](const auto& /*use or break*/) { return std::string(); },
      },
      edit.action);
  return absl::StrFormat("%s %s%s", Name(KindOf(edit)), ToString(edit.pos), rest);
}

std::string Counted(int64_t count, std::string_view noun) {
  return absl::StrFormat("%d %s%s", count, noun, count == 1 ? "" : "s");
}

}  // namespace redstep
