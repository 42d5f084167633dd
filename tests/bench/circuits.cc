#include "tests/bench/circuits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "tests/bench/netlist.h"

namespace redstep {
namespace {

using Signal = Netlist::Signal;
using Signals = std::vector<Signal>;

Bits BitsOf(uint64_t number, int count) {
  Bits bits(count);
  for (int bit = 0; bit < count; ++bit) bits[bit] = (number >> bit & 1) != 0;
  return bits;
}

Bits Joined(Bits first, const Bits& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Signals Levers(Netlist& logic, int count) {
  Signals levers(count);
  for (Signal& lever : levers) lever = logic.Lever();
  return levers;
}

struct Sum {
  Signal bit;
  Signal carry;
};

Sum FullAdder(Netlist& logic, Signal a, Signal b, Signal carry) {
  const auto exclusive_or = [&](Signal x, Signal y, Signal not_both) {
    return logic.Nand({logic.Nand({x, not_both}), logic.Nand({y, not_both})});
  };
  const Signal not_generated = logic.Nand({a, b});
  const Signal half = exclusive_or(a, b, not_generated);
  const Signal not_propagated = logic.Nand({half, carry});
  return {exclusive_or(half, carry, not_propagated), logic.Nand({not_generated, not_propagated})};
}

// Ripple carry. The levers are the carry in, then the operands bit by bit.
void BuildAdder(Workbench& bench, int bits, int rounds) {
  Netlist logic;
  Signal carry = logic.Lever();
  for (int bit = 0; bit < bits; ++bit) {
    const Signals operands = Levers(logic, 2);
    const Sum sum = FullAdder(logic, operands[0], operands[1], carry);
    logic.Lamp(sum.bit);
    carry = sum.carry;
  }
  logic.Lamp(carry);
  const int latency = logic.LayOut(bench);

  for (int round = 0; round < rounds; ++round) {
    const Bits levers = bench.DrawBits(2 * bits + 1);
    bench.Drive(levers, latency);
    Bits sum;
    int total = levers[0] ? 1 : 0;
    for (int bit = 0; bit <= bits; ++bit, total /= 2) {
      if (bit < bits)
        total += static_cast<int>(levers[2 * bit + 1]) + static_cast<int>(levers[2 * bit + 2]);
      sum.push_back(total % 2 != 0);
    }
    bench.Claim(sum);
  }
}

// Long division. The lamps are the quotient, highest bit first, then the remainder.
void BuildDivider(Workbench& bench, int bits, int rounds) {
  Netlist logic;
  const Signals dividend = Levers(logic, bits);
  Signals not_divisor = Levers(logic, bits);
  for (Signal& bit : not_divisor) bit = logic.Not(bit);
  const Signal one = logic.Nand({dividend[0], logic.Not(dividend[0])});
  Signals remainder;
  for (int place = bits - 1; place >= 0; --place) {
    remainder.insert(remainder.begin(), dividend[place]);
    Signals difference;
    Signal no_borrow = one;
    for (size_t bit = 0; bit < remainder.size(); ++bit) {
      const Sum sum = FullAdder(logic, remainder[bit], not_divisor[bit], no_borrow);
      difference.push_back(sum.bit);
      no_borrow = sum.carry;
    }
    Signals conditions(not_divisor.begin() + std::ssize(remainder), not_divisor.end());
    conditions.push_back(no_borrow);
    const Signal keeps = logic.Nand(conditions);
    const Signal subtracts = logic.Not(keeps);
    logic.Lamp(subtracts);
    for (size_t bit = 0; bit < remainder.size(); ++bit) {
      remainder[bit] = logic.Nand(
          {logic.Nand({remainder[bit], keeps}), logic.Nand({difference[bit], subtracts})});
    }
  }
  for (const Signal bit : remainder) logic.Lamp(bit);
  const int latency = logic.LayOut(bench);

  for (int round = 0; round < rounds; ++round) {
    const int drawn_bits = std::min(bits, 30);
    const int a = bench.Draw(1 << drawn_bits);
    // Most divisors are short, or most quotients would be 0 or 1.
    const int b = 1 + bench.Draw((2 << bench.Draw(drawn_bits)) - 1);
    bench.Drive(Joined(BitsOf(a, bits), BitsOf(b, bits)), latency);
    Bits quotient = BitsOf(a / b, bits);
    std::reverse(quotient.begin(), quotient.end());
    bench.Claim(Joined(quotient, BitsOf(a % b, bits)));
  }
}

// Bytes in locking repeaters. The levers are write, address and data; the lamps show the byte at
// the address.
void BuildMemory(Workbench& bench, int bytes, int rounds) {
  constexpr int kWidth = 8;
  const int address_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(bytes - 1) | 1));
  Netlist logic;
  const Signal write = logic.Lever();
  const Signals address = Levers(logic, address_bits);
  Signals not_address = address;
  for (Signal& bit : not_address) bit = logic.Not(bit);
  Signals not_data = Levers(logic, kWidth);
  for (Signal& bit : not_data) bit = logic.Not(bit);
  std::array<std::optional<Signal>, kWidth> bus;
  for (int byte = 0; byte < bytes; ++byte) {
    Signals literals(address_bits);
    for (int bit = 0; bit < address_bits; ++bit)
      literals[bit] = (byte >> bit & 1) != 0 ? address[bit] : not_address[bit];
    const Signal selected = logic.And(literals);
    for (int bit = 0; bit < kWidth; ++bit) {
      bus[bit] =
          logic.And({logic.InvertingLatch(not_data[bit], {write, selected}), selected}, bus[bit]);
    }
  }
  for (const std::optional<Signal>& bit : bus) logic.Lamp(bit.value());
  const int latency = logic.LayOut(bench);

