#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "corpus/formats/errors.h"

namespace redstep {

class JsonValue;

// A tree being read, and the first thing found wrong in it.
class JsonDocument : public FirstError {
 public:
  explicit JsonDocument(const nlohmann::json& root) : root_(root) {}
  JsonValue root();

 private:
  friend class JsonValue;
  const nlohmann::json& root_;
};

// A value in a document. Asked for what it is not, it records an error that
// says where it is, and gives a harmless answer.
class JsonValue {
 public:
  JsonValue(JsonDocument& document, const nlohmann::json& json)
      : document_(&document), json_(&json) {}

  bool ok() const { return document_->ok(); }
  void Fail(const absl::Status& status) const;
  void FailAsNot(std::string_view wanted) const;
  template <typename Value>
  Value Checked(absl::StatusOr<Value> value) const {
    Fail(value.status());
    return std::move(value).value_or(Value{});
  }

  bool is_object() const;
  bool is_null() const;
  bool Truth() const;
  int64_t Integer(int64_t least, int64_t most) const;
  int Int(int least, int most) const { return static_cast<int>(Integer(least, most)); }
  uint64_t Bits() const;  // Any whole number of 64 bits, signed or not.
  std::string_view Text(std::string_view wanted = "a string") const;
  // The index of the word that this is, in any letter case.
  size_t Choice(std::span<const std::string_view> words) const;

  void AllowOnly(std::initializer_list<std::string_view> keys) const;
  std::optional<JsonValue> Find(std::string_view key) const;
  JsonValue operator[](std::string_view key) const;  // A required member.

  // Both stop at the first error.
  void ForEachElement(absl::FunctionRef<void(JsonValue)> visit) const;
  void ForEachMember(absl::FunctionRef<void(std::string_view, JsonValue)> visit) const;

 private:
  JsonDocument* document_;
  const nlohmann::json* json_;
};

// Parses as ParseJson does and calls `read` on the root. Each string in the
// root's member `bulk` is first offered, with its key, to `take`; those that it
// takes stay out of the tree, which costs ten times their size.
using TakeMember = absl::FunctionRef<bool(const std::string& key, const std::string& text)>;
absl::Status ReadJson(std::string_view text, std::string_view bulk, TakeMember take,
                      absl::FunctionRef<void(JsonValue)> read);

}  // namespace redstep
