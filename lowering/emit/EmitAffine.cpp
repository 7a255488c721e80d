#include "lowering/emit/Structure.h"

#include "lowering/FoldAffine.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::affine;

namespace sluice::emit {
namespace {

/// The divisor is positive.
IndexForm divide(Emitter &e, AffineExprKind kind, const IndexForm &lhs, const IndexForm &rhs) {
  llvm::IRBuilder<> &ir = e.ir;
  llvm::Value *dividend = e.indices.materialize(lhs), *divisor = e.indices.materialize(rhs);
  int32_t constant = rhs.asConstant().value_or(0);
  if (kind == AffineExprKind::Mod) {
    if (llvm::isPowerOf2_32(constant))
      return e.indices.opaque(ir.CreateAnd(dividend, constant - 1));
    llvm::Value *remainder = ir.CreateSRem(dividend, divisor);
    llvm::Value *correction = ir.CreateAnd(ir.CreateAShr(remainder, 31), divisor);
    return e.indices.opaque(ir.CreateAdd(remainder, correction));
  }
  if (!llvm::isPowerOf2_32(constant))
    return e.indices.opaque(emitRoundedDivision(
        e, dividend, divisor, kind == AffineExprKind::CeilDiv ? Rounding::Up : Rounding::Down));
  llvm::Value *quotient = ir.CreateAShr(dividend, llvm::Log2_32(constant));
  if (kind == AffineExprKind::CeilDiv) {
    llvm::Value *isInexact = ir.CreateIsNotNull(ir.CreateAnd(dividend, constant - 1));
    quotient = ir.CreateAdd(quotient, ir.CreateZExt(isInexact, ir.getInt32Ty()));
  }
  return e.indices.opaque(quotient);
}

IndexForm evaluate(Emitter &e, AffineExpr expr, ValueRange operands, unsigned dimensions) {
  auto combine = [&](AffineExprKind kind, const IndexForm &lhs, const IndexForm &rhs) {
    if (kind == AffineExprKind::Add)
      return lhs + rhs;
    return kind == AffineExprKind::Mul ? e.indices.multiply(lhs, rhs) : divide(e, kind, lhs, rhs);
  };
  return foldAffine<IndexForm>(
      expr, dimensions, [](int64_t number) { return number; },
      [&](unsigned at) { return e.form(operands[at]); }, combine);
}

SmallVector<IndexForm, 4> evaluate(Emitter &e, AffineMap map, ValueRange operands) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return evaluate(e, expr, operands, map.getNumDims());
  });
}

IndexForm extreme(Emitter &e, llvm::Intrinsic::ID pick, AffineMap map, ValueRange operands) {
  SmallVector<IndexForm, 4> candidates = evaluate(e, map, operands);
  IndexForm best = candidates.front();
  for (const IndexForm &candidate : llvm::drop_begin(candidates)) {
    llvm::Value *held = e.indices.materialize(best);
    best =
        e.indices.opaque(e.ir.CreateBinaryIntrinsic(pick, held, e.indices.materialize(candidate)));
  }
  return best;
}

llvm::Value *contains(Emitter &e, IntegerSet set, ValueRange operands) {
  llvm::Value *all = e.ir.getTrue();
  for (auto [expr, isEquality] : llvm::zip(set.getConstraints(), set.getEqFlags())) {
    llvm::Value *value = e.indices.materialize(evaluate(e, expr, operands, set.getNumDims()));
    all = e.ir.CreateAnd(isEquality ? e.ir.CreateIsNull(value) : e.ir.CreateIsNotNeg(value), all);
  }
  return all;
}

} // namespace

bool emitAffineOp(Emitter &e, Operation *op) {
  using llvm::Intrinsic::smax, llvm::Intrinsic::smin;
  bool isKnown = true;
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](AffineApplyOp apply) {
        e.bind(apply, evaluate(e, apply.getMap(), apply.getOperands()).front());
      })
      .Case(
          [&](AffineMinOp min) { e.bind(min, extreme(e, smin, min.getMap(), min.getOperands())); })
      .Case(
          [&](AffineMaxOp max) { e.bind(max, extreme(e, smax, max.getMap(), max.getOperands())); })
      .Case([&](AffineLoadOp load) {
        emitLoad(e, load, load.getMemRef(), evaluate(e, load.getMap(), load.getIndices()));
      })
      .Case([&](AffineStoreOp store) {
        emitStore(e, op, store.getValue(), store.getMemRef(),
                  evaluate(e, store.getMap(), store.getIndices()));
      })
      .Case([&](AffineForOp loop) {
        IndexForm first = extreme(e, smax, loop.getLowerBoundMap(), loop.getLowerBoundOperands());
        IndexForm end = extreme(e, smin, loop.getUpperBoundMap(), loop.getUpperBoundOperands());
        emitLoopOp(e, op, first, end, std::min<int64_t>(loop.getStepAsInt(), INT32_MAX),
                   loop.getInits());
      })
      .Case([&](AffineIfOp branch) {
        emitIfOp(e, op, contains(e, branch.getIntegerSet(), branch.getOperands()));
      })
      .Default([&](Operation *) { isKnown = false; });
  return isKnown;
}

} // namespace sluice::emit
