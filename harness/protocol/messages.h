#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "model/world/capabilities.h"
#include "model/world/case.h"
#include "model/world/simulator.h"
#include "model/world/snapshot.h"

// The lines of docs/protocol.md. A line that is written ends in a line feed.

namespace redstep {

inline constexpr int kProtocolVersion = 1;

enum class Look : uint8_t { kEach, kEnd };

struct Request {
  std::optional<Case> run;  // None in a hello.
  Look look = Look::kEach;
};

// An engine's answer to a hello.
struct Hello {
  Capabilities capabilities;
  bool takes_hints = true;
  double timeout_seconds = 5;
};

// One line of an engine's answer to a run. With neither `state` nor `changes`,
// all is as last told.
struct Answer {
  std::optional<Snapshot> state;
  std::optional<Changes> changes;
  std::optional<Stop> stop;
  bool end = false;
  Statistics statistics;

  bool IsLast() const { return end || stop; }
};

std::string HelloRequestLine();
std::string RunRequestLine(const Case& test_case, Look look);
std::string Line(const Hello& hello);
std::string Line(const Answer& answer);

absl::StatusOr<Request> ParseRequest(std::string_view line);
absl::StatusOr<Hello> ParseHello(std::string_view line);
absl::StatusOr<Answer> ParseAnswer(std::string_view line);

}  // namespace redstep
