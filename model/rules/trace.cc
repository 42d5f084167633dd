#include "model/rules/trace.h"

#include <algorithm>
#include <iterator>

namespace redstep {
namespace {

// clang-format off
constexpr std::string_view kRuleNames[] = {
    "PASTE",
    "SCHED-1", "SCHED-2", "SCHED-3", "SCHED-4", "SCHED-5",
    "EVENT-1", "EVENT-2",
    "BENT-2",
    "UPD-4", "UPD-5", "UPD-7",
    "SET-2",
    "SHAPE-2", "SHAPE-3", "SHAPE-5",
    "EDIT-1", "EDIT-2", "EDIT-3", "EDIT-4", "EDIT-5", "EDIT-7", "EDIT-8",
    "SUP-2",
    "POW-4",
    "WIRE-3", "WIRE-4", "WIRE-5", "WIRE-6", "WIRE-7", "WIRE-9", "WIRE-11", "WIRE-12", "WIRE-13", "WIRE-14",
    "DEF-1", "DEF-2",
    "ORI-5",
    "EXP-2", "EXP-3", "EXP-4", "EXP-5", "EXP-7", "EXP-8", "EXP-9", "EXP-10",
    "DIODE-2", "DIODE-3", "DIODE-4", "DIODE-5", "DIODE-6", "DIODE-7",
    "REP-1", "REP-2", "REP-3", "REP-4", "REP-5",
    "CMP-1", "CMP-2", "CMP-4", "CMP-5", "CMP-6",
    "ANA-1", "ANA-2", "ANA-3", "ANA-4",
    "TORCH-2", "TORCH-3", "TORCH-4", "TORCH-5",
    "LAMP-1", "LAMP-2",
    "LEVER-2", "LEVER-3",
    "BTN-1", "BTN-2",
    "PLATE-2", "PLATE-3", "PLATE-4",
    "OBS-1", "OBS-2", "OBS-3", "OBS-4", "OBS-5",
    "TGT-2",
    "DOOR-1", "DOOR-2", "DOOR-3", "DOOR-4", "DOOR-5",
    "NOTE-1", "NOTE-2", "NOTE-3",
    "BULB-1",
    "RAIL-1", "RAIL-2", "RAIL-3", "RAIL-4", "RAIL-6",
    "CONN-1", "CONN-2",
    "LEAF-1", "LEAF-2",
    "INERT-1",
    "PIS-2", "PIS-3", "PIS-4", "PIS-5", "PIS-6",
    "PUSH-2", "PUSH-3", "PUSH-5", "PUSH-6", "PUSH-7",
    "MOVE-1", "MOVE-2", "MOVE-3", "MOVE-4", "MOVE-5", "MOVE-6", "MOVE-7",
    "LAND-2", "LAND-3", "LAND-4", "LAND-5",
    "HEAD-2", "HEAD-3",
    "INV-2", "INV-3", "INV-4",
    "HOP-1", "HOP-2", "HOP-3", "HOP-4", "HOP-5",
    "DISP-1", "DISP-2", "DISP-3", "DISP-4",
    "CRAFT-1", "CRAFT-2", "CRAFT-4",
};
// clang-format on
static_assert(std::size(kRuleNames) == kRuleCount);

}  // namespace

std::string_view Name(Rule rule) { return kRuleNames[static_cast<int>(rule)]; }

void CauseLog::OnLoad() {
  first_id_ = 0;
  causes_.clear();
}

void CauseLog::OnCause(const Cause& cause) {
  if (causes_.size() == limit_) {
    const auto half = static_cast<CauseId>(causes_.size() / 2);
    causes_.erase(causes_.begin(), causes_.begin() + half);
    first_id_ += half;
  }
  causes_.push_back(cause);
}

std::vector<Cause> CauseLog::ChainTo(CauseId id) const {
  std::vector<Cause> chain;
  for (; Find(id) != nullptr; id = chain.back().parent) chain.push_back(*Find(id));
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace redstep
