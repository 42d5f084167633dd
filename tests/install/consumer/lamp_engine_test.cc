#include "lamp_engine.h"

#include "harness/gtest/conformance.h"

TEST(LampEngine, EqualsModel) {
  LampEngine engine;
  EXPECT_TRUE(redstep::EqualsModel(engine, /*cases=*/200));
}

const bool kCorpus = redstep::RegisterCorpusTests("Corpus", REDSTEP_CORPUS_DIR,
                                                  [] { return std::make_unique<LampEngine>(); });
