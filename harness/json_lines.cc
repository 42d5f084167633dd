#include "harness/json_lines.h"

#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace redstep {

void PrintJsonLine(const nlohmann::ordered_json& line) {
  std::puts(line.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace).c_str());
  std::fflush(stdout);
}

nlohmann::ordered_json FindingJson(const Finding& finding) {
  constexpr std::array<const char*, 3> kSides = {"reference", "subject", "both"};
  const Difference& difference = finding.difference;
  nlohmann::ordered_json json = {{"signature", Signature(finding)},
                                 {"check", Name(finding.check)},
                                 {"side", kSides[static_cast<int>(finding.side)]},
                                 {"step", finding.moment.step},
                                 {"tick", finding.moment.tick},
                                 {"part", Name(difference.part)},
                                 {"pos", nullptr},
                                 {"expected", difference.expected},
                                 {"actual", difference.actual}};
  if (difference.pos) json["pos"] = ToString(*difference.pos);
  return json;
}

}  // namespace redstep
