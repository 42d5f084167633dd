#pragma once

#include <filesystem>
#include <string>

#include "gtest/gtest.h"

namespace redstep {

std::filesystem::path SourceDir();
std::filesystem::path BinaryDir();
// The outside data: recordings, workloads, formats and spec/block-facts.tsv.
std::filesystem::path SharedDir();
// Whether the environment sets REDSTEP_REQUIRE_SHARED, as CI does.
bool SharedIsRequired();

// A new empty folder, removed with the object.
class ScratchDir {
 public:
  ScratchDir();
  ~ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  // Returns the path of the new file.
  std::string Write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path path_;
};

std::string FileContent(const std::filesystem::path& path);

}  // namespace redstep

// Skips the test visibly if the outside data is absent, unless it is required.
#define REDSTEP_NEEDS_SHARED()                                             \
  if (!std::filesystem::exists(::redstep::SharedDir())) {                  \
    ASSERT_FALSE(::redstep::SharedIsRequired()) << "../shared is missing"; \
    GTEST_SKIP() << "needs ../shared";                                     \
  }
