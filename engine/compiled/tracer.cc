#include "engine/compiled/tracer.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace redstep::engine::REDSTEP_BUILD::compiled {

const std::vector<Tracer::Sighting>& Tracer::Trace(const Reach& reach, int from, int to,
                                                   const uint8_t* floor) {
  reach_ = &reach;
  from_ = from;
  to_ = to;
  sightings_.clear();
  watches_.clear();
  levels_.resize(reach.wires.size());
  bases_.resize(reach.wires.size());
  for (size_t wire = 0; wire < reach.wires.size(); ++wire) {
    const int others = floor != nullptr ? floor[wire] : 0;
    levels_[wire] = std::max(others, from - reach.distances[wire]);
    bases_[wire] = std::max(others, reach.distances[wire] == 0 ? to : 0);
  }
  progress_.resize(reach.listeners.size());
  for (size_t index = 0; index < reach.listeners.size(); ++index) {
    const Listener& listener = reach.listeners[index];
    progress_[index] = {.last = {-1, -1}};
    for (const Port port : kPorts) {
      progress_[index].seen[port] = LevelSeen(listener.inputs[port], from);
    }
    const bool is_analog = listener.inputs[kRear].link.scale() == Scale::kAnalog;
    if (is_analog && listener.IsFedTwice()) BeginWatch(index);
  }

  // A comparator that subtracts notifies nobody of an unchanged output (CMP-5).
  if (from == to && reach.kind != Kind::kCompare) return sightings_;
  Reach::Item unmet = 0;
  if ((from == 0) == (to == 0)) unmet |= Reach::kOnFlip;
  if (from != 0) unmet |= Reach::kOnRise;
  for (const Reach::Item item : reach.Script()) {
    if ((item & unmet) == 0) Notify(item & ~(Reach::kOnFlip | Reach::kOnRise));
  }
  // The stages that decided nothing come last, as one.
  for (size_t index = 0; !watches_.empty() && index < progress_.size(); ++index) {
    if (progress_[index].watch != kUnwatched) Sight(index);
  }
  return sightings_;
}

inline void Tracer::Notify(Reach::Item item) {
  if (item < levels_.size()) {
    UpdateWire(item);
  } else if (const size_t index = item - levels_.size();
             progress_[index].watch == kUnwatched || Decides(index)) {
    Sight(index);
  }
}

// DEF-1. A wire makes its requests last, so UPD-4's stack is this recursion.
void Tracer::UpdateWire(size_t wire) {
  int target = bases_[wire];
  for (const Reach::Item from : reach_->From(wire)) target = std::max(target, levels_[from] - 1);
  if (target == levels_[wire]) return;
  levels_[wire] = target;
  for (const Reach::Item item : reach_->Audience(wire)) Notify(item);
}

int Tracer::LevelSeen(const Listener::Input& input, int driver_level) const {
  int level = input.direct ? driver_level : 0;
  for (const Reach::Item tap : reach_->Taps(input)) level = std::max<int>(level, levels_[tap]);
  return level;
}

// Deciding stages: of the notifications to a comparator that is fed at both inputs, only
// one that can be the first to find it at odds with them can make it book (CMP-3). That
// is worked out for all that its other drivers can give.
bool Tracer::Decides(size_t index) {
  const Listener& listener = reach_->listeners[index];
  Watch& watch = watches_[progress_[index].watch];
  const std::array<int, 2> seen = {LevelSeen(listener.inputs[kRear], to_),
                                   LevelSeen(listener.inputs[kSide], to_)};
  if (std::exchange(watch.last, seen) == seen) return false;
  const bool subtracts =
      listener.setting.kind == Kind::kSubtract && !Seeded(Fault::kStageIgnoresMode);
  Bytes decided{};
  for (unsigned sides = listener.others[kSide]; sides != 0; sides &= sides - 1) {
    const int others = std::countr_zero(sides);
    const auto wanted = [&](const std::array<int, 2>& levels) {
      const Bytes rear = Max(kEveryLevel, Spread(levels[kRear]));
      const Bytes side = Spread(std::max(levels[kSide], others));
      return subtracts ? Reduced(rear, side) : (side > rear ? Bytes{} : rear);
    };
    const Bytes differs = wanted(seen) != wanted(watch.first) ? watch.undecided[others] : Bytes{};
    watch.undecided[others] ^= differs;
    decided |= differs;
  }
  return !AreEqual(decided, Bytes{});
}

