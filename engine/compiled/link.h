#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/faults/fault.h"

// How a driver's change reaches an input.

namespace redstep::engine::REDSTEP_BUILD::compiled {

using NodeId = uint32_t;
// Stands for none. As a link's target, it asks for the order of bookings to be checked.
inline constexpr NodeId kNoNode = 0;

enum Port : uint8_t { kRear, kSide };
inline constexpr std::array<Port, 2> kPorts = {kRear, kSide};

// Wire carries a level this many steps from the wire that its driver feeds.
inline constexpr int kWireRange = 14;

// Level histograms: an input counts, four bits a level, the drivers that give
// it each level. So a driver's change is an addition that depends on no other
// driver, and the input's level follows from the number of leading zeros.
using Histogram = uint64_t;
inline constexpr Histogram kNoInput = 1;
inline constexpr int kHistogramCapacity = 15;
// Set in a rear input between the two links of one notification.
inline constexpr Histogram kHalfNotified = Histogram{1} << 63;

constexpr int LevelOfZeros(int leading_zeros) { return (64 - leading_zeros) / 4; }

// How an input takes its drivers' levels.
enum class Scale : uint8_t {
  kAnalog,
  kBinary,
  kFullOnly,  // A level below 15 gives way to the far cell's value (CMP-1).
};

// What a driver adds to a histogram.
constexpr Histogram WeightOf(Scale scale, int level) {
  if (level < (scale == Scale::kFullOnly ? 15 : 1)) return 0;
  return Histogram{1} << (scale == Scale::kBinary ? 3 : 4 * level - 1);
}

// A node's two histograms, or what a link adds to them.
struct alignas(16) Inputs {
  constexpr Histogram& operator[](Port port) { return of[port]; }
  constexpr Histogram operator[](Port port) const { return of[port]; }

  std::array<Histogram, 2> of;
};

// One notification: a driver's share in an input goes from one level to another.
// Levels run from -15, so that a list can hold them less the two outputs of the
// tick that sends it, and serve every pair of outputs.
struct Link {
  // The fields of `change`, which is a byte offset into kChanges.
  static constexpr uint32_t kTo = sizeof(Inputs);
  static constexpr uint32_t kFrom = 32 * kTo;
  static constexpr uint32_t kPort = 32 * kFrom;
  static constexpr uint32_t kPaired = 2 * kPort;  // With the link to the other input.
  static constexpr uint32_t kScale = 2 * kPaired;
  static constexpr uint32_t kEnd = 3 * kScale;

  static constexpr uint32_t kNodeBytes = 32;

  static constexpr uint32_t ShiftOf(int from, int to) { return from * kFrom + to * kTo; }
  static constexpr Link To(NodeId node, Port port, Scale scale, int from, int to) {
    return {node * kNodeBytes,
            static_cast<uint32_t>(scale) * kScale + port * kPort + ShiftOf(from + 15, to + 15)};
  }

  constexpr NodeId node() const { return target / kNodeBytes; }
  constexpr int to() const { return static_cast<int>(change / kTo % 32) - 15; }
  constexpr int from() const { return static_cast<int>(change / kFrom % 32) - 15; }
  constexpr Port port() const { return static_cast<Port>(change / kPort % 2); }
  constexpr Scale scale() const { return static_cast<Scale>(change / kScale); }
  constexpr bool paired() const { return (change & kPaired) != 0; }
  // It only counts: the next link, to the side, is of the same notification.
  constexpr bool opens_pair() const { return paired() && port() == kRear; }

  constexpr Link Shifted(int from, int to) const { return {target, change + ShiftOf(from, to)}; }
  Link Renumbered(std::span<const NodeId> numbers) const {
    return {numbers[node()] * kNodeBytes, change};
  }
  constexpr Link Reversed() const { return Shifted(to() - from(), from() - to()); }

  bool operator==(const Link&) const = default;

  uint32_t target = 0;  // A byte offset among the nodes.
  uint32_t change = 0;
};

using ChangeTable = std::array<Inputs, Link::kEnd / sizeof(Inputs)>;
extern const ChangeTable kChanges;

inline const Inputs& ChangeOf(Link link) {
  return *reinterpret_cast<const Inputs*>(reinterpret_cast<const char*>(&kChanges) + link.change);
}

// REP-3's booking. A rising list books nothing else at that priority, and an
// earlier link to the repeater makes the same booking.
constexpr Link BookingOf(NodeId repeater) {
  return Link::To(repeater, kRear, Scale::kAnalog, 0, -15);
}

// Order on demand: the `count` links after this one are in no special order.
constexpr Link OrderCheckOf(uint32_t count) { return {kNoNode, count * Link::kPort}; }
constexpr uint32_t LinksToCheck(Link check) { return check.change / Link::kPort; }

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
