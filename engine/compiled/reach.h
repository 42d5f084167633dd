#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/compiled/netlist.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// A node on which a driver's change can have an effect: one that it feeds, a
// lamp that it notifies (SCHED-4), or an observer of something that it changes.
struct Listener {
  static constexpr uint8_t kUnfed = 16;

  struct Input {
    bool fed() const { return distance != kUnfed; }
    Histogram WeightAt(int level) const { return WeightOf(link.scale(), level); }
    Link LinkFor(int from, int to) const { return link.Shifted(from, to); }

    Link link;  // From level 0 to level 0.
    uint8_t distance = kUnfed;
    bool direct = false;  // With no wire between.
    uint16_t first_tap = 0;
    uint16_t end_tap = 0;
  };

  // Whether all that matters to it is the level that one input ends at.
  bool HeedsOnlyItsInput() const {
    return setting.kind != Kind::kLamp && setting.kind != Kind::kObserver && !IsFedTwice();
  }
  bool IsFedTwice() const { return inputs[kRear].fed() && inputs[kSide].fed(); }

  Setting setting;
  uint16_t rear_levels = 0;
  std::array<uint16_t, 2> others{};  // If it is fed twice: the levels that other sources can give.
  NodeId node = kNoNode;
  std::array<Input, 2> inputs;
};

// The part of the circuit that one driver's change can involve.
struct Reach {
  // A wire by its index, or a listener by its index plus the number of wires.
  using Item = uint16_t;
  // In the script: only when the output goes to or from 0; only from 0.
  static constexpr Item kOnFlip = 0x8000;
  static constexpr Item kOnRise = 0x4000;

  std::span<const Item> From(size_t wire) const { return Items(2 * wire); }
  std::span<const Item> Audience(size_t wire) const { return Items(2 * wire + 1); }
  // What the driver's own write notifies, in order.
  std::span<const Item> Script() const { return Items(2 * wires.size()); }
  std::span<const Item> Taps(const Listener::Input& input) const {
    return {taps.data() + input.first_tap, taps.data() + input.end_tap};
  }

  NodeId driver = kNoNode;
  Kind kind = Kind::kOnGrid;
  std::vector<WireId> wires;  // Nearest first.
  std::vector<uint8_t> distances;
  std::vector<Listener> listeners;
  std::vector<Item> taps;  // The wires that each input reads.
  // Filled by Surveyor::MapUpdates.
  std::vector<Item> items;
  std::vector<uint32_t> bounds;

 private:
  std::span<const Item> Items(size_t list) const {
    return {items.data() + bounds[list], items.data() + bounds[list + 1]};
  }
};

// Another source on a driver's wires, with its distance to each of them.
struct Rivals {
  static constexpr uint8_t kOutOfRange = 15;

  std::vector<NodeId> nodes;
  std::vector<uint8_t> distances;  // A row of `stride` for each.
  size_t stride = 0;
};

// Works out reaches. Each is good until the next survey.
class Surveyor {
 public:
  Surveyor(Netlist& netlist, const Limits& limits) : netlist_(netlist), limits_(limits) {}

  const Reach& reach() const { return reach_; }

  // The adopted wires and inputs that any source feeds.
  const Reach& SurveyFed(NodeId source);

  // The whole reach of an adopted driver. False if its change can notify a
  // block that is not adopted, so that it must run on the grid.
  bool Survey(NodeId driver);
  // After a failure: the blocks whose adoption would help; none if none would.
  const std::vector<CellId>& obstacles() const { return obstacles_; }
  // These two follow a successful Survey, in this order.
  void MapUpdates();
  void FindRivals(Rivals& rivals);

 private:
  struct Notice {
    Tag tag;
    Reach::Item condition;
  };

  void Begin(NodeId driver);
  void WriteScript(CellId cell, const StateInfo& self);
  void NoteUpdate(CellId cell, Reach::Item condition);
  void NoteAround(CellId cell, Sides sides, Reach::Item condition);
  void NoteFront(CellId cell, const StateInfo& self, Reach::Item condition);
  void NoteShapeRound(CellId cell, const StateInfo& self, Reach::Item condition);
  void NoteLock(CellId repeater);
  Tag Require(CellId cell);
  void Meet(Tag tag);
  bool Reshapes(const Wire& written, const Wire& other);
  void FollowWires();
  void FindListeners();

  Netlist& netlist_;
  const Limits& limits_;
  Reach reach_;
  uint32_t visit_ = 0;
  std::vector<Notice> script_;
  std::vector<NodeId> met_;
  std::vector<CellId> obstacles_;
  bool hopeless_ = false;

  struct Feed {
    uint32_t rival;
    WireId wire;
  };
  std::vector<Feed> feeds_;
  std::vector<WireId> frontier_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
