#include "model/world/table/table.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <ranges>

#include "model/world/snapshot.h"

namespace redstep {
namespace table {
namespace {

#include "model/world/table/rows.inc"

// In the order of the enums.
constexpr std::array<std::string_view, kPropertyCount> kPropertyNames = {
    "down",  "up",         "north",       "south",      "west",  "east",    "crafting",
    "delay", "distance",   "enabled",     "extended",   "face",  "facing",  "half",
    "hinge", "instrument", "in_wall",     "level",      "lit",   "locked",  "mode",
    "note",  "open",       "orientation", "persistent", "power", "powered", "shape",
    "short", "triggered",  "type",        "waterlogged"};
constexpr std::string_view kNamedWords =
    "down up north south west east none side low tall floor wall ceiling compare subtract lower "
    "upper bottom top double single left right normal sticky harp north_south east_west "
    "ascending_east ascending_west ascending_north ascending_south south_east south_west "
    "north_west north_east";

std::vector<std::string_view> SplitAtSpaces(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto word : std::views::split(text, ' ')) words.emplace_back(word.begin(), word.end());
  return words;
}

// Numbers the values of properties. A word that Word lacks gets the next number.
class Vocabulary {
 public:
  uint8_t CodeOf(std::string_view value) {
    if (value == "false" || value == "true") return value == "true" ? 1 : 0;
    uint8_t number = 0;
    if (std::from_chars(value.data(), value.data() + value.size(), number).ec == std::errc())
      return number;
    const size_t index = std::ranges::find(words_, value) - words_.begin();
    if (index == words_.size()) words_.push_back(value);
    return index;
  }

 private:
  std::vector<std::string_view> words_ = SplitAtSpaces(kNamedWords);
};

Domain ExpandDomain(const DomainRow& row, Vocabulary& vocabulary) {
  Domain domain = {row.name, SplitAtSpaces(row.values)};
  domain.index_of_code.fill(-1);
  for (const std::string_view value : domain.values) {
    const uint8_t code = vocabulary.CodeOf(value);
    domain.index_of_code[code] = static_cast<int8_t>(domain.codes.size());
    domain.codes.push_back(code);
  }
  return domain;
}

Layout ExpandLayout(const LayoutRow& row, const std::vector<Domain>& domains) {
  Layout layout;
  layout.field_of.fill(Layout::kAbsent);
  layout.fields.resize(row.count);
  int states = 1;
  for (int field = row.count - 1; field >= 0; --field) {
    const Domain& domain = domains[row.domains[field]];
    layout.fields[field] = {&domain, states};
    states *= static_cast<int>(domain.values.size());
    const size_t property = std::ranges::find(kPropertyNames, domain.name) - kPropertyNames.begin();
    if (property < kPropertyCount) layout.field_of[property] = field;
  }
  layout.codes.resize(states);
  for (int field = 0; field < row.count; ++field) {
    const auto [domain, stride] = layout.fields[field];
    for (int offset = 0; offset < states; ++offset) {
      layout.codes[offset][field] = domain->codes[offset / stride % domain->codes.size()];
    }
  }
  return layout;
}

struct Table {
  struct BlockEntry {
    const Layout* layout;
    uint16_t first_state;
  };

  Table() {
    Vocabulary vocabulary;
    for (const DomainRow& row : kDomains) domains.push_back(ExpandDomain(row, vocabulary));
    for (const LayoutRow& row : kLayouts) layouts.push_back(ExpandLayout(row, domains));
    states.reserve(UINT16_MAX / 2);
    for (const BlockRow& row : kBlocks) {
      AddBlock(row, static_cast<Word>(vocabulary.CodeOf(kKinds[row.kind].instrument)));
    }
  }

  void AddBlock(const BlockRow& row, Word instrument) {
    const KindRow& kind = kKinds[row.kind];
    const Layout& layout = layouts[row.layout];
    for (size_t offset = 0; offset < layout.codes.size(); ++offset) {
      const VariantRow& variant = kVariants[kVariantRuns[row.variant_run + offset]];
      states.push_back({.traits = kind.traits | variant.traits,
                        .outline = kOutlines[variant.outline],
                        .block = static_cast<uint16_t>(blocks.size()),
                        .family = kind.family,
                        .reaction = kind.reaction,
                        .analog = variant.analog,
                        .analog_value = variant.analog_value,
                        .slots = kind.slots,
                        .instrument = instrument});
    }
    blocks.push_back({&layout, static_cast<uint16_t>(states.size() - layout.codes.size())});
  }

