#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "generators/random.h"
#include "model/world/block.h"
#include "model/world/capabilities.h"

namespace redstep {

// The roles that a block can play in a circuit.
enum class Piece : uint8_t {
  kSolid,     // Conducts and carries wire.
  kGlass,     // Carries wire and does not conduct.
  kOddShape,  // Carries no wire.
  kWire,
  kRepeater,
  kComparator,
  kTorch,
  kWallTorch,
  kLamp,
  kRedstoneBlock,
  kLever,
  kButton,
  kPlate,
  kTarget,
  kContainer,
  kGauge,  // Its state is an analog value.
  kObserver,
  kDoor,
  kTrapdoor,
  kGate,
  kNoteBlock,
  kBulb,
  kRail,
  kPoweredRail,
  kFence,
  kPane,
  kWall,
  kLeaves,
  kLog,
  kPiston,
  kStickyPiston,
  kPistonHead,
  kSlime,
  kHoney,
  kObstacle,  // Pistons cannot move it, or can only push it.
  kHopper,
  kDropper,
  kDispenser,
  kCrafter,
  kUnmodelled,  // It may stop the run (INERT-1).
  kNothing,     // Air, and what no edit may write.
};
inline constexpr int kPieceCount = static_cast<int>(Piece::kNothing);

Piece PieceOf(BlockState state);

// The state with no power in it, as a player would place it.
BlockState AtRest(BlockState state);
// The state turned so that its signal, push or items go this way, if it can be.
BlockState Aimed(BlockState state, Dir flow);
// The state with one property drawn afresh. It stays modelled.
BlockState Varied(BlockState state, Random& random);

// What an engine's capabilities leave to build with.
class Palette {
 public:
  explicit Palette(const Capabilities& capabilities);

  const Capabilities& capabilities() const { return capabilities_; }
  const std::vector<Controller>& controllers() const { return controllers_; }
  const std::vector<Start>& starts() const { return starts_; }
  const std::vector<EditKind>& edits() const { return edits_; }
  // Those that it has, without kUnmodelled.
  const std::vector<Piece>& pieces() const { return pieces_; }
  // The world, or the engine's bounds within it.
  const Box& room() const { return room_; }

  bool Has(Piece piece) const { return !ShelfOf(piece).all.empty(); }
  // These need a piece that it has.
  BlockState Plainest(Piece piece) const;
  // A lit lamp without power stays so until an update reaches it, and then books
  // a tick. So a few of them show which updates are sent, and in what order.
  BlockState Witness() const { return Plainest(Piece::kLamp).With(Property::kLit, true); }
  BlockState DrawUniformly(Piece piece, Random& random) const;
  // Mostly one of the few blocks that between them show every rule of the piece.
  BlockState Draw(Piece piece, Random& random) const;

 private:
  // One block's states that are this piece.
  using Variants = std::vector<BlockState>;
  struct Shelf {
    std::vector<Variants> all;
    std::vector<int> typical;  // Indices into `all`.
  };

  const Shelf& ShelfOf(Piece piece) const { return shelves_[static_cast<int>(piece)]; }

  Capabilities capabilities_;
  std::vector<Controller> controllers_;
  std::vector<Start> starts_;
  std::vector<EditKind> edits_;
  std::vector<Piece> pieces_;
  Box room_;
  std::array<Shelf, kPieceCount> shelves_;
};

}  // namespace redstep