  std::vector<Bits> contents(bytes);
  for (int round = 0; round < rounds; ++round) {
    const int byte = bench.Draw(bytes);
    const Bits data = bench.DrawBits(kWidth);
    const Bits request = Joined(BitsOf(byte, address_bits), data);
    bench.Drive(Joined({false}, request), latency);
    if (contents[byte].empty() || bench.Draw(2) == 0) {
      bench.Drive(Joined({true}, request), latency);
      bench.Drive(Joined({false}, request), latency);
      contents[byte] = data;
    }
    bench.Claim(contents[byte]);
  }
}

// The level that a bus has at each driver, which are two cells apart.
std::vector<int> LevelsOnBus(const std::vector<int>& driven) {
  std::vector<int> levels = driven;
  for (size_t at = 1; at < levels.size(); ++at)
    levels[at] = std::max(levels[at], levels[at - 1] - 2);
  for (size_t at = levels.size() - 1; at > 0; --at)
    levels[at - 1] = std::max(levels[at - 1], levels[at] - 2);
  return levels;
}

// Parallel buses, each driven all along by comparators that read the one before, with differing
// losses and delays. Levers of differing strength drive the first, and lamps of differing threshold
// read the last.
void BuildAnalogBuses(Workbench& bench, int drivers, int rounds) {
  constexpr int kBuses = 8;
  constexpr int kGap = 3;
  // Southward: so many comparators, then so much wire.
  const auto lay = [&](Pos pos, int comparators, int wires) {
    for (int cell = 0; cell < comparators + wires; ++cell, pos = pos + Dir::kSouth) {
      bench.PutOnStone(pos, cell < comparators ? "comparator[facing=north]" : "redstone_wire");
    }
    return pos;
  };
  std::vector<int> strengths(drivers);
  std::vector<int> thresholds(drivers);
  std::vector<std::vector<int>> losses(kBuses - 1, std::vector<int>(drivers));
  for (int driver = 0; driver < drivers; ++driver) {
    const int lead = 1 + bench.Draw(6);
    strengths[driver] = 16 - lead;
    Pos pos = {2 * driver, 0, -lead - 2};
    bench.AddLever(pos);
    pos = lay(lay(pos + Dir::kSouth, 0, lead), 1, 0);
    for (int bus = 0; bus < kBuses; ++bus) {
      bench.PutWire(pos + Dir::kEast);
      pos = lay(pos, 0, 1);
      if (bus == kBuses - 1) break;
      const int loss = losses[bus][driver] = bench.Draw(kGap);
      pos = lay(pos, kGap - loss, loss);
    }
    thresholds[driver] = 2 + bench.Draw(6);
    bench.AddLamp(lay(pos, 1, thresholds[driver]));
  }

  for (int round = 0; round < rounds; ++round) {
    const Bits levers = bench.DrawBits(drivers, 4);
    bench.Drive(levers, 2 * kGap * kBuses + 4);
    std::vector<int> levels(drivers);
    for (int driver = 0; driver < drivers; ++driver)
      levels[driver] = levers[driver] ? strengths[driver] : 0;
    for (const std::vector<int>& loss : losses) {
      levels = LevelsOnBus(levels);
      for (int driver = 0; driver < drivers; ++driver) levels[driver] -= loss[driver];
    }
    levels = LevelsOnBus(levels);
    Bits lamps(drivers);
    for (int driver = 0; driver < drivers; ++driver)
      lamps[driver] = levels[driver] >= thresholds[driver];
    bench.Claim(lamps);
  }
}

// Feeds each of `rows` levers a random bit every eight ticks. The lamps come in columns of `rows`,
// and each column shows the bits of so many rounds ago.
void DriveDelayLines(Workbench& bench, int rows, const std::vector<int>& ages, int rounds) {
  std::deque<Bits> history(std::ranges::max(ages) + 1, Bits(rows));
  for (int round = 0; round < rounds; ++round) {
    history.pop_back();
    history.push_front(bench.DrawBits(rows));
    bench.Drive(history.front(), 8);
    Bits lamps;
    for (const int age : ages) lamps.insert(lamps.end(), history[age].begin(), history[age].end());
    bench.Claim(lamps);
  }
}

// A marquee of 32 rows. Each pixel is a lamp that drives the next, with a lamp above and below it.
void BuildDisplay(Workbench& bench, int columns, int rounds) {
  constexpr int kRows = 32;
  for (int row = 0; row < kRows; ++row) bench.AddLever({-1, 0, 2 * row});
  std::vector<int> ages;
  for (int column = 0; column < columns; ++column) {
    for (int y = -1; y <= 1; ++y) {
      for (int row = 0; row < kRows; ++row) bench.AddLamp({2 * column + 1, y, 2 * row});
      ages.push_back(column);
    }
    for (int row = 0; row < kRows; ++row) {
      bench.PutOnStone({2 * column, 0, 2 * row},
                       column == 0 ? "repeater[facing=west]" : "repeater[facing=west,delay=4]");
    }
  }
  DriveDelayLines(bench, kRows, ages, rounds);
}

// Sixteen lines of observers, four to a round. A bulb at the end turns the pulses back into a
// level.
void BuildObserverLines(Workbench& bench, int observers, int rounds) {
  constexpr int kLines = 16;
  const int age = (observers + 3) / 4;
  for (int line = 0; line < kLines; ++line) {
    const int z = 2 * line;
    bench.AddLever({-1, 0, z});
    for (int x = 0; x < 4 * age; ++x) bench.Put({x, 0, z}, "observer[facing=west]");
    bench.Put({4 * age, 0, z}, "waxed_copper_bulb");
    bench.PutOnStone({4 * age + 1, 0, z}, "comparator[facing=west]");
    bench.AddLamp({4 * age + 2, 0, z});
  }
  DriveDelayLines(bench, kLines, {age}, rounds);
}

constexpr std::array<Circuit, 6> kCircuits = {{
    {"adder", "bits", BuildAdder},
    {"divider", "bits", BuildDivider},
    {"memory", "bytes", BuildMemory},
    {"analog-buses", "drivers on each bus", BuildAnalogBuses},
    {"display", "columns", BuildDisplay},
    {"observer-lines", "observers in each line", BuildObserverLines, true},
}};

}  // namespace

