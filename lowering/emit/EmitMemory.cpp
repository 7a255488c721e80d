// Scalar loads and stores, and the ops that make memrefs.
#include "dialects/MemoryOps.h"
#include "lowering/emit/Globals.h"
#include "lowering/emit/Workspace.h"
#include "target/Symbols.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace sluice::emit {
namespace {

/// Floats are stored as they are, and integers in a whole power of two of bytes.
llvm::Type *storageType(Emitter &e, Type element) {
  llvm::Type *type = e.convert(element);
  return type->isIntegerTy() ? e.ir.getIntNTy(8 * storageBytes(element)) : type;
}

bool refusesTags(Emitter &e, Operation *op, Value memref) {
  if (memorySpaceOf(memref) == MemorySpace::Tags)
    e.refuse(op) << "tag memory can be used only by transfers and waits";
  return e.hasRefused();
}

void emitBuffer(Emitter &e, BufferOp buffer) {
  std::optional<uint64_t> offset = buffer.getOffset();
  if (!offset) {
    e.refuse(buffer) << "this buffer has not been allocated";
    return;
  }
  bool holdsTags = memorySpaceOf(buffer.getType()) == MemorySpace::Tags;
  IndexForm address = (holdsTags ? 0 : e.addressOfSymbol(symbols::buffers)) + *offset;
  // The offset in the layout is no part of the span that was allocated.
  Array array = e.layOut(buffer.getType(), address, [] { return 0; });
  array.address = address;
  e.bind(buffer, array);
}

void emitAllocation(Emitter &e, Operation *op) {
  if (!isVariable(op))
    return e.workspace->allocate(e, op);
  Value memref = op->getResult(0);
  Type element = cast<MemRefType>(memref.getType()).getElementType();
  e.bind(memref, Array{.cell = e.newVariable(storageType(e, element))});
}

llvm::Value *pointerTo(Emitter &e, Value memref, ArrayRef<IndexForm> subscripts) {
  Array array = e.array(memref);
  return array.cell ? array.cell : e.indices.pointer(e.addressOf(array, subscripts));
}

void emitSlot(Emitter &e, SlotOp slot) {
  Array array = e.array(slot.getBuffer());
  array.address = array.address + e.indices.multiply(e.form(slot.getIndex()), array.strides[0]) *
                                      array.elementBytes;
  array.sizes.erase(array.sizes.begin());
  array.strides.erase(array.strides.begin());
  e.bind(slot, array);
}

void emitDim(Emitter &e, memref::DimOp dim) {
  Array array = e.array(dim.getSource());
  IndexForm position = e.form(dim.getIndex()), size;
  for (auto [d, candidate] : llvm::enumerate(array.sizes)) {
    llvm::Value *isAsked = e.ir.CreateIsNull(e.indices.materialize(position - d));
    size = size + e.indices.multiply(candidate,
                                     e.indices.opaque(e.ir.CreateZExt(isAsked, e.ir.getInt32Ty())));
  }
  e.bind(dim, size);
}

void emitGetGlobal(Emitter &e, memref::GetGlobalOp get) {
  e.bind(get, e.layOut(get.getType(), e.addressOfSymbol(defineGlobal(e, get))));
}

} // namespace

void emitLoad(Emitter &e, Value element, Value memref, ArrayRef<IndexForm> subscripts) {
  if (refusesTags(e, element.getDefiningOp(), memref))
    return;
  llvm::Value *pointer = pointerTo(e, memref, subscripts);
  llvm::Value *stored = e.ir.CreateLoad(storageType(e, element.getType()), pointer);
  e.bind(element, e.ir.CreateTrunc(stored, e.convert(element.getType())));
}

void emitStore(Emitter &e, Operation *op, Value element, Value memref,
               ArrayRef<IndexForm> subscripts) {
  if (refusesTags(e, op, memref))
    return;
  llvm::Value *stored = e.ir.CreateIntCast(e.value(element), storageType(e, element.getType()),
                                           element.getType().isIndex());
  e.ir.CreateStore(stored, pointerTo(e, memref, subscripts));
}

bool emitMemoryOp(Emitter &e, Operation *op) {
  bool isKnown = true;
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](memref::LoadOp load) {
        emitLoad(e, load, load.getMemRef(), e.forms(load.getIndices()));
      })
      .Case([&](memref::StoreOp store) {
        emitStore(e, op, store.getValue(), store.getMemRef(), e.forms(store.getIndices()));
      })
      .Case([&](BufferOp buffer) { emitBuffer(e, buffer); })
      .Case([&](SlotOp slot) { emitSlot(e, slot); })
      .Case([&](memref::DimOp dim) { emitDim(e, dim); })
      .Case([&](memref::GetGlobalOp get) { emitGetGlobal(e, get); })
      .Case<memref::AllocOp, memref::AllocaOp>([&](auto) { emitAllocation(e, op); })
      .Default([&](Operation *) { isKnown = false; });
  return isKnown;
}

} // namespace sluice::emit
