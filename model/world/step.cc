#include "model/world/step.h"

#include <array>

namespace redstep {
namespace {

int64_t TicksOf(const Step& step) {
  if (const auto* wait = std::get_if<Wait>(&step)) return wait->ticks;
  if (const auto* repeat = std::get_if<Repeat>(&step))
    return repeat->times * TotalTicks(repeat->steps);
  return 0;
}

// Appends the steps that fit in `ticks`, keeping repeats rolled up. Returns the
// ticks left over.
int64_t AppendWithin(const Steps& steps, int64_t ticks, Steps& kept) {
  for (const Step& step : steps) {
    const int64_t length = TicksOf(step);
    if (length <= ticks) {
      kept.push_back(step);
      ticks -= length;
      continue;
    }
    const auto* repeat = std::get_if<Repeat>(&step);
    if (repeat == nullptr) return ticks;
    const int64_t round = length / repeat->times;
    if (ticks >= round) kept.emplace_back(Repeat{ticks / round, repeat->steps});
    return AppendWithin(repeat->steps, ticks % round, kept);
  }
  return ticks;
}

}  // namespace

bool operator==(const Repeat& a, const Repeat& b) {
  return a.times == b.times && a.steps == b.steps;
}

std::string_view Name(EditKind kind) {
  constexpr std::array<std::string_view, kEditKindCount> kNames = {
      "use", "set", "place", "break", "update", "stand", "fill", "frame"};
  return kNames[static_cast<int>(kind)];
}

const BlockSpec* WrittenBy(const Edit& edit) {
  if (const auto* set = std::get_if<SetEdit>(&edit.action)) return &set->spec;
  if (const auto* place = std::get_if<PlaceEdit>(&edit.action)) return &place->spec;
  return nullptr;
}

int64_t TotalTicks(const Steps& steps) {
  int64_t total = 0;
  for (const Step& step : steps) total += TicksOf(step);
  return total;
}

Steps StepsUntil(const Steps& steps, Moment moment) {
  Steps kept;
  int64_t tick = 0;
  ForEachStep(steps, [&](const Step& step) {
    if (std::ssize(kept) == moment.step) return false;
    const int64_t ticks = TicksOf(step);
    kept.push_back(tick + ticks > moment.tick ? Step(Wait{moment.tick - tick}) : step);
    tick += ticks;
    return true;
  });
  return kept;
}

Steps StepsAfter(const Steps& steps, Moment moment) {
  Steps kept;
  Moment now;
  ForEachStep(steps, [&](const Step& step) {
    now = {now.step + 1, now.tick + TicksOf(step)};
    if (now.step > moment.step) {
      kept.push_back(step);
    } else if (now.tick > moment.tick) {
      kept.emplace_back(Wait{now.tick - moment.tick});
    }
    return true;
  });
  return kept;
}

Steps WithTotalTicks(const Steps& steps, int64_t ticks) {
  Steps kept;
  const int64_t left = AppendWithin(steps, ticks, kept);
  if (left > 0) kept.emplace_back(Wait{left});
  return kept;
}

}  // namespace redstep
