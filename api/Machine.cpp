#include "api/Machine.h"

#include "sim/iss/IssDevice.h"
#include "sim/reference/Array.h"
#include "sim/verilator/RtlBench.h"

using namespace llvm;

namespace sluice {
namespace {

constexpr uint32_t arrayAlignment = 64;

Error refuse(unsigned index, const Twine &cause) {
  return createStringError("error: argument " + Twine(index) + " " + cause);
}

/// False if the run has ended instead.
bool awaitHalt(sim::RtlBench &bench) {
  while (!bench.interrupt() && bench.breakdown().empty())
    if (bench.readRegister(control::status) & control::Halted)
      return true;
  return false;
}

Error checkArgument(unsigned index, const Parameter &parameter, const Argument &argument) {
  if (!parameter.isArray) {
    int64_t value = SignExtend64(argument.bits, parameter.type.bits);
    if (parameter.limit && (value > *parameter.limit || value < -*parameter.limit))
      return refuse(index, "is beyond the kernel's limit of " + Twine(*parameter.limit));
    if (parameter.type.kind == ScalarType::Kind::Index && !isInt<32>(value))
      return refuse(index, "is an index, and must fit 32 bits");
    return Error::success();
  }
  auto fits = [](int64_t declared, int64_t size) {
    return declared == Parameter::dynamic ? isUInt<31>(size) : declared == size;
  };
  if (!std::ranges::equal(parameter.sizes, argument.sizes, fits))
    return refuse(index, "has shape " + reference::formatShape(parameter.sizes) + ", not " +
                             reference::formatShape(argument.sizes));
  if (!parameter.strides.empty() && argument.strides.size() != parameter.strides.size())
    return refuse(index, "needs a stride for each dimension");
  return Error::success();
}

} // namespace

Expected<std::unique_ptr<Machine>> Machine::load(const sim::Program &program, const Target &target,
                                                 sim::DeviceOptions options) {
  std::unique_ptr<Machine> machine(new Machine(program));
  options.program = &machine->program;
  if (Error error = sim::createDevice(target, options).moveInto(machine->device))
    return error;
  if (Error error = program.loadInto(*machine->device, target))
    return error;
  return machine;
}

Expected<std::unique_ptr<Machine>> Machine::load(const CompiledKernel &kernel,
                                                 sim::DeviceOptions options) {
  auto machine = load(kernel.program, kernel.target, std::move(options));
  if (machine) {
    (*machine)->launch = kernel.launch;
    (*machine)->isPlainArray = kernel.isPlainArray;
    (*machine)->slots.resize(kernel.launch.signature.parameters.size());
  }
  return machine;
}

Error Machine::setArgument(unsigned index, const Argument &argument) {
  if (index >= slots.size())
    return refuse(index, "does not exist; there are " + Twine(slots.size()));
  if (Error error = checkArgument(index, launch->signature.parameters[index], argument))
    return error;
  slots[index] = {argument};
  return Error::success();
}

Error Machine::checkPlainArray(unsigned index, size_t elementBytes) const {
  if (index >= slots.size() || !isPlainArray[index])
    return refuse(index, "is not a dense array in DRAM; see setArgument");
  ScalarType type = launch->signature.parameters[index].type;
  if (elementBytes != type.bytes())
    return refuse(index, "has elements of type " + reference::nameOf(type) + ", not of " +
                             Twine(elementBytes) + " bytes");
  return Error::success();
}

Error Machine::placeArray(unsigned index, size_t elementBytes, ArrayRef<uint8_t> bytes,
                          ArrayRef<int64_t> sizes) {
  if (Error error = checkPlainArray(index, elementBytes))
    return error;
  const Parameter &parameter = launch->signature.parameters[index];
  uint64_t count = bytes.size() / elementBytes;
  Argument argument{.sizes = sizes.empty() ? parameter.sizes : sizes.vec()};
  if (sizes.empty() && parameter.sizes.size() == 1)
    argument.sizes = {int64_t(count)};
  if (is_contained(argument.sizes, Parameter::dynamic))
    return refuse(index, "has dynamic sizes, which must be given");
  if (Error error = checkArgument(index, parameter, argument))
    return error;
  if (reference::countElements(argument.sizes) != count)
    return refuse(index, "of shape " + reference::formatShape(argument.sizes) + " cannot have " +
                             Twine(count) + " elements");

  Slot &slot = slots[index];
  if (!slot.place || bytes.size() > slot.room) {
    MemoryRegion &free = launch->freeDram;
    uint64_t start = alignTo(uint64_t{free.base}, arrayAlignment);
    if (!free.contains(start, bytes.size()))
      return refuse(index,
                    "does not fit the " + Twine(free.bytes) + " bytes of DRAM that are left");
    slot = {.place = MemoryRegion{uint32_t(start)}, .room = uint32_t(bytes.size())};
    free = {uint32_t(start + slot.room), uint32_t(free.bytes - (start - free.base) - slot.room)};
  }
  slot.place->bytes = bytes.size();
  argument.address = slot.place->base;
  slot.argument = argument;
  return device->write(argument.address, bytes);
}

Expected<MemoryRegion> Machine::placeOf(unsigned index, size_t elementBytes) const {
  if (Error error = checkPlainArray(index, elementBytes))
    return error;
  if (!slots[index].place)
    return refuse(index, "was not given by setArray");
  return *slots[index].place;
}

Error Machine::passArguments() {
  hasPassed = false;
  if (!launch)
    return Error::success();
  std::vector<Argument> arguments;
  for (const Slot &slot : slots) {
    if (!slot.argument)
      return refuse(arguments.size(), "has not been given");
    arguments.push_back(*slot.argument);
  }
  return device->write(launch->block.base, launch->fillBlock(arguments));
}

Expected<std::vector<uint64_t>> Machine::results() {
  if (!launch || !hasPassed)
    return createStringError("error: no run of a kernel has ended well, so there are no results");
  std::vector<uint8_t> block(launch->block.bytes);
  if (Error error = device->read(launch->block.base, block))
    return error;
  return launch->readResults(block);
}

Expected<bool> Machine::step(uint64_t instructions) {
  auto *bench = dynamic_cast<sim::RtlBench *>(device.get());
  auto *simulator = dynamic_cast<iss::IssDevice *>(device.get());
  if (!bench && !simulator)
    return createStringError("error: only the RTL or the simulator on its own can be stepped");
  if (!isStepping) {
    if (Error error = passArguments())
      return error;
    if (bench)
      bench->start(program.request(timeout), /*halted=*/true);
    else
      simulator->hart.start(program.request(timeout));
    isStepping = true;
  }

  if (bench) {
    bool goesOn = awaitHalt(*bench);
    for (; goesOn && instructions; --instructions) {
      bench->writeRegister(control::command, control::Step);
      goesOn = awaitHalt(*bench);
    }
    nextPc = bench->readRegister(control::pc);
    counted = bench->readCounters();
    return goesOn;
  }
  iss::Hart &hart = simulator->hart;
  for (; !hart.isStopped() && instructions; --instructions)
    simulator->step();
  nextPc = hart.pc;
  counted = {.instructions = hart.steps - hart.traps,
             .dmaBytes = hart.dma.bytesMoved(),
             .directAccesses = hart.directAccesses};
  return !hart.isStopped();
}

Expected<sim::RunResult> Machine::run() {
  sim::RunResult result;
  if (!std::exchange(isStepping, false)) {
    if (Error error = passArguments())
      return error;
    result = device->run(program.request(timeout));
  } else if (auto *bench = dynamic_cast<sim::RtlBench *>(device.get())) {
    bench->writeRegister(control::command, control::Resume);
    awaitHalt(*bench);
    result = bench->result();
  } else {
    result = static_cast<iss::IssDevice &>(*device).runOn(program.request(timeout));
  }
  counted = result.counters;
  hasPassed = result.status == sim::RunResult::Status::Passed;
  if (launch && result.status == sim::RunResult::Status::Failed)
    result.fault = describeFailure(result.failureCode);
  return result;
}

} // namespace sluice
