#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/world/geometry.h"
#include "model/world/snapshot.h"
#include "model/world/step.h"

namespace redstep {

enum class Controller : uint8_t { kDefault, kExperimental };
enum class Start : uint8_t { kAsIs, kStructure, kStructureKnownShape };

// As a case file spells them.
std::string_view Name(Controller controller);
std::string_view Name(Start start);

// Credit for a case that came from elsewhere.
struct Source {
  std::string project;
  std::string file;
  std::string game;
  friend bool operator==(const Source&, const Source&) = default;
};

// A circuit and what is done to it (docs/case-format.md).
struct Case {
  std::string name;
  std::string note;
  std::optional<Source> source;
  Controller controller = Controller::kDefault;
  Pos origin;
  Start start = Start::kAsIs;
  // A paste uses only the blocks, their data, the frames and the random state.
  Snapshot world;
  std::optional<Box> watch;
  Steps steps;

  friend bool operator==(const Case&, const Case&) = default;
};

// The case that starts from a state saved during `original` and runs `steps`.
Case Resumed(const Case& original, Snapshot saved, Steps steps);

}  // namespace redstep
