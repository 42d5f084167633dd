#include "corpus/formats/case_file.h"

#include <algorithm>
#include <set>
#include <system_error>

#include "corpus/formats/case_reader.h"
#include "corpus/formats/errors.h"
#include "corpus/formats/files.h"
#include "corpus/formats/format.h"
#include "corpus/formats/schematic.h"

namespace redstep {
namespace {

namespace fs = std::filesystem;

bool IsSchematic(const fs::path& path) {
  const std::optional<Format> format = FormatOf(path);
  return (format && IsSchematic(*format)) || HasForeignExtension(path);
}

fs::path SchematicPath(const fs::path& case_path, std::string_view name) {
  std::string portable(name);
  std::replace(portable.begin(), portable.end(), '\\', '/');
  return case_path.parent_path() / portable;
}

// One name for a file, however it was reached.
fs::path Identity(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  return error ? path : canonical;
}

// A case that cannot be read has none, and is reported when its turn comes.
std::optional<fs::path> SchematicOf(const fs::path& case_path) {
  std::error_code error;
  if (IsSchematic(case_path) || !fs::is_regular_file(case_path, error)) return std::nullopt;
  const std::optional<std::string> name = SchematicNamedBy(ReadFile(case_path).value_or(""));
  return name ? std::optional(Identity(SchematicPath(case_path, *name))) : std::nullopt;
}

void DropSchematicsOfCases(std::vector<fs::path>& files) {
  const auto is_schematic = [](const fs::path& file) { return IsSchematic(file); };
  if (std::none_of(files.begin(), files.end(), is_schematic)) return;
  std::set<fs::path> named;
  for (const fs::path& file : files) {
    if (const std::optional<fs::path> schematic = SchematicOf(file)) named.insert(*schematic);
  }
  std::erase_if(files, [&](const fs::path& file) {
    return is_schematic(file) && named.contains(Identity(file));
  });
}

absl::StatusOr<std::vector<fs::path>> CasesUnder(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const fs::path& path = entry->path();
    std::error_code unreadable;
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((FormatOf(path) == Format::kCase || IsSchematic(path)) &&
               !entry->is_directory(unreadable)) {
      files.push_back(path);
    }
  }
  if (error) return BadInput("%s: cannot list: %s", folder.string(), error.message());
  DropSchematicsOfCases(files);
  return files;
}

}  // namespace

absl::StatusOr<Case> ReadCase(const fs::path& path, std::vector<std::string>* notes) {
  absl::StatusOr<Case> test_case;
  if (IsSchematic(path)) {
    test_case = ReadSchematic(path, notes);
  } else {
    const absl::StatusOr<std::string> text = ReadFile(path);
    if (!text.ok()) return text.status();
    test_case = ParseCase(*text, path, notes);
    if (!test_case.ok() && path.has_extension() && FormatOf(path) != Format::kCase) {
      return BadInput(
          "%s (read as a case, since a schematic ends in .schem, .litematic, .nbt or .snbt)",
          test_case.status().message());
    }
  }
  if (test_case.ok() && test_case->name.empty()) test_case->name = path.stem().string();
  return test_case;
}

absl::StatusOr<Case> ParseCase(std::string_view json_text, const fs::path& path,
                               std::vector<std::string>* notes) {
  const auto load = [&](std::string_view name) -> absl::StatusOr<Snapshot> {
    if (path.empty()) return RefuseSchematic(name);
    absl::StatusOr<Case> schematic = ReadSchematic(SchematicPath(path, name), notes);
    if (!schematic.ok()) return schematic.status();
    return std::move(schematic->world);
  };
  absl::StatusOr<Case> test_case = CaseFromText(json_text, load);
  if (!test_case.ok()) return Within(path.string(), test_case.status());
  return test_case;
}

bool IsPartOfCase(const fs::path& file, const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  return Identity(file) == Identity(path) || Identity(file) == SchematicOf(path);
}

absl::StatusOr<std::vector<fs::path>> FindCaseFiles(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    std::error_code error;
    const bool is_folder = fs::is_directory(path, error);
    if (error) return BadInput("%s: cannot read: %s", path, error.message());
    const absl::StatusOr<std::vector<fs::path>> found =
        is_folder ? CasesUnder(path) : std::vector<fs::path>{path};
    if (!found.ok()) return found.status();
    files.insert(files.end(), found->begin(), found->end());
  }
  std::sort(files.begin(), files.end());
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& file) { return !seen.insert(Identity(file)).second; });
  return files;
}

}  // namespace redstep
