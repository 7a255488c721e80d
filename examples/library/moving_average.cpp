// Compiles a filter, steps into it and runs it on the RTL: `sluice-moving-average fir.mlir`.
#include "api/Machine.h"

#include <numeric>

using namespace sluice;

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: sluice-moving-average fir.mlir\n";
    return 1;
  }
  const llvm::ExitOnError orExit;
  auto kernel = orExit(CompiledKernel::compile(argv[1], {.target = orExit(loadTarget("base"))}));
  auto machine = orExit(Machine::load(kernel));

  std::vector<float> ramp(1003);
  std::iota(ramp.begin(), ramp.end(), 0.0F);
  orExit(machine->setArray(0, ramp));
  orExit(machine->setArray(1, std::vector<float>(4, 0.25F)));
  orExit(machine->setArray(2, std::vector<float>(1000)));

  orExit(machine->step(100));
  llvm::outs() << "after " << machine->counters().instructions
               << " instructions: " << kernel.program.sourceLine(machine->pc()).value_or("no line")
               << "\n";

  sim::RunResult result = orExit(machine->run());
  if (result.status != sim::RunResult::Status::Passed) {
    llvm::errs() << result.fault << "\n";
    return 2;
  }
  std::vector<float> averages = orExit(machine->getArray<float>(2));
  llvm::outs() << "the last average is " << averages.back() << ", after "
               << machine->counters().cycles << " cycles\n";
}
