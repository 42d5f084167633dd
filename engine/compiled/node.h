#pragma once

#include <array>
#include <cstdint>

#include "engine/compiled/automaton.h"
#include "engine/compiled/link.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// The part of a block that the machine works on.
struct alignas(32) Node {
  // The `turn` of a node that is no block: every link to it needs care.
  static constexpr uint32_t kNeverTicks = ~0U;

  Key key() const { return state.key; }
  void SetKey(Key key) { state = KeyAndRow::Of(key); }

  Inputs inputs = {kNoInput, kNoInput};
  // The serial number of the first link that its last tick sent. A link with a
  // lower one has found it evaluated ahead of its turn.
  uint32_t turn = 0;
  // Where its lists are named in the ListStore, by variant and `variant_mask`.
  uint32_t slots = 0;
  KeyAndRow state;
  uint8_t reading = 0;  // Automaton::ReadingOf.
  uint8_t variant_mask = 0;
};
static_assert(sizeof(Node) == Link::kNodeBytes);

// A torch has no side input, so its page of the TorchLedger is kept there.
inline void SetTorchPage(Node& torch, uint32_t page) {
  torch.inputs[kSide] = Histogram{1} << 32 | page;
}
inline uint32_t TorchPage(const Node& torch) { return static_cast<uint32_t>(torch.inputs[kSide]); }

inline void Add(Inputs& inputs, Link link) {
  for (const Port port : kPorts) inputs[port] += ChangeOf(link)[port];
}

// Where the inputs lead in Automaton::wanted().
inline unsigned ZerosOf(const Inputs& inputs) {
  return __builtin_clzll(inputs[kSide]) << 8 | __builtin_clzll(inputs[kRear]);
}

inline uint8_t WantedBy(const Node& node, const Automaton& automaton) {
  return automaton.wanted()[ZerosOf(node.inputs) + node.reading];
}

// Funnels: an input with more drivers than a histogram can count gets a node of
// its own, which counts them in bytes and passes on the highest level as the
// input's one driver. Its `slots` is that input's node, and its key the level.
inline Node FunnelInto(NodeId id) { return {.inputs = {}, .turn = Node::kNeverTicks, .slots = id}; }

// Returns the link to pass on.
inline Link PassThroughFunnel(Node& funnel, Link link) {
  // By level plus 15: a byte for each of 0 to 7 in the first word, and of 8 to 15 in the second.
  static constexpr std::array<Inputs, 32> kCounts = [] {
    std::array<Inputs, 32> counts{};
    for (int level = 1; level <= 15; ++level) {
      counts[level + 15].of[level / 8] = uint64_t{1} << level % 8 * 8;
    }
    return counts;
  }();
  const Inputs& joining = kCounts[link.to() + 15];
  const Inputs& leaving = kCounts[link.from() + 15];
  const uint64_t low = funnel.inputs.of[0] += joining.of[0] - leaving.of[0];
  const uint64_t high = funnel.inputs.of[1] += joining.of[1] - leaving.of[1];
  const uint64_t is_high = high != 0 ? 1 : 0;
  const uint64_t top = (low & (is_high - 1)) | high | 1;
  int highest = static_cast<int>(8 * is_high) + (63 - __builtin_clzll(top)) / 8;
  const int before = funnel.state.key;
  if (Seeded(Fault::kFunnelKeepsPeak) && before > highest) highest = before;
  funnel.state.key = highest;
  const uint32_t all_but_levels = link.change - link.change % Link::kPort;
  return Link{funnel.slots * Link::kNodeBytes, all_but_levels}.Shifted(before + 15, highest + 15);
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
