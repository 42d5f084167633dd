#include "corpus/formats/format.h"

#include <array>

#include "absl/strings/ascii.h"
#include "corpus/formats/case_file.h"
#include "corpus/formats/exporter.h"
#include "corpus/formats/input_limits.h"
#include "corpus/formats/snbt.h"

namespace redstep {
namespace {

std::string Extension(const std::filesystem::path& path) {
  return path.has_extension() ? absl::AsciiStrToLower(path.extension().string().substr(1)) : "";
}

absl::StatusOr<std::string> ContentOf(const Case& test_case, Format format, Notes& notes) {
  if (format == Format::kCase) return CaseText(test_case);
  if (format == Format::kFunction) return FunctionText(test_case, notes);
  if (format == Format::kFlint) return FlintText(test_case, notes);
  const absl::StatusOr<Box> box = BoxToSave(test_case.world, notes);
  if (!box.ok()) return box.status();
  const bool as_text = format == Format::kStructureText;
  const Nbt root = format == Format::kSponge      ? SpongeTag(test_case, *box, notes)
                   : format == Format::kLitematic ? LitematicTag(test_case, *box, notes)
                                                  : StructureTag(test_case, *box, as_text, notes);
  std::string content = as_text ? SnbtText(root, /*tall_levels=*/2) + '\n' : root.ToFile();
  if ((as_text ? content.size() : root.payload().size()) >= kMaxNbtBytes) {
    return BadInput("it would be over the limit of %d bytes, uncompressed; use .schem or .json",
                    kMaxNbtBytes);
  }
  return content;
}

}  // namespace

std::string_view Name(Format format) {
  constexpr std::array<std::string_view, kFormatCount> kNames = {
      "json", "schem", "litematic", "nbt", "snbt", "mcfunction", "flint"};
  return kNames[static_cast<int>(format)];
}

std::optional<Format> FormatNamed(std::string_view name) {
  for (int index = 0; index < kFormatCount; ++index) {
    if (Name(static_cast<Format>(index)) == name) return static_cast<Format>(index);
  }
  return std::nullopt;
}

std::optional<Format> FormatOf(const std::filesystem::path& path) {
  return FormatNamed(Extension(path));
}

bool HasForeignExtension(const std::filesystem::path& path) {
  const std::string extension = Extension(path);
  return extension == "schematic" || extension == "mcstructure";
}

absl::StatusOr<std::string> Encode(const Case& test_case, Format format,
                                   std::vector<std::string>* notes) {
  Notes gathered;
  absl::StatusOr<std::string> content = ContentOf(test_case, format, gathered);
  if (content.ok()) gathered.AppendTo(notes);
  return content;
}

}  // namespace redstep
