#include "lowering/copypass/CopyPass.h"

#include "dialects/MemoryOps.h"
#include "lowering/copy/Copy.h"
#include "lowering/copypass/Export.h"
#include "lowering/import/Build.h"
#include "lowering/import/Import.h"
#include "lowering/import/Steps.h"
#include "lowering/model/ModelStage.h"
#include "lowering/plan/PlanStage.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace sluice {
namespace {

/// The name by which the filter knows an array: `arg2`, `@table`, or nothing for a temporary.
std::string nameOf(Value memref) {
  if (auto argument = dyn_cast<BlockArgument>(memref))
    return "arg" + std::to_string(argument.getArgNumber());
  auto handle = memref.getDefiningOp<memref::GetGlobalOp>();
  return handle ? ("@" + handle.getName()).str() : "";
}

/// Import would turn returned arrays into arguments. Those that are arguments already are taken
/// out of the return for the while, and their positions in it and among the arguments noted.
SmallVector<std::pair<unsigned, unsigned>> detachReturnedArguments(func::FuncOp function) {
  SmallVector<std::pair<unsigned, unsigned>> detached;
  Operation *exit = function.front().getTerminator();
  if (!isa<func::ReturnOp>(exit))
    return detached;
  for (auto [position, value] : llvm::enumerate(exit->getOperands()))
    if (auto argument = dyn_cast<BlockArgument>(value);
        argument && isa<MemRefType>(value.getType()))
      detached.emplace_back(position, argument.getArgNumber());
  for (auto [position, argument] : llvm::reverse(detached))
    exit->eraseOperand(position);
  importing::updateSignature(function);
  return detached;
}

class CopyPass : public PassWrapper<CopyPass, OperationPass<ModuleOp>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CopyPass)

  explicit CopyPass(std::function<const CompileOptions &()> base) : base(std::move(base)) {}
  CopyPass(const CopyPass &other) : PassWrapper(other), base(other.base) {}

  StringRef getArgument() const override { return "data-copy-generate"; }
  StringRef getDescription() const override {
    return "Tile loops and copy their data to a fast memory, in upstream ops";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<SluiceDialect, affine::AffineDialect, arith::ArithDialect, math::MathDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (fastSpace == slowSpace || capacity > UINT32_MAX / 1024) {
      emitError(module.getLoc(), "the fast memory needs a space of its own, of less than 4 GiB");
      return signalPassFailure();
    }
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
      if (!function.isExternal())
        rewrite(function);
  }

