#include "harness/report/picture.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "harness/report/wording.h"

namespace redstep {
namespace {

constexpr int kCellWidth = 7;
constexpr int kLabelWidth = 6;
constexpr int kPageWidth = 100;

// Two letters of the block's name: the initials of its last two words, or the
// start of its only one.
std::string Abbreviation(BlockState state) {
  const std::string_view name = state.block().name();
  const size_t last = name.rfind('_');
  if (last == std::string_view::npos) return std::string(name.substr(0, 2));
  return {name[name.rfind('_', last - 1) + 1], name[last + 1]};
}

std::string Symbol(BlockState state) {
  // clang-format off
  switch (state.family()) {
    case Family::kWire: return "w";
    case Family::kRepeater: return "R";
    case Family::kComparator: return "C";
    case Family::kTorch: case Family::kWallTorch: return "T";
    case Family::kLamp: return "L";
    case Family::kLever: return "V";
    case Family::kButton: return "B";
    case Family::kObserver: return "O";
    case Family::kPiston: return "P";
    case Family::kStickyPiston: return "S";
    case Family::kPistonHead: return "H";
    case Family::kMovingPiston: return "M";
    case Family::kInert: return state.Is(Trait::kConductor) ? "##" : Abbreviation(state);
    default: return Abbreviation(state);
  }
  // clang-format on
}

// The way that it acts: diodes and observers face away from their output.
std::optional<Dir> Pointing(BlockState state) {
  if (!state.Has(Property::kFacing) || state.Is(Family::kInert)) return std::nullopt;
  if (state.Is(Property::kFace, Word::kFloor)) return std::nullopt;
  if (state.Is(Property::kFace, Word::kCeiling)) return Dir::kDown;
  const bool backwards =
      state.Is(Family::kRepeater) || state.Is(Family::kComparator) || state.Is(Family::kObserver);
  return backwards ? Opposite(state.facing()) : state.facing();
}

std::string CellText(BlockState state, const BlockData& data) {
  constexpr std::array<const char*, 6> kArrows = {"⊗", "⊙", "↑", "↓", "←", "→"};
  if (state.Is(Family::kAir)) return "·";
  std::string text = Symbol(state);
  if (const std::optional<Dir> dir = Pointing(state)) text += kArrows[Index(*dir)];
  const int level = SignalLevel(state, data);
  if (state.Is(Family::kComparator)) {
    return absl::StrFormat("%s%s%d", text, state.Is(Property::kMode, Word::kSubtract) ? "-" : "",
                           level);
  }
  if (state.Has(Property::kPower)) return text + std::to_string(level);
  if (state.Is(Family::kRepeater)) text += std::to_string(state.Get(Property::kDelay));
  if (state.Is(Property::kLocked)) text += "=";
  return level > 0 ? text + "*" : text;
}

// In columns of a terminal: bytes that continue a character take none.
int WidthOf(const std::string& text) {
  return static_cast<int>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

class Painter {
 public:
  Painter(const Mirror& world, const Box& box, std::optional<Pos> marked, bool colour)
      : world_(world), box_(box), marked_(marked), colour_(colour) {}

  std::string Paint() && {
    const int layer_width = kLabelWidth + kCellWidth * (box_.to.x - box_.from.x + 1) + 2;
    const int side_by_side = std::max(1, kPageWidth / layer_width);
    std::string text;
    for (int first = box_.from.y; first <= box_.to.y; first += side_by_side) {
      const int last = std::min(box_.to.y, first + side_by_side - 1);
      for (int z = box_.from.z - 1; z <= box_.to.z; ++z) {
        std::string line;
        for (int y = first; y <= last; ++y)
          line += "  " + (z < box_.from.z ? Heading(y) : Row(y, z));
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
      }
    }
    return text + Key();
  }

 private:
  std::string Heading(int y) const {
    std::string line = absl::StrFormat("%-*s", kLabelWidth, absl::StrFormat("y=%d", y));
    for (int x = box_.from.x; x <= box_.to.x; ++x) {
      absl::StrAppendFormat(&line, " %-*s", kCellWidth - 1,
                            absl::StrFormat("%s%d", x == box_.from.x ? "x=" : "", x));
    }
    return Coloured(line, "2");
  }

  std::string Row(int y, int z) {
    std::string line =
        Coloured(absl::StrFormat("%-*s", kLabelWidth, absl::StrFormat("z=%d", z)), "2");
    for (int x = box_.from.x; x <= box_.to.x; ++x) {
      const Pos pos = {x, y, z};
      const BlockState state = world_.StateAt(pos);
      const std::string cell = CellText(state, world_.DataAt(pos));
      if (!state.Is(Family::kAir)) NoteSymbol(state);
      const bool on = SignalLevel(state, world_.DataAt(pos)) > 0;
      line += pos == marked_ ? Coloured("[" + cell + "]", "1;33")
                             : " " + (on ? Coloured(cell, "31") : cell) + " ";
      line.append(std::max(0, kCellWidth - 2 - WidthOf(cell)), ' ');
    }
    return line;
  }

  void NoteSymbol(BlockState state) {
    std::vector<std::string>& names = key_[Symbol(state)];
    const std::string name(state.block().name());
    if (!std::ranges::contains(names, name)) names.push_back(name);
  }

  std::string Key() const {
    std::string text;
    std::string line;
    for (const auto& [symbol, names] : key_) {
      const std::string entry =
          "  " + symbol + " " + (names.size() > 3 ? "solid blocks" : absl::StrJoin(names, "/"));
      if (line.size() + entry.size() > kPageWidth) text += std::exchange(line, "") + "\n";
      line += entry;
    }
    text +=
        line +
        "\n  * on  = locked  - subtracts  a number: power or delay  arrows: output (⊙ up, ⊗ down)";
    return Coloured(text, "2") + "\n";
  }

  std::string Coloured(const std::string& text, const char* code) const {
    return colour_ ? absl::StrFormat("\x1b[%sm%s\x1b[0m", code, text) : text;
  }

  const Mirror& world_;
  Box box_;
  std::optional<Pos> marked_;
  bool colour_;
  std::map<std::string, std::vector<std::string>> key_;
};

}  // namespace

Box Cropped(const Box& box, Pos focus, Pos size) {
  Box cropped = box;
  for (const auto axis : {&Pos::x, &Pos::y, &Pos::z}) {
    if (box.to.*axis - box.from.*axis < size.*axis) continue;
    cropped.from.*axis =
        std::clamp(focus.*axis - size.*axis / 2, box.from.*axis, box.to.*axis - size.*axis + 1);
    cropped.to.*axis = cropped.from.*axis + size.*axis - 1;
  }
  return cropped;
}

std::string Picture(const Mirror& world, const Box& box, std::optional<Pos> marked, bool colour) {
  return Painter(world, box, marked, colour).Paint();
}

}  // namespace redstep
