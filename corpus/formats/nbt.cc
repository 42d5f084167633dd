#include "corpus/formats/nbt.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "corpus/formats/gzip.h"
#include "corpus/formats/input_limits.h"

namespace redstep {
namespace {

constexpr size_t kCountBytes = 4;
constexpr size_t kListHeadBytes = 1 + kCountBytes;
constexpr size_t kLengthBytes = 2;

// 0 unless the type is a number.
size_t WidthOf(NbtType type) {
  constexpr std::array<size_t, 7> kWidths = {0, 1, 2, 4, 8, 4, 8};
  return type <= NbtType::kDouble ? kWidths[static_cast<int>(type)] : 0;
}

std::string BigEndianBytes(uint64_t number, size_t width) {
  std::string bytes(width, '\0');
  for (size_t index = width; index-- > 0; number >>= 8) bytes[index] = static_cast<char>(number);
  return bytes;
}

// Walks over bytes that need not be well-formed.
class Scanner {
 public:
  explicit Scanner(std::string_view bytes, ListSizes* sizes = nullptr)
      : rest_(bytes), sizes_(sizes) {}

  bool ok() const { return problem_ == Problem::kNone; }
  size_t left() const { return rest_.size(); }
  absl::Status status() const {
    if (problem_ == Problem::kDepth) {
      return BadInput("nested deeper than the limit of %d levels", kMaxNbtDepth);
    }
    return BadInput("the NBT is damaged: %s",
                    problem_ == Problem::kType ? "unknown type of tag" : "it ends too early");
  }

  NbtType Type() {
    const uint64_t type = BigEndian(Take(1));
    if (type > static_cast<uint64_t>(NbtType::kLongArray)) Stop(Problem::kType);
    return ok() ? static_cast<NbtType>(type) : NbtType::kEnd;
  }
  std::string_view Text() { return Take(BigEndian(Take(kLengthBytes))); }
  // Some writers give an empty list a negative count.
  uint64_t Count() { return std::max(static_cast<int32_t>(BigEndian(Take(kCountBytes))), 0); }

  std::string_view Payload(NbtType type, int depth = 0) {
    const std::string_view start = rest_;
    if (depth > kMaxNbtDepth) {
      Stop(Problem::kDepth);
    } else if (type == NbtType::kCompound) {
      for (NbtType member = Type(); member != NbtType::kEnd; member = Type()) {
        Text();
        Payload(member, depth + 1);
      }
    } else if (type == NbtType::kList) {
      Elements(Type(), depth);
    } else if (type == NbtType::kString) {
      Text();
    } else if (WidthOf(type) > 0) {
      Take(WidthOf(type));
    } else {
      Elements(ElementOfArray(type), depth);
    }
    return start.substr(0, start.size() - rest_.size());
  }

 private:
  enum class Problem : uint8_t { kNone, kEnd, kType, kDepth };

  void Elements(NbtType type, int depth) {
    const uint64_t count = Count();
    if (type == NbtType::kEnd && count > 0) Stop(Problem::kType);
    if (WidthOf(type) > 0) {
      Take(count * WidthOf(type));
      return;
    }
    constexpr uint64_t kLongList = 1000;
    size_t* const size =
        sizes_ != nullptr && count >= kLongList ? &(*sizes_)[rest_.data()] : nullptr;
    if (size != nullptr && *size > 0) {
      Take(*size);
      return;
    }
    const size_t before = left();
    for (uint64_t index = 0; index < count && ok(); ++index) Payload(type, depth + 1);
    if (size != nullptr) *size = before - left();
  }

