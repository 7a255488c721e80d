#include "api/CompiledKernel.h"

#include "driver/Kernel.h"
#include "lowering/Compiler.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

namespace sluice {

llvm::Expected<CompiledKernel> CompiledKernel::compile(llvm::StringRef path,
                                                       const CompileOptions &options) {
  if (options.target.scratchpad.bytes == 0)
    return llvm::createStringError("error: the options have no target; see loadTarget");

  std::string messages;
  llvm::raw_string_ostream out(messages);
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler handler(sources, &context, out);
  auto kernel = driver::Kernel::load(path, options.entry, context);
  mlir::FailureOr<Compilation> compiled = mlir::failure();
  if (succeeded(kernel))
    compiled = sluice::compile(kernel->source(), options, EmitKind::Elf);
  if (failed(compiled))
    return llvm::createStringError(llvm::StringRef(messages).rtrim());

  auto program = sim::Program::fromBytes(llvm::arrayRefFromStringRef(compiled->bytes), path);
  if (!program)
    return program.takeError();
  CompiledKernel result{options.target,   compiled->bytes, std::move(*program),
                        compiled->launch, compiled->plan,  messages};
  for (auto [index, parameter] : llvm::enumerate(result.launch.signature.parameters)) {
    const driver::Port *port = index < kernel->arguments.size() ? &kernel->port(index) : nullptr;
    result.isPlainArray.push_back(parameter.isArray && parameter.strides.empty() &&
                                  !(port && (port->inScratchpad || port->tiling)));
  }
  return result;
}

} // namespace sluice
