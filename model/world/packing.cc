#include "model/world/packing.h"

namespace redstep {

// clang-format off
template <> inline constexpr int kFieldCount<Case> = 9;
template <> inline constexpr int kFieldCount<Source> = 3;
template <> inline constexpr int kFieldCount<Snapshot> = 6;
template <> inline constexpr int kFieldCount<Cell> = 2;
template <> inline constexpr int kFieldCount<CellData> = 2;
template <> inline constexpr int kFieldCount<BlockData> = 4;
template <> inline constexpr int kFieldCount<ItemStack> = 3;
template <> inline constexpr int kFieldCount<MovingBlock> = 5;
template <> inline constexpr int kFieldCount<Activity> = 4;
template <> inline constexpr int kFieldCount<PendingTick> = 4;
template <> inline constexpr int kFieldCount<BlockEvent> = 4;
template <> inline constexpr int kFieldCount<ItemFrame> = 3;
template <> inline constexpr int kFieldCount<PartialState> = 2;
template <> inline constexpr int kFieldCount<BlockSpec> = 3;
template <> inline constexpr int kFieldCount<Edit> = 2;
template <> inline constexpr int kFieldCount<SetEdit> = 1;
template <> inline constexpr int kFieldCount<PlaceEdit> = 1;
template <> inline constexpr int kFieldCount<UpdateEdit> = 1;
template <> inline constexpr int kFieldCount<FillEdit> = 1;
template <> inline constexpr int kFieldCount<FrameEdit> = 2;
template <> inline constexpr int kFieldCount<Expect> = 2;
template <> inline constexpr int kFieldCount<ExpectedBlock> = 2;
template <> inline constexpr int kFieldCount<ExpectChanges> = 2;
template <> inline constexpr int kFieldCount<ExpectedContents> = 2;
template <> inline constexpr int kFieldCount<Repeat> = 2;
// clang-format on

std::string PackCase(const Case& test_case) { return Pack(test_case); }

Case UnpackCase(std::string_view bytes) { return Unpack<Case>(bytes); }

}  // namespace redstep
