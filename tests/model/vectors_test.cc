// The vectors and limits that docs/rules states.

#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "model/rules/orders.h"
#include "model/rules/queues.h"
#include "model/rules/world.h"
#include "model/world/block_text.h"

namespace redstep::rules {
namespace {

char Letter(Dir dir) { return "DUNSWE"[Index(dir)]; }

TEST(Rand1, DrawsAsJavaDoes) {
  const std::vector<std::pair<uint64_t, std::vector<int>>> vectors = {
      {0, {0, 28, 13, 47, 11, 29}}, {12345, {43, 40, 33, 12, 7, 4}}};
  for (const auto& [seed, draws] : vectors) {
    Random random(RandomStateOfSeed(seed));
    for (const int draw : draws) EXPECT_EQ(random.Draw(48), draw) << "seed " << seed;
  }
}

TEST(Rand1, APowerOfTwoTakesTheTopBitsAndOneStillSteps) {
  Random random(RandomStateOfSeed(0));
  EXPECT_EQ(random.Draw(16), 1569741360 >> 27);  // The first r of seed 0.
  const uint64_t before = random.state();
  EXPECT_EQ(random.Draw(1), 0);
  EXPECT_NE(random.state(), before);
}

TEST(Def4, OrdersMatchAJavaHashSet) {
  const std::vector<std::pair<Pos, std::string>> vectors = {
      {{0, 0, 0}, "CNWSEDU"},
      {{2, 2, 3}, "UNWCDSE"},
      {{188, 0, 68}, "SECDUNW"},
      {{-37, -60, -1205}, "CDSEUNW"},
      {{29999983, 319, -29999984}, "DSECUNW"}};
  for (const auto& [pos, expected] : vectors) {
    std::string order;
    for (const Pos offset : HashOrder(pos)) {
      order += offset == Pos{} ? 'C' : Letter(*std::ranges::find(kAllDirs, offset, Offset));
    }
    EXPECT_EQ(order, expected) << ToString(pos);
  }
}

TEST(Ori4, TheFourSequencesThatAreIterated) {
  const std::vector<std::pair<int, std::string>> vectors = {
      {8, "NSEWDU"}, {10, "SNWEDU"}, {12, "WENSDU"}, {14, "EWSNDU"}};
  for (const auto& [number, expected] : vectors) {
    std::string sequence;
    for (const Dir dir : Orientation::Numbered(number).Sequence()) sequence += Letter(dir);
    EXPECT_EQ(sequence, expected) << number;
  }
}

TEST(Ori1, ThereAre48AndTurningKeepsThemPerpendicular) {
  std::set<std::tuple<Dir, Dir, bool>> distinct;
  for (int number = 0; number < Orientation::kCount; ++number) {
    const Orientation start = Orientation::Numbered(number);
    distinct.emplace(start.up, start.front, start.right);
    for (const Dir dir : kAllDirs) {
      for (const Orientation turned : {start, start.WithFront(dir), start.WithUp(dir)}) {
        EXPECT_NE(AxisOf(turned.up), AxisOf(turned.front));
        EXPECT_EQ(turned.right, start.right);
      }
    }
  }
  EXPECT_EQ(distinct.size(), 48);
}

TEST(Upd4, ALayerRunsBeforeTheAroundThatItInterrupted) {
  World world({}, nullptr);
  // The west target is a repeater without support. Removing it requests, in order, an update of
  // its front (a), and later one around itself (b). The front is a head, which passes the
  // update on (c) to a piston.
  world.cells.Store({-1, 0, 0}, State("repeater[facing=east]"));
  world.cells.Store({-2, 0, 0}, State("piston_head[facing=east]"));
  world.cells.Store({-3, 0, 0}, State("piston[facing=east,extended=true]"));
  world.cells.Store({-1, 0, 1}, State("piston[facing=south,extended=true]"));
  world.cells.Store({1, 0, 0}, State("piston[facing=east,extended=true]"));
  world.Around(Rule::kUpd4, {0, 0, 0}, Block{});

  std::vector<Pos> order;
  for (const BlockEvent& event : world.events.Queued()) order.push_back(event.pos);
  EXPECT_EQ(order, (std::vector<Pos>{{-3, 0, 0}, {-1, 0, 1}, {1, 0, 0}}));
}

// Stale dots in a row, two apart: each that falls makes 6 shape requests and 7 arounds, one of
// which reaches the next. With the first request, 76,923 of them make a million.
TEST(Upd6, AChainAcceptsAMillionRequests) {
  World world({}, nullptr);
  const BlockState dot = State("redstone_wire[power=1]");
  const BlockState stone = State("stone");
  for (int index = 0; index < 76'930; ++index) {
    world.cells.Store({2 * index, 0, 0}, stone);
    world.cells.Store({2 * index, 1, 0}, dot);
  }
  world.Update(Rule::kUpd4, {0, 1, 0}, {});
  EXPECT_NE(world.At({2 * 76'923, 1, 0}), dot) << "accepted requests still run";
  EXPECT_EQ(world.At({2 * 76'924, 1, 0}), dot);

  world.Update(Rule::kUpd4, {2 * 76'924, 1, 0}, {});
  EXPECT_NE(world.At({2 * 76'929, 1, 0}), dot) << "the next chain counts afresh";
}

std::vector<Pos> RunList(Scheduler& scheduler, int64_t now) {
  scheduler.CollectDue(now);
  std::vector<Pos> positions;
  while (const auto tick = scheduler.TakeNext()) positions.push_back(tick->pos);
  return positions;
}

TEST(Sched6, WhatDoesNotFitStaysPendingAndOverdue) {
  Scheduler scheduler({});
  for (int x = 0; x < 65'538; ++x) scheduler.Add({.pos = {x, 0, 0}, .due = 1});
  EXPECT_EQ(RunList(scheduler, 1).size(), 65'536);
  EXPECT_EQ(scheduler.Pending(1),
            (std::vector<PendingTick>{{{65'536, 0, 0}, {}, 0, 0}, {{65'537, 0, 0}, {}, 0, 0}}));
}

TEST(Sched6, AnOverdueEntryHoldsBackOnlyItsOwnColumn) {
  Scheduler scheduler(/*origin=*/{-4, 0, 0});
  scheduler.Add({.pos = {0, 0, 0}, .due = 1, .priority = 0});
  scheduler.Add({.pos = {3, 0, 0}, .due = 2, .priority = -3});  // The same column.
  scheduler.Add({.pos = {4, 0, 0}, .due = 2, .priority = -1});
  scheduler.Add({.pos = {5, 0, 0}, .due = 2, .priority = 0});
  EXPECT_EQ(RunList(scheduler, 2), (std::vector<Pos>{{4, 0, 0}, {0, 0, 0}, {3, 0, 0}, {5, 0, 0}}));
}

}  // namespace
}  // namespace redstep::rules
