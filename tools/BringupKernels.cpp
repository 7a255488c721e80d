#include "tools/BringupKernels.h"

#include "driver/Files.h"
#include "sim/bringup/Kernel.h"

#include "llvm/Support/FileUtilities.h"

using namespace llvm;

namespace sluice::tools {
namespace {

const struct {
  const char *name;
  unsigned needs;
  const char *source;
} kernels[] = {{"filter", bringup::Engine, R"(
func.func @filter(%x: memref<1515xi16>, %h: memref<16xi16>, %y: memref<1500xi32>) {
  affine.for %i = 0 to 1500 {
    affine.for %k = 0 to 16 {
      %a = affine.load %x[%i + %k] : memref<1515xi16>
      %b = affine.load %h[%k] : memref<16xi16>
      %wideA = arith.extsi %a : i16 to i32
      %wideB = arith.extsi %b : i16 to i32
      %product = arith.muli %wideA, %wideB : i32
      %old = affine.load %y[%i] : memref<1500xi32>
      %new = arith.addi %old, %product : i32
      affine.store %new, %y[%i] : memref<1500xi32>
    }
  }
  return
})"},
               {"transpose", bringup::Engine, R"(
func.func @transpose(%a: memref<75x101xi8>, %b: memref<101x75xi8>) {
  affine.for %i = 0 to 75 {
    affine.for %j = 0 to 101 {
      %x = affine.load %a[%i, %j] : memref<75x101xi8>
      affine.store %x, %b[%j, %i] : memref<101x75xi8>
    }
  }
  return
})"},
               {"matmul", bringup::Engine | bringup::Floats, R"(
func.func @matmul(%a: memref<30x37xf32>, %b: memref<37x44xf32>, %c: memref<30x44xf32>) {
  affine.for %i = 0 to 30 {
    affine.for %j = 0 to 44 {
      affine.for %k = 0 to 37 {
        %x = affine.load %a[%i, %k] : memref<30x37xf32>
        %y = affine.load %b[%k, %j] : memref<37x44xf32>
        %old = affine.load %c[%i, %j] : memref<30x44xf32>
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        affine.store %new, %c[%i, %j] : memref<30x44xf32>
      }
    }
  }
  return
})"}};

/// Notes what the driver loads, and which of the things that it reads back have changed.
class Recorder final : public sim::Device {
public:
  Recorder(std::unique_ptr<sim::Device> device, const Target &target, bringup::KernelRun &record)
      : device(std::move(device)), target(target), record(record) {}

  Error write(uint32_t address, ArrayRef<uint8_t> bytes) override {
    written.push_back({address, uint32_t(bytes.size()), bytes.vec()});
    // The driver begins by filling the scratchpad with noise, which no kernel may rely on.
    if (address != target.scratchpad.base || bytes.size() != target.scratchpad.bytes)
      record.writes.push_back(written.back());
    return device->write(address, bytes);
  }

  sim::RunResult run(const sim::RunRequest &request) override {
    record.entry = request.entry;
    record.tohost = request.tohost;
    written = bringup::flatten(written);
    return device->run(request);
  }

  Error read(uint32_t address, MutableArrayRef<uint8_t> bytes) override {
    if (Error error = device->read(address, bytes))
      return error;
    auto holdsThem = [&](const bringup::Segment &segment) {
      return MemoryRegion{segment.address, segment.memoryBytes}.contains(address, bytes.size()) &&
             std::equal(bytes.begin(), bytes.end(), &segment.bytes[address - segment.address]);
    };
    uint32_t skip = address == record.tohost ? 4 : 0;
    if (none_of(written, holdsThem))
      record.outputs.push_back({address + skip, uint32_t(bytes.size() - skip)});
    return Error::success();
  }

private:
  std::unique_ptr<sim::Device> device;
  const Target &target;
  bringup::KernelRun &record;
  std::vector<bringup::Segment> written;
};

} // namespace

Expected<bringup::Test> makeKernelTest(driver::Job job, mlir::MLIRContext &context) {
  const Target &target = job.compile.target;
  bringup::KernelRun record;
  job.run = {.device = {.model = sim::DeviceOptions::Model::Iss}, .timeout = job.run.timeout};
  job.run.intercept = [&](std::unique_ptr<sim::Device> device) {
    return std::make_unique<Recorder>(std::move(device), target, record);
  };
  auto outcome = driver::checkJob(job, context);
  if (failed(outcome))
    return createStringError("");
  if (!outcome->problems.empty())
    return createStringError(job.path + ": error: on the simulator, " + outcome->problems.front());
  return bringup::checkKernel(target, record);
}

void addKernelTests(bringup::Suite &suite, mlir::MLIRContext &context) {
  for (const auto &kernel : kernels) {
    std::string name = std::string("kernels/") + kernel.name;
    suite.add({bringup::Stage::Kernels, name, [&, name]() -> Expected<bringup::Test> {
                 if (std::string why = suite.lacking(kernel.needs); !why.empty())
                   return bringup::Test{why};
                 SmallString<128> path;
                 if (std::error_code code = sys::fs::createTemporaryFile(kernel.name, "mlir", path))
                   return errorCodeToError(code);
                 FileRemover remover(path);
                 if (Error error = driver::writeFiles({{path.c_str(), kernel.source}}))
                   return error;
                 driver::Job job{.path = path.c_str(), .seed = suite.seedOf(name)};
                 job.compile.target = suite.target;
                 return makeKernelTest(job, context);
               }});
  }
}

} // namespace sluice::tools
