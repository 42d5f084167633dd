#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_format.h"
#include "corpus/formats/case_file.h"
#include "corpus/store/store.h"
#include "generators/shrink/order.h"
#include "harness/campaign/minimise.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/json_lines.h"

namespace redstep {
namespace {

using Path = std::filesystem::path;

// A bad file is reported and the others are still read. `Conclude` then fails.
class CaseReader {
 public:
  void Declare(Arguments& arguments) {
    arguments.Required("PATH", paths_, "Cases, schematics, or folders of them");
  }

  absl::Status ForEach(absl::FunctionRef<absl::Status(const Path&, Case)> visit) {
    const auto files = FindCaseFiles(paths_);
    if (!files.ok()) return files.status();
    for (const Path& file : *files) {
      absl::StatusOr<Case> test_case = OpenCase(file);
      if (!test_case.ok()) {
        absl::FPrintF(stderr, "redstep: %s\n", test_case.status().message());
        ++unread_;
      } else if (absl::Status status = visit(file, *std::move(test_case)); !status.ok()) {
        return status;
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Exit> Conclude() const {
    if (unread_ == 0) return Exit::kAgree;
    return absl::InvalidArgumentError(absl::StrFormat("files that could not be read: %d", unread_));
  }

 private:
  std::vector<std::string> paths_;
  int unread_ = 0;
};

// Adds cases to the folder of -o, and counts them.
class CaseWriter {
 public:
  void Declare(Arguments& arguments) {
    arguments.Required("-o,--output", folder_,
                       "The folder to add to; nothing in it is overwritten");
  }

  absl::Status Open() {
    if (absl::Status status = CheckWritable(folder_); !status.ok()) return status;
    return store_.emplace(folder_).Scan();
  }

  absl::Status Add(const Path& from, const Case& test_case) {
    const absl::StatusOr<Stored> stored = store_->Add(test_case, from.stem());
    if (stored.ok()) ++(stored->is_new ? added_ : known_);
    return stored.status();
  }

  void Report(bool json, size_t left_out) const {
    if (json) {
      return PrintJsonLine(
          {{"type", "summary"}, {"added", added_}, {"known", known_}, {"left_out", left_out}});
    }
    absl::PrintF("%s: %d added, %d there already%s\n", folder_, added_, known_,
                 left_out > 0 ? absl::StrFormat(", %d left out", left_out) : "");
  }

 private:
  std::string folder_;
  std::optional<CaseStore> store_;
  int added_ = 0;
  int known_ = 0;
};

class ListCommand : public Command {
 public:
  void Declare(Arguments& arguments) override { reader_.Declare(arguments); }

  absl::StatusOr<Exit> Run(bool json) override {
    constexpr char kRow[] = "%7s %7s %7s  %s%s\n";
    if (!json) absl::PrintF(kRow, "blocks", "steps", "ticks", "path", "");
    const absl::Status status = reader_.ForEach([&](const Path& path, const Case& test_case) {
      const std::optional<std::string> signature = RecordedSignature(test_case);
      nlohmann::ordered_json line = {{"type", "case"},
                                     {"path", path.string()},
                                     {"name", test_case.name},
                                     {"blocks", BlockCount(test_case)},
                                     {"steps", StepCount(test_case.steps)},
                                     {"ticks", TotalTicks(test_case.steps)}};
      if (signature) line["signature"] = *signature;
      if (json) {
        PrintJsonLine(line);
      } else {
        absl::PrintF(kRow, line["blocks"].dump(), line["steps"].dump(), line["ticks"].dump(),
                     path.string(), signature ? "  " + *signature : "");
      }
      return absl::OkStatus();
    });
    if (!status.ok()) return status;
    return reader_.Conclude();
  }

 private:
  CaseReader reader_;
};

class MergeCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    reader_.Declare(arguments);
    writer_.Declare(arguments);
  }

  absl::StatusOr<Exit> Run(bool json) override {
    if (absl::Status status = writer_.Open(); !status.ok()) return status;
    const absl::Status status = reader_.ForEach(
        [&](const Path& path, const Case& test_case) { return writer_.Add(path, test_case); });
    if (!status.ok()) return status;
    writer_.Report(json, 0);
    return reader_.Conclude();
  }

 private:
  CaseReader reader_;
  CaseWriter writer_;
};

class MinimiseCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    reader_.Declare(arguments);
    writer_.Declare(arguments);
    DeclareComparison(arguments, comparison_);
  }

  absl::StatusOr<Exit> Run(bool json) override {
    if (absl::Status status = writer_.Open(); !status.ok()) return status;
    std::vector<Path> paths;
    std::vector<Case> cases;
    const absl::Status read = reader_.ForEach([&](const Path& path, Case test_case) {
      paths.push_back(path);
      cases.push_back(std::move(test_case));
      return absl::OkStatus();
    });
    if (!read.ok()) return read;
    const auto chosen = MinimiseCorpus(ContestOf(comparison_), cases);
    if (!chosen.ok()) return chosen.status();
    for (const auto& [index, test_case] : *chosen) {
      if (absl::Status status = writer_.Add(paths[index], test_case); !status.ok()) return status;
    }
    writer_.Report(json, cases.size() - chosen->size());
    return reader_.Conclude();
  }

 private:
  CaseReader reader_;
  CaseWriter writer_;
  Comparison comparison_;
};

class CorpusCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    arguments.Subcommand("list", "Show each case's size and signature",
                         std::make_unique<ListCommand>());
    arguments.Subcommand("merge", "Copy cases into one folder, each only once",
                         std::make_unique<MergeCommand>());
    arguments.Subcommand("minimise", "Copy only the simplest cases that show as much as all",
                         std::make_unique<MinimiseCommand>());
  }
  absl::StatusOr<Exit> Run(bool /*json*/) override { return Exit::kBadInput; }
};

}  // namespace

std::unique_ptr<Command> MakeCorpusCommand() { return std::make_unique<CorpusCommand>(); }

}  // namespace redstep
