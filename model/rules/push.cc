#include "model/rules/push.h"

#include <algorithm>
#include <utility>

#include "model/rules/behaviour.h"

namespace redstep::rules {
namespace {

constexpr int kPushLimit = 12;

// PUSH-4.
bool IsSticky(BlockState state) { return state.Is(Family::kSlime) || state.Is(Family::kHoney); }

bool Cling(BlockState a, BlockState b) {
  return IsSticky(a) && IsSticky(b) ? a.family() == b.family() : IsSticky(a) || IsSticky(b);
}

// Each step returns false if the whole push fails.
class Resolver {
 public:
  Resolver(const World& world, Pos base, Dir motion)
      : world_(world), base_(base), motion_(motion) {}

  // PUSH-3, steps 2 and 3.
  std::optional<Push> From(Pos start) && {
    if (!AddLine(start, motion_)) return std::nullopt;
    for (int index = 0; index < MovedCount(); ++index) {
      if (!BranchIfSticky(push_.moved[index])) return std::nullopt;
    }
    return std::move(push_);
  }

 private:
  enum Ending : uint8_t { kAtAir, kBlocked, kBreaks, kLineTooLong, kTailTooLong };

  int MovedCount() const { return static_cast<int>(push_.moved.size()); }
  // MovedCount() if it is not among them.
  int IndexOf(Pos pos) const {
    return static_cast<int>(std::ranges::find(push_.moved, pos) - push_.moved.begin());
  }

  bool CanDrag(Pos pos, Dir grip) const {
    return !world_.At(pos).Is(Family::kAir) && pos != base_ &&
           IsMovable(world_, pos, motion_, grip, /*may_break=*/false);
  }

  // PUSH-5.
  bool AddLine(Pos start, Dir grip) {
    if (!CanDrag(start, grip) || IndexOf(start) < MovedCount()) return true;
    const int earlier = MovedCount();
    const auto ends = [&](Ending ending) {
      world_.Note(Rule::kPush5, Bits(earlier > 0) + 2 * ending + 10 * (MovedCount() - earlier));
      return ending == kAtAir || ending == kBreaks;
    };

    std::vector<Pos> tail = {start};
    while (true) {
      if (earlier + std::ssize(tail) > kPushLimit) return ends(kTailTooLong);
      const BlockState last = world_.At(tail.back());
      const Pos next = tail.back() - motion_;
      if (!IsSticky(last) || !Cling(last, world_.At(next)) || !CanDrag(next, Opposite(motion_))) {
        break;
      }
      tail.push_back(next);
    }
    push_.moved.insert(push_.moved.end(), tail.rbegin(), tail.rend());

    for (Pos pos = start + motion_;; pos = pos + motion_) {
      if (IndexOf(pos) < MovedCount()) return Collide(IndexOf(pos), MovedCount() - earlier);
      const BlockState state = world_.At(pos);
      if (state.Is(Family::kAir)) return ends(kAtAir);
      if (pos == base_ || !IsMovable(world_, pos, motion_, motion_, /*may_break=*/true)) {
        return ends(kBlocked);
      }
      if (state.facts().reaction == Reaction::kBreaks) {
        push_.broken.push_back(pos);
        return ends(kBreaks);
      }
      if (MovedCount() >= kPushLimit) return ends(kLineTooLong);
      push_.moved.push_back(pos);
    }
  }

  // PUSH-6.
  bool Collide(int hit, int appended) {
    world_.Note(Rule::kPush6, std::min(hit, 3) + 4 * std::min(appended, 3));
    std::rotate(push_.moved.begin() + hit, push_.moved.end() - appended, push_.moved.end());
    for (int index = 0; index <= hit + appended; ++index) {
      if (!BranchIfSticky(push_.moved[index])) return false;
    }
    return true;
  }

  // PUSH-7.
  bool BranchIfSticky(Pos pos) {
    const BlockState state = world_.At(pos);
    if (!IsSticky(state)) return true;
    for (const Dir side : kIndexOrder) {
      if (AxisOf(side) == AxisOf(motion_)) continue;
      const BlockState beside = world_.At(pos + side);
      world_.Note(Rule::kPush7, Situation(side, Bits(Cling(state, beside), IsSticky(beside),
                                                     beside.Is(Family::kAir))));
      if (Cling(state, beside) && !AddLine(pos + side, side)) return false;
    }
    return true;
  }

  const World& world_;
  Pos base_;
  Dir motion_;
  Push push_;
};

}  // namespace

bool IsMovable(const World& world, Pos pos, Dir motion, Dir grip, bool may_break) {
  const BlockState state = world.At(pos);
  if (!world.IsInHeight(pos)) return false;
  if (state.Is(Family::kAir)) return true;
  const bool leaves_world = !world.IsInHeight(pos + motion);
  world.Note(Rule::kPush2, Bits(leaves_world, IsPiston(state), may_break, grip == motion,
                                state.Is(Trait::kBlockEntity)) +
                               32 * static_cast<int>(state.facts().reaction));
  if (leaves_world) return false;
  if (IsPiston(state)) return !state.Is(Property::kExtended);
  switch (state.facts().reaction) {
    case Reaction::kBlocks:
      return false;
    case Reaction::kBreaks:
      return may_break;
    case Reaction::kPushOnly:
      return grip == motion;
    case Reaction::kNormal:
      break;
  }
  return !state.Is(Trait::kBlockEntity);
}

std::optional<Push> Resolve(const World& world, Pos base, Dir facing, bool extending) {
  const Dir motion = extending ? facing : Opposite(facing);
  const Pos start = extending ? base + facing : base + facing + facing;
  std::optional<Push> push;
  if (IsMovable(world, start, motion, facing, /*may_break=*/false)) {
    push = Resolver(world, base, motion).From(start);
  } else if (extending && world.At(start).facts().reaction == Reaction::kBreaks) {
    push = Push{.broken = {start}};
  }
  world.Note(Rule::kPush3, Bits(extending, push.has_value(), push && !push->broken.empty()) +
                               8 * (push ? static_cast<int>(push->moved.size()) : 0));
  return push;
}

}  // namespace redstep::rules
