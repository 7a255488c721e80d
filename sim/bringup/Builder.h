// Writes a program that checks itself. Its expected values come from the simulator.
#pragma once

#include "sim/bringup/Test.h"
#include "sim/random/Assembler.h"
#include "sim/random/AssemblyText.h"
#include "sim/random/Values.h"

namespace sluice::iss {
class Hart;
struct Effects;
} // namespace sluice::iss

namespace sluice::bringup {

using random::text;

/// A program starts with `s0` at the scratchpad, `s1` at DRAM and `s2` at the DMA registers.
/// `s3` to `s6` belong to the trap handler, `s7` sums the values checked, and checks overwrite `s8`
/// to `s11` and `t3` to `t6`.
class Builder {
public:
  Builder(const Target &target, uint64_t seed, Block block);
  /// Starts afresh at another address, and maybe with another program's `tohost`.
  void moveTo(uint32_t origin, std::optional<uint32_t> tohost = {});

  template <typename... Values>
  void operator()(const char *pattern, const Values &...values) {
    add(text(pattern, values...));
  }
  void add(llvm::StringRef assembly);
  void add(llvm::ArrayRef<uint32_t> words);
  /// Sets `s0` to `s2` and `s7` again.
  void setUpRegisters();
  /// Names what follows, for its failures.
  void begin(std::string what, std::optional<Block> block = {});
  void skip(const std::string &why);

  // Memory. A test that goes beyond the target's is skipped.

  uint32_t scratchpad(uint32_t offset) { return within(target.scratchpad, offset, "scratchpad"); }
  uint32_t dram(uint32_t offset) { return within(target.dram, offset, "DRAM"); }
  void place(uint32_t address, llvm::ArrayRef<uint32_t> words);
  void place(Segment segment) { data.push_back(std::move(segment)); }
  /// Places random bytes, and gives `address`.
  uint32_t noise(uint32_t address, uint32_t bytes);

  // Checks against the simulator. Each may run only once.

  void check(llvm::StringRef reg);
  void checkMemory(uint32_t address, uint32_t bytes,
                   std::function<std::string(uint32_t)> describe = {});

  // Checks that bring their own expectations.

  /// For what depends on timing, which the simulator is not asked about.
  void expect(llvm::StringRef reg, uint32_t lowest, uint32_t highest);
  /// Fails if it is reached, with `t5` loaded from `t3` and `t6` expected.
  void fail(Check::Kind kind = Check::Kind::Word);
  /// Compares the words from `t3` up to `s9` with those from `s8`, in multiples of 16 bytes.
  void compareOutputs();
  /// Leaves `reg` for the report.
  void measure(llvm::StringRef reg, Measurement measurement);

  /// From here on a trap counts in `s3`, whose upper half sums the causes. It leaves its CSRs in
  /// `s4` to `s6`, and skips two instructions. A failed fetch returns to `ra`.
  void catchTraps();
  void mustTrap(uint32_t word);

  /// Starts what the target's engine can do of `transfer`.
  void transfer(sim::Transfer transfer);
  void wait(uint32_t tag = 0) { code.waitForTag(target, tag % target.dma.tags); }

  // The host's part.

  /// Code that only the host starts. Gives its entry.
  uint32_t scenario(llvm::function_ref<void()> write);
  void host(HostStep::Kind kind, uint32_t address = 0, uint32_t value = 0, uint32_t mask = 0);
  void hostWrites(uint32_t address, uint32_t value, uint32_t strobes = 15) {
    host(HostStep::Write, address, value, strobes);
  }
  void hostReads(uint32_t address, uint32_t value, uint32_t mask = ~0U) {
    host(HostStep::Read, address, value, mask);
  }
  void hostIdles(uint32_t cycles) { host(HostStep::Idle, 0, cycles); }
  void hostStarts(uint32_t entry, bool halted = false);
  void hostAwaits() { host(HostStep::Await, 0, 2 * scenarioCycles()); }
  void hostSeesPass();
  /// Waits for a stop with this cause and value.
  void hostSeesFault(uint32_t cause, uint32_t value);

  /// Runs the program on the simulator, which must pass.
  llvm::Expected<Test> finish();

  const Target &target;
  random::Dice dice;
  random::Assembler code;
  Test test;
  bool sanitizes = true;
  /// Becomes the signature, together with the checksum.
  std::vector<MemoryRegion> outputs;
  /// Sees each instruction of the simulator's run.
  std::function<void(const iss::Hart &, const iss::Effects &)> watch;

private:
  /// What the simulator settles as it reaches an address.
  struct Blank {
    enum class Kind { Value, Table, Timed } kind;
    MemoryRegion source; ///< Of a table; for `Timed`, its base is a value that passes.
  };

  uint32_t within(MemoryRegion memory, uint32_t offset, const char *name);
  uint32_t scenarioCycles() const { return 20'000 + 200 * target.dram.latency; }
  void emitRoutines();
  void leaveBlank(Blank blank, uint32_t reg);
  void fill(uint32_t address, uint32_t value, iss::Hart &hart);
  void call(uint32_t routine, Check check);
  std::optional<uint32_t> placeTable(uint32_t bytes);
  llvm::Error runOnSimulator();

  uint64_t seed;
  uint32_t origin = 0, failure = 0, compareWords = 0, compareFours = 0;
  Purpose purpose;
  std::vector<Segment> data;
  std::map<uint32_t, Blank> blanks;
  MemoryRegion freeCode, freeDram;
  llvm::StringMap<std::vector<uint32_t>> assembled;
};

} // namespace sluice::bringup
