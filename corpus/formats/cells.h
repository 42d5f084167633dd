#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "model/world/snapshot.h"

// Boxes, and lists whose entries have a `pos`.

namespace redstep {

constexpr std::array<int, 3> Coordinates(Pos pos) { return {pos.x, pos.y, pos.z}; }
constexpr Pos SizeOf(const Box& box) { return box.to - box.from + Pos{1, 1, 1}; }

// Exact for as long as it is anywhere near a limit.
constexpr double VolumeOf(Pos size) { return 1.0 * size.x * size.y * size.z; }

absl::Status CheckSchematicSize(Pos size);

template <typename Entry>
void SortByPosition(std::vector<Entry>& entries) {
  const auto before = [](const Entry& a, const Entry& b) { return a.pos < b.pos; };
  if (!std::is_sorted(entries.begin(), entries.end(), before)) {
    std::stable_sort(entries.begin(), entries.end(), before);
  }
}

template <typename Entry>
std::optional<Pos> RepeatedPosition(const std::vector<Entry>& sorted) {
  const auto repeated = std::adjacent_find(
      sorted.begin(), sorted.end(), [](const Entry& a, const Entry& b) { return a.pos == b.pos; });
  return repeated == sorted.end() ? std::nullopt : std::optional(repeated->pos);
}

// Lays the blocks of `top`, air included, and their data over those of `world`.
void LayOver(Snapshot& world, std::vector<Cell> top, std::vector<CellData> top_data);

}  // namespace redstep
