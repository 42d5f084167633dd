#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "engine/compiled/node.h"
#include "engine/compiled/processor.h"

namespace redstep::engine::REDSTEP_BUILD::compiled {

// Says what one variant of a driver's tick sends: a place in a ListStore, then
// five bits that hold a number of links or a SlotCode.
using ListSlot = uint32_t;

// Lists are copied in blocks of this many links, so that most need no branch.
inline constexpr uint32_t kBlockLinks = 8;
// A slot holds the length of a list up to this.
inline constexpr uint32_t kShortList = 16;

enum SlotCode : uint32_t {
  kLongList = kShortList + 1,  // The word before the links holds their number.
  kIndexed,                    // The place is that of the driver's RivalIndex.
  kMemoised,                   // Of its FloorPlan.
  kUntraced,                   // It has not been needed yet.
  kNearBurnout,                // A torch's kFall. The true slot is its kRiseAndBook.
  kSplitsBundle,               // The members must tick one by one.
  kUnplanned,
  kRunsOnGrid,
};

constexpr ListSlot MakeSlot(uint32_t place, uint32_t code) { return place << 5 | code; }
constexpr uint32_t PlaceOf(ListSlot slot) { return slot >> 5; }
constexpr uint32_t CodeOf(ListSlot slot) { return slot & 31; }

// Links that are stored as two words each, of which the first is the target.
struct StoredList {
  Link At(uint32_t index) const {
    Link link;
    std::memcpy(static_cast<void*>(&link), words + 2 * index, sizeof(link));
    return link;
  }

  const uint32_t* words = nullptr;
  uint32_t count = 0;
};

// Slots and lists in one array, so that a driver's lie side by side.
class ListStore {
 public:
  // Slots that every store begins with. A new Node points at the first.
  static constexpr uint32_t kOnGridSlots = 0;
  static constexpr uint32_t kUnplannedSlots = 1;
  static constexpr uint32_t kSilentSlots = 2;

  ListStore() { Clear(); }
  void Clear() {
    words_.assign(kPadding, 0);
    Append({{MakeSlot(0, kRunsOnGrid), MakeSlot(0, kUnplanned), MakeSlot(0, 0)}});
  }

  uint32_t size() const { return static_cast<uint32_t>(words_.size() - kPadding); }
  const uint32_t* words() const { return words_.data(); }
  uint32_t& operator[](uint32_t place) { return words_[place]; }

  // Each returns the place of what it added.
  uint32_t Allocate(size_t count) {
    const uint32_t place = size();
    words_.resize(words_.size() + count);
    return place;
  }
  uint32_t Append(std::span<const uint32_t> words) { return AppendBytes(std::as_bytes(words)); }
  uint32_t AppendBytes(std::span<const std::byte> bytes) {
    const uint32_t place = Allocate(bytes.size() / sizeof(uint32_t));
    if (!bytes.empty()) std::memcpy(&words_[place], bytes.data(), bytes.size());
    return place;
  }

  void Truncate(uint32_t size) {
    words_.resize(size);
    words_.resize(size + kPadding);  // What is allocated must be zero.
  }
  void Reserve(size_t words) { words_.reserve(words + words / 8 + kPadding); }

  ListSlot AddList(std::span<const Link> links) { return AddListBytes(std::as_bytes(links)); }
  ListSlot AddList(StoredList list) {
    return AddListBytes(std::as_bytes(std::span(list.words, 2 * list.count)));
  }
  void Renumber(ListSlot slot, std::span<const NodeId> numbers) {
    uint32_t* const links = &words_[PlaceOf(slot)];
    const StoredList list = ListAt(slot);
    for (uint32_t link = 0; link < list.count; ++link) {
      links[2 * link] = list.At(link).Renumbered(numbers).target;
    }
  }
  // The slots, by Variant, of a driver that gives 0 or 15. Returns their place.
  uint32_t AddBinaryPlan(NodeId driver, Kind kind, std::span<const Link> rise,
                         std::span<const Link> fall) {
    const uint32_t slots = Allocate(4);
    words_[slots + kUnchanged] = MakeSlot(slots, 0);
    SetRise(slots, driver, kind, rise);
    SetFall(slots, kind, std::ranges::equal(rise, fall) ? words_[slots + kRise] : AddList(fall));
    return slots;
  }
  void SetRise(uint32_t slots, NodeId driver, Kind kind, std::span<const Link> links) {
    const ListSlot rise = AddList(links);
    words_[slots + kRise] = rise;
    if (kind != Kind::kRepeater) return;
    // A short list is shared: the longer one just takes in the link that follows it.
    const bool is_shared = links.size() < kShortList;
    if (!is_shared) Append({{static_cast<uint32_t>(links.size() + 1)}});
    const uint32_t place = is_shared ? PlaceOf(rise) : AppendBytes(std::as_bytes(links));
    const Link booking = BookingOf(driver);
    AppendBytes(std::as_bytes(std::span(&booking, 1)));
    words_[slots + kRiseAndBook] = is_shared ? rise + 1 : MakeSlot(place, kLongList);
  }
  void SetFall(uint32_t slots, Kind kind, ListSlot fall) {
    if (CodeOf(words_[slots + kFall]) != kNearBurnout) words_[slots + kFall] = fall;
    if (kind != Kind::kRepeater) words_[slots + kRiseAndBook] = fall;
  }
  StoredList ListAt(ListSlot slot) const {
    const uint32_t* const links = &words_[PlaceOf(slot)];
    return {links, CodeOf(slot) == kLongList ? links[-1] : CodeOf(slot)};
  }

 private:
  ListSlot AddListBytes(std::span<const std::byte> bytes) {
    const auto count = static_cast<uint32_t>(bytes.size() / sizeof(Link));
    if (count > kShortList) Append({{count}});
    return MakeSlot(AppendBytes(bytes), count > kShortList ? kLongList : count);
  }

  // A block copy may read this far past the last list.
  static constexpr size_t kPadding = kShortList * sizeof(Link) / sizeof(uint32_t);

  std::vector<uint32_t, HugePageAllocator<uint32_t>> words_;
};

}  // namespace redstep::engine::REDSTEP_BUILD::compiled
