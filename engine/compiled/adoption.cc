// Taking blocks over from the grid: only those that ignore every update which
// brings no change, so that a list need name only what changes.

#include <algorithm>

#include "engine/compiled/list_store.h"
#include "engine/compiled/netlist.h"
#include "engine/grid/rules.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

bool Netlist::IsAnalog(NodeId source) const {
  constexpr EnumSet<Family> kFamilies = {Family::kComparator, Family::kTarget, Family::kLightPlate,
                                         Family::kHeavyPlate};
  return kFamilies.Has(InfoAt(parts_[source].cell).family);
}

uint16_t Netlist::LevelsGivenBy(NodeId source, int distance) const {
  return (IsAnalog(source) && !Seeded(Fault::kSubtractRange) ? 0xffffU : 0x8000U) >> distance;
}

bool Netlist::IsAdoptable(Family family) {
  constexpr EnumSet<Family> kFamilies = {Family::kWire,     Family::kRepeater,  Family::kComparator,
                                         Family::kTorch,    Family::kWallTorch, Family::kLamp,
                                         Family::kObserver, Family::kLever,     Family::kButton,
                                         Family::kHopper,   Family::kTrapdoor};
  return kFamilies.Has(family);
}

bool Netlist::Adopt(CellId cell) {
  if (!IsAdoptable(InfoAt(cell).family)) return false;
  const Tag tag = MakeTag(cell);
  return IsAdopted(tag) || (IsWireTag(tag) ? AdoptNet(IdOf(tag)) : AdoptNode(IdOf(tag)));
}

// A moving piston's faces change with no write (LAND-5).
bool Netlist::TouchesMovingPiston(CellId cell) {
  return std::ranges::any_of(cells_.Neighbours(cell), [&](CellId next) {
    return InfoAt(next).family == Family::kMovingPiston;
  });
}

bool Netlist::IgnoresShapeUpdate(CellId cell, Dir from, const StateInfo& neighbour) {
  const StateInfo& self = InfoAt(cell);
  if (!Has(self.shape_sides, from)) return true;
  if (TouchesMovingPiston(cell)) return false;
  if (self.guarded) {
    return self.family == Family::kInert && grid_.GuardIgnores(cell, Stimulus::kShapeUpdate, from);
  }
  return self.family != Family::kLeaves &&
         OnShapeUpdate(grid_, cell, self, {from, neighbour}) == self.state();
}

bool Netlist::AdoptNet(WireId start) {
  if (wires_[start].attempt == attempt_) return false;
  const size_t pool_size = pool_.size();
  net_.assign(1, start);
  const uint32_t round = wires_[start].round = NewVisit();
  bool fit = true;
  for (size_t next = 0; next < net_.size(); ++next) {
    const WireId id = net_[next];
    const bool settled = DescribeWire(id);
    wires_[id].calm = settled && wires_[id].misshapen == 0;
    fit &= settled;
    for (const Wire::List list : {Wire::kFrom, Wire::kTo}) {
      for (const WireId other : ListOf(id, list)) {
        if (std::exchange(wires_[other].round, round) != round) net_.push_back(other);
      }
    }
  }
  if (!fit) {
    pool_.resize(pool_size);
    for (const WireId id : net_) wires_[id].attempt = attempt_;
    refused_wires_ += net_.size();
    return false;
  }
  for (const WireId id : net_) {
    wires_[id].adopted = true;
    wires_[id].calm = false;
    cells_.Mark(wires_[id].cell, kHooked);
  }
  return true;
}

