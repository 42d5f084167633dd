#include "generators/shrink/order.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "generators/shrink/settle.h"
#include "generators/shrink/surgery.h"
#include "model/world/packing.h"

namespace redstep {
namespace {

// A start in mid-flight cannot be built in the game, so it has to save more blocks than this.
constexpr int kInFlightCost = 2;
// The staleness of larger cases is not worth a run of the model.
constexpr size_t kMostBlocksToSettle = 64;

// The plainest first. The first few can stand in for anything, the others for their kin.
constexpr size_t kUniversalStandIns = 5;
const std::vector<Block>& ByPlainness() {
  static const auto* const kBlocks = [] {
    auto* blocks = new std::vector<Block>;
    // clang-format off
    for (const std::string_view name : {
        "stone", "glass", "redstone_block", "redstone_lamp", "redstone_wire", "lever",
        "redstone_torch", "redstone_wall_torch", "repeater", "comparator", "stone_button",
        "oak_button", "stone_pressure_plate", "oak_pressure_plate", "light_weighted_pressure_plate",
        "barrel", "observer", "target", "oak_trapdoor", "iron_trapdoor", "oak_fence_gate",
        "oak_door", "iron_door", "note_block", "waxed_copper_bulb", "rail", "powered_rail",
        "oak_fence", "glass_pane", "cobblestone_wall", "oak_leaves", "oak_log", "stone_slab",
        "obsidian", "piston", "sticky_piston", "slime_block", "chest", "hopper", "dropper"}) {
      blocks->push_back(Block::Named(name));
    }
    // clang-format on
    return blocks;
  }();
  return *kBlocks;
}

int RankOf(Block block) {
  static const auto* const kRanks = [] {
    const std::vector<Block>& plain = ByPlainness();
    auto* ranks = new std::vector<int>(Block::Count(), static_cast<int>(plain.size()));
    for (size_t rank = 0; rank < plain.size(); ++rank) (*ranks)[plain[rank].id] = rank;
    return ranks;
  }();
  return (*kRanks)[block.id];
}

// Families whose blocks do much the same share a head.
Family HeadOfKin(Family family) {
  switch (family) {
    case Family::kWallTorch:
      return Family::kTorch;
    case Family::kComparator:
      return Family::kRepeater;
    case Family::kButton:
      return Family::kLever;
    case Family::kLightPlate:
    case Family::kHeavyPlate:
      return Family::kPlate;
    case Family::kDoor:
    case Family::kGate:
      return Family::kTrapdoor;
    case Family::kPoweredRail:
    case Family::kDetectorRail:
      return Family::kRail;
    case Family::kStickyPiston:
      return Family::kPiston;
    case Family::kHoney:
      return Family::kSlime;
    default:
      return family >= Family::kBarrel ? Family::kBarrel : family;
  }
}

// Sums over everything in a case.
struct Tally {
  int64_t extras = 0;
  int64_t ranks = 0;
  int64_t values = 0;

