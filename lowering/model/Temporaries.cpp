#include "lowering/model/Temporaries.h"

#include "dialects/ModelOps.h"
#include "lowering/model/Dependences.h"
#include "lowering/model/Regions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace sluice {

SmallVector<Value> countersAround(Block *block) {
  SmallVector<Value> counters;
  for (Operation *op = block->getParentOp(); !isa<RegionOp>(op); op = op->getParentOp())
    if (auto loop = dyn_cast<affine::AffineForOp>(op))
      counters.insert(counters.begin(), loop.getInductionVar());
  return counters;
}

Value createTemporary(Operation *region, Location at, unsigned privateRank, Type element,
                      ArrayRef<int64_t> shape) {
  SmallVector<int64_t> fullShape(privateRank, ShapedType::kDynamic);
  llvm::append_range(fullShape, shape);
  OpBuilder builder(region);
  return TemporaryOp::create(builder, at, MemRefType::get(fullShape, element), privateRank);
}

void makePrivate(Operation *region, Value array, unsigned oldRank, ValueRange counters) {
  auto type = cast<MemRefType>(array.getType());
  Value temporary = createTemporary(region, array.getLoc(), counters.size(), type.getElementType(),
                                    type.getShape().drop_front(oldRank));
  for (Operation *access : llvm::to_vector(array.getUsers())) {
    SmallVector<Value> indices = counters;
    llvm::append_range(indices, accessIndices(access).getAsOperandRange().drop_front(oldRank));
    accessIndices(access).assign(indices);
  }
  array.replaceAllUsesWith(temporary);
  array.getDefiningOp()->erase();
}

void privatizeTemporaries(Operation *region) {
  Model model(region);
  Dependences dependences(model);
  for (const Array &array : model.arrays) {
    // Statements that never run are not in the model, and may lie in other loops.
    if (array.home != Array::Home::Temporary || array.memref.getNumUses() != array.accesses.size())
      continue;
    auto users = llvm::map_to_vector(array.accesses,
                                     [&](int access) { return model.accesses[access].statement; });
    unsigned depth = model.commonDepth(users);
    while (depth > array.privateDepth &&
           !dependences.readsOwnWrites(array.accesses, depth, [](int) { return System(); }))
      --depth;
    if (depth <= array.privateDepth)
      continue;
    SmallVector<Value> counters = countersAround(model.statements[users.front()].op->getBlock());
    makePrivate(region, array.memref, array.privateDepth, ArrayRef(counters).take_front(depth));
  }
}

} // namespace sluice
