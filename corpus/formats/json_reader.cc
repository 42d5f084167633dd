#include "corpus/formats/json_reader.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "corpus/formats/case_json.h"
#include "corpus/formats/input_limits.h"

namespace redstep {
namespace {

using Json = nlohmann::json;

// The way from `from` to `target`, such as `.steps[3].expect["0,1,0"]`. Finding
// it only after an error keeps reading cheap.
std::optional<std::string> PathTo(const Json& from, const Json& target) {
  if (&from == &target) return "";
  if (!from.is_structured()) return std::nullopt;
  for (const auto& member : from.items()) {
    const std::optional<std::string> rest = PathTo(member.value(), target);
    if (!rest) continue;
    const std::string& key = member.key();
    if (from.is_array()) return absl::StrFormat("[%s]%s", key, *rest);
    if (absl::ascii_isalpha(key[0])) return absl::StrFormat(".%s%s", Excerpt(key), *rest);
    return absl::StrFormat("[\"%s\"]%s", Excerpt(key), *rest);
  }
  return std::nullopt;
}

absl::Status At(const Json& root, const Json& value, const absl::Status& status) {
  const std::string path = PathTo(root, value).value_or("");
  return Within(path.starts_with('.') ? path.substr(1) : path, status);
}

std::string Described(const Json& json) {
  if (json.is_object()) return "an object";
  if (json.is_array()) return "a list";
  if (!json.is_string()) return json.dump();
  return absl::StrFormat("\"%s\"", Excerpt(json.get_ref<const std::string&>()));
}

std::string Listed(std::span<const std::string_view> words) {
  return absl::StrJoin(words, ", ", [](std::string* out, std::string_view word) { *out += word; });
}

// The library's own tree builder keeps the last of two equal keys and has no
// limit on depth.
class TreeBuilder final : public nlohmann::json_sax<Json> {
 public:
  TreeBuilder(std::string_view bulk, TakeMember take) : bulk_(bulk), take_(take) {}

  absl::StatusOr<Json> Parse(std::string_view text) && {
    if (text.substr(0, 4).contains('\0') && !text.starts_with("\x1f\x8b")) {
      return BadInput("this is UTF-16 or not text at all; save it as UTF-8");
    }
    if (!Json::sax_parse(text.begin(), text.end(), this)) return error_;
    // The library takes a NUL for the end of the text.
    if (text.contains('\0')) return BadInput("a NUL byte follows the JSON");
    return std::move(root_);
  }

