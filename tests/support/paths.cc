#include "tests/support/paths.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace redstep {

std::filesystem::path SourceDir() { return REDSTEP_SOURCE_DIR; }
std::filesystem::path BinaryDir() { return REDSTEP_BINARY_DIR; }
std::filesystem::path SharedDir() { return SourceDir().parent_path() / "shared"; }
bool SharedIsRequired() { return std::getenv("REDSTEP_REQUIRE_SHARED") != nullptr; }

ScratchDir::ScratchDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "redstep-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) std::abort();
  path_ = pattern;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchDir::Write(const std::string& name, const std::string& content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::string FileContent(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace redstep
