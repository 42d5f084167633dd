#pragma once

#include <algorithm>
#include <cstdint>  // Debian 12's Abseil forgets it.
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "generators/swarm.h"
#include "model/world/snapshot.h"

namespace redstep {

// A cell, and the way that a signal goes from it.
struct Port {
  Pos pos;
  Dir flow = Dir::kEast;

  Pos next() const { return pos + flow; }
};

// A circuit being built. What is put in it gets the support that it needs.
class Draft {
 public:
  explicit Draft(Swarm& swarm) : swarm_(swarm) {}
  Draft(Swarm& swarm, const Snapshot& world);

  Swarm& swarm() const { return swarm_; }
  Random& random() const { return swarm_.random(); }
  // Where pieces were put, oldest first. Supports do not count.
  const std::vector<Port>& pieces() const { return pieces_; }

  BlockState At(Pos pos) const;
  bool IsFree(Pos pos) const { return !cells_.contains(pos); }

  // Fails if the cell is taken or cannot be supported. A container gets items,
  // and a door or a double chest its other half.
  bool Put(Port port, BlockState state);
  bool Put(Port port, Piece piece) { return Put(port, swarm_.Draw(piece, port.flow)); }
  // One of these pieces, if the swarm has any.
  bool PutOneOf(Port port, EnumSet<Piece> pieces);
  // Nothing will grow from this block. Air keeps the cell empty.
  void PutScenery(Pos pos, BlockState state) { cells_.try_emplace(pos, state); }
  void PutFrame(Pos pos, Dir facing);

  // Replaces the blocks of `world`, and adds to its data and frames.
  void WriteTo(Snapshot& world) const;

 private:
  bool Support(Pos pos, BlockState state);
  void PairChest(Pos pos);
  void Stock(Pos pos, BlockState state);

  Swarm& swarm_;
  absl::flat_hash_map<Pos, BlockState> cells_;
  std::vector<Port> pieces_;
  std::vector<CellData> data_;
  std::vector<ItemFrame> frames_;
};

// Sorts a list of things with a `pos`, and keeps the first at each.
template <typename Entry>
void SortByPos(std::vector<Entry>& entries) {
  std::ranges::stable_sort(entries, {}, &Entry::pos);
  const auto repeats = std::ranges::unique(entries, {}, &Entry::pos);
  entries.erase(repeats.begin(), repeats.end());
}

}  // namespace redstep
