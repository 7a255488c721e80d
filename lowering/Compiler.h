// The compiler from end to end. Its library is SluiceCompiler.
#pragma once

#include "lowering/Options.h"
#include "target/Launch.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

enum class EmitKind { Elf, Object, Assembly, Llvm, Mlir, Hex };

struct Compilation {
  std::string bytes;            ///< Of the kind that was asked for.
  std::string header;           ///< For an object: the C header that goes with it.
  uint32_t scratchpadBytes = 0; ///< In use, stack and launch block included.
  uint32_t codeBytes = 0;
  uint32_t stackBytes = 0;
  uint32_t workspaceBytes = 0; ///< Of DRAM, for the temporary arrays of static size.
  uint32_t tags = 0;
  Launch launch;
  std::string plan;             ///< The text of a plan file that gives this program.
  uint64_t estimatedCycles = 0; ///< By the cost model; 0 where the plan was given.
};

/// Runs every stage on a copy of `source`. Errors and remarks go to the context's diagnostic
/// handlers. The context needs the upstream dialects and their extensions in its registry.
mlir::FailureOr<Compilation> compile(mlir::ModuleOp source, const CompileOptions &options,
                                     EmitKind kind);

/// The same for a module that has been through every stage before emission.
mlir::FailureOr<Compilation> compileScheduled(mlir::ModuleOp scheduled,
                                              const CompileOptions &options, EmitKind kind);

} // namespace sluice
