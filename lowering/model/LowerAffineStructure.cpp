#include "lowering/model/Regions.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;

namespace sluice {
namespace {

SmallVector<Value> applyEach(OpBuilder &builder, Location at, AffineMap map, ValueRange operands) {
  SmallVector<Value> results;
  for (unsigned index = 0; index < map.getNumResults(); ++index) {
    AffineMap one = map.getSubMap({index});
    if (auto dimension = dyn_cast<AffineDimExpr>(one.getResult(0))) {
      results.push_back(operands[dimension.getPosition()]);
      continue;
    }
    SmallVector<Value> used;
    AffineMap compressed = compressUnusedDims(one);
    for (auto [position, operand] : llvm::enumerate(operands))
      if (position >= one.getNumDims() || one.isFunctionOfDim(position))
        used.push_back(operand);
    results.push_back(affine::AffineApplyOp::create(builder, at, compressed, used));
  }
  return results;
}

void moveBody(IRRewriter &rewriter, Region &from, Region &to) {
  to.takeBody(from);
  if (to.empty())
    return;
  Operation *yield = to.front().getTerminator();
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<scf::YieldOp>(yield, yield->getOperands());
}

void lowerLoop(IRRewriter &rewriter, affine::AffineForOp loop) {
  Value lower = lowerAffineLowerBound(loop, rewriter);
  Value upper = lowerAffineUpperBound(loop, rewriter);
  Value step = arith::ConstantIndexOp::create(rewriter, loop.getLoc(), loop.getStepAsInt());
  auto plain = scf::ForOp::create(rewriter, loop.getLoc(), lower, upper, step, loop.getInits());
  moveBody(rewriter, loop.getRegion(), plain.getRegion());
  rewriter.replaceOp(loop, plain);
}

void lowerBranch(IRRewriter &rewriter, affine::AffineIfOp branch) {
  Location at = branch.getLoc();
  IntegerSet set = branch.getIntegerSet();
  AffineMap forms = AffineMap::get(set.getNumDims(), set.getNumSymbols(), set.getConstraints(),
                                   rewriter.getContext());
  Value zero = arith::ConstantIndexOp::create(rewriter, at, 0), condition;
  for (auto [form, isEquality] :
       llvm::zip(applyEach(rewriter, at, forms, branch.getOperands()), set.getEqFlags())) {
    Value holds = arith::CmpIOp::create(
        rewriter, at, isEquality ? arith::CmpIPredicate::eq : arith::CmpIPredicate::sge, form,
        zero);
    condition = condition ? arith::AndIOp::create(rewriter, at, condition, holds) : holds;
  }
  if (!condition)
    condition = arith::ConstantIntOp::create(rewriter, at, 1, 1);
  auto plain = scf::IfOp::create(rewriter, at, branch.getResultTypes(), condition);
  moveBody(rewriter, branch.getThenRegion(), plain.getThenRegion());
  moveBody(rewriter, branch.getElseRegion(), plain.getElseRegion());
  rewriter.replaceOp(branch, plain);
}

} // namespace

void lowerAffineStructure(Operation *root) {
  IRRewriter rewriter(root->getContext());
  root->walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    auto subscripts = [&](auto access) {
      return applyEach(rewriter, op->getLoc(), access.getAffineMap(), access.getMapOperands());
    };
    if (auto load = dyn_cast<affine::AffineLoadOp>(op))
      rewriter.replaceOpWithNewOp<memref::LoadOp>(op, load.getMemref(), subscripts(load));
    else if (auto store = dyn_cast<affine::AffineStoreOp>(op))
      rewriter.replaceOpWithNewOp<memref::StoreOp>(op, store.getValue(), store.getMemref(),
                                                   subscripts(store));
    else if (auto loop = dyn_cast<affine::AffineForOp>(op))
      lowerLoop(rewriter, loop);
    else if (auto branch = dyn_cast<affine::AffineIfOp>(op))
      lowerBranch(rewriter, branch);
  });
}

} // namespace sluice
