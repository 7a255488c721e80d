// A backward pass finds how many low bits of each value are used. A forward pass then rebuilds
// each op once, at a width that holds those bits or the whole value.
#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"
#include "target/Rv32.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

constexpr unsigned widestLane = rv32::wordBits;

/// The low bits of such a result depend only on the same bits of its operands.
bool isModular(Operation *op) {
  return isa<AddIOp, SubIOp, MulIOp, AndIOp, OrIOp, XOrIOp, SelectOp>(op);
}

bool hasNumberResult(Operation *op) {
  return op->getNumResults() == 1 && isNumber(op->getResult(0));
}

/// A source value, in a type no wider than its own. The used bits are right; where there are more
/// of those than the type has, extending it gives the source value.
struct Held {
  Value value;
  bool isSigned = true;
};

class Rebuilder {
public:
  Rebuilder(Operation *root, Ranges &ranges) : leaves(leavesOf(root)), ranges(ranges) {
    root->walk([&](Operation *op) {
      if (op->getNumRegions())
        demandOperands(op);
    });
    for (Operation *op : llvm::reverse(leaves))
      demandOperands(op);
  }

  void run() {
    SmallVector<Value> rebuilt;
    for (Operation *op : leaves) {
      Build build(op);
      if (Held result = hasNumberResult(op) ? rebuild(build, op) : Held(); result.value) {
        held[op->getResult(0)] = result;
        rebuilt.push_back(op->getResult(0));
      } else {
        narrowOperands(build, op);
      }
    }
    for (Value source : rebuilt)
      ranges.replace(source, at(source, widthOf(source)));
  }

private:
  unsigned demandOn(OpOperand &use) {
    Operation *op = use.getOwner();
    unsigned width = widthOf(use.get());
    if (isa<IndexCastOp, IndexCastUIOp>(op))
      return widestLane;
    if (!hasNumberResult(op))
      return width;
    unsigned used = demands.lookup(op->getResult(0));
    if (auto mask = dyn_cast<AndIOp>(op);
        mask && use.getOperandNumber() == 0 && constantOf(mask.getRhs()))
      return std::min(used, ranges.of(mask.getRhs()).umax().getActiveBits());
    if (isModular(op) || isa<ExtSIOp, ExtUIOp, TruncIOp>(op))
      return used;
    if (use.getOperandNumber() == 0 && isa<ShLIOp>(op))
      return used;
    if (use.getOperandNumber() == 0 && isa<ShRSIOp, ShRUIOp>(op))
      return used + longestShift(op);
    return width;
  }

  void demandOperands(Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (isNumber(use.get())) {
        unsigned bits = std::min(demandOn(use), widthOf(use.get()));
        unsigned &demand = demands[use.get()];
        demand = std::max(demand, bits);
      }
  }

  unsigned longestShift(Operation *op) {
    return ranges.of(op->getOperand(1)).umax().getLimitedValue(widthOf(op->getResult(0)) - 1);
  }

  /// The narrowest lane of at least `bits`, or else the width of `value`.
  static unsigned laneOf(unsigned bits, Value value) {
    for (unsigned lane : laneWidths)
      if (lane >= bits && lane < widthOf(value))
        return lane;
    return widthOf(value);
  }

  Held heldOf(Value source) { return held.lookup_or(source, Held{source}); }
  /// A constant costs nothing at any width.
  unsigned heldWidth(Value source) {
    return constantOf(source) ? 0 : widthOf(heldOf(source).value);
  }

  /// The conversion stands where the source defined the value, so all users share it.
  Value at(Value source, unsigned bits) {
    Held from = heldOf(source);
    if (widthOf(from.value) == bits)
      return from.value;
    Value &converted = conversions[{source, bits}];
    if (!converted) {
      Operation *definition = source.getDefiningOp();
      Build build(definition ? definition : source.getParentBlock()->getParentOp());
      build.setInsertionPointAfterValue(source);
      converted = build.resize(from.value, bits, from.isSigned);
    }
    return converted;
  }

  /// Narrowing one operand costs no more than narrowing the result; narrowing two does.
  unsigned cheapWidth(unsigned needed, unsigned used, ValueRange operands) {
    unsigned widest = 0, wider = 0;
    for (Value operand : operands) {
      widest = std::max(widest, heldWidth(operand));
      wider += heldWidth(operand) > needed;
    }
    if (wider < 2 && used <= needed)
      return needed;
    return std::max(needed, std::min(widest, widestLane));
  }

  /// Whether `source` can be an operand of an op that widens to `bits`.
  bool isHalf(Value source, unsigned bits, bool isSigned) {
    return (bits == 16 || bits == 32) && heldWidth(source) <= bits / 2 &&
           ranges.fits(source, bits / 2, isSigned);
  }

  /// Whether each factor is unsigned, where both are narrow enough for a widening product.
  std::optional<std::pair<bool, bool>> halfSigns(MulIOp product, unsigned bits) {
    for (auto signs : {std::pair(false, false), {true, true}, {false, true}, {true, false}})
      if (isHalf(product.getLhs(), bits, !signs.first) &&
          isHalf(product.getRhs(), bits, !signs.second))
        return signs;
    return std::nullopt;
  }

