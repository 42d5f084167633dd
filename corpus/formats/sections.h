#pragma once

#include <cstdint>  // Debian 12's Abseil forgets it.
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "corpus/formats/input_limits.h"
#include "model/world/case.h"

namespace redstep {

// Counts the cubes of 16 cells a side that positions lie in, up to just past the limit.
class SectionCounter {
 public:
  void Add(Pos pos) {
    const Pos section = {pos.x >> 4, pos.y >> 4, pos.z >> 4};
    if (std::exchange(last_, section) != section && ok()) sections_.insert(section);
  }
  bool ok() const { return sections_.size() <= kMaxSections; }
  absl::Status status() const;

 private:
  std::optional<Pos> last_;
  absl::flat_hash_set<Pos> sections_;
};

// Counts every cell for which an engine keeps something: at the start, or after an edit.
absl::Status CheckSections(const Case& test_case);

}  // namespace redstep
