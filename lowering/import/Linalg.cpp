#include "lowering/import/Fusion.h"
#include "lowering/import/Steps.h"
#include "lowering/import/Tensors.h"
#include "lowering/import/Views.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace sluice::importing {

/// On a loop during bufferization: for each carried value, whether it was a tensor of fixed shape.
static constexpr StringLiteral carriedTensorsAttrName = "sluice.carried_tensors";

static void markCarriedTensors(scf::ForOp loop) {
  auto isFixedTensor = [](Type type) {
    return isa<RankedTensorType>(type) && cast<ShapedType>(type).hasStaticShape();
  };
  loop->setAttr(carriedTensorsAttrName, Builder(loop).getDenseBoolArrayAttr(llvm::map_to_vector(
                                            loop.getResultTypes(), isFixedTensor)));
}

/// A tensor that a loop cannot update in place is yielded as a fresh array that nothing else sees.
/// Copying it back lets the loop keep one array, as there is no allocator on the device.
static void copyBackCarriedTensors(scf::ForOp loop) {
  auto wereTensors = cast_if_present<DenseBoolArrayAttr>(loop->removeAttr(carriedTensorsAttrName));
  if (!wereTensors)
    return;
  Operation *yield = loop.getBody()->getTerminator();
  auto isMadeInside = [&](Value origin) {
    auto alloc = rootOf(origin).getDefiningOp<memref::AllocOp>();
    return alloc && loop->isAncestor(alloc);
  };
  for (auto [wasTensor, next, carried] :
       llvm::zip(wereTensors.asArrayRef(), yield->getOpOperands(), loop.getRegionIterArgs()))
    if (wasTensor && isMadeInside(next.get())) {
      Build build(yield);
      memref::CopyOp::create(build, next.get(), carried);
      next.set(carried);
    }
}

static LogicalResult lowerTensors(func::FuncOp function) {
  auto module = function->getParentOfType<ModuleOp>();
  if (failed(lowerToLinalg(module)))
    return failure();
  fuseTensorOps(function);
  function.walk(markCarriedTensors);
  if (failed(bufferize(module)))
    return failure();
  function.removeArgAttrsAttr();
  function.walk(copyBackCarriedTensors);
  return success();
}

LogicalResult lowerTensorsAndLinalg(func::FuncOp function) {
  bool hasChanged = hasTensors(function);
  if (hasChanged && failed(lowerTensors(function)))
    return failure();
  IRRewriter rewriter(function.getContext());
  function.walk([&](linalg::LinalgOp op) {
    rewriter.setInsertionPoint(op);
    if (op.hasPureBufferSemantics() && succeeded(linalg::linalgOpToLoops(rewriter, op)))
      op.erase();
  });
  if (hasChanged)
    lowerToScf(function);
  return success();
}

} // namespace sluice::importing
