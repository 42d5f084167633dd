#pragma once

#include <cstdint>
#include <string_view>

#include "model/world/snapshot.h"

namespace redstep {

// Hashes that are the same in every process and on every machine.
uint64_t Digest(std::string_view text);
uint64_t Digest(const Snapshot& snapshot);

}  // namespace redstep
