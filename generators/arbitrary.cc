#include "generators/arbitrary.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace redstep {
namespace {

Case WithSteps(Case test_case, Steps steps) {
  test_case.steps = std::move(steps);
  return test_case;
}

Case WithBlocks(Case test_case, std::vector<Cell> blocks) {
  Snapshot& world = test_case.world;
  world.blocks = std::move(blocks);
  const auto gone = [&](Pos pos) { return world.StateAt(pos) == kAir; };
  std::erase_if(world.data, [&](const CellData& cell) { return gone(cell.pos); });
  std::erase_if(world.tick_order, gone);
  return test_case;
}

// Dropping steps or blocks leaves a valid case (EDIT-5).
rc::Seq<Case> Shrinks(const Case& test_case) {
  return rc::seq::concat(
      rc::seq::map(rc::shrink::removeChunks(test_case.steps),
                   [=](Steps steps) { return WithSteps(test_case, std::move(steps)); }),
      rc::seq::map(rc::shrink::removeChunks(test_case.world.blocks), [=](std::vector<Cell> blocks) {
        return WithBlocks(test_case, std::move(blocks));
      }));
}

}  // namespace

rc::Gen<Case> ArbitraryCase(const GeneratorOptions& options) {
  return [generator = Generator::Create(options).value()](rc::Random random, int /*size*/) {
    const uint64_t seed = random.next();
    return rc::shrinkable::shrinkRecur(generator.Generate(seed, random.next()), &Shrinks);
  };
}

}  // namespace redstep
