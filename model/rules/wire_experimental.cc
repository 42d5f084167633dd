// The experimental controller (EXP).

#include <algorithm>
#include <bit>
#include <deque>
#include <vector>

#include "model/rules/power.h"
#include "model/rules/wire.h"

namespace redstep::rules {
namespace {

Orientation TurnedIfHorizontal(Orientation orientation, Dir dir) {
  return IsHorizontal(dir) ? orientation.WithFront(dir) : orientation;
}

// EXP-1.
class ControllerRun {
 public:
  ControllerRun(World& world, Block wire) : world_(world), wire_(wire) {}

  // EXP-3.
  void Start(Pos pos, Orientation orientation) {
    const BlockState state = world_.At(pos);
    world_.Note(Rule::kExp3, Situation(orientation.front, Bits(state.Is(Family::kWire))));
    if (state.Is(Family::kWire)) {
      Enqueue(Enter(pos, state.Get(Property::kPower), orientation), off_queue_);
    } else {
      Spread(pos, 0, orientation, /*falling=*/true);
    }
  }

  // EXP-4.
  void DrainOffQueue() {
    while (!off_queue_.entries.empty()) {
      Entry& entry = Dequeue(off_queue_);
      const int outside = Input(world_, entry.pos, Wires::kIgnored);
      const int target = std::max(outside, FromWires(entry.pos));
      const bool falling = target < entry.level;
      world_.Note(Rule::kExp4, Bits(falling, outside > 0, target > 0, target == entry.level));
      if (falling && outside > 0) Enqueue(entry, on_queue_);
      entry.level = falling ? 0 : target;
      Spread(entry.pos, entry.level, entry.orientation, falling);
    }
  }

  // EXP-5.
  void DrainOnQueue() {
    while (!on_queue_.entries.empty()) {
      Entry& entry = Dequeue(on_queue_);
      const int outside = Input(world_, entry.pos, Wires::kIgnored);
      const int target = std::max(outside, FromWires(entry.pos));
      world_.Note(Rule::kExp5, Bits(outside > 0, target == outside, entry.level > 0));
      if (target < entry.level) return Crash(entry.pos, "a wire being turned on lost power");
      entry.level = target;
      Spread(entry.pos, target, entry.orientation, /*falling=*/false);
    }
  }

  // EXP-8.
  void WriteBack(bool placement) {
    for (Entry& entry : table_) {
      const BlockState state = world_.At(entry.pos);
      entry.written = state.Is(Family::kWire) && state.Get(Property::kPower) != entry.level;
      const bool is_placed_wire = placement && &entry == &table_.front();
      world_.Note(Rule::kExp8, Bits(entry.written, is_placed_wire) +
                                   4 * static_cast<int>(std::bit_width(table_.size())));
      if (!entry.written) continue;
      world_.Set(Rule::kExp8, entry.pos, state.With(Property::kPower, entry.level),
                 is_placed_wire ? 2 : 130);
      entry.write = world_.recorder.Sender();
    }
  }

  // EXP-9.
  void SendUpdates() {
    for (const Entry& entry : table_) {
      if (!entry.written) continue;
      const BlockState state = world_.At(entry.pos);
      if (!state.Is(Family::kWire)) return Crash(entry.pos, "a wire went before its updates did");
      world_.recorder.Blame(entry.write);
      for (const Dir dir : entry.orientation.Sequence()) {
        if (dir == Dir::kDown || (dir != Dir::kUp && IsConnected(state, dir))) {
          UpdateTowards(entry, dir);
        }
      }
    }
  }

 private:
  struct Entry {
    Pos pos;
    Orientation orientation;
    int level = 0;
    bool in_off_queue = false;
    bool in_on_queue = false;
    bool written = false;
    CauseId write = kNoCause;
  };
  struct WireQueue {
    bool Entry::* is_member;
    std::deque<Entry*> entries;
  };

