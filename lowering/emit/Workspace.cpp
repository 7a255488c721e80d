#include "lowering/emit/Workspace.h"

#include "dialects/MemoryOps.h"
#include "target/Symbols.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace sluice::emit {
namespace {

constexpr int64_t alignment = 64;

MemRefType typeOf(Operation *op) { return cast<MemRefType>(op->getResult(0).getType()); }

} // namespace

bool isVariable(Operation *allocation) {
  return typeOf(allocation).hasStaticShape() && typeOf(allocation).getNumElements() == 1 &&
         llvm::all_of(allocation->getUsers(), [](Operation *user) {
           return llvm::is_contained({"affine.load", "affine.store", "memref.load", "memref.store"},
                                     user->getName().getStringRef());
         });
}

LogicalResult Workspace::plan(Operation *function, const Target &target) {
  Block &body = function->getRegion(0).front();
  DenseMap<Operation *, int64_t> positions;
  for (auto [position, op] : llvm::enumerate(body))
    positions[&op] = position;
  auto positionOf = [&](Operation *op) { return positions[body.findAncestorOpInBlock(*op)]; };

  WalkResult walk = function->walk([&](Operation *op) -> WalkResult {
    StringRef name = op->getName().getStringRef();
    if ((name != "memref.alloc" && name != "memref.alloca") || isVariable(op))
      return success();
    MemRefType type = typeOf(op);
    bool isStatic = op->getNumOperands() == 0;
    if (memorySpaceOf(type) != MemorySpace::Dram || !type.getElementType().isIntOrIndexOrFloat() ||
        !(type.getLayout().isIdentity() || (isStatic && type.isStrided())))
      return emitError(op->getLoc())
             << "a temporary array of type " << type << " has no place in DRAM";
    SetVector<Operation *> users = usersThroughViews(op->getResult(0));
    Temporary temporary{op};
    auto liveAt = [&](Operation *at) {
      temporary.lifetime.include({positionOf(at), positionOf(at)});
    };
    // An array with a fixed place needs none until its first use.
    if (!isStatic)
      liveAt(op);
    for (Operation *user : users) {
      liveAt(user);
      // A transfer may run until the last wait on its tags.
      if (auto transfer = dyn_cast<TransferOp>(user))
        for (Operation *wait : usersThroughViews(transfer.getTags()))
          temporary.lifetime.last = std::max(temporary.lifetime.last, positionOf(wait));
    }
    if (isStatic)
      temporary.bytes = llvm::alignTo(spanBytes(type) + type.getStridesAndOffset().second *
                                                            storageBytes(type.getElementType()),
                                      alignment);
    temporaries.push_back(temporary);
    return success();
  });
  return walk.wasInterrupted() ? failure() : placeStatic(target);
}

LogicalResult Workspace::placeStatic(const Target &target) {
  SmallVector<Reservation> reservations;
  for (const Temporary &temporary : temporaries)
    reservations.push_back({temporary.lifetime, temporary.bytes.value_or(0), alignment});
  Packing packing = pack(reservations);
  for (auto [temporary, offset] : llvm::zip(temporaries, packing.offsets)) {
    temporary.offset = offset;
    if (temporary.bytes > target.dram.bytes - offset)
      return emitError(temporary.op->getLoc())
             << "this array of " << *temporary.bytes << " bytes, after " << offset
             << " of other temporaries, exceeds the " << target.dram.bytes << " bytes of DRAM";
  }
  fixedBytes = packing.size;
  return success();
}

bool Workspace::isDynamic() const {
  return llvm::any_of(temporaries, [](const Temporary &temporary) { return !temporary.bytes; });
}

/// Gives the offset: past every earlier array of dynamic size that may still be live.
llvm::Value *Workspace::placeDynamic(Emitter &e, Temporary &temporary, const Array &array) {
  llvm::IRBuilder<> &ir = e.ir;
  llvm::Type *word = ir.getInt32Ty(), *wide = ir.getInt64Ty();
  llvm::Value *offset = ir.getInt32(fixedBytes);
  for (const Temporary &earlier : temporaries)
    if (earlier.end && earlier.lifetime.overlaps(temporary.lifetime))
      offset =
          ir.CreateBinaryIntrinsic(llvm::Intrinsic::umax, offset, ir.CreateLoad(word, earlier.end));

  // Saturating at each step keeps the product within 64 bits, and zero where a size is zero.
  llvm::Value *bytes = ir.getInt64(array.elementBytes);
  for (const IndexForm &size : array.sizes)
    bytes = ir.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin,
        ir.CreateMul(bytes, ir.CreateZExt(e.indices.materialize(size), wide)),
        ir.getInt64(UINT32_MAX));
  bytes = ir.CreateAnd(ir.CreateAdd(bytes, ir.getInt64(alignment - 1)), -alignment);
  llvm::Value *end = ir.CreateAdd(ir.CreateZExt(offset, wide), bytes);
  IndexForm start = e.addressOfSymbol(symbols::workspace);
  llvm::Value *room = e.indices.materialize(e.addressOfSymbol(symbols::workspaceEnd) - start);
  e.failIf(ir.CreateICmpUGT(end, ir.CreateZExt(room, wide)), KernelFailure::WorkspaceFull);

  temporary.end = e.newVariable(word);
  ir.CreateStore(ir.CreateTrunc(end, word), temporary.end);
  return offset;
}

void Workspace::allocate(Emitter &e, Operation *op) {
  Temporary &temporary =
      *llvm::find_if(temporaries, [&](const Temporary &t) { return t.op == op; });
  unsigned nextSize = 0;
  Array array = e.layOut(typeOf(op), e.addressOfSymbol(symbols::workspace),
                         [&] { return e.form(op->getOperand(nextSize++)); });
  array.address =
      array.address + (temporary.bytes ? IndexForm(temporary.offset)
                                       : e.indices.opaque(placeDynamic(e, temporary, array)));
  e.bind(op->getResult(0), array);
}

} // namespace sluice::emit