// Returns whether the wire is supported and at its target.
bool Netlist::DescribeWire(WireId id) {
  const CellId cell = wires_[id].cell;
  const size_t first = pool_.size();
  wires_[id].first = static_cast<uint32_t>(first);
  const auto end_list = [&](Wire::List list) {
    wires_[id].bounds[list + 1] = static_cast<uint8_t>(pool_.size() - first);
  };
  const auto add_wires = [&](unsigned places) {
    for (; places != 0; places &= places - 1) {
      pool_.push_back(MakeWire(links_.near[std::countr_zero(places)]));
    }
  };

  grid_.wires().FindLinks(cell, links_);
  add_wires(links_.takes_from);
  end_list(Wire::kFrom);
  // Power comes down only from a conductor (WIRE-9).
  constexpr unsigned kLowerPlaces = 15U << WireNode::Place(1, Dir::kNorth);
  const bool on_conductor = (cells_[cells_.Step(cell, Dir::kDown)] & kConducts) != 0;
  add_wires(links_.offers_to & (on_conductor ? ~0U : ~kLowerPlaces));
  end_list(Wire::kTo);
  for (const CellId feeder : links_.feeders) {
    if (!grid_.IsWire(feeder)) pool_.push_back(Mirror(feeder));
  }
  end_list(Wire::kFeeders);
  DescribeAudience(id);

  const StateInfo& self = InfoAt(cell);
  const WireShape full = FullShape(grid_.wires().FindRawSides(cell), self.wire.connected == 0);
  wires_[id].outputs = full.connected | SideBit(Dir::kDown);
  wires_[id].misshapen = 0;
  for (const Dir dir : kAllDirs) {
    if (full != self.wire && !IgnoresShapeUpdate(cell, dir, InfoAt(cells_.Step(cell, dir)))) {
      wires_[id].misshapen |= SideBit(dir);
    }
  }
  return IsSettled(id) && IsSupported(grid_, cell, self) && !TouchesMovingPiston(cell);
}

void Netlist::DescribeAudience(WireId id) {
  const CellId cell = wires_[id].cell;
  const StateInfo& self = InfoAt(cell);
  std::array<Tag, 48> audience;
  size_t count = 0;
  bool disturbs = false;
  for (const Dir dir : kShapeOrder) {
    const CellId next = cells_.Step(cell, dir);
    if ((cells_[next] & (kHearsShapes | kHearsUpdates)) != kHearsShapes) continue;
    const StateInfo& info = InfoAt(next);
    if (info.family != Family::kObserver) {
      disturbs |= !IgnoresShapeUpdate(next, Opposite(dir), self);
    } else if (info.facing == Opposite(dir)) {
      audience[count++] = MakeTag(next);
    }
  }
  for (const CellId centre : grid_.wires().NotifiedCells(cell)) {
    const std::array<CellId, 6> around = cells_.Neighbours(centre);
    for (const Dir dir : kUpdateOrder) {
      const CellId target = around[Index(dir)];
      if ((cells_[target] & kHearsUpdates) == 0) continue;
      if (target == cell) {
        audience[count++] = WireTag(id);
      } else if (IsAdoptable(InfoAt(target).family)) {
        audience[count++] = MakeTag(target);
      } else {
        disturbs = true;
      }
    }
  }

  Wire& wire = wires_[id];
  const uint32_t visit = wire.visit = NewVisit();
  for (const Tag tag : std::span(audience).first(count)) {
    uint32_t& seen = IsWireTag(tag) ? wires_[IdOf(tag)].visit : parts_[IdOf(tag)].visit;
    if (std::exchange(seen, visit) != visit) pool_.push_back(tag);
  }
  wire.bounds[Wire::kNearby + 1] = static_cast<uint8_t>(pool_.size() - wire.first);
  pool_.insert(pool_.end(), audience.begin(), audience.begin() + count);
  wire.bounds[Wire::kAudience + 1] = static_cast<uint8_t>(pool_.size() - wire.first);
  wire.disturbs = disturbs;
}

bool Netlist::IsSettled(WireId id) const {
  const auto power = [&](WireId wire) { return LevelOf(cells_[wires_[wire].cell]); };
  int target = 0;
  for (const WireId from : ListOf(id, Wire::kFrom)) target = std::max(target, power(from) - 1);
  for (const NodeId feeder : ListOf(id, Wire::kFeeders)) {
    target = std::max<int>(target, outputs_[feeder]);
  }
  return target == power(id);
}