  Entry& Enter(Pos pos, int level, Orientation orientation) {
    Entry*& entry = by_pos_[pos];
    if (entry == nullptr) entry = &table_.emplace_back(Entry{pos, orientation, level});
    return *entry;
  }

  static void Enqueue(Entry& entry, WireQueue& queue) {
    if (entry.*queue.is_member) return;
    entry.*queue.is_member = true;
    queue.entries.push_back(&entry);
  }

  static Entry& Dequeue(WireQueue& queue) {
    Entry& entry = *queue.entries.front();
    queue.entries.pop_front();
    entry.*queue.is_member = false;
    return entry;
  }

  int Level(Pos pos, BlockState wire) const {
    const auto found = by_pos_.find(pos);
    return found != by_pos_.end() ? found->second->level : wire.Get(Property::kPower);
  }

  int FromWires(Pos pos) const {
    return FromWire(world_, pos, [&](Pos cell, BlockState wire) { return Level(cell, wire); });
  }

  // EXP-6.
  void Spread(Pos pos, int power, Orientation orientation, bool falling) {
    const std::array<Dir, 6> sequence = orientation.Sequence();
    for (const int rise : {0, -1, 1}) {
      for (const Dir dir : sequence) {
        if (!IsHorizontal(dir)) continue;
        if (rise == -1 && world_.IsConductor(pos + dir)) continue;
        if (rise == 1 && world_.IsConductor(pos + Dir::kUp)) continue;
        Offer(pos + dir + Pos{0, rise, 0}, power, orientation.WithFront(dir), falling, rise);
      }
    }
  }

  // EXP-7.
  void Offer(Pos pos, int power, Orientation orientation, bool falling, int rise) {
    const BlockState state = world_.At(pos);
    if (!state.Is(Family::kWire)) return;
    const int level = Level(pos, state);
    const bool raises = level < power - 1;
    if (!raises && !(falling && level > power)) return;
    world_.Note(Rule::kExp7,
                Situation(orientation.front, Bits(raises, by_pos_.contains(pos)) + 4 * (rise + 1)));
    Enqueue(Enter(pos, level, orientation), raises ? on_queue_ : off_queue_);
  }

  void UpdateTowards(const Entry& entry, Dir dir) {
    const Pos target = entry.pos + dir;
    const Orientation turned = TurnedIfHorizontal(entry.orientation, dir);
    const BlockState state = world_.At(target);
    world_.Note(Rule::kExp9, Situation(dir, Situation(entry.orientation.front,
                                                      Bits(state.Is(Trait::kConductor)))));
    world_.UpdateAs(Rule::kExp9, target, state, {wire_, turned});
    if (!state.Is(Trait::kConductor)) return;
    for (const Dir onward : turned.Sequence()) {
      if (onward == Opposite(dir)) continue;
      world_.Update(Rule::kExp9, target + onward, {wire_, TurnedIfHorizontal(turned, onward)});
    }
  }

  // EXP-10.
  void Crash(Pos pos, std::string_view reason) {
    world_.Note(Rule::kExp10);
    world_.Halt(Stop::Kind::kGameCrash, pos, wire_, reason);
  }

  World& world_;
  Block wire_;
  std::deque<Entry> table_;
  absl::flat_hash_map<Pos, Entry*, PosHash> by_pos_;
  WireQueue off_queue_ = {&Entry::in_off_queue};
  WireQueue on_queue_ = {&Entry::in_on_queue};
};

}  // namespace

void RunExperimentalController(World& world, Pos pos, Block wire, MaybeOrientation received,
                               bool placement) {
  // EXP-2.
  const Orientation given =
      received ? *received : Orientation::Numbered(world.random.Draw(Orientation::kCount));
  world.Note(Rule::kExp2, Situation(given.front, Situation(given.up, Bits(received.has_value()))));

  ControllerRun run(world, wire);
  run.Start(pos, given.WithUp(Dir::kUp).Left());
  run.DrainOffQueue();
  run.DrainOnQueue();
  run.WriteBack(placement);
  run.SendUpdates();
}

}  // namespace redstep::rules
