#include "corpus/formats/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <optional>
#include <random>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "corpus/formats/errors.h"

namespace redstep {
namespace {

namespace fs = std::filesystem;

absl::Status Failure(const fs::path& path, std::string_view action, int error) {
  return {absl::ErrnoToStatusCode(error),
          absl::StrFormat("%s: cannot %s: %s", path.string(), action,
                          std::generic_category().message(error))};
}

absl::Status WriteOutcome(const fs::path& path, int error) {
  return error == 0 ? absl::OkStatus() : Failure(path, "write", error);
}

// These helpers return 0 or an errno.
int ErrorOf(int result) { return result < 0 ? errno : 0; }

int WriteAll(int file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) content.remove_prefix(written);
  }
  return 0;
}

// Appends, so that `/dev/stdout >> log` keeps what the log held.
int WriteInPlace(const fs::path& path, std::string_view content) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return errno;
  const absl::Cleanup closer = [file] { close(file); };
  return WriteAll(file, content);
}

// Writes a hidden file beside `path`, then gives it that name. A writer that is
// killed can leave the hidden file behind, but never part of a file at `path`.
int WriteAndRename(const fs::path& path, std::string_view content, bool replace) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) return error == std::errc::file_exists ? ENOTDIR : error.value();

  std::random_device random;
  const fs::path hidden =
      path.parent_path() / absl::StrFormat(".redstep-%d-%08x.tmp", getpid(), random());
  const int file = open(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  const absl::Cleanup tidier = [&] {
    close(file);
    unlink(hidden.c_str());
  };
  if (struct stat old{}; replace && stat(path.c_str(), &old) == 0) fchmod(file, old.st_mode);
  if (const int failure = WriteAll(file, content); failure != 0) return failure;
  if (fdatasync(file) < 0) return errno;
  if (replace) return ErrorOf(rename(hidden.c_str(), path.c_str()));

  const int failure =
      ErrorOf(renameat2(AT_FDCWD, hidden.c_str(), AT_FDCWD, path.c_str(), RENAME_NOREPLACE));
  // NFS lacks that flag, as FAT lacks links.
  return failure == EINVAL ? ErrorOf(link(hidden.c_str(), path.c_str())) : failure;
}

// Where the links at `path` lead, if that is a plain file or nothing yet. Not
// through /proc: a rename would cut its file off from whoever holds it open.
std::optional<fs::path> ReplaceableTarget(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::file_status status = fs::symlink_status(path, error);
    if (!fs::exists(status) || fs::is_regular_file(status)) return path;
    const bool in_proc = fs::canonical(path.parent_path(), error).string().starts_with("/proc/");
    if (!fs::is_symlink(status) || in_proc) break;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const fs::path& path, size_t max_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return Failure(path, "read", errno);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat facts{};
  if (fstat(file, &facts) < 0) return Failure(path, "read", errno);
  if (!S_ISREG(facts.st_mode)) max_bytes = std::min(max_bytes, kMaxPipeBytes);

  std::string content;
  std::array<char, 1 << 16> buffer;
  if (static_cast<size_t>(facts.st_size) <= max_bytes) {
    content.reserve(S_ISREG(facts.st_mode) ? facts.st_size : max_bytes + buffer.size());
    while (content.size() <= max_bytes) {
      const ssize_t got = read(file, buffer.data(), buffer.size());
      if (got == 0) return content;
      if (got < 0 && errno != EINTR) return Failure(path, "read", errno);
      if (got > 0) content.append(buffer.data(), got);
    }
  }
  return BadInput("%s: the file is over the limit of %d bytes", path.string(), max_bytes);
}

absl::Status ReplaceFile(const fs::path& path, std::string_view content) {
  const std::optional<fs::path> target = ReplaceableTarget(path);
  if (!target) return WriteOutcome(path, WriteInPlace(path, content));
  // A rename would override the file's own write protection.
  if (access(target->c_str(), W_OK) < 0 && errno == EACCES) return WriteOutcome(path, EACCES);
  return WriteOutcome(path, WriteAndRename(*target, content, /*replace=*/true));
}

absl::Status CreateNewFile(const fs::path& path, std::string_view content) {
  return WriteOutcome(path, WriteAndRename(path, content, /*replace=*/false));
}

}  // namespace redstep
