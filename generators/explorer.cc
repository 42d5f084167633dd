#include "generators/explorer.h"

#include <algorithm>
#include <utility>

#include "generators/palette.h"
#include "generators/script.h"
#include "generators/setting.h"

namespace redstep {
namespace {

constexpr size_t kMostKept = 1024;
// Larger builds are only worked: mutating them would crowd out everything else.
constexpr size_t kMostKeptBlocks = 1000;
// At first every case reaches something new, and fresh ones reach more.
constexpr uint64_t kFirstBredIndex = 256;
constexpr int kBredPercent = 25;
// How much of a user's own steps may come before the random ones.
constexpr int64_t kLongestPrelude = 1000;

class NewsTracer : public Tracer {
 public:
  explicit NewsTracer(const Coverage& known) : Tracer({.rules = true}), known_(known) {}

  void OnLoad() override {
    seen_ = known_;
    news_.clear();
  }
  void OnRule(Rule rule, int situation) override {
    const uint32_t feature = Coverage::Feature(rule, situation);
    if (seen_.Has(feature)) return;
    seen_.Add(feature);
    news_.push_back(feature);
  }
  std::vector<uint32_t> Take() { return std::exchange(news_, {}); }

 private:
  const Coverage& known_;
  Coverage seen_;
  std::vector<uint32_t> news_;
};

// The build as it is, with its own controls worked at random.
Case Worked(const Palette& palette, Random& random, const Case& build, const Sites& sites) {
  Case worked = {.controller = random.Pick(palette.controllers()), .origin = build.origin};
  if (!build.steps.empty() && random.OneIn(2)) {
    const int64_t ticks = std::min(TotalTicks(build.steps), kLongestPrelude);
    worked.steps = WithTotalTicks(build.steps, random.Below(ticks + 1));
    if (random.Percent(85)) worked.steps.insert(worked.steps.begin(), Hint::kCompile);
  }
  Swarm swarm(palette, random, sites.switches);
  const Steps steps = WorkControls(swarm, sites);
  worked.steps.insert(worked.steps.end(), steps.begin(), steps.end());
  if (palette.capabilities().bounds) {
    worked.world = build.world;
    ChoosePlainOrigin(palette, worked);
  }
  // Only the steps are made to fit. A build that does not is skipped, never run in part.
  worked.world = {};
  Conform(palette, worked);
  worked.source = build.source;
  worked.start = build.start;
  worked.world = build.world;
  return worked;
}

}  // namespace

struct Explorer::State {
  Generator generator;
  ExplorerOptions options;
  std::vector<Sites> sites;  // Of each start.
  Coverage coverage;
  NewsTracer tracer{coverage};
  std::vector<Case> pool;  // Oldest first.
};

Explorer::Explorer(const Generator& generator, const ExplorerOptions& options)
    : state_(new State{generator, options}) {
  if (options.starts == nullptr) return;
  for (const Case& start : *options.starts) state_->sites.emplace_back(start.world);
}

Explorer::~Explorer() = default;

Case Explorer::Next(uint64_t index) const {
  const Generator& generator = state_->generator;
  const std::vector<Case>& pool = state_->pool;
  Random random(~state_->options.seed, index);
  const int bred_percent = state_->sites.empty() ? kBredPercent : 2 * kBredPercent;
  if (!pool.empty() && index >= kFirstBredIndex && random.Percent(bred_percent)) {
    // The later a case was kept, the rarer what it reached.
    const int last = static_cast<int>(pool.size()) - 1;
    const Case& parent = pool[last - random.Skewed(0, last)];
    if (!random.OneIn(6)) return generator.Mutate(parent, random);
    const Case& other = pool[random.Below(last + 1)];
    return generator.Splice(parent, other, random);
  }
  if (state_->sites.empty()) return generator.Generate(state_->options.seed, index);
  const size_t which = index % state_->sites.size();
  return Worked(*generator.palette_, random, (*state_->options.starts)[which],
                state_->sites[which]);
}

Tracer& Explorer::tracer() { return state_->tracer; }

std::vector<uint32_t> Explorer::TakeNews() { return state_->tracer.Take(); }

bool Explorer::Learn(const Case& test_case, const std::vector<uint32_t>& news) {
  bool learnt = false;
  for (const uint32_t feature : news) learnt |= state_->coverage.Add(feature);
  const std::vector<Cell>& blocks = test_case.world.blocks;
  const bool breeds = state_->options.feedback && state_->generator.strategy() == Strategy::kSwarm;
  if (learnt && breeds && blocks.size() <= kMostKeptBlocks) {
    std::vector<Case>& pool = state_->pool;
    if (pool.size() == kMostKept) pool.erase(pool.begin());
    pool.push_back(test_case);
  }
  return learnt;
}

const Coverage& Explorer::coverage() const { return state_->coverage; }

const std::vector<Case>& Explorer::pool() const { return state_->pool; }

}  // namespace redstep
