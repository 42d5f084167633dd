#include "model/world/block_text.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "model/world/table/table.h"

namespace redstep {
namespace {

// `Named` is Block or Item.
template <typename Named>
std::optional<Named> FindByName(std::string_view name) {
  static const auto* const kByName = [] {
    auto* by_name = new std::unordered_map<std::string_view, Named>(Named::Count());
    for (int id = 0; id < Named::Count(); ++id) {
      const Named each = {static_cast<uint16_t>(id)};
      by_name->emplace(each.name(), each);
    }
    return by_name;
  }();
  const auto found = kByName->find(name);
  if (found == kByName->end()) return std::nullopt;
  return found->second;
}

template <typename Value>
Value OrAbort(const absl::StatusOr<Value>& parsed) {
  if (!parsed.ok()) {
    absl::FPrintF(stderr, "redstep: internal error: %s\n", parsed.status().message());
    std::abort();
  }
  return *parsed;
}

// Longer than any block state.
constexpr size_t kLongestQuote = 160;

std::string Quoted(std::string_view text) {
  return absl::StrFormat("\"%s%s\"",
                         absl::Utf8SafeCEscape(std::string(text.substr(0, kLongestQuote))),
                         text.size() > kLongestQuote ? "..." : "");
}

std::string Listed(const std::vector<std::string_view>& words) {
  std::string list;
  for (const std::string_view word : words) list.append(list.empty() ? "" : ", ").append(word);
  return list;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// Misspellings first, then names that hold this one or are held by it.
template <typename Named>
std::vector<std::string_view> NearNames(std::string_view name) {
  constexpr size_t kMostSuggestions = 3;
  if (name.size() < 3 || name.size() > kLongestQuote) return {};
  std::vector<std::pair<size_t, std::string_view>> ranked;
  for (int id = 0; id < Named::Count(); ++id) {
    const Named each = {static_cast<uint16_t>(id)};
    const bool overlaps = each.name().contains(name) || name.ends_with(each.name());
    const size_t tolerance = 1 + name.size() / 5;
    const size_t length = each.name().size();
    if (!overlaps && (length > name.size() + tolerance || name.size() > length + tolerance))
      continue;
    const size_t distance = EditDistance(name, each.name());
    if (distance <= tolerance || overlaps) ranked.emplace_back(distance, each.name());
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kMostSuggestions));
  std::vector<std::string_view> names;
  names.reserve(ranked.size());
  for (const auto& [distance, near] : ranked) names.push_back(near);
  return names;
}

template <typename Named>
absl::StatusOr<Named> ParseName(std::string_view name, std::string_view noun) {
  constexpr std::string_view kNamespace = "minecraft:";
  if (name.starts_with(kNamespace)) name.remove_prefix(kNamespace.size());
  if (const std::optional<Named> found = Named::Find(name)) return *found;
  const std::vector<std::string_view> near = NearNames<Named>(name);
  return absl::InvalidArgumentError(
      absl::StrFormat("unknown %s %s; %s", noun, Quoted(name),
                      near.empty() ? "use a name of Minecraft Java 1.21.11, such as stone"
                                   : "did you mean " + Listed(near) + "?"));
}

std::string Normalised(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    if (!absl::ascii_isspace(letter)) plain.push_back(absl::ascii_tolower(letter));
  }
  return plain;
}

std::optional<int> FindField(const table::Layout& layout, std::string_view name) {
  for (int field = 0; field < std::ssize(layout.fields); ++field) {
    if (layout.fields[field].domain->name == name) return field;
  }
  return std::nullopt;
}

absl::Status UnknownProperty(BlockState state, std::string_view name) {
  std::vector<std::string_view> names;
  for (const NamedProperty& property : PropertiesOf(state)) names.push_back(property.name);
  return absl::InvalidArgumentError(
      absl::StrFormat("%s has no property %s; %s", state.block().name(), Quoted(name),
                      names.empty() ? "it has none at all" : "use " + Listed(names)));
}

// Applies one "name=value".
absl::Status Spell(PartialState& partial, std::string_view assignment) {
  const std::string_view block = partial.state.block().name();
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s has the property %s without a value; write name=value", block, Quoted(assignment)));
  }
  const std::string_view name = assignment.substr(0, equals);
  const std::string_view value = assignment.substr(equals + 1);
  const table::Layout& layout = table::FieldsOf(partial.state).layout;
  const std::optional<int> field = FindField(layout, name);
  if (!field) return UnknownProperty(partial.state, name);
  if ((partial.spelled >> *field & 1) != 0) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s has %s twice; give it once", block, name));
  }
  const std::optional<BlockState> changed = WithProperty(partial.state, name, value);
  if (!changed) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s cannot have %s=%s; use %s", block, name,
                        absl::Utf8SafeCEscape(std::string(value.substr(0, kLongestQuote))),
                        Listed(layout.fields[*field].domain->values)));
  }
  partial = {*changed, static_cast<PropertyMask>(partial.spelled | 1 << *field)};
  return absl::OkStatus();
}

}  // namespace

