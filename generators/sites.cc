#include "generators/sites.h"

#include "generators/palette.h"

namespace redstep {

Sites::Sites(const Snapshot& snapshot) : world(snapshot), frames(world.frames), delays({2, 2, 4}) {
  for (const Cell& cell : world.blocks) {
    const BlockState state = cell.state;
    if (state.facts().slots > 0) containers.push_back(cell);
    if (state.Is(Family::kInert)) continue;
    std::vector<int>& kin = live_by_family[static_cast<int>(state.family())];
    if (kin.empty()) families.push_back(state.family());
    kin.push_back(static_cast<int>(live.size()));
    live.push_back(cell);
    switch (PieceOf(state)) {
      case Piece::kButton:
        delays.push_back(state.Is(Trait::kStone) ? 20 : 30);
        [[fallthrough]];
      case Piece::kLever:
        switches.push_back(cell);
        break;
      case Piece::kPlate:
        delays.push_back(state.Is(Family::kPlate) ? 20 : 10);
        plates.push_back(cell);
        break;
      case Piece::kComparator:
        if (world.StateAt(cell.pos + state.facing()).Is(Trait::kConductor)) {
          frames.push_back({cell.pos + state.facing() + state.facing(), state.facing()});
        }
        adjustable.push_back(cell);
        break;
      case Piece::kRepeater:
        delays.push_back(2 * state.Get(Property::kDelay));
        [[fallthrough]];
      case Piece::kWire:
      case Piece::kDoor:
      case Piece::kTrapdoor:
      case Piece::kGate:
      case Piece::kNoteBlock:
        adjustable.push_back(cell);
        break;
      case Piece::kHopper:
        delays.push_back(8);
        break;
      default:
        break;
    }
  }
}

}  // namespace redstep