  Value multiplyAdd(Build &build, Value term, Value addend, unsigned bits, bool subtracts) {
    auto product = term.getDefiningOp<MulIOp>();
    if (!product || !term.hasOneUse() || product->getBlock() != build.getInsertionBlock() ||
        constantOf(addend) || !llvm::is_contained(laneWidths, bits))
      return nullptr;
    std::optional<std::pair<bool, bool>> signs = halfSigns(product, bits);
    if (signs && !subtracts)
      return build.make<WideMulAddOp>(at(product.getLhs(), bits / 2),
                                      at(product.getRhs(), bits / 2), at(addend, bits),
                                      signs->first, signs->second);
    if (signs || heldWidth(term) != bits)
      return nullptr;
    return build.make<MulAddOp>(at(product.getLhs(), bits), at(product.getRhs(), bits),
                                at(addend, bits), subtracts);
  }

  Value sum(Build &build, Value lhs, Value rhs, unsigned bits, bool subtracts) {
    if (Value fused = multiplyAdd(build, rhs, lhs, bits, subtracts))
      return fused;
    if (Value fused = subtracts ? nullptr : multiplyAdd(build, lhs, rhs, bits, false))
      return fused;
    Type type = build.getIntegerType(bits);
    for (bool isSigned : {true, false})
      if (isHalf(lhs, bits, isSigned) && isHalf(rhs, bits, isSigned))
        return build.make<WideAddOp>(type, at(lhs, bits / 2), at(rhs, bits / 2), subtracts,
                                     !isSigned);
    if (!subtracts && (constantOf(rhs) || (!constantOf(lhs) && heldWidth(lhs) < heldWidth(rhs))))
      std::swap(lhs, rhs);
    for (bool isSigned : {true, false})
      if (!constantOf(lhs) && !constantOf(rhs) && isHalf(rhs, bits, isSigned))
        return build.make<WideAddOp>(type, at(lhs, bits), at(rhs, bits / 2), subtracts, !isSigned);
    return nullptr;
  }

  /// `op` itself, on operands of `bits` bits.
  Value same(Build &build, Operation *op, unsigned bits, StringRef name = "") {
    auto operands = llvm::map_to_vector<3>(op->getOperands(),
                                           [&](Value v) { return isNumber(v) ? at(v, bits) : v; });
    StringAttr opcode = name.empty() ? op->getName().getIdentifier() : build.getStringAttr(name);
    return build.OpBuilder::create(op->getLoc(), opcode, operands, build.getIntegerType(bits))
        ->getResult(0);
  }

  Held modular(Build &build, Operation *op, unsigned leastBits = 0) {
    Value result = op->getResult(0);
    unsigned used = laneOf(demands.lookup(result), result);
    unsigned needed = std::min({used, ranges.laneFor(result, true), ranges.laneFor(result, false)});
    needed = std::max(needed, laneOf(leastBits, result));
    unsigned bits = cheapWidth(needed, used, op->getOperands().take_back(2));
    Value value;
    if (isa<AddIOp, SubIOp>(op))
      value = sum(build, op->getOperand(0), op->getOperand(1), bits, isa<SubIOp>(op));
    if (auto product = dyn_cast<MulIOp>(op))
      if (auto signs = halfSigns(product, bits))
        value = build.make<WideMulOp>(build.getIntegerType(bits), at(product.getLhs(), bits / 2),
                                      at(product.getRhs(), bits / 2), signs->first, signs->second);
    return {value ? value : same(build, op, bits), !ranges.fits(result, bits, false)};
  }

  Held shiftRight(Build &build, Operation *op) {
    Value value = op->getOperand(0), amount = op->getOperand(1);
    unsigned used = demands.lookup(op->getResult(0)), longest = longestShift(op);
    unsigned whole = ranges.laneFor(value, false);
    if (isa<ShRSIOp>(op))
      whole = std::min(whole, ranges.laneFor(value, true));
    unsigned bits = std::min(whole, laneOf(used + longest, value));
    bits = std::max({bits, laneOf(longest + 1, value), std::min(heldWidth(value), widestLane)});
    bool isSigned =
        isa<ShRSIOp>(op) && (bits == widthOf(value) || !ranges.fits(value, bits, false));
    if ((bits == 16 || bits == 32) && used <= bits / 2)
      return {build.make<NarrowShiftOp>(build.getIntegerType(bits / 2), at(value, bits),
                                        at(amount, bits / 2), !isSigned)};
    return {
        same(build, op, bits, isSigned ? ShRSIOp::getOperationName() : ShRUIOp::getOperationName()),
        isSigned};
  }