std::optional<Block> Block::Find(std::string_view name) { return FindByName<Block>(name); }
std::optional<Item> Item::Find(std::string_view name) { return FindByName<Item>(name); }
Block Block::Named(std::string_view name) { return OrAbort(ParseName<Block>(name, "block")); }
Item Item::Named(std::string_view name) { return OrAbort(ParseName<Item>(name, "item")); }

absl::StatusOr<PartialState> ParseBlockState(std::string_view text) {
  const std::string plain = Normalised(text);
  const size_t open = std::min(plain.find_first_of("[{"), plain.size());
  const absl::StatusOr<Block> block = ParseName<Block>(plain.substr(0, open), "block");
  if (!block.ok()) return block.status();
  PartialState partial = {block->DefaultState(), 0};
  if (open == plain.size()) return partial;
  if (plain[open] != '[' || plain.find(']') != plain.size() - 1) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "cannot read the block %s; write name[property=value,...] with nothing after it",
        Quoted(text)));
  }
  const absl::string_view list(plain.data() + open + 1, plain.size() - open - 2);
  for (const absl::string_view assignment : absl::StrSplit(list, ',', absl::SkipEmpty())) {
    absl::Status status = Spell(partial, {assignment.data(), assignment.size()});
    if (!status.ok()) return status;
  }
  return partial;
}

absl::StatusOr<Item> ParseItem(std::string_view text) {
  return ParseName<Item>(Normalised(text), "item");
}

BlockState State(std::string_view text) { return OrAbort(ParseBlockState(text)).state; }

std::string ToString(BlockState state) { return ToString(PartialState{state}); }

std::string ToString(const PartialState& partial) {
  std::string text(partial.state.block().name());
  char separator = '[';
  int field = 0;
  for (const auto& [name, value] : PropertiesOf(partial.state)) {
    if ((partial.spelled >> field++ & 1) == 0) continue;
    text.append(1, std::exchange(separator, ',')).append(name).append("=").append(value);
  }
  if (separator == ',') text += ']';
  return text;
}

std::vector<NamedProperty> PropertiesOf(BlockState state) {
  const table::Fields fields = table::FieldsOf(state);
  std::vector<NamedProperty> properties;
  properties.reserve(fields.layout.fields.size());
  for (int field = 0; field < std::ssize(fields.layout.fields); ++field) {
    const table::Domain& domain = *fields.layout.fields[field].domain;
    properties.push_back({domain.name, domain.values[fields.ValueIndex(field)]});
  }
  return properties;
}

std::optional<BlockState> WithProperty(BlockState state, std::string_view name,
                                       std::string_view value) {
  const table::Fields fields = table::FieldsOf(state);
  const std::optional<int> field = FindField(fields.layout, name);
  if (!field) return std::nullopt;
  const std::vector<std::string_view>& values = fields.layout.fields[*field].domain->values;
  const auto found = std::ranges::find(values, value);
  if (found == values.end()) return std::nullopt;
  return fields.WithValueIndex(*field, static_cast<int>(found - values.begin()));
}

}  // namespace redstep
