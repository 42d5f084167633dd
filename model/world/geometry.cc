#include "model/world/geometry.h"

#include <algorithm>
#include <cstdlib>

namespace redstep {

std::string ToString(Pos pos) {
  return std::to_string(pos.x) + ',' + std::to_string(pos.y) + ',' + std::to_string(pos.z);
}

int64_t Distance(Pos a, Pos b) {
  return std::abs(int64_t{a.x} - b.x) + std::abs(int64_t{a.y} - b.y) + std::abs(int64_t{a.z} - b.z);
}

Box Box::Including(Pos pos) const {
  return {{std::min(from.x, pos.x), std::min(from.y, pos.y), std::min(from.z, pos.z)},
          {std::max(to.x, pos.x), std::max(to.y, pos.y), std::max(to.z, pos.z)}};
}

}  // namespace redstep
