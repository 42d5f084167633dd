#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace redstep {

// Writes JSON text as it goes, which for a large build is many times faster and
// smaller than a tree.
class JsonWriter {
 public:
  enum class Layout : bool { kOneLine, kReadable };
  explicit JsonWriter(Layout layout) : layout_(layout) {}

  // `fill` writes the members. In the readable layout, those of a `tall` object
  // or array get a line each.
  template <typename Fill>
  void Object(bool tall, Fill&& fill) {
    Open('{', tall);
    fill();
    Close('}');
  }
  template <typename Fill>
  void Array(bool tall, Fill&& fill) {
    Open('[', tall);
    fill();
    Close(']');
  }

  JsonWriter& Key(std::string_view key);
  void Text(std::string_view text);
  void Number(std::integral auto number) { Raw(std::to_string(number)); }
  void Truth(bool truth) { Raw(truth ? "true" : "false"); }

  std::string Finish() &&;

 private:
  struct Level {
    bool tall = false;
    bool empty = true;
  };

  void Open(char bracket, bool tall);
  void Close(char bracket);
  void Raw(std::string_view value);
  void StartValue();
  void NewLine();

  Layout layout_;
  std::string text_;
  std::vector<Level> levels_;
  int indent_ = 0;
  bool after_key_ = false;
};

}  // namespace redstep
