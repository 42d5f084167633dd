#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "generators/palette.h"
#include "generators/random.h"
#include "model/world/snapshot.h"

namespace redstep {

// The pieces and items of one case, and the draws that use them. Leaving most
// out of each case lets the rest meet far more often (swarm testing).
class Swarm {
 public:
  enum class Breadth : uint8_t {
    kLogic,     // What processors are made of.
    kNets,      // Likewise, with nothing left out that a busy net needs.
    kMachines,  // A few themes, such as pistons or hoppers, and little logic.
    kMixed,
  };
  struct Ingredient {
    Piece piece;
    int percent;  // The chance that a case has it.
    int weight;
  };

  // A random subset of the palette.
  Swarm(const Palette& palette, Random& random, Breadth breadth);
  // The pieces of a circuit that exists, and now and then one more.
  Swarm(const Palette& palette, Random& random, std::span<const Cell> cells);

  const Palette& palette() const { return palette_; }
  Random& random() const { return random_; }

  bool Has(Piece piece) const { return pieces_.Has(piece); }
  bool HasAny(EnumSet<Piece> pieces) const { return !(pieces_ & pieces).empty(); }
  // Whether the case is about one of these, rather than merely allowing it.
  bool Features(EnumSet<Piece> pieces) const { return !(featured_ & pieces).empty(); }
  Piece AnyPiece() { return random_.Pick(bag_); }
  // One of these, by their weights in this case.
  std::optional<Piece> OneOf(EnumSet<Piece> pieces);

  Dir AnyDir() { return random_.Pick(kAllDirs); }
  Dir AnyHorizontal() { return random_.Pick(kHorizontalDirs); }
  // In any state, possible or not.
  BlockState DrawStale(Piece piece);
  BlockState Draw(Piece piece) { return AtRest(DrawStale(piece)); }
  BlockState Draw(Piece piece, Dir flow) { return Aimed(Draw(piece), flow); }
  // A block to stand others on; air if there is none.
  BlockState DrawSupport();
  Items DrawItems(BlockState container);

 private:
  void Add(Piece piece, int weight);
  void AddTheme(std::span<const Ingredient> theme);
  void Finish();

  const Palette& palette_;
  Random& random_;
  EnumSet<Piece> pieces_;
  EnumSet<Piece> featured_;
  std::vector<Piece> bag_;  // Each piece as often as its weight.
  std::vector<Item> items_;
  // Of the supports.
  int glass_percent_ = 0;
  int lamp_percent_ = 0;
  int longest_delay_ = 4;
};

inline constexpr EnumSet<Piece> kDiodes = {Piece::kRepeater, Piece::kComparator};
inline constexpr EnumSet<Piece> kSwitches = {Piece::kLever, Piece::kButton, Piece::kPlate};
inline constexpr EnumSet<Piece> kAnalogSources = {Piece::kContainer, Piece::kGauge, Piece::kHopper};
inline constexpr EnumSet<Piece> kPistons = {Piece::kPiston, Piece::kStickyPiston};
inline constexpr EnumSet<Piece> kSticky = {Piece::kSlime, Piece::kHoney};
inline constexpr EnumSet<Piece> kRails = {Piece::kRail, Piece::kPoweredRail};
inline constexpr EnumSet<Piece> kItemMovers = {Piece::kHopper, Piece::kDropper, Piece::kDispenser,
                                               Piece::kCrafter};
inline constexpr EnumSet<Piece> kJoiners = {Piece::kWall, Piece::kFence,  Piece::kPane,
                                            Piece::kGate, Piece::kLeaves, Piece::kLog};
// What shows or uses a signal without passing it on.
inline constexpr EnumSet<Piece> kConsumers =
    kPistons | kItemMovers | EnumSet<Piece>{Piece::kLamp,       Piece::kDoor,      Piece::kTrapdoor,
                                            Piece::kGate,       Piece::kNoteBlock, Piece::kBulb,
                                            Piece::kPoweredRail};
inline constexpr EnumSet<Piece> kConductors = {Piece::kSolid, Piece::kLamp, Piece::kTarget,
                                               Piece::kNoteBlock, Piece::kDropper};
inline constexpr EnumSet<Piece> kPayloads =
    kPistons | kSticky | kRails |
    EnumSet<Piece>{Piece::kSolid,    Piece::kGlass, Piece::kRedstoneBlock, Piece::kObserver,
                   Piece::kObstacle, Piece::kLamp,  Piece::kNoteBlock,     Piece::kTrapdoor,
                   Piece::kLog,      Piece::kBulb,  Piece::kOddShape,      Piece::kWall};

// Whether power in the cell above counts as its own (PIS-1, DISP-1, DOOR-1).
inline bool HearsFromAbove(BlockState state) {
  return (kPistons | EnumSet{Piece::kDropper, Piece::kDispenser, Piece::kDoor}).Has(PieceOf(state));
}

}  // namespace redstep
