#pragma once

#include <algorithm>
#include <map>

#include "model/world/simulator.h"

// A whole engine, for a world of stone, redstone blocks and lamps.
class LampEngine : public redstep::Simulator {
 public:
  redstep::Capabilities capabilities() const override {
    using redstep::Block;
    return {.blocks = redstep::BlockSet({Block::Named("stone"), Block::Named("redstone_block"),
                                         Block::Named("redstone_lamp")}),
            .edits = {redstep::EditKind::kSet, redstep::EditKind::kBreak},
            .starts = {redstep::Start::kAsIs},
            .controllers = {redstep::Controller::kDefault},
            .loads = {},
            .bounds = redstep::Box{{0, 0, 0}, {255, 255, 255}},
            .shows = {redstep::Part::kBlocks}};
  }

  void Load(const redstep::Case& test_case, redstep::Plan /*plan*/) override {
    *this = {};
    for (const auto& [pos, state] : test_case.world.blocks) blocks_[pos] = state;
  }

  void Apply(const redstep::Edit& edit) override {
    const redstep::BlockSpec* written = WrittenBy(edit);
    const redstep::BlockState state = written != nullptr ? written->block.state : redstep::kAir;
    if (state == At(edit.pos)) return;
    blocks_[edit.pos] = state;
    for (const redstep::Dir dir : redstep::kAllDirs) UpdateLamp(edit.pos + dir);
  }

  void Tick(int64_t ticks) override {
    for (; ticks > 0; --ticks) {
      for (auto& [pos, delay] : waiting_) {
        if (--delay == 0 && !IsPowered(pos)) SetLit(pos, false);
      }
      std::erase_if(waiting_, [](const auto& entry) { return entry.second == 0; });
    }
  }

  const redstep::Stop* stop() const override { return nullptr; }

  redstep::Snapshot TakeSnapshot() override {
    redstep::Snapshot snapshot;
    for (const auto& [pos, state] : blocks_) {
      if (state != redstep::kAir) snapshot.blocks.push_back({pos, state});
    }
    return snapshot;
  }

  // Naming cells that did not change is allowed, so it names them all.
  void TakeChanges(redstep::Changes& changes) override {
    changes = {};
    for (const auto& [pos, state] : blocks_) changes.blocks.push_back({pos, state});
  }

 private:
  redstep::BlockState At(redstep::Pos pos) const {
    return blocks_.contains(pos) ? blocks_.at(pos) : redstep::kAir;
  }

  bool IsPowered(redstep::Pos pos) const {
    return std::ranges::any_of(redstep::kAllDirs, [&](redstep::Dir dir) {
      return At(pos + dir).Is(redstep::Family::kRedstoneBlock);
    });
  }

  void SetLit(redstep::Pos pos, bool lit) {
    blocks_[pos] = At(pos).With(redstep::Property::kLit, lit);
  }

  void UpdateLamp(redstep::Pos pos) {
    if (!At(pos).Is(redstep::Family::kLamp)) return;
    if (IsPowered(pos)) {
      SetLit(pos, true);
    } else if (At(pos).Is(redstep::Property::kLit)) {
      waiting_.try_emplace(pos, 4);
    }
  }

  std::map<redstep::Pos, redstep::BlockState> blocks_;
  std::map<redstep::Pos, int> waiting_;
};
