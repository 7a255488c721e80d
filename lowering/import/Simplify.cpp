// Upstream's canonicalizer is kept away from affine loops: it folds some of them wrongly.
#include "lowering/import/Build.h"
#include "lowering/import/Steps.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// The scalar that a load from a constant table gives, where that is known now.
TypedAttr foldTableLoad(memref::LoadOp load, SymbolTableCollection &symbols) {
  auto handle = load.getMemRef().getDefiningOp<memref::GetGlobalOp>();
  if (!handle)
    return {};
  auto global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(handle, handle.getNameAttr());
  auto table = dyn_cast_if_present<DenseElementsAttr>(global.getInitialValueAttr());
  if (!global.getConstant() || !table || table.getElementType() != load.getType() ||
      !load.getType().isSignlessIntOrIndexOrFloat())
    return {};
  if (table.isSplat())
    return table.getSplatValue<TypedAttr>();
  SmallVector<uint64_t> position;
  for (auto [index, size] : llvm::zip(load.getIndices(), table.getType().getShape())) {
    std::optional<int64_t> constant = getConstantIntValue(index);
    if (!constant || *constant < 0 || *constant >= size)
      return {};
    position.push_back(*constant);
  }
  return cast<TypedAttr>(table.getValues<Attribute>()[position]);
}

void fold(Operation *op, SymbolTableCollection &symbols) {
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    if (TypedAttr value = foldTableLoad(load, symbols)) {
      Build build(op);
      replaceOp(op, arith::ConstantOp::create(build, value)->getResults());
    }
    return;
  }
  auto isConstant = [](Value value) { return matchPattern(value, m_Constant()); };
  bool mayFold =
      isa_and_present<arith::ArithDialect>(op->getDialect())
          ? !isa<arith::ConstantOp>(op)
          : isa<affine::AffineApplyOp>(op) && llvm::all_of(op->getOperands(), isConstant);
  if (!mayFold)
    return;
  // A fold to poison, as of a division by zero, is left to run time: it may never be reached.
  SmallVector<OpFoldResult> folded;
  auto isPoison = [](OpFoldResult result) {
    auto attribute = dyn_cast<Attribute>(result);
    return attribute && !isa<TypedAttr>(attribute);
  };
  if (failed(op->fold(folded)) || folded.empty() || llvm::any_of(folded, isPoison))
    return;
  Build build(op);
  replaceOp(op, llvm::map_to_vector(folded, [&](OpFoldResult result) -> Value {
              if (auto value = dyn_cast<Value>(result))
                return value;
              return arith::ConstantOp::create(build, cast<TypedAttr>(cast<Attribute>(result)));
            }));
}

bool isNeverRead(Operation *op) {
  return isa<memref::AllocOp, memref::AllocaOp>(op) && !op->use_empty() &&
         llvm::all_of(op->getUsers(), llvm::IsaPred<memref::StoreOp, affine::AffineStoreOp>);
}

void eraseDeadOps(func::FuncOp function) {
  for (bool again = true; std::exchange(again, false);)
    function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (isNeverRead(op)) {
        for (Operation *store : llvm::make_early_inc_range(op->getUsers()))
          store->erase();
        again = true;
      }
      if (isOpTriviallyDead(op))
        op->erase();
    });
}

} // namespace

void simplify(func::FuncOp function) {
  SymbolTableCollection symbols;
  function.walk([&](Operation *op) { fold(op, symbols); });
  eraseDeadOps(function);

  SmallVector<Operation *> constants;
  function.walk([&](arith::ConstantOp constant) { constants.push_back(constant); });
  for (Operation *constant : llvm::reverse(constants))
    if (constant != &function.front().front())
      constant->moveBefore(&function.front().front());
  IRRewriter rewriter(function.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
}

} // namespace sluice::importing
