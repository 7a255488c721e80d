#include "lowering/import/Steps.h"
#include "lowering/import/Tensors.h"
#include "lowering/import/Views.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace sluice {

LogicalResult lowerTensorsAndLinalg(func::FuncOp function) {
  auto module = function->getParentOfType<ModuleOp>();
  if (hasTensors(function)) {
    if (failed(lowerToLinalg(module)) || failed(bufferize(module)))
      return failure();
    lowerToScf(function);
  }
  IRRewriter rewriter(function.getContext());
  function.walk([&](linalg::LinalgOp op) {
    rewriter.setInsertionPoint(op);
    if (op.hasPureBufferSemantics() && succeeded(linalg::linalgOpToLoops(rewriter, op)))
      op.erase();
  });
  return success();
}

} // namespace sluice
