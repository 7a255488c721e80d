#include "dialects/MemoryOps.h"
#include "lowering/import/Steps.h"
#include "lowering/import/Views.h"
#include "source/Limits.h"

using namespace mlir;

namespace sluice::importing {
namespace {

class SizeCheck {
public:
  LogicalResult visit(Operation *op, size_t depth = 0, size_t loops = 0) {
    auto refuse = [&] { return emitError(op->getLoc()); };
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
      loops += std::max<size_t>(loop.getLoopInductionVars().value_or(Values()).size(), 1);
    else if (auto parallel = dyn_cast<affine::AffineParallelOp>(op))
      loops += parallel.getNumDims();
    if (loops > limits::loopDepth)
      return refuse() << "loops nest more than " << limits::loopDepth << " deep; merge some";
    if (depth > limits::regionDepth)
      return refuse() << "loops and conditions nest more than " << limits::regionDepth
                      << " deep; merge some";
    if (++operations > limits::operations)
      return refuse() << "the kernel has more than " << limits::operations
                      << " operations; use loops or split it";
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps())
        if (failed(visit(&inner, depth + 1, loops)))
          return failure();
    return success();
  }

private:
  size_t operations = 0;
};

/// What to change about a type, or nothing where it is supported.
std::string adviceOn(Type type) {
  if (auto array = dyn_cast<MemRefType>(type)) {
    if (array.getRank() > limits::arrayRank)
      return "arrays have at most " + std::to_string(limits::arrayRank) + " dimensions";
    type = array.getElementType();
    if (isa<ShapedType>(type))
      return "use one array of scalars, with more dimensions";
  }
  if (isa<ShapedType>(type))
    return cast<ShapedType>(type).hasRank() ? "pass it as a memref" : "give it a rank";
  if (isa<ComplexType>(type))
    return "use a last dimension of 2, or two arrays, for the real and imaginary parts";
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() >= 1 && integer.getWidth() <= 64 ? "" : "integers have 1 to 64 bits";
  if (isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(type))
    return "";
  return "use integers, index, f16, bf16, f32 or f64, and memrefs or tensors of them";
}

LogicalResult checkType(Type type, Location place) {
  std::string advice = adviceOn(type);
  if (advice.empty())
    return success();
  return emitError(place) << "type " << type << " is not supported here; " << advice;
}

/// Whether a cast changes nothing but the signedness of integers.
bool changesOnlySignedness(Operation *cast) {
  if (cast->getNumOperands() != 1 || cast->getNumResults() != 1)
    return false;
  Type from = cast->getOperand(0).getType(), to = cast->getResult(0).getType();
  Type fromElement = getElementTypeOrSelf(from), toElement = getElementTypeOrSelf(to);
  auto array = dyn_cast<MemRefType>(from);
  return fromElement.isInteger() && toElement.isInteger(fromElement.getIntOrFloatBitWidth()) &&
         (array ? array.clone(toElement) : toElement) == to;
}

/// What to change about an op, or nothing where it is supported.
StringRef adviceOn(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (auto reshape = dyn_cast<memref::ReshapeOp>(op))
    return cast<ShapedType>(reshape.getType()).hasStaticShape()
               ? ""
               : "give the result a static shape, or use memref.expand_shape";
  if (isa<UnrealizedConversionCastOp>(op))
    return changesOnlySignedness(op) ? "" : "convert with an op of the arith dialect";
  if (isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op))
    return "convert and scale in two steps";
  if (isa<arith::BitcastOp, arith::IndexCastOp, arith::IndexCastUIOp, arith::ConstantOp>(op) &&
      isa<MemRefType>(op->getResult(0).getType()))
    return "work on the elements one by one";
  if (dialect == "arith" || dialect == "math" || op->getName().getStringRef() == "cf.assert" ||
      isa<func::FuncOp, func::ReturnOp, affine::AffineApplyOp, scf::ForOp, scf::IfOp, scf::WhileOp,
          scf::YieldOp, scf::ConditionOp, memref::LoadOp, memref::StoreOp, memref::AllocOp,
          memref::AllocaOp, memref::GetGlobalOp, memref::DimOp, memref::RankOp, memref::CopyOp,
          memref::DmaStartOp, memref::DmaWaitOp, BufferOp, TransferOp, WaitOp>(op) ||
      (op->getNumResults() == 1 && viewedBy(op->getResult(0))))
    return "";
  if (isa<memref::ViewOp>(op))
    return "give each array its own memref.alloc";
  if (dialect == "memref")
    return "use memref.alloc, subview, load and store";
  if (dialect == "func")
    return "call functions directly, by name";
  if (dialect == "llvm" || dialect == "spirv")
    return "give the MLIR from before it was lowered";
  return "express it in affine, scf, arith, math, linalg or TOSA";
}

LogicalResult checkOp(Operation *op) {
  if (StringRef advice = adviceOn(op); !advice.empty())
    return emitError(op->getLoc()) << "'" << op->getName() << "' is not supported; " << advice;
  return success(llvm::all_of(op->getResultTypes(),
                              [&](Type type) { return succeeded(checkType(type, op->getLoc())); }));
}

LogicalResult checkArgument(Value argument) {
  auto array = dyn_cast<MemRefType>(argument.getType());
  if (array && memorySpaceOf(array) == MemorySpace::Tags)
    return emitError(argument.getLoc(), "arguments live in DRAM or the scratchpad; allocate tags "
                                        "inside the kernel");
  return checkType(argument.getType(), argument.getLoc());
}

LogicalResult checkArraySize(Value value, int64_t dramBytes) {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type || !type.hasRank() || !type.getElementType().isIntOrIndexOrFloat())
    return success();
  uint64_t bytes = storageBytes(type.getElementType());
  for (int64_t size : type.getShape())
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, std::max<int64_t>(size, 1));
  if (std::cmp_less_equal(bytes, dramBytes))
    return success();
  return emitError(value.getLoc())
         << type << " does not fit in the " << dramBytes << " bytes of DRAM; work on a part of it";
}

} // namespace

LogicalResult checkSize(func::FuncOp function) { return SizeCheck().visit(function); }

LogicalResult checkSupported(func::FuncOp function) {
  for (Value argument : function.getArguments())
    if (failed(checkArgument(argument)))
      return failure();
  auto check = [](Operation *op) -> WalkResult { return checkOp(op); };
  return failure(function.walk<WalkOrder::PreOrder>(check).wasInterrupted());
}

LogicalResult checkArraySizes(func::FuncOp function, int64_t dramBytes) {
  Values values(function.getArguments());
  function.walk([&](Operation *op) { llvm::append_range(values, op->getResults()); });
  return success(llvm::all_of(
      values, [&](Value value) { return succeeded(checkArraySize(value, dramBytes)); }));
}

} // namespace sluice::importing
