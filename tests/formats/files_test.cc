#include "corpus/formats/files.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include "tests/formats/testing.h"

namespace redstep {
namespace {

namespace fs = std::filesystem;

// The child exits with 0 if `work` returns true.
pid_t StartChild(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work() ? 0 : 1);
  return child;
}

bool Succeeds(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

ptrdiff_t FileCount(const ScratchDir& dir) {
  return std::distance(fs::directory_iterator(dir.path()), fs::directory_iterator());
}

TEST(Files, ReadingIsBounded) {
  const ScratchDir dir;
  const std::string path = dir.Write("five", "12345");
  EXPECT_EQ(Must(ReadFile(path, 5)), "12345");
  EXPECT_TRUE(Says(ReadFile(path, 4).status(), "five: the file is over the limit of 4 bytes"));
  EXPECT_TRUE(Says(ReadFile("/dev/zero", 1000).status(), "over the limit"));
  EXPECT_TRUE(Says(ReadFile(dir.path()).status(), "cannot read: Is a directory"));
}

TEST(Files, ReplacingFollowsLinksAndKeepsPermissions) {
  const ScratchDir dir;
  const std::string target = dir.Write("target", "old");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("target", dir.path() / "link");
  ASSERT_TRUE(ReplaceFile(dir.path() / "link", "new").ok());
  EXPECT_EQ(FileContent(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(FileCount(dir), 2);
  EXPECT_TRUE(ReplaceFile(dir.path() / "new/folder/file", "").ok());
}

TEST(Files, StandardOutputIsWrittenInPlace) {
  const ScratchDir dir;
  const std::string log = dir.Write("log", "before ");
  EXPECT_TRUE(Succeeds(StartChild([&] {
    return freopen(log.c_str(), "a", stdout) != nullptr && ReplaceFile("/dev/stdout", "after").ok();
  })));
  EXPECT_EQ(FileContent(log), "before after");
  EXPECT_TRUE(Says(ReplaceFile("/dev/full", "x"), "cannot write: No space left"));
}

TEST(Files, OfManyWritersOneCreatesTheFile) {
  const ScratchDir dir;
  const fs::path path = dir.path() / "case.json";
  std::vector<pid_t> writers;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    writers.push_back(
        StartChild([&] { return CreateNewFile(path, std::string(9999, letter)).ok(); }));
  }
  EXPECT_EQ(std::count_if(writers.begin(), writers.end(), Succeeds), 1);
  EXPECT_TRUE(absl::IsAlreadyExists(CreateNewFile(path, "x")));
  const std::string content = FileContent(path);
  EXPECT_EQ(content, std::string(9999, content.at(0)));
  EXPECT_EQ(FileCount(dir), 1);
}

// A limit on file size fails a write halfway, as a full disk does, or kills the writer there.
TEST(Files, AnInterruptedWriteLosesNothing) {
  const ScratchDir dir;
  const std::string path = dir.Write("case.json", "old");
  const auto write_too_much = [&](void (*on_signal)(int)) {
    return StartChild([&] {
      signal(SIGXFSZ, on_signal);
      const rlimit limit = {100, 100};
      setrlimit(RLIMIT_FSIZE, &limit);
      return static_cast<bool>(
          Says(ReplaceFile(path, std::string(1000, 'x')), "case.json: cannot write"));
    });
  };
  EXPECT_TRUE(Succeeds(write_too_much(SIG_IGN)));
  EXPECT_EQ(FileCount(dir), 1);
  EXPECT_FALSE(Succeeds(write_too_much([](int /*signal*/) { raise(SIGKILL); })));
  EXPECT_EQ(FileContent(path), "old");
  EXPECT_EQ(Must(FindCaseFiles({dir.path()})).size(), 1U);
}

TEST(Files, AReadOnlyFolderIsNamed) {
  const ScratchDir dir;
  fs::permissions(dir.path(), fs::perms::owner_read | fs::perms::owner_exec);
  EXPECT_TRUE(Succeeds(StartChild([&] {
    constexpr uid_t kNobody = 65534;  // Permissions do not bind root.
    return (geteuid() != 0 || setuid(kNobody) == 0) &&
           Says(CreateNewFile(dir.path() / "a.json", ""),
                "a.json: cannot write: Permission denied");
  })));
  fs::permissions(dir.path(), fs::perms::owner_all);
}

}  // namespace
}  // namespace redstep
