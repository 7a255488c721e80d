#include "lowering/emit/Emitter.h"

#include "dialects/Dialect.h"
#include "lowering/emit/DmaBinding.h"
#include "lowering/emit/Entry.h"
#include "lowering/lanes/LaneRecipe.h"
#include "target/Rv32.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/TargetParser/RISCVTargetParser.h"

using namespace mlir;

namespace sluice::emit {

llvm::VectorType *Emitter::vectorOf(llvm::Type *element, int64_t lanes) {
  int64_t registerBits = target.vector.registerBits;
  int64_t bits = std::max(8U, element->getScalarSizeInBits());
  if (!llvm::isPowerOf2_64(lanes) || lanes * rv32::wordBits < registerBits ||
      lanes * bits > rv32::largestGroup * registerBits)
    return nullptr;
  return llvm::ScalableVectorType::get(element,
                                       lanes * llvm::RISCV::RVVBitsPerBlock / registerBits);
}

llvm::Type *Emitter::convert(Type type) {
  constexpr unsigned widestInteger = 64;
  if (type.isIndex())
    return ir.getInt32Ty();
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() - 1 < widestInteger ? ir.getIntNTy(integer.getWidth()) : nullptr;
  if (type.isF16() || type.isBF16())
    return ir.getInt16Ty();
  if (type.isF32())
    return ir.getFloatTy();
  if (type.isF64())
    return ir.getDoubleTy();
  if (auto vector = dyn_cast<VectorType>(type))
    if (vector.getRank() == 1 && !vector.isScalable() && laneOf(vector.getElementType(), target))
      return vectorOf(convert(vector.getElementType()), vector.getNumElements());
  if (auto memref = dyn_cast<MemRefType>(type))
    if (memref.isStrided() && memref.getElementType().isIntOrIndexOrFloat() &&
        convert(memref.getElementType()))
      return ir.getPtrTy();
  return nullptr;
}

llvm::Value *Emitter::value(Value source) {
  if (source.getType().isIndex())
    return indices.materialize(form(source));
  return std::get<llvm::Value *>(bindings.at(source));
}

SmallVector<IndexForm, 4> Emitter::forms(ValueRange sources) {
  return llvm::map_to_vector<4>(sources, [&](Value source) { return form(source); });
}

void Emitter::bind(Value source, llvm::Value *value) {
  if (source.getType().isIndex())
    bindings[source] = indices.opaque(value);
  else
    bindings[source] = value;
}

static int64_t elementBytesOf(MemRefType type) {
  return memorySpaceOf(type) == MemorySpace::Tags ? 1 : storageBytes(type.getElementType());
}

Array Emitter::layOut(MemRefType type, const IndexForm &storage,
                      function_ref<IndexForm()> nextDynamic) {
  auto known = [&](int64_t entry) { return ShapedType::isDynamic(entry) ? nextDynamic() : entry; };
  Array array{.address = storage, .elementBytes = elementBytesOf(type)};
  for (int64_t size : type.getShape())
    array.sizes.push_back(known(size));
  if (type.getLayout().isIdentity()) {
    array.strides.assign(type.getRank(), 1);
    for (int64_t d = type.getRank() - 1; d > 0; --d)
      array.strides[d - 1] = indices.multiply(array.strides[d], array.sizes[d]);
    return array;
  }
  auto [strides, offset] = type.getStridesAndOffset();
  array.address = storage + known(offset) * array.elementBytes;
  for (int64_t stride : strides)
    array.strides.push_back(known(stride));
  return array;
}

IndexForm Emitter::addressOf(const Array &array, ArrayRef<IndexForm> subscripts) {
  IndexForm address = array.address;
  for (auto [subscript, stride] : llvm::zip_equal(subscripts, array.strides))
    address = address + indices.multiply(subscript, stride) * array.elementBytes;
  return address;
}

IndexForm Emitter::addressOfSymbol(StringRef name) {
  llvm::Constant *symbol = emit::addressOfSymbol(module, name);
  auto [entry, isNew] = symbolForms.try_emplace(symbol);
  if (isNew)
    entry->second = indices.opaque(symbol);
  return entry->second;
}

Values Emitter::flatten(ValueRange sources) {
  Values flat;
  for (Value source : sources) {
    auto type = dyn_cast<MemRefType>(source.getType());
    if (!type) {
      flat.push_back(value(source));
      continue;
    }
    Array held = array(source);
    flat.push_back(indices.materialize(held.address));
    SmallVector<int64_t> strides = type.getStridesAndOffset().first;
    for (auto [declared, actual] : llvm::zip(llvm::concat<const int64_t>(type.getShape(), strides),
                                             llvm::concat<IndexForm>(held.sizes, held.strides)))
      if (ShapedType::isDynamic(declared))
        flat.push_back(indices.materialize(actual));
  }
  return flat;
}

void Emitter::bindFlat(ValueRange sources, ArrayRef<llvm::Value *> flat) {
  auto known = [&](int64_t entry) {
    return ShapedType::isDynamic(entry) ? indices.opaque(flat.consume_front()) : entry;
  };
  for (Value source : sources) {
    auto type = dyn_cast<MemRefType>(source.getType());
    if (!type) {
      bind(source, flat.consume_front());
      continue;
    }
    Array held{.address = known(ShapedType::kDynamic), .elementBytes = elementBytesOf(type)};
    for (int64_t size : type.getShape())
      held.sizes.push_back(known(size));
    for (int64_t stride : type.getStridesAndOffset().first)
      held.strides.push_back(known(stride));
    bind(source, held);
  }
}

InFlightDiagnostic Emitter::refuse(Operation *op) {
  refused = true;
  return emitError(op->getLoc());
}

bool Emitter::checkTypes(Operation *op) {
  SmallVector<Type> defined(op->getResultTypes());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(defined, block.getArgumentTypes());
  for (Type type : defined)
    if (!convert(type)) {
      refuse(op) << "target '" << target.name << "' cannot hold a value of type " << type;
      return false;
    }
  return true;
}

void Emitter::setLocation(Location location) {
  llvm::DISubprogram *function = ir.GetInsertBlock()->getParent()->getSubprogram();
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (place && place.getFilename() == function->getFilename())
    ir.SetCurrentDebugLocation(
        llvm::DILocation::get(ir.getContext(), place.getLine(), place.getColumn(), function));
}

bool Emitter::emitOps(Block &block) {
  for (Operation &op : block.without_terminator()) {
    if (refused || !checkTypes(&op))
      break;
    setLocation(op.getLoc());
    if (!emitVectorOp(*this, &op) && !emitIntegerOp(*this, &op) && !emitAffineOp(*this, &op) &&
        !emitFloatOp(*this, &op) && !emitMemoryOp(*this, &op) && !emitControlOp(*this, &op) &&
        !emitTransferOp(*this, &op))
      refuse(&op) << "'" << op.getName() << "' cannot be compiled for the device; write it with "
                  << "the affine, scf, arith, math and memref dialects";
  }
  return !refused;
}

llvm::AllocaInst *Emitter::newVariable(llvm::Type *type) {
  llvm::BasicBlock &entry = ir.GetInsertBlock()->getParent()->getEntryBlock();
  llvm::IRBuilder<> atEntry(&entry, entry.begin());
  llvm::AllocaInst *variable = atEntry.CreateAlloca(type);
  atEntry.CreateStore(llvm::Constant::getNullValue(type), variable);
  return variable;
}

llvm::BasicBlock *Emitter::newBlock(const Twine &name) {
  return llvm::BasicBlock::Create(ir.getContext(), name, ir.GetInsertBlock()->getParent());
}

void Emitter::continueIn(llvm::BasicBlock *block) {
  block->moveAfter(ir.GetInsertBlock());
  ir.SetInsertPoint(block);
}

void Emitter::failIf(llvm::Value *condition, KernelFailure failure) {
  llvm::BasicBlock *failing = newBlock("fail"), *next = newBlock("ok");
  ir.CreateCondBr(condition, failing, next);
  continueIn(failing);
  for (uint32_t tag = 0; tag < std::min(tagsInUse, target.dma.tags); ++tag)
    dma->wait(ir.getInt32(tag));
  llvm::GlobalVariable *variable = module.getOrInsertGlobal(failureVariable, ir.getInt32Ty());
  variable->setLinkage(llvm::GlobalValue::InternalLinkage);
  variable->setInitializer(ir.getInt32(0));
  ir.CreateStore(ir.getInt32(static_cast<uint32_t>(failure)), variable);
  if (llvm::Type *result = ir.getCurrentFunctionReturnType(); result->isVoidTy())
    ir.CreateRetVoid();
  else
    ir.CreateRet(llvm::Constant::getNullValue(result));
  continueIn(next);
}

} // namespace sluice::emit
