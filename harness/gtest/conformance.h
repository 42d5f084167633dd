#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <sstream>
#include <string>
#include <utility>

#include "corpus/formats/case_file.h"
#include "generators/arbitrary.h"
#include "model/rules/model.h"
#include "oracles/judge.h"

// GoogleTest tests that hold a Simulator to the model (docs/library.md). This
// is all in a header, so that only those who include it need GoogleTest.

namespace redstep {

using SimulatorFactory = std::function<std::unique_ptr<Simulator>()>;

inline Verdict JudgeAgainstModel(const Case& test_case, Simulator& engine) {
  return Judge(test_case, *MakeModel(), engine, {.relations = EnumSet<Relation>::All()});
}

// Skips the test if the case lies outside the engine's capabilities.
inline void ExpectConforms(const std::filesystem::path& file, Simulator& engine) {
  const absl::StatusOr<Case> test_case = ReadCase(file);
  ASSERT_TRUE(test_case.ok()) << test_case.status().message();
  const Verdict verdict = JudgeAgainstModel(*test_case, engine);
  if (verdict.skipped) GTEST_SKIP() << *verdict.skipped;
  ASSERT_FALSE(verdict.finding) << file.string() << ": "
                                << Describe(*verdict.finding, "model", "engine");
  EXPECT_TRUE(verdict.passed()) << file.string() << ": " << ToString(*verdict.stop);
}

// The property "the engine equals the model". It has a fixed seed, unless the
// environment has RapidCheck's RC_PARAMS.
inline testing::AssertionResult EqualsModel(Simulator& engine, int cases) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = cases;
  if (std::getenv("RC_PARAMS") != nullptr) params = rc::detail::configuration().testParams;
  // RapidCheck's own listener would announce a random seed that is not in use.
  struct : rc::detail::TestListener {
    void onTestCaseFinished(const rc::detail::CaseDescription& /*tried*/) override {}
    void onShrinkTried(const rc::detail::CaseDescription& /*tried*/, bool /*accepted*/) override {}
    void onTestFinished(const rc::detail::TestMetadata& /*test*/,
                        const rc::detail::TestResult& /*result*/) override {}
  } silent;
  const rc::Gen<Case> arbitrary = ArbitraryCase({.capabilities = engine.capabilities()});
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] {
        const Case test_case = *arbitrary;
        const Verdict verdict = JudgeAgainstModel(test_case, engine);
        if (verdict.finding)
          RC_FAIL(Describe(*verdict.finding, "model", "engine") + CaseText(test_case));
        RC_PRE(verdict.passed());
      },
      rc::detail::TestMetadata{}, params, silent);
  if (result.is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  return testing::AssertionFailure() << message.str();
}

inline void RegisterFunctionTest(const std::string& suite, const std::string& name,
                                 const std::function<void()>& body) {
  struct FunctionTest : testing::Test {
    explicit FunctionTest(std::function<void()> function) : run(std::move(function)) {}
    void TestBody() override { run(); }
    std::function<void()> run;
  };
  testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [body]() -> testing::Test* { return new FunctionTest(body); });
}

// Adds a test for each case under the folder, or one that fails if there are
// none. Call it before the tests run: it returns a value so that it can
// initialise a global.
inline bool RegisterCorpusTests(const std::string& suite, const std::filesystem::path& folder,
                                const SimulatorFactory& make_engine) {
  const auto files = FindCaseFiles({folder.string()});
  if (!files.ok() || files->empty()) {
    RegisterFunctionTest(suite, "HasCases", [folder] { FAIL() << "no case under " << folder; });
    return false;
  }
  for (const std::filesystem::path& file : *files) {
    // GoogleTest's filters give '-' and '.' meanings of their own.
    std::string name = file.lexically_relative(folder).replace_extension().string();
    for (char& c : name) c = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '/' ? c : '_';
    RegisterFunctionTest(suite, name,
                         [file, make_engine] { ExpectConforms(file, *make_engine()); });
  }
  return true;
}

}  // namespace redstep
