// The neighbour updater (UPD) and shape updates (SHAPE).

#include <algorithm>
#include <bit>

#include "model/rules/behaviour.h"
#include "model/rules/support.h"
#include "model/rules/wire.h"
#include "model/rules/world.h"

namespace redstep::rules {

void World::Update(Rule rule, Pos pos, const Notice& notice) {
  Submit({.kind = Request::Kind::kUpdate, .rule = rule, .pos = pos, .notice = notice});
}

void World::UpdateAs(Rule rule, Pos pos, BlockState state, const Notice& notice) {
  Submit({.kind = Request::Kind::kUpdateAs,
          .rule = rule,
          .pos = pos,
          .state = state,
          .notice = notice});
}

// ORI-6: it draws when it is requested, even if it is then dropped.
void World::Around(Rule rule, Pos pos, Block source) {
  Around(rule, pos, {source, Orient(std::nullopt, std::nullopt)});
}

void World::Around(Rule rule, Pos pos, const Notice& notice, std::optional<Dir> except) {
  Submit(
      {.kind = Request::Kind::kAround, .rule = rule, .pos = pos, .notice = notice, .dir = except});
}

void World::Reshape(Rule rule, Pos pos, Dir from, BlockState neighbour, int flags, int depth) {
  Submit({.kind = Request::Kind::kReshape,
          .rule = rule,
          .pos = pos,
          .state = neighbour,
          .dir = from,
          .flags = static_cast<int16_t>(flags),
          .depth = static_cast<int16_t>(depth)});
}

// UPD-2, UPD-3 and UPD-6.
void World::Submit(Request request) {
  if (stop_ || chain_requests_ == kChainLimit) return;
  request.cause = recorder.Sender();
  stack_.push_back(request);
  if (++chain_requests_ == 1) RunChain();
}

// UPD-4.
void World::RunChain() {
  while (!stack_.empty() && !stop_) RunTopStep();
  Note(Rule::kUpd4, static_cast<int>(std::bit_width(static_cast<unsigned>(chain_requests_))));
  chain_requests_ = 0;
}

void World::RunTopStep() {
  const Request request = stack_.back();
  const bool is_around = request.kind == Request::Kind::kAround;
  if (!is_around || ++stack_.back().targets_done == kUpdateOrder.size()) stack_.pop_back();
  const auto older = std::ssize(stack_);

  switch (request.kind) {
    case Request::Kind::kUpdate:
      RunNeighbourRule(request, request.pos, At(request.pos), request.notice);
      break;
    case Request::Kind::kUpdateAs:
      if (At(request.pos) != request.state) Note(Rule::kUpd5, Situation(request.state));
      RunNeighbourRule(request, request.pos, request.state, request.notice);
      break;
    case Request::Kind::kAround:
      if (const Dir dir = kUpdateOrder[request.targets_done]; dir != request.dir) {
        RunNeighbourRule(request, request.pos + dir, At(request.pos + dir),
                         {request.notice.source, Front(request.notice.orientation, dir)});
      }
      break;
    case Request::Kind::kReshape:
      RunReshape(request);
      break;
  }
  // The step's layer: the first noted goes uppermost.
  std::reverse(stack_.begin() + older, stack_.end());
}

void World::RunNeighbourRule(const Request& request, Pos pos, BlockState state,
                             const Notice& notice) {
  const auto updated = BehaviourOf(state).updated;
  const bool guarded = state.Is(Trait::kHeedsNeighbourUpdate);
  if (updated == nullptr && !guarded) return;
  const Recorder::Scope scope = recorder.Begin({.kind = Cause::Kind::kNeighbourUpdate,
                                                .rule = request.rule,
                                                .parent = request.cause,
                                                .pos = pos,
                                                .before = state});
  if (guarded) Guard(pos, state, Stimulus::kNeighbourUpdate);
  if (updated != nullptr) updated(*this, pos, state, notice);
}

// UPD-7.
void World::AnalogNotice(Pos pos) {
  for (const Dir dir : kCompassOrder) {
    const bool through = IsConductor(pos + dir);
    const Pos target = through ? pos + dir + dir : pos + dir;
    const BlockState state = At(target);
    if (!state.Is(Family::kComparator)) continue;
    Note(Rule::kUpd7, Situation(dir, Bits(through, state.facing() == Opposite(dir))));
    UpdateAs(Rule::kUpd7, target, state, {At(pos).block()});
  }
}

// SHAPE-1.
void World::ShapeRound(Pos pos, BlockState state, int flags, int depth) {
  for (const Dir dir : kShapeOrder) {
    Reshape(Rule::kShape3, pos + dir, Opposite(dir), state, flags, depth);
  }
}

// SHAPE-2.
void World::DiagonalRound(Pos pos, BlockState state, int flags, int depth) {
  if (!state.Is(Family::kWire)) return;
  for (const Dir dir : kCompassOrder) {
    if (!IsConnected(state, dir) || At(pos + dir).Is(Family::kWire)) continue;
    for (const Dir vertical : {Dir::kDown, Dir::kUp}) {
      if (!At(pos + dir + vertical).Is(Family::kWire)) continue;
      Note(Rule::kShape2, Situation(dir, Index(vertical)));
      Reshape(Rule::kShape2, pos + dir + vertical, Opposite(dir), At(pos + vertical), flags, depth);
    }
  }
}

// SHAPE-3.
void World::RunReshape(const Request& request) {
  const BlockState state = At(request.pos);
  if (state.Is(Family::kWire) && (request.flags & kSkipWire) != 0) return;
  const Recorder::Scope scope = recorder.Begin({.kind = Cause::Kind::kShapeUpdate,
                                                .rule = request.rule,
                                                .parent = request.cause,
                                                .detail = Index(*request.dir),
                                                .pos = request.pos,
                                                .before = state});
  const BlockState result = ApplyShapeRule(request.pos, state, *request.dir, request.state);
  if (result == state) return;
  Note(Rule::kShape3, Situation(state, Bits(result == kAir, IsHorizontal(*request.dir))));
  Set(Rule::kShape3, request.pos, result, result == kAir ? 3 : request.flags, request.depth);
}

BlockState World::ApplyShapeRule(Pos pos, BlockState state, Dir from, BlockState neighbour) {
  if (state.Is(Trait::kHeedsShapeUpdate)) Guard(pos, state, Stimulus::kShapeUpdate, from);
  if (NoticesLostSupport(*this, pos, state, from, neighbour)) return kAir;
  const auto reshaped = BehaviourOf(state).reshaped;
  return reshaped != nullptr ? reshaped(*this, pos, state, from, neighbour) : state;
}

// SHAPE-5.
BlockState World::Settle(Pos pos, BlockState state) {
  BlockState settled = state;
  for (const Dir dir : kShapeOrder) settled = ApplyShapeRule(pos, settled, dir, At(pos + dir));
  Note(Rule::kShape5, Situation(state, Bits(settled != state, settled == kAir)));
  return settled;
}

}  // namespace redstep::rules
