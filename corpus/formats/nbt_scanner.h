#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "corpus/formats/input_limits.h"
#include "corpus/formats/nbt.h"

namespace redstep {

inline constexpr size_t kNbtCountBytes = 4;
inline constexpr size_t kNbtLengthBytes = 2;

// 0 unless the type is a number.
inline size_t WidthOf(NbtType type) {
  constexpr std::array<size_t, 7> kWidths = {0, 1, 2, 4, 8, 4, 8};
  return type <= NbtType::kDouble ? kWidths[static_cast<int>(type)] : 0;
}

inline std::string BigEndianBytes(uint64_t number, size_t width) {
  std::string bytes(width, '\0');
  for (size_t index = width; index-- > 0; number >>= 8) bytes[index] = static_cast<char>(number);
  return bytes;
}

// Brings in a file while it is scanned. `rest` is what the scanner has not yet
// walked of the bytes so far; each call gives its new value.
class NbtSource {
 public:
  virtual ~NbtSource() = default;
  // At least `size` bytes, if the file has them.
  virtual std::string_view Extend(std::string_view rest, size_t size) = 0;
  // Passes over the elements of a huge array. Gives nothing if the file ends among them.
  virtual std::optional<std::string_view> PassArray(std::string_view rest, size_t count,
                                                    size_t width) = 0;
};

// Walks over bytes that need not be well-formed.
class NbtScanner {
 public:
  explicit NbtScanner(std::string_view bytes, ListSizes* sizes = nullptr)
      : rest_(bytes), sizes_(sizes) {}
  NbtScanner(std::string_view first_bytes, NbtSource& source)
      : rest_(first_bytes), source_(&source) {}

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
  std::string_view Text() { return Take(BigEndian(Take(kNbtLengthBytes))); }
  // Some writers give an empty list a negative count.
  uint64_t Count() { return std::max(static_cast<int32_t>(BigEndian(Take(kNbtCountBytes))), 0); }

  // Not with a source, whose bytes move.
  std::string_view Payload(NbtType type) {
    const std::string_view start = rest_;
    Skip(type);
    return start.substr(0, start.size() - rest_.size());
  }

  void Skip(NbtType type, int depth = 0) {
    if (depth > kMaxNbtDepth) {
      Stop(Problem::kDepth);
    } else if (type == NbtType::kCompound) {
      for (NbtType member = Type(); member != NbtType::kEnd; member = Type()) {
        Text();
        Skip(member, depth + 1);
      }
    } else if (type == NbtType::kList) {
      SkipList(depth);
    } else if (type == NbtType::kString) {
      Text();
    } else if (WidthOf(type) > 0) {
      Take(WidthOf(type));
    } else {
      SkipArray(WidthOf(ElementOfArray(type)));
    }
  }

 private:
  enum class Problem : uint8_t { kNone, kEnd, kType, kDepth };

  void SkipArray(size_t width) {
    const uint64_t count = Count();
    if (source_ == nullptr || count * width <= NbtFile::kHugeArrayBytes) {
      Take(count * width);
    } else if (const auto rest = source_->PassArray(rest_, count, width)) {
      rest_ = *rest;
    } else {
      Stop(Problem::kEnd);
    }
  }

  void SkipList(int depth) {
    const NbtType type = Type();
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
    for (uint64_t index = 0; index < count && ok(); ++index) Skip(type, depth + 1);
    if (size != nullptr) *size = before - left();
  }

  std::string_view Take(uint64_t size) {
    if (size > rest_.size()) [[unlikely]] {
      if (source_ != nullptr && ok()) rest_ = source_->Extend(rest_, size);
      if (size > rest_.size()) Stop(Problem::kEnd);
    }
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void Stop(Problem problem) {
    if (ok()) problem_ = problem;
    rest_ = {};
  }

  std::string_view rest_;
  ListSizes* sizes_ = nullptr;
  NbtSource* source_ = nullptr;
  Problem problem_ = Problem::kNone;
};

}  // namespace redstep
