#include "generators/parts.h"

#include <algorithm>
#include <optional>
#include <string_view>

namespace redstep {
namespace {

// A drawing is seen from above. `|` ends a row and `/` a layer, lowest first.
// A cell is a symbol of PiecesOf, and then the way that it points: > < ^ v,
// + (up), - (down), or any way if none is given. Besides those:
//   @  the cell that drives the part, towards the right
//   .  anything      _  air      f  an item frame
// Supports are left out.
constexpr std::string_view kDrawings[] = {
    // Clocks.
    "@ # t> w | . x^ . w | . w w w",
    "@ # t> / . w #",
    "@ # t> w | . w . w | . w w w",
    "@ s> w x> | . w w",
    "@ s> w x> | . r^ w | . w w",
    "@ w r> w | . w d< w",
    "@ x< o< o> x>",
    "@ o> w | . w w",
    "@ h> h< c> x> | . cv",
    "@ P> b _ | . r^ w | . w w",
    // Latches.
    "@ # t> w | . w . w | . w t< # k<",
    "@ r> x> | . d^ | . k+",
    ". k+ | . dv | @ r> e> | . d^ | . k+",
    "@ r> r> e> | . d^ d^ | . w w k+",
    "@ w c> w c> | . w c< w",
    "@ # c> # | . c^ . cv | . # c< #",
    "@ B c> x>",
    // Pulse shapers.
    "@ w w s> x> | . w r> w",
    "@ w # t> w d> | . w r> w w",
    "@ w d> w d> | . w x> w",
    "@ w w s> r> e> | . w c> w",
    "@ o> x> e>",
    "@ o> # t> x>",
    // Races.
    "@ w x> r> x> | . w . d^ | . w x> w",
    "@ w x> c> x> | . w . x^ | . w x> w",
    "@ w d> d> d> | . w . . . | . w d> d> e>",
    "@ w c> x> | . w w",
    "@ w w | . w c> x>",
    ". w c> x> | . w w | . @ w",
    "@ w w s> x> | . w . w | . w w w",
    "@ w c> e> | . w | k+ c> e>",
    ". e^ d^ | @ w w d> | . dv ev",
    "@ d> d< k+",
    "@ d> d> d> e>",
    // Fan-out trees of twins.
    ". e^ . e^ | . D^ . D^ | @ w w w D> e> | . Dv . Dv",
    "@ w D> D> e> | . w | . w D> D> e>",
    ". . D^ | @ d> C D> | . . Dv",
    ". . D^ . D^ | @ d> w w w | . . Dv . Dv | . . w w w d>",
    ". . t^ | @ d> # t> e> | . . tv / . . . | . . t+",
    "@ w # t> x> | . w | . w # t> x>",
    ". . D^ D^ D^ | @ d> w w w",
    // Analog chains and buses with many drivers.
    "@ a c> w c> x>",
    ". x^ | . c^ | @ # | . a",
    "@ f # c> x>",
    "@ a # c> x>",
    ". x^ | . c^ | @ C | . n",
    "@ c> x> | . b",
    "@ c> w c> | . w | . w | . w | . b",
    "@ w w c> x> | . . c^ | . . a",
    "@ w c> w | . w | . w | . w | . b",
    "@ x> # c> w | . . c^ | . . a",
    "@ w w s> w w c> e> | . . . w | . . . w | . . . k+",
    "@ w s> w w d> e> | . . c^ | . . a",
    "@ a c> s> w w d> | . . . c^ | . . . a",
    "@ w w w s> s> w d> | . . . . w w | . . . . w | . . . . k+",
    ". k+ . a . k+ | . dv . cv . dv | @ w w w w w c> w",
    ". . k+ . . k+ | @ w w w w w c> | . dv . cv . dv",
    "@ c> # c> # c> w",
    ". k+ c> c> | . . . w d< k+ | @ w c> c> x>",
    "@ c> c> x> | . . w w d< k+ | a c> c> x>",
    // Towers and steps.
    "@ w g / . g w d> / . w g / . g w c>",
    "@ w y / . y w y / . . y w c>",
    ". . w c> / @ w y",
    "@ C / . t+ / . C / . t+ / . e",
    "@ w w C d> | . . . tv",
    ". . C d> / @ x> w",
    ". . . e / @ d> # : / . . :",
    "@ C w d> / . k+",
    ". k- / @ C w d>",
    // Observer lines.
    "@ e> o> o> o> x>",
    "@ w w w | . ov ov ov | . w w w d>",
    "@ d> o> C o> / . o+",
    "@ N o> / . _",
    // Pistons.
    "@ p> n n _ _",
    "@ P> n _ x>",
    "@ o> P> n _",
    "@ w w s> P> n _ | . w r> w",
    ". . p> n _ / @ d> _",
    ". . p> n _ | . . e / @ # _",
    "@ w w | . rv rv | . P> P> n _ _",
    "@ p+ / . n / . _",
    ". _ / . n / @ p- / . x>",
    "@ p> # _ / . . x> x>",
    "@ w p> n _ p< w | . w w x> w w w",
    "@ P> m _ | . . m _ | . . n _",
    ". . m m _ | @ p> m n _ | . . m m _",
    "@ P> b _ | . . pv pv | . . n n",
    "@ P> o> _ x>",
    "@ w P> # _ | . w r> . | . w w P^",
    // A flying machine.
    "@ _ _ | . ov _ | . S Pv | . P^ S | . _ o^ | . _ _",
    // Doors, walls, fences and leaves.
    "@ O o> / . . o>",
    "@ w w | . Ov Ov",
    ". . W | . . W o> | . . W / . . W | @ T> W | . . W",
    ". W | @ A> o> | . W",
    ". . F | @ P> n _ F | . . F F",
    "@ P> G _ L L L o>",
    "@ P> G _ | . . L L | . . L ov",
    "@ P> n _ / . . N N o>",
    // A junction of rails.
    ". R | @ R R | . R",
    // Hoppers and droppers.
    "@ q> K c> x>",
    "@ d> q> q< k< | . . cv cv",
    "@ h> h> K c> / . K",
    ". K c> / @ h- c> / . K c>",
    "@ q+ / . h> h- / . K K c>",
    ". . h> K / @ d> q- c>",
    ". . q> h> h< / @ # _",
    "@ h> h> hv | . h^ h< h< c>",
};

constexpr EnumSet<Piece> PiecesOf(char symbol) {
  // clang-format off
  switch (symbol) {
    case '#': return {Piece::kSolid};
    case 'g': return {Piece::kGlass};
    case 'y': return {Piece::kSolid, Piece::kGlass};
    case 'C': return kConductors;
    case 'w':
    case ':': return {Piece::kWire};  // A dot.
    case 'r': return {Piece::kRepeater};
    case 'c':
    case 's': return {Piece::kComparator};  // One that subtracts.
    case 'd':
    case 'D': return kDiodes;  // Alike throughout the part.
    case 'x': return kDiodes | EnumSet<Piece>{Piece::kWire};
    case 't': return {Piece::kWallTorch};
    case 'b': return {Piece::kRedstoneBlock};
    case 'k': return kSwitches;
    case 'a': return kAnalogSources;
    case 'e': return kConsumers | EnumSet<Piece>{Piece::kRepeater};
    case 'o': return {Piece::kObserver};
    case 'B': return {Piece::kBulb};
    case 'N': return {Piece::kNoteBlock};
    case 'O': return {Piece::kDoor};
    case 'T': return {Piece::kTrapdoor};
    case 'A': return {Piece::kGate};
    case 'W': return {Piece::kWall};
    case 'F': return {Piece::kFence, Piece::kPane, Piece::kWall};
    case 'L': return {Piece::kLeaves};
    case 'G': return {Piece::kLog};
    case 'R': return {Piece::kRail};
    case 'p': return kPistons;
    case 'P': return {Piece::kStickyPiston};
    case 'm': return kSticky;
    case 'S': return {Piece::kSlime};
    case 'n': return kPayloads;
    case 'h': return {Piece::kHopper};
    case 'q': return {Piece::kDropper, Piece::kDispenser, Piece::kCrafter};
    case 'K': return {Piece::kContainer, Piece::kHopper, Piece::kDropper, Piece::kCrafter};
    default: return {};
  }
  // clang-format on
}

std::optional<Dir> DirOf(char arrow) {
  const size_t index = std::string_view("-+^v<>").find(arrow);
  if (index == std::string_view::npos) return std::nullopt;
  return static_cast<Dir>(index);
}

// A cell of a drawing, which drives eastwards from 0,0,0.
struct Mark {
  Pos pos;
  char symbol = '.';
  std::optional<Dir> flow;
  EnumSet<Piece> pieces;
};

}  // namespace

struct Blueprint {
  std::vector<Mark> marks;
  std::vector<EnumSet<Piece>> needs;  // One of each.
  EnumSet<Piece> about;               // What it needs by name, rather than by a wide wildcard.
};

namespace {

Blueprint Parse(std::string_view drawing) {
  Blueprint blueprint;
  Pos cursor;
  Pos driver;
  while (!drawing.empty()) {
    const std::string_view word = drawing.substr(0, drawing.find(' '));
    drawing.remove_prefix(std::min(word.size() + 1, drawing.size()));
    if (word == "|" || word == "/") {
      cursor = word == "|" ? Pos{0, cursor.y, cursor.z + 1} : Pos{0, cursor.y + 1, 0};
      continue;
    }
    if (word == "@") {
      driver = cursor;
    } else if (word != ".") {
      const EnumSet<Piece> pieces = word == "t+" ? EnumSet{Piece::kTorch} : PiecesOf(word[0]);
      blueprint.marks.push_back(
          {cursor, word[0], word.size() > 1 ? DirOf(word[1]) : std::nullopt, pieces});
    }
    ++cursor.x;
  }
  for (Mark& mark : blueprint.marks) {
    mark.pos = mark.pos - driver;
    if (mark.pieces.empty() || std::ranges::contains(blueprint.needs, mark.pieces)) continue;
    blueprint.needs.push_back(mark.pieces);
    if (!std::string_view("enCxdD").contains(mark.symbol)) {
      blueprint.about = blueprint.about | mark.pieces;
    }
  }
  return blueprint;
}

const std::vector<Blueprint>& Blueprints() {
  static const std::vector<Blueprint> kBlueprints = [] {
    std::vector<Blueprint> blueprints;
    for (const std::string_view drawing : kDrawings) blueprints.push_back(Parse(drawing));
    return blueprints;
  }();
  return kBlueprints;
}

// Where a drawing lies in the circuit.
struct Frame {
  Pos origin;
  Dir east;
  Dir south;

