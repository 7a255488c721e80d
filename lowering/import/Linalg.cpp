#include "lowering/import/Fusion.h"
#include "lowering/import/Steps.h"
#include "lowering/import/Views.h"
#include "source/Tensors.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace sluice::importing {

/// Notes which of a loop's values are tensors. Bufferization keeps only a loop's location.
static void markCarriedTensors(Operation *op) {
  bool isLoop = isa<scf::ForOp>(op) ||
                (isa<scf::WhileOp>(op) && llvm::equal(op->getOperandTypes(), op->getResultTypes()));
  auto areTensors = llvm::map_to_vector(op->getResultTypes(), llvm::IsaPred<TensorType>);
  if (isLoop && llvm::is_contained(areTensors, true))
    op->setLoc(
        Builder(op).getFusedLoc(op->getLoc(), Builder(op).getDenseBoolArrayAttr(areTensors)));
}

static void copyBack(OpOperand &next, Value carried) {
  Build build(next.getOwner());
  for (auto [dim, size] : llvm::enumerate(cast<MemRefType>(carried.getType()).getShape())) {
    if (!ShapedType::isDynamic(size))
      continue;
    build.getContext()->loadDialect<cf::ControlFlowDialect>();
    Value before = memref::DimOp::create(build, carried, dim);
    Value after = memref::DimOp::create(build, next.get(), dim);
    cf::AssertOp::create(build, build.compare(arith::CmpIPredicate::eq, before, after),
                         "a tensor that a loop carries must keep its shape");
  }
  memref::CopyOp::create(build, next.get(), carried);
  next.set(build.createOrFold<memref::CastOp>(next.get().getType(), carried));
}

/// A tensor that a loop cannot update in place is yielded as a fresh array that nothing else sees.
/// Copying it back lets the loop keep one array, as there is no allocator on the device.
static void copyBackCarriedTensors(Operation *loop) {
  auto mark = dyn_cast<FusedLocWith<DenseBoolArrayAttr>>(loop->getLoc());
  if (!mark)
    return;
  DenseBoolArrayAttr wereTensors = mark.getMetadata();
  loop->setLoc(mark.getLocations().front());
  if (!isa<scf::ForOp, scf::WhileOp>(loop))
    return;
  for (Region &region : loop->getRegions())
    for (auto [wasTensor, next, carried] :
         llvm::zip(wereTensors.asArrayRef(),
                   region.front().getTerminator()->getOpOperands().take_back(wereTensors.size()),
                   region.getArguments().take_back(wereTensors.size()))) {
      Operation *alloc = wasTensor ? rootOf(next.get()).getDefiningOp<memref::AllocOp>() : nullptr;
      if (alloc && loop->isAncestor(alloc))
        copyBack(next, carried);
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
