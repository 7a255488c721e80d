#include "lowering/emit/Structure.h"

using namespace mlir;

namespace sluice::emit {
namespace {

/// Phi nodes at the insertion point, each with its first incoming value.
Values startPhis(Emitter &e, const Values &incoming, llvm::BasicBlock *from) {
  return llvm::map_to_vector<4>(incoming, [&](llvm::Value *value) -> llvm::Value * {
    llvm::PHINode *phi = e.ir.CreatePHI(value->getType(), 2);
    phi->addIncoming(value, from);
    return phi;
  });
}

void addIncoming(const Values &phis, const Values &incoming, llvm::BasicBlock *from) {
  for (auto [phi, value] : llvm::zip(phis, incoming))
    cast<llvm::PHINode>(phi)->addIncoming(value, from);
}

/// Whether to go round again. Where the trip count is cheap to know and nothing else needs the
/// counter, a cursor is compared in its place, which saves an addition on each trip.
llvm::Value *emitLatch(Emitter &e, const IndexBuilder::Loop &loop, const IndexForm &end,
                       const IndexForm &step, std::optional<IndexForm> trips) {
  llvm::IRBuilder<> &ir = e.ir;
  auto invariant = [&](const IndexForm &form) { return e.indices.materialize(form); };
  llvm::Value *stepValue = invariant(step);
  llvm::Value *endValue = invariant(trips ? loop.first + *trips * *loop.step : end);
  llvm::Value *tripsValue = trips ? invariant(*trips) : nullptr;

  llvm::Value *again = nullptr;
  for (const IndexBuilder::Cursor &cursor : e.indices.leaveLoop()) {
    llvm::Value *next = ir.CreateAdd(cursor.address, ir.getInt32(cursor.step));
    cursor.address->addIncoming(next, ir.GetInsertBlock());
    // An access on every trip shows that the cursor cannot wrap round to its last value early.
    bool isAlwaysUsed = loop.header == ir.GetInsertBlock();
    if (again || !trips || !cursor.step || !isAlwaysUsed || !loop.counter->use_empty())
      continue;
    llvm::IRBuilder<> before(loop.preheader->getTerminator());
    llvm::Value *distance = before.CreateMul(tripsValue, ir.getInt32(cursor.step));
    again = ir.CreateICmpNE(next, before.CreateAdd(cursor.start, distance));
  }
  auto *counter = cast<llvm::PHINode>(loop.counter);
  if (again) {
    counter->eraseFromParent();
    return again;
  }
  // The counter's next value may overflow; the distance to the end does not.
  if (!trips)
    again = ir.CreateICmpUGT(ir.CreateSub(endValue, counter), stepValue);
  llvm::Value *next = ir.CreateAdd(counter, stepValue);
  counter->addIncoming(next, ir.GetInsertBlock());
  return again ? again : ir.CreateICmpNE(next, endValue);
}

} // namespace

Values emitLoop(Emitter &e, const IndexForm &first, const IndexForm &end, const IndexForm &step,
                const Values &initial, LoopBody body, bool isUnsigned) {
  llvm::IRBuilder<> &ir = e.ir;
  std::optional<int32_t> constantStep = step.asConstant(), span = (end - first).asConstant();
  std::optional<IndexForm> trips;
  bool isEntered =
      span > 0 && !isUnsigned && (!first.asConstant() || first.constant < end.constant);
  if (isEntered && constantStep > 0)
    trips = llvm::divideCeilSigned(*span, *constantStep);
  else if (constantStep == 1)
    trips = end - first;
  if (isEntered && trips == IndexForm(1))
    return body(first, initial);

  llvm::Value *firstValue = e.indices.materialize(first);
  llvm::Value *enter =
      isEntered ? ir.getTrue()
                : ir.CreateICmp(isUnsigned ? llvm::CmpInst::ICMP_ULT : llvm::CmpInst::ICMP_SLT,
                                firstValue, e.indices.materialize(end));
  auto run = [&] {
    IndexBuilder::Loop loop{ir.GetInsertBlock(), e.newBlock("loop"), first, constantStep};
    ir.CreateBr(loop.header);
    e.continueIn(loop.header);
    loop.counter = startPhis(e, {firstValue}, loop.preheader).front();
    Values carried = startPhis(e, initial, loop.preheader);
    Values yielded = body(e.indices.enterLoop(loop), carried);
    addIncoming(carried, yielded, ir.GetInsertBlock());
    llvm::Value *again = emitLatch(e, loop, end, step, trips);
    llvm::BasicBlock *done = e.newBlock("done");
    ir.CreateCondBr(again, loop.header, done);
    e.continueIn(done);
    return yielded;
  };
  return emitBranch(e, enter, run, [&] { return initial; });
}

void emitRepeat(Emitter &e, Values &carried, function_ref<llvm::Value *()> body) {
  llvm::BasicBlock *before = e.ir.GetInsertBlock(), *header = e.newBlock("repeat");
  e.ir.CreateBr(header);
  e.continueIn(header);
  Values phis = carried = startPhis(e, carried, before);
  llvm::Value *again = body();
  addIncoming(phis, carried, e.ir.GetInsertBlock());
  llvm::BasicBlock *done = e.newBlock("done");
  e.ir.CreateCondBr(again, header, done);
  e.continueIn(done);
}

Values emitBranch(Emitter &e, llvm::Value *condition, BranchBody then, BranchBody otherwise) {
  if (auto *known = dyn_cast<llvm::ConstantInt>(condition)) {
    BranchBody taken = known->isOne() ? then : otherwise;
    return taken ? taken() : Values();
  }
  llvm::BasicBlock *yes = e.newBlock("then"), *no = e.newBlock("else"), *join = e.newBlock("join");
  e.ir.CreateCondBr(condition, yes, no);
  auto emitArm = [&](llvm::BasicBlock *block, BranchBody body) {
    e.continueIn(block);
    Values yielded = body ? body() : Values();
    e.ir.CreateBr(join);
    return std::pair(yielded, e.ir.GetInsertBlock());
  };
  auto [thenValues, thenEnd] = emitArm(yes, then);
  auto [elseValues, elseEnd] = emitArm(no, otherwise);
  e.continueIn(join);
  Values merged = startPhis(e, thenValues, thenEnd);
  addIncoming(merged, elseValues, elseEnd);
  return merged;
}

Values emitBody(Emitter &e, Block &block) {
  return e.emitOps(block) ? e.flatten(block.getTerminator()->getOperands()) : Values();
}

void bindResults(Emitter &e, Operation *op, const Values &flat) {
  if (!e.hasRefused())
    e.bindFlat(op->getResults(), flat);
}

void emitLoopOp(Emitter &e, Operation *op, const IndexForm &first, const IndexForm &end,
                const IndexForm &step, ValueRange initial, bool isUnsigned) {
  Block &block = op->getRegion(0).front();
  auto body = [&](const IndexForm &counter, const Values &carried) {
    Value variable = block.getArgument(0);
    if (variable.getType().isIndex())
      e.bind(variable, counter);
    else
      e.bind(variable,
             e.ir.CreateTrunc(e.indices.materialize(counter), e.convert(variable.getType())));
    e.bindFlat(block.getArguments().drop_front(), carried);
    return emitBody(e, block);
  };
  bindResults(e, op, emitLoop(e, first, end, step, e.flatten(initial), body, isUnsigned));
}

void emitIfOp(Emitter &e, Operation *op, llvm::Value *condition) {
  auto arm = [&](Region &region) {
    return region.empty() ? Values() : emitBody(e, region.front());
  };
  bindResults(e, op,
              emitBranch(
                  e, condition, [&] { return arm(op->getRegion(0)); },
                  [&] { return arm(op->getRegion(1)); }));
}

} // namespace sluice::emit