std::span<const Circuit> AllCircuits() { return kCircuits; }

absl::StatusOr<Case> MakeWorkload(const Circuit& circuit, int size, int rounds, bool checked,
                                  Simulator& simulator) {
  Workbench bench(checked);
  circuit.build(bench, size, rounds);
  Case workload = bench.Finish();
  workload.note = absl::StrFormat("%s with %d %s, %d rounds of random inputs", circuit.name, size,
                                  circuit.size_counts, rounds);
  if (circuit.starts_at_rest) return workload;
  return Settled(std::move(workload), simulator);
}

// The rear half pushes the front half, which then pulls it along.
Case FlyingMachine(int64_t ticks) {
  Workbench bench(false);
  const Pos trigger = {0, 0, 0};
  bench.Put(trigger, "stone");
  bench.Put({1, 0, 0}, "observer[facing=west]");
  bench.Put({3, 0, 0}, "piston[facing=east]");
  bench.Put({3, 0, 1}, "sticky_piston[facing=west]");
  bench.Put({5, 0, 1}, "observer[facing=east]");
  for (const int x : {2, 4}) {
    for (const int z : {0, 1}) bench.Put({x, 0, z}, "slime_block");
  }
  Case flight = bench.Finish();
  flight.steps = {Edit{trigger, BreakEdit{}}, Wait{ticks}};
  return flight;
}

}  // namespace redstep