  std::vector<Domain> domains;
  std::vector<Layout> layouts;
  std::vector<BlockEntry> blocks;
  std::vector<StateFacts> states;
};

// Never destroyed, so that it outlives every other static.
const Table& TheTable() {
  static const Table* const kTable = new Table;
  return *kTable;
}

const VariantRow& VariantOf(BlockState state) {
  return kVariants[kVariantRuns[kBlocks[state.block().id].variant_run + FieldsOf(state).offset]];
}

}  // namespace

Fields FieldsOf(BlockState state) {
  const Table& table = TheTable();
  const Table::BlockEntry& block = table.blocks[table.states[state.id()].block];
  return {*block.layout, state, state.id() - block.first_state};
}

const SceneryFacts& SceneryFactsOf(BlockState state) { return kScenery[VariantOf(state).scenery]; }
EnumSet<Ground> GroundsOf(BlockState state) { return kGrounds[VariantOf(state).grounds]; }

}  // namespace table

int Block::Count() { return std::size(table::kBlocks); }
std::string_view Block::name() const { return table::kBlocks[id].name; }
BlockState Block::FirstState() const {
  return BlockState(table::TheTable().blocks[id].first_state);
}
BlockState Block::DefaultState() const {
  return BlockState(FirstState().id() + table::kBlocks[id].default_offset);
}
int Block::StateCount() const {
  return static_cast<int>(table::TheTable().blocks[id].layout->codes.size());
}

int BlockState::Count() { return static_cast<int>(table::TheTable().states.size()); }
const StateFacts* BlockState::AllFacts() { return table::TheTable().states.data(); }

bool BlockState::Has(Property property) const { return MaskOf(block(), property) != 0; }

int BlockState::Get(Property property) const {
  const table::Fields fields = table::FieldsOf(*this);
  return fields.Code(fields.layout.field_of[static_cast<int>(property)]);
}

BlockState BlockState::With(Property property, int value) const {
  const table::Fields fields = table::FieldsOf(*this);
  const int field = fields.layout.field_of[static_cast<int>(property)];
  if (field == table::Layout::kAbsent || value < 0 || value > UINT8_MAX) return *this;
  const int8_t index = fields.layout.fields[field].domain->index_of_code[value];
  return index < 0 ? *this : fields.WithValueIndex(field, index);
}

PropertyMask MaskOf(Block block, Property property) {
  const int field = table::TheTable().blocks[block.id].layout->field_of[static_cast<int>(property)];
  return field == table::Layout::kAbsent ? 0 : 1 << field;
}

BlockState CopyProperties(BlockState base, BlockState from, PropertyMask mask) {
  const table::Fields source = table::FieldsOf(from);
  for (int field = 0; field < std::ssize(source.layout.fields); ++field) {
    if ((mask >> field & 1) == 0) continue;
    base = table::FieldsOf(base).WithValueIndex(field, source.ValueIndex(field));
  }
  return base;
}

bool operator==(const PartialState& a, const PartialState& b) {
  const int present = (1 << table::FieldsOf(a.state).layout.fields.size()) - 1;
  return a.state == b.state && ((a.spelled ^ b.spelled) & present) == 0;
}

int Item::Count() { return std::size(table::kItems); }
std::string_view Item::name() const { return table::kItems[id].name; }
int Item::stack_limit() const { return table::kItems[id].stack_limit; }
bool Item::is_shulker_box() const { return name().ends_with("shulker_box"); }
Dispensing Item::dispensing() const { return table::kItems[id].dispensing; }

Outline OutlineOf(const MovingBlock& moving) {
  const bool arrived = moving.progress >= 2;
  if (moving.source && !moving.extending && !arrived) {
    // The base stays put, and the arm of its head fills the middle of its front.
    Outline outline = moving.carried.With(Property::kExtended, true).facts().outline;
    const auto front = static_cast<uint8_t>(1 << Index(moving.facing));
    outline.centre |= front;
    if (moving.facing == Dir::kDown) outline.underside |= front;
    return outline;
  }
  const Dir motion = moving.extending ? moving.facing : Opposite(moving.facing);
  const table::MotionRow& row = table::kMotions[table::VariantOf(moving.carried).motion];
  return table::kOutlines[row.outlines[arrived ? 12 : 6 * moving.progress + Index(motion)]];
}

}  // namespace redstep
