// Conversions and fused multiply-adds that the device and its C library lack. Each rounds once,
// to nearest even.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace sluice::emit {

/// From the 16 bits of an f16 or a bf16 to a float.
llvm::Value *widenHalf(llvm::IRBuilder<> &ir, llvm::Value *bits, bool isBrain);

/// From a float or anything wider to the 16 bits of an f16 or a bf16.
llvm::Value *roundToHalf(llvm::IRBuilder<> &ir, llvm::Value *value, bool isBrain);

/// `a * b + c` in `wide`, which must hold the product exactly. An inexact result is made odd, so
/// that rounding it to a format with two bits fewer is the same as rounding the true value.
llvm::Value *fmaToOdd(llvm::IRBuilder<> &ir, llvm::Type *wide, llvm::Value *a, llvm::Value *b,
                      llvm::Value *c);

} // namespace sluice::emit
