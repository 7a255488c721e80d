#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"
#include "target/Rv32.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

using rv32::wordBits;

struct Pair {
  Value low, high;
};

class Splitter {
public:
  Splitter(Operation *op, Ranges &ranges, ArrayRef<Pair> in)
      : build(op), op(op), ranges(ranges), in(in) {}

  /// The halves of a wide result, or nothing. Bits past the width of its type mean nothing.
  Pair split() {
    if (widthOf(op->getResult(0)) < 2 * wordBits &&
        !isa<ConstantOp, ExtSIOp, ExtUIOp, TruncIOp, AndIOp, OrIOp, XOrIOp, AddIOp, SubIOp, MulIOp,
             SelectOp>(op))
      return {};
    return llvm::TypeSwitch<Operation *, Pair>(op)
        .Case([&](ConstantOp constant) {
          int64_t number = *constantOf(constant);
          return Pair{word(number), word(number >> wordBits)};
        })
        .Case<ExtSIOp, ExtUIOp>([&](auto extend) -> Pair {
          if (isWide(extend.getIn())) {
            unsigned spare = 2 * wordBits - widthOf(extend.getIn());
            Value top = build.with<ShLIOp>(in[0].high, spare);
            return {in[0].low, isa<ExtSIOp>(op) ? build.with<ShRSIOp>(top, spare)
                                                : build.with<ShRUIOp>(top, spare)};
          }
          Value low = build.resize(extend.getIn(), wordBits, isa<ExtSIOp>(op));
          return {low, fill(low, isa<ExtSIOp>(op))};
        })
        .Case([&](TruncIOp) { return in[0]; })
        .Case<AndIOp, OrIOp, XOrIOp>([&]<typename Op>(Op) {
          return Pair{build.make<Op>(in[0].low, in[1].low), build.make<Op>(in[0].high, in[1].high)};
        })
        .Case<AddIOp, SubIOp>([&]<typename Op>(Op) {
          Value low = build.make<Op>(in[0].low, in[1].low);
          Value carry = isa<AddIOp>(op) ? isBelow(low, in[0].low) : isBelow(in[0].low, in[1].low);
          Value high = build.make<Op>(in[0].high, in[1].high);
          return Pair{low, build.select(carry, build.with<Op>(high, 1), high)};
        })
        .Case([&](MulIOp) { return product(); })
        .Case<ShLIOp, ShRSIOp, ShRUIOp>([&](auto) { return shift(); })
        .Case([&](SelectOp select) { return choose(select.getCondition(), in[0], in[1]); })
        .Case<DivSIOp, DivUIOp, RemSIOp, RemUIOp>([&](auto) { return divide(); })
        .Case([&](math::AbsIOp) { return timesSignOf(in[0], in[0]); })
        .Case([&](MinSIOp) { return choose(compare(CmpIPredicate::slt), in[0], in[1]); })
        .Case([&](MaxSIOp) { return choose(compare(CmpIPredicate::sgt), in[0], in[1]); })
        .Case([&](MinUIOp) { return choose(compare(CmpIPredicate::ult), in[0], in[1]); })
        .Case([&](MaxUIOp) { return choose(compare(CmpIPredicate::ugt), in[0], in[1]); })
        .Default(Pair());
  }

  /// The narrow result of an op on i64 operands, or null.
  Value finish() {
    if (auto test = dyn_cast<CmpIOp>(op); test && widthOf(test.getLhs()) == 2 * wordBits)
      return compare(test.getPredicate());
    if (isa<TruncIOp>(op) && widthOf(op->getResult(0)) <= wordBits)
      return build.resize(in[0].low, widthOf(op->getResult(0)));
    return nullptr;
  }

private:
  Value word(int64_t number) { return build.integer(wordBits, number); }
  Value fill(Value high, bool isSigned) {
    return isSigned ? build.with<ShRSIOp>(high, wordBits - 1) : word(0);
  }
  Value isBelow(Value lhs, Value rhs) { return build.compare(CmpIPredicate::ult, lhs, rhs); }

  Pair choose(Value condition, Pair yes, Pair no) {
    return {build.select(condition, yes.low, no.low), build.select(condition, yes.high, no.high)};
  }