  void Add(BlockState state) {
    ranks += RankOf(state.block());
    const BlockState plain = state.block().DefaultState();
    if (state == plain) return;
    for (const Property property : kWeighedProperties) {
      values += std::abs(state.Get(property) - plain.Get(property));
    }
  }
  void Add(const Items& items) {
    for (const ItemStack& stack : items) {
      ++extras;
      values += stack.slot + stack.count + (stack.item == PlainestItem() ? 0 : 64);
    }
  }
  void Add(const Edit& edit) {
    ranks += static_cast<int>(KindOf(edit));
    if (const BlockSpec* spec = WrittenBy(edit)) {
      Add(spec->block.state);
      if (spec->items) Add(*spec->items);
      extras += (spec->output ? 1 : 0) + (spec->items ? 1 : 0);
    } else if (const auto* fill = std::get_if<FillEdit>(&edit.action)) {
      Add(fill->items);
    } else if (const auto* stand = std::get_if<StandEdit>(&edit.action)) {
      values += int64_t{stand->living} + stand->items;
    } else if (const auto* frame = std::get_if<FrameEdit>(&edit.action)) {
      values += frame->rotation.value_or(0);
    } else if (const auto* update = std::get_if<UpdateEdit>(&edit.action)) {
      if (update->to) extras += 1 + Distance(edit.pos, *update->to);
    }
  }
  void Add(const Steps& steps) {
    for (const Step& step : steps) {
      if (const auto* edit = std::get_if<Edit>(&step)) {
        Add(*edit);
      } else if (const auto* expect = std::get_if<Expect>(&step)) {
        extras += std::ssize(expect->blocks);
      } else if (const auto* repeat = std::get_if<Repeat>(&step)) {
        ++extras;
        Add(repeat->steps);
      }
    }
  }
  void Add(const Snapshot& world) {
    const Activity& activity = world.activity;
    extras += std::ssize(world.data) + std::ssize(world.tick_order) + std::ssize(world.frames) +
              std::ssize(world.occupants) + std::ssize(activity.pending) +
              std::ssize(activity.torch_history) + std::ssize(activity.events) +
              (activity.random_state == RandomStateOfSeed(0) ? 0 : 1);
    for (const Cell& cell : world.blocks) Add(cell.state);
    for (const auto& [pos, data] : world.data) {
      Add(data.items);
      if (data.moving) Add(data.moving->carried);
      values += data.output + data.cooldown;
    }
    for (const PendingTick& tick : activity.pending) {
      values += std::abs(tick.delay) + std::abs(tick.priority);
    }
  }
};

bool IsInFlight(const Snapshot& world) {
  const Activity& activity = world.activity;
  return !activity.pending.empty() || !activity.torch_history.empty() || !activity.events.empty();
}

}  // namespace

int64_t BlockCount(const Case& test_case) {
  int64_t count = std::ssize(test_case.world.blocks);
  ForEachEdit(test_case.steps, [&](const Edit& edit) {
    const BlockSpec* spec = WrittenBy(edit);
    if (spec != nullptr && spec->block.state != kAir) ++count;
  });
  return count;
}

int64_t StepCount(const Steps& steps) {
  int64_t count = 0;
  for (const Step& step : steps) {
    const auto* repeat = std::get_if<Repeat>(&step);
    count += repeat != nullptr ? repeat->times * StepCount(repeat->steps) : 1;
  }
  return count;
}

std::vector<Block> PlainerBlocks(Block block) {
  std::vector<Block> plainer;
  const Family kin = HeadOfKin(block.DefaultState().family());
  for (int rank = 0; rank < RankOf(block); ++rank) {
    const Block plain = ByPlainness()[rank];
    if (std::cmp_less(rank, kUniversalStandIns) ||
        HeadOfKin(plain.DefaultState().family()) == kin) {
      plainer.push_back(plain);
    }
  }
  return plainer;
}

Item PlainestItem() {
  static const Item kItem = Item::Named("redstone");
  return kItem;
}

RankedCase::RankedCase(Case test_case) : case_(std::move(test_case)) {
  Tally tally;
  tally.Add(case_.world);
  tally.Add(case_.steps);
  tally.extras += (case_.controller == Controller::kDefault ? 0 : 1) +
                  (case_.start == Start::kAsIs ? 0 : 1) + (case_.watch ? 1 : 0);
  const Box extent = Extent(case_);
  size_ = {BlockCount(case_) + (IsInFlight(case_.world) ? kInFlightCost : 0),
           StepCount(case_.steps), TotalTicks(case_.steps), tally.extras, tally.ranks};
  detail_ = {tally.values, Distance(extent.from, extent.to), Distance(extent.from, {}),
             Distance(case_.origin, {})};
}

bool RankedCase::IsSimplerThan(const RankedCase& other) const {
  if (size_ != other.size_) return size_ < other.size_;
  if (Staleness() != other.Staleness()) return Staleness() < other.Staleness();
  if (detail_ != other.detail_) return detail_ < other.detail_;
  return PackCase(case_) < PackCase(other.case_);
}

int64_t RankedCase::Staleness() const {
  if (!staleness_) {
    staleness_ = case_.world.blocks.size() <= kMostBlocksToSettle ? StaleCount(case_) : 0;
  }
  return *staleness_;
}

}  // namespace redstep
