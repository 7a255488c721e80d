// The vector instructions that apply a scalar op to lanes, as plain data. The planner prices a
// recipe and the emitter follows it.
#pragma once

#include "target/Target.h"

#include "mlir/IR/BuiltinAttributes.h"

#include <optional>

namespace sluice {

struct Lane {
  unsigned bits = 32; ///< 1 for a mask.
  bool isFloat = false;

  bool isMask() const { return bits == 1; }
  bool operator==(const Lane &) const = default;
};

/// The lanes that hold `element`, if `target` has them. An `index` takes 32 bits.
std::optional<Lane> laneOf(mlir::Type element, const Target &target);

struct LaneValue {
  enum class Source { Input, Step, Constant };
  Source source = Source::Input;
  uint32_t number = 0; ///< The position of the input or step, or the constant's bits.
  Lane lane;           ///< A scalar input of a narrower type is extended to this with zeros.
  bool isVector = false;
};

struct LaneStep {
  /// What the LLVM intrinsic takes besides the operands, the rounding mode and the length.
  enum class Shape {
    Tail,       ///< A leading value for the lanes past the length.
    Accumulate, ///< A trailing policy. The result overwrites operand 0.
    Mask,       ///< Nothing.
    Bitcast,    ///< Not an instruction.
  };
  std::string intrinsic; ///< Without `llvm.riscv.`.
  Shape shape = Shape::Tail;
  Lane lane;
  llvm::SmallVector<LaneValue, 3> operands;
  std::optional<unsigned> rounding; ///< A value of `frm` or of `vxrm`.
  /// For a multiply-add: the form whose operand 0 is a factor and whose operand 2 is the addend.
  std::string overwritingFactor;
  /// The step only makes NaNs canonical, which those from float arithmetic are already.
  bool onlyCanonicalizes = false;
};

struct LaneRecipe {
  llvm::SmallVector<LaneStep, 2> steps;
  LaneValue result;
};

/// The `frm` value that stands for the mode in the control register.
constexpr unsigned dynamicRounding = 7;

struct LaneInput {
  mlir::Type element;
  bool isVector = false;
};

/// Nothing where the op has no vector form. `settings` may be null.
std::optional<LaneRecipe> selectLanes(llvm::StringRef opcode, mlir::DictionaryAttr settings,
                                      llvm::ArrayRef<LaneInput> inputs, mlir::Type result,
                                      const Target &target);

} // namespace sluice
