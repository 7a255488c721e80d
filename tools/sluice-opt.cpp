// mlir-opt with the sluice dialect and one pass for each stage.
#include "dialects/Dialect.h"
#include "lowering/Pipeline.h"
#include "lowering/copypass/CopyPass.h"
#include "tools/FloatModes.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace sluice;
namespace cl = llvm::cl;

static cl::opt<std::string> targetName("target", cl::init("base"),
                                       cl::desc("base, tiny, wide or a target description"));
static cl::opt<std::string> entry("entry", cl::desc("The function to compile"));
static cl::opt<uint32_t> scratchpad("scratchpad", cl::desc("Bytes of scratchpad to use at most"));
static cl::opt<FloatMode> floatMode("fp", cl::init(FloatMode::Contract),
                                    cl::desc("What floats may do"), tools::floatModes());

static const CompileOptions &optionsFromFlags() {
  static const Target target = llvm::ExitOnError()(loadTarget(targetName));
  static const CompileOptions options{target, entry, floatMode, scratchpad};
  return options;
}

int main(int argc, char **argv) {
  mlir::registerAllPasses();
  for (const Stage &stage : stages())
    mlir::registerPass([&stage] { return createStagePass(stage, optionsFromFlags); });
  mlir::registerPass([] { return createCopyPass(optionsFromFlags); });

  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  registry.insert<SluiceDialect>();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "Sluice's passes\n", registry));
}
