#include "sim/random/Judge.h"

#include "sim/iss/IssDevice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace sluice::random {

Expected<QemuRun> runOnQemu(const Target &target, ArrayRef<uint8_t> elf) {
  auto qemu = sys::findProgramByName("qemu-riscv32");
  if (!qemu)
    return createStringError("cannot find qemu-riscv32; install the package qemu-user");
  SmallString<128> input, output;
  if (std::error_code error = sys::fs::createTemporaryFile("sluice", "elf", input))
    return errorCodeToError(error);
  FileRemover removeInput(input);
  if (std::error_code error = sys::fs::createTemporaryFile("sluice", "out", output))
    return errorCodeToError(error);
  FileRemover removeOutput(output);
  if (Error error = writeToOutput(input, [&](raw_ostream &out) {
        out << toStringRef(elf);
        return Error::success();
      }))
    return error;
  if (std::error_code error = sys::fs::setPermissions(input, sys::fs::owner_all))
    return errorCodeToError(error);

  std::string cpu = formatv("rv32,a=false,c=false,d=false,h=false,zba=false,zbb=false,zbc=false,"
                            "zbs=false,Zve32f=true,elen=32,vlen={0}",
                            target.vector.registerBits);
  constexpr unsigned secondsAllowed = 300;
  std::string failure;
  std::optional<sys::ProcessStatistics> statistics;
  if (int status = sys::ExecuteAndWait(*qemu, {*qemu, "-cpu", cpu, input}, std::nullopt,
                                       {std::nullopt, output.str(), std::nullopt}, secondsAllowed,
                                       0, &failure, nullptr, &statistics))
    return createStringError(formatv("QEMU ended with status {0} {1}", status, failure));
  auto printed = MemoryBuffer::getFile(output);
  if (!printed)
    return errorCodeToError(printed.getError());
  return QemuRun{arrayRefFromStringRef((*printed)->getBuffer()).vec(),
                 std::chrono::duration<double>(statistics->TotalTime).count()};
}

static Expected<uint64_t> runOn(sim::Device &device, const Target &target,
                                const sim::Program &program) {
  constexpr uint64_t cycleLimit = 20'000'000;
  if (Error error = program.loadInto(device, target))
    return error;
  sim::RunResult result = device.run(program.request(cycleLimit));
  if (result.status == sim::RunResult::Status::Passed)
    return result.counters.instructions;
  return createStringError(result.fault.empty() ? "the program did not pass" : result.fault);
}

Expected<uint64_t> runToEnd(const Target &target, const RandomProgram &random,
                            sim::DeviceOptions options) {
  auto program = sim::Program::fromBytes(random.elf, "random program");
  if (!program)
    return program.takeError();
  options.program = &*program;
  auto device = sim::createDevice(target, options);
  if (!device)
    return device.takeError();
  return runOn(**device, target, *program);
}

static Error describeDifference(const iss::Hart &hart, const RandomProgram &program, size_t offset,
                                ArrayRef<uint8_t> ours, ArrayRef<uint8_t> theirs) {
  uint32_t address = hart.target.scratchpad.base + offset;
  auto after = partition_point(program.log, [&](auto &entry) { return entry.address <= address; });
  std::string place = formatv("memory at {0:x8}", address);
  if (after != program.log.begin() && address - after[-1].address < hart.registerBytes)
    place = formatv("{0} from byte {1} after {2}", after[-1].what, address - after[-1].address,
                    hart.describe(after[-1].pc));
  auto show = [&](ArrayRef<uint8_t> bytes) {
    return toHex(bytes.drop_front(offset).take_front(16), true);
  };
  return createStringError(formatv("the simulator and QEMU differ in {0}\n  simulator: {1}\n"
                                   "  QEMU:      {2}",
                                   place, show(ours), show(theirs)));
}

Expected<uint64_t> compareWithQemu(const Target &target, const RandomProgram &random) {
  auto program = sim::Program::fromBytes(random.elf, "random program");
  if (!program)
    return program.takeError();
  auto device = cantFail(iss::IssDevice::create(target, {.sanitizer = {.enabled = false}}));
  device->hart.sumsInElementOrder = true;
  uint64_t retired = 0;
  if (Error error = runOn(*device, target, *program).moveInto(retired))
    return error;
  auto qemu = runOnQemu(target, random.linuxElf);
  if (!qemu)
    return qemu.takeError();

  ArrayRef ours(device->hart.memory.find(target.scratchpad.base, 0), target.scratchpad.bytes);
  if (qemu->output.size() != ours.size())
    return createStringError("QEMU did not print the scratchpad");
  size_t offset = std::ranges::mismatch(ours, qemu->output).in1 - ours.begin();
  if (offset == ours.size())
    return retired;
  return describeDifference(device->hart, random, offset & ~size_t{3}, ours, qemu->output);
}

} // namespace sluice::random
