#include "engine/compiled/link.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

constinit const ChangeTable kChanges = [] {
  ChangeTable changes{};
  for (uint32_t row = 0; row < Link::kEnd; row += Link::kFrom) {
    const Link link = {.change = row};
    const Scale scale = link.scale();
    const Port port = link.port();
    if (link.from() > 15) continue;
    Inputs leaving{};
    leaving[port] -= WeightOf(scale, link.from());
    if (link.paired()) leaving[kRear] += kHalfNotified;  // The second carries it out.
    for (int to = -15; to <= 15; ++to) {
      Inputs& change = changes[row / Link::kTo + to + 15] = leaving;
      if (to > 0) change[port] += WeightOf(scale, to);
    }
  }
  return changes;
}();

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
