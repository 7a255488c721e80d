#include "lowering/Pipeline.h"

#include "dialects/Dialect.h"

using namespace mlir;

namespace sluice {
namespace {

class StagePass : public OperationPass<ModuleOp> {
public:
  StagePass(const Stage &stage, std::function<const CompileOptions &()> options)
      : OperationPass(TypeID::getFromOpaquePointer(&stage)), stage(stage),
        options(std::move(options)) {}

  StringRef getName() const override { return stage.name; }
  StringRef getArgument() const override { return stage.name; }
  StringRef getDescription() const override { return stage.summary; }
  std::unique_ptr<Pass> clonePass() const override { return createStagePass(stage, options); }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<SluiceDialect>();
  }

  void runOnOperation() override {
    for (StringRef dialect : {"affine", "arith", "cf", "func", "llvm", "math", "memref", "scf"})
      getContext().getOrLoadDialect(dialect);
    if (failed(stage.run(getOperation(), options())))
      signalPassFailure();
  }

private:
  const Stage &stage;
  std::function<const CompileOptions &()> options;
};

} // namespace

std::unique_ptr<Pass> createStagePass(const Stage &stage,
                                      std::function<const CompileOptions &()> options) {
  return std::make_unique<StagePass>(stage, std::move(options));
}

} // namespace sluice
