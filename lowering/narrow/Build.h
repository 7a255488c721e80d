// A terse way to write scalar arithmetic.
#pragma once

#include "dialects/ScalarOps.h"
#include "target/Rv32.h"

#include "mlir/IR/Matchers.h"

namespace sluice::narrowing {

inline unsigned widthOf(mlir::Value value) { return value.getType().getIntOrFloatBitWidth(); }

/// Whether this stage may change the value's type: masks and subscripts stay as they are.
inline bool isNumber(mlir::Value value) {
  return value.getType().isSignlessInteger() && widthOf(value) > 1 && widthOf(value) <= 64;
}

/// Whether it is a number that no lane holds.
inline bool isWide(mlir::Value value) { return isNumber(value) && widthOf(value) > rv32::wordBits; }

inline std::optional<int64_t> constantOf(mlir::Value value) {
  llvm::APInt number;
  return matchPattern(value, mlir::m_ConstantInt(&number)) ? number.trySExtValue() : std::nullopt;
}

inline mlir::arith::CmpIPredicate withoutSign(mlir::arith::CmpIPredicate predicate) {
  using enum mlir::arith::CmpIPredicate;
  for (auto [withSign, without] : {std::pair(slt, ult), {sle, ule}, {sgt, ugt}, {sge, uge}})
    if (predicate == withSign)
      return without;
  return predicate;
}

/// The ops under `root` that have no regions, in program order.
inline std::vector<mlir::Operation *> leavesOf(mlir::Operation *root) {
  std::vector<mlir::Operation *> leaves;
  root->walk([&](mlir::Operation *op) {
    if (op->getNumRegions() == 0)
      leaves.push_back(op);
  });
  return leaves;
}

class Build : public mlir::ImplicitLocOpBuilder {
public:
  /// Inserts before `op`, with its location.
  explicit Build(mlir::Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}

  template <typename Op, typename... Arguments>
  mlir::Value make(const Arguments &...arguments) {
    return Op::create(*this, arguments...);
  }

  /// The low `bits` of `number`.
  mlir::Value integer(unsigned bits, int64_t number) {
    return make<mlir::arith::ConstantOp>(
        getIntegerAttr(getIntegerType(bits), llvm::APInt(64, number).trunc(bits)));
  }

  /// An integer op with a constant for its second operand.
  template <typename Op>
  mlir::Value with(mlir::Value lhs, int64_t rhs) {
    return make<Op>(lhs, integer(widthOf(lhs), rhs));
  }

  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value lhs, mlir::Value rhs) {
    return make<mlir::arith::CmpIOp>(predicate, lhs, rhs);
  }
  mlir::Value select(mlir::Value condition, mlir::Value yes, mlir::Value no) {
    return make<mlir::arith::SelectOp>(condition, yes, no);
  }

  mlir::Value resize(mlir::Value value, unsigned bits, bool isSigned = true) {
    mlir::Type type = getIntegerType(bits);
    if (bits == widthOf(value))
      return value;
    if (bits < widthOf(value))
      return createOrFold<mlir::arith::TruncIOp>(type, value);
    return isSigned ? createOrFold<mlir::arith::ExtSIOp>(type, value)
                    : createOrFold<mlir::arith::ExtUIOp>(type, value);
  }
};

} // namespace sluice::narrowing
