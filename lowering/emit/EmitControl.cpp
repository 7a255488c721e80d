#include "lowering/emit/Structure.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace sluice::emit {
namespace {

/// A loop whose counter is too wide for an IndexForm.
void emitWideFor(Emitter &e, scf::ForOp loop) {
  llvm::Value *first = e.value(loop.getLowerBound()), *end = e.value(loop.getUpperBound());
  llvm::Value *step = e.value(loop.getStep());
  Values initial = e.flatten(loop.getInitArgs());
  auto run = [&] {
    Values carried{first};
    carried.append(initial);
    emitRepeat(e, carried, [&] {
      llvm::Value *counter = carried.front();
      e.bindFlat(loop.getBody()->getArguments(), carried);
      Values yielded = emitBody(e, *loop.getBody());
      carried.assign({e.ir.CreateAdd(counter, step)});
      carried.append(yielded);
      return e.ir.CreateICmpUGT(e.ir.CreateSub(end, counter), step);
    });
    return Values(llvm::drop_begin(carried));
  };
  llvm::Value *enter =
      loop.getUnsignedCmp() ? e.ir.CreateICmpULT(first, end) : e.ir.CreateICmpSLT(first, end);
  bindResults(e, loop, emitBranch(e, enter, run, [&] { return initial; }));
}

void emitFor(Emitter &e, scf::ForOp loop) {
  Type counter = loop.getInductionVar().getType();
  if (e.convert(counter)->getIntegerBitWidth() > 32)
    return emitWideFor(e, loop);
  auto bound = [&](Value value) {
    if (counter.isIndex())
      return e.form(value);
    return e.indices.opaque(
        e.ir.CreateIntCast(e.value(value), e.ir.getInt32Ty(), !loop.getUnsignedCmp()));
  };
  IndexForm first = bound(loop.getLowerBound()), end = bound(loop.getUpperBound());
  emitLoopOp(e, loop, first, end, bound(loop.getStep()), loop.getInitArgs(), loop.getUnsignedCmp());
}

void emitWhile(Emitter &e, scf::WhileOp loop) {
  Values carried = e.flatten(loop.getInits()), passed;
  llvm::BasicBlock *done = e.newBlock("done");
  emitRepeat(e, carried, [&]() -> llvm::Value * {
    e.bindFlat(loop.getBeforeArguments(), carried);
    passed = emitBody(e, *loop.getBeforeBody());
    if (e.hasRefused())
      return e.ir.getFalse();
    llvm::BasicBlock *after = e.newBlock("after");
    e.ir.CreateCondBr(passed.front(), after, done);
    e.continueIn(after);
    passed.erase(passed.begin());
    e.bindFlat(loop.getAfterArguments(), passed);
    carried = emitBody(e, *loop.getAfterBody());
    return e.ir.getTrue();
  });
  e.ir.CreateUnreachable();
  e.continueIn(done);
  bindResults(e, loop, passed);
}

} // namespace

bool emitControlOp(Emitter &e, Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    emitFor(e, loop);
  else if (auto branch = dyn_cast<scf::IfOp>(op))
    emitIfOp(e, op, e.value(branch.getCondition()));
  else if (auto repeat = dyn_cast<scf::WhileOp>(op))
    emitWhile(e, repeat);
  else if (op->getName().getStringRef() == "cf.assert")
    e.failIf(e.ir.CreateNot(e.value(op->getOperand(0))), KernelFailure::AssertionFailed);
  else
    return false;
  return true;
}

} // namespace sluice::emit
