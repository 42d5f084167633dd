#include "tests/support/shell.h"

#include <sys/wait.h>

#include <cstdlib>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tests/support/paths.h"

namespace redstep {

std::string Quoted(const std::string& word) {
  return "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "'";
}

Outcome Shell(const std::string& script) {
  const ScratchDir scratch;
  const std::string command =
      absl::StrFormat("cd %s && PATH=%s:\"$PATH\" bash -c %s </dev/null >%s 2>%s",
                      Quoted(SourceDir()), Quoted(BinaryDir()), Quoted(script),
                      Quoted(scratch.path() / "out"), Quoted(scratch.path() / "err"));
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          FileContent(scratch.path() / "out"), FileContent(scratch.path() / "err")};
}

Outcome Redstep(const std::vector<std::string>& arguments) {
  std::string script = "redstep";
  for (const std::string& argument : arguments) script += " " + Quoted(argument);
  return Shell(script);
}

}  // namespace redstep
