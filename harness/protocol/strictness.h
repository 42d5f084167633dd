#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/world/capabilities.h"
#include "model/world/case.h"

namespace redstep {

// Each level asks less than the one before.
enum class Strictness : uint8_t {
  kExact,      // Every part that both sides show.
  kBlocks,     // Block states only,
  kOrderFree,  // and only in cases without an order dependence.
};
inline constexpr std::array<std::string_view, 3> kStrictnessNames = {"exact", "blocks",
                                                                     "order-free"};
inline std::string_view Name(Strictness level) { return kStrictnessNames[static_cast<int>(level)]; }

EnumSet<Part> ComparedParts(Strictness level);

// Says so if, in the model, a torch burns out, or a block state at some moment
// depends on the order in which wire sends its updates. It tries a sample of
// origins and of seeds for the experimental controller, so it can miss a
// dependence that few orders bring out.
std::optional<std::string> FindOrderDependence(const Case& test_case);

}  // namespace redstep
