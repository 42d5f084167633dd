// The planner's work as drivers run: tracing, recalling, and seeking what would spare both.

#include "engine/compiled/recall.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/compiled/planner.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

constexpr size_t kMostFloors = 512;
constexpr size_t kFewRivals = 14;
constexpr int kPatienceWithFewRivals = 128;  // Their floors soon stop being new.
constexpr uint16_t kNoProof = 0xffff;

}  // namespace

void Planner::Trace(NodeId driver, const TickRule& rule) {
  Context& context = ContextOf(driver);
  const Node& node = netlist_.node(driver);
  if (context.rivals.nodes.empty()) {
    ListTransition(context.reach, rule, nullptr);
    const ListSlot list = store_.AddList(links_);
    store_[node.slots + rule.variant] = list;
    return;
  }
  const auto is_binary = [&](NodeId id) { return !netlist_.IsAnalog(id); };
  const std::vector<NodeId>& rivals = context.rivals.nodes;
  ListSlot slot = 0;
  if (is_binary(driver) && rivals.size() <= kRivalsAtOnce &&
      std::ranges::all_of(rivals, is_binary)) {
    const size_t slots = RivalIndex::kVariants << rivals.size();
    context.index = store_.Allocate(kRivalsAtOnce + slots);
    std::fill_n(&store_[context.index + kRivalsAtOnce], slots, MakeSlot(0, kUntraced));
    slot = MakeSlot(context.index, kIndexed);
  }
  AddFloorPlan(driver);
  if (slot == 0) slot = MakeSlot(context.floor_plan, kMemoised);
  const auto is_untraced = [](ListSlot old) { return CodeOf(old) == kUntraced; };
  std::ranges::replace_if(std::span(&store_[node.slots], node.variant_mask + 1), is_untraced, slot);
}

void Planner::AddFloorPlan(NodeId driver) {
  Context& context = ContextOf(driver);
  const Rivals& rivals = context.rivals;
  const auto count =
      static_cast<uint32_t>((rivals.nodes.size() + kRivalsAtOnce - 1) & -kRivalsAtOnce);
  const auto rows = static_cast<uint32_t>(rivals.stride / sizeof(Bytes));
  context.floor_plan = store_.Append({{context.owner, count, rows}});
  store_.Allocate(count);
  std::vector<uint8_t> own = context.reach.distances;
  own.resize(rivals.stride, Rivals::kOutOfRange);
  const auto add_row = [&](const uint8_t& first) {
    store_.AppendBytes(std::as_bytes(std::span(&first, sizeof(Bytes))));
  };
  for (size_t first = 0; first < rivals.stride; first += sizeof(Bytes)) {
    add_row(own[first]);
    for (size_t rival = 0; rival < rivals.nodes.size(); ++rival) {
      add_row(rivals.distances[rival * rivals.stride + first]);
    }
    store_.Allocate((count - rivals.nodes.size()) * FloorPlan::kRowWords);
  }
  key_.resize(std::max<size_t>(key_.size(), 1 + size_t{rows} * FloorPlan::kKeyWordsARow));
  ReadRivalsAtLeaders(netlist_.part(driver).context);
}

void Planner::ReadRivalsAtLeaders() {
  for (uint32_t index = 0; index < contexts_.size(); ++index) ReadRivalsAtLeaders(index);
}

void Planner::ReadRivalsAgain(NodeId former_leader) {
  if (auto readers = readers_.extract(former_leader)) {
    for (const uint32_t index : readers.mapped()) ReadRivalsAtLeaders(index);
  }
}

void Planner::ReadRivalsAtLeaders(uint32_t index) {
  const Context* const context = contexts_[index].get();
  if (context == nullptr || context->floor_plan == 0) return;
  for (uint32_t rival = 0; rival < context->rivals.nodes.size(); ++rival) {
    const NodeId id = context->rivals.nodes[rival];
    const NodeId leader = netlist_.LeaderOf(id);
    const NodeId before =
        std::exchange(store_[context->floor_plan + FloorPlan::kFirstRival + rival], leader);
    if (context->index != 0) store_[context->index + rival] = leader;
    if (leader != id && leader != before) readers_[leader].push_back(index);
  }
}

