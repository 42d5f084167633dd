#include "corpus/formats/importer.h"

#include <array>
#include <numeric>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "corpus/formats/case_reader.h"
#include "corpus/formats/game_versions.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

std::string StateText(NbtValue state) {
  if (state.type() == NbtType::kString) return std::string(state.Text());
  std::string text(state["Name"].Text());
  text += '[';
  if (const auto properties = state.Find("Properties")) {
    properties->ForEachMember([&](std::string_view name, NbtValue value) {
      text.append(name).append("=").append(value.Text()).append(",");
    });
  }
  return text + ']';
}

std::string_view BlockNameIn(std::string_view state) {
  return WithoutNamespace(state.substr(0, state.find_first_of("[{")));
}

// By name alone: a palette may be long, and its unused entries need not be understood.
bool IsAir(std::string_view state) {
  constexpr std::array<std::string_view, 3> kAirNames = {"air", "cave_air", "void_air"};
  std::string name = absl::AsciiStrToLower(std::string(BlockNameIn(state)));
  absl::StripAsciiWhitespace(&name);
  return std::ranges::contains(kAirNames, WithoutNamespace(name));
}

// Sorts, and of the entries at one position keeps the last. Returns how many went.
template <typename Entry>
size_t KeepLastAtEachPosition(std::vector<Entry>& entries) {
  SortByPosition(entries);
  const auto kept = std::unique(entries.rbegin(), entries.rend(),
                                [](const Entry& a, const Entry& b) { return a.pos == b.pos; });
  const size_t dropped = entries.rend() - kept;
  entries.erase(entries.begin(), kept.base());
  return dropped;
}

void CheckPaletteSize(NbtValue where, size_t entries) {
  if (entries > kMaxPaletteEntries) {
    where.Fail(BadInput("the palette is over the limit of %d entries", kMaxPaletteEntries));
  }
}

}  // namespace

void AddToPalette(Palette& palette, NbtValue state) {
  CheckPaletteSize(state, palette.size() + 1);
  palette.emplace_back(StateText(state));
}

Palette PaletteOf(NbtValue list) {
  size_t entries = 0;  // Counted first, as they take far more memory than in the file.
  list.ForEachElement([&](NbtValue /*state*/) { CheckPaletteSize(list, ++entries); });
  Palette palette;
  list.ForEachElement([&](NbtValue state) { AddToPalette(palette, state); });
  return palette;
}

PaletteUse::PaletteUse(const std::optional<std::string>& state) : is_air(!state || IsAir(*state)) {}

Importer::Importer(std::optional<NbtValue> data_version, int if_unstated, Notes& notes)
    : data_version_(data_version ? data_version->Int(INT32_MIN, INT32_MAX) : if_unstated),
      notes_(notes) {}

void Importer::Count(NbtValue where, Pos pos, PaletteUse& use) {
  use.is_used = true;
  if (!use.is_air) CountBlocks(where, pos, 1);
}

void Importer::CountBlocks(NbtValue where, Pos pos, int count) {
  constexpr int kWorldHeight = kMaxY - kMinY + 1;
  block_count_ += count;
  if (block_count_ > kMaxBlocks) {
    where.Fail(BadInput("the blocks are over the limit of %d", kMaxBlocks));
  }
  sections_.Add(pos);
  if ((sections_.ok() && bounds_ && bounds_->Contains(pos)) || !where.ok()) return;
  bounds_ = bounds_.value_or(Box{pos, pos}).Including(pos);
  if (SizeOf(*bounds_).y > kWorldHeight) {
    where.Fail(BadInput("the blocks span more than the world height of %d", kWorldHeight));
  }
  where.Fail(CheckWithinBorder(pos, Pos{}));
  where.Fail(sections_.status());
}

std::vector<BlockState> Importer::Resolve(NbtValue where, const Palette& palette,
                                          const std::vector<PaletteUse>& uses) {
  constexpr size_t kMostNamed = 24;
  std::vector<BlockState> states(palette.size());
  absl::Status first_error;
  std::set<std::string> unknown;
  for (size_t index = 0; index < palette.size() && unknown.size() < kMostNamed; ++index) {
    if (!uses[index].is_used) continue;
    if (!palette[index]) where.Fail(BadInput("the palette has no entry %d", index));
    if (!where.ok()) return states;
    const std::string_view text = *palette[index];
    const std::string name = Excerpt(BlockNameIn(text));
    if (unknown.contains(name)) continue;
    const absl::StatusOr<BlockState> state = SavedState(text, data_version_);
    if (!state.ok()) {
      first_error.Update(state.status());
      unknown.insert(name);
    } else if (state->Is(Family::kAir)) {
      notes_.AddIf(*state != kAir, "read as plain air", name);
    } else {
      states[index] = *state;
    }
  }
  if (unknown.size() > 1) {
    where.Fail(BadInput("%s; the blocks not understood include %s", first_error.message(),
                        absl::StrJoin(unknown, ", ")));
  }
  where.Fail(first_error);
  return states;
}

