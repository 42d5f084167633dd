#include "model/world/step.h"

#include "gtest/gtest.h"

namespace redstep {
namespace {

const Edit kClick = {{1, 2, 3}, UseEdit{}};
const Steps kSteps = {Wait{2}, Repeat{3, {kClick, Wait{4}}}, Hint::kCompile};

TEST(Steps, SplitAtAMomentInsideAWait) {
  const Moment moment = {.step = 5, .tick = 7};
  EXPECT_TRUE(StepsUntil(kSteps, moment) == (Steps{Wait{2}, kClick, Wait{4}, kClick, Wait{1}}));
  EXPECT_TRUE(StepsAfter(kSteps, moment) == (Steps{Wait{3}, kClick, Wait{4}, Hint::kCompile}));
}

TEST(Steps, AreCutOrStretchedToATotal) {
  EXPECT_EQ(TotalTicks(kSteps), 14);
  EXPECT_TRUE(WithTotalTicks(kSteps, 11) ==
              (Steps{Wait{2}, Repeat{2, {kClick, Wait{4}}}, kClick, Wait{1}}));
  EXPECT_TRUE(WithTotalTicks(kSteps, 14) == kSteps);
  for (int ticks = 0; ticks < 20; ++ticks)
    EXPECT_EQ(TotalTicks(WithTotalTicks(kSteps, ticks)), ticks);
}

}  // namespace
}  // namespace redstep