StoredList Planner::Recall(NodeId driver, const TickRule& rule) {
  Context& context = ContextOf(driver);
  if (until_sample_ <= 0) {
    until_sample_ = limits_.recalls_a_sample;
    SeekProof(context, rule);
  }
  if (context.index != 0) {
    const uint32_t place = context.index + RivalIndex::SlotAt(store_.words() + context.index,
                                                              netlist_.outputs(), rule.variant);
    if (CodeOf(store_[place]) == kUntraced) {
      const ListSlot list = store_.AddList(RecallInOrder(driver, rule));
      store_[place] = list;
    }
    return store_.ListAt(store_[place]);
  }
  const StoredList list = RecallInOrder(driver, rule);
  const bool has_few_rivals = context.rivals.nodes.size() <= kFewRivals;
  if (context.misses > limits_.misses * (has_few_rivals ? kPatienceWithFewRivals : 1)) {
    context.misses = -1;
    PlanOrderOnDemand(context.reach);
  }
  return list;
}

StoredList Planner::RecallInOrder(NodeId driver, const TickRule& rule) {
  Context& context = ContextOf(driver);
  if (context.floor_plan == 0) AddFloorPlan(driver);
  const std::span<const uint64_t> key =
      FloorPlan::KeyOf(store_.words() + context.floor_plan, netlist_.outputs(), rule, key_.data());
  ListSlot slot = memo_.Find(key);
  if (slot == 0) {
    context.misses += context.misses >= 0 ? 1 : 0;
    ListTransition(context.reach, rule, reinterpret_cast<const uint8_t*>(key.data() + 1));
    slot = memo_.Add(key, links_);
  }
  return memo_.ListAt(slot);
}

// For a comparator whose rivals keep making new floors: a level-free list, after
// a link that has the machine look at what it booked.
void Planner::PlanOrderOnDemand(const Reach& reach) {
  const auto is_plain = [&](const Listener& listener) {
    return listener.HeedsOnlyItsInput() && !listener.setting.watched;
  };
  if (!IsComparator(reach.kind) || !std::ranges::all_of(reach.listeners, is_plain)) return;
  ListInAnyOrder(reach);
  links_.insert(links_.begin(), OrderCheckOf(static_cast<uint32_t>(links_.size())));
  const uint32_t slots = store_.Allocate(1);
  const ListSlot list = store_.AddList(links_);
  store_[slots] = list;
  netlist_.node(reach.driver).slots = slots;
  netlist_.node(reach.driver).variant_mask = 0;
}

void Planner::SeekProof(Context& context, const TickRule& rule) {
  if (context.samples.size() <= rule.variant) context.samples.resize(rule.variant + 1);
  uint16_t& samples = context.samples[rule.variant];
  if (samples == kNoProof || !std::has_single_bit(++samples)) return;
  const size_t most_floors = size_t{samples} * limits_.floors_a_sample;
  // Nearly every rival makes a floor of its own.
  if (most_floors < std::min(context.rivals.nodes.size(), kMostFloors)) return;

  std::vector<uint16_t> levels;
  for (const NodeId rival : context.rivals.nodes) levels.push_back(netlist_.PossibleOutputs(rival));
  links_.clear();
  const OrderProof::Result result =
      proof_.Attempt(context.reach, context.rivals, levels, rule, most_floors, links_);
  if (result != OrderProof::Result::kProved) {
    if (result == OrderProof::Result::kNoSingleOrder || most_floors >= kMostFloors) {
      samples = kNoProof;
    }
    return;
  }
  const NodeId driver = context.reach.driver;
  const Kind kind = context.reach.kind;
  const uint32_t slots = netlist_.node(driver).slots;
  if (IsComparator(kind)) {
    const ListSlot list = store_.AddList(links_);
    store_[slots + rule.variant] = list;
  } else if (rule.variant == kFall) {
    store_.SetFall(slots, kind, store_.AddList(links_));
  } else {
    store_.SetRise(slots, driver, kind, links_);
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
