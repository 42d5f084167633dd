#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "model/world/snapshot.h"

namespace redstep {

// A simulator's state as an onlooker knows it: one snapshot, kept current by
// the changes since.
class Mirror {
 public:
  explicit Mirror(const Snapshot& snapshot);

  void Apply(const Changes& changes);

  BlockState StateAt(Pos pos) const;
  const BlockData& DataAt(Pos pos) const;
  const Activity& activity() const { return activity_; }
  const std::vector<Pos>& tick_order() const { return tick_order_; }

 private:
  absl::flat_hash_map<Pos, BlockState> blocks_;
  absl::flat_hash_map<Pos, BlockData> data_;
  Activity activity_;
  std::vector<Pos> tick_order_;
};

}  // namespace redstep
