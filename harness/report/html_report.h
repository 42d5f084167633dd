#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "harness/comparison.h"
#include "oracles/verdict.h"

namespace redstep {

// One page that works offline and shows both sides' runs of a judged case. Of
// a large build or a long run it holds the part around `focus`, or else around
// the finding, or else around the first thing that happens.
absl::StatusOr<std::string> HtmlReport(const Case& test_case, const Verdict& verdict,
                                       const Comparison& comparison, std::optional<Pos> focus);

}  // namespace redstep
