#include "harness/protocol/messages.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "corpus/formats/case_json.h"
#include "model/world/block_text.h"

namespace redstep {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

// The key of a hint's step, which the hello lists among the kinds of edit.
constexpr char kHintStep[] = "engine";

template <typename Enum>
Words NamesUpTo(Enum last) {
  Words names;
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    names.emplace_back(Name(static_cast<Enum>(value)));
  }
  return names;
}

// Each is indexed by its enum.
Words EditNames() { return NamesUpTo(static_cast<EditKind>(kEditKindCount - 1)); }
Words StartNames() { return NamesUpTo(Start::kStructureKnownShape); }
Words ControllerNames() { return NamesUpTo(Controller::kExperimental); }
Words PartNames() { return NamesUpTo(static_cast<Part>(kPartCount - 1)); }
Words LookNames() { return {"each", "end"}; }
Words StopNames() { return {"unmodelled", "game-crash", "declined", "crash", "hang"}; }

template <typename Enum>
Words NamesIn(EnumSet<Enum> set, const Words& names) {
  Words members;
  for (size_t value = 0; value < names.size(); ++value) {
    if (set.Has(static_cast<Enum>(value))) members.push_back(names[value]);
  }
  return members;
}

Words NamesIn(const BlockSet& set) {
  Words members;
  for (int id = 0; id < Block::Count(); ++id) {
    const Block block = {static_cast<uint16_t>(id)};
    if (set.Has(block)) members.emplace_back(block.name());
  }
  return members;
}

// Reads the keys of one line's object and keeps the first error. A key that is
// missing or null leaves its variable as it is.
class Message {
 public:
  explicit Message(std::string_view line) {
    absl::StatusOr<Json> json = ParseJson(line);
    if (!json.ok()) {
      status_ = json.status();
    } else if (!json->is_object()) {
      status_ = absl::InvalidArgumentError("a line must be one JSON object");
    } else {
      json_ = *std::move(json);
    }
  }

  const Json* Find(const char* key) {
    known_.push_back(key);
    const auto found = json_.find(key);
    return found == json_.end() || found->is_null() ? nullptr : &*found;
  }

  void Refuse(std::string_view key, const std::string& problem) {
    status_.Update(absl::InvalidArgumentError(absl::StrFormat("%s: %s", key, problem)));
  }

  template <typename Value, typename Variable>
  void Read(const char* key, absl::StatusOr<Value> (*from_json)(const Json&), Variable& variable) {
    const Json* json = Find(key);
    if (json == nullptr) return;
    absl::StatusOr<Value> value = from_json(*json);
    if (!value.ok()) return Refuse(key, std::string(value.status().message()));
    variable = *std::move(value);
  }

  template <typename Number>
  void ReadNumber(const char* key, Number least, Number most, Number& variable) {
    const Json* json = Find(key);
    if (json == nullptr) return;
    const bool is_number =
        std::is_integral_v<Number> ? json->is_number_integer() : json->is_number();
    if (is_number && *json >= least && *json <= most) {
      variable = json->get<Number>();
    } else {
      Refuse(key, absl::StrFormat("cannot be %.40s; use a number from %s to %s", json->dump(),
                                  Json(least).dump(), Json(most).dump()));
    }
  }

  void ReadCount(const char* key, int64_t& variable) {
    ReadNumber<int64_t>(key, 0, std::numeric_limits<int64_t>::max() / 2, variable);
  }

  template <typename Enum>
  std::optional<Enum> ReadChoice(const char* key, const Words& names) {
    const Json* json = Find(key);
    return json == nullptr ? std::nullopt : Choice<Enum>(key, *json, names);
  }

  template <typename Enum>
  void ReadSet(const char* key, const Words& names, EnumSet<Enum>& variable) {
    const Json* json = FindList(key);
    if (json == nullptr) return;
    variable = {};
    for (const Json& word : *json) {
      if (const std::optional<Enum> member = Choice<Enum>(key, word, names)) variable.Add(*member);
    }
    if (NamesIn(variable, names) == names) variable = EnumSet<Enum>::All();
  }

  // The first error, or else one for a key that was never asked for.
  absl::Status Finish() {
    if (!status_.ok()) return status_;
    for (const auto& [key, value] : json_.items()) {
      if (std::ranges::contains(known_, key)) continue;
      return absl::InvalidArgumentError(
          absl::StrFormat("unknown key \"%.40s\"; use %s", key, absl::StrJoin(known_, ", ")));
    }
    return absl::OkStatus();
  }

