#include "corpus/formats/schematic.h"

#include "corpus/formats/errors.h"

namespace redstep {

absl::StatusOr<Case> ReadSchematic(const std::filesystem::path& path,
                                   std::vector<std::string>* /*notes*/) {
  return BadInput("%s: schematics cannot be read yet", path.string());
}

}  // namespace redstep
