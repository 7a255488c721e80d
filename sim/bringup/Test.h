// One bring-up test: what to load, what the host does, and what its failures mean.
#pragma once

#include "sim/Program.h"
#include "sim/verilator/RtlDevice.h"

#include <map>

namespace sluice::bringup {

using Segment = sim::Program::Segment;

/// The device's blocks, which are the folders of its RTL.
enum class Block { Control, Core, Float, Memory, Dma, Vector };
llvm::StringRef nameOf(Block block);

/// What a stretch of a test tries, and where to look if that fails.
struct Purpose {
  std::string what;
  Block block = Block::Core;
};

/// One thing that the host does. The numbers of the kinds are part of the bundle format.
struct HostStep {
  enum Kind : uint32_t {
    Write = 1,    ///< `value` to `address`; `mask` is the byte strobes.
    Read,         ///< `address` must hold `value` in the bits of `mask`.
    RefusedWrite, ///< Must get an error response.
    RefusedRead,
    Idle,    ///< For `value` cycles.
    Await,   ///< The interrupt, for at most `value` cycles.
    Line,    ///< The interrupt line must be at `value`.
    Overlap, ///< The next `value` accesses are independent, and may be in flight together.
    Start,   ///< At `address`, with the watchdog at `value`; halted if `mask` is set.
  };

  Kind kind;
  uint32_t address = 0, value = 0, mask = 0;
  Purpose purpose;
};

/// Where a program leaves word of how it went, as offsets from `Test::mailbox`.
namespace mailbox {
constexpr uint32_t tohost = 0, checksum = 4;
/// Of a failed check: the address behind it, both values, and the address that it looked at.
constexpr uint32_t check = 8, actual = 12, expected = 16, address = 20;
constexpr uint32_t measurements = 24, bytes = 128;
} // namespace mailbox

struct Check {
  enum class Kind {
    Value,
    Range,   ///< From the expected value to `highest`.
    Word,    ///< A value that was loaded from an address.
    Trap,    ///< An instruction that should have trapped.
    Outputs, ///< The signature, from a copy.
  };

  Kind kind = Kind::Value;
  Purpose purpose;
  uint32_t highest = 0;
  /// For a `Word`: what the word at an address stands for.
  std::function<std::string(uint32_t)> describe;
  MemoryRegion described;
};

/// A figure that a program leaves in its mailbox: `amount` things took that many cycles.
struct Measurement {
  std::string name;
  uint32_t amount = 0; ///< Zero for a latency, else the figure is a rate.
  uint32_t claim = 0;  ///< The description's own number.
};

struct Test {
  /// Why the target cannot run it. Nothing else counts then.
  std::string skipped;

  std::vector<Segment> image; ///< In order, apart and of whole words.
  uint32_t entry = 0, tohost = 0, mailbox = 0;
  uint32_t cycleLimit = 0;
  /// What memory holds after a run that passes.
  std::vector<Segment> signature;

  std::vector<HostStep> host; ///< Before the program runs.
  bool isHostOnly = false;    ///< The program does nothing, and the core need not work yet.
  bool isTimed = false;
  sim::DramDisturbance disturbance;

  Block block = Block::Core;
  std::map<uint32_t, Purpose> purposes; ///< By their first address.
  std::map<uint32_t, Check> checks;     ///< By the address behind each.
  std::vector<Measurement> measurements;
  std::vector<std::string> covered; ///< Points of functional coverage.
};

struct Failure {
  Block block = Block::Core;
  std::string what, expected, actual;
};

/// Later segments win where they overlap. Partial words are filled with zeros.
std::vector<Segment> flatten(llvm::ArrayRef<Segment> segments);

} // namespace sluice::bringup
