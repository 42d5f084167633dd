#include "engine/compiled/planner.h"

#include <algorithm>

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

constexpr size_t kAnalogVariants = 256;

constexpr TickRule kRiseRule = {.shift = TickRule::ShiftOf(0, 15), .variant = kRise};
constexpr TickRule kFallRule = {.shift = TickRule::ShiftOf(15, 0), .variant = kFall};

}  // namespace

bool Planner::Promote(NodeId driver) {
  netlist_.BeginAttemptIfPaid();
  if (!netlist_.Adopt(netlist_.part(driver).cell)) return false;
  while (!Plan(driver)) {
    obstacles_ = surveyor_.obstacles();
    const auto adopt = [&](CellId cell) { return netlist_.Adopt(cell); };
    if (obstacles_.empty() || !std::ranges::all_of(obstacles_, adopt)) return false;
  }
  return true;
}

bool Planner::Plan(NodeId driver) {
  contexts_[netlist_.part(driver).context].reset();
  if (!surveyor_.Survey(driver)) {
    SetSlots(ListStore::kOnGridSlots, 0);
    return false;
  }
  if (IsOrderFree()) {
    ListInAnyOrder(reach_);
    PlanOneList();
    return true;
  }
  surveyor_.MapUpdates();
  surveyor_.FindRivals(rivals_);
  if (HasFixedOrder()) {
    ListInTracedOrder();
    PlanOneList();
  } else if (rivals_.nodes.empty() && !IsComparator(reach_.kind)) {
    PlanTracedLists();
  } else {
    PlanTracingOnUse();
  }
  return true;
}

// Order-free lists: order shows only among bookings in the same queue.
bool Planner::IsOrderFree() const {
  uint64_t taken = 0;
  for (const Listener& listener : reach_.listeners) {
    const uint64_t queues = QueuesOf(listener.setting);
    if (!listener.HeedsOnlyItsInput() || (taken & queues) != 0) return false;
    const bool is_torch = listener.setting.kind == Kind::kTorch;
    if (!(Seeded(Fault::kOrderFreeMisjudged) && is_torch)) taken |= queues;
  }
  return true;
}

// A lone wire changes in one step or not at all, so it notifies in one order.
// Rivals can hold it still, though, and it falls later than the driver does.
bool Planner::HasFixedOrder() const {
  const auto depends_on_wire = [&](const Listener::Input& input) {
    return input.direct && (!rivals_.nodes.empty() || !reach_.Taps(input).empty());
  };
  return reach_.wires.size() <= 1 &&
         std::ranges::all_of(reach_.listeners, [&](const Listener& listener) {
           return listener.HeedsOnlyItsInput() &&
                  std::ranges::none_of(listener.inputs, depends_on_wire);
         });
}

// Level-free links: the tick adds its two outputs, so the link holds only the loss on the way.
void Planner::AddLevelFreeLink(const Listener::Input& input) {
  links_.push_back(input.LinkFor(-input.distance, -input.distance));
}

void Planner::ListInAnyOrder(const Reach& reach) {
  links_.clear();
  for (const Listener& listener : reach.listeners) {
    AddLevelFreeLink(listener.inputs[listener.inputs[kRear].fed() ? kRear : kSide]);
  }
}

void Planner::ListInTracedOrder() {
  links_.clear();
  for (const Tracer::Sighting& sighting : tracer_.Trace(reach_, 0, 15, nullptr)) {
    AddLevelFreeLink(reach_.listeners[sighting.listener].inputs[sighting.port]);
  }
}

void Planner::ListTransition(const Reach& reach, const TickRule& rule, const uint8_t* floor) {
  links_.clear();
  if (reach.kind == Kind::kRepeater && rule.variant == kRiseAndBook) {
    links_.push_back(BookingOf(reach.driver));
  }
  tracer_.Trace(reach, rule.from(), rule.to(), floor);
  tracer_.AppendLinks(links_);
}

void Planner::SetSlots(uint32_t slots, uint8_t variant_mask) {
  Node& node = netlist_.node(reach_.driver);
  node.slots = slots;
  node.variant_mask = variant_mask;
}

void Planner::SetBinarySlots(uint32_t slots) {
  if (reach_.kind == Kind::kTorch) {
    const TorchLedger::Page page = TorchPage(netlist_.node(reach_.driver));
    if (netlist_.torches().Count(page, netlist_.grid().now()) >= kNearBurnoutRecords) {
      store_[slots + kFall] = MakeSlot(0, kNearBurnout);
    }
  }
  SetSlots(slots, 3);
}

void Planner::PlanOneList() {
  const Kind kind = reach_.kind;
  if (kind == Kind::kRepeater || kind == Kind::kTorch) {
    return SetBinarySlots(store_.AddBinaryPlan(reach_.driver, kind, links_, links_));
  }
  if (links_.empty()) return SetSlots(ListStore::kSilentSlots, 0);
  const uint32_t slots = store_.Allocate(1);
  const ListSlot list = store_.AddList(links_);
  store_[slots] = list;
  SetSlots(slots, 0);
}

void Planner::PlanTracedLists() {
  ListTransition(reach_, kFallRule, nullptr);
  fall_ = links_;
  ListTransition(reach_, kRiseRule, nullptr);
  SetBinarySlots(store_.AddBinaryPlan(reach_.driver, reach_.kind, links_, fall_));
}

// Few of a comparator's changes ever happen, and few of the floors that rivals can make.
void Planner::PlanTracingOnUse() {
  uint32_t& index = netlist_.part(reach_.driver).context;
  if (index == 0) {
    index = static_cast<uint32_t>(contexts_.size());
    contexts_.emplace_back();
  }
  contexts_[index] = std::make_unique<Context>(
      Context{.reach = reach_, .rivals = rivals_, .owner = ++last_owner_});
  const bool analog = IsComparator(reach_.kind);
  const uint32_t slots = store_.Allocate(analog ? kAnalogVariants : 4);
  std::fill_n(&store_[slots], analog ? kAnalogVariants : 4, MakeSlot(0, kUntraced));
  if (analog) return SetSlots(slots, 0xff);
  store_[slots + kUnchanged] = MakeSlot(slots, 0);
  SetBinarySlots(slots);
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
