#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/errors.h"
#include "corpus/formats/files.h"
#include "corpus/formats/format.h"
#include "harness/cli/command.h"
#include "harness/json_lines.h"

namespace redstep {
namespace {

class ConvertCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    std::vector<std::string> names;
    names.reserve(kFormatCount);
    for (int index = 0; index < kFormatCount; ++index) {
      names.emplace_back(Name(static_cast<Format>(index)));
    }
    arguments.Required("IN", in_, "A case, or a .schem, .litematic, .nbt or .snbt file");
    arguments.Required("OUT", out_, "The file to write: any of those, or a .mcfunction");
    arguments.Choice("--to", to_, names, "What to write, if OUT's extension does not say");
  }

  absl::StatusOr<Exit> Run(bool json) override {
    const std::optional<Format> format = to_.empty() ? FormatOf(out_) : FormatNamed(to_);
    if (!format) {
      return BadInput(
          "%s: cannot tell what to write; use .json, .schem, .litematic, .nbt, .snbt, "
          ".mcfunction or --to",
          out_);
    }
    if (IsPartOfCase(out_, in_)) {
      return BadInput("%s: this would overwrite the input; use another name", out_);
    }
    std::vector<std::string> notes;
    const absl::StatusOr<Case> test_case = ReadCase(in_, &notes);
    if (!test_case.ok()) return test_case.status();
    std::vector<std::string> unwritten;
    const absl::StatusOr<std::string> content = Encode(*test_case, *format, &unwritten);
    if (!content.ok()) return Within(out_, content.status());
    if (absl::Status status = ReplaceFile(out_, *content); !status.ok()) return status;

    for (const std::string& note : unwritten) notes.push_back(out_ + ": " + note);
    for (const std::string& note : notes) absl::FPrintF(stderr, "redstep: %s\n", note);
    const size_t blocks = test_case->world.blocks.size();
    if (json) {
      PrintJsonLine(
          {{"file", out_}, {"format", Name(*format)}, {"blocks", blocks}, {"notes", notes}});
    } else {
      // OUT may be standard output.
      absl::FPrintF(stderr, "wrote %s: %d block%s\n", out_, blocks, blocks == 1 ? "" : "s");
    }
    return Exit::kAgree;
  }

 private:
  std::string in_;
  std::string out_;
  std::string to_;
};

}  // namespace

std::unique_ptr<Command> MakeConvertCommand() { return std::make_unique<ConvertCommand>(); }

}  // namespace redstep
