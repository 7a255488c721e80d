#include "lowering/import/Build.h"
#include "lowering/import/Ranges.h"
#include "lowering/import/Steps.h"

using namespace mlir;

namespace sluice::importing {
namespace {

bool isIndex(Value value) { return value.getType().isIndex(); }

/// Whether the low 32 bits of the op's result follow from those of its operands.
bool wrapsHarmlessly(Operation *op) {
  return isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::AndIOp, arith::OrIOp,
             arith::XOrIOp>(op);
}

bool readsUnsigned(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.getUnsignedCmp();
  return isa<arith::DivUIOp, arith::CeilDivUIOp, arith::RemUIOp, arith::ShRUIOp,
             arith::IndexCastUIOp>(op);
}

/// Whether a value serves only as a subscript, which fits whatever happened on the way to it.
bool isOnlySubscript(Value value, int &stepsLeft) {
  if (--stepsLeft < 0)
    return false;
  return llvm::all_of(value.getUsers(), [&](Operation *user) {
    return isa<memref::LoadOp, memref::StoreOp>(user) ||
           (wrapsHarmlessly(user) && isOnlySubscript(user->getResult(0), stepsLeft));
  });
}

class Widener {
public:
  explicit Widener(Ranges &ranges) : ranges(ranges) {}

  /// Every op is visited after the ops that define its operands.
  void visit(Operation *op) {
    if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op))
      return visitCast(op);
    if (op->hasTrait<OpTrait::IsTerminator>()) {
      if (widenedRegions.contains(op->getParentOp()))
        widen(op->getOpOperands());
      return;
    }
    if (isa<scf::ForOp, scf::IfOp, scf::WhileOp, affine::AffineForOp, affine::AffineIfOp>(op))
      return visitControlFlow(op);
    if (op->getName().getDialectNamespace() == "math" || isa<arith::ArithDialect>(op->getDialect()))
      visitArithmetic(op);
  }

private:
  bool isWide(Value value) { return isIndex(value) && !ranges.of(value).fitsIndex(); }

  bool hasWideOperand(Operation *op, ValueRange operands) {
    return llvm::any_of(operands, [&](Value operand) {
      return isWide(operand) ||
             (readsUnsigned(op) && isIndex(operand) && ranges.of(operand).low < 0);
    });
  }

  /// All 64 bits of an index. One that does not fit has become a cast by now.
  static Value exact(Build &build, Value index) {
    Type i64 = build.getI64Type();
    if (auto cast = index.getDefiningOp<arith::IndexCastOp>())
      return build.convert(cast.getIn(), i64);
    if (auto cast = index.getDefiningOp<arith::IndexCastUIOp>())
      return cast.getIn().getType() == i64 ? cast.getIn()
                                           : arith::ExtUIOp::create(build, i64, cast.getIn());
    return build.convert(index, i64);
  }

  static void widen(MutableArrayRef<OpOperand> operands) {
    for (OpOperand &operand : operands)
      if (isIndex(operand.get())) {
        Build build(operand.getOwner());
        operand.set(exact(build, operand.get()));
      }
  }

  static void widen(Value value) {
    if (isIndex(value))
      retype(value, IntegerType::get(value.getContext(), 64), [&](Build &build) {
        return arith::IndexCastOp::create(build, build.getIndexType(), value);
      });
  }

  void visitCast(Operation *cast) {
    Value source = cast->getOperand(0);
    Type type = cast->getResult(0).getType();
    if (!isIndex(source))
      return;
    Build build(cast);
    if (type.getIntOrFloatBitWidth() > 32 && hasWideOperand(cast, source))
      replaceOp(cast, build.convert(exact(build, source), type));
    // Upstream's canonicalizer drops a cast to a narrow integer and back, but not a truncation.
    else if (type.getIntOrFloatBitWidth() < 32)
      replaceOp(cast, build.convert(build.convert(source, build.getI32Type()), type));
  }

  void visitArithmetic(Operation *op) {
    if (llvm::none_of(op->getOperands(), isIndex) && llvm::none_of(op->getResults(), isIndex))
      return;
    if (int steps = 32; wrapsHarmlessly(op) && isOnlySubscript(op->getResult(0), steps))
      return;
    bool seesWidth = op->getNumResults() > 1 || !isa<arith::ArithDialect>(op->getDialect()) ||
                     (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op) &&
                      !Interval{0, 31}.contains(ranges.of(op->getOperand(1))));
    if (!seesWidth && !hasWideOperand(op, op->getOperands()) && !isWide(op->getResult(0)))
      return;
    if (auto constant = dyn_cast<arith::ConstantIndexOp>(op))
      constant.setValueAttr(Builder(op).getI64IntegerAttr(constant.value()));
    widen(op->getOpOperands());
    for (Value result : op->getResults())
      widen(result);
  }

  void visitControlFlow(Operation *op) {
    auto loop = dyn_cast<scf::ForOp>(op);
    if (loop && isIndex(loop.getInductionVar()) &&
        (hasWideOperand(op, op->getOperands().take_front(loop.getNumControlOperands())) ||
         ranges.of(loop.getInductionVar()).high + ranges.of(loop.getStep()).high > INT32_MAX)) {
      widen(op->getOpOperands().take_front(loop.getNumControlOperands()));
      widen(loop.getInductionVar());
    }

    Values carried = op->getResults();
    for (Region &region : op->getRegions())
      for (Value argument : region.getArguments())
        if (!incomingValues(argument).empty())
          carried.push_back(argument);
    if (llvm::none_of(carried, [&](Value value) { return isWide(value); }))
      return;
    widenedRegions.insert(op);
    if (auto carrier = dyn_cast<LoopLikeOpInterface>(op))
      widen(carrier.getInitsMutable());
    for (Value value : carried)
      widen(value);
  }

  Ranges &ranges;
  DenseSet<Operation *> widenedRegions;
};

} // namespace

void widenIndices(func::FuncOp function, Ranges &ranges) {
  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  Widener widener(ranges);
  for (Operation *op : ops)
    widener.visit(op);
}

} // namespace sluice::importing
