#include "model/world/transform.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

// One word of a property's name or value: "north" in "ascending_north".
std::string TransformedWord(const std::string& word, Transform transform) {
  for (const Dir dir : kHorizontalDirs) {
    if (word == Name(dir)) return std::string(Name(Transformed(dir, transform)));
  }
  if (transform.mirrored && (word == "left" || word == "right")) {
    return word == "left" ? "right" : "left";
  }
  if (transform.quarter_turns % 2 != 0 && (word == "x" || word == "z"))
    return word == "x" ? "z" : "x";
  return word;
}

std::vector<std::string> TransformedWords(std::string_view text, Transform transform) {
  std::vector<std::string> words = absl::StrSplit(std::string(text), '_');
  for (std::string& word : words) word = TransformedWord(word, transform);
  return words;
}

// In sixteenths of a turn, clockwise from south.
int TransformedRotation(int rotation, Transform transform) {
  return ((transform.mirrored ? 16 - rotation : rotation) + 4 * transform.quarter_turns) % 16;
}

// Writes the transformed property into `state`.
BlockState WithTransformed(BlockState state, const NamedProperty& property, Transform transform) {
  const std::string name = TransformedWord(std::string(property.name), transform);
  std::vector<std::string> words = TransformedWords(property.value, transform);
  if (name == "rotation")
    words = {std::to_string(TransformedRotation(std::stoi(words[0]), transform))};
  if (const auto changed = WithProperty(state, name, absl::StrJoin(words, "_"))) return *changed;
  // A rail names its two ends in a fixed order.
  std::ranges::reverse(words);
  return WithProperty(state, name, absl::StrJoin(words, "_")).value_or(state);
}

class CaseTransformer {
 public:
  CaseTransformer(Transform transform, Pos shift) : transform_(transform), shift_(shift) {}

  void Apply(Case& test_case) {
    Snapshot& world = test_case.world;
    ApplyAndSort(world.blocks);
    ApplyAndSort(world.data);
    ApplyAndSort(world.frames);
    Apply(world.activity.pending);
    Apply(world.activity.torch_history);
    std::ranges::sort(world.activity.torch_history);
    Apply(world.activity.events);
    Apply(world.tick_order);
    Apply(world.occupants);
    Apply(test_case.watch);
    Apply(test_case.steps);
  }

 private:
  template <typename Element>
  void Apply(std::vector<Element>& elements) {
    for (Element& element : elements) Apply(element);
  }
  template <typename Value>
  void Apply(std::optional<Value>& value) {
    if (value) Apply(*value);
  }
  template <typename Element>
  void ApplyAndSort(std::vector<Element>& elements) {
    Apply(elements);
    std::ranges::sort(elements, {}, &Element::pos);
  }
  // Whatever has a position and nothing else that turns.
  template <typename Located>
  void Apply(Located& located) {
    Apply(located.pos);
  }

  void Apply(Pos& pos) { pos = Transformed(pos, transform_) + shift_; }
  void Apply(Dir& dir) { dir = Transformed(dir, transform_); }
  void Apply(Box& box) {
    Apply(box.from);
    Apply(box.to);
    box = Box{box.from, box.from}.Including(box.to);
  }
  void Apply(BlockState& state) {
    std::optional<BlockState>& known = states_[state.id()];
    if (!known) known = Transformed(state, transform_);
    state = *known;
  }
  void Apply(PartialState& partial) {
    Apply(partial.state);
    const Block block = partial.state.block();
    const PropertyMask before = partial.spelled;
    for (const Dir side : kHorizontalDirs) {
      const PropertyMask turned = MaskOf(block, SideProperty(Transformed(side, transform_)));
      const bool spelled = (before & MaskOf(block, SideProperty(side))) != 0;
      partial.spelled = spelled ? partial.spelled | turned : partial.spelled & ~turned;
    }
  }
  // A default that has turned must be spelled out, or it would be lost.
  void ApplyToWritten(PartialState& partial) {
    Apply(partial);
    const BlockState usual = partial.state.block().DefaultState();
    for (PropertyMask bit = 1; bit != 0; bit <<= 1) {
      if (CopyProperties(usual, partial.state, bit) != usual) partial.spelled |= bit;
    }
  }

  void Apply(Cell& cell) {
    Apply(cell.pos);
    Apply(cell.state);
  }
  void Apply(CellData& cell) {
    Apply(cell.pos);
    if (!cell.data.moving) return;
    Apply(cell.data.moving->carried);
    Apply(cell.data.moving->facing);
  }
  void Apply(ItemFrame& frame) {
    Apply(frame.pos);
    Apply(frame.facing);
  }
  void Apply(BlockEvent& event) {
    Apply(event.pos);
    if (!event.block.DefaultState().Has(Property::kExtended)) return;
    event.data = Index(Transformed(static_cast<Dir>(event.data), transform_));  // PIS-2.
  }
  void Apply(ExpectedBlock& expected) {
    Apply(expected.pos);
    PartialState& partial = expected.spec.block;
    Apply(partial);
    partial.state =
        CopyProperties(partial.state.block().DefaultState(), partial.state, partial.spelled);
  }

  void Apply(Edit& edit) {
    if (auto* update = std::get_if<UpdateEdit>(&edit.action); update != nullptr && update->to) {
      Box box = {edit.pos, *update->to};
      Apply(box);
      edit.pos = box.from;
      update->to = box.to;
      return;
    }
    Apply(edit.pos);
    if (auto* set = std::get_if<SetEdit>(&edit.action)) ApplyToWritten(set->spec.block);
    if (auto* place = std::get_if<PlaceEdit>(&edit.action)) ApplyToWritten(place->spec.block);
    if (auto* frame = std::get_if<FrameEdit>(&edit.action)) Apply(frame->facing);
  }
  void Apply(Step& step) {
    if (auto* edit = std::get_if<Edit>(&step)) Apply(*edit);
    if (auto* repeat = std::get_if<Repeat>(&step)) Apply(repeat->steps);
    if (auto* expect = std::get_if<Expect>(&step)) {
      ApplyAndSort(expect->blocks);
      Apply(expect->pending);
    }
    if (auto* changes = std::get_if<ExpectChanges>(&step)) {
      ApplyAndSort(changes->blocks);
      if (changes->contents) ApplyAndSort(*changes->contents);
    }
  }

  Transform transform_;
  Pos shift_;
  std::vector<std::optional<BlockState>> states_ =
      std::vector<std::optional<BlockState>>(BlockState::Count());
};

}  // namespace

Dir Transformed(Dir dir, Transform transform) {
  if (transform.mirrored && AxisOf(dir) == Axis::kX) dir = Opposite(dir);
  for (int turn = 0; turn < transform.quarter_turns; ++turn) dir = Clockwise(dir);
  return dir;
}

Pos Transformed(Pos pos, Transform transform) {
  if (transform.mirrored) pos.x = -pos.x;
  for (int turn = 0; turn < transform.quarter_turns; ++turn) pos = {-pos.z, pos.y, pos.x};
  return pos;
}

BlockState Transformed(BlockState state, Transform transform) {
  if (transform == Transform{}) return state;
  for (const NamedProperty& property : PropertiesOf(state)) {
    state = WithTransformed(state, property, transform);
  }
  return state;
}

Case Transformed(const Case& test_case, Transform transform, Pos shift) {
  Case result = test_case;
  CaseTransformer(transform, shift).Apply(result);
  return result;
}

}  // namespace redstep
