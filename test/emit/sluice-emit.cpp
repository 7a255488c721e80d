// Prints the assembly of a module that is scheduled already, for the tests of emission alone.
#include "dialects/Dialect.h"
#include "lowering/Compiler.h"

#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

namespace cl = llvm::cl;

static cl::opt<std::string> input(cl::Positional, cl::Required);
static cl::opt<std::string> targetName("target", cl::init("base"));

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv);
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  registry.insert<sluice::SluiceDialect>();
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler diagnostics(sources, &context);

  auto module = mlir::parseSourceFile<mlir::ModuleOp>(input, sources, &context);
  if (!module)
    return 1;
  auto compiled = sluice::compileScheduled(
      *module, {llvm::ExitOnError()(sluice::loadTarget(targetName))}, sluice::EmitKind::Assembly);
  if (failed(compiled))
    return 1;
  llvm::outs() << compiled->bytes;
  return 0;
}