  /// For an op that needs its operands whole: its width, and whether they are signed there.
  std::pair<unsigned, bool> exactWidth(Operation *op, bool takesSigned) {
    ValueRange operands = op->getOperands();
    unsigned width = widthOf(operands.front()), bits = ranges.laneFor(operands, false);
    if (takesSigned)
      bits = std::min(bits, ranges.laneFor(operands, true));
    bits = cheapWidth(bits, width, operands);
    bool areUnsigned = llvm::all_of(operands, [&](Value v) { return ranges.fits(v, bits, false); });
    return {bits, takesSigned && (bits == width || !areUnsigned)};
  }

  Held exact(Build &build, Operation *op, StringRef unsignedName, bool takesSigned) {
    auto [bits, isSigned] = exactWidth(op, takesSigned);
    // The least number over -1 overflows a type that it only just fits.
    if (isSigned && isa<DivSIOp, RemSIOp>(op) &&
        ranges.least(op->getOperand(0)) == llvm::minIntN(bits))
      bits = laneOf(bits + 1, op->getResult(0));
    return {same(build, op, bits, isSigned ? "" : unsignedName), isSigned};
  }

  Held extension(Operation *op) {
    Value source = op->getOperand(0);
    Held from = heldOf(source);
    bool isSigned = isa<ExtSIOp>(op);
    if (widthOf(from.value) < widthOf(source) && (isSigned || !from.isSigned))
      return from;
    return {at(source, widthOf(source)), isSigned};
  }

  Held rebuild(Build &build, Operation *op) {
    if (isModular(op))
      return modular(build, op);
    unsigned width = widthOf(op->getResult(0));
    return llvm::TypeSwitch<Operation *, Held>(op)
        .Case([&](ShLIOp) { return modular(build, op, longestShift(op) + 1); })
        .Case<ShRSIOp, ShRUIOp>([&](auto) { return shiftRight(build, op); })
        .Case<MinSIOp, MinUIOp>(
            [&](auto) { return exact(build, op, "arith.minui", isa<MinSIOp>(op)); })
        .Case<MaxSIOp, MaxUIOp>(
            [&](auto) { return exact(build, op, "arith.maxui", isa<MaxSIOp>(op)); })
        .Case<DivSIOp, DivUIOp>(
            [&](auto) { return exact(build, op, "arith.divui", isa<DivSIOp>(op)); })
        .Case<RemSIOp, RemUIOp>(
            [&](auto) { return exact(build, op, "arith.remui", isa<RemSIOp>(op)); })
        .Case([&](math::AbsIOp absolute) {
          Value operand = absolute.getOperand();
          return Held{same(build, op, cheapWidth(ranges.laneFor(operand, true), width, operand)),
                      false};
        })
        .Case<ExtSIOp, ExtUIOp>([&](auto extend) -> Held {
          if (isNumber(extend.getIn()))
            return extension(op);
          bool isSigned = isa<ExtSIOp>(op);
          unsigned bits = laneOf(std::min(demands.lookup(extend), widestLane), extend);
          return widthOf(extend.getIn()) == 1
                     ? Held{build.resize(extend.getIn(), bits, isSigned), isSigned}
                     : Held();
        })
        .Case([&](TruncIOp truncate) -> Held {
          if (!isNumber(truncate.getIn()))
            return {};
          Held from = heldOf(truncate.getIn());
          return widthOf(from.value) < width ? from : Held{at(truncate.getIn(), width)};
        })
        .Case<IndexCastOp, IndexCastUIOp>([&](auto cast) -> Held {
          if (width <= widestLane)
            return {};
          return {build.make<IndexCastOp>(build.getI32Type(), cast.getIn())};
        })
        .Default(Held());
  }

  /// For an op whose result keeps its type.
  void narrowOperands(Build &build, Operation *op) {
    if (op->getNumOperands() == 0 || !isNumber(op->getOperand(0)))
      return;
    Value source = op->getOperand(0);
    Held from = heldOf(source);
    bool isNarrower = widthOf(from.value) < widthOf(source);
    if (auto test = dyn_cast<CmpIOp>(op)) {
      auto [bits, isSigned] = exactWidth(op, true);
      if (!isSigned)
        test.setPredicate(withoutSign(test.getPredicate()));
      op->setOperands({at(source, bits), at(test.getRhs(), bits)});
    } else if (isa<SIToFPOp, UIToFPOp>(op) && isNarrower && (isa<SIToFPOp>(op) || !from.isSigned)) {
      Type type = op->getResult(0).getType();
      op->getResult(0).replaceAllUsesWith(from.isSigned ? build.make<SIToFPOp>(type, from.value)
                                                        : build.make<UIToFPOp>(type, from.value));
    } else if (isa<IndexCastOp, IndexCastUIOp>(op) && widthOf(source) > widestLane) {
      op->getResult(0).replaceAllUsesWith(
          build.make<IndexCastOp>(build.getIndexType(), at(source, widestLane)));
    }
  }

  std::vector<Operation *> leaves;
  Ranges &ranges;
  DenseMap<Value, unsigned> demands;
  DenseMap<Value, Held> held;
  DenseMap<std::pair<Value, unsigned>, Value> conversions;
};

} // namespace

void chooseWidths(Operation *root, Ranges &ranges) { Rebuilder(root, ranges).run(); }

} // namespace sluice::narrowing
