#include "engine/compiled/order_proof.h"

#include <algorithm>

namespace redstep::engine::REDSTEP_BUILD::compiled {

OrderProof::Result OrderProof::Attempt(const Reach& reach, const Rivals& rivals,
                                       std::span<const uint16_t> rival_levels, const TickRule& rule,
                                       size_t most_floors, std::vector<Link>& links) {
  reach_ = &reach;
  rule_ = rule;
  const auto has_both = [](const Listener& listener) {
    return listener.inputs[kRear].fed() && listener.inputs[kSide].fed();
  };
  if (2 * reach.listeners.size() > kMostSteps || std::ranges::any_of(reach.listeners, has_both)) {
    return Result::kNoSingleOrder;
  }
  if (!ListFloors(rivals, rival_levels, most_floors)) return Result::kTooManyFloors;
  earlier_.fill(0);
  taken_ = avoided_ = 0;
  for (const std::vector<uint8_t>& floor : floors_) {
    if (Seeded(Fault::kProofSkipsFloors) && floor != floors_.back()) continue;
    if (!Gather(floor.data())) return Result::kNoSingleOrder;
  }
  return AppendInOrder(links) ? Result::kProved : Result::kNoSingleOrder;
}

// Floors are held between the driver's own two levels, as the memo's keys are.
bool OrderProof::ListFloors(const Rivals& rivals, std::span<const uint16_t> rival_levels,
                            size_t most_floors) {
  const std::vector<uint8_t>& own = reach_->distances;
  const int low = std::min(rule_.from, rule_.to);
  const int high = std::max(rule_.from, rule_.to);
  std::vector<uint8_t> floor(own.size());
  for (size_t wire = 0; wire < own.size(); ++wire) floor[wire] = std::max(low - own[wire], 0);
  floors_.assign(1, floor);
  for (size_t rival = 0; rival < rivals.nodes.size(); ++rival) {
    const uint8_t* const distances = &rivals.distances[rival * rivals.stride];
    const size_t known = floors_.size();
    for (int level = 1; level <= 15; ++level) {
      if ((rival_levels[rival] >> level & 1) == 0) continue;
      for (size_t index = 0; index < known; ++index) {
        for (size_t wire = 0; wire < own.size(); ++wire) {
          const int given = std::min(level - distances[wire], high - own[wire]);
          floor[wire] = std::max<int>(floors_[index][wire], given);
        }
        if (std::ranges::find(floors_, floor) != floors_.end()) continue;
        if (floors_.size() == most_floors) return false;
        floors_.push_back(floor);
      }
    }
  }
  return true;
}

bool OrderProof::Gather(const uint8_t* floor) {
  const std::vector<Listener>& listeners = reach_->listeners;
  struct Taken {
    size_t step;
    uint64_t queues;
  };
  std::array<Taken, kMostSteps> order;
  size_t count = 0;
  Steps taken = 0;
  for (const Tracer::Sighting& sighting : tracer_.Trace(*reach_, rule_.from, rule_.to, floor)) {
    const bool changes = sighting.level != Tracer::kNoChange;
    const size_t step = 2 * sighting.listener + (changes ? 1 : 0);
    if ((taken >> step & 1) != 0) return false;
    const Setting& setting = listeners[sighting.listener].setting;
    const bool only_lights = setting.kind == Kind::kLamp && !setting.watched && sighting.level > 0;
    const uint64_t queues = only_lights ? 0 : QueuesOf(setting);
    for (const Taken& other : std::span(order).first(count)) {
      if ((other.queues & queues) != 0 || other.step / 2 == step / 2) {
        earlier_[step] |= Steps{1} << other.step;
      }
    }
    order[count++] = {step, queues};
    taken |= Steps{1} << step;
  }
  taken_ |= taken;

  for (size_t index = 0; index < listeners.size(); ++index) {
    const auto lit_by_floor = [&](Reach::Item tap) { return floor[tap] > 0; };
    const bool powered =
        std::ranges::any_of(reach_->Taps(listeners[index].inputs[kRear]), lit_by_floor);
    if (!powered) avoided_ |= ~taken & Steps{1} << 2 * index;
  }
  return (taken_ & avoided_) == 0;
}

bool OrderProof::AppendInOrder(std::vector<Link>& links) {
  const std::vector<Listener>& listeners = reach_->listeners;
  const auto input_of = [&](size_t step) -> const Listener::Input& {
    const Listener& listener = listeners[step / 2];
    return listener.inputs[listener.inputs[kSide].fed() ? kSide : kRear];
  };
  Steps left = taken_;
  for (size_t step = 1; step < 2 * listeners.size(); step += 2) {
    const Listener::Input& input = input_of(step);
    if (input.fed() &&
        input.WeightAt(rule_.from - input.distance) != input.WeightAt(rule_.to - input.distance)) {
      left |= Steps{1} << step;
    }
  }
  while (left != 0) {
    size_t step = 0;
    while (step < kMostSteps && ((left >> step & 1) == 0 || (earlier_[step] & left) != 0)) ++step;
    if (step == kMostSteps) return false;
    left &= ~(Steps{1} << step);
    const Listener::Input& input = input_of(step);
    links.push_back(step % 2 == 1 ? input.LinkFor(-input.distance, -input.distance)
                                  : input.LinkFor(-rule_.from, -rule_.to));
  }
  return true;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
