#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "corpus/formats/errors.h"
#include "corpus/formats/gzip.h"
#include "model/world/geometry.h"

// The game's binary tree format. A value is held as its bytes and read in
// place, so it costs no more memory than its file.

namespace redstep {

enum class NbtType : uint8_t {
  kEnd,
  kByte,
  kShort,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kByteArray,
  kString,
  kList,
  kCompound,
  kIntArray,
  kLongArray,
};

inline uint64_t BigEndian(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

// The type of an array's elements; kEnd for what is not an array.
NbtType ElementOfArray(NbtType type);

// A well-formed value.
class Nbt {
 public:
  static Nbt Integer(NbtType type, int64_t value);
  static Nbt Byte(int value) { return Integer(NbtType::kByte, value); }
  static Nbt Int(int64_t value) { return Integer(NbtType::kInt, value); }
  static Nbt Long(int64_t value) { return Integer(NbtType::kLong, value); }
  static Nbt Float(float value);
  static Nbt Double(double value);
  static Nbt String(std::string_view text);  // Cut to the 65,535 bytes that fit.
  static Nbt Array(NbtType type, std::string_view elements = {});
  static Nbt List(std::initializer_list<Nbt> elements = {});
  static Nbt Compound(std::initializer_list<std::pair<std::string_view, Nbt>> members = {});

  // To a list or an array. In a list of mixed types, elements get wrapped in
  // compounds, as in the game.
  void Append(const Nbt& element);
  void Put(std::string_view key, const Nbt& value);

  NbtType type() const { return type_; }
  std::string_view payload() const { return payload_; }
  // The content of a file, compressed.
  std::string ToFile() const;

 private:
  friend class NbtFile;
  Nbt(NbtType type, std::string payload) : type_(type), payload_(std::move(payload)) {}

  NbtType type_;
  std::string payload_;
};

// What follows the held start of a huge array.
struct ArrayTail {
  Inflater inflater;
  size_t size;
};

// The value in a file. Of a huge array in a compressed file it holds only the
// start, so that a box can be refused without first taking its memory.
class NbtFile {
 public:
  static constexpr size_t kHugeArrayBytes = size_t{1} << 20;

  // From the content of a file, compressed or not.
  static absl::StatusOr<NbtFile> Parse(std::string bytes);
  explicit NbtFile(Nbt root) : root_(std::move(root)) {}

  const Nbt& root() const { return root_; }
  // Null unless these elements of an array in the root are only its start.
  const ArrayTail* TailAfter(std::string_view elements) const;

 private:
  Nbt root_;
  std::map<size_t, ArrayTail> tails_;  // By where in the root's payload they belong.
};

// Goes once through the bytes of an array's elements.
class ArrayReader {
 public:
  ArrayReader(std::string_view held, const ArrayTail* tail) : rest_(held), tail_(tail) {}
  ArrayReader(const ArrayReader&) = delete;
  ArrayReader& operator=(const ArrayReader&) = delete;

  bool AtEnd() { return rest_.empty() && !Refill(); }
  // The next element, whose width this must be. Not at the end.
  std::string_view Take(size_t width) {
    const std::string_view element(rest_.data(), width);
    rest_.remove_prefix(width);
    return element;
  }
  // Reads on to the end.
  bool RestIsZero();

 private:
  bool Refill();

  std::string_view rest_;
  const ArrayTail* tail_;
  std::optional<ArrayTail> unread_;
  std::string piece_;
};

class NbtValue;

// The bytes that the elements of long lists take, by where they start. Finding
// a member would otherwise walk through its siblings every time.
using ListSizes = std::map<const char*, size_t>;

// A value being read, and the first thing found wrong in it.
class NbtDocument : public FirstError {
 public:
  explicit NbtDocument(const Nbt& root) : root_(root) {}
  explicit NbtDocument(const NbtFile& file) : root_(file.root()), file_(&file) {}
  NbtValue root();

 private:
  friend class NbtValue;
  const Nbt& root_;
  const NbtFile* file_ = nullptr;
  ListSizes list_sizes_;
};

// A value in a document. Asked for what it is not, it records an error that
// says where it is, and gives a harmless answer.
class NbtValue {
 public:
  NbtValue(NbtDocument& document, NbtType type, std::string_view payload)
      : document_(&document), type_(type), payload_(payload) {}

  bool ok() const { return document_->ok(); }
  void Fail(const absl::Status& status) const;

  NbtType type() const { return type_; }
  bool is_integer() const { return type_ >= NbtType::kByte && type_ <= NbtType::kLong; }
  // Zero, or without content.
  bool is_blank() const;
  // Writers differ in the widths of numbers, so any will do.
  int64_t Integer(int64_t least = INT64_MIN, int64_t most = INT64_MAX) const;
  int Int(int least, int most) const { return static_cast<int>(Integer(least, most)); }
  double Real() const;
  std::string_view Text() const;
  ArrayReader ArrayBytes(NbtType type) const;
  // Three numbers, rounded down: a list, an array, or the members x, y and z.
  Pos Position() const;

  std::optional<NbtValue> Find(std::string_view key) const;
  NbtValue operator[](std::string_view key) const;  // A required member.

  // All stop at the first error.
  void ForEachElement(absl::FunctionRef<void(NbtValue)> visit) const;
  void ForEachMember(absl::FunctionRef<void(std::string_view, NbtValue)> visit) const;
  // The elements of a member that may be missing.
  void ForEachIn(std::string_view key, absl::FunctionRef<void(NbtValue)> visit) const;

 private:
  void FailAsNot(std::string_view wanted) const;
  std::string PathTo(const NbtValue& target) const;

  NbtDocument* document_;
  NbtType type_;
  std::string_view payload_;
};

}  // namespace redstep
