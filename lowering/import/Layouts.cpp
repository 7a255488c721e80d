#include "lowering/import/Steps.h"
#include "lowering/import/Views.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// The greatest, or least, value of a layout expression where each dimension runs from 0 to itself.
AffineExpr extreme(AffineExpr expr, bool greatest) {
  AffineExpr zero = getAffineConstantExpr(0, expr.getContext());
  if (isa<AffineDimExpr>(expr))
    return greatest ? expr : zero;
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary || expr.isSymbolicOrConstant())
    return expr;
  AffineExpr left = binary.getLHS(), right = binary.getRHS();
  if (expr.getKind() == AffineExprKind::Mod)
    return greatest ? right - 1 : zero;
  auto factor = dyn_cast<AffineConstantExpr>(right);
  bool flips = expr.getKind() == AffineExprKind::Mul && factor && factor.getValue() < 0;
  return getAffineBinaryOpExpr(expr.getKind(), extreme(left, greatest != flips),
                               extreme(right, greatest));
}

/// The sizes of the storage, from the last valid subscripts and the layout's symbols.
AffineMap storageSizes(MemRefType type) {
  AffineMap layout = type.getLayout().getAffineMap();
  SmallVector<AffineExpr> lastSubscripts, sizes;
  for (auto [dim, size] : llvm::enumerate(type.getShape()))
    lastSubscripts.push_back(ShapedType::isDynamic(size)
                                 ? getAffineDimExpr(dim, type.getContext()) - 1
                                 : getAffineConstantExpr(size - 1, type.getContext()));
  for (AffineExpr result : layout.getResults())
    sizes.push_back(extreme(result, /*greatest=*/true).replaceDims(lastSubscripts) + 1);
  return AffineMap::get(layout.getNumDims(), layout.getNumSymbols(), sizes, type.getContext());
}

MemRefType storageType(MemRefType type) {
  auto shape = llvm::map_to_vector(storageSizes(type).getResults(), [](AffineExpr size) {
    auto constant = dyn_cast<AffineConstantExpr>(size);
    return constant ? std::max<int64_t>(constant.getValue(), 0) : ShapedType::kDynamic;
  });
  return MemRefType::get(shape, type.getElementType(), AffineMap(), type.getMemorySpace());
}

LogicalResult applyLayout(Value root, ValueRange symbols) {
  AffineMap layout = cast<MemRefType>(root.getType()).getLayout().getAffineMap();
  MemRefType storage = storageType(cast<MemRefType>(root.getType()));
  // Changing the subscripts moves operands, so uses are found again by their position.
  for (Operation *user : SetVector<Operation *>(root.user_begin(), root.user_end())) {
    Build build(user);
    if (auto dim = dyn_cast<memref::DimOp>(user)) {
      std::optional<unsigned> kept =
          layout.getResultPosition(build.getAffineDimExpr(*dim.getConstantIndex()));
      if (!kept)
        return emitError(dim.getLoc(), "the layout map hides this size of the argument; pass the "
                                       "size as an argument of its own");
      dim.getIndexMutable().set(build.index(static_cast<int64_t>(*kept)));
      continue;
    }
    if (user->getName().getDialectNamespace() != "memref")
      return emitError(user->getLoc(), "this op needs an array with the default layout");
    for (unsigned position = user->getNumOperands(); position-- > 0;)
      if (OpOperand &memref = user->getOpOperand(position); memref.get() == root) {
        Values operands = subscriptsOf(memref);
        llvm::append_range(operands, symbols);
        redirect(memref, root, build.apply(layout, operands));
      }
  }
  root.setType(storage);
  return success();
}

template <typename Alloc>
LogicalResult foldLayoutOf(Alloc alloc) {
  MemRefType type = alloc.getType();
  if (type.getLayout().isIdentity())
    return success();
  Build build(alloc);
  Values operands = sizesOf(build, alloc), symbols = alloc.getSymbolOperands(), dynamicSizes;
  operands.append(symbols);
  for (auto [size, value] :
       llvm::zip(storageType(type).getShape(), build.apply(storageSizes(type), operands)))
    if (ShapedType::isDynamic(size))
      dynamicSizes.push_back(value);
  alloc.getDynamicSizesMutable().assign(dynamicSizes);
  alloc.getSymbolOperandsMutable().clear();
  return applyLayout(alloc, symbols);
}

} // namespace

LogicalResult foldLayouts(func::FuncOp function) {
  for (Value argument : function.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type || type.isStrided())
      continue;
    if (type.getLayout().getAffineMap().getNumSymbols())
      return emitError(argument.getLoc(), "nothing gives the symbols of this argument's layout "
                                          "map a value; use constants or a strided layout");
    if (failed(applyLayout(argument, {})))
      return failure();
  }
  updateSignature(function);
  WalkResult walk = function.walk([](Operation *op) -> WalkResult {
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      return foldLayoutOf(alloc);
    auto alloca = dyn_cast<memref::AllocaOp>(op);
    return alloca ? foldLayoutOf(alloca) : success();
  });
  return failure(walk.wasInterrupted());
}

} // namespace sluice::importing
