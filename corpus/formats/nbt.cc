#include "corpus/formats/nbt.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "corpus/formats/gzip.h"
#include "corpus/formats/input_limits.h"
#include "corpus/formats/nbt_scanner.h"

namespace redstep {
namespace {

constexpr size_t kListHeadBytes = 1 + kNbtCountBytes;

}  // namespace

NbtType ElementOfArray(NbtType type) {
  if (type == NbtType::kByteArray) return NbtType::kByte;
  if (type == NbtType::kIntArray) return NbtType::kInt;
  return type == NbtType::kLongArray ? NbtType::kLong : NbtType::kEnd;
}

Nbt Nbt::Integer(NbtType type, int64_t value) {
  return {type, BigEndianBytes(value, WidthOf(type))};
}
Nbt Nbt::Float(float value) { return Integer(NbtType::kFloat, std::bit_cast<int32_t>(value)); }
Nbt Nbt::Double(double value) { return Integer(NbtType::kDouble, std::bit_cast<int64_t>(value)); }

Nbt Nbt::String(std::string_view text) {
  text = text.substr(0, UINT16_MAX);
  return {NbtType::kString, BigEndianBytes(text.size(), kNbtLengthBytes).append(text)};
}

Nbt Nbt::Array(NbtType type, std::string_view elements) {
  const size_t count = elements.size() / WidthOf(ElementOfArray(type));
  return {type, BigEndianBytes(count, kNbtCountBytes).append(elements)};
}

Nbt Nbt::List(std::initializer_list<Nbt> elements) {
  Nbt list(NbtType::kList, std::string(kListHeadBytes, '\0'));
  for (const Nbt& element : elements) list.Append(element);
  return list;
}

Nbt Nbt::Compound(std::initializer_list<std::pair<std::string_view, Nbt>> members) {
  Nbt compound(NbtType::kCompound, std::string(1, '\0'));
  for (const auto& [key, value] : members) compound.Put(key, value);
  return compound;
}

void Nbt::Append(const Nbt& element) {
  const size_t count_at = type_ == NbtType::kList ? 1 : 0;
  const uint64_t count = BigEndian(payload().substr(count_at, kNbtCountBytes));
  if (type_ == NbtType::kList && count == 0) payload_[0] = static_cast<char>(element.type_);
  const NbtType held = count_at == 0 ? ElementOfArray(type_) : static_cast<NbtType>(payload_[0]);
  if (held == element.type_) {
    payload_.replace(count_at, kNbtCountBytes, BigEndianBytes(count + 1, kNbtCountBytes));
    payload_ += element.payload_;
  } else if (held == NbtType::kCompound) {
    Append(Compound({{"", element}}));
  } else {
    Nbt wrapped = List();
    NbtScanner scanner(payload().substr(kListHeadBytes));
    for (uint64_t index = 0; index < count; ++index) {
      wrapped.Append(Compound({{"", Nbt(held, std::string(scanner.Payload(held)))}}));
    }
    wrapped.Append(element);
    *this = std::move(wrapped);
  }
}

void Nbt::Put(std::string_view key, const Nbt& value) {
  payload_.back() = static_cast<char>(value.type_);
  payload_.append(String(key).payload_).append(value.payload_).push_back('\0');
}

std::string Nbt::ToFile() const {
  return Gzip(static_cast<char>(type_) + String("").payload_ + payload_);
}

NbtValue NbtDocument::root() { return {*this, root_.type(), root_.payload()}; }

// Finding the way only after an error keeps reading cheap.
std::string NbtValue::PathTo(const NbtValue& target) const {
  std::string path;
  const char* const wanted = target.payload_.data();
  const auto holds_it = [&](const NbtValue& child) {
    return child.payload_.data() <= wanted &&
           wanted < child.payload_.data() + child.payload_.size();
  };
  if (payload_.data() == wanted) return path;
  if (type_ == NbtType::kCompound) {
    ForEachMember([&](std::string_view key, NbtValue child) {
      if (holds_it(child)) path = "." + Excerpt(key) + child.PathTo(target);
    });
  } else {
    int64_t index = 0;
    ForEachElement([&](NbtValue child) {
      if (holds_it(child)) path = absl::StrFormat("[%d]%s", index, child.PathTo(target));
      ++index;
    });
  }
  return path;
}

void NbtValue::Fail(const absl::Status& status) const {
  if (status.ok() || !ok()) return;
  document_->Set(Within(document_->root().PathTo(*this).erase(0, 1), status));
}

void NbtValue::FailAsNot(std::string_view wanted) const {
  constexpr std::array<std::string_view, 13> kNames = {
      "nothing",    "a byte",       "a short",      "an int",   "a long",
      "a float",    "a double",     "a byte array", "a string", "a list",
      "a compound", "an int array", "a long array"};
  Fail(BadInput("found %s; use %s", kNames[static_cast<int>(type_)], wanted));
}

bool NbtValue::is_blank() const {
  return payload_.find_first_not_of('\0', type_ == NbtType::kList ? 1 : 0) ==
         std::string_view::npos;
}

int64_t NbtValue::Integer(int64_t least, int64_t most) const {
  if (!is_integer()) {
    FailAsNot("a whole number");
    return std::clamp<int64_t>(0, least, most);
  }
  const size_t unused = 64 - 8 * payload_.size();
  const int64_t number = static_cast<int64_t>(BigEndian(payload_) << unused) >> unused;
  if (least <= number && number <= most) return number;
  Fail(BadInput("found %d; use %d to %d", number, least, most));
  return std::clamp<int64_t>(0, least, most);
}

double NbtValue::Real() const {
  if (type_ == NbtType::kDouble) return std::bit_cast<double>(BigEndian(payload_));
  if (type_ == NbtType::kFloat)
    return std::bit_cast<float>(static_cast<uint32_t>(BigEndian(payload_)));
  return static_cast<double>(Integer());
}

std::string_view NbtValue::Text() const {
  if (type_ == NbtType::kString) return payload_.substr(kNbtLengthBytes);
  FailAsNot("a string");
  return "";
}

ArrayReader NbtValue::ArrayBytes(NbtType type) const {
  if (type_ != type) {
    FailAsNot(type == NbtType::kByteArray ? "a byte array" : "a long array");
    return {"", nullptr};
  }
  const NbtFile* const file = document_->file_;
  const std::string_view held = payload_.substr(kNbtCountBytes);
  return {held, file != nullptr ? file->TailAfter(held) : nullptr};
}

Pos NbtValue::Position() const {
  std::array<int, 3> coordinates{};
  size_t count = 0;
  const auto take = [&](NbtValue number) {
    const double coordinate = std::floor(number.Real());
    if (!(std::abs(coordinate) <= kMaxCoordinate)) {
      number.Fail(
          BadInput("found %.0f; use -%d to %d", coordinate, kMaxCoordinate, kMaxCoordinate));
    } else if (count++ < coordinates.size()) {
      coordinates[count - 1] = static_cast<int>(coordinate);
    }
  };
  if (type_ == NbtType::kCompound) {
    for (const char* axis : {"x", "y", "z"}) take((*this)[axis]);
  } else {
    ForEachElement(take);
  }
  if (count != coordinates.size()) Fail(BadInput("found %d numbers; use x, y and z", count));
  return {coordinates[0], coordinates[1], coordinates[2]};
}

std::optional<NbtValue> NbtValue::Find(std::string_view key) const {
  if (type_ != NbtType::kCompound) {
    FailAsNot("a compound");
    return std::nullopt;
  }
  NbtScanner scanner(payload_, &document_->list_sizes_);
  for (NbtType type = scanner.Type(); type != NbtType::kEnd; type = scanner.Type()) {
    const bool found = scanner.Text() == key;
    const std::string_view payload = scanner.Payload(type);
    if (found) return NbtValue(*document_, type, payload);
  }
  return std::nullopt;
}

NbtValue NbtValue::operator[](std::string_view key) const {
  if (const std::optional<NbtValue> member = Find(key)) return *member;
  Fail(BadInput("the tag \"%s\" is missing", key));
  return {*document_, NbtType::kEnd, ""};
}

void NbtValue::ForEachElement(absl::FunctionRef<void(NbtValue)> visit) const {
  NbtScanner scanner(payload_, &document_->list_sizes_);
  const NbtType type = type_ == NbtType::kList ? scanner.Type() : ElementOfArray(type_);
  if (type_ != NbtType::kList && type == NbtType::kEnd) FailAsNot("a list");
  for (uint64_t left = scanner.Count(); left > 0 && ok(); --left) {
    visit({*document_, type, scanner.Payload(type)});
  }
}

void NbtValue::ForEachMember(absl::FunctionRef<void(std::string_view, NbtValue)> visit) const {
  if (type_ != NbtType::kCompound) FailAsNot("a compound");
  NbtScanner scanner(payload_, &document_->list_sizes_);
  for (NbtType type = scanner.Type(); type != NbtType::kEnd && ok(); type = scanner.Type()) {
    const std::string_view key = scanner.Text();
    visit(key, {*document_, type, scanner.Payload(type)});
  }
}

void NbtValue::ForEachIn(std::string_view key, absl::FunctionRef<void(NbtValue)> visit) const {
  if (const std::optional<NbtValue> list = Find(key)) list->ForEachElement(visit);
}

}  // namespace redstep
