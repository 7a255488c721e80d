#include "sim/bringup/Kernel.h"

#include "sim/bringup/Builder.h"
#include "sim/iss/IssDevice.h"
#include "target/DmaRegisters.h"

using namespace llvm;

namespace sluice::bringup {
namespace {

/// Brings an array and its expected bytes into the scratchpad, piece by piece, and compares them.
void compareInDram(Builder &b, MemoryRegion array, uint32_t expected) {
  const Target &target = b.target;
  uint32_t piece = std::min(target.scratchpad.bytes / 4, std::bit_floor(target.dma.maxRowBytes));
  uint32_t staging = target.scratchpad.base + target.scratchpad.bytes / 2;
  b("li a0, {0}; li a1, {1}; li a2, {2}; li s2, {3}", array.base, expected, array.bytes,
    target.dma.base);
  uint32_t top = b.code.here();
  b("li a3, {0}; bgeu a2, a3, 1f; mv a3, a2; 1: sw a3, {1}(s2); li t3, {2}; li s8, {3}\n"
    "sw a0, {4}(s2); sw t3, {5}(s2); sw zero, {6}(s2); sw a1, {4}(s2); sw s8, {5}(s2)\n"
    "sw zero, {6}(s2); lw zero, {7}(s2); add s9, t3, a3",
    piece, dma::rowBytes, staging, staging + piece, dma::source, dma::destination, dma::start1d,
    dma::tagWait);
  b.compareOutputs();
  b.add("add a0, a0, a3; add a1, a1, a3; sub a2, a2, a3");
  b.code.emit("bne", random::field::rs1(12) | random::field::offsetB((top - b.code.here()) % 8192));
}

} // namespace

Expected<Test> checkKernel(const Target &target, const KernelRun &run) {
  auto device = iss::IssDevice::create(target, {.sanitizer = {.enabled = false}});
  if (!device)
    return device.takeError();
  iss::Hart &hart = (*device)->hart;
  Builder b(target, 1, Block::Vector);
  b.sanitizes = false;
  uint64_t codeEnd = target.code.base, dramEnd = target.dram.base;
  for (const Segment &segment : flatten(run.writes)) {
    if (Error error = hart.hostWrite(segment.address, segment.bytes))
      return error;
    uint64_t end = uint64_t{segment.address} + segment.memoryBytes;
    if (target.code.contains(segment.address))
      codeEnd = end;
    if (target.dram.contains(segment.address))
      dramEnd = end;
    b.place(segment);
  }
  if (sim::RunResult result = (*device)->run({run.entry, run.tohost});
      result.status != sim::RunResult::Status::Passed)
    return createStringError("the kernel fails on the simulator: " + result.fault);

  uint32_t ending = hart.pc, store = 0;
  cantFail(hart.hostRead(ending, {reinterpret_cast<uint8_t *>(&store), sizeof store}));
  b.moveTo(codeEnd, run.tohost);
  uint32_t distance = b.test.entry - ending;
  if (distance >= 1 << 20)
    return Test{"its checks lie further from its end than a jump reaches"};
  b.place(ending, {iss::opcode::jal | random::field::offsetJ(distance)});
  b.test.entry = run.entry;
  b.test.purposes[target.code.base] = {"the kernel", Block::Vector};

  b.begin("the kernel's own status");
  b("mv a0, x{0}; li s7, 0; fence", iss::Instruction{store}.rs2());
  b.check("a0");
  b.begin("the kernel's results");
  for (MemoryRegion output : run.outputs)
    if (uint32_t first = alignTo(output.base, 4), end = (output.base + output.bytes) & ~3U;
        target.scratchpad.contains(first) && end > first)
      b.checkMemory(first, end - first);
  // The pieces of the arrays in DRAM overwrite these.
  erase_if(b.outputs, [&](MemoryRegion output) {
    return output.base + output.bytes > target.scratchpad.base + target.scratchpad.bytes / 2;
  });
  for (MemoryRegion output : run.outputs) {
    // Rounding inwards loses only some of the guard bytes around an array.
    uint32_t first = alignTo(output.base, 64), end = (output.base + output.bytes) & ~63U;
    if (!target.dram.contains(first) || end <= first)
      continue;
    dramEnd = alignTo(dramEnd, 64);
    if (!target.dram.contains(dramEnd, end - first))
      return Test{"a copy of its results does not fit the DRAM"};
    Segment expected{uint32_t(dramEnd), end - first, std::vector<uint8_t>(end - first)};
    cantFail(hart.hostRead(first, expected.bytes));
    compareInDram(b, {first, end - first}, expected.address);
    b.outputs.push_back({first, end - first});
    dramEnd += expected.memoryBytes;
    b.place(std::move(expected));
  }
  return b.finish();
}

} // namespace sluice::bringup