  Pos Place(Pos pos) const {
    const Pos along = Offset(east);
    const Pos across = Offset(south);
    return origin +
           Pos{along.x * pos.x + across.x * pos.z, pos.y, along.z * pos.x + across.z * pos.z};
  }
  Dir Turn(Dir dir) const {
    if (!IsHorizontal(dir)) return dir;
    const Dir positive = AxisOf(dir) == Axis::kX ? east : south;
    return dir == Dir::kEast || dir == Dir::kSouth ? positive : Opposite(positive);
  }
};

BlockState StateFor(const Mark& mark, Swarm& swarm, std::optional<BlockState>& twin) {
  if (mark.symbol == 'D' && twin) return *twin;
  const BlockState state = swarm.Draw(swarm.OneOf(mark.pieces).value());
  if (mark.symbol == 'D') twin = state;
  if (mark.symbol == ':') return state.block().DefaultState();
  return mark.symbol == 's' ? state.With(Property::kMode, Word::kSubtract) : state;
}

}  // namespace

std::vector<const Blueprint*> BlueprintsFor(const Swarm& swarm) {
  std::vector<const Blueprint*> usable;
  for (const Blueprint& blueprint : Blueprints()) {
    if (std::ranges::all_of(blueprint.needs,
                            [&](EnumSet<Piece> pieces) { return swarm.HasAny(pieces); })) {
      usable.insert(usable.end(), swarm.Features(blueprint.about) ? 6 : 1, &blueprint);
    }
  }
  return usable;
}

bool BuildPart(const Blueprint& blueprint, Port port, Draft& draft) {
  Swarm& swarm = draft.swarm();
  const Dir east = IsHorizontal(port.flow) ? port.flow : swarm.AnyHorizontal();
  const Frame frame = {port.next() - east, east,
                       draft.random().OneIn(2) ? Clockwise(east) : Anticlockwise(east)};
  const auto taken = std::ranges::count_if(
      blueprint.marks, [&](const Mark& mark) { return !draft.IsFree(frame.Place(mark.pos)); });
  if (taken * 6 > std::ssize(blueprint.marks)) return false;

  std::optional<BlockState> twin;
  // Blocks that hang on a wall or ceiling go in last, when that is there.
  for (const bool hanging : {false, true}) {
    for (const Mark& mark : blueprint.marks) {
      const bool hangs = (mark.symbol == 't' || mark.symbol == 'k') && mark.flow != Dir::kUp;
      if (hangs != hanging) continue;
      const Pos pos = frame.Place(mark.pos);
      if (mark.symbol == '_') {
        draft.PutScenery(pos, kAir);
      } else if (mark.symbol == 'f') {
        draft.PutFrame(pos, Opposite(east));
      } else {
        const BlockState state = StateFor(mark, swarm, twin);
        const Dir flow = mark.flow ? frame.Turn(*mark.flow) : swarm.AnyDir();
        const bool emits_along = mark.flow && IsHorizontal(flow);
        draft.Put({pos, emits_along ? flow : east}, Aimed(state, flow));
      }
    }
  }
  return true;
}

}  // namespace redstep
