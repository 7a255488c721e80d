// Runs assembly text on the RTL.
#pragma once

#include "sim/random/AssemblyText.h"
#include "sim/verilator/RtlBench.h"
#include "test/iss/ProgramFixture.h"

namespace sluice::test {

using random::text;

/// A program starts with `s0` at the scratchpad, `s1` at DRAM and `s2` at the DMA registers, and
/// ends with success unless it has ended before. `;` separates instructions.
struct RtlFixture : testing::Test {
  Target target = llvm::cantFail(loadTarget("base"));
  sim::RtlOptions options;
  const uint32_t spad = target.scratchpad.base, dram = target.dram.base;

  /// Made at its first use, so that a test can change `target` and `options` before.
  sim::RtlBench &bench();

  sim::RunRequest load(sim::Device &device, const std::string &assembly) const;
  sim::RunRequest load(const std::string &assembly) { return load(bench(), assembly); }
  sim::RunResult run(const std::string &assembly) { return bench().run(load(assembly)); }
  /// Of a run that must pass.
  sim::Counters counters(const std::string &assembly);
  int64_t cycles(const std::string &assembly) { return counters(assembly).cycles; }
  /// The cycles that one more `body` adds in a long row of them.
  double steady(const std::string &setUp, const std::string &body, const std::string &ending = "");

  /// These overwrite `t6`.
  static std::string describe(const sim::Transfer &transfer);
  static std::string start(uint32_t tag = 0);
  static std::string start(const sim::Transfer &transfer) {
    return describe(transfer) + start(transfer.tag);
  }
  static std::string wait(uint32_t tag = 0);

  std::vector<uint8_t> bytes(uint32_t address, size_t count);
  uint32_t word(uint32_t address);

private:
  std::unique_ptr<sim::RtlBench> madeBench;
};

} // namespace sluice::test