private:
  CompileOptions optionsFor(func::FuncOp function) {
    CompileOptions options = base();
    options.entry = function.getName();
    options.vectorizes = false;
    options.reservedBytes = 0;
    options.leastTransferBytes = leastBytes;
    if (capacity)
      options.target.scratchpad.bytes = options.scratchpadLimit = capacity * 1024;
    options.mayCopy = [this](Value memref) {
      Attribute space = cast<MemRefType>(memref.getType()).getMemorySpace();
      auto number = dyn_cast_if_present<IntegerAttr>(space);
      bool isSlow = space ? number && number.getInt() == slowSpace + userSpaceOffset : !slowSpace;
      return isSlow && (filter.empty() || filter == nameOf(memref));
    };
    return options;
  }

  static LogicalResult checkEligible(func::FuncOp function, ModuleOp module) {
    if (!SymbolTable::symbolKnownUseEmpty(function, module))
      return emitError(function.getLoc(), "its callers get a copy of its body, as the arrays that "
                                          "they pass may overlap");
    auto isDma = [](Operation *op) -> WalkResult {
      if (!isa<affine::AffineDmaStartOp, memref::DmaStartOp, TransferOp>(op))
        return success();
      return emitError(op->getLoc(), "it has DMA of its own");
    };
    return failure(function.walk(isDma).wasInterrupted());
  }

  /// Works on a copy of the module, which is only of use if this succeeds.
  LogicalResult generate(func::FuncOp original, ModuleOp scratch) {
    auto function = scratch.lookupSymbol<func::FuncOp>(original.getName());
    if (failed(checkEligible(function, scratch)))
      return failure();
    CompileOptions options = optionsFor(original);
    renumberSpaces(scratch, [](int64_t space) { return space + userSpaceOffset; });
    auto detached = detachReturnedArguments(function);
    FunctionType before = function.getFunctionType();
    if (failed(importProgram(scratch, options)))
      return failure();
    if (!llvm::equal(function.getArgumentTypes(), before.getInputs()))
      return emitError(function.getLoc(), "its signature would change; pass results as arguments, "
                                          "and use memrefs with plain or strided layouts");
    if (failed(runModel(scratch, options)) || failed(plan(scratch, options)) ||
        failed(generateCopies(scratch, options)))
      return failure();

    exportToUpstream(scratch, {fastSpace, tagSpace, usesDma});
    importing::Build build(function.front().getTerminator());
    Operation *exit = function.front().getTerminator();
    for (auto [position, argument] : detached)
      exit->insertOperands(position, function.getArgument(argument));
    for (auto [returned, type] : llvm::zip(exit->getOpOperands(), original.getResultTypes()))
      if (type.isIndex())
        returned.set(build.convert(returned.get(), type));
    importing::simplify(function);
    return checkInterface(function, original, scratch);
  }

  /// Import makes `index` and unsigned elements signless, which other code would notice.
  static LogicalResult checkInterface(func::FuncOp function, func::FuncOp original,
                                      ModuleOp scratch) {
    bool isSame =
        llvm::equal(function.front().getTerminator()->getOperandTypes(), original.getResultTypes());
    for (auto global : scratch.getOps<memref::GlobalOp>())
      if (auto old = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
              original, global.getSymNameAttr()))
        isSame &= old.getType() == global.getType() &&
                  (old.getInitialValueAttr() == global.getInitialValueAttr() ||
                   isa<DenseResourceElementsAttr>(old.getInitialValueAttr()));
    if (isSame)
      return success();
    return emitError(function.getLoc(), "its results or globals would change their types");
  }

  void rewrite(func::FuncOp function) {
    ModuleOp module = getOperation();
    OwningOpRef<ModuleOp> scratch = module.clone();
    std::optional<std::pair<Location, std::string>> reason;
    {
      ScopedDiagnosticHandler catchErrors(&getContext(), [&](Diagnostic &diagnostic) {
        bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
        if (isError && !reason)
          reason = {diagnostic.getLocation(), diagnostic.str()};
        return success(isError);
      });
      (void)generate(function, *scratch);
    }
    if (reason) {
      emitRemark(reason->first) << "'" << function.getName()
                                << "' is left alone: " << reason->second;
      return;
    }
    function.getBody().takeBody(scratch->lookupSymbol<func::FuncOp>(function.getName()).getBody());
    for (auto global : llvm::make_early_inc_range(scratch->getOps<memref::GlobalOp>()))
      if (!module.lookupSymbol(global.getName()))
        global->moveBefore(function);
  }

  std::function<const CompileOptions &()> base;
  Option<unsigned> slowSpace{*this, "slow-mem-space", llvm::cl::init(0),
                             llvm::cl::desc("The memory space whose arrays are copied")};
  Option<unsigned> fastSpace{*this, "fast-mem-space", llvm::cl::init(1),
                             llvm::cl::desc("The memory space of the buffers")};
  Option<unsigned> tagSpace{*this, "tag-mem-space", llvm::cl::init(0),
                            llvm::cl::desc("The memory space of DMA tags")};
  Option<uint64_t> capacity{*this, "fast-mem-capacity", llvm::cl::init(0),
                            llvm::cl::desc("KiB of fast memory; by default the scratchpad's")};
  Option<int64_t> leastBytes{
      *this, "min-dma-transfer", llvm::cl::init(0),
      llvm::cl::desc("Do not copy an array of which a nest touches fewer bytes")};
  Option<bool> usesDma{*this, "generate-dma", llvm::cl::init(true),
                       llvm::cl::desc("Copy by DMA, or else by point-wise loops")};
  Option<std::string> filter{*this, "memref",
                             llvm::cl::desc("Copy only this array, as in arg1 or @table")};
};

} // namespace

std::unique_ptr<Pass> createCopyPass(std::function<const CompileOptions &()> options) {
  return std::make_unique<CopyPass>(std::move(options));
}

} // namespace sluice
