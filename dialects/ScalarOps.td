include "dialects/SluiceDialect.td"
include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

// Arithmetic that one vector instruction performs. Formulas are over unbounded integers, and a
// result wraps unless it is said to saturate. Operands are signed unless a flag says otherwise.
// Every multiply-add has its addend as operand 2.
def Sluice_Word : AnyTypeOf<[I8, I16, I32]>;

class Sluice_ScalarOp<string mnemonic, list<Trait> traits = []>
    : Sluice_Op<mnemonic, !listconcat([Pure], traits)> {
  let results = (outs Sluice_Word:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

class Sluice_SameTypeOp<string mnemonic> : Sluice_ScalarOp<mnemonic, [SameOperandsAndResultType]> {
  let assemblyFormat = "operands attr-dict `:` type($result)";
}

class Sluice_Twice<string wide, string half> : PredOpTrait<wide # " is twice as wide as " # half,
    CPred<"$" # wide # ".getType().getIntOrFloatBitWidth() == 2 * $" # half #
          ".getType().getIntOrFloatBitWidth()">>;

def Sluice_NegatedFmaOp : Sluice_SameTypeOp<"negated_fma"> {
  let summary = "A fused multiply-add with a negated term";
  let description = [{
    `±(lhs * rhs) ± addend`, rounded once.
  }];
  let arguments = (ins F32:$lhs, F32:$rhs, F32:$addend, UnitAttr:$negate_product,
      UnitAttr:$negate_addend,
      DefaultValuedAttr<Arith_FastMathAttr, "::mlir::arith::FastMathFlags::none">:$fastmath);
  let results = (outs F32:$result);
}

def Sluice_AtLeastOp : Sluice_Op<"at_least", [Pure]> {
  let summary = "Raise a float to a negative bound";
  let description = [{
    `bound` where `value < bound`, and otherwise `value`, so a NaN stays a NaN.
  }];
  let arguments = (ins F32:$value,
      ConfinedAttr<F32Attr, [AttrConstraint<CPred<[{
        ::llvm::cast<::mlir::FloatAttr>($_self).getValueAsDouble() < 0}]>, "below zero">]>:$bound);
  let results = (outs F32:$result);
  let assemblyFormat = "$value `,` $bound attr-dict";
}

def Sluice_MulAddOp : Sluice_SameTypeOp<"mul_add"> {
  let summary = "Integer multiply-add";
  let description = [{
    `addend ± lhs * rhs`.
  }];
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, Sluice_Word:$addend,
                       UnitAttr:$negate_product);
}

def Sluice_WideAddOp : Sluice_ScalarOp<"wide_add", [Sluice_Twice<"result", "rhs">,
    PredOpTrait<"lhs has the type of rhs or of the result",
                Or<[AllTypesMatch<["lhs", "rhs"]>.predicate,
                    AllTypesMatch<["lhs", "result"]>.predicate]>>]> {
  let summary = "Add or subtract into twice the width";
  let description = [{
    `lhs ± rhs`. `lhs` may be wide already.
  }];
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, UnitAttr:$subtract,
                       UnitAttr:$is_unsigned);
}

def Sluice_WideMulOp : Sluice_ScalarOp<"wide_mul", [AllTypesMatch<["lhs", "rhs"]>,
                                                    Sluice_Twice<"result", "rhs">]> {
  let summary = "Multiply into twice the width";
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, UnitAttr:$lhs_unsigned,
                       UnitAttr:$rhs_unsigned);
}

def Sluice_WideMulAddOp : Sluice_ScalarOp<"wide_mul_add", [AllTypesMatch<["lhs", "rhs"]>,
    AllTypesMatch<["addend", "result"]>, Sluice_Twice<"result", "rhs">]> {
  let summary = "Multiply into twice the width and add";
  let description = [{
    `addend + lhs * rhs`.
  }];
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, Sluice_Word:$addend,
                       UnitAttr:$lhs_unsigned, UnitAttr:$rhs_unsigned);
}

def Sluice_NarrowShiftOp : Sluice_ScalarOp<"narrow_shift", [AllTypesMatch<["amount", "result"]>,
                                                            Sluice_Twice<"value", "result">]> {
  let summary = "Shift right into half the width";
  let description = [{
    `floor(value / 2^amount)`. `amount` is taken modulo the width of `value`.
  }];
  let arguments = (ins Sluice_Word:$value, Sluice_Word:$amount, UnitAttr:$is_unsigned);
}

def Sluice_ClipOp : Sluice_ScalarOp<"clip", [AllTypesMatch<["amount", "result"]>,
                                             Sluice_Twice<"value", "result">]> {
  let summary = "Shift right and saturate to half the width";
  let description = [{
    `floor(value / 2^amount)`, or with `round`, `floor(value / 2^amount + 1/2)`, saturated.
    `amount` is taken modulo the width of `value`.
  }];
  let arguments = (ins Sluice_Word:$value, Sluice_Word:$amount, UnitAttr:$is_unsigned,
                       UnitAttr:$round);
}

def Sluice_RoundShiftOp : Sluice_SameTypeOp<"round_shift"> {
  let summary = "Shift right and round";
  let description = [{
    `floor(value / 2^amount + 1/2)`. `amount` is taken modulo the width.
  }];
  let arguments = (ins Sluice_Word:$value, Sluice_Word:$amount, UnitAttr:$is_unsigned);
}

def Sluice_MulHighOp : Sluice_SameTypeOp<"mul_high"> {
  let summary = "The high half of a product";
  let description = [{
    `floor(lhs * rhs / 2^width)`.
  }];
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, UnitAttr:$is_unsigned);
}

def Sluice_MulFractionOp : Sluice_SameTypeOp<"mul_fraction"> {
  let summary = "The Q7, Q15 or Q31 product";
  let description = [{
    `floor(lhs * rhs / 2^(width - 1))`, with `1/2` added before the floor under `round`, saturated.
  }];
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, UnitAttr:$round);
}

def Sluice_SaturatingAddOp : Sluice_SameTypeOp<"saturating_add"> {
  let summary = "Add or subtract, and saturate";
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, UnitAttr:$subtract,
                       UnitAttr:$is_unsigned);
}

def Sluice_AverageOp : Sluice_SameTypeOp<"average"> {
  let summary = "Half of a sum";
  let description = [{
    `floor((lhs + rhs) / 2)`, or with `round`, `floor((lhs + rhs + 1) / 2)`.
  }];
  let arguments = (ins Sluice_Word:$lhs, Sluice_Word:$rhs, UnitAttr:$is_unsigned, UnitAttr:$round);
}
