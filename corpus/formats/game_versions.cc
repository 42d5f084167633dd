#include "corpus/formats/game_versions.h"

#include <array>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "corpus/formats/errors.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

constexpr std::string_view kNamespace = "minecraft:";
constexpr int kSmoothSlabVersion = 1802;
constexpr int kWireShapeVersion = 2531;

using Properties = std::map<std::string, std::string>;

// Some writers state 1.12 beside today's names, so an age below 1.13 says nothing.
bool SavedBefore(int data_version, int change) {
  return data_version >= kDataVersion113 && data_version < change;
}

// Blocks and items alike. Only stone_slab was given a new meaning.
std::string TodaysName(std::string_view saved, int data_version) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kRenamed = {{
      {"cactus_green", "green_dye"},
      {"chain", "iron_chain"},
      {"dandelion_yellow", "yellow_dye"},
      {"grass", "short_grass"},
      {"grass_path", "dirt_path"},
      {"pottery_shard_archer", "archer_pottery_sherd"},
      {"pottery_shard_arms_up", "arms_up_pottery_sherd"},
      {"pottery_shard_prize", "prize_pottery_sherd"},
      {"pottery_shard_skull", "skull_pottery_sherd"},
      {"rose_red", "red_dye"},
      {"scute", "turtle_scute"},
      {"sign", "oak_sign"},
      {"wall_sign", "oak_wall_sign"},
      {"zombie_pigman_spawn_egg", "zombified_piglin_spawn_egg"},
  }};
  const std::string lower = absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(saved)));
  const std::string_view name = WithoutNamespace(lower);
  if (name == "stone_slab" && SavedBefore(data_version, kSmoothSlabVersion)) {
    return "smooth_stone_slab";
  }
  for (const auto& [old_name, new_name] : kRenamed) {
    if (name == old_name) return std::string(new_name);
  }
  return std::string(name);
}

std::optional<std::string> Remove(Properties& properties, const std::string& name) {
  auto node = properties.extract(name);
  return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

// None of these old spellings is valid today, so the version does not matter.
void UpdateProperties(std::string& name, Properties& properties) {
  if (name.ends_with("_wall")) {
    for (auto& [property, value] : properties) {
      if (property == "up" || property == "waterlogged") continue;
      if (value == "true") value = "low";
      if (value == "false") value = "none";
    }
  } else if (name == "cauldron") {
    if (const auto level = Remove(properties, "level"); level && *level != "0") {
      name = "water_cauldron";
      properties["level"] = *level;
    }
  } else if (name == "jigsaw") {
    if (const auto facing = Remove(properties, "facing")) {
      properties["orientation"] = *facing + (*facing == "up"     ? "_north"
                                             : *facing == "down" ? "_south"
                                                                 : "_up");
    }
  } else if (name == "creaking_heart") {
    if (const auto active = Remove(properties, "active")) {
      properties["creaking_heart_state"] = *active == "true" ? "awake" : "uprooted";
    }
    if (const auto creaking = Remove(properties, "creaking")) {
      properties["creaking_heart_state"] = *creaking == "disabled" ? "uprooted" : "awake";
    }
  }
}

// Before 1.16 wire showed only its connections, though a lone one pointed both
// ways and a dot all four.
BlockState WithTodaysShape(BlockState wire) {
  const auto joined = [&](Dir side) { return !wire.Is(SideProperty(side), Word::kNone); };
  BlockState shaped = wire;
  for (const Dir side : kHorizontalDirs) {
    if (!joined(side) && !joined(Clockwise(side)) && !joined(Anticlockwise(side))) {
      shaped = shaped.With(SideProperty(side), Word::kSide);
    }
  }
  return shaped;
}

absl::Status WithAge(const absl::Status& status, int data_version) {
  if (data_version < kDataVersion113) {
    return BadInput("%s (the file is from before 1.13; save it again in a newer game)",
                    status.message());
  }
  if (data_version <= kDataVersion) return status;
  return BadInput("%s (the file is from a game newer than 1.21.11)", status.message());
}

}  // namespace

absl::StatusOr<BlockState> SavedState(std::string_view text, int data_version) {
  // A structure's text spells a state as name{property:value}.
  const size_t bracket = std::min(text.find_first_of("[{"), text.size());
  std::string name = TodaysName(text.substr(0, bracket), data_version);
  const std::string list = absl::AsciiStrToLower(
      absl::StrReplaceAll(std::string(text.substr(bracket)),
                          {{"[", ""}, {"]", ""}, {"{", ""}, {"}", ""}, {" ", ""}, {":", "="}}));
  Properties properties;
  for (const absl::string_view pair : absl::StrSplit(list, ',', absl::SkipEmpty())) {
    properties.insert(absl::StrSplit(pair, absl::MaxSplits('=', 1)));
  }
  UpdateProperties(name, properties);
  if (!properties.empty()) {
    name += "[" + absl::StrJoin(properties, ",", absl::PairFormatter("=")) + "]";
  }
  const absl::StatusOr<PartialState> parsed = ParseBlockState(name);
  if (!parsed.ok()) return WithAge(parsed.status(), data_version);
  const bool old_wire =
      parsed->state.Is(Family::kWire) && SavedBefore(data_version, kWireShapeVersion);
  return old_wire ? WithTodaysShape(parsed->state) : parsed->state;
}

absl::StatusOr<Item> SavedItem(std::string_view name, int data_version) {
  absl::StatusOr<Item> item = ParseItem(TodaysName(name, data_version));
  return item.ok() ? item : WithAge(item.status(), data_version);
}

std::string Namespaced(std::string_view name) { return std::string(kNamespace).append(name); }

std::string_view WithoutNamespace(std::string_view name) {
  return name.substr(name.starts_with(kNamespace) ? kNamespace.size() : 0);
}

}  // namespace redstep
