#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/compiled/bytes.h"
#include "engine/compiled/reach.h"
#include "engine/compiled/tracer.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Order proofs: seeks one list that books in the game's order whatever a driver's
// rivals give its wires. It traces every floor that they can make, and gathers
// which sighting must precede which. A link to a listener from which a rival
// hides the change books nothing, so it may stand anywhere.
class OrderProof {
 public:
  enum class Result : uint8_t { kProved, kTooManyFloors, kNoSingleOrder };

  // `rival_levels` has, for each rival, one bit for each output that it can have.
  // On success the list is appended to `links`.
  Result Attempt(const Reach& reach, const Rivals& rivals, std::span<const uint16_t> rival_levels,
                 const TickRule& rule, size_t most_floors, std::vector<Link>& links);

 private:
  // A listener's change is step 2 n + 1, and a notification without one step 2 n.
  static constexpr size_t kMostSteps = 128;
  using Steps = unsigned __int128;

  bool ListFloors(const Rivals& rivals, std::span<const uint16_t> rival_levels, size_t most_floors);
  bool RepeatsEarlierFloor(size_t rows) const;
  bool Gather(const uint8_t* floor);
  bool AppendInOrder(std::vector<Link>& links);

  const Reach* reach_ = nullptr;
  TickRule rule_{};
  Tracer tracer_;
  std::vector<uint8_t> own_;   // The driver's distances, padded like a rival's.
  std::vector<Bytes> floors_;  // A few rows each.
  std::array<Steps, kMostSteps> earlier_{};
  Steps taken_ = 0;    // On some floor.
  Steps avoided_ = 0;  // Idle steps that would do harm on some floor.
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