// A counting sort.
void Importer::AddSortedByX(const std::vector<Cell>& layer, int least_x, int width) {
  std::vector<Cell>& cells = world_.blocks;
  cells.reserve(block_count_);
  std::vector<size_t> next(width);
  for (const Cell& cell : layer) ++next[cell.pos.x - least_x];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), cells.size());
  cells.resize(cells.size() + layer.size());
  for (const Cell& cell : layer) cells[next[cell.pos.x - least_x]++] = cell;
}

void Importer::AddCell(Cell cell) {
  world_.blocks.reserve(block_count_);
  if (cell.state != kAir) world_.blocks.push_back(cell);
}

void Importer::EndBlocks() {
  notes_.AddIf(KeepLastAtEachPosition(world_.blocks) > 0,
               "where two blocks share a cell, the earlier is left out");
}

BlockState Importer::StateOf(NbtValue state) const {
  const absl::StatusOr<BlockState> read = SavedState(StateText(state), data_version_);
  state.Fail(read.status());
  return read.value_or(kAir);
}

void Importer::AddEntity(Pos pos, std::string_view id, NbtValue tag) {
  const std::string_view name = WithoutNamespace(id);
  if (name != "item_frame" && name != "glow_item_frame") {
    notes_.Add("entities other than item frames are left out", name);
    return;
  }
  ItemFrame frame{pos, static_cast<Dir>(tag["Facing"].Int(0, 5))};
  if (const auto item = tag.Find("Item"); item && !item->is_blank()) {
    const auto rotation = tag.Find("ItemRotation");
    frame.rotation = rotation ? static_cast<int>(rotation->Integer() & 7) : 0;
    notes_.Add("which item a frame holds is left out, but not its rotation");
  }
  notes_.AddIf(name == "glow_item_frame", "glowing item frames are read as plain ones");
  world_.frames.push_back(frame);
}

void Importer::AddPendingTick(Pos pos, NbtValue block, int delay, int priority) {
  const PendingTick tick{pos, StateOf(block).block(), delay, priority};
  if (scheduled_.emplace(pos, tick.block).second)
    world_.activity.pending.push_back(tick);  // SCHED-2.
}

// ANA-3 allows one frame in a cell: the one that a comparator reads.
void Importer::KeepOneFrameInEachCell() {
  std::ranges::stable_partition(world_.frames, [&](const ItemFrame& frame) {
    const BlockState reader = world_.StateAt(frame.pos - frame.facing - frame.facing);
    return !reader.Is(Family::kComparator) || reader.facing() != frame.facing;
  });
  notes_.AddIf(KeepLastAtEachPosition(world_.frames) > 0,
               "where item frames share a cell, all but one are left out");
}

Case Importer::Finish(std::optional<Pos> saved_at) && {
  KeepLastAtEachPosition(world_.data);
  KeepOneFrameInEachCell();
  for (const auto& [pos, state] : world_.blocks) {
    if (!state.Is(Family::kComparator) || !state.Is(Property::kPowered)) continue;
    // A client that saves a build on a server is not told the outputs.
    const BlockData* data = world_.DataAt(pos);
    notes_.AddIf(data == nullptr || data->output == 0,
                 "powered comparators were saved without an output, and give 0 until updated");
  }
  Case schematic{.world = std::move(world_)};
  const Box bounds = schematic.world.Bounds().value_or(Box{});
  const auto fits = [&](Pos origin) {
    const Box world = {{-kMaxHorizontal, kMinY, -kMaxHorizontal},
                       {kMaxHorizontal, kMaxY, kMaxHorizontal}};
    return world.Contains({origin.x, 0, origin.z}) && world.Contains(origin + bounds.from) &&
           world.Contains(origin + bounds.to);
  };
  if (saved_at && fits(*saved_at)) {
    schematic.origin = *saved_at;
  } else if (!fits(Pos{})) {
    schematic.origin.y = kMinY - bounds.from.y;
  }
  return schematic;
}

}  // namespace redstep
