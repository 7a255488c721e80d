// Each match gives a narrow op whose result is extended back to the source's type.
#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

/// Whether `term` is `2^amount / 2`.
bool isHalf(Value term, Value amount) {
  if (std::optional<int64_t> bits = constantOf(amount))
    return *bits >= 1 && *bits < 63 && constantOf(term) == int64_t{1} << (*bits - 1);
  Operation *op = term.getDefiningOp();
  if (isa_and_present<ShRSIOp, ShRUIOp>(op) && constantOf(op->getOperand(1)) == 1) {
    auto whole = op->getOperand(0).getDefiningOp<ShLIOp>();
    return whole && constantOf(whole.getLhs()) == 1 && whole.getRhs() == amount;
  }
  auto power = dyn_cast_if_present<ShLIOp>(op);
  Operation *less =
      power && constantOf(power.getLhs()) == 1 ? power.getRhs().getDefiningOp() : nullptr;
  return isa_and_present<SubIOp, AddIOp>(less) && less->getOperand(0) == amount &&
         constantOf(less->getOperand(1)) == (isa<SubIOp>(less) ? 1 : -1);
}

/// How many low bits of `value` its users take.
unsigned bitsTaken(Value value) {
  unsigned bits = 0;
  for (Operation *user : value.getUsers())
    bits = std::max(bits, widthOf(isa<TruncIOp>(user) ? user->getResult(0) : value));
  return bits;
}

/// The terms of a sum, up to a few.
SmallVector<Value> termsOf(Value sum) {
  constexpr size_t mostTerms = 4;
  SmallVector<Value> terms{sum};
  for (size_t next = 0; next < terms.size() && terms.size() < mostTerms;) {
    if (auto add = terms[next].getDefiningOp<AddIOp>()) {
      terms[next] = add.getLhs();
      terms.push_back(add.getRhs());
    } else {
      ++next;
    }
  }
  return terms;
}

/// `floor(value / 2^amount)`, or with `round`, `floor(value / 2^amount + 1/2)`.
struct Shift {
  Value value, amount;
  bool round = false;
};

/// `floor((lhs * rhs + bias) / 2^amount)`, rounded or not like a Shift. The bias is
/// `biases[0]` where there is no condition or it holds, and otherwise `biases[1]`.
struct ScaledProduct {
  Value lhs, rhs, amount, condition;
  bool round = false;
  std::array<int64_t, 2> biases{};
};

class Matcher {
public:
  Matcher(Operation *op, Ranges &ranges)
      : build(op), ranges(ranges), width(widthOf(op->getResult(0))) {}

  Value match(Operation *op) {
    return llvm::TypeSwitch<Operation *, Value>(op)
        .Case<MinSIOp, MaxSIOp>([&](auto) { return clamp(op->getResult(0)); })
        .Case([&](ShRSIOp shift) {
          for (auto rule : {&Matcher::scaledProduct, &Matcher::average, &Matcher::roundingShift})
            if (Value matched = (this->*rule)(shift))
              return matched;
          return Value();
        })
        .Case([&](ShRUIOp shift) { return unsignedHighHalf(shift.getLhs(), shift.getRhs()); })
        .Case([&](math::AbsIOp absolute) { return distance(absolute.getOperand()); })
        .Case([&](DivSIOp divide) { return quotient(divide.getLhs(), divide.getRhs()); })
        .Case([&](RemSIOp remainder) -> Value {
          Value whole = quotient(remainder.getLhs(), remainder.getRhs());
          return whole ? build.make<SubIOp>(remainder.getLhs(),
                                            build.make<MulIOp>(whole, remainder.getRhs()))
                       : nullptr;
        })
        .Default(Value());
  }

private:
  Value widen(Value narrow, bool isSigned = true) { return build.resize(narrow, width, isSigned); }
  bool bothFit(Operation *op, unsigned bits, bool isSigned) {
    return ranges.fits(op->getOperand(0), bits, isSigned) &&
           ranges.fits(op->getOperand(1), bits, isSigned);
  }
  bool isWithin(Value value, int64_t least, int64_t most) {
    return ranges.least(value) >= least && ranges.most(value) <= most;
  }

  Shift parseShift(ShRSIOp shift) {
    Value amount = shift.getRhs();
    if (auto add = shift.getLhs().getDefiningOp<AddIOp>(); add && isWithin(amount, 0, width - 2))
      for (unsigned side : {0, 1}) {
        Value value = add.getOperand(side), half = add.getOperand(1 - side);
        if (isHalf(half, amount) && ranges.least(half) >= 0 &&
            ranges.most(value) <= llvm::maxIntN(width) - ranges.most(half))
          return {value, amount, true};
      }
    return {shift.getLhs(), amount};
  }

