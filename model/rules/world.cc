#include "model/rules/world.h"

#include <string>

#include "model/rules/behaviour.h"
#include "model/rules/power.h"

namespace redstep::rules {

World::World(const Case& test_case, Tracer* tracer)
    : ticks(test_case.origin),
      random(test_case.world.activity.random_state),
      recorder(tracer),
      controller_(test_case.controller),
      origin_(test_case.origin) {}

const MovingBlock* World::MovingAt(Pos pos) const {
  const BlockEntity* entity = cells.EntityAt(pos);
  return entity != nullptr && entity->moving ? &*entity->moving : nullptr;
}

Outline World::OutlineOf(Pos pos, BlockState state) const {
  if (!state.Is(Family::kMovingPiston)) return state.facts().outline;
  const MovingBlock* moving = MovingAt(pos);
  if (moving == nullptr) return {};
  Note(Rule::kLand5,
       Situation(moving->facing, Bits(moving->extending, moving->source) + 4 * moving->progress));
  return redstep::OutlineOf(*moving);
}

bool World::IsPoweredAt(Pos pos) const { return IsPowered(*this, pos); }

// SET-2.
bool World::Set(Rule rule, Pos pos, BlockState state, int flags, int depth) {
  const BlockState old = At(pos);
  if (stop_ || !IsInHeight(pos) || state == old) return false;
  const bool new_block = state.block() != old.block();
  const bool moved = (flags & kMoved) != 0;
  Note(Rule::kSet2, Situation(state, Bits(new_block, chain_requests_ > 0)));
  const CauseId write = recorder.Record(
      {.kind = Cause::Kind::kWrite, .rule = rule, .pos = pos, .before = old, .after = state});
  const Recorder::Scope scope = recorder.Within(write);

  cells.Store(pos, state);
  if (new_block && HoldsData(old)) cells.DiscardEntity(pos);
  if ((new_block || IsRail(state)) && (flags & (kSendUpdates | kMoved)) != 0) {
    RunRemovalCallback(pos, old, moved);
  }
  if (At(pos).block() != state.block()) {
    Note(Rule::kSet2, Situation(state, 4));
    return false;
  }

  if (state.Is(Trait::kHeedsPlacement)) Guard(pos, state, Stimulus::kPlacement);
  if (const auto placed = BehaviourOf(state).placed) placed(*this, pos, state, old, moved);
  if (HoldsData(state) && !state.Is(Family::kMovingPiston) && At(pos).block() == state.block()) {
    BlockEntity* entity = cells.EntityAt(pos);
    (entity != nullptr ? *entity : cells.MakeEntity(pos)).last_change = write;
  }
  if (At(pos) != state) {
    Note(Rule::kSet2, Situation(state, 5));
    return true;
  }

  recorder.Blame(write);
  if ((flags & kSendUpdates) != 0) {
    Around(Rule::kSet2, pos, old.block());
    if (HasAnalogValue(state)) AnalogNotice(pos);
  }
  if ((flags & kNoShapeUpdates) == 0 && depth > 0) {
    const int shape_flags = flags & ~(kSendUpdates | kNoDrops);
    DiagonalRound(pos, old, shape_flags, depth - 1);
    ShapeRound(pos, state, shape_flags, depth - 1);
    DiagonalRound(pos, state, shape_flags, depth - 1);
  }
  return true;
}

void World::RunRemovalCallback(Pos pos, BlockState old, bool moved) {
  if (const auto removed = BehaviourOf(old).removed) removed(*this, pos, old, moved);
  if (old.facts().slots > 0 && HasAnalogValue(old)) {
    Note(Rule::kAna4, Situation(old));
    AnalogNotice(pos);
  }
}

void World::DataChanged(Rule rule, Pos pos) {
  cells.EntityChanged(pos);
  if (!recorder.wants_causes()) return;
  BlockEntity& entity = *cells.EntityAt(pos);
  int amount = entity.output;
  for (const Slot& slot : entity.slots) amount += slot.count;
  entity.last_change =
      recorder.Record({.kind = entity.slots.empty() ? Cause::Kind::kOutput : Cause::Kind::kContents,
                       .rule = rule,
                       .detail = amount,
                       .pos = pos,
                       .before = At(pos),
                       .after = At(pos)});
}

// SCHED-1 and SCHED-2.
void World::Schedule(Rule rule, Pos pos, Block block, int delay, int priority) {
  const bool dropped = ticks.IsPending(pos, block);
  const BlockState state = block.DefaultState();
  Note(dropped ? Rule::kSched2 : Rule::kSched1, Situation(state, -priority));
  const CauseId cause =
      recorder.Record({.kind = dropped ? Cause::Kind::kDropped : Cause::Kind::kSchedule,
                       .rule = rule,
                       .priority = static_cast<int8_t>(priority),
                       .detail = delay,
                       .pos = pos,
                       .before = state,
                       .after = state});
  ticks.Add({pos, block, time + delay, priority, cause});
}

bool World::IsAboutToRun(Pos pos, BlockState state) const {
  const bool about_to_run = ticks.IsAboutToRun(pos, state.block());
  if (about_to_run) Note(Rule::kSched4, Situation(state));
  return about_to_run;
}

void World::Queue(Rule rule, const BlockEvent& event) {
  const bool repeated = events.Holds(event);
  const BlockState state = event.block.DefaultState();
  Note(Rule::kEvent1, Situation(state, Bits(repeated, handling_tick)));
  if (repeated) return;
  events.Add({event, recorder.Record({.kind = Cause::Kind::kQueue,
                                      .rule = rule,
                                      .detail = event.type,
                                      .pos = event.pos,
                                      .before = state,
                                      .after = state})});
}

MaybeOrientation World::Orient(std::optional<Dir> front, std::optional<Dir> up) {
  if (!experimental()) return std::nullopt;
  Note(Rule::kOri5, (front ? 1 + Index(*front) : 0) + 7 * (up ? 1 + Index(*up) : 0));
  Orientation orientation = Orientation::Numbered(random.Draw(Orientation::kCount)).Left();
  if (up) orientation = orientation.WithUp(*up);
  if (front) orientation = orientation.WithFront(*front);
  return orientation;
}

void World::Guard(Pos pos, BlockState state, Stimulus stimulus, Dir from) {
  const SceneryResponse response = RespondAsScenery(*this, pos, state, stimulus, from);
  Note(Rule::kInert1,
       Bits(!response.action.empty(), response.recheck_delay > 0) + 4 * static_cast<int>(stimulus));
  if (!response.action.empty()) Halt(Stop::Kind::kUnmodelled, pos, state.block(), response.action);
  if (response.recheck_delay > 0) Schedule(Rule::kInert1, pos, Block{}, response.recheck_delay);
}

void World::Halt(Stop::Kind kind, Pos pos, Block block, std::string_view reason) {
  if (!stop_) stop_ = Stop{kind, pos, block, time, std::string(reason)};
}

}  // namespace redstep::rules
