#include "harness/junit.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "absl/strings/str_format.h"

namespace redstep {
namespace {

// XML cannot hold control characters or broken UTF-8, even escaped, and an
// engine's standard error may have both. The JSON writer replaces the latter.
std::string Printable(const std::string& text) {
  using nlohmann::json;
  std::string clean = json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  std::ranges::replace_if(
      clean, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return clean;
}

}  // namespace

std::string JUnitText(const std::string& suite, const std::vector<JUnitTest>& tests) {
  using Result = JUnitTest::Result;
  constexpr std::array<const char*, 4> kElements = {nullptr, "failure", "error", "skipped"};
  const auto count = [&](Result result) {
    return std::ranges::count(tests, result, &JUnitTest::result);
  };

  pugi::xml_document document;
  pugi::xml_node group = document.append_child("testsuites").append_child("testsuite");
  group.append_attribute("name") = Printable(suite).c_str();
  group.append_attribute("tests") = tests.size();
  group.append_attribute("failures") = count(Result::kFailed);
  group.append_attribute("errors") = count(Result::kError);
  group.append_attribute("skipped") = count(Result::kSkipped);
  for (const JUnitTest& test : tests) {
    pugi::xml_node node = group.append_child("testcase");
    node.append_attribute("classname") = group.attribute("name").value();
    node.append_attribute("name") = Printable(test.name).c_str();
    node.append_attribute("time") = absl::StrFormat("%.3f", test.seconds).c_str();
    if (test.result == Result::kPassed) continue;
    pugi::xml_node problem = node.append_child(kElements[static_cast<int>(test.result)]);
    problem.append_attribute("message") = Printable(test.message).c_str();
    problem.text() = Printable(test.details).c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace redstep