  Value roundingShift(ShRSIOp op) {
    Shift shift = parseShift(op);
    bool isSigned = ranges.laneFor(shift.value, true) <= ranges.laneFor(shift.value, false);
    unsigned bits = ranges.laneFor(shift.value, isSigned);
    if (!shift.round || !llvm::is_contained(laneWidths, bits) || ranges.most(shift.amount) >= bits)
      return nullptr;
    // The plain sum and shift may run in narrower lanes, where they wrap unseen.
    if (bitsTaken(op) + ranges.most(shift.amount) <= bits / 2)
      return nullptr;
    if (bits > 8 && ranges.fits(op, bits / 2, isSigned))
      return widen(clip(shift, bits, isSigned), isSigned);
    Value value = build.resize(shift.value, bits);
    return widen(build.make<RoundShiftOp>(value, build.resize(shift.amount, bits), !isSigned),
                 isSigned);
  }

  Value average(ShRSIOp op) {
    SmallVector<Value> terms = termsOf(op.getLhs());
    size_t count = terms.size();
    llvm::erase_if(terms, [](Value term) { return constantOf(term) == 1; });
    if (constantOf(op.getRhs()) != 1 || terms.size() != 2 || count > 3)
      return nullptr;
    bool isSigned = ranges.laneFor(terms, true) < ranges.laneFor(terms, false);
    unsigned bits = ranges.laneFor(terms, isSigned);
    if (bits + 2 > width)
      return nullptr;
    Value lhs = build.resize(terms[0], bits);
    return widen(build.make<AverageOp>(lhs, build.resize(terms[1], bits), !isSigned, count == 3),
                 isSigned);
  }

  /// The larger less the smaller needs no bit for a sign.
  Value distance(Value difference) {
    auto subtract = difference.getDefiningOp<SubIOp>();
    if (!subtract)
      return nullptr;
    ValueRange ends = subtract.getOperands();
    bool isSigned = ranges.laneFor(ends, true) < ranges.laneFor(ends, false);
    unsigned bits = ranges.laneFor(ends, isSigned);
    if (bits == width || ranges.fits(difference, bits, true))
      return nullptr;
    Value lhs = build.resize(ends[0], bits), rhs = build.resize(ends[1], bits);
    Value larger = isSigned ? build.make<MaxSIOp>(lhs, rhs) : build.make<MaxUIOp>(lhs, rhs);
    Value smaller = isSigned ? build.make<MinSIOp>(lhs, rhs) : build.make<MinUIOp>(lhs, rhs);
    return widen(build.make<SubIOp>(larger, smaller), false);
  }

  std::optional<ScaledProduct> parseProduct(ShRSIOp shift) {
    ScaledProduct product{.amount = shift.getRhs()};
    bool hasBias = false;
    for (Value term : termsOf(shift.getLhs())) {
      auto multiply = term.getDefiningOp<MulIOp>();
      auto choice = term.getDefiningOp<SelectOp>();
      if (multiply && !product.lhs) {
        product.lhs = multiply.getLhs();
        product.rhs = multiply.getRhs();
      } else if (!product.round && isHalf(term, product.amount)) {
        product.round = true;
      } else {
        std::optional<int64_t> first = constantOf(choice ? choice.getTrueValue() : term);
        std::optional<int64_t> second = constantOf(choice ? choice.getFalseValue() : term);
        if (!first || !second || std::exchange(hasBias, true))
          return std::nullopt;
        product.biases = {*first, *second};
        product.condition = choice ? choice.getCondition() : Value();
      }
    }
    return product.lhs ? std::optional(product) : std::nullopt;
  }

  Value unsignedHighHalf(Value product, Value amount) {
    auto multiply = product.getDefiningOp<MulIOp>();
    unsigned bits = multiply ? ranges.laneFor(multiply.getOperands(), false) : width;
    if (2 * bits > width || !isWithin(amount, bits, 2 * bits - 1))
      return nullptr;
    Value lhs = build.resize(multiply.getLhs(), bits);
    Value high = build.make<MulHighOp>(lhs, build.resize(multiply.getRhs(), bits), true);
    return widen(build.make<ShRUIOp>(high, build.with<SubIOp>(build.resize(amount, bits), bits)),
                 false);
  }

  Value shiftOn(Value value, const ScaledProduct &product, unsigned done) {
    Value amount = build.with<SubIOp>(build.resize(product.amount, widthOf(value)), done);
    return widen(product.round ? build.make<RoundShiftOp>(value, amount, false)
                               : build.make<ShRSIOp>(value, amount));
  }

  /// -1 where `condition` equals `when`, and otherwise 0.
  Value minusOneWhere(Value condition, bool when, unsigned bits) {
    auto test = condition.getDefiningOp<CmpIOp>();
    if (test && isNumber(test.getLhs()) && constantOf(test.getRhs()) == 0 &&
        ranges.fits(test.getLhs(), bits, true) &&
        test.getPredicate() == (when ? CmpIPredicate::slt : CmpIPredicate::sge))
      return build.with<ShRSIOp>(build.resize(test.getLhs(), bits), bits - 1);
    Value yes = build.integer(bits, when ? -1 : 0);
    return build.select(condition, yes, build.integer(bits, when ? 0 : -1));
  }

