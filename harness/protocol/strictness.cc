#include "harness/protocol/strictness.h"

#include <memory>

#include "absl/hash/hash.h"
#include "model/rules/model.h"
#include "model/rules/trace.h"
#include "oracles/mirror.h"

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
class History {
 public:
  History(const Case& test_case, Simulator& model) : model_(model) {
    model_.Load(test_case, Plan::kWatchEveryMoment);
    if (model_.stop() != nullptr) return;
    const Snapshot start = model_.TakeSnapshot();
    for (const Cell& cell : start.blocks) Note(cell);
    Mirror mirror(start);
    ForEachStep(test_case.steps, [&](const Step& step) {
      if (const auto* wait = std::get_if<Wait>(&step)) {
        for (int64_t done = 0; done < wait->ticks && model_.stop() == nullptr; ++done) {
          model_.Tick(1);
          Look(mirror);
        }
      } else if (const auto* edit = std::get_if<Edit>(&step)) {
        model_.Apply(*edit);
        Look(mirror);
      }
      return model_.stop() == nullptr;
    });
  }

  size_t hash() const { return absl::HashOf(hash_, looks_); }

 private:
  void Note(const Cell& cell) { hash_ = absl::HashOf(hash_, looks_, cell.pos, cell.state.id()); }

  void Look(Mirror& mirror) {
    if (model_.stop() != nullptr) return;
    ++looks_;
    model_.TakeChanges(changes_);
    for (const Cell& cell : changes_.blocks) {
      if (cell.state != mirror.StateAt(cell.pos)) Note(cell);
    }
    mirror.Apply(changes_);
  }

  Simulator& model_;
  Changes changes_;
  int64_t looks_ = 0;
  size_t hash_ = 0;
};

}  // namespace

EnumSet<Part> ComparedParts(Strictness level) {
  return level == Strictness::kExact ? EnumSet<Part>::All() : EnumSet<Part>{Part::kBlocks};
}

std::optional<std::string> FindOrderDependence(const Case& test_case) {
  BurnoutWatch burnout;
  const std::unique_ptr<Simulator> model = MakeModel(&burnout);
  const size_t usual = History(test_case, *model).hash();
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
    if (History(variant, *model).hash() != usual) return "it depends on wire update order";
  }
  return std::nullopt;
}

}  // namespace redstep
