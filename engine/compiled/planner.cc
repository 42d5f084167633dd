#include "engine/compiled/planner.h"

#include <algorithm>
#include <cstring>

#include "engine/compiled/bytes.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

constexpr TickRule kRiseRule = {.variant = kRise, .from = 0, .to = 15};
constexpr TickRule kFallRule = {.variant = kFall, .from = 15, .to = 0};

// REP-3's booking. A rising list books nothing else at that priority, and an
// earlier link to the repeater makes the same booking.
Link BookingOf(NodeId repeater) { return Link::To(repeater, kRear, Scale::kAnalog, 0, -15); }

// Whether all that matters to a listener is the level that one input ends at.
bool HeedsOnlyItsInput(const Listener& listener) {
  const Setting& setting = listener.setting;
  return setting.kind != Kind::kLamp && setting.kind != Kind::kObserver &&
         listener.inputs[kRear].fed() != listener.inputs[kSide].fed();
}

}  // namespace

bool Planner::Promote(NodeId driver) {
  netlist_.BeginAttempt();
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
    ListInAnyOrder();
    PlanOneList();
    return true;
  }
  surveyor_.MapUpdates();
  surveyor_.FindRivals(rivals_);
  if (HasFixedOrder()) {
    ListInTracedOrder();
    PlanOneList();
  } else if (rivals_.nodes.empty()) {
    PlanTracedLists();
  } else {
    PlanMemoised();
  }
  return true;
}

// Order-free lists: order shows only among bookings in the same queue.
bool Planner::IsOrderFree() const {
  uint64_t taken = 0;
  for (const Listener& listener : reach_.listeners) {
    const uint64_t queues = QueuesOf(listener.setting);
    if (!HeedsOnlyItsInput(listener) || (taken & queues) != 0) return false;
    const bool is_torch = listener.setting.kind == Kind::kTorch;
    if (!(Seeded(Fault::kOrderFreeMisjudged) && is_torch)) taken |= queues;
  }
  return true;
}

// A lone wire changes in one step or not at all, so it notifies in one order.
bool Planner::HasFixedOrder() const {
  const auto is_direct = [](const Listener& listener) {
    return listener.inputs[kRear].direct || listener.inputs[kSide].direct;
  };
  if (reach_.wires.size() > 1 || !std::ranges::all_of(reach_.listeners, HeedsOnlyItsInput)) {
    return false;
  }
  return rivals_.nodes.empty() || std::ranges::none_of(reach_.listeners, is_direct);
}

// Level-free links: the tick adds its two outputs, so the link holds only the loss on the way.
void Planner::AddLevelFreeLink(const Listener::Input& input) {
  Link link = input.link;
  link.from = link.to = link.to - input.distance;
  links_.push_back(link);
}