void Tracer::BeginWatch(size_t index) {
  const Listener& listener = reach_->listeners[index];
  Progress& progress = progress_[index];
  progress.watch = static_cast<int32_t>(watches_.size());
  Watch& watch = watches_.emplace_back();
  watch.first = watch.last = {progress.seen[kRear], progress.seen[kSide]};
  Bytes possible{};
  for (int level = 0; level <= 15; ++level) possible[level] = listener.others[kRear] >> level & 1;
  watch.undecided.fill(possible);
}

void Tracer::Sight(size_t index) {
  const Listener& listener = reach_->listeners[index];
  Progress& progress = progress_[index];
  const auto add = [&](Port port, int level) {
    sightings_.push_back({static_cast<uint16_t>(index), port, static_cast<int8_t>(level)});
  };
  const bool is_first = !std::exchange(progress.notified, true);
  const bool has_both = listener.IsFedTwice();
  bool changed = false;
  for (const Port port : kPorts) {
    const Listener::Input& input = listener.inputs[port];
    if (!input.fed()) continue;
    const int level = LevelSeen(input, to_);
    const int before = std::exchange(progress.seen[port], level);
    if (input.WeightAt(level) == input.WeightAt(before)) continue;
    int32_t& last = progress.last[port];
    if (last >= 0 && (!has_both || Seeded(Fault::kMergeIgnoresLink))) {
      // Merged stages: with one input changing, and in one direction, a listener
      // that would book at any stage also books when given the last. Only its
      // place among those that book in the same queue is at stake.
      if (!CanDecide(listener, port, before, level)) continue;
      if (!IsContested(index, last)) {
        sightings_[last].level = static_cast<int8_t>(level);
        continue;
      }
    }
    if (changed) sightings_.back().silent = true;
    changed = true;
    last = static_cast<int32_t>(sightings_.size());
    add(port, level);
  }

  const Kind kind = listener.setting.kind;
  const bool may_be_unpowered =
      kind == Kind::kLamp && progress.seen[kRear] == 0 && !Seeded(Fault::kIdleLampUnlinked);
  if (is_first && !changed && (may_be_unpowered || kind == Kind::kObserver)) add(kRear, kNoChange);
}

// Whether a later stage of an input's change can be the first at which a
// comparator disagrees with its inputs (CMP-3).
bool Tracer::CanDecide(const Listener& listener, Port port, int before, int level) const {
  if (level > before) return true;
  // A falling rear changes the result at once or never.
  if (port == kRear) return false;
  // A falling side matters where it passes a level that the rear can have.
  const int lowest = listener.setting.kind == Kind::kSubtract ? level + 1 : level;
  return (listener.rear_levels >> lowest & ((1U << (before - level)) - 1)) != 0;
}

bool Tracer::IsContested(size_t listener, int32_t since) const {
  if (Seeded(Fault::kMergeIgnoresState)) return false;
  const uint64_t queues = QueuesOf(reach_->listeners[listener].setting);
  return std::any_of(sightings_.begin() + since + 1, sightings_.end(), [&](const Sighting& other) {
    return (QueuesOf(reach_->listeners[other.listener].setting) & queues) != 0;
  });
}

void Tracer::AppendLinks(std::vector<Link>& links) {
  const auto add = [&](const Listener::Input& input, int from, int to) {
    links.push_back(input.LinkFor(from - from_, to - to_));
  };
  // From here on, `seen` is the driver's share in each histogram.
  for (size_t index = 0; index < progress_.size(); ++index) {
    for (const Port port : kPorts) {
      const int distance = reach_->listeners[index].inputs[port].distance;
      progress_[index].seen[port] = std::max(from_ - distance, 0);
    }
  }
  for (size_t place = 0; place < sightings_.size(); ++place) {
    const Sighting& sighting = sightings_[place];
    const Listener::Input& input = reach_->listeners[sighting.listener].inputs[sighting.port];
    Progress& progress = progress_[sighting.listener];
    if (sighting.level == kNoChange) {
      add(input, 0, 0);
      continue;
    }
    const bool is_last = std::cmp_equal(progress.last[sighting.port], place);
    const int level = is_last ? std::max(to_ - input.distance, 0) : sighting.level;
    add(input, std::exchange(progress.seen[sighting.port], level), level);
    if (sighting.silent || (place > 0 && sightings_[place - 1].silent)) {
      links.back().change |= Link::kPaired;
    }
  }
  // Inputs at which a stronger source hides the change still count it.
  for (size_t index = 0; index < progress_.size(); ++index) {
    for (const Port port : kPorts) {
      const Listener::Input& input = reach_->listeners[index].inputs[port];
      const int share = progress_[index].seen[port];
      const int level = std::max(to_ - input.distance, 0);
      if (input.WeightAt(share) != input.WeightAt(level)) {
        add(input, share, level);
      }
    }
  }
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
