// Assembles a small program and runs it.
#pragma once

#include "sim/CreateDevice.h"
#include "sim/random/Assembler.h"

#include <gtest/gtest.h>

namespace sluice::test {

using Status = sim::RunResult::Status;

/// Whether the run stopped with a fault that mentions all of `parts`.
inline testing::AssertionResult faulted(const sim::RunResult &result,
                                        std::initializer_list<llvm::StringRef> parts) {
  for (llvm::StringRef part : parts)
    if (result.status != Status::Faulted || !llvm::StringRef(result.fault).contains(part))
      return testing::AssertionFailure() << "no '" << part.str() << "' in: " << result.fault;
  return testing::AssertionSuccess();
}

inline testing::AssertionResult passed(const sim::RunResult &result) {
  if (result.status == Status::Passed)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << int(result.status) << ": " << result.fault;
}

struct ProgramFixture : testing::Test {
  Target target = llvm::cantFail(loadTarget("base"));
  const uint32_t tohost = target.scratchpad.base, buffer = target.scratchpad.base + 0x100,
                 array = target.dram.base + 0x1000;
  random::Assembler code{target.code.base};
  sim::DeviceOptions options{.model = sim::DeviceOptions::Model::Iss};
  std::optional<sim::Program> program;
  std::unique_ptr<sim::Device> device;

  /// Ends the code with success and makes a program of it.
  void link() {
    code.storeConstant(tohost, 1);
    program = cantFail(
        sim::Program::fromBytes(code.link({{tohost, 4, {}}}, target.code.base, tohost), "test"));
    options.program = &*program;
  }
  void load() {
    link();
    device = cantFail(sim::createDevice(target, options));
    cantFail(program->loadInto(*device, target));
  }
  sim::RunResult run() {
    if (!device)
      load();
    return device->run(program->request(100'000));
  }

  uint32_t word(uint32_t address) {
    std::array<uint8_t, 4> bytes{};
    cantFail(device->read(address, bytes));
    return std::bit_cast<uint32_t>(bytes);
  }

  void loadWord(uint32_t address) {
    code.constant(1, address);
    code.immediate("lw", 2, 1, 0);
  }
  /// `vle8.v v1` or `vse8.v v1`, of at most 31 bytes.
  void vectorAccess(bool isStore, uint32_t address, uint32_t bytes) {
    using namespace random::field;
    code.emit("vsetivli", rs1(bytes));
    code.constant(1, address);
    code.emit((isStore ? iss::opcode::storeFloat : iss::opcode::loadFloat) | unmasked | rs1(1) |
              rd(1));
  }
  void start(const sim::Transfer &transfer) { code.startTransfer(target, transfer); }
  void wait(uint32_t tag = 0) { code.waitForTag(target, tag); }
};

} // namespace sluice::test
