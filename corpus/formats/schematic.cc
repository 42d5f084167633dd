#include "corpus/formats/schematic.h"

#include "corpus/formats/case_reader.h"
#include "corpus/formats/files.h"
#include "corpus/formats/format.h"
#include "corpus/formats/importer.h"
#include "corpus/formats/sections.h"
#include "corpus/formats/snbt.h"

namespace redstep {
namespace {

// Bedrock's NBT is little-endian and not compressed. Its structures have this
// tag, whose name is 22 bytes long.
bool IsBedrock(std::string_view content) {
  using std::string_view_literals::operator""sv;
  return content.starts_with('\n') && content.contains("\x16\0structure_world_origin"sv) &&
         content.contains("\x0e\0format_version"sv);
}

Case ReadAnyKind(NbtValue root, Notes& notes) {
  const NbtValue schematic = root.Find("Schematic").value_or(root);
  if (schematic.Find("Width")) {
    const std::optional<NbtValue> blocks = schematic.Find("Blocks");
    if (!blocks || blocks->type() != NbtType::kByteArray) return ReadSponge(schematic, notes);
    root.Fail(
        BadInput("this MCEdit schematic has numeric block ids, from before 1.13; load it in "
                 "WorldEdit on a newer game and save it as .schem"));
  } else if (root.Find("Regions")) {
    return ReadLitematic(root, notes);
  } else if (root.Find("size")) {
    return ReadStructure(root, notes);
  }
  root.Fail(BadInput("this NBT is not a schematic; use a Sponge, Litematica or structure file"));
  return {};
}

// What the reader of a case would refuse.
absl::Status CheckPositions(const Case& schematic) {
  absl::Status status = CheckStartingBlocks(schematic);
  const auto check = [&](const auto& entries) {
    for (const auto& entry : entries) status.Update(CheckWithinBorder(entry.pos, schematic.origin));
  };
  check(schematic.world.frames);
  check(schematic.world.activity.pending);
  status.Update(CheckSections(schematic));
  return status;
}

absl::StatusOr<NbtFile> ParseText(std::string_view text) {
  absl::StatusOr<Nbt> root = ParseSnbt(text);
  if (!root.ok()) return root.status();
  return NbtFile(*std::move(root));
}

}  // namespace

absl::StatusOr<Case> ParseSchematic(std::string content, bool is_text,
                                    std::vector<std::string>* notes) {
  if (IsBedrock(content)) {
    return BadInput(
        "this is a Bedrock Edition structure, whose redstone differs; use a Java Edition file");
  }
  const absl::StatusOr<NbtFile> file =
      is_text ? ParseText(content) : NbtFile::Parse(std::move(content));
  if (!file.ok()) return file.status();
  NbtDocument document(*file);
  Notes gathered;
  Case schematic = ReadAnyKind(document.root(), gathered);
  if (document.ok()) document.Set(CheckPositions(schematic));
  if (!document.ok()) return document.status();
  gathered.AppendTo(notes);
  return schematic;
}

absl::StatusOr<Case> ReadSchematic(const std::filesystem::path& path,
                                   std::vector<std::string>* notes) {
  absl::StatusOr<std::string> content = ReadFile(path, kMaxNbtBytes);
  if (!content.ok()) return content.status();
  std::vector<std::string> lines;
  absl::StatusOr<Case> schematic =
      ParseSchematic(*std::move(content), FormatOf(path) == Format::kStructureText, &lines);
  if (!schematic.ok()) return Within(path.string(), schematic.status());
  if (notes != nullptr) {
    for (const std::string& line : lines) notes->push_back(path.string() + ": " + line);
  }
  return schematic;
}

}  // namespace redstep
