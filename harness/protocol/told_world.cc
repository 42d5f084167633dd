#include "harness/protocol/told_world.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "oracles/compare.h"

namespace redstep {
namespace {

// `Entry` is Cell or CellData, and every list is sorted by position.
constexpr auto kByPosition = [](const auto& a, const auto& b) { return a.pos < b.pos; };

template <typename Entry>
bool IsBlank(const Entry& entry) {
  return entry == Entry{.pos = entry.pos};
}

template <typename Entry>
std::vector<Entry> Joined(const std::vector<Entry>& later, const std::vector<Entry>& earlier) {
  std::vector<Entry> joined;
  std::set_union(later.begin(), later.end(), earlier.begin(), earlier.end(),
                 std::back_inserter(joined), kByPosition);
  return joined;
}

template <typename Entry>
void Overlay(const std::vector<Entry>& changed, std::vector<Entry>& entries) {
  std::vector<Entry> added;
  bool has_blanks = false;
  for (const Entry& entry : changed) {
    const auto place = std::lower_bound(entries.begin(), entries.end(), entry, kByPosition);
    if (place != entries.end() && place->pos == entry.pos) {
      *place = entry;
      has_blanks |= IsBlank(entry);
    } else if (!IsBlank(entry)) {
      added.push_back(entry);
    }
  }
  if (!added.empty()) entries = Joined(added, entries);
  if (has_blanks) std::erase_if(entries, IsBlank<Entry>);
}

template <typename Entry>
std::vector<Entry> Differing(const std::vector<Entry>& before, const std::vector<Entry>& after) {
  std::vector<Entry> changed;
  ForEachPosition(before, after, [&](Pos pos, const Entry* old, const Entry* now) {
    if (now == nullptr) {
      changed.push_back({.pos = pos});
    } else if (old == nullptr || *old != *now) {
      changed.push_back(*now);
    }
  });
  return changed;
}

}  // namespace

Snapshot ToldAtFirst(const Case& test_case) {
  Snapshot world = test_case.world;
  std::erase_if(world.data, IsBlank<CellData>);
  return world;
}

void ApplyChanges(const Changes& changes, Snapshot& world) {
  Overlay(changes.blocks, world.blocks);
  Overlay(changes.data, world.data);
  world.activity = changes.activity;
  if (changes.tick_order) world.tick_order = *changes.tick_order;
}

Changes ChangesBetween(const Snapshot& before, const Snapshot& after) {
  Changes changes = {.blocks = Differing(before.blocks, after.blocks),
                     .data = Differing(before.data, after.data),
                     .activity = after.activity};
  if (before.tick_order != after.tick_order) changes.tick_order = after.tick_order;
  return changes;
}

void AppendChanges(const Changes& later, Changes& earlier) {
  earlier.blocks = Joined(later.blocks, earlier.blocks);
  earlier.data = Joined(later.data, earlier.data);
  earlier.activity = later.activity;
  if (later.tick_order) earlier.tick_order = later.tick_order;
}

}  // namespace redstep
