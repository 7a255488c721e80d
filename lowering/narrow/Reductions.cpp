#include "lowering/narrow/Carried.h"
#include "lowering/narrow/Steps.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

/// The second operand with which `op` gives its first, if `op` may be reordered.
TypedAttr neutralOf(Operation *op, FloatMode mode) {
  Type type = op->getResult(0).getType();
  if (!type.isSignlessInteger() && !type.isF32())
    return {};
  unsigned bits = type.getIntOrFloatBitWidth();
  auto integer = [&](const APInt &number) { return IntegerAttr::get(type, number); };
  auto real = [&](double number) { return FloatAttr::get(type, number); };
  return llvm::TypeSwitch<Operation *, TypedAttr>(op)
      .Case<AddIOp, SubIOp, OrIOp, XOrIOp, MaxUIOp>([&](auto) { return integer(APInt(bits, 0)); })
      .Case<AndIOp, MinUIOp>([&](auto) { return integer(APInt::getAllOnes(bits)); })
      .Case([&](MaxSIOp) { return integer(APInt::getSignedMinValue(bits)); })
      .Case([&](MinSIOp) { return integer(APInt::getSignedMaxValue(bits)); })
      .Case<MaxNumFOp, MinNumFOp>([&](auto) { return real(NAN); })
      .Case([&](MaximumFOp) { return real(-INFINITY); })
      .Case([&](MinimumFOp) { return real(INFINITY); })
      .Case<AddFOp, SubFOp>([&](auto sum) -> TypedAttr {
        bool isMarked = bitEnumContainsAll(sum.getFastmath(), FastMathFlags::reassoc);
        if (mode == FloatMode::Strict || (mode == FloatMode::Contract && !isMarked))
          return {};
        return real(isa<AddFOp>(op) ? -0.0 : 0.0);
      })
      .Default(TypedAttr());
}

/// The other operand of an op that combines something with `carried`.
OpOperand *termOf(Operation *step, Value carried) {
  if (!step || step->getNumOperands() != 2 || step->getNumResults() != 1 || !step->hasOneUse())
    return nullptr;
  if (step->getOperand(0) == carried)
    return &step->getOpOperand(1);
  return step->getOperand(1) == carried && step->hasTrait<OpTrait::IsCommutative>()
             ? &step->getOpOperand(0)
             : nullptr;
}

/// `c ? a + x : a` becomes `a + (c ? x : 0)`.
void chooseTerm(Value carried, OpOperand &next, FloatMode mode) {
  std::optional<Choice> choice = choiceBetween(next.get(), carried);
  Operation *step = choice ? choice->taken->get().getDefiningOp() : nullptr;
  OpOperand *term = carried.hasNUses(2) ? termOf(step, carried) : nullptr;
  TypedAttr neutral = term ? neutralOf(step, mode) : nullptr;
  if (!neutral)
    return;
  choice->taken->set(term->get());
  choice->kept->set(Build(next.get().getDefiningOp()).make<ConstantOp>(neutral));
  step->moveBefore(next.getOwner());
  term->set(next.get());
  next.set(step->getResult(0));
}

/// No instruction combines the lanes of a mask with a flag, so the loop carries a byte.
void carryFlagAsByte(OpOperand &initial, Value carried, OpOperand &next, Value result) {
  Operation *step = next.get().getDefiningOp();
  OpOperand *term = carried.hasOneUse() ? termOf(step, carried) : nullptr;
  if (!term || !carried.getType().isInteger(1) || !isa<AndIOp, OrIOp, XOrIOp>(step))
    return;
  Build build(step);
  term->set(build.resize(term->get(), 8, /*isSigned=*/false));
  build.setInsertionPoint(initial.getOwner());
  initial.set(build.resize(initial.get(), 8, /*isSigned=*/false));
  for (Value value : {carried, next.get(), result})
    value.setType(build.getI8Type());
  build.setInsertionPointAfter(initial.getOwner());
  Value flag = build.make<TruncIOp>(build.getI1Type(), result);
  result.replaceAllUsesExcept(flag, flag.getDefiningOp());
}

} // namespace

void exposeReductions(Operation *root, const CompileOptions &options) {
  root->walk([&](AffineForOp loop) {
    if (!needsOwnLanes(loop, options.target))
      return;
    for (auto [initial, carried, next, result] :
         llvm::zip(loop.getInitsMutable(), loop.getRegionIterArgs(),
                   loop.getBody()->getTerminator()->getOpOperands(), loop.getResults())) {
      chooseTerm(carried, next, options.floatMode);
      carryFlagAsByte(initial, carried, next, result);
    }
  });
}

} // namespace sluice::narrowing
