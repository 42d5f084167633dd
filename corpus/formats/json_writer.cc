#include "corpus/formats/json_writer.h"

#include <algorithm>
#include <utility>

#include "corpus/formats/case_json.h"

namespace redstep {

JsonWriter& JsonWriter::Key(std::string_view key) {
  Text(key);
  text_ += layout_ == Layout::kReadable ? ": " : ":";
  after_key_ = true;
  return *this;
}

void JsonWriter::Text(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (!std::all_of(text.begin(), text.end(), is_plain)) {
    Raw(JsonString(text));
    return;
  }
  Raw("\"");
  text_ += text;
  text_ += '"';
}

std::string JsonWriter::Finish() && {
  if (layout_ == Layout::kReadable) text_ += '\n';
  return std::move(text_);
}

void JsonWriter::Open(char bracket, bool tall) {
  Raw({&bracket, 1});
  levels_.push_back({.tall = tall && layout_ == Layout::kReadable});
  if (levels_.back().tall) indent_ += 2;
}

void JsonWriter::Close(char bracket) {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.tall) indent_ -= 2;
  if (level.tall && !level.empty) NewLine();
  text_ += bracket;
}

void JsonWriter::Raw(std::string_view value) {
  StartValue();
  text_ += value;
}

void JsonWriter::StartValue() {
  if (std::exchange(after_key_, false) || levels_.empty()) return;
  const bool first = std::exchange(levels_.back().empty, false);
  if (!first) text_ += ',';
  if (levels_.back().tall) {
    NewLine();
  } else if (!first && layout_ == Layout::kReadable) {
    text_ += ' ';
  }
}

void JsonWriter::NewLine() {
  text_ += '\n';
  text_.append(indent_, ' ');
}

}  // namespace redstep
