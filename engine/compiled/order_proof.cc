#include "engine/compiled/order_proof.h"

#include <algorithm>
#include <bit>

namespace redstep::engine::REDSTEP_BUILD::compiled {

OrderProof::Result OrderProof::Attempt(const Reach& reach, const Rivals& rivals,
                                       std::span<const uint16_t> rival_levels, const TickRule& rule,
                                       size_t most_floors, std::vector<Link>& links) {
  reach_ = &reach;
  rule_ = rule;
  if (2 * reach.listeners.size() > kMostSteps ||
      std::ranges::any_of(reach.listeners, &Listener::IsFedTwice)) {
    return Result::kNoSingleOrder;
  }
  if (!ListFloors(rivals, rival_levels, most_floors)) return Result::kTooManyFloors;
  earlier_.fill(0);
  taken_ = avoided_ = 0;
  const size_t rows = rivals.stride / sizeof(Bytes);
  for (size_t first = 0; first < floors_.size(); first += rows) {
    if (Seeded(Fault::kProofSkipsFloors) && first + rows != floors_.size()) continue;
    if (!Gather(reinterpret_cast<const uint8_t*>(&floors_[first]))) return Result::kNoSingleOrder;
  }
  return AppendInOrder(links) ? Result::kProved : Result::kNoSingleOrder;
}

// Floors are held between the driver's own two levels, as the memo's keys are.
bool OrderProof::ListFloors(const Rivals& rivals, std::span<const uint16_t> rival_levels,
                            size_t most_floors) {
  const size_t rows = rivals.stride / sizeof(Bytes);
  own_ = reach_->distances;
  own_.resize(rivals.stride, Rivals::kOutOfRange);
  const auto own_level = [&](int level, size_t row) {
    return Reduced(Spread(level), LoadBytes(&own_[row * sizeof(Bytes)]));
  };
  const int high = std::max(rule_.from(), rule_.to());
  floors_.clear();
  for (size_t row = 0; row < rows; ++row) {
    floors_.push_back(own_level(std::min(rule_.from(), rule_.to()), row));
  }
  for (size_t rival = 0; rival < rivals.nodes.size(); ++rival) {
    const uint8_t* const distances = &rivals.distances[rival * rivals.stride];
    const size_t known = floors_.size();
    for (unsigned levels = rival_levels[rival] & ~1U; levels != 0; levels &= levels - 1) {
      const Bytes level = Spread(std::countr_zero(levels));
      for (size_t first = 0; first < known; first += rows) {
        for (size_t row = 0; row < rows; ++row) {
          const Bytes given = Reduced(level, LoadBytes(distances + row * sizeof(Bytes)));
          floors_.push_back(Max(floors_[first + row], Min(given, own_level(high, row))));
        }
        if (RepeatsEarlierFloor(rows)) floors_.resize(floors_.size() - rows);
        if (floors_.size() > most_floors * rows) return false;
      }
    }
  }
  return true;
}

bool OrderProof::RepeatsEarlierFloor(size_t rows) const {
  const std::span last = std::span(floors_).last(rows);
  for (const Bytes* floor = floors_.data(); floor != last.data(); floor += rows) {
    if (AreEqual(*floor, last[0]) && std::ranges::equal(std::span(floor, rows), last, AreEqual))
      return true;
  }
  return false;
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
  for (const Tracer::Sighting& sighting : tracer_.Trace(*reach_, rule_.from(), rule_.to(), floor)) {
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
    if (input.fed() && input.WeightAt(rule_.from() - input.distance) !=
                           input.WeightAt(rule_.to() - input.distance)) {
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
                                  : input.LinkFor(-rule_.from(), -rule_.to()));
  }
  return true;
}

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
