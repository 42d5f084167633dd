#include "engine/compiled/planner.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/compiled/bytes.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

constexpr size_t kAnalogVariants = 256;
constexpr size_t kMostFloors = 512;
constexpr int kPatienceWithFewRivals = 128;  // Their floors soon stop being new.
constexpr uint16_t kNoProof = 0xffff;

constexpr TickRule kRiseRule = {.variant = kRise, .from = 0, .to = 15};
constexpr TickRule kFallRule = {.variant = kFall, .from = 15, .to = 0};

// Whether all that matters to a listener is the level that one input ends at.
bool HeedsOnlyItsInput(const Listener& listener) {
  const Setting& setting = listener.setting;
  return setting.kind != Kind::kLamp && setting.kind != Kind::kObserver &&
         listener.inputs[kRear].fed() != listener.inputs[kSide].fed();
}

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
// Rivals can hold it still, though, and it falls later than the driver does.
bool Planner::HasFixedOrder() const {
  const auto depends_on_wire = [&](const Listener::Input& input) {
    return input.direct && (!rivals_.nodes.empty() || !reach_.Taps(input).empty());
  };
  return reach_.wires.size() <= 1 &&
         std::ranges::all_of(reach_.listeners, [&](const Listener& listener) {
           return HeedsOnlyItsInput(listener) &&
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
    const TorchLedger::Page page = TorchPage(netlist_.node(reach_.driver));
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
    const uint32_t slots = store_.Allocate(kAnalogVariants);
    std::fill_n(&store_[slots], kAnalogVariants, MakeSlot(0, kUntraced));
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
  memo_.Prepare(netlist_.node_count());
  const uint32_t context = KeepContext();
  contexts_[context]->owner = ++last_owner_;
  const auto count = static_cast<uint32_t>(rivals_.nodes.size());
  const bool analog = IsComparator(reach_.kind);
  const uint32_t slots = store_.Allocate(analog ? kAnalogVariants : 4);
  const ListSlot slot = MakeSlot(store_.Append({{context, last_owner_, count}}), kMemoised);
  store_.Append(rivals_.nodes);
  store_.Allocate(PaddedRivals(count) - count);
  if (!analog) return SetBinarySlots(slots, slot, slot, slot);
  std::fill_n(&store_[slots], kAnalogVariants, slot);
  SetSlots(slots, 0xff);
}

uint32_t Planner::KeepContext() {
  uint32_t& index = netlist_.part(reach_.driver).context;
  if (index == 0) {
    index = static_cast<uint32_t>(contexts_.size());
    contexts_.emplace_back();
  }
  contexts_[index] = std::make_unique<Context>(Context{reach_, rivals_, reach_.distances});
  contexts_[index]->distances.resize(rivals_.stride, Rivals::kOutOfRange);
  contexts_[index]->sources = rivals_.nodes;
  return index;
}

void Planner::ReadRivalsAt(std::span<const NodeId> leaders) {
  for (const std::unique_ptr<Context>& context : contexts_) {
    if (!context || context->owner == 0) continue;
    bool moved = false;
    for (size_t rival = 0; rival < context->sources.size(); ++rival) {
      const NodeId leader = leaders[context->rivals.nodes[rival]];
      moved |= std::exchange(context->sources[rival], leader) != leader;
    }
    const NodeId driver = context->reach.driver;
    if (!moved || !netlist_.part(driver).adopted) continue;
    const Node& node = netlist_.node(driver);
    const std::span slots(store_.words() + node.slots, node.variant_mask + 1);
    const auto slot = std::ranges::find(slots, kMemoised, CodeOf);
    if (slot == slots.end()) continue;
    std::ranges::copy(context->sources, &store_[PlaceOf(*slot) + kFirstRival]);
  }
}

StoredList Planner::TraceVariant(NodeId driver, const TickRule& rule) {
  ListTransition(contexts_[netlist_.part(driver).context]->reach, rule, nullptr);
  const ListSlot slot = store_.AddList(links_);
  store_[netlist_.node(driver).slots + rule.variant] = slot;
  return store_.ListAt(slot);
}

StoredList Planner::Recall(NodeId driver, uint32_t place, const TickRule& rule) {
  if (until_sample_ <= 0) {
    until_sample_ = limits_.recalls_a_sample;
    SeekProof(driver, place, rule);
  }
  const uint64_t outputs = GatherRivals(store_.words() + place, netlist_.outputs(), rule.variant);
  const uint32_t owner = store_[place + kOwner];
  Memo::Shortcut& shortcut = memo_.ShortcutFor(owner, outputs);
  if (shortcut.outputs == outputs && shortcut.owner == owner) return memo_.ListAt(shortcut.slot);
  until_sample_ -= kSlowRecallCost;
  Context& context = *contexts_[store_[place + kContext]];
  const ListSlot slot = RecallByLevels(context, rule);
  if (context.misses > limits_.misses * (outputs == kTooManyRivals ? 1 : kPatienceWithFewRivals)) {
    context.misses = -1;
    PlanOrderOnDemand(context.reach);
  }
  if (outputs != kTooManyRivals) shortcut = {outputs, owner, slot};
  return memo_.ListAt(slot);
}

StoredList Planner::RecallInOrder(NodeId driver, const TickRule& rule) {
  return memo_.ListAt(RecallByLevels(*contexts_[netlist_.part(driver).context], rule));
}

// For a comparator whose rivals keep making new floors: a level-free list, and
// two links that have Machine::CheckOrder look at what it booked.
void Planner::PlanOrderOnDemand(const Reach& reach) {
  const auto is_plain = [&](const Listener& listener) {
    return HeedsOnlyItsInput(listener) && !listener.setting.watched;
  };
  if (!IsComparator(reach.kind) || reach.listeners.size() > UINT8_MAX ||
      !std::ranges::all_of(reach.listeners, is_plain)) {
    return;
  }
  ListInAnyOrder(reach);
  const auto count = static_cast<uint8_t>(links_.size());
  links_.push_back({.node = kNoNode});
  links_.push_back({.node = reach.driver, .port = count});
  const uint32_t slots = store_.Allocate(1);
  const ListSlot list = store_.AddList(links_);
  store_[slots] = list;
  netlist_.node(reach.driver).slots = slots;
  netlist_.node(reach.driver).variant_mask = 0;
}

void Planner::SeekProof(NodeId driver, uint32_t place, const TickRule& rule) {
  Context& context = *contexts_[store_[place + kContext]];
  if (context.samples.size() <= rule.variant) context.samples.resize(rule.variant + 1);
  uint16_t& samples = context.samples[rule.variant];
  if (samples == kNoProof || !std::has_single_bit(++samples)) return;

  std::vector<uint16_t> levels;
  for (const NodeId rival : context.rivals.nodes) levels.push_back(netlist_.PossibleOutputs(rival));
  links_.clear();
  const Kind kind = context.reach.kind;
  if (kind == Kind::kRepeater && rule.variant == kRiseAndBook) links_.push_back(BookingOf(driver));
  const size_t most_floors = samples * limits_.floors_a_sample;
  const OrderProof::Result result =
      proof_.Attempt(context.reach, context.rivals, levels, rule, most_floors, links_);
  if (result != OrderProof::Result::kProved) {
    if (result == OrderProof::Result::kNoSingleOrder || most_floors >= kMostFloors) {
      samples = kNoProof;
    }
    return;
  }
  const ListSlot list = store_.AddList(links_);
  const uint32_t slots = netlist_.node(driver).slots;
  if (CodeOf(store_[slots + rule.variant]) == kMemoised) store_[slots + rule.variant] = list;
  if (kind == Kind::kTorch && rule.variant == kFall) store_[slots + kRiseAndBook] = list;
}

// The key is the level that the rivals give each wire, held between the driver's
// own two: a wire never goes below the one, and stands still at the other.
ListSlot Planner::RecallByLevels(Context& context, const TickRule& rule) {
  const Rivals& rivals = context.rivals;
  key_.resize(1 + rivals.stride / sizeof(uint64_t));
  key_[0] = uint64_t{context.owner} << 8 | rule.variant;
  auto* const floor = reinterpret_cast<uint8_t*>(&key_[1]);
  const uint8_t* const outputs = netlist_.outputs();
  active_.resize(rivals.nodes.size());
  size_t active = 0;
  for (uint32_t rival = 0; rival < rivals.nodes.size(); ++rival) {
    active_[active] = rival;
    active += outputs[context.sources[rival]] != 0 ? 1 : 0;
  }
  for (size_t first = 0; first < rivals.stride; first += sizeof(Bytes)) {
    const Bytes own = LoadBytes(&context.distances[first]);
    Bytes level = Reduced(Spread(std::min(rule.from, rule.to)), own);
    for (const uint32_t rival : std::span(active_).first(active)) {
      const Bytes losses = LoadBytes(&rivals.distances[rival * rivals.stride + first]);
      level = Max(level, Reduced(Spread(outputs[context.sources[rival]]), losses));
    }
    StoreBytes(floor + first, Min(level, Reduced(Spread(std::max(rule.from, rule.to)), own)));
  }
  if (const ListSlot slot = memo_.Find(key_); slot != 0) return slot;
  context.misses += context.misses >= 0 ? 1 : 0;
  ListTransition(context.reach, rule, floor);
  return memo_.Add(key_, links_);
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
