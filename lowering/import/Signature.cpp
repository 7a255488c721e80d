// What crosses the kernel's boundary: results, globals, and the types of both.
#include "dialects/Dialect.h"
#include "lowering/import/Constants.h"
#include "lowering/import/Import.h"
#include "lowering/import/Steps.h"
#include "lowering/import/Views.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// Reads sizes as expressions whose symbols are as `resultShapeAttrName` describes.
class ShapeReader {
public:
  explicit ShapeReader(func::FuncOp function) {
    for (Value argument : function.getArguments()) {
      firstSymbol[argument] = symbols;
      auto array = dyn_cast<MemRefType>(argument.getType());
      symbols += array ? array.getNumDynamicDims() : argument.getType().isIntOrIndex();
    }
  }

  AffineMap read(ValueRange sizes, MLIRContext *context) {
    stepsLeft = 1000;
    SmallVector<AffineExpr> exprs = readAll(sizes);
    return llvm::is_contained(exprs, AffineExpr()) ? AffineMap()
                                                   : AffineMap::get(0, symbols, exprs, context);
  }

private:
  SmallVector<AffineExpr> readAll(ValueRange values) {
    return llvm::map_to_vector(values, [&](Value value) { return read(value); });
  }

  AffineExpr read(Value value) {
    MLIRContext *context = value.getContext();
    if (std::optional<int64_t> constant = getConstantIntValue(value))
      return getAffineConstantExpr(*constant, context);
    if (firstSymbol.contains(value))
      return getAffineSymbolExpr(firstSymbol[value], context);
    if (auto dim = value.getDefiningOp<memref::DimOp>()) {
      auto type = cast<MemRefType>(dim.getSource().getType());
      return getAffineSymbolExpr(
          firstSymbol[dim.getSource()] + type.getDynamicDimIndex(*dim.getConstantIndex()), context);
    }
    Operation *op = value.getDefiningOp();
    if (!isa_and_present<affine::AffineApplyOp, arith::IndexCastOp, arith::AddIOp, arith::SubIOp,
                         arith::MulIOp, arith::DivSIOp, arith::DivUIOp, arith::FloorDivSIOp,
                         arith::CeilDivSIOp, arith::CeilDivUIOp>(op) ||
        --stepsLeft < 0)
      return {};
    SmallVector<AffineExpr> in = readAll(op->getOperands());
    if (llvm::is_contained(in, AffineExpr()))
      return {};
    if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
      return apply.getMap().getResult(0).replaceDimsAndSymbols(
          ArrayRef(in).take_front(apply.getMap().getNumDims()),
          ArrayRef(in).drop_front(apply.getMap().getNumDims()));
    if (isa<arith::IndexCastOp>(op))
      return in[0];
    if (isa<arith::AddIOp, arith::SubIOp>(op))
      return isa<arith::AddIOp>(op) ? in[0] + in[1] : in[0] - in[1];
    if (isa<arith::MulIOp>(op))
      return in[0] * in[1];
    return isa<arith::CeilDivSIOp, arith::CeilDivUIOp>(op) ? in[0].ceilDiv(in[1])
                                                           : in[0].floorDiv(in[1]);
  }

  DenseMap<Value, unsigned> firstSymbol;
  unsigned symbols = 0;
  int stepsLeft = 0;
};

/// Has the kernel build a returned array in `destination` itself, where it is a whole allocation.
bool buildInPlace(Value returned, Value destination) {
  bool isReshaped = false;
  while (Operation *view = returned.getDefiningOp()) {
    if (!isa<memref::CastOp, memref::ExpandShapeOp, memref::CollapseShapeOp,
             UnrealizedConversionCastOp>(view))
      break;
    isReshaped |= isa<memref::ExpandShapeOp, memref::CollapseShapeOp>(view);
    returned = view->getOperand(0);
  }
  auto alloc = returned.getDefiningOp<memref::AllocOp>();
  if (!alloc || !alloc.getType().getLayout().isIdentity() ||
      memorySpaceOf(returned) != MemorySpace::Dram ||
      (isReshaped && !alloc.getType().hasStaticShape()))
    return false;
  Build build(alloc);
  if (isReshaped)
    destination = memref::ReinterpretCastOp::create(build, alloc.getType(), destination, 0,
                                                    alloc.getType().getShape(),
                                                    alloc.getType().getStridesAndOffset().first);
  replaceOp(alloc, destination);
  return true;
}

Type signless(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  return integer ? IntegerType::get(type.getContext(), integer.getWidth()) : type;
}

Type stored(Type element) {
  return element.isIndex() ? IntegerType::get(element.getContext(), 64) : signless(element);
}

void normalizeType(Value value) {
  auto array = dyn_cast<MemRefType>(value.getType());
  value.setType(array ? array.clone(stored(array.getElementType())) : signless(value.getType()));
}

