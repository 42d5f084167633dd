#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/case.h"

namespace redstep {

// What a case can be written as (docs/formats.md). The last two are not read.
enum class Format : uint8_t {
  kCase,
  kSponge,
  kLitematic,
  kStructure,
  kStructureText,
  kFunction,
  kFlint,
};
inline constexpr int kFormatCount = static_cast<int>(Format::kFlint) + 1;

// As `convert --to` spells it. Except for Flint, that is its extension.
std::string_view Name(Format format);
std::optional<Format> FormatNamed(std::string_view name);
std::optional<Format> FormatOf(const std::filesystem::path& path);

constexpr bool IsSchematic(Format format) {
  return format >= Format::kSponge && format <= Format::kStructureText;
}
// The extensions of old or Bedrock schematics, which get a message of their own.
bool HasForeignExtension(const std::filesystem::path& path);

// The content of a file. Appends to `notes` one line for each kind of thing
// that the format cannot express.
absl::StatusOr<std::string> Encode(const Case& test_case, Format format,
                                   std::vector<std::string>* notes = nullptr);

}  // namespace redstep