 private:
  const Json* FindList(const char* key) {
    const Json* json = Find(key);
    if (json == nullptr || json->is_array()) return json;
    Refuse(key, "must be a list of names");
    return nullptr;
  }

  template <typename Enum>
  std::optional<Enum> Choice(const char* key, const Json& word, const Words& names) {
    const auto found = std::ranges::find(names, word.is_string() ? word.get<std::string>() : "");
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    Refuse(key,
           absl::StrFormat("cannot be %.40s; use %s", word.dump(), absl::StrJoin(names, ", ")));
    return std::nullopt;
  }

  Json json_ = Json::object();
  std::vector<const char*> known_;
  absl::Status status_;
};

absl::StatusOr<bool> TruthFromJson(const Json& json) {
  if (!json.is_boolean()) return absl::InvalidArgumentError("must be true or false");
  return json.get<bool>();
}

absl::StatusOr<std::string> TextFromJson(const Json& json) {
  if (!json.is_string()) return absl::InvalidArgumentError("must be a string");
  return json.get<std::string>();
}

absl::StatusOr<Block> BlockFromJson(const Json& json) {
  if (!json.is_string()) return absl::InvalidArgumentError("a block's name must be a string");
  const absl::StatusOr<PartialState> parsed = ParseBlockState(json.get<std::string>());
  if (!parsed.ok()) return parsed.status();
  return parsed->state.block();
}

absl::StatusOr<BlockSet> BlockSetFromJson(const Json& json) {
  if (!json.is_array() || json.empty()) {
    return absl::InvalidArgumentError("must list one block or more; leave it out for all blocks");
  }
  std::vector<Block> blocks;
  for (const Json& name : json) {
    const absl::StatusOr<Block> block = BlockFromJson(name);
    if (!block.ok()) return block.status();
    blocks.push_back(*block);
  }
  return BlockSet(blocks);
}

// Whether the message has a version at all.
bool ReadVersion(Message& message) {
  const Json* version = message.Find("hello");
  if (version != nullptr && *version != kProtocolVersion) {
    message.Refuse("hello", absl::StrFormat("protocol version %.40s is not known; use %d",
                                            version->dump(), kProtocolVersion));
  }
  return version != nullptr;
}

void ReadSteps(Message& message, Hello& hello) {
  Words names = EditNames();
  names.emplace_back(kHintStep);
  EnumSet<int> steps = {static_cast<int>(EditKind::kUse)};
  message.ReadSet("steps", names, steps);
  hello.takes_hints = steps.Has(kEditKindCount);
  for (int kind = 0; kind < kEditKindCount; ++kind) {
    if (!steps.Has(kind)) hello.capabilities.edits.Remove(static_cast<EditKind>(kind));
  }
}

template <typename Value>
absl::StatusOr<Value> Finished(Message& message, Value value) {
  if (absl::Status status = message.Finish(); !status.ok()) return status;
  return value;
}

}  // namespace

std::string HelloRequestLine() { return absl::StrFormat("{\"hello\":%d}\n", kProtocolVersion); }

std::string RunRequestLine(const Case& test_case, Look look) {
  std::string text = JsonText(test_case);
  // An adapter need not test for these two, which a case may leave out.
  if (test_case.world.blocks.empty()) text.insert(text.size() - 1, R"(,"blocks":{})");
  if (test_case.steps.empty()) text.insert(text.size() - 1, R"(,"steps":[])");
  return absl::StrFormat("{\"run\":%s,\"look\":\"%s\"}\n", text,
                         LookNames()[static_cast<int>(look)]);
}

std::string Line(const Hello& hello) {
  const Capabilities& has = hello.capabilities;
  std::string line = absl::StrFormat("{\"hello\":%d", kProtocolVersion);
  const auto add = [&](const char* key, const Json& value) {
    absl::StrAppendFormat(&line, ",\"%s\":%s", key, value.dump());
  };
  Words steps = NamesIn(has.edits, EditNames());
  if (hello.takes_hints) steps.emplace_back(kHintStep);
  if (!has.blocks.HasAll()) add("blocks", NamesIn(has.blocks));
  add("steps", steps);
  add("starts", NamesIn(has.starts, StartNames()));
  add("controllers", NamesIn(has.controllers, ControllerNames()));
  add("loads", NamesIn(has.loads, PartNames()));
  if (has.bounds) line += ",\"bounds\":" + JsonText(*has.bounds);
  add("ticks_per_step", has.ticks_per_step);
  add("shows", NamesIn(has.shows, PartNames()));
  if (!has.shown_blocks.HasAll()) add("shown_blocks", NamesIn(has.shown_blocks));
  add("stops_by_the_rules", has.stops_by_the_rules);
  add("timeout", hello.timeout_seconds);
  return line + "}\n";
}

