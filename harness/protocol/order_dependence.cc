#include "harness/protocol/order_dependence.h"

#include <memory>

#include "absl/hash/hash.h"
#include "harness/playback.h"
#include "model/rules/model.h"
#include "model/rules/trace.h"

namespace redstep {
namespace {

constexpr int kOtherOrigins = 12;
constexpr int kExperimentalSeeds = 4;

class BurnoutWatch : public Tracer {
 public:
  BurnoutWatch() : Tracer({.rules = true}) {}
  void OnRule(Rule rule, int /*situation*/) override { seen |= rule == Rule::kTorch5; }

  bool seen = false;
};

// A hash of every change of a block state, with its moment.
size_t History(const Case& test_case, Simulator& model) {
  Playback playback(test_case, model);
  size_t hash = 0;
  for (const Cell& cell : playback.start().blocks)
    hash = absl::HashOf(hash, cell.pos, cell.state.id());
  playback.Play([&](const Happening& happening) {
    hash = absl::HashOf(hash, happening.moment.step, happening.moment.tick);
    for (const CellChange& change : happening.changes) {
      if (change.after != change.before) hash = absl::HashOf(hash, change.pos, change.after.id());
    }
    return true;
  });
  return hash;
}

}  // namespace

std::optional<std::string> FindOrderDependence(const Case& test_case) {
  BurnoutWatch burnout;
  const std::unique_ptr<Simulator> model = MakeModel(&burnout);
  const size_t usual = History(test_case, *model);
  if (burnout.seen || !test_case.world.activity.torch_history.empty()) {
    return "it depends on torch burnout";
  }

  // The experimental controller also drops the stages in which wire falls
  // (DEF-5), as engines with a wire algorithm of their own do.
  Case variant = test_case;
  for (int index = 0; index < kExperimentalSeeds + kOtherOrigins; ++index) {
    const bool experimental = index < kExperimentalSeeds;
    variant.controller = experimental ? Controller::kExperimental : Controller::kDefault;
    variant.world.activity.random_state =
        experimental ? RandomStateOfSeed(uint64_t{0x9E3779B97F4A7C15} * (index + 1))
                     : test_case.world.activity.random_state;
    // Far apart, so that the high half of the hash differs too (DEF-3).
    variant.origin = {index * 70'001, test_case.origin.y, index * index * -1'237};
    if (History(variant, *model) != usual) return "it depends on wire update order";
  }
  return std::nullopt;
}

}  // namespace redstep
