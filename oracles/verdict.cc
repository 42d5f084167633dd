#include "oracles/verdict.h"

#include <array>

#include "absl/strings/str_format.h"

namespace redstep {
namespace {

// The first block of its family, so that each wood's door counts as one thing.
Block Representative(Block block) {
  const Family family = block.DefaultState().family();
  Block first;
  while (first.DefaultState().family() != family) ++first.id;
  return first;
}

std::string Where(const Finding& finding) {
  const Moment moment = finding.moment;
  std::string where = moment.step == 0
                          ? "at the start"
                          : absl::StrFormat("at step %d, tick %d", moment.step, moment.tick);
  if (finding.difference.pos) where += ", position " + ToString(*finding.difference.pos);
  return where;
}

}  // namespace

std::string_view Name(Check check) {
  constexpr std::array<std::string_view, 7> kNames = {
      "lockstep", "unwatched", "expectation", "invariant", "relation", "crash", "hang"};
  return kNames[static_cast<int>(check)];
}

std::string Signature(const Finding& finding) {
  const Difference& difference = finding.difference;
  std::string signature(Name(finding.check));
  if (finding.check != Check::kCrash && finding.check != Check::kHang) {
    absl::StrAppendFormat(&signature, "/%s", Name(difference.part));
  }
  if (difference.block != Block{})
    absl::StrAppendFormat(&signature, "/%s", Representative(difference.block).name());
  if (!difference.aspect.empty()) signature += "/" + difference.aspect;
  return signature;
}

std::string Describe(const Finding& finding, std::string_view reference_name,
                     std::string_view subject_name) {
  const Difference& difference = finding.difference;
  std::string wrong(finding.side == Side::kReference ? reference_name : subject_name);
  if (finding.side == Side::kBoth) wrong = "both sides";
  std::string headline;
  std::string_view right = "expected";
  switch (finding.check) {
    case Check::kCrash:
    case Check::kHang:
      return absl::StrFormat("%s %s\n  %s\n", wrong,
                             finding.check == Check::kCrash ? "crashed" : "timed out",
                             difference.actual);
    case Check::kLockstep:
      headline = "the sides differ";
      right = reference_name;
      break;
    case Check::kUnwatched:
      headline = "after a run that nobody watched, the sides differ";
      right = reference_name;
      break;
    case Check::kExpectation:
      headline = "an expectation fails";
      break;
    case Check::kInvariant:
      headline = "an invariant breaks";
      break;
    case Check::kRelation:
      headline = "two runs that must end alike differ";
      break;
  }
  const int width = static_cast<int>(std::max(right.size(), wrong.size())) + 1;
  return absl::StrFormat("%s %s (%s: %s)\n  %-*s %s\n  %-*s %s\n", headline, Where(finding),
                         Name(difference.part), difference.aspect, width, std::string(right) + ":",
                         difference.expected, width, wrong + ":", difference.actual);
}

}  // namespace redstep
