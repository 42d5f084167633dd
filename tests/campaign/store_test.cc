#include "corpus/store/store.h"

#include "corpus/formats/case_file.h"
#include "gtest/gtest.h"
#include "tests/support/paths.h"

namespace redstep {
namespace {

Case Waiting(int64_t ticks, const std::string& name) {
  return {.name = name, .steps = {Wait{ticks}}};
}

TEST(CaseStore, KeepsEachCaseOnceAndOverwritesNothing) {
  const ScratchDir scratch;
  const std::string other = scratch.Write("a.json", "not a case");
  CaseStore store(scratch.path());
  EXPECT_EQ(store.Add(Waiting(1, "one"), "a")->path.filename(), "a-2.json");
  EXPECT_EQ(store.Add(Waiting(2, "one"), "a")->path.filename(), "a-3.json");
  EXPECT_EQ(FileContent(other), "not a case");

  CaseStore later(scratch.path());
  EXPECT_FALSE(later.Add(Waiting(2, "two"), "a")->is_new);
  ASSERT_TRUE(later.Scan().ok());
  EXPECT_EQ(later.Add(Waiting(1, "three"), "b")->path.filename(), "a-2.json");
}

TEST(CaseStore, NamesAFindingSafelyAndRecordsItsSignature) {
  const ScratchDir scratch;
  Case finding;
  Label(finding, "crash/../exit 3", "a; b");
  const std::filesystem::path path = CaseStore(scratch.path()).Add(finding)->path;
  EXPECT_EQ(path.parent_path(), scratch.path());
  EXPECT_TRUE(path.filename().string().starts_with("crash-exit-3-"));
  EXPECT_EQ(RecordedSignature(*ReadCase(path)), "crash/../exit 3");
  EXPECT_EQ(RecordedSignature({}), std::nullopt);
}

TEST(CheckWritable, LooksAtTheNearestFolderAndMakesNothing) {
  const ScratchDir scratch;
  EXPECT_TRUE(CheckWritable(scratch.path() / "new/deeper").ok());
  EXPECT_TRUE(CheckWritableFile("in-this-folder.json").ok());
  EXPECT_FALSE(std::filesystem::exists(scratch.path() / "new"));
  const std::string file = scratch.Write("file", "");
  EXPECT_EQ(CheckWritable(file + "/below").message(),
            file + ": cannot write there: Not a directory");
  EXPECT_FALSE(CheckWritableFile(scratch.path()).ok());
}

}  // namespace
}  // namespace redstep
