#include "corpus/formats/snbt.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "corpus/formats/input_limits.h"

namespace redstep {
namespace {

// By NbtType: the letter after a number, and the one that opens an array.
constexpr std::string_view kLetters = " bsilfdB   IL";

bool IsBare(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.' || c == '+';
}

std::optional<Nbt> NumberOf(std::string_view word) {
  if (word == "true" || word == "false") return Nbt::Byte(word == "true" ? 1 : 0);
  const size_t letter = kLetters.find(absl::ascii_tolower(word.back()));
  const bool typed = letter != std::string_view::npos;
  const absl::string_view digits(word.data(), word.size() - (typed ? 1 : 0));
  const NbtType type = typed ? static_cast<NbtType>(letter) : NbtType::kInt;
  if (int64_t whole = 0; type <= NbtType::kLong && absl::SimpleAtoi(digits, &whole)) {
    // What overflows its type is a string, as in the game.
    const int64_t sign = whole >> (8 * Nbt::Integer(type, 0).payload().size() - 1);
    return sign == 0 || sign == -1 ? std::optional(Nbt::Integer(type, whole)) : std::nullopt;
  }
  double real = 0;
  if ((typed && type <= NbtType::kLong) || digits.find_first_of("0123456789") == digits.npos ||
      !absl::SimpleAtod(digits, &real)) {
    return std::nullopt;
  }
  return type == NbtType::kFloat ? Nbt::Float(static_cast<float>(real)) : Nbt::Double(real);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  absl::StatusOr<Nbt> Whole() {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
    if (text_.substr(0, 4).contains('\0')) {
      return BadInput("this is UTF-16 or not text at all; save it as UTF-8");
    }
    Expect('{');
    Nbt root = Compound(1);
    SkipSpace();
    if (at_ < text_.size()) FailAsNot("nothing after the last }");
    if (!error_.ok()) return error_.status();
    return root;
  }

 private:
  Nbt Value(int depth) {
    if (depth > kMaxNbtDepth) {
      Fail(BadInput("nested deeper than the limit of %d levels", kMaxNbtDepth));
    }
    if (Accept('{')) return Compound(depth + 1);
    if (Accept('[')) return Sequence(depth + 1);
    if (AtQuote()) return Nbt::String(Quoted());
    const std::string_view word = Bare("a value");
    std::optional<Nbt> number = word.empty() ? std::nullopt : NumberOf(word);
    return number ? *std::move(number) : Nbt::String(word);
  }

  Nbt Compound(int depth) {
    Nbt compound = Nbt::Compound();
    std::set<std::string> keys;
    UntilClosed('}', [&] {
      const std::string key = AtQuote() ? Quoted() : std::string(Bare("a key"));
      if (!keys.insert(key).second) Fail(BadInput("the key \"%s\" is repeated", Excerpt(key)));
      Expect(':');
      compound.Put(key, Value(depth));
    });
    return compound;
  }

  Nbt Sequence(int depth) {
    SkipSpace();
    const std::string_view head = text_.substr(at_, 2);
    const bool is_array = head == "B;" || head == "I;" || head == "L;";
    Nbt sequence =
        is_array ? Nbt::Array(static_cast<NbtType>(kLetters.find(head[0]))) : Nbt::List();
    if (is_array) at_ += head.size();
    UntilClosed(']', [&] {
      const Nbt element = Value(depth);
      if (!is_array) {
        sequence.Append(element);
        return;
      }
      NbtDocument number(element);
      sequence.Append(Nbt::Integer(ElementOfArray(sequence.type()), number.root().Integer()));
      Fail(number.status());
    });
    return sequence;
  }

  void UntilClosed(char bracket, absl::FunctionRef<void()> read_one) {
    while (error_.ok() && !Accept(bracket)) {
      read_one();
      if (Accept(',')) continue;
      if (!Accept(bracket)) FailAsNot(absl::StrFormat("a comma or %c", bracket));
      return;
    }
  }

  // Only names are ever used, so an escape need only not end the string.
  std::string Quoted() {
    const char quote = text_[at_++];
    std::string text;
    for (; at_ < text_.size() && text_[at_] != quote; ++at_) {
      if (text_[at_] == '\\' && at_ + 1 < text_.size()) ++at_;
      text += text_[at_];
    }
    Expect(quote);
    return text;
  }

  std::string_view Bare(std::string_view wanted) {
    const size_t start = at_;
    while (at_ < text_.size() && IsBare(text_[at_])) ++at_;
    if (at_ == start) FailAsNot(wanted);
    return text_.substr(start, at_ - start);
  }

  void SkipSpace() {
    while (at_ < text_.size() && absl::ascii_isspace(text_[at_])) ++at_;
  }
  bool At(char c) {
    SkipSpace();
    return error_.ok() && at_ < text_.size() && text_[at_] == c;
  }
  bool AtQuote() { return At('"') || At('\''); }
  bool Accept(char c) {
    if (!At(c)) return false;
    ++at_;
    return true;
  }
  void Expect(char c) {
    if (!Accept(c)) FailAsNot({&c, 1});
  }

  void FailAsNot(std::string_view wanted) {
    const std::string found = at_ < text_.size() ? Excerpt(text_.substr(at_, 1)) : "the end";
    Fail(BadInput("found %s; use %s", found, wanted));
  }
  void Fail(const absl::Status& status) {
    if (status.ok() || !error_.ok()) return;
    const std::string_view before = text_.substr(0, at_);
    const size_t line_start = before.rfind('\n') + 1;
    error_.Set(Within(absl::StrFormat("line %d, column %d", std::ranges::count(before, '\n') + 1,
                                      at_ - line_start + 1),
                      status));
  }

  std::string_view text_;
  size_t at_ = 0;
  FirstError error_;
};

class Printer {
 public:
  explicit Printer(int tall_levels) : tall_levels_(tall_levels) {}

