#include "source/Tensors.h"

#include "source/Source.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace sluice {
namespace {

bool touchesTensors(Operation *op) {
  auto isTensor = llvm::IsaPred<TensorType>;
  if (auto function = dyn_cast<func::FuncOp>(op))
    return llvm::any_of(function.getArgumentTypes(), isTensor);
  return llvm::any_of(op->getOperandTypes(), isTensor) ||
         llvm::any_of(op->getResultTypes(), isTensor);
}

bool hasTensorOpsOf(StringRef dialect, Operation *root) {
  auto find = [&](Operation *op) {
    bool found = op->getName().getDialectNamespace() == dialect && touchesTensors(op);
    return found ? WalkResult::interrupt() : WalkResult::advance();
  };
  return root->walk(find).wasInterrupted();
}

/// Upstream's conversions assume plain tensors without checking.
LogicalResult checkTensor(Value value) {
  auto type = dyn_cast<TensorType>(value.getType());
  if (!type)
    return success();
  auto refuse = [&] { return emitError(value.getLoc()) << type << " is not supported; "; };
  if (!type.hasRank())
    return refuse() << "give it a rank, as mlir-opt --tosa-infer-shapes does";
  if (cast<RankedTensorType>(type).getEncoding())
    return refuse() << "use a dense tensor, with no encoding";
  if (!type.getElementType().isIntOrIndexOrFloat())
    return refuse() << "use plain integers or floats as elements";
  return success();
}

LogicalResult checkTensors(ModuleOp module) {
  auto check = [](Block *block) -> WalkResult {
    auto isPlain = [](Value value) { return succeeded(checkTensor(value)); };
    return success(llvm::all_of(block->getArguments(), isPlain) &&
                   llvm::all_of(*block, [&](Operation &op) {
                     return llvm::all_of(op.getResults(), isPlain);
                   }));
  };
  return failure(module->walk<WalkOrder::PreOrder>(check).wasInterrupted());
}

LogicalResult lowerTosa(ModuleOp module) {
  PassManager passes(module.getContext());
  passes.addPass(createTosaToSCFPass());
  passes.addNestedPass<func::FuncOp>(tosa::createTosaOptionalDecompositionsPass());
  passes.addNestedPass<func::FuncOp>(tosa::createTosaToLinalgNamed());
  passes.addNestedPass<func::FuncOp>(tosa::createTosaToLinalg());
  passes.addPass(createTosaToArithPass({.includeApplyRescale = true}));
  passes.addPass(createTosaToTensorPass());
  if (failed(passes.run(module)))
    return failure();
  module.walk([](tosa::ConstShapeOp shape) {
    if (shape->use_empty())
      shape.erase();
  });
  return success();
}

LogicalResult decompose(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  if (auto pack = dyn_cast<linalg::PackOp>(op))
    return linalg::lowerPack(rewriter, pack, /*lowerPadLikeWithInsertSlice=*/false);
  if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
    return linalg::lowerUnPack(rewriter, unpack, /*lowerUnpadLikeWithExtractSlice=*/false);
  FailureOr<SmallVector<Value>> results = cast<linalg::SoftmaxOp>(op).decomposeOperation(rewriter);
  if (succeeded(results))
    rewriter.replaceOp(op, *results);
  return results;
}

/// Upstream reports an op that it cannot bufferize without naming a remedy.
LogicalResult checkBufferizable(ModuleOp module) {
  bufferization::OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  auto check = [&](Operation *op) -> WalkResult {
    if (!touchesTensors(op) || options.dynCastBufferizableOp(op) || isOpTriviallyDead(op) ||
        op->hasTrait<OpTrait::IsTerminator>() || isa<UnrealizedConversionCastOp>(op))
      return WalkResult::advance();
    return emitError(op->getLoc())
           << "'" << op->getName() << "' is not supported on these tensors; express it in linalg";
  };
  return failure(module.walk(check).wasInterrupted());
}

} // namespace

bool hasTensors(Operation *root) {
  auto find = [](Operation *op) {
    return touchesTensors(op) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return root->walk(find).wasInterrupted();
}

LogicalResult lowerToLinalg(ModuleOp module) {
  for (StringRef dialect : {"affine", "arith", "linalg", "math", "tensor"})
    module.getContext()->getOrLoadDialect(dialect);
  if (failed(checkTensors(module)) || (hasTensorOpsOf("tosa", module) && failed(lowerTosa(module))))
    return failure();

  IRRewriter rewriter(module.getContext());
  WalkResult decomposed = module.walk([&](Operation *op) -> WalkResult {
    if (!isa<linalg::PackOp, linalg::UnPackOp, linalg::SoftmaxOp>(op) || !touchesTensors(op) ||
        succeeded(decompose(rewriter, op)))
      return WalkResult::advance();
    return emitError(op->getLoc()) << "'" << op->getName() << "' needs static shapes and tiles";
  });
  if (decomposed.wasInterrupted())
    return failure();

  PassManager passes(module.getContext());
  // Affine loops cannot be bufferized while they carry tensors.
  if (hasTensorOpsOf("affine", module))
    passes.addPass(createLowerAffinePass());
  passes.addPass(createConvertElementwiseToLinalgPass());
  return passes.run(module);
}

LogicalResult bufferize(ModuleOp module) {
  if (failed(checkBufferizable(module)))
    return failure();
  for (auto function : module.getOps<func::FuncOp>())
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
      if (isa<TensorType>(type))
        function.setArgAttr(index, "bufferization.writable", Builder(module).getBoolAttr(false));

  PassManager passes(module.getContext());
  passes.addPass(bufferization::createOneShotBufferizePass(
      {.allowReturnAllocsFromLoops = true,
       .allowUnknownOps = true,
       .bufferizeFunctionBoundaries = true,
       .functionBoundaryTypeConversion = bufferization::LayoutMapOption::IdentityLayoutMap}));
  passes.addPass(createConvertBufferizationToMemRefPass());
  if (failed(passes.run(module)))
    return failure();

  // TOSA's unsigned tensors meet signless ones through casts, which upstream leaves on tensors.
  module.walk([](bufferization::ToBufferOp buffer) {
    auto cast = buffer.getTensor().getDefiningOp<UnrealizedConversionCastOp>();
    auto source = cast ? cast.getOperand(0).getDefiningOp<bufferization::ToTensorOp>() : nullptr;
    if (!source)
      return;
    OpBuilder builder(buffer);
    auto from = llvm::cast<MemRefType>(source.getBuffer().getType());
    Type element = getElementTypeOrSelf(buffer.getType());
    Value view = UnrealizedConversionCastOp::create(builder, cast.getLoc(), from.clone(element),
                                                    source.getBuffer())
                     .getResult(0);
    buffer.replaceAllUsesWith(
        builder.createOrFold<memref::CastOp>(cast.getLoc(), buffer.getType(), view));
    buffer.erase();
    if (cast->use_empty())
      cast.erase();
    if (source->use_empty())
      source.erase();
  });
  return success();
}

} // namespace sluice
