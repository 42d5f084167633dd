#pragma once

#include <cstdint>  // Debian 12's Abseil forgets it.
#include <string>

#include "absl/container/node_hash_map.h"
#include "model/world/block_text.h"

namespace redstep {

// Spells each state once: a large build has millions of blocks in a few hundred.
class StateNames {
 public:
  const std::string& operator[](BlockState state) {
    const auto [entry, is_new] = names_.try_emplace(state.id());
    if (is_new) entry->second = ToString(state);
    return entry->second;
  }

 private:
  absl::node_hash_map<uint16_t, std::string> names_;
};

}  // namespace redstep