  bool null() override { return Add(nullptr) != nullptr; }
  bool boolean(bool value) override { return Add(value) != nullptr; }
  bool number_integer(int64_t value) override { return Add(value) != nullptr; }
  bool number_unsigned(uint64_t value) override { return Add(value) != nullptr; }
  bool number_float(double value, const std::string& /*text*/) override {
    return Add(value) != nullptr;
  }
  bool binary(binary_t& /*value*/) override { return false; }
  bool string(std::string& value) override {
    return (in_bulk_ && open_.size() == 2 && take_(key_, value)) || Add(value) != nullptr;
  }
  bool key(std::string& value) override {
    key_ = value;
    return true;
  }
  bool start_object(size_t /*size*/) override { return Open(Json::object()); }
  bool start_array(size_t /*size*/) override { return Open(Json::array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool parse_error(size_t /*offset*/, const std::string& token,
                   const Json::exception& error) override {
    std::string message = error.what();
    message.erase(0, message.find("] ") + 2);  // The library's error code.
    if (const size_t at = message.rfind("last read: '" + token); at != std::string::npos) {
      message.replace(message.find('\'', at) + 1, token.size(), Excerpt(token));
    }
    error_ = BadInput("not valid JSON: %s", message);
    return false;
  }

 private:
  Json* Add(Json value) {
    if (open_.empty()) return &(root_ = std::move(value));
    Json& parent = *open_.back();
    if (parent.is_array()) return &parent.emplace_back(std::move(value));
    const auto [member, is_new] = parent.get_ref<Json::object_t&>().emplace(key_, std::move(value));
    if (is_new) return &member->second;
    error_ = At(root_, parent, BadInput("the key \"%s\" is repeated", Excerpt(key_)));
    return nullptr;
  }

  bool Open(Json empty) {
    if (open_.size() == kMaxJsonDepth) {
      error_ = BadInput("nested deeper than the limit of %d levels", kMaxJsonDepth);
      return false;
    }
    if (open_.size() == 1) in_bulk_ = empty.is_object() && key_ == bulk_;
    open_.push_back(Add(std::move(empty)));
    return open_.back() != nullptr;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  std::string_view bulk_;
  TakeMember take_;
  Json root_;
  std::vector<Json*> open_;
  std::string key_;
  bool in_bulk_ = false;
  absl::Status error_;
};

bool TakeNothing(const std::string& /*key*/, const std::string& /*text*/) { return false; }

// Some programs write 2 as 2.0.
std::optional<int64_t> WholeNumber(const Json& json) {
  if (json.is_number_float()) {
    constexpr double kLargestExact = 0x1p53;
    const auto number = json.get<double>();
    if (std::abs(number) > kLargestExact || number != std::floor(number)) return std::nullopt;
  } else if (!json.is_number() || (json.is_number_unsigned() && json.get<int64_t>() < 0)) {
    return std::nullopt;
  }
  return json.get<int64_t>();
}

}  // namespace

JsonValue JsonDocument::root() { return {*this, root_}; }

void JsonValue::Fail(const absl::Status& status) const {
  if (!status.ok() && ok()) document_->Set(At(document_->root_, *json_, status));
}

void JsonValue::FailAsNot(std::string_view wanted) const {
  Fail(BadInput("found %s; use %s", Described(*json_), wanted));
}

bool JsonValue::is_object() const { return json_->is_object(); }
bool JsonValue::is_null() const { return json_->is_null(); }

bool JsonValue::Truth() const {
  if (json_->is_boolean()) return json_->get<bool>();
  FailAsNot("true or false");
  return false;
}

int64_t JsonValue::Integer(int64_t least, int64_t most) const {
  const std::optional<int64_t> number = WholeNumber(*json_);
  if (number && least <= *number && *number <= most) return *number;
  FailAsNot(absl::StrFormat("a whole number from %d to %d", least, most));
  return least;
}

uint64_t JsonValue::Bits() const {
  if (json_->is_number_unsigned()) return json_->get<uint64_t>();
  return static_cast<uint64_t>(Integer(INT64_MIN, INT64_MAX));
}

std::string_view JsonValue::Text(std::string_view wanted) const {
  if (json_->is_string()) return json_->get_ref<const std::string&>();
  FailAsNot(wanted);
  return "";
}

size_t JsonValue::Choice(std::span<const std::string_view> words) const {
  if (json_->is_string()) {
    const std::string word =
        absl::AsciiStrToLower(absl::StripAsciiWhitespace(json_->get_ref<const std::string&>()));
    const auto found = std::find(words.begin(), words.end(), word);
    if (found != words.end()) return found - words.begin();
  }
  FailAsNot("one of " + Listed(words));
  return 0;
}

void JsonValue::AllowOnly(std::initializer_list<std::string_view> keys) const {
  ForEachMember([&](std::string_view key, JsonValue /*value*/) {
    if (std::ranges::contains(keys, key)) return;
    Fail(BadInput("unknown key \"%s\"; use %s", Excerpt(key), Listed(keys)));
  });
}

std::optional<JsonValue> JsonValue::Find(std::string_view key) const {
  const auto member = json_->find(key);
  if (member == json_->end()) return std::nullopt;
  return JsonValue(*document_, *member);
}

JsonValue JsonValue::operator[](std::string_view key) const {
  if (const std::optional<JsonValue> member = Find(key)) return *member;
  if (!is_object()) FailAsNot(absl::StrFormat("an object with the key \"%s\"", key));
  Fail(BadInput("the key \"%s\" is missing", key));
  static const Json kNothing;
  return {*document_, kNothing};
}

void JsonValue::ForEachElement(absl::FunctionRef<void(JsonValue)> visit) const {
  if (!json_->is_array()) FailAsNot("a list");
  for (auto element = json_->begin(); ok() && element != json_->end(); ++element) {
    visit({*document_, *element});
  }
}

void JsonValue::ForEachMember(absl::FunctionRef<void(std::string_view, JsonValue)> visit) const {
  if (!is_object()) FailAsNot("an object");
  for (auto member = json_->begin(); ok() && member != json_->end(); ++member) {
    visit(member.key(), {*document_, *member});
  }
}

absl::Status ReadJson(std::string_view text, std::string_view bulk, TakeMember take,
                      absl::FunctionRef<void(JsonValue)> read) {
  const absl::StatusOr<Json> tree = TreeBuilder(bulk, take).Parse(text);
  if (!tree.ok()) return tree.status();
  JsonDocument document(*tree);
  read(document.root());
  return document.status();
}

absl::StatusOr<Json> ParseJson(std::string_view text) {
  return TreeBuilder("", TakeNothing).Parse(text);
}

std::string JsonString(std::string_view text) {
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace redstep