bool Netlist::AdoptNode(NodeId id) {
  const CellId cell = parts_[id].cell;
  const StateInfo& self = InfoAt(cell);
  std::optional<Setting> setting = FindSetting(cell, self);
  if (!setting || !FindTies(cell, self, *setting)) return false;

  Mirror(cell);
  Part& part = parts_[id];
  part.first_tie = static_cast<uint32_t>(pool_.size());
  part.tie_count = static_cast<uint8_t>(ties_.size());
  pool_.insert(pool_.end(), ties_.begin(), ties_.end());
  part.rear_scale = Scale::kBinary;
  part.constant = part.drivers = 0;
  part.first_output = outputs_[id];
  if (IsComparator(setting->kind)) {
    const std::optional<Override> fixed = FindOverride(cell, self);
    part.rear_scale = fixed && fixed->through_block ? Scale::kFullOnly : Scale::kAnalog;
    part.constant = fixed ? fixed->value : 0;
  }
  part.levels = {static_cast<uint16_t>(part.constant_varies ? 0xffff : 1U << part.constant), 1};
  part.shared_levels = {};

  Node& node = nodes_[id];
  const Key key_on_grid = node.key();
  node.inputs = {kNoInput + WeightOf(Scale::kAnalog, part.constant), kNoInput};
  if (setting->kind == Kind::kTorch) SetTorchPage(node, torches_.PageOf(cell));
  node.reading = Automaton::ReadingOf(setting->kind);
  node.SetKey(automaton_.Encode({.setting = *setting, .bookings = StatusOf(id).bookings}));
  if (!CountDrivers(id, kRear) || !CountDrivers(id, kSide) || !Reread(id)) {
    FreeFunnels(id);
    nodes_[id].SetKey(key_on_grid);
    pool_.resize(parts_[id].first_tie);
    return false;
  }
  parts_[id].adopted = true;
  nodes_[id].slots = ListStore::kUnplannedSlots;
  if (Seeded(Fault::kInitialOutputLost) && self.IsDiode()) outputs_[id] = 0;
  return true;
}

std::optional<Setting> Netlist::FindSetting(CellId cell, const StateInfo& self) {
  if (self.guarded) return std::nullopt;
  switch (self.family) {
    case Family::kLamp:
      return Setting{.kind = Kind::kLamp};
    case Family::kObserver:
      return Setting{.kind = Kind::kObserver};
    case Family::kHopper:
    case Family::kTrapdoor:
      return CanFollow(cell, self) ? std::optional(Setting{.kind = Kind::kFollower}) : std::nullopt;
    default:
      break;
  }
  if (!IsSupported(grid_, cell, self) || TouchesMovingPiston(cell)) return std::nullopt;
  if (self.family == Family::kLever) return Setting{.kind = Kind::kLever};
  if (self.family == Family::kButton) return Setting{.kind = Kind::kButton};
  if (!self.IsDiode()) return Setting{.kind = Kind::kTorch};
  const bool feeds_diode = FeedsDiode(grid_, cell, self);
  if (self.family == Family::kRepeater) {
    return Setting{.kind = Kind::kRepeater, .delay = self.delay, .feeds_diode = feeds_diode};
  }
  const std::optional<Override> fixed = FindOverride(cell, self);
  if (fixed && fixed->value < 0) return std::nullopt;
  return Setting{.kind = self.subtracts ? Kind::kSubtract : Kind::kCompare,
                 .feeds_diode = feeds_diode};
}

// A hopper follows its input if it has nowhere to move items, and a trapdoor if
// nothing but an observer can notice it move.
bool Netlist::CanFollow(CellId cell, const StateInfo& self) {
  const auto beside = [&](Dir dir) -> const StateInfo& { return InfoAt(cells_.Step(cell, dir)); };
  if (self.family == Family::kHopper) {
    return !beside(Dir::kUp).meets_items && !beside(self.facing).meets_items;
  }
  return std::ranges::all_of(kAllDirs, [&](Dir dir) {
    const StateInfo& other = beside(dir);
    if (other.family == Family::kObserver) return true;
    const bool leans = other.support == Opposite(dir);
    if (other.family == Family::kWire || other.IsDiode() || other.IsRail()) return !leans;
    return !Has(other.shape_sides, Opposite(dir));
  });
}

// CMP-1's two cases. The value is negative if it is not modelled.
std::optional<Netlist::Override> Netlist::FindOverride(CellId cell, const StateInfo& self) {
  const auto value_at = [&](CellId at) -> std::optional<int> {
    const StateInfo& info = InfoAt(at);
    if (info.analog == Analog::kNone) return std::nullopt;
    return info.analog == Analog::kUnmodelled ? -1 : AnalogValue(grid_, at, info);
  };
  const CellId rear = cells_.Step(cell, self.facing);
  if (const std::optional<int> value = value_at(rear)) return Override{*value, false};
  if ((cells_[rear] & kConducts) == 0) return std::nullopt;
  const CellId far = cells_.Step(rear, self.facing);
  std::optional<int> value = value_at(far);
  const ItemFrame* const frame = grid_.FrameAt(far);
  if (frame != nullptr && frame->facing == self.facing && value != -1) {
    value = std::max(value.value_or(0), frame->rotation.value_or(-1) + 1);
  }
  return value ? std::optional(Override{*value, true}) : std::nullopt;
}