std::string Line(const Answer& answer) {
  std::string line = "{";
  const auto add = [&](std::string_view key, const std::string& json_text) {
    line.append(line.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(json_text);
  };
  if (answer.state) add("state", JsonText(*answer.state));
  if (answer.changes) add("changes", JsonText(*answer.changes));
  if (answer.end) add("end", "true");
  if (const std::optional<Stop>& stop = answer.stop) {
    add("stop", JsonString(StopNames()[static_cast<int>(stop->kind)]));
    add("reason", JsonString(stop->reason));
    add("pos", JsonText(stop->pos));
    add("block", JsonString(stop->block.name()));
    add("tick", std::to_string(stop->tick));
  }
  if (answer.statistics.scheduled_ticks > 0) {
    add("scheduled_ticks", std::to_string(answer.statistics.scheduled_ticks));
    add("compiled_ticks", std::to_string(answer.statistics.compiled_ticks));
  }
  line += "}\n";
  return line;
}

absl::StatusOr<Request> ParseRequest(std::string_view line) {
  Message message(line);
  Request request;
  const bool is_hello = ReadVersion(message);
  message.Read("run", CaseFromJson, request.run);
  request.look = message.ReadChoice<Look>("look", LookNames()).value_or(request.look);
  if (absl::Status status = message.Finish(); !status.ok()) return status;
  if (is_hello == request.run.has_value()) {
    return absl::InvalidArgumentError(R"(a request has either "hello" or "run")");
  }
  return request;
}

absl::StatusOr<Hello> ParseHello(std::string_view line) {
  Message message(line);
  // What an engine does not claim, it lacks.
  Hello hello = {.capabilities = {.starts = {Start::kAsIs},
                                  .controllers = {Controller::kDefault},
                                  .loads = {},
                                  .shows = {Part::kBlocks},
                                  .stops_by_the_rules = false}};
  Capabilities& has = hello.capabilities;
  if (!ReadVersion(message)) {
    message.Refuse("hello", absl::StrFormat("is missing; use \"hello\":%d", kProtocolVersion));
  }
  message.Read("blocks", BlockSetFromJson, has.blocks);
  ReadSteps(message, hello);
  message.ReadSet("starts", StartNames(), has.starts);
  message.ReadSet("controllers", ControllerNames(), has.controllers);
  message.ReadSet("loads", PartNames(), has.loads);
  has.loads.Add(Part::kBlocks);
  message.Read("bounds", BoxFromJson, has.bounds);
  message.ReadNumber("ticks_per_step", 1, 2, has.ticks_per_step);
  message.ReadSet("shows", PartNames(), has.shows);
  message.Read("shown_blocks", BlockSetFromJson, has.shown_blocks);
  message.Read("stops_by_the_rules", TruthFromJson, has.stops_by_the_rules);
  message.ReadNumber("timeout", 0.01, 86400.0, hello.timeout_seconds);
  if (has.starts.empty()) message.Refuse("starts", "cannot be empty");
  if (has.controllers.empty()) message.Refuse("controllers", "cannot be empty");
  if (!has.shows.Has(Part::kBlocks)) message.Refuse("shows", "must list \"blocks\"");
  return Finished(message, std::move(hello));
}

absl::StatusOr<Answer> ParseAnswer(std::string_view line) {
  if (line == "{}") return Answer{};  // Most ticks of most cases.
  static const Words kStopNames = StopNames();
  Message message(line);
  Answer answer;
  message.Read("state", SnapshotFromJson, answer.state);
  message.Read("changes", ChangesFromJson, answer.changes);
  if (answer.state && answer.changes) message.Refuse("changes", "cannot stand beside \"state\"");
  message.Read("end", TruthFromJson, answer.end);
  if (const auto kind = message.ReadChoice<Stop::Kind>("stop", kStopNames)) {
    Stop& stop = answer.stop.emplace(Stop{.kind = *kind});
    message.Read("reason", TextFromJson, stop.reason);
    message.Read("pos", PosFromJson, stop.pos);
    message.Read("block", BlockFromJson, stop.block);
    message.ReadCount("tick", stop.tick);
  }
  message.ReadCount("scheduled_ticks", answer.statistics.scheduled_ticks);
  message.ReadCount("compiled_ticks", answer.statistics.compiled_ticks);
  return Finished(message, std::move(answer));
}

}  // namespace redstep
