#include "lowering/emit/FloatFormats.h"

using namespace llvm;

namespace sluice::emit {

static Value *bitsOf(IRBuilder<> &ir, Value *value) {
  return ir.CreateBitCast(value, ir.getIntNTy(value->getType()->getScalarSizeInBits()));
}

/// `rounded` is the true value less `error`, rounded to nearest.
static Value *makeOdd(IRBuilder<> &ir, Value *rounded, Value *error) {
  Value *bits = bitsOf(ir, rounded);
  Value *errorIsNegative = ir.CreateIsNeg(bitsOf(ir, error));
  Value *wentOutwards = ir.CreateXor(errorIsNegative, ir.CreateIsNeg(bits));
  Value *odd = ir.CreateOr(ir.CreateSub(bits, ir.CreateZExt(wentOutwards, bits->getType())), 1);
  Value *isInexact = ir.CreateFCmpONE(error, ConstantFP::get(error->getType(), 0));
  return ir.CreateSelect(isInexact, ir.CreateBitCast(odd, rounded->getType()), rounded);
}

Value *widenHalf(IRBuilder<> &ir, Value *bits, bool isBrain) {
  Type *single = ir.getFloatTy();
  bits = ir.CreateZExt(bits, ir.getInt32Ty());
  if (isBrain)
    return ir.CreateBitCast(ir.CreateShl(bits, 16), single);
  Value *size = ir.CreateAnd(bits, 0x7fff);
  Value *moved = ir.CreateShl(size, 13);
  // The product moves the exponent's bias from 15 to 127, and normalises a subnormal number.
  Value *finite = ir.CreateFMul(ir.CreateBitCast(moved, single), ConstantFP::get(single, 0x1p112));
  Value *isFinite = ir.CreateICmpULT(size, ir.getInt32(0x7c00));
  Value *special = ir.CreateOr(moved, 0x7f80'0000);
  Value *wide = ir.CreateSelect(isFinite, bitsOf(ir, finite), special);
  return ir.CreateBitCast(ir.CreateOr(wide, ir.CreateShl(ir.CreateAnd(bits, 0x8000), 16)), single);
}

static Value *dropBits(IRBuilder<> &ir, Value *bits, unsigned count) {
  Value *isOdd = ir.CreateAnd(ir.CreateLShr(bits, count), 1);
  Value *nearlyHalf = ir.getInt32((1U << (count - 1)) - 1);
  return ir.CreateLShr(ir.CreateAdd(bits, ir.CreateAdd(isOdd, nearlyHalf)), count);
}

Value *roundToHalf(IRBuilder<> &ir, Value *value, bool isBrain) {
  Type *single = ir.getFloatTy();
  if (value->getType() != single) {
    Value *rounded = ir.CreateFPTrunc(value, single);
    value = makeOdd(ir, rounded, ir.CreateFSub(value, ir.CreateFPExt(rounded, value->getType())));
  }
  Value *bits = bitsOf(ir, value);
  Value *size = ir.CreateAnd(bits, 0x7fff'ffff);
  Value *half = nullptr;
  if (isBrain) {
    half = dropBits(ir, size, 16);
  } else {
    constexpr uint32_t biasChange = (127 - 15) << 23, leastNormal = biasChange + (1 << 23);
    Value *normal = dropBits(ir, ir.CreateSub(size, ir.getInt32(biasChange)), 13);
    normal = ir.CreateBinaryIntrinsic(Intrinsic::umin, normal, ir.getInt32(0x7c00));
    // The last place of 0.5 is that of a subnormal f16, so this sum does the rounding.
    Value *pointFive = ConstantFP::get(single, 0.5);
    Value *sum = ir.CreateFAdd(ir.CreateBitCast(size, single), pointFive);
    Value *subnormal = ir.CreateSub(bitsOf(ir, sum), bitsOf(ir, pointFive));
    half = ir.CreateSelect(ir.CreateICmpULT(size, ir.getInt32(leastNormal)), subnormal, normal);
  }
  Value *isNan = ir.CreateICmpUGT(size, ir.getInt32(0x7f80'0000));
  half = ir.CreateSelect(isNan, ir.getInt32(isBrain ? 0x7fc0 : 0x7e00), half);
  Value *sign = ir.CreateAnd(ir.CreateLShr(bits, 16), 0x8000);
  return ir.CreateTrunc(ir.CreateOr(half, sign), ir.getInt16Ty());
}

Value *fmaToOdd(IRBuilder<> &ir, Type *wide, Value *a, Value *b, Value *c) {
  a = ir.CreateFPExt(a, wide);
  Value *product = ir.CreateFMul(a, ir.CreateFPExt(b, wide));
  c = ir.CreateFPExt(c, wide);
  // Knuth's two-sum gives the rounding error exactly.
  Value *sum = ir.CreateFAdd(product, c);
  Value *addendPart = ir.CreateFSub(sum, product);
  Value *productError = ir.CreateFSub(product, ir.CreateFSub(sum, addendPart));
  return makeOdd(ir, sum, ir.CreateFAdd(productError, ir.CreateFSub(c, addendPart)));
}

} // namespace sluice::emit