  std::string TextOf(NbtValue value) && {
    Print(value, 0);
    return std::move(text_);
  }

 private:
  void Print(NbtValue value, int depth) {
    const NbtType type = value.type();
    const char letter = kLetters[static_cast<int>(type)];
    if (value.is_integer()) {
      text_ += std::to_string(value.Integer());
      if (type != NbtType::kInt) text_ += type == NbtType::kLong ? 'L' : letter;
    } else if (type <= NbtType::kDouble) {
      absl::StrAppendFormat(&text_, "%.17g%c", value.Real(), letter);
    } else if (type == NbtType::kString) {
      Quote(value.Text());
    } else {
      PrintChildren(value, depth);
    }
  }

  void PrintChildren(NbtValue value, int depth) {
    const bool is_compound = value.type() == NbtType::kCompound;
    text_ += is_compound ? '{' : '[';
    if (ElementOfArray(value.type()) != NbtType::kEnd) {
      absl::StrAppendFormat(&text_, "%c;", kLetters[static_cast<int>(value.type())]);
    }
    bool any = false;
    bool tall = false;
    const auto start = [&](NbtValue child) {
      tall = depth < tall_levels_ && (is_compound || !child.is_integer());
      if (std::exchange(any, true)) text_ += tall ? "," : ", ";
      if (tall) NewLine(depth + 1);
    };
    if (is_compound) {
      value.ForEachMember([&](std::string_view key, NbtValue member) {
        start(member);
        if (!key.empty() && std::ranges::all_of(key, IsBare)) {
          text_ += key;
        } else {
          Quote(key);
        }
        text_ += ": ";
        Print(member, depth + 1);
      });
    } else {
      value.ForEachElement([&](NbtValue element) {
        start(element);
        Print(element, depth + 1);
      });
    }
    if (tall) NewLine(depth);
    text_ += is_compound ? '}' : ']';
  }

  void Quote(std::string_view text) {
    absl::StrAppendFormat(&text_, "\"%s\"",
                          absl::StrReplaceAll(std::string(text), {{"\\", "\\\\"}, {"\"", "\\\""}}));
  }
  void NewLine(size_t depth) { text_.append("\n").append(4 * depth, ' '); }

  int tall_levels_;
  std::string text_;
};

}  // namespace

absl::StatusOr<Nbt> ParseSnbt(std::string_view text) { return Parser(text).Whole(); }

std::string SnbtText(const Nbt& value, int tall_levels) {
  NbtDocument document(value);
  return Printer(tall_levels).TextOf(document.root());
}

}  // namespace redstep
