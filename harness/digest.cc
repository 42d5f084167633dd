#include "harness/digest.h"

#include <vector>

namespace redstep {
namespace {

// FNV-1a on whole numbers, with a shift so that high bits reach low ones.
class Hasher {
 public:
  uint64_t value() const { return value_; }

  template <typename... Values>
  void AddAll(const Values&... values) {
    (Add(values), ...);
  }

 private:
  void Add(int64_t number) {
    value_ = (value_ ^ static_cast<uint64_t>(number)) * 0x100000001b3;
    value_ ^= value_ >> 29;
  }
  void Add(Pos pos) { AddAll(pos.x, pos.y, pos.z); }
  void Add(const Cell& cell) { AddAll(cell.pos, cell.state.id()); }
  void Add(const ItemStack& stack) { AddAll(stack.slot, stack.item.id, stack.count); }
  void Add(const CellData& cell) {
    AddAll(cell.pos, cell.data.output, cell.data.items, cell.data.cooldown,
           cell.data.moving.has_value());
    if (const auto& moving = cell.data.moving) {
      AddAll(moving->carried.id(), Index(moving->facing), moving->extending, moving->source,
             moving->progress);
    }
  }
  void Add(const PendingTick& tick) { AddAll(tick.pos, tick.block.id, tick.delay, tick.priority); }
  void Add(const TorchRecord& record) { AddAll(record.pos, record.age); }
  void Add(const BlockEvent& event) { AddAll(event.pos, event.block.id, event.type, event.data); }
  void Add(const ItemFrame& frame) {
    AddAll(frame.pos, Index(frame.facing), frame.rotation.value_or(-1));
  }
  void Add(const Occupants& occupants) { AddAll(occupants.pos, occupants.living, occupants.items); }
  template <typename Element>
  void Add(const std::vector<Element>& elements) {
    Add(std::ssize(elements));
    for (const Element& element : elements) Add(element);
  }

  uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace

uint64_t Digest(std::string_view text) {
  Hasher hasher;
  for (const char byte : text) hasher.AddAll(static_cast<unsigned char>(byte));
  return hasher.value();
}

uint64_t Digest(const Snapshot& snapshot) {
  const Activity& activity = snapshot.activity;
  Hasher hasher;
  hasher.AddAll(snapshot.blocks, snapshot.data, activity.pending, activity.torch_history,
                activity.events, activity.random_state, snapshot.tick_order, snapshot.frames,
                snapshot.occupants);
  return hasher.value();
}

}  // namespace redstep
