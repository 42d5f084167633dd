#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "model/world/case.h"

namespace redstep {

// A schematic of any kind as a valid `as-is` case without steps. Its lowest
// corner is local 0,0,0, and the origin is where it was saved, if the file says.
absl::StatusOr<Case> ReadSchematic(const std::filesystem::path& path,
                                   std::vector<std::string>* notes);

// The same from a file's content, which also tells the kind. `is_text` is for SNBT.
absl::StatusOr<Case> ParseSchematic(std::string content, bool is_text,
                                    std::vector<std::string>* notes);

}  // namespace redstep