// Returns whether all the wire among them is adopted.
bool Netlist::FindTies(CellId cell, const StateInfo& self, Setting& setting) {
  ties_.clear();
  ties_adopted_ = true;
  if (setting.kind == Kind::kTorch) {
    TieToSignal(cells_.Step(cell, self.support), Opposite(self.support));
  } else if (setting.kind == Kind::kLamp || setting.kind == Kind::kFollower) {
    for (const Dir dir : kShapeOrder) {
      const CellId next = cells_.Step(cell, dir);
      TieToSignal(next, Opposite(dir));
      if (InfoAt(next).family == Family::kObserver && InfoAt(next).facing == Opposite(dir)) {
        ties_.push_back(MakeTie(MakeTag(next), kWatcher));
        setting.watched = true;
      }
    }
  } else if (self.IsDiode()) {
    const CellId rear = cells_.Step(cell, self.facing);
    if (InfoAt(rear).family == Family::kWire) {
      TieToWire(rear, kRearInput);  // DIODE-2.
    } else if (setting.kind == Kind::kRepeater || InfoAt(rear).analog == Analog::kNone) {
      TieToSignal(rear, Opposite(self.facing));
    }
    for (const Dir side : {Clockwise(self.facing), Anticlockwise(self.facing)}) {
      TieToSide(cells_.Step(cell, side), Opposite(side), self);
    }
  }
  return ties_adopted_;
}

void Netlist::TieToWire(CellId cell, Role role, std::optional<Dir> towards) {
  ties_adopted_ = ties_adopted_ && Adopt(cell);
  const Tag tag = MakeTag(cell);
  const bool passes = towards && !Has(wires_[IdOf(tag)].outputs, *towards);
  ties_.push_back(MakeTie(tag, passes ? kPassingWire : role));
}

// POW-4.
void Netlist::TieToSignal(CellId cell, Dir towards) {
  TieToEmitter(cell, towards, Grid::WeakSides(InfoAt(cell)));
  if ((cells_[cell] & kConducts) == 0) return;
  for (const Dir dir : kAllDirs) {
    const CellId next = cells_.Step(cell, dir);
    TieToEmitter(next, Opposite(dir), Grid::StrongSides(InfoAt(next)));
  }
}

void Netlist::TieToEmitter(CellId cell, Dir towards, Sides sides) {
  const StateInfo& info = InfoAt(cell);
  if (info.family != Family::kWire) {
    if (Has(sides, towards)) ties_.push_back(MakeTie(NodeTag(Mirror(cell)), kRearInput));
  } else if (towards != Dir::kUp) {
    TieToWire(cell, kRearInput, towards);
  }
}

// REP-1 and CMP-2.
void Netlist::TieToSide(CellId cell, Dir towards, const StateInfo& self) {
  const StateInfo& info = InfoAt(cell);
  if (self.family == Family::kRepeater && !info.IsDiode()) return;
  if (info.family == Family::kWire) {
    TieToWire(cell, kSideInput);
  } else if (info.family == Family::kRedstoneBlock || Has(Grid::StrongSides(info), towards)) {
    ties_.push_back(MakeTie(NodeTag(Mirror(cell)), kSideInput));
  }
}

// Fills drivers_ with the sources that reach an input, each by its shortest way.
void Netlist::FindDrivers(NodeId id, Port port) {
  const uint32_t visit = NewVisit();
  const auto add_driver = [&](NodeId driver, int distance) {
    if (std::exchange(parts_[driver].visit, visit) != visit) drivers_.push_back({driver, distance});
  };
  const auto add_wire = [&](WireId wire) {
    if (std::exchange(wires_[wire].visit, visit) != visit) frontier_.push_back(wire);
  };
  drivers_.clear();
  frontier_.clear();
  for (const uint32_t tie : TiesOf(id)) {
    if (RoleOfTie(tie) != static_cast<Role>(port)) continue;
    const Tag tag = TagOfTie(tie);
    IsWireTag(tag) ? add_wire(IdOf(tag)) : add_driver(IdOf(tag), 0);
  }
  size_t next = 0;
  for (int distance = 0; distance <= kWireRange && next < frontier_.size(); ++distance) {
    for (const size_t end = frontier_.size(); next < end; ++next) {
      const WireId wire = frontier_[next];
      for (const NodeId feeder : ListOf(wire, Wire::kFeeders)) add_driver(feeder, distance);
      for (const WireId from : ListOf(wire, Wire::kFrom)) add_wire(from);
    }
  }
}