  /// The product as a fraction of `bits` bits, and then the rest of the shift.
  Value fraction(ScaledProduct product, unsigned bits, bool maySaturate) {
    int64_t point = bits - 1, half = int64_t{1} << (point - 1), lowest = llvm::minIntN(bits);
    if (!isWithin(product.amount, 1, 2 * bits - 2) ||
        llvm::any_of(product.biases, [&](int64_t bias) { return bias < -half || bias > half; }) ||
        (!maySaturate && ranges.least(product.lhs) == lowest &&
         ranges.least(product.rhs) == lowest))
      return nullptr;
    // A shorter shift becomes a whole one where an operand has room to be scaled up.
    int64_t scale = 1;
    if (std::optional<int64_t> amount = constantOf(product.amount); amount && *amount <= point) {
      scale <<= point - *amount;
      for (int64_t &bias : product.biases)
        bias = bias * scale + (product.round ? half : 0);
      product.round = false;
      if (scale > 1 && !isWithin(product.lhs, lowest / scale + 1, -(lowest / scale) - 1))
        return nullptr;
    } else if (ranges.least(product.amount) < point + product.round) {
      return nullptr;
    }
    // A bias of minus a half is one of plus a half, less one in the last place.
    auto [first, second] = product.biases;
    bool rounds = first != 0;
    if (rounds ? std::abs(first) != half || std::abs(second) != half : second != 0)
      return nullptr;

    Value lhs = build.with<MulIOp>(build.resize(product.lhs, bits), scale);
    Value value = build.make<MulFractionOp>(lhs, build.resize(product.rhs, bits), rounds);
    if (first != second)
      value = build.make<AddIOp>(value, minusOneWhere(product.condition, first < 0, bits));
    else if (first < 0)
      value = build.with<SubIOp>(value, 1);
    return ranges.most(product.amount) <= point ? widen(value) : shiftOn(value, product, point);
  }

  Value scaledProduct(ShRSIOp shift) {
    std::optional<ScaledProduct> product = parseProduct(shift);
    if (!product)
      return nullptr;
    SmallVector<Value, 2> factors{product->lhs, product->rhs};
    unsigned bits = ranges.laneFor(factors, true);
    if (ranges.laneFor(factors, false) < bits && ranges.least(shift.getLhs()) >= 0)
      if (Value high = unsignedHighHalf(shift.getLhs(), shift.getRhs()))
        return high;
    if (2 * bits > width || ranges.fits(shift.getLhs(), bits, true))
      return nullptr;
    if (product->biases != std::array<int64_t, 2>{} ||
        !isWithin(product->amount, bits + product->round, 2 * bits - 2))
      return fraction(*product, bits, false);
    Value lhs = build.resize(product->lhs, bits);
    return shiftOn(build.make<MulHighOp>(lhs, build.resize(product->rhs, bits), false), *product,
                   bits);
  }

  /// From `bits` bits to half as many.
  Value clip(const Shift &shift, unsigned bits, bool isSigned) {
    Value amount = shift.amount ? build.resize(shift.amount, bits / 2) : build.integer(bits / 2, 0);
    return build.make<ClipOp>(amount.getType(), build.resize(shift.value, bits), amount, !isSigned,
                              shift.round);
  }

  /// `value` saturated to `bits` bits, in that type.
  Value saturate(Value value, unsigned bits, bool isSigned) {
    Operation *op = value.getDefiningOp();
    if (isa_and_present<AddIOp, SubIOp>(op) && bits + 2 <= width && bothFit(op, bits, isSigned)) {
      Value lhs = build.resize(op->getOperand(0), bits);
      return build.make<SaturatingAddOp>(lhs, build.resize(op->getOperand(1), bits),
                                         isa<SubIOp>(op), !isSigned);
    }
    Shift shift{value};
    if (auto shiftOp = dyn_cast_if_present<ShRSIOp>(op)) {
      std::optional<ScaledProduct> product = parseProduct(shiftOp);
      if (product && isSigned && 2 * bits <= width && constantOf(product->amount) == bits - 1 &&
          product->biases == std::array<int64_t, 2>{} && ranges.fits(product->lhs, bits, true) &&
          ranges.fits(product->rhs, bits, true))
        return build.resize(fraction(*product, bits, true), bits);
      Shift parsed = parseShift(shiftOp);
      unsigned lane = std::max(2 * bits, ranges.laneFor(parsed.value, true));
      // A product's own rules are cheaper than a shift of its full width.
      if (lane <= 32 && isWithin(parsed.amount, 0, lane - 1) && (lane == 2 * bits || !product))
        shift = parsed;
    }
    unsigned lane = std::max(2 * bits, ranges.laneFor(shift.value, true));
    if (lane > width || !llvm::is_contained(laneWidths, lane))
      return nullptr;
    if (!isSigned && ranges.least(shift.value) < 0)
      shift.value = build.with<MaxSIOp>(build.resize(shift.value, lane), 0);
    for (; lane > bits; lane /= 2)
      shift = {clip(shift, lane, isSigned)};
    return shift.value;
  }

