#pragma once

#include <cstdint>

// The engine is built twice from the same sources: into redstep::engine::fast,
// where Seeded() is a constant and the faults vanish, and into
// redstep::engine::faulty, where one of them is on.
#ifdef REDSTEP_FAULTY
#define REDSTEP_BUILD faulty
#else
#define REDSTEP_BUILD fast
#endif

namespace redstep::engine {

enum class Fault : uint8_t {
  kNone,
#define REDSTEP_FAULT(id, name, description) id,
#include "engine/faults/faults.inc"
#undef REDSTEP_FAULT
};

namespace REDSTEP_BUILD {

#ifdef REDSTEP_FAULTY
// That of the engine which this thread called last.
inline thread_local Fault active_fault = Fault::kNone;
inline bool Seeded(Fault fault) { return fault == active_fault; }
#else
constexpr bool Seeded(Fault /*fault*/) { return false; }
#endif

}  // namespace REDSTEP_BUILD
}  // namespace redstep::engine
