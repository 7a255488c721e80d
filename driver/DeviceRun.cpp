#include "driver/DeviceRun.h"

#include "driver/SourceMap.h"
#include "target/Symbols.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>
#include <random>

using namespace mlir;
using namespace sluice::reference;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace sluice::driver {
namespace {

constexpr uint32_t guardBytes = 256;

Expected<std::unique_ptr<sim::Device>> prepareDevice(const sim::Program &program,
                                                     const Target &target, RunOptions &options,
                                                     std::optional<profile::Recorder> &recorder) {
  options.device.program = &program;
  if (recorder)
    options.device.watcher = &*recorder;
  auto device = sim::createDevice(target, options.device);
  if (device && options.intercept)
    return options.intercept(std::move(*device));
  return device;
}

DeviceRun start(sim::Device &device, const sim::Program &program, const RunOptions &options,
                std::optional<profile::Recorder> &recorder,
                function_ref<std::string(uint32_t)> describeCode) {
  sim::RunRequest request = program.request(options.timeout);
  request.progress = options.progress;
  sim::RunResult result = device.run(request);
  DeviceRun run{result.counters};
  if (recorder)
    run.profile = std::make_shared<profile::Profile>(recorder->finish());
  switch (result.status) {
  case sim::RunResult::Status::Passed:
    run.hasFinished = true;
    break;
  case sim::RunResult::Status::Failed:
    run.problems.push_back(describeCode(result.failureCode));
    break;
  case sim::RunResult::Status::Faulted:
    run.problems.push_back("the device stopped: " + result.fault);
    break;
  case sim::RunResult::Status::TimedOut:
    run.problems.push_back(
        formatv("the device is still running at the timeout of {0}; if it is slow rather than "
                "hung, raise --timeout",
                options.timeout));
  }
  return run;
}

/// An array in the device's memory, between its guards.
class Placement {
public:
  Placement(const Port &port, const Parameter &parameter, const Array &array)
      : port(port), parameter(parameter), array(array) {
    if (port.tiling)
      layOutTiles();
    else
      layout = Layout::choose(parameter, array.shape);
  }

  uint64_t bytes() const { return layout.extent() * array.type.bytes(); }

  bool hasPlaceForEachElement() const {
    std::vector<int64_t> positions = tiled;
    llvm::sort(positions);
    return positions.empty() ||
           (positions.front() >= 0 && std::ranges::adjacent_find(positions) == positions.end());
  }

  void placeAt(uint32_t start, std::vector<uint8_t> noise) {
    address = start;
    image = std::move(noise);
    scatter(array, image);
  }

  Argument argument() const {
    uint32_t pointer = address + layout.lead * array.type.bytes();
    return {0, pointer, layout.sizes, layout.strides, layout.offset};
  }
  sim::DramRange range() const {
    return {{address, uint32_t(bytes())}, port.name, parameter.isWritten};
  }
  Error write(sim::Device &device) const { return device.write(address - guardBytes, image); }

  Expected<Array> read(sim::Device &device, std::vector<std::string> &problems) {
    std::vector<uint8_t> now(image.size());
    if (Error error = device.read(address - guardBytes, now))
      return error;
    Array result = gather(now);
    if (parameter.isWritten)
      scatter(result, image);
    auto changed = std::ranges::mismatch(now, image).in1;
    if (changed != now.end())
      problems.push_back(describeChange(changed - now.begin() - int64_t{guardBytes}));
    return result;
  }

  const Port &port;

private:
  /// The storage of a tiled array is a dense array with one dimension for each result of the map.
  void layOutTiles() {
    std::vector<int64_t> sizes(port.tiling.getNumResults()), point(array.shape.size());
    std::vector<SmallVector<int64_t, 4>> places;
    for (size_t index = 0; index < array.size(); ++index) {
      for (size_t dim = point.size(), rest = index; dim-- > 0; rest /= array.shape[dim])
        point[dim] = rest % array.shape[dim];
      for (auto [size, at] : llvm::zip(sizes, places.emplace_back(port.tiling.compose(point))))
        size = std::max(size, at + 1);
    }
    for (auto [size, declared] : llvm::zip(sizes, parameter.sizes))
      size = std::max(size, declared);
    layout = Layout::choose({}, sizes);
    for (const auto &place : places)
      tiled.push_back(std::inner_product(place.begin(), place.end(), layout.strides.begin(), 0L));
  }

  void scatter(const Array &from, std::vector<uint8_t> &to) const {
    size_t width = from.type.bytes();
    if (!port.tiling)
      return layout.scatter(from, &to[guardBytes]);
    for (auto [index, position] : llvm::enumerate(tiled))
      std::copy_n(&from.bytes[index * width], width, &to[guardBytes + position * width]);
  }

  Array gather(const std::vector<uint8_t> &from) const {
    size_t width = array.type.bytes();
    if (!port.tiling)
      return layout.gather(array.type, &from[guardBytes]);
    Array result(array.type, array.shape);
    for (auto [index, position] : llvm::enumerate(tiled))
      std::copy_n(&from[guardBytes + position * width], width, &result.bytes[index * width]);
    return result;
  }

  std::string describeChange(int64_t offset) const {
    if (offset < 0)
      return formatv("{0}: the guard byte {1} before its start was overwritten", port.name,
                     -offset);
    if (offset >= int64_t(bytes()))
      return formatv("{0}: the guard byte {1} past its end was overwritten", port.name,
                     offset - bytes() + 1);
    return formatv("{0}: byte {1} was overwritten, {2}", port.name, offset,
                   parameter.isWritten ? "in a gap between its elements"
                                       : "though the kernel only reads this array");
  }

  const Parameter &parameter;
  const Array &array;
  Layout layout;
  std::vector<int64_t> tiled; ///< The position of each element, where there is a tiling.
  uint32_t address = 0;
  std::vector<uint8_t> image;
};

class KernelRun {
public:
  KernelRun(const Kernel &kernel, const Compilation &compilation, const Target &target,
            ArrayRef<Array> arrays, RunOptions options, uint64_t seed)
      : kernel(kernel), compilation(compilation), target(target), arrays(arrays),
        options(std::move(options)), random(seed),
        unusedScratchpad{target.scratchpad.base + compilation.scratchpadBytes,
                         target.scratchpad.bytes - compilation.scratchpadBytes} {}

  LogicalResult placeArrays() {
    std::vector<const Port *> ports;
    llvm::append_range(ports, llvm::make_pointer_range(kernel.arguments));
    for (const Port &port : kernel.results)
      if (port.parameter.isArray)
        ports.push_back(&port);

    MemoryRegion dram = compilation.launch.freeDram;
    for (auto [port, parameter, array] :
         llvm::zip(ports, compilation.launch.signature.parameters, arrays)) {
      if (!parameter.isArray) {
        arguments.push_back({array.bits(0)});
        continue;
      }
      Placement &placement = placements.emplace_back(*port, parameter, array);
      if (failed(place(placement, port->inScratchpad ? unusedScratchpad : dram, array.type)))
        return failure();
      arguments.push_back(placement.argument());
    }
    return success();
  }

  Expected<DeviceRun> run() {
    auto program =
        sim::Program::fromBytes(llvm::arrayRefFromStringRef(compilation.bytes),
                                options.program.empty() ? kernel.entry : options.program);
    if (!program)
      return program.takeError();
    describeMemoryToSanitizer();
    if (options.profiles)
      prepareRecorder(*program);
    if (Error error = prepareDevice(*program, target, options, recorder).moveInto(device))
      return error;
    if (Error error = load(*program))
      return error;
    DeviceRun run = start(*device, *program, options, recorder, describeFailure);
    if (run.hasFinished)
      if (Error error = collect(run))
        return error;
    return run;
  }

private:
  std::vector<uint8_t> noise(size_t count) {
    std::vector<uint8_t> bytes(llvm::alignTo(count, sizeof(uint64_t)));
    for (size_t at = 0; at < count; at += sizeof(uint64_t))
      llvm::support::endian::write64le(&bytes[at], random());
    bytes.resize(count);
    return bytes;
  }

  /// Takes room for the array and its guards off the front of `free`.
  LogicalResult place(Placement &placement, MemoryRegion &free, ScalarType type) {
    if (!placement.hasPlaceForEachElement())
      return placement.port.refuse()
             << "has a layout map that does not give each element a place of its own";
    constexpr uint64_t alignment = 64;
    uint64_t start = llvm::alignTo(uint64_t{free.base} + guardBytes, alignment);
    if (options.misalign)
      start += random() % (alignment / type.bytes()) * type.bytes();
    uint64_t taken = start - free.base + placement.bytes() + guardBytes;
    if (taken > free.bytes)
      return placement.port.refuse()
             << "takes " << placement.bytes() << " bytes, and only " << free.bytes << " of the "
             << (placement.port.inScratchpad ? "scratchpad" : "DRAM") << " are left for it";
    placement.placeAt(start, noise(placement.bytes() + uint64_t{2} * guardBytes));
    free = {uint32_t(free.base + taken), uint32_t(free.bytes - taken)};
    return success();
  }

  MemoryRegion ownDram() const {
    return {target.dram.base, compilation.launch.freeDram.base - target.dram.base};
  }

  void prepareRecorder(const sim::Program &program) {
    std::vector<sim::DramRange> named{{ownDram(), "globals, workspace"}};
    for (const Placement &placement : placements)
      named.push_back(placement.range());
    // Only the compiler's own programs have this symbol, and a line table into the source.
    auto buffers = program.symbol(symbols::buffers);
    if (buffers)
      named.push_back(
          {{target.scratchpad.base, buffers->address - target.scratchpad.base}, "stack"});
    recorder.emplace(target,
                     buffers ? mapLoopNests(kernel, program) : profile::mapFunctions(program),
                     std::move(named));
  }

  void describeMemoryToSanitizer() {
    sim::SanitizerOptions &sanitizer = options.device.sanitizer;
    sanitizer.dramRanges =
        std::vector<sim::DramRange>{{ownDram(), "the globals and the workspace"}};
    sanitizer.initialisedScratchpad = {compilation.launch.block};
    for (const Placement &placement : placements)
      if (placement.port.inScratchpad)
        sanitizer.initialisedScratchpad->push_back(placement.range());
      else
        sanitizer.dramRanges->push_back(placement.range());
  }

  Error load(const sim::Program &program) {
    scratchpad = noise(target.scratchpad.bytes);
    if (Error error = device->write(target.scratchpad.base, scratchpad))
      return error;
    if (Error error = program.loadInto(*device, target))
      return error;
    for (const Placement &placement : placements)
      if (Error error = placement.write(*device))
        return error;
    return device->write(compilation.launch.block.base, compilation.launch.fillBlock(arguments));
  }

  Error checkUnusedScratchpad(DeviceRun &run) {
    std::vector<uint8_t> now(unusedScratchpad.bytes);
    if (now.empty())
      return Error::success();
    if (Error error = device->read(unusedScratchpad.base, now))
      return error;
    auto changed = std::ranges::mismatch(now, ArrayRef(scratchpad).take_back(now.size())).in1;
    if (changed != now.end())
      run.problems.push_back(
          formatv("byte {0} of the scratchpad was overwritten, though the kernel claims only {1}",
                  scratchpad.size() - (now.end() - changed), compilation.scratchpadBytes));
    return Error::success();
  }

  Error collect(DeviceRun &run) {
    const Launch &launch = compilation.launch;
    std::vector<uint8_t> block(launch.block.bytes);
    if (Error error = device->read(launch.block.base, block))
      return error;
    std::vector<uint64_t> scalars = launch.readResults(block);
    auto scalar = scalars.begin();
    auto placement = placements.begin();
    for (const Port &port : llvm::concat<const Port>(kernel.arguments, kernel.results)) {
      size_t number = run.values.size();
      Array &value = run.values.emplace_back(port.parameter.type, ArrayRef<int64_t>());
      if (!port.parameter.isArray)
        value.setBits(0, number < kernel.arguments.size() ? arguments[number].bits : *scalar++);
      else if (Error error = placement++->read(*device, run.problems).moveInto(value))
        return error;
    }
    return checkUnusedScratchpad(run);
  }

  const Kernel &kernel;
  const Compilation &compilation;
  const Target &target;
  ArrayRef<Array> arrays;
  RunOptions options;
  std::mt19937_64 random;
  MemoryRegion unusedScratchpad;

  std::vector<Placement> placements;
  std::vector<Argument> arguments;
  std::vector<uint8_t> scratchpad;
  std::optional<profile::Recorder> recorder;
  std::unique_ptr<sim::Device> device;
};

} // namespace

Expected<DeviceRun> runProgram(const sim::Program &program, const Target &target,
                               RunOptions options) {
  std::optional<profile::Recorder> recorder;
  if (options.profiles)
    recorder.emplace(target, profile::mapFunctions(program), std::vector<sim::DramRange>());
  auto device = prepareDevice(program, target, options, recorder);
  if (!device)
    return device.takeError();
  if (Error error = program.loadInto(**device, target))
    return error;
  return start(**device, program, options, recorder, [](uint32_t code) {
    return "the program failed with code " + std::to_string(code);
  });
}

FailureOr<DeviceRun> runKernel(const Kernel &kernel, const Compilation &compilation,
                               const Target &target, ArrayRef<Array> arrays, RunOptions options,
                               uint64_t seed) {
  KernelRun launch(kernel, compilation, target, arrays, std::move(options), seed);
  if (failed(launch.placeArrays()))
    return failure();
  Expected<DeviceRun> run = launch.run();
  // The source is not at fault, and the text names its own place.
  if (!run)
    return emitError(UnknownLoc::get(kernel.location().getContext())) << toString(run.takeError());
  return std::move(*run);
}

} // namespace sluice::driver
