#include "lowering/copy/Premises.h"

#include "lowering/schedule/IndexBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace sluice {

Value testPremise(const Version &version, OpBuilder &builder) {
  IndexBuilder indices(version.model, builder);
  Location at = indices.location;
  Value holds = indices.test(version.premise.facts());
  // Products of sizes may not fit 32 bits.
  auto widen = [&](Value index) -> Value {
    return arith::IndexCastOp::create(builder, at, builder.getI64Type(), index);
  };
  auto requireBelow = [&](Value last, Value limit) {
    Value own = arith::CmpIOp::create(builder, at, arith::CmpIPredicate::slt, last, limit);
    holds = holds ? arith::AndIOp::create(builder, at, holds, own) : own;
  };
  for (const Array &array : version.model.arrays) {
    if (!array.hasRunTimeRows())
      continue;
    // The offset of the last element within the dimensions so far.
    Value last = widen(indices.constant(0));
    for (auto [size, source] : llvm::reverse(llvm::zip(array.sizes, array.sources))) {
      Value stride = widen(indices.valueOf(source.scale));
      if (!source.scale.isConstant())
        requireBelow(last, stride);
      Value span = arith::MulIOp::create(builder, at, widen(indices.valueOf(*size - 1)), stride);
      last = arith::AddIOp::create(builder, at, last, span);
    }
    requireBelow(last, widen(builder.createOrFold<memref::DimOp>(at, array.memref, 0)));
  }
  return holds;
}

} // namespace sluice
