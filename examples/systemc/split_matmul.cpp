// Splits the rows of a matmul over 1, 2 and 4 devices that share one DRAM, and reports the scaling
// and the contention: `sluice-split-matmul examples/systemc/matmul_rows.mlir [ROWS]`.
#include "api/CompiledKernel.h"
#include "sim/systemc/Platform.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace sluice;

namespace {

const llvm::ExitOnError orExit;
constexpr uint32_t side = 128, rowBytes = side * sizeof(float), mostDevices = 4;

llvm::MutableArrayRef<uint8_t> bytesOf(std::vector<float> &values) {
  return {reinterpret_cast<uint8_t *>(values.data()), values.size() * sizeof(float)};
}

class Experiment {
public:
  Experiment(const CompiledKernel &kernel, uint32_t rows)
      : target(kernel.target), launch(kernel.launch), rows(rows), program(kernel.program),
        platform(orExit(
            systemc::Platform::create(target, std::vector<sim::DeviceOptions>(mostDevices)))),
        a(rows * side), b(side * side), expected(rows * side) {
    // Small whole numbers, so that every sum is exact.
    for (size_t at = 0; at < a.size(); ++at)
      a[at] = float(at * 7 % 13) - 6;
    for (size_t at = 0; at < b.size(); ++at)
      b[at] = float(at * 5 % 11) - 5;
    for (size_t at = 0; at < expected.size(); ++at)
      for (size_t k = 0; k < side; ++k)
        expected[at] += a[at - at % side + k] * b[k * side + at % side];
  }

  /// Prints one line, and says whether the product was right.
  bool run(uint32_t devices) {
    const systemc::Dram &dram = platform->dram;
    systemc::Time busy = dram.busyTime, queued = dram.queuedTime;
    uint64_t requests = dram.requests;
    bool isRight = false;
    double cycles = 0;
    platform->execute([&] { isRight = multiply(devices, cycles); });
    if (devices == 1)
      cyclesAlone = cycles;
    llvm::outs() << llvm::formatv(
        "{0,7} {1,9:F0} {2,8:F2} {3,10:P1} {4,20:F1}  {5}\n", devices, cycles, cyclesAlone / cycles,
        (dram.busyTime - busy) / platform->period / cycles,
        (dram.queuedTime - queued) / platform->period / double(dram.requests - requests),
        isRight ? "right" : "WRONG");
    return isRight;
  }

private:
  /// The host's software.
  bool multiply(uint32_t devices, double &cycles) {
    const uint32_t bAt = llvm::alignTo(launch.freeDram.base, rowBytes), aAt = bAt + side * rowBytes,
                   cAt = aAt + rows * rowBytes, share = rows / devices;
    std::vector<float> c(expected.size());
    orExit(platform->driver().write(aAt, bytesOf(a)));
    orExit(platform->driver().write(bAt, bytesOf(b)));
    orExit(platform->driver().write(cAt, bytesOf(c)));
    for (uint32_t index = 0; index < devices; ++index) {
      uint32_t offset = index * share * rowBytes;
      const Argument arguments[] = {{.address = aAt + offset, .sizes = {share, side}},
                                    {.address = bAt, .sizes = {side, side}},
                                    {.address = cAt + offset, .sizes = {share, side}}};
      orExit(program.loadInto(platform->driver(index), target));
      orExit(platform->driver(index).write(launch.block.base, launch.fillBlock(arguments)));
    }

    double began = sc_core::sc_time_stamp() / platform->period;
    for (uint32_t index = 0; index < devices; ++index)
      platform->driver(index).start(program.request());
    bool passed = true;
    for (uint32_t index = 0; index < devices; ++index)
      passed &= platform->driver(index).awaitInterrupt(uint64_t{rows} * side * side * 100);
    cycles = sc_core::sc_time_stamp() / platform->period - began;

    for (uint32_t index = 0; index < devices; ++index)
      passed &= platform->driver(index).result().status == sim::RunResult::Status::Passed;
    orExit(platform->driver().read(cAt, bytesOf(c)));
    return passed && c == expected;
  }

  const Target &target;
  const Launch &launch;
  uint32_t rows;
  const sim::Program &program;
  std::unique_ptr<systemc::Platform> platform;
  std::vector<float> a, b, expected;
  double cyclesAlone = 0;
};

} // namespace

int sc_main(int argc, char **argv) {
  uint32_t rows = 256;
  if (argc < 2 || argc > 3 || (argc == 3 && !llvm::to_integer(argv[2], rows, 10)) || rows == 0 ||
      rows > 65536 || rows % mostDevices) {
    llvm::errs() << "usage: sluice-split-matmul matmul_rows.mlir [ROWS]\n"
                    "ROWS is a multiple of 4, up to 65536\n";
    return 1;
  }
  const CompileOptions options{.target = orExit(loadTarget("base")), .entry = "matmul_rows"};
  const CompiledKernel kernel = orExit(CompiledKernel::compile(argv[1], options));

  Experiment experiment(kernel, rows);
  llvm::outs() << "devices    cycles  speedup  DRAM busy  cycles a burst waits  product\n";
  bool isRight = true;
  for (uint32_t devices = 1; devices <= mostDevices; devices *= 2)
    isRight &= experiment.run(devices);
  return isRight ? 0 : 2;
}
