// Reading NBT from a file, which is inflated only as far as it must be held.

#include "corpus/formats/input_limits.h"
#include "corpus/formats/nbt.h"
#include "corpus/formats/nbt_scanner.h"

namespace redstep {
namespace {

absl::Status CheckStart(std::string_view bytes) {
  if (bytes.starts_with(static_cast<char>(NbtType::kCompound))) return absl::OkStatus();
  return BadInput("%s; use a Sponge, Litematica or structure file",
                  bytes.empty() ? "the file is empty" : "this is not NBT");
}

// Leaves in `bytes` only the payload of the root, and gives the size of what stood before it.
absl::StatusOr<size_t> CutToRoot(NbtScanner scanner, std::string& bytes) {
  scanner.Type();
  scanner.Text();
  const size_t head = bytes.size() - scanner.left();
  scanner.Skip(NbtType::kCompound);
  if (!scanner.ok()) return scanner.status();
  bytes.resize(bytes.size() - scanner.left());
  bytes.erase(0, head);
  return head;
}

class InflatingSource : public NbtSource {
 public:
  explicit InflatingSource(std::string compressed) : inflater(std::move(compressed), kMaxNbtBytes) {
    inflater.Read(Inflater::kPieceBytes, bytes);
  }

  std::string_view Extend(std::string_view rest, size_t size) override {
    const size_t start = bytes.size() - rest.size();
    if (start + size > kMostUnmeasuredBytes && !measured_) Measure();
    for (bool more = flaw_.ok(); more && bytes.size() < start + size;)
      more = inflater.Read(Inflater::kPieceBytes, bytes) > 0;
    return std::string_view(bytes).substr(start);
  }

  // Holds whole elements, at least one, and rewrites the count so that the held value is
  // well-formed.
  std::optional<std::string_view> PassArray(std::string_view rest, size_t count,
                                            size_t width) override {
    const size_t start = bytes.size() - rest.size();
    const size_t held = rest.size() / width + 1;
    inflater.Read(held * width - rest.size(), bytes);
    bytes.replace(start - kNbtCountBytes, kNbtCountBytes, BigEndianBytes(held, kNbtCountBytes));
    const size_t size = (count - held) * width;
    tails.emplace(bytes.size(), ArrayTail{inflater, size});
    if (inflater.Skip(size) < size) return std::nullopt;
    return std::string_view();
  }

  // Reads on to the end, where the checksum is.
  absl::Status Finish() {
    if (measured_) return flaw_;
    inflater.Skip();
    return inflater.status();
  }

  Inflater inflater;
  std::string bytes;
  std::map<size_t, ArrayTail> tails;

 private:
  static constexpr size_t kMostUnmeasuredBytes = size_t{16} << 20;
  // `rest` is at most a piece, so a huge array always has a tail.
  static_assert(2 * Inflater::kPieceBytes <= NbtFile::kHugeArrayBytes);

  // The size in a gzip trailer can lie. Room that is never written takes no memory.
  void Measure() {
    measured_ = true;
    Inflater ahead = inflater;
    const size_t left = ahead.Skip();
    flaw_ = ahead.status();
    if (flaw_.ok()) bytes.reserve(bytes.size() + left + Inflater::kPieceBytes);
  }

  bool measured_ = false;
  absl::Status flaw_;
};

}  // namespace

absl::StatusOr<NbtFile> NbtFile::Parse(std::string bytes) {
  if (!IsGzip(bytes)) {
    if (absl::Status status = CheckStart(bytes); !status.ok()) return status;
    const absl::StatusOr<size_t> head = CutToRoot(NbtScanner(bytes), bytes);
    if (!head.ok()) return head.status();
    return NbtFile(Nbt(NbtType::kCompound, std::move(bytes)));
  }
  InflatingSource source(std::move(bytes));
  if (source.bytes.empty() && !source.inflater.status().ok()) return source.inflater.status();
  if (absl::Status status = CheckStart(source.bytes); !status.ok()) return status;
  const absl::StatusOr<size_t> head = CutToRoot(NbtScanner(source.bytes, source), source.bytes);
  // Damage to the stream explains damage to what came out of it.
  if (absl::Status status = source.Finish(); !status.ok()) return status;
  if (!head.ok()) return head.status();
  NbtFile file(Nbt(NbtType::kCompound, std::move(source.bytes)));
  for (const auto& [end, tail] : source.tails) file.tails_.emplace(end - *head, tail);
  return file;
}

const ArrayTail* NbtFile::TailAfter(std::string_view elements) const {
  const auto tail = tails_.find(elements.data() + elements.size() - root_.payload().data());
  return tail != tails_.end() ? &tail->second : nullptr;
}

bool ArrayReader::RestIsZero() {
  for (; !AtEnd(); rest_ = {}) {
    if (rest_.find_first_not_of('\0') != std::string_view::npos) return false;
  }
  return true;
}

bool ArrayReader::Refill() {
  if (tail_ == nullptr) return false;
  if (!unread_) unread_.emplace(*tail_);
  piece_.clear();
  unread_->size -= unread_->inflater.Read(std::min(unread_->size, Inflater::kPieceBytes), piece_);
  rest_ = piece_;
  return !rest_.empty();
}

}  // namespace redstep
