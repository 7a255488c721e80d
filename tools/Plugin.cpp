// The dialect and the stages as a plugin for upstream's mlir-opt.
#include "dialects/Dialect.h"
#include "lowering/Pipeline.h"
#include "tools/FloatModes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace sluice;
namespace cl = llvm::cl;

namespace {

struct PipelineOptions : PassPipelineOptions<PipelineOptions> {
  Option<std::string> target{*this, "target", cl::init("base")};
  Option<std::string> entry{*this, "entry"};
  Option<uint32_t> scratchpad{*this, "scratchpad"};
  Option<FloatMode> floatMode{*this, "fp", cl::init(FloatMode::Contract), tools::floatModes()};
};

void registerStages(const Twine &name, StringRef summary, ArrayRef<Stage> chosen) {
  auto build = [chosen](OpPassManager &passes, StringRef text,
                        function_ref<LogicalResult(const Twine &)> refuse) {
    PipelineOptions given;
    if (failed(given.parseFromString(text)))
      return failure();
    llvm::Expected<Target> target = loadTarget(given.target);
    if (!target)
      return refuse(toString(target.takeError()));
    CompileOptions options{*target, given.entry, given.floatMode, given.scratchpad};
    for (const Stage &stage : chosen)
      passes.addPass(createStagePass(stage, [options]() -> auto & { return options; }));
    return success();
  };
  // The registry keeps only a reference to a name.
  static llvm::StringSet<> names;
  registerPassPipeline(names.insert(name.str()).first->getKey(), summary, build,
                       [](auto visit) { visit(PipelineOptions()); });
}

void registerPipelines() {
  registerStages("sluice", "Every stage before emission", stages());
  for (const Stage &stage : stages())
    registerStages("sluice-" + stage.name, stage.summary, stage);
}

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Sluice", SLUICE_VERSION, registerPipelines};
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Sluice", SLUICE_VERSION,
          [](DialectRegistry *registry) { registry->insert<SluiceDialect>(); }};
}
