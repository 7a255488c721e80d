// What a scalar op costs as `sluice.lanewise`.
#pragma once

#include "target/Target.h"

#include "mlir/IR/Operation.h"

#include <optional>

namespace sluice {

struct LaneCost {
  unsigned instructions = 0;
  unsigned datapathBits = 0; ///< For one lane, summed over the instructions.
  unsigned latency = 0;      ///< Cycles from a beat of the operands to that beat of the result.
  unsigned widestBits = 0;   ///< Of the elements involved; masks count as 8.
  /// The result takes an operand's register, so a copy is needed if all of those stay live.
  bool overwritesOperand = false;
  unsigned temporaries = 0; ///< Vectors of the widest element, live inside the sequence.
};

/// Nothing where the op has no vector form on `target`. An `index` counts as an `i32` and an `i1`
/// as a mask. Any operand may be a scalar; one that comes from a constant may be cheaper.
std::optional<LaneCost> laneCost(llvm::StringRef opcode, mlir::DictionaryAttr settings,
                                 llvm::ArrayRef<mlir::Type> operands,
                                 llvm::ArrayRef<bool> operandIsVector, mlir::Type result,
                                 const Target &target);

/// Whether vectors of `element` can be loaded and stored on `target`.
bool isLaneType(mlir::Type element, const Target &target);

} // namespace sluice
