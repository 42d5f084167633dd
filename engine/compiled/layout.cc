// Layout by first use: nodes and their lists are put in the order in which they
// were seen to run, so that a large build's busy part fits the processor's caches
// and a wave of ticks reads memory in sequence. No result depends on a node's number.

#include <algorithm>
#include <utility>

#include "engine/compiled/machine.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {
namespace {

template <typename Vector>
void Permute(Vector& values, std::span<const NodeId> order) {
  Vector permuted;
  permuted.reserve(values.size() + values.size() / 8);
  for (const NodeId id : order) permuted.push_back(values[id]);
  values.swap(permuted);
}

}  // namespace

void Machine::TendLayout() {
  const size_t nodes = netlist_.node_count();
  if (!profiling_) {
    profiling_ = nodes >= limits_.layout_nodes;
    next_layout_ = compiled_ticks_ +
                   std::max<int64_t>(limits_.profile_ticks, limits_.profile_ticks_a_node * nodes);
    return;
  }
  has_run_.resize(nodes);
  for (NodeId id = 0; id < nodes; ++id) has_run_[id] |= netlist_.Follows(id) ? 1 : 0;
  LayOut();
  next_bundling_ = 0;
  next_layout_ = limits_.layout_growth * compiled_ticks_;
}

void Machine::ReverseLayout() {
  ClearLog();
  first_runs_.clear();
  for (size_t id = netlist_.node_count(); id-- > 0;) first_runs_.push_back(static_cast<NodeId>(id));
  has_run_.assign(netlist_.node_count(), 1);
  LayOut();
}

// A node that runs, then those that it notifies and that never run.
void Machine::LayOut() {
  Unbundle();
  const size_t nodes = netlist_.node_count();
  std::vector<NodeId> order = {kNoNode};
  std::vector<NodeId> numbers(nodes);
  const auto place = [&](NodeId id) {
    if (id == kNoNode || numbers[id] != kNoNode) return;
    numbers[id] = static_cast<NodeId>(order.size());
    order.push_back(id);
  };
  for (const NodeId id : first_runs_) {
    place(id);
    for (const NodeId listener : planner_.ListenersOf(id)) {
      if (has_run_[listener] == 0) place(listener);
    }
  }
  for (NodeId id = 0; id < nodes; ++id) place(id);

  netlist_.Renumber(order, numbers);
  planner_.Renumber(numbers);
  for (Agenda::Entry entry : agenda_.TakeAll()) {
    entry.node = numbers[entry.node];
    agenda_.Book(entry);
  }
  for (NodeId& id : runs_) id = numbers[id];
  profiling_ = false;
  first_runs_.clear();
  has_run_.clear();
}

void Machine::NoteFirstRuns(std::span<const NodeId> runs) {
  has_run_.resize(netlist_.node_count());
  for (const NodeId id : runs) {
    if (std::exchange(has_run_[id], 1) == 0) first_runs_.push_back(id);
  }
}

void Netlist::Renumber(std::span<const NodeId> order, std::span<const NodeId> numbers) {
  const auto renumbered = [&](Tag tag) {
    return IsWireTag(tag) ? tag : NodeTag(numbers[IdOf(tag)]);
  };
  std::vector<bool> stray(parts_.size());
  for (auto& [key, id] : strays_) {
    stray[id] = true;
    id = numbers[id];
  }
  for (NodeId& id : free_nodes_) id = numbers[id];
  for (NodeId id = 1; id < parts_.size(); ++id) {
    Part& part = parts_[id];
    if (part.cell != kNoCell && !stray[id]) tags_[part.cell] = NodeTag(numbers[id]);
    if (!part.adopted) continue;
    for (NodeId& funnel : part.funnels) {
      if (funnel != kNoNode) nodes_[funnel].slots = numbers[id];
      funnel = numbers[funnel];
    }
    for (uint32_t& tie : std::span(pool_).subspan(part.first_tie, part.tie_count)) {
      tie = MakeTie(renumbered(TagOfTie(tie)), RoleOfTie(tie));
    }
  }
  for (const Wire& wire : wires_) {
    if (!wire.adopted) continue;
    uint32_t* const lists = pool_.data() + wire.first;
    size_t index = wire.bounds[Wire::kFeeders];
    for (; index < wire.bounds[Wire::kNearby]; ++index) lists[index] = numbers[lists[index]];
    for (; index < wire.bounds.back(); ++index) lists[index] = renumbered(lists[index]);
  }
  ++version_;
  Permute(nodes_, order);
  Permute(parts_, order);
  Permute(outputs_, order);
}

const std::vector<NodeId>& Planner::ListenersOf(NodeId driver) {
  listeners_.clear();
  const Node& node = netlist_.node(driver);
  if (!netlist_.part(driver).adopted) return listeners_;
  if (const auto& context = contexts_[netlist_.part(driver).context]) {
    for (const Listener& listener : context->reach.listeners) listeners_.push_back(listener.node);
  } else if (const ListSlot slot = store_[node.slots + (kRise & node.variant_mask)];
             CodeOf(slot) <= kLongList) {
    const StoredList list = store_.ListAt(slot);
    for (uint32_t link = 0; link < list.count; ++link) listeners_.push_back(list.At(link).node());
  }
  return listeners_;
}

// After the netlist's.
void Planner::Renumber(std::span<const NodeId> numbers) {
  for (const std::unique_ptr<Context>& context : contexts_) {
    if (!context) continue;
    context->reach.driver = numbers[context->reach.driver];
    for (NodeId& rival : context->rivals.nodes) rival = numbers[rival];
    context->floor_plan = context->index = 0;
    for (Listener& listener : context->reach.listeners) {
      listener.node = numbers[listener.node];
      for (Listener::Input& input : listener.inputs) input.link = input.link.Renumbered(numbers);
    }
  }
  readers_.clear();
  if (!Seeded(Fault::kLayoutMissesMemo)) memo_.Renumber(numbers);
  const ListStore old = std::exchange(store_, ListStore());
  store_.Reserve(old.size());
  for (Node& node : std::span(netlist_.nodes(), netlist_.node_count())) {
    if (node.turn != Node::kNeverTicks && node.slots > ListStore::kSilentSlots) {
      MovePlan(old, numbers, node);
    }
  }
}

void Planner::MovePlan(const ListStore& old, std::span<const NodeId> numbers, Node& node) {
  const uint32_t slots = store_.Allocate(node.variant_mask + 1);
  // Slots that share a list are neighbours, and the longest comes last.
  uint32_t shared_from = 0;
  uint32_t shared_to = 0;
  for (int variant = node.variant_mask; variant >= 0; --variant) {
    ListSlot slot = old.words()[node.slots + variant];
    const uint32_t code = CodeOf(slot);
    if (code == 0) {
      slot = MakeSlot(slots, 0);
    } else if (code == kIndexed || code == kMemoised) {
      slot = MakeSlot(0, kUntraced);
    } else if (code <= kLongList) {
      if (std::exchange(shared_from, PlaceOf(slot)) != PlaceOf(slot)) {
        shared_to = PlaceOf(store_.AddList(old.ListAt(slot)));
        store_.Renumber(MakeSlot(shared_to, code), numbers);
      }
      slot = MakeSlot(shared_to, code);
    }
    store_[slots + variant] = slot;
  }
  node.slots = slots;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