/// A global's initial value as dense elements of the type that is stored, or null.
Attribute plainValue(Attribute value) {
  DenseElementsAttr dense = denseValueOf(value);
  if (!dense)
    return dyn_cast<UnitAttr>(value);
  return DenseElementsAttr::getFromRawBuffer(dense.getType().clone(stored(dense.getElementType())),
                                             dense.getRawData());
}

LogicalResult normalizeGlobal(memref::GlobalOp global) {
  auto refuse = [&] { return emitError(global.getLoc()) << "'" << global.getName() << "' "; };
  MemRefType type = global.getType();
  if (!type.getLayout().isIdentity() || memorySpaceOf(type) != MemorySpace::Dram)
    return refuse() << "must be in DRAM, with the default layout";
  if (global.isExternal())
    return refuse() << "is defined elsewhere; give it a value, or make it an argument";
  Attribute value = plainValue(global.getInitialValueAttr());
  if (!value)
    return refuse() << "lacks its data; save the file again without eliding constants";
  global.setInitialValueAttr(value);
  global.setType(cast<MemRefType>(type.clone(stored(type.getElementType()))));
  return success();
}

} // namespace

LogicalResult passResultsAsArguments(func::FuncOp function) {
  Operation *exit = function.front().getTerminator();
  ShapeReader shapes(function);
  Build build(exit);
  llvm::BitVector arrays(exit->getNumOperands());
  unsigned nextDestination = function.getNumArguments();
  for (OpOperand &returned : exit->getOpOperands()) {
    auto type = dyn_cast<MemRefType>(returned.get().getType());
    if (!type)
      continue;
    NamedAttrList attributes;
    attributes.set(resultAttrName, build.getI64IntegerAttr(returned.getOperandNumber()));
    if (!type.hasStaticShape()) {
      AffineMap shape = shapes.read(sizesOf(build, returned.get()), function.getContext());
      if (!shape)
        return emitError(exit->getLoc())
               << "the sizes of result " << returned.getOperandNumber()
               << " are not affine in the arguments and their sizes; make the shapes static";
      attributes.set(resultShapeAttrName, AffineMapAttr::get(shape));
    }
    (void)function.insertArgument(function.getNumArguments(),
                                  MemRefType::get(type.getShape(), type.getElementType()),
                                  attributes.getDictionary(function.getContext()), exit->getLoc());
    arrays.set(returned.getOperandNumber());
  }
  // Only now, because this changes what the sizes of an array that is returned twice come from.
  for (unsigned position : arrays.set_bits()) {
    Value destination = function.getArgument(nextDestination++);
    if (!buildInPlace(exit->getOperand(position), destination))
      memref::CopyOp::create(build, exit->getOperand(position), destination);
  }
  exit->eraseOperands(arrays);
  updateSignature(function);
  return success();
}

void normalizeTypes(func::FuncOp function) {
  UnitAttr unit = UnitAttr::get(function.getContext());
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes()))
    if (getElementTypeOrSelf(type).isUnsignedInteger())
      function.setArgAttr(position, unsignedAttrName, unit);
  for (auto [position, type] : llvm::enumerate(function.getResultTypes()))
    if (type.isUnsignedInteger())
      function.setResultAttr(position, unsignedAttrName, unit);

  auto storeAsI64 = [](OpOperand &operand) {
    Build build(operand.getOwner());
    operand.set(build.convert(operand.get(), stored(operand.get().getType())));
  };
  function.walk([&](Operation *op) {
    llvm::for_each(op->getResults(), normalizeType);
    for (Region &region : op->getRegions())
      llvm::for_each(region.getArguments(), normalizeType);
  });
  function.walk([&](Operation *op) {
    if (auto load = dyn_cast<memref::LoadOp>(op); load && load.getType().isIndex())
      retype(load, stored(load.getType()), [&](Build &build) {
        return arith::IndexCastOp::create(build, build.getIndexType(), load);
      });
    else if (auto store = dyn_cast<memref::StoreOp>(op))
      storeAsI64(store.getValueMutable());
    else if (isa<func::ReturnOp>(op))
      llvm::for_each(op->getOpOperands(), storeAsI64);
    else if (isa<UnrealizedConversionCastOp>(op))
      replaceOp(op, op->getOperands());
  });
  updateSignature(function);
}

LogicalResult gatherGlobals(func::FuncOp function) {
  llvm::MapVector<StringAttr, memref::GetGlobalOp> handles;
  function.walk([&](memref::GetGlobalOp handle) {
    auto [first, isFirst] = handles.try_emplace(handle.getNameAttr().getAttr(), handle);
    if (!isFirst)
      replaceOp(handle, first->second.getResult());
  });
  for (auto [name, handle] : llvm::reverse(handles))
    if (handle != &function.front().front())
      handle->moveBefore(&function.front().front());

  auto module = function->getParentOfType<ModuleOp>();
  for (auto global : llvm::make_early_inc_range(module.getOps<memref::GlobalOp>()))
    if (!handles.contains(global.getSymNameAttr()))
      global.erase();
    else if (failed(normalizeGlobal(global)))
      return failure();
  return success();
}

} // namespace sluice::importing