  std::string_view Take(uint64_t size) {
    if (size > rest_.size()) Stop(Problem::kEnd);
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void Stop(Problem problem) {
    if (ok()) problem_ = problem;
    rest_ = {};
  }

  std::string_view rest_;
  ListSizes* sizes_;
  Problem problem_ = Problem::kNone;
};

absl::Status CheckStart(std::string_view bytes) {
  if (bytes.starts_with(static_cast<char>(NbtType::kCompound))) return absl::OkStatus();
  return BadInput("%s; use a Sponge, Litematica or structure file",
                  bytes.empty() ? "the file is empty" : "this is not NBT");
}

}  // namespace

NbtType ElementOfArray(NbtType type) {
  if (type == NbtType::kByteArray) return NbtType::kByte;
  if (type == NbtType::kIntArray) return NbtType::kInt;
  return type == NbtType::kLongArray ? NbtType::kLong : NbtType::kEnd;
}

absl::StatusOr<Nbt> Nbt::FromFile(std::string bytes) {
  if (IsGzip(bytes)) {
    absl::StatusOr<std::string> inflated = Inflate(bytes, kMaxNbtBytes, CheckStart);
    if (!inflated.ok()) return inflated.status();
    bytes = *std::move(inflated);
  }
  if (absl::Status status = CheckStart(bytes); !status.ok()) return status;
  Scanner scanner(bytes);
  scanner.Type();
  scanner.Text();
  const size_t head = bytes.size() - scanner.left();
  const size_t size = scanner.Payload(NbtType::kCompound).size();
  if (!scanner.ok()) return scanner.status();
  bytes.erase(0, head).resize(size);
  return Nbt(NbtType::kCompound, std::move(bytes));
}

Nbt Nbt::Integer(NbtType type, int64_t value) {
  return {type, BigEndianBytes(value, WidthOf(type))};
}
Nbt Nbt::Float(float value) { return Integer(NbtType::kFloat, std::bit_cast<int32_t>(value)); }
Nbt Nbt::Double(double value) { return Integer(NbtType::kDouble, std::bit_cast<int64_t>(value)); }

Nbt Nbt::String(std::string_view text) {
  text = text.substr(0, UINT16_MAX);
  return {NbtType::kString, BigEndianBytes(text.size(), kLengthBytes).append(text)};
}

Nbt Nbt::Array(NbtType type, std::string_view elements) {
  const size_t count = elements.size() / WidthOf(ElementOfArray(type));
  return {type, BigEndianBytes(count, kCountBytes).append(elements)};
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
  const uint64_t count = BigEndian(payload().substr(count_at, kCountBytes));
  if (type_ == NbtType::kList && count == 0) payload_[0] = static_cast<char>(element.type_);
  const NbtType held = count_at == 0 ? ElementOfArray(type_) : static_cast<NbtType>(payload_[0]);
  if (held == element.type_) {
    payload_.replace(count_at, kCountBytes, BigEndianBytes(count + 1, kCountBytes));
    payload_ += element.payload_;
  } else if (held == NbtType::kCompound) {
    Append(Compound({{"", element}}));
  } else {
    Nbt wrapped = List();
    Scanner scanner(payload().substr(kListHeadBytes));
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
  const auto descend = [&](const std::string& name, const NbtValue& child) {
    const char* const wanted = target.payload_.data();
    if (child.payload_.data() <= wanted && wanted < child.payload_.data() + child.payload_.size()) {
      path = name + child.PathTo(target);
    }
  };
  if (payload_.data() == target.payload_.data()) return path;
  if (type_ == NbtType::kCompound) {
    ForEachMember(
        [&](std::string_view key, NbtValue child) { descend("." + Excerpt(key), child); });
  } else {
    int64_t index = 0;
    ForEachElement([&](NbtValue child) { descend(absl::StrFormat("[%d]", index++), child); });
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
  if (type_ == NbtType::kString) return payload_.substr(kLengthBytes);
  FailAsNot("a string");
  return "";
}

std::string_view NbtValue::ArrayBytes(NbtType type) const {
  if (type_ == type) return payload_.substr(kCountBytes);
  FailAsNot(type == NbtType::kByteArray ? "a byte array" : "a long array");
  return "";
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
  Scanner scanner(payload_, &document_->list_sizes_);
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
  Scanner scanner(payload_, &document_->list_sizes_);
  const NbtType type = type_ == NbtType::kList ? scanner.Type() : ElementOfArray(type_);
  if (type_ != NbtType::kList && type == NbtType::kEnd) FailAsNot("a list");
  for (uint64_t left = scanner.Count(); left > 0 && ok(); --left) {
    visit({*document_, type, scanner.Payload(type)});
  }
}

void NbtValue::ForEachMember(absl::FunctionRef<void(std::string_view, NbtValue)> visit) const {
  if (type_ != NbtType::kCompound) FailAsNot("a compound");
  Scanner scanner(payload_, &document_->list_sizes_);
  for (NbtType type = scanner.Type(); type != NbtType::kEnd && ok(); type = scanner.Type()) {
    const std::string_view key = scanner.Text();
    visit(key, {*document_, type, scanner.Payload(type)});
  }
}

void NbtValue::ForEachIn(std::string_view key, absl::FunctionRef<void(NbtValue)> visit) const {
  if (const std::optional<NbtValue> list = Find(key)) list->ForEachElement(visit);
}

}  // namespace redstep