  Pair timesSignOf(Pair number, Pair sign) {
    Value low = build.make<SubIOp>(word(0), number.low), high = build.with<XOrIOp>(number.high, -1);
    high = build.select(isBelow(low, word(1)), build.with<AddIOp>(high, 1), high);
    return choose(build.compare(CmpIPredicate::slt, sign.high, word(0)), {low, high}, number);
  }

  Value compare(CmpIPredicate predicate) {
    Value tie = build.compare(CmpIPredicate::eq, in[0].high, in[1].high);
    Value byLow = build.compare(withoutSign(predicate), in[0].low, in[1].low);
    return build.select(tie, byLow, build.compare(predicate, in[0].high, in[1].high));
  }

  Pair product() {
    bool isSigned = ranges.laneFor(op->getOperands(), true) <= wordBits;
    Value high = build.make<MulHighOp>(in[0].low, in[1].low, !isSigned);
    for (unsigned side : {0, 1})
      if (!isSigned && !ranges.fits(op->getOperand(side), wordBits, false))
        high = build.make<MulAddOp>(in[side].high, in[1 - side].low, high, false);
    return {build.make<MulIOp>(in[0].low, in[1].low), high};
  }

  /// Long division by one digit of 16 bits.
  Pair divide() {
    constexpr unsigned digitBits = wordBits / 2;
    if (!ranges.fits(op->getOperand(1), digitBits, false))
      return {};
    bool isSigned = isa<DivSIOp, RemSIOp>(op);
    auto [low, rest] = isSigned ? timesSignOf(in[0], in[0]) : in[0];
    auto nextDigits = [&] {
      Value digits = build.make<DivUIOp>(rest, in[1].low);
      rest = build.make<MulAddOp>(digits, in[1].low, rest, true);
      return digits;
    };
    auto join = [&](Value upper, Value lower) {
      return build.make<OrIOp>(build.with<ShLIOp>(upper, digitBits), lower);
    };
    Value high = nextDigits();
    rest = join(rest, build.with<ShRUIOp>(low, digitBits));
    Value middle = nextDigits();
    rest = join(rest, build.with<AndIOp>(low, (1 << digitBits) - 1));
    Pair quotient{join(middle, nextDigits()), high};
    Pair result = isa<DivSIOp, DivUIOp>(op) ? quotient : Pair{rest, word(0)};
    return isSigned ? timesSignOf(result, in[0]) : result;
  }

  Pair shift() {
    Value amount = build.with<AndIOp>(in[1].low, wordBits - 1);
    Value rest = build.with<XOrIOp>(amount, wordBits - 1);
    Value isShort = isBelow(in[1].low, word(wordBits));
    auto [low, high] = in[0];
    // The bits that cross over move in two steps, as a shift by the whole width is undefined.
    if (isa<ShLIOp>(op)) {
      Value moved = build.make<ShLIOp>(low, amount);
      Value crossing = build.make<ShRUIOp>(build.with<ShRUIOp>(low, 1), rest);
      Value joined = build.make<OrIOp>(crossing, build.make<ShLIOp>(high, amount));
      return choose(isShort, {moved, joined}, {word(0), moved});
    }
    bool isSigned = isa<ShRSIOp>(op);
    Value moved = isSigned ? build.make<ShRSIOp>(high, amount) : build.make<ShRUIOp>(high, amount);
    Value crossing = build.make<ShLIOp>(build.with<ShLIOp>(high, 1), rest);
    Value joined = build.make<OrIOp>(crossing, build.make<ShRUIOp>(low, amount));
    return choose(isShort, {joined, moved}, {moved, fill(high, isSigned)});
  }

  Build build;
  Operation *op;
  Ranges &ranges;
  ArrayRef<Pair> in;
};

} // namespace

void splitWideIntegers(Operation *root, Ranges &ranges) {
  DenseMap<Value, Pair> pairs;
  for (Operation *op : leavesOf(root)) {
    SmallVector<Pair, 2> in;
    for (Value operand : llvm::make_filter_range(op->getOperands(), isWide))
      in.push_back(pairs.lookup(operand));
    if (op->getNumResults() != 1 || llvm::any_of(in, [](Pair pair) { return !pair.low; }))
      continue;
    Splitter splitter(op, ranges, in);
    if (isWide(op->getResult(0)))
      pairs[op->getResult(0)] = splitter.split();
    else if (Value narrow = in.empty() ? nullptr : splitter.finish())
      ranges.replace(op->getResult(0), narrow);
  }
}

} // namespace sluice::narrowing
