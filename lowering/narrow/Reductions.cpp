#include "lowering/narrow/Carried.h"
#include "lowering/narrow/Steps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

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

/// The same for a sum in memory, at a place that exists whatever the condition.
void chooseStoredTerm(scf::IfOp branch, FloatMode mode) {
  auto store = dyn_cast_if_present<affine::AffineStoreOp>(branch.thenYield()->getPrevNode());
  if (!store || branch.elseBlock() || !store.getMap().isConstant() ||
      !store.getMemRefType().hasStaticShape())
    return;
  for (auto [index, size] :
       llvm::zip(store.getMap().getConstantResults(), store.getMemRefType().getShape()))
    if (index < 0 || index >= size)
      return;
  auto others = llvm::filter_to_vector(store.getMemRef().getUsers(), [&](Operation *user) {
    return user != store && branch->isAncestor(user);
  });
  auto load = others.size() == 1 ? dyn_cast<affine::AffineLoadOp>(others.front()) : nullptr;
  Operation *step = store.getValue().getDefiningOp();
  OpOperand *term =
      load && load->hasOneUse() && load.getMap() == store.getMap() ? termOf(step, load) : nullptr;
  TypedAttr neutral = term ? neutralOf(step, mode) : nullptr;
  if (!neutral)
    return;

  Build build(branch);
  auto choice =
      scf::IfOp::create(build, neutral.getType(), branch.getCondition(), /*withElseRegion=*/true);
  choice.getThenRegion().takeBody(branch.getThenRegion());
  choice.thenYield()->setOperands(term->get());
  build.setInsertionPointToStart(choice.elseBlock());
  scf::YieldOp::create(build, build.make<ConstantOp>(neutral));
  for (Operation *op : {load.getOperation(), step, store.getOperation()})
    op->moveBefore(branch);
  term->set(choice.getResult(0));
  branch.erase();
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
    for (auto branch : llvm::make_early_inc_range(loop.getOps<scf::IfOp>()))
      chooseStoredTerm(branch, options.floatMode);
    for (auto [initial, carried, next, result] :
         llvm::zip(loop.getInitsMutable(), loop.getRegionIterArgs(),
                   loop.getBody()->getTerminator()->getOpOperands(), loop.getResults())) {
      chooseTerm(carried, next, options.floatMode);
      carryFlagAsByte(initial, carried, next, result);
    }
  });
}

} // namespace sluice::narrowing
