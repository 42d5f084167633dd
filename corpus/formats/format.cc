#include "corpus/formats/format.h"

#include <array>

#include "absl/strings/ascii.h"

namespace redstep {
namespace {

std::string Extension(const std::filesystem::path& path) {
  return path.has_extension() ? absl::AsciiStrToLower(path.extension().string().substr(1)) : "";
}

}  // namespace

std::string_view Name(Format format) {
  constexpr std::array<std::string_view, kFormatCount> kNames = {
      "json", "schem", "litematic", "nbt", "snbt", "mcfunction", "flint"};
  return kNames[static_cast<int>(format)];
}

std::optional<Format> FormatOf(const std::filesystem::path& path) {
  const std::string extension = Extension(path);
  for (int index = 0; index < kFormatCount; ++index) {
    if (Name(static_cast<Format>(index)) == extension) return static_cast<Format>(index);
  }
  return std::nullopt;
}

bool HasForeignExtension(const std::filesystem::path& path) {
  const std::string extension = Extension(path);
  return extension == "schematic" || extension == "mcstructure";
}

}  // namespace redstep