void Planner::ListInAnyOrder() {
  links_.clear();
  for (const Listener& listener : reach_.listeners) {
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
  tracer_.Trace(reach, rule.from, rule.to, floor);
  tracer_.AppendLinks(links_);
}

void Planner::SetSlots(uint32_t slots, uint8_t variant_mask) {
  Node& node = netlist_.node(reach_.driver);
  node.slots = slots;
  node.variant_mask = variant_mask;
}

void Planner::SetBinarySlots(uint32_t slots, ListSlot rise, ListSlot fall, ListSlot rise_and_book) {
  store_[slots + kUnchanged] = MakeSlot(slots, 0);
  store_[slots + kRise] = rise;
  store_[slots + kFall] = fall;
  store_[slots + kRiseAndBook] = rise_and_book;
  if (reach_.kind == Kind::kTorch) {
    store_[slots + kRiseAndBook] = fall;
    const TorchLedger::Page page = netlist_.part(reach_.driver).torch_page;
    if (netlist_.torches().Count(page, netlist_.grid().now()) >= kNearBurnoutRecords) {
      store_[slots + kFall] = MakeSlot(0, kNearBurnout);
    }
  }
  SetSlots(slots, 3);
}

void Planner::PlanOneList() {
  const Kind kind = reach_.kind;
  if (kind != Kind::kRepeater && kind != Kind::kTorch) {
    if (links_.empty()) return SetSlots(ListStore::kSilentSlots, 0);
    const uint32_t slots = store_.Allocate(1);
    const ListSlot list = store_.AddList(links_);
    store_[slots] = list;
    return SetSlots(slots, 0);
  }
  const uint32_t slots = store_.Allocate(4);
  if (kind == Kind::kRepeater) links_.push_back(BookingOf(reach_.driver));
  const ListSlot whole = store_.AddList(links_);
  const ListSlot list = kind == Kind::kRepeater ? store_.WithoutLast(whole, links_) : whole;
  SetBinarySlots(slots, list, list, whole);
}

void Planner::PlanTracedLists() {
  if (IsComparator(reach_.kind)) {
    // Few of a comparator's changes ever happen, so each is traced when it first does.
    KeepContext();
    const uint32_t slots = store_.Allocate(256);
    std::fill_n(&store_[slots], 256, MakeSlot(0, kUntraced));
    return SetSlots(slots, 0xff);
  }
  const uint32_t slots = store_.Allocate(4);
  ListTransition(reach_, kFallRule, nullptr);
  const ListSlot fall = store_.AddList(links_);
  ListTransition(reach_, kRiseRule, nullptr);
  if (reach_.kind == Kind::kRepeater) links_.push_back(BookingOf(reach_.driver));
  const ListSlot whole = store_.AddList(links_);
  const ListSlot rise = reach_.kind == Kind::kRepeater ? store_.WithoutLast(whole, links_) : whole;
  SetBinarySlots(slots, rise, fall, whole);
}

void Planner::PlanMemoised() {
  memo_.Prepare();
  const uint32_t context = KeepContext();
  const auto count = static_cast<uint32_t>(rivals_.nodes.size());
  const uint32_t slots = store_.Allocate(4);
  const ListSlot slot = MakeSlot(store_.Append({{context, count}}), kMemoised);
  if (count <= 2 * kRivalsAtOnce) {
    store_.Append(rivals_.nodes);
    store_.Allocate((2 * kRivalsAtOnce - count) % kRivalsAtOnce);
  }
  if (!IsComparator(reach_.kind)) return SetBinarySlots(slots, slot, slot, slot);
  store_[slots] = slot;
  SetSlots(slots, 0);
}

uint32_t Planner::KeepContext() {
  uint32_t& index = netlist_.part(reach_.driver).context;
  if (index == 0) {
    index = static_cast<uint32_t>(contexts_.size());
    contexts_.emplace_back();
  }
  contexts_[index] = std::make_unique<Context>(Context{reach_, rivals_, reach_.distances});
  contexts_[index]->distances.resize(rivals_.stride, Rivals::kOutOfRange);
  return index;
}

StoredList Planner::TraceVariant(NodeId driver, const TickRule& rule) {
  ListTransition(contexts_[netlist_.part(driver).context]->reach, rule, nullptr);
  const ListSlot slot = store_.AddList(links_);
  store_[netlist_.node(driver).slots + rule.variant] = slot;
  return store_.ListAt(slot);
}

// The key is the level that the rivals give each wire, held between the driver's
// own two: a wire never goes below the one, and stands still at the other.
ListSlot Planner::RecallByLevels(uint32_t place, const TickRule& rule) {
  const Context& context = *contexts_[store_[place + kContext]];
  const Rivals& rivals = context.rivals;
  key_.resize(1 + rivals.stride / sizeof(uint64_t));
  key_[0] = uint64_t{place} << 8 | rule.variant;
  auto* const floor = reinterpret_cast<uint8_t*>(&key_[1]);
  const Node* const nodes = netlist_.nodes();
  for (size_t first = 0; first < rivals.stride; first += sizeof(Bytes)) {
    const Bytes own = LoadBytes(&context.distances[first]);
    Bytes level = Reduced(Spread(std::min(rule.from, rule.to)), own);
    const uint8_t* row = rivals.distances.data() + first;
    for (const NodeId rival : rivals.nodes) {
      level = Max(level, Reduced(Spread(nodes[rival].output), LoadBytes(row)));
      row += rivals.stride;
    }
    StoreBytes(floor + first, Min(level, Reduced(Spread(std::max(rule.from, rule.to)), own)));
  }
  if (const ListSlot slot = memo_.Find(key_); slot != 0) return slot;
  ListTransition(context.reach, rule, floor);
  return memo_.Add(key_, links_);
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
