#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "harness/campaign/campaign.h"

// A campaign's totals, in words and as JSON.

namespace redstep {

std::string ProgressText(const CampaignTotals& totals);
std::string SummaryText(const CampaignTotals& totals, uint64_t seed);
nlohmann::ordered_json SummaryJson(const CampaignTotals& totals, uint64_t seed);

// Sixteen hexadecimal digits: JSON readers round numbers as long as these.
std::string DigestText(uint64_t digest);

}  // namespace redstep
