#pragma once

#include <string>
#include <vector>

namespace redstep {

struct Outcome {
  int status = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

// Runs a shell script in the source folder, with the built `redstep` on PATH.
Outcome Shell(const std::string& script);
// Runs the built program in the source folder.
Outcome Redstep(const std::vector<std::string>& arguments);

// One word of a shell script.
std::string Quoted(const std::string& word);

}  // namespace redstep
