// The game tick (TICK), and the model as a Simulator.

#include "model/rules/model.h"

#include <optional>

#include "model/rules/behaviour.h"
#include "model/rules/edits.h"
#include "model/rules/start.h"
#include "model/rules/world.h"

namespace redstep {
namespace rules {
namespace {

constexpr int kEventLimit = 1'000'000;  // EVENT-3.

// SCHED-5.
void RunScheduledTick(World& world, const ScheduledTick& tick) {
  const BlockState state = world.At(tick.pos);
  const Recorder::Scope scope =
      world.recorder.Begin({.kind = Cause::Kind::kScheduledTick,
                            .rule = Rule::kSched3,
                            .priority = static_cast<int8_t>(tick.priority),
                            .parent = tick.cause,
                            .pos = tick.pos,
                            .before = state});
  if (tick.block == Block{}) return world.Guard(tick.pos, state, Stimulus::kRecheck);
  if (tick.block != state.block()) {
    return world.Note(Rule::kSched5, Situation(tick.block.DefaultState()));
  }
  if (const auto run = BehaviourOf(state).tick) run(world, tick.pos, state);
}

// SCHED-3. Returns how many ran.
int64_t RunScheduledTicks(World& world) {
  world.ticks.CollectDue(world.time);
  int64_t count = 0;
  std::optional<int> last_priority;
  while (const std::optional<ScheduledTick> tick = world.ticks.TakeNext()) {
    world.Note(Rule::kSched3, Situation(tick->block.DefaultState(),
                                        Bits(count > 0, last_priority == tick->priority)));
    RunScheduledTick(world, *tick);
    last_priority = tick->priority;
    ++count;
  }
  return count;
}

// EVENT-2.
void RunBlockEvents(World& world) {
  int count = 0;
  while (const std::optional<QueuedEvent> queued = world.events.TakeNext()) {
    const BlockEvent& event = queued->event;
    if (++count > kEventLimit) {
      world.Halt(Stop::Kind::kUnmodelled, event.pos, event.block,
                 "would run block events for ever");
    }
    if (world.stop() != nullptr) return;
    const BlockState state = world.At(event.pos);
    const bool stale = state.block() != event.block;
    world.Note(Rule::kEvent2, Situation(event.block.DefaultState(), Bits(stale, count > 1)));
    const auto run = BehaviourOf(state).event;
    if (stale || run == nullptr) continue;
    const Recorder::Scope scope = world.recorder.Begin({.kind = Cause::Kind::kBlockEvent,
                                                        .rule = Rule::kEvent2,
                                                        .parent = queued->cause,
                                                        .detail = event.type,
                                                        .pos = event.pos,
                                                        .before = state});
    run(world, state, event);
  }
}

// PLATE-3.
void RunEntities(World& world) {
  for (const Standing& standing : world.standing) {
    const Pos pos = standing.occupants.pos;
    const BlockState state = world.At(pos);
    const auto touched = BehaviourOf(state).touched;
    if (touched == nullptr) continue;
    const Recorder::Scope scope = world.recorder.Begin({.kind = Cause::Kind::kTouch,
                                                        .rule = Rule::kPlate3,
                                                        .parent = standing.cause,
                                                        .pos = pos,
                                                        .before = state});
    touched(world, pos, state);
  }
}

// BENT-2.
void RunBlockEntities(World& world) {
  const std::map<int64_t, Pos>& tickers = world.cells.tickers();
  const std::vector<std::pair<int64_t, Pos>> list(tickers.begin(), tickers.end());
  for (const auto& [serial, pos] : list) {
    BlockEntity* entity = world.cells.EntityAt(pos);
    if (entity == nullptr || entity->serial != serial) continue;
    const BlockState state = world.At(pos);
    world.Note(Rule::kBent2, Situation(state, Bits(serial == list.front().first)));
    const auto run = BehaviourOf(state).entity_tick;
    if (run == nullptr) continue;
    const Recorder::Scope scope = world.recorder.Begin({.kind = Cause::Kind::kBlockEntityTick,
                                                        .rule = Rule::kBent2,
                                                        .parent = entity->last_change,
                                                        .pos = pos,
                                                        .before = state});
    run(world, pos, state, *entity);
  }
}

class Model final : public Simulator {
 public:
  explicit Model(Tracer* tracer) : tracer_(tracer) { world_.emplace(Case{}, tracer); }

  void Load(const Case& test_case, Plan /*plan*/) override {
    if (tracer_ != nullptr) tracer_->OnLoad();
    statistics_ = {};
    StartCase(world_.emplace(test_case, tracer_), test_case);
  }

  void Apply(const Edit& edit) override {
    if (stop() == nullptr) ApplyEdit(*world_, edit);
  }

  // TICK-1.
  void Tick(int64_t ticks) override {
    World& world = *world_;
    for (int64_t done = 0; done < ticks && stop() == nullptr; ++done) {
      world.recorder.set_tick(++world.time);
      world.handling_tick = true;
      statistics_.scheduled_ticks += RunScheduledTicks(world);
      RunBlockEvents(world);
      world.handling_tick = false;
      RunEntities(world);
      RunBlockEntities(world);
    }
  }

  const Stop* stop() const override { return world_->stop(); }

  Snapshot TakeSnapshot() override {
    Snapshot snapshot = {.activity = CurrentActivity()};
    world_->cells.TakeSnapshot(snapshot);
    for (const auto& [pos, frame] : world_->frames) snapshot.frames.push_back(frame);
    for (const Standing& standing : world_->standing) {
      snapshot.occupants.push_back(standing.occupants);
    }
    return snapshot;
  }

  void TakeChanges(Changes& changes) override {
    world_->cells.TakeChanges(changes);
    changes.activity = CurrentActivity();
  }

  Statistics statistics() const override { return statistics_; }

 private:
  Activity CurrentActivity() const {
    return {world_->ticks.Pending(world_->time), world_->torch_history.Records(world_->time),
            world_->events.Queued(), world_->random.state()};
  }

  Tracer* tracer_;
  std::optional<World> world_;
  Statistics statistics_;
};

}  // namespace
}  // namespace rules

std::unique_ptr<Simulator> MakeModel(Tracer* tracer) {
  return std::make_unique<rules::Model>(tracer);
}

}  // namespace redstep