// Fills the input's histogram. False if not even a funnel can count its drivers.
bool Netlist::CountDrivers(NodeId id, Port port) {
  FindDrivers(id, port);
  if (drivers_.empty()) return true;
  parts_[id].drivers = std::min<size_t>(parts_[id].drivers + drivers_.size(), 2);
  if (IsComparator(KindOf(id))) {
    // How many drivers can give one level at once: every analog one, the binary
    // ones at one distance, and one more on its way between two levels.
    std::array<int, kWireRange + 1> binary{};
    int analog = 0;
    for (const auto [driver, distance] : drivers_) {
      ++(IsAnalog(driver) ? analog : binary[distance]);
      const uint16_t levels = LevelsGivenBy(driver, distance);
      parts_[id].shared_levels[port] |= parts_[id].levels[port] & levels;
      parts_[id].levels[port] |= levels;
    }
    if (analog + std::ranges::max(binary) + 1 > limits_.histogram) {
      const bool full_only = port == kRear && parts_[id].rear_scale == Scale::kFullOnly;
      if (full_only || drivers_.size() > UINT8_MAX) return false;
      const NodeId funnel = NewNode();
      nodes_[funnel] = FunnelInto(id);
      parts_[id].funnels[port] = funnel;
    }
  }
  for (auto [driver, distance] : drivers_) {
    if (Seeded(Fault::kConstantUnattenuated) &&
        InfoAt(parts_[driver].cell).family == Family::kRedstoneBlock) {
      distance = 0;
    }
    AddSilently(LinkTo(id, port, 0, outputs_[driver] - distance));
  }
  return true;
}

uint16_t Netlist::PossibleOutputs(NodeId id) const {
  const Part& part = parts_[id];
  if (!IsAnalog(id)) return 0x8001;
  if (!part.adopted) return 0xffff;
  const bool subtracts = KindOf(id) == Kind::kSubtract;
  const unsigned rears = part.levels[kRear];
  unsigned outputs = 1U << part.first_output;
  for (unsigned sides = part.levels[kSide]; sides != 0; sides &= sides - 1) {
    const int side = std::countr_zero(sides);
    const unsigned passed = rears >> side << side;
    outputs |= (subtracts ? rears >> side : passed) | (passed != rears ? 1 : 0);
  }
  return outputs;
}

void Netlist::FreeFunnels(NodeId id) {
  for (NodeId& funnel : parts_[id].funnels) {
    if (funnel != kNoNode) FreeNode(std::exchange(funnel, kNoNode));
  }
}

bool Netlist::Reread(NodeId id) {
  Part& part = parts_[id];
  Node& node = nodes_[id];
  const StateInfo& self = InfoAt(part.cell);
  Status status = StatusOf(id);
  status.output = self.on != (self.family == Family::kHopper) ? 15 : 0;
  if (self.family == Family::kComparator) {
    status.output = LevelOf(cells_[part.cell]);
    if (self.on != (status.output > 0)) return false;
    const std::optional<Override> fixed = FindOverride(part.cell, self);
    if (fixed && fixed->value != part.constant) {
      node.inputs[kRear] += WeightOf(Scale::kAnalog, fixed->value);
      node.inputs[kRear] -= WeightOf(Scale::kAnalog, part.constant);
      part.constant = fixed->value;
      // Its drivers' lists rely on `levels`, which did not foresee this.
      if (!std::exchange(part.constant_varies, true)) return false;
    }
  }
  status.wanted = WantedBy(node, automaton_);
  if (status.setting.kind == Kind::kRepeater && self.locked != (status.wanted == kWantsToHold)) {
    return false;
  }
  if (self.family == Family::kTrapdoor && self.state().Is(Property::kOpen) != self.on) return false;
  if (status.setting.kind == Kind::kFollower && status.bookings > 0) return false;
  if (status.setting.kind == Kind::kTorch &&
      torches_.Count(TorchPage(node), grid_.now()) >= kBurnoutRecords) {
    return false;
  }
  node.SetKey(automaton_.Encode(status));
  return IsConsistent(status);
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
