#include "generators/strategies.h"

#include <algorithm>
#include <array>
#include <vector>

#include "generators/draft.h"
#include "generators/growth.h"
#include "generators/script.h"
#include "generators/setting.h"

namespace redstep {
namespace {

Case EmptyCase(const Palette& palette, Random& random) {
  Case test_case = {.controller = random.Pick(palette.controllers())};
  test_case.world.activity.random_state = RandomStateOfSeed(random.Below(1'000'000));
  return test_case;
}

using enum Swarm::Breadth;

Case CaseOf(const Draft& draft) {
  const Palette& palette = draft.swarm().palette();
  Case test_case = EmptyCase(palette, draft.random());
  draft.WriteTo(test_case.world);
  ChooseOrigin(palette, draft.random(), test_case);
  return test_case;
}

// Reaches every rule of every block, however odd the situation.
Case WildCase(const Palette& palette, Random& random) {
  Swarm swarm(palette, random, random.Pick({kLogic, kLogic, kMachines, kMixed, kMixed, kMixed}));
  Draft draft(swarm);
  StirWildSoup(draft);
  Case test_case = CaseOf(draft);
  test_case.start = random.Pick(palette.starts());
  if (test_case.start == Start::kAsIs) {
    for (int rounds = random.Between(1, 3); rounds > 0; --rounds)
      MakeStale(random, test_case.world);
  }
  test_case.steps = WriteUpheaval(swarm, Sites(test_case.world));
  return test_case;
}

// Reaches what engines optimise most: sound nets, mostly under the default controller.
Case NetCase(const Palette& palette, Random& random) {
  Swarm swarm(palette, random, kNets);
  Draft draft(swarm);
  LayNets(draft);
  Case test_case = CaseOf(draft);
  if (!random.OneIn(3)) test_case.controller = palette.controllers().front();
  ChooseStart(palette, random, test_case);
  test_case.steps = WriteWorkout(swarm, Sites(test_case.world));
  return test_case;
}

Case GrownCase(const Palette& palette, Random& random) {
  Swarm swarm(palette, random,
              random.Pick({kLogic, kLogic, kLogic, kMachines, kMachines, kMachines, kMixed}));
  Draft draft(swarm);
  if (random.OneIn(7)) {
    StirSoup(draft);
    Grow(draft, random.Below(3));
  } else {
    Grow(draft, random.OneIn(20) ? random.Between(6, 14) : random.Between(2, 5));
  }
  Case test_case = CaseOf(draft);
  if (random.OneIn(3)) test_case.controller = palette.controllers().front();
  ChooseStart(palette, random, test_case);
  test_case.steps = WriteScript(swarm, Sites(test_case.world));
  return test_case;
}

constexpr Pos kUniformSize = {5, 3, 5};
constexpr int kUniformSteps = 24;

BlockState UniformState(const Palette& palette, Random& random) {
  return palette.DrawUniformly(random.Pick(palette.pieces()), random);
}

Items UniformItems(Random& random) {
  const Item item = Item::Named("cobblestone");
  Items items;
  for (int slot = random.Below(28) - 1; slot >= 0; --slot) {
    items.insert(items.begin(), {slot, item, random.Between(1, item.stack_limit())});
  }
  return items;
}

Step UniformStep(const Palette& palette, Random& random) {
  if (palette.edits().empty() || random.OneIn(2)) return Wait{random.Between(1, 10)};
  const int choice = random.Below(std::ssize(palette.edits()) + 1);
  if (choice == std::ssize(palette.edits())) return random.Pick({Hint::kCompile, Hint::kFallBack});
  const Pos pos = {random.Below(kUniformSize.x), random.Below(kUniformSize.y),
                   random.Below(kUniformSize.z)};
  switch (palette.edits()[choice]) {
    case EditKind::kUse:
      return Edit{pos, UseEdit{}};
    case EditKind::kSet:
      return Edit{pos, SetEdit{{{UniformState(palette, random)}}}};
    case EditKind::kPlace:
      if (const BlockState state = UniformState(palette, random); !state.Is(Family::kPistonHead)) {
        return Edit{pos, PlaceEdit{{{state}}}};
      }
      [[fallthrough]];
    case EditKind::kBreak:
      return Edit{pos, BreakEdit{}};
    case EditKind::kUpdate:
      return Edit{pos, UpdateEdit{}};
    case EditKind::kStand:
      return Edit{pos, StandEdit{random.Below(3), random.Below(16)}};
    case EditKind::kFill:
      return Edit{pos, FillEdit{UniformItems(random)}};
    case EditKind::kFrame:
      break;
  }
  return Edit{pos, FrameEdit{random.Pick(kAllDirs), random.Below(8)}};
}

// A tiny circuit is a square of four cells on a floor, with a switch next to the first.
constexpr std::array<Pos, 4> kTinyCells = {{{1, 1, 0}, {2, 1, 0}, {1, 1, 1}, {2, 1, 1}}};
constexpr Pos kTinySwitch = {0, 1, 0};

// Air comes first, so the low indices leave the last cells empty.
std::vector<BlockState> TinyAlphabet(const Palette& palette) {
  std::vector<BlockState> alphabet = {kAir};
  for (const Piece piece : {Piece::kSolid, Piece::kWire, Piece::kLamp, Piece::kTorch,
                            Piece::kRedstoneBlock, Piece::kRepeater, Piece::kComparator,
                            Piece::kWallTorch, Piece::kObserver, Piece::kStickyPiston}) {
    if (!palette.Has(piece)) continue;
    for (const Dir flow : kHorizontalDirs) {
      const BlockState state = Aimed(palette.Plainest(piece), flow);
      for (const BlockState variant : {state, state.With(Property::kMode, Word::kSubtract)}) {
        if (std::ranges::count(alphabet, variant) == 0) alphabet.push_back(variant);
      }
    }
  }
  return alphabet;
}

}  // namespace

Case SwarmCase(const Palette& palette, Random& random) {
  const int style = random.Below(100);
  if (style < 36) return WildCase(palette, random);
  return style < 46 ? NetCase(palette, random) : GrownCase(palette, random);
}

Case UniformCase(const Palette& palette, Random& random) {
  Case test_case = EmptyCase(palette, random);
  test_case.start = random.Pick(palette.starts());
  for (int y = 0; y < kUniformSize.y; ++y) {
    for (int x = 0; x < kUniformSize.x; ++x) {
      for (int z = 0; z < kUniformSize.z; ++z) {
        if (random.OneIn(3)) continue;
        test_case.world.blocks.push_back({{x, y, z}, UniformState(palette, random)});
      }
    }
  }
  const Pos least = palette.room().from;
  const Pos most = palette.room().to - kUniformSize + Pos{1, 1, 1};
  test_case.origin = {random.Between(least.x, std::max(least.x, most.x)),
                      random.Between(least.y, std::max(least.y, most.y)),
                      random.Between(least.z, std::max(least.z, most.z))};
  for (int i = 0; i < kUniformSteps; ++i) test_case.steps.push_back(UniformStep(palette, random));
  return test_case;
}

uint64_t TinyCaseCount(const Palette& palette) {
  const uint64_t letters = TinyAlphabet(palette).size();
  uint64_t count = palette.controllers().size();
  for (size_t i = 0; i < kTinyCells.size(); ++i) count *= letters;
  return count;
}

Case TinyCase(const Palette& palette, uint64_t index) {
  const auto next_digit = [&](const auto& digits) {
    const auto digit = digits[index % digits.size()];
    index /= digits.size();
    return digit;
  };
  Case test_case = {.controller = next_digit(palette.controllers()), .start = Start::kStructure};
  std::vector<Cell>& blocks = test_case.world.blocks;
  const BlockState floor = palette.Has(Piece::kSolid) ? palette.Plainest(Piece::kSolid) : kAir;
  const auto put = [&](Pos pos, BlockState state) {
    if (state == kAir) return;
    blocks.push_back({pos, state});
    if (floor != kAir) blocks.push_back({pos + Dir::kDown, floor});
  };
  const std::vector<BlockState> alphabet = TinyAlphabet(palette);
  for (const Pos pos : kTinyCells) put(pos, next_digit(alphabet));

  const bool has_lever =
      palette.Has(Piece::kLever) && palette.capabilities().edits.Has(EditKind::kUse);
  if (has_lever) put(kTinySwitch, Aimed(palette.Plainest(Piece::kLever), Dir::kUp));
  const auto turn = [&](bool to_on) -> Step {
    if (has_lever || !palette.Has(Piece::kRedstoneBlock)) return Edit{kTinySwitch, UseEdit{}};
    return Edit{kTinySwitch, SetEdit{{{to_on ? palette.Plainest(Piece::kRedstoneBlock) : kAir}}}};
  };
  const Step on = turn(true);
  const Step off = turn(false);
  SortByPos(blocks);
  ChoosePlainOrigin(palette, test_case);
  if (!palette.capabilities().starts.Has(Start::kStructure)) {
    Conform(palette, test_case);
    StartAfter({}, test_case);
    test_case.start = palette.starts().front();
  }
  // A long pulse and a short one on each tier.
  test_case.steps = {
      Wait{6}, Repeat{2, {on, Wait{8}, off, Wait{8}, on, Wait{2}, off, Wait{8}, Hint::kCompile}}};
  return test_case;
}

}  // namespace redstep
