#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "engine/compiled/automaton.h"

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
// driver, and the input's level is that of the lowest bit set.
using Histogram = uint64_t;
inline constexpr Histogram kNoInput = Histogram{1} << 60;
inline constexpr int kHistogramCapacity = 15;

constexpr int HighestLevel(Histogram histogram) { return 15 - std::countr_zero(histogram) / 4; }

// How an input takes its drivers' levels.
enum class Scale : uint8_t {
  kAnalog = 16,
  kBinary = 48,
  kFullOnly = 80,  // A level below 15 gives way to the far cell's value (CMP-1).
};

// What a driver adds to a histogram, by scale plus level. Levels below 0 add nothing.
inline constexpr std::array<Histogram, 96> kWeights = [] {
  std::array<Histogram, 96> weights{};
  for (int level = 1; level <= 15; ++level) {
    weights[static_cast<int>(Scale::kAnalog) + level] = Histogram{1} << 4 * (15 - level);
    weights[static_cast<int>(Scale::kBinary) + level] = 1;
  }
  weights[static_cast<int>(Scale::kFullOnly) + 15] = 1;
  return weights;
}();

constexpr Histogram WeightOf(Scale scale, int level) {
  return kWeights[static_cast<int>(scale) + level];
}

// One notification: a driver's share in an input goes from one weight to another.
struct Link {
  static constexpr Link To(NodeId node, Port port, Scale scale, int from, int to) {
    const auto weight = [scale](int level) {
      return static_cast<uint8_t>(static_cast<int>(scale) + level);
    };
    return {.node = node, .port = port, .from = weight(from), .to = weight(to)};
  }

  bool operator==(const Link&) const = default;

  NodeId node = kNoNode;
  uint8_t port = kRear;
  uint8_t silent = 0;  // 1 if it only counts: the next link is of the same notification.
  // Indices into kWeights. A stored link holds them less the two outputs of the
  // tick that sends it, so that one list can serve every pair of outputs.
  uint8_t from = 0;
  uint8_t to = 0;
};
static_assert(sizeof(Link) == sizeof(TickRule));

// REP-3's booking. A rising list books nothing else at that priority, and an
// earlier link to the repeater makes the same booking.
constexpr Link BookingOf(NodeId repeater) {
  return Link::To(repeater, kRear, Scale::kAnalog, 0, -15);
}

// The part of a block that the machine works on.
struct alignas(32) Node {
  // The `turn` of a node that is no block: every link to it needs care.
  static constexpr uint32_t kNeverTicks = ~0U;

  std::array<Histogram, 2> inputs = {kNoInput, kNoInput};
  // The serial number of the first link that its last tick sent. A link with a
  // lower one has found it evaluated ahead of its turn.
  uint32_t turn = 0;
  // Where its lists are named in the ListStore, by variant and `variant_mask`.
  uint32_t slots = 0;
  Key key = 0;
  Key key_before_tick = 0;
  uint16_t reading = 0;  // Automaton::ReadingOf.
  uint8_t variant_mask = 0;
  uint8_t highest = 0;  // A funnel's level.
};
static_assert(sizeof(Node) == 32);

// A torch has no side input, so its page of the TorchLedger is kept there.
inline void SetTorchPage(Node& torch, uint32_t page) { torch.inputs[kSide] = kNoInput | page; }
inline uint32_t TorchPage(const Node& torch) { return static_cast<uint32_t>(torch.inputs[kSide]); }

// A block is no funnel, so the number of followers in its bundle is kept in `highest`.
inline void SetFollowers(Node& leader, uint32_t count) { leader.highest = count; }
inline uint32_t FollowersOf(const Node& node) { return node.highest; }

inline uint8_t WantedBy(const Node& node, const uint8_t* wanted) {
  const auto rear = static_cast<unsigned>(__builtin_ctzll(node.inputs[kRear]));
  const auto side = static_cast<unsigned>(__builtin_ctzll(node.inputs[kSide]));
  return wanted[node.reading + (rear & 60) * 4 + side / 4];
}

// Funnels: an input with more drivers than a histogram can count gets a node of
// its own, which counts them in bytes and passes on the highest level as the
// input's one driver. Its `slots` is that input's node and its `reading` the port.
// Returns the link to pass on.
inline Link PassThroughFunnel(Node& funnel, Link link) {
  auto* const counts = reinterpret_cast<unsigned char*>(funnel.inputs.data());
  const auto level = [](int weight) {
    return std::max(weight - static_cast<int>(Scale::kAnalog), 0);
  };
  const int before = funnel.highest;
  --counts[level(link.from)];
  ++counts[level(link.to)];
  int highest = std::max(before, level(link.to));
  while (highest > 0 && counts[highest] == 0 && !Seeded(Fault::kFunnelKeepsPeak)) --highest;

  funnel.highest = highest;
  return Link::To(funnel.slots, static_cast<Port>(funnel.reading), Scale::kAnalog, before, highest);
}

// The bounds of the compiled tier. None affects what it computes.
struct Limits {
  // So low that a small circuit meets them all.
  static constexpr Limits Tight() {
    return {.batch = 3,
            .run_list = 24,
            .histogram = 2,
            .reach = 40,
            .memo_words = 256,
            .garbage_words = 0,
            .words_a_part = 48,
            .trial_work = 64,
            .serial = 200,
            .recalls_a_sample = 3,
            .floors_a_sample = 8,
            .misses = 0,
            .cached_nodes = 0,
            .layout_nodes = 0,
            .profile_ticks = 4,
            .profile_ticks_a_node = 0,
            .layout_growth = 2,
            .bundling_ticks_a_node = 0,
            .wide_vectors = false};
  }

  uint32_t batch = 128;        // Ticks evaluated ahead.
  uint32_t run_list = 65'536;  // SCHED-6.
  int histogram = kHistogramCapacity;
  // Wires that one driver changes. Each is written at most 15 times, with 21
  // requests a write, so no chain comes near the limit of UPD-6.
  uint32_t reach = 1024;
  size_t memo_words = 4U << 20;
  // The tier is rebuilt when its stores pass the sum of these.
  size_t garbage_words = 4U << 20;
  size_t words_a_part = 256;
  int64_t trial_work = 1024;   // The grid's, after which the tier must have done as much.
  uint32_t serial = 1U << 31;  // Serial numbers start again from here.
  // Order proofs are paid for by the recalls that they would have saved.
  int recalls_a_sample = 61;
  uint32_t floors_a_sample = 2;
  int misses = 8;                // Of the memo, after which a comparator finds its order on demand.
  size_t cached_nodes = 20'000;  // With more, a batch prefetches.
  size_t layout_nodes = 512;     // Fewer are left in the order of their making.
  int64_t profile_ticks = 100'000;
  size_t profile_ticks_a_node = 8;
  int64_t layout_growth = 64;         // Of the ticks run, from one layout to the next.
  size_t bundling_ticks_a_node = 32;  // Run undisturbed, they pay for forming bundles.
  bool wide_vectors = true;           // If the processor has them.
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