  Value clamp(Value result) {
    // `value` is clamped to [least, most]. Bounds that it cannot pass are as good as any.
    int64_t least = INT64_MIN, most = INT64_MAX;
    Value value = result;
    for (Operation *op = value.getDefiningOp(); isa_and_present<MinSIOp, MaxSIOp>(op);
         op = value.getDefiningOp()) {
      unsigned side = constantOf(op->getOperand(0)) ? 0 : 1;
      std::optional<int64_t> bound = constantOf(op->getOperand(side));
      if (!bound || *bound < least || *bound > most)
        break;
      (isa<MinSIOp>(op) ? most : least) = *bound;
      value = op->getOperand(1 - side);
    }
    int64_t lowest = std::max(least, ranges.least(value)),
            highest = std::min(most, ranges.most(value));
    if (value == result || lowest > highest)
      return nullptr;
    for (unsigned bits : laneWidths)
      for (bool isSigned : {true, false}) {
        int64_t floor = isSigned ? llvm::minIntN(bits) : 0;
        int64_t ceiling =
            isSigned ? llvm::maxIntN(bits) : static_cast<int64_t>(llvm::maxUIntN(bits));
        if (bits >= width || lowest < floor || highest > ceiling)
          continue;
        bool raises = least > floor, lowers = most < ceiling;
        bool staysNarrow = bitsTaken(result) <= bits;
        Value narrow =
            (raises || lowers) && !staysNarrow ? nullptr : saturate(value, bits, isSigned);
        if (!narrow)
          continue;
        if (raises)
          narrow =
              isSigned ? build.with<MaxSIOp>(narrow, least) : build.with<MaxUIOp>(narrow, least);
        if (lowers)
          narrow = isSigned ? build.with<MinSIOp>(narrow, most) : build.with<MinUIOp>(narrow, most);
        return widen(narrow, isSigned);
      }
    return nullptr;
  }

  /// A product with the reciprocal, rounded up. Its excess over the whole range of the dividend
  /// must stay below one part in the divisor.
  Value quotient(Value dividend, Value divisorValue) {
    int64_t divisor = constantOf(divisorValue).value_or(0);
    bool isSigned = ranges.least(dividend) < 0;
    if (divisor < 2 || divisor > INT32_MAX)
      return nullptr;
    if (!isSigned && llvm::isPowerOf2_64(divisor))
      return build.with<ShRSIOp>(dividend, llvm::Log2_64(divisor));
    for (unsigned bits : laneWidths) {
      if (bits > width || !ranges.fits(dividend, bits, isSigned))
        continue;
      uint64_t largest = std::max(-ranges.least(dividend), ranges.most(dividend));
      for (unsigned shift = 0; shift < bits; ++shift) {
        uint64_t scale = uint64_t{1} << (bits + shift), reciprocal = scale / divisor + 1;
        uint64_t excess = reciprocal * divisor - scale;
        if (!llvm::isUIntN(bits, reciprocal) || excess * largest >= scale)
          continue;
        Value narrow = build.resize(dividend, bits);
        Value high = build.make<MulHighOp>(narrow, build.integer(bits, reciprocal), !isSigned);
        if (!isSigned)
          return widen(build.with<ShRUIOp>(high, shift), false);
        // With its top bit set the reciprocal was taken as 2^bits too small.
        if (!llvm::isUIntN(bits - 1, reciprocal))
          high = build.make<AddIOp>(high, narrow);
        Value floored = build.with<ShRSIOp>(high, shift);
        return widen(build.make<AddIOp>(floored, build.with<ShRUIOp>(narrow, bits - 1)));
      }
    }
    return nullptr;
  }

  Build build;
  Ranges &ranges;
  unsigned width;
};

} // namespace

void matchIdioms(Operation *root, Ranges &ranges) {
  // Backwards, so that a clamp sees the shift below it, and a shift the product.
  for (std::vector<Operation *> leaves = leavesOf(root); Operation *op : llvm::reverse(leaves))
    if (op->getNumResults() == 1 && isNumber(op->getResult(0)) && !op->use_empty())
      if (Value matched = Matcher(op, ranges).match(op))
        ranges.replace(op->getResult(0), matched);
}

} // namespace sluice::narrowing
