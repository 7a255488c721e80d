// The compiler, for a program that embeds it. docs/library.md is the manual.
#pragma once

#include "lowering/Options.h"
#include "sim/Program.h"
#include "target/Launch.h"

namespace sluice {

struct CompiledKernel {
  /// Compiles an MLIR file. An error reads `file:line:column: error: cause`.
  static llvm::Expected<CompiledKernel> compile(llvm::StringRef path,
                                                const CompileOptions &options);

  Target target;
  std::string elf;
  sim::Program program;
  Launch launch;
  std::string plan, remarks;
  /// For each parameter: whether it is an array that is dense, row-major and in DRAM.
  std::vector<bool> isPlainArray;
};

} // namespace sluice
