// Blocks that show power: lamps, copper bulbs and note blocks (LAMP, BULB, NOTE).

#include "model/rules/behaviour.h"
#include "model/rules/power.h"

namespace redstep::rules {
namespace {

// LAMP-1.
void UpdateLamp(World& world, Pos pos, BlockState lamp, const Notice& /*notice*/) {
  const bool powered = IsPowered(world, pos);
  if (powered == lamp.Is(Property::kLit)) return;
  world.Note(Rule::kLamp1, Bits(powered, world.ticks.IsAboutToRun(pos, lamp.block())));
  if (powered) {
    world.Set(Rule::kLamp1, pos, lamp.With(Property::kLit, true), 2);
  } else {
    world.Schedule(Rule::kLamp1, pos, lamp.block(), 4);
  }
}

// LAMP-2.
void TickLamp(World& world, Pos pos, BlockState lamp) {
  const bool powered = IsPowered(world, pos);
  world.Note(Rule::kLamp2, Bits(powered, lamp.Is(Property::kLit)));
  if (!powered) world.Set(Rule::kLamp2, pos, lamp.With(Property::kLit, false), 2);
}

BlockState LampAsPlaced(World& world, Pos pos, BlockState lamp) {
  return lamp.With(Property::kLit, IsPowered(world, pos));
}

// BULB-1.
void UpdateBulb(World& world, Pos pos, BlockState bulb, const Notice& /*notice*/) {
  const bool powered = IsPowered(world, pos);
  if (powered == bulb.Is(Property::kPowered)) return;
  const bool lit = bulb.Is(Property::kLit);
  world.Note(Rule::kBulb1, Bits(powered, lit));
  world.Set(Rule::kBulb1, pos,
            bulb.With(Property::kPowered, powered).With(Property::kLit, powered ? !lit : lit), 3);
}

void PlaceBulb(World& world, Pos pos, BlockState bulb, BlockState old, bool /*moved*/) {
  if (old.block() != bulb.block()) UpdateBulb(world, pos, bulb, {});
}

bool IsMobHeadInstrument(Word instrument) {
  static const auto kOfHeads = [] {
    std::array<bool, 256> of_heads = {};
    for (int id = 0; id < Block::Count(); ++id) {
      const BlockState state = Block{static_cast<uint16_t>(id)}.DefaultState();
      if (state.Is(Trait::kMobHead)) of_heads[static_cast<int>(state.facts().instrument)] = true;
    }
    return of_heads;
  }();
  return kOfHeads[static_cast<int>(instrument)];
}

// NOTE-2.
void Play(World& world, Pos pos, BlockState note_block) {
  const bool uncovered = world.At(pos + Dir::kUp).Is(Family::kAir);
  const bool of_head = IsMobHeadInstrument(note_block.GetWord(Property::kInstrument));
  world.Note(Rule::kNote2, Bits(uncovered, of_head));
  if (uncovered || of_head) world.Queue(Rule::kNote2, {pos, note_block.block(), 0, 0});
}

// NOTE-1.
void UpdateNoteBlock(World& world, Pos pos, BlockState note_block, const Notice& /*notice*/) {
  const bool powered = IsPowered(world, pos);
  if (powered == note_block.Is(Property::kPowered)) return;
  world.Note(Rule::kNote1, Bits(powered));
  if (powered) Play(world, pos, note_block);
  world.Set(Rule::kNote1, pos, note_block.With(Property::kPowered, powered), 3);
}

void UseNoteBlock(World& world, Pos pos, BlockState note_block) {
  const int note = (note_block.Get(Property::kNote) + 1) % 25;
  world.Note(Rule::kNote1, 2 + Bits(note == 0));
  world.Set(Rule::kNote1, pos, note_block.With(Property::kNote, note), 3);
  Play(world, pos, note_block);
}

// NOTE-3.
BlockState WithInstrument(World& world, Pos pos, BlockState note_block) {
  const BlockState above = world.At(pos + Dir::kUp);
  const BlockState below = world.At(pos + Dir::kDown);
  const Word instrument = above.Is(Trait::kMobHead)   ? above.facts().instrument
                          : below.Is(Trait::kMobHead) ? Word::kHarp
                                                      : below.facts().instrument;
  world.Note(Rule::kNote3, Bits(above.Is(Trait::kMobHead), below.Is(Trait::kMobHead),
                                note_block.Is(Property::kInstrument, instrument)));
  return note_block.With(Property::kInstrument, instrument);
}

BlockState ReshapeNoteBlock(World& world, Pos pos, BlockState note_block, Dir from,
                            BlockState /*neighbour*/) {
  return IsHorizontal(from) ? note_block : WithInstrument(world, pos, note_block);
}

}  // namespace

constexpr Behaviour kLamp = {
    .updated = UpdateLamp, .tick = TickLamp, .placement_state = LampAsPlaced};

constexpr Behaviour kBulb = {.placed = PlaceBulb, .updated = UpdateBulb};

constexpr Behaviour kNoteBlock = {.updated = UpdateNoteBlock,
                                  .reshaped = ReshapeNoteBlock,
                                  .placement_state = WithInstrument,
                                  .used = UseNoteBlock};

}  // namespace redstep::rules
