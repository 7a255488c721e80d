#include "lowering/lanes/LaneRecipe.h"

#include <cmath>

#include "mlir/IR/BuiltinTypes.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace sluice {
namespace {

using Shape = LaneStep::Shape;
using Source = LaneValue::Source;
using Rounding = std::optional<unsigned>;

constexpr Lane maskLane{1}, byteLane{8}, halfLane{16}, wordLane{32}, floatLane{32, true};
constexpr uint32_t halfInfinity = 0x7c00;

enum FloatRounding : unsigned { nearestEven, towardZero, down, up, nearestAway };
enum FixedRounding : unsigned { halfUp, halfEven, truncate };

/// An instruction whose second operand may be a scalar, and the one with its operands exchanged.
struct Binary {
  std::string forward, reversed;
  Rounding rounding;
};

Binary commutative(const std::string &name, Rounding rounding = {}) {
  return {name, name, rounding};
}

class Selector {
public:
  Selector(DictionaryAttr settings, ArrayRef<LaneValue> inputs, Lane result)
      : in(inputs), out(result), settings(settings) {}

  LaneValue step(std::string intrinsic, Shape shape, Lane lane, ArrayRef<LaneValue> operands,
                 Rounding rounding = {}) {
    recipe.steps.push_back(
        {std::move(intrinsic), shape, lane, SmallVector<LaneValue, 3>(operands), rounding});
    return {Source::Step, static_cast<uint32_t>(recipe.steps.size() - 1), lane, true};
  }

  static LaneValue constant(Lane lane, uint32_t bits) { return {Source::Constant, bits, lane}; }
  static LaneValue half(uint32_t bits) { return constant(halfLane, bits); }
  static LaneValue word(uint32_t bits) { return constant(wordLane, bits); }
  static LaneValue real(float number) {
    return constant(floatLane, llvm::bit_cast<uint32_t>(number));
  }

  LaneValue vector(LaneValue value) {
    if (value.isVector)
      return value;
    if (!value.lane.isMask())
      return step(value.lane.isFloat ? "vfmv.v.f" : "vmv.v.x", Shape::Tail, value.lane, {value});
    value.lane = byteLane;
    return compare(commutative("vmsne"), vector(value), constant(byteLane, 0));
  }

  LaneValue binary(const Binary &op, LaneValue lhs, LaneValue rhs, Lane lane,
                   Shape shape = Shape::Tail) {
    if (!lhs.isVector && rhs.isVector && !op.reversed.empty())
      return step(op.reversed, shape, lane, {rhs, lhs}, op.rounding);
    return step(op.forward, shape, lane, {vector(lhs), rhs}, op.rounding);
  }
  LaneValue binary(const Binary &op, LaneValue lhs, LaneValue rhs) {
    return binary(op, lhs, rhs, lhs.lane);
  }
  LaneValue compare(const Binary &op, LaneValue lhs, LaneValue rhs) {
    return binary(op, lhs, rhs, maskLane, Shape::Mask);
  }
  LaneValue logic(const char *name, LaneValue lhs, LaneValue rhs) {
    return step(name, Shape::Mask, maskLane, {vector(lhs), vector(rhs)});
  }

  LaneValue shift(const std::string &name, LaneValue value, LaneValue amount, Lane lane,
                  Rounding rounding = {}) {
    if (!amount.isVector)
      amount.lane = wordLane;
    return step(name, Shape::Tail, lane, {vector(value), amount}, rounding);
  }

  LaneValue select(LaneValue condition, LaneValue yes, LaneValue no) {
    condition = vector(condition);
    if (yes.lane.isMask()) {
      LaneValue taken = logic("vmand", yes, condition);
      return logic("vmor", taken, logic("vmandn", no, condition));
    }
    // Only the value for the set lanes can be a scalar.
    if (yes.isVector && !no.isVector) {
      condition = logic("vmnand", condition, condition);
      std::swap(yes, no);
    }
    return step(yes.lane.isFloat && !yes.isVector ? "vfmerge" : "vmerge", Shape::Tail, yes.lane,
                {vector(no), yes, condition});
  }

  LaneValue resize(LaneValue value, Lane lane, bool isSigned) {
    if (value.lane == lane)
      return value;
    if (value.lane.isMask())
      return select(value, constant(lane, isSigned ? -1 : 1), constant(lane, 0));
    if (lane.isMask())
      return compare(commutative("vmsne"), binary({"vand"}, value, constant(value.lane, 1)),
                     constant(value.lane, 0));
    if (lane.bits > value.lane.bits)
      return step(isSigned ? "vsext" : "vzext", Shape::Tail, lane, {value});
    while (value.lane != lane)
      value = shift("vnsrl", value, constant(wordLane, 0), Lane{value.lane.bits / 2});
    return value;
  }

  LaneValue toFloat(bool isSigned) {
    std::string from = isSigned ? "x.v" : "xu.v";
    if (in[0].lane == wordLane)
      return step("vfcvt.f." + from, Shape::Tail, out, in, dynamicRounding);
    return step("vfwcvt.f." + from, Shape::Tail, out, {resize(in[0], halfLane, isSigned)});
  }

  LaneValue toInteger(bool isSigned) {
    std::string to = isSigned ? "x.f" : "xu.f";
    if (out == wordLane)
      return step("vfcvt.rtz." + to + ".v", Shape::Tail, out, in);
    return resize(step("vfncvt.rtz." + to + ".w", Shape::Tail, halfLane, in), out, isSigned);
  }

  LaneValue absolute(LaneValue value) { return binary({"vfsgnjx"}, value, value); }
  LaneValue isNumber(LaneValue value) {
    value = vector(value);
    return compare({"vmfeq"}, value, value);
  }

  LaneValue roundToIntegral(FloatRounding rounding) {
    // From here on every float is an integer, and may not fit an i32.
    LaneValue limit = real(0x1p23);
    LaneValue isSmall = compare({"vmflt"}, absolute(in[0]), limit);
    LaneValue whole = step("vfcvt.x.f.v", Shape::Tail, wordLane, in, rounding);
    whole = step("vfcvt.f.x.v", Shape::Tail, out, {whole}, dynamicRounding);
    return select(isSmall, binary({"vfsgnj"}, whole, in[0]), in[0]);
  }

  /// The instructions ignore one NaN.
  LaneValue propagatingNan(const char *name) {
    LaneValue first = isNumber(in[0]), hasNan = logic("vmnand", first, isNumber(in[1]));
    return select(hasNan, real(NAN), binary(commutative(name), in[0], in[1]));
  }

  LaneValue reinterpret(LaneValue value, Lane lane) {
    return step("", Shape::Bitcast, lane, {value});
  }

  /// The bits of a float, with every NaN the canonical one.
  LaneValue canonicalBits(LaneValue value) {
    value = binary({"vfmul", "", dynamicRounding}, value, real(1));
    recipe.steps.back().onlyCanonicalizes = true;
    return reinterpret(value, wordLane);
  }

  std::optional<LaneValue> widenHalf() {
    if (in[0].lane != halfLane || !out.isFloat)
      return std::nullopt;
    if (isBrain)
      return reinterpret(shift("vsll", resize(in[0], wordLane, false), word(16), wordLane), out);
    LaneValue moved = binary({"vwmul"}, in[0], half(1 << 13), wordLane);
    moved = binary({"vand"}, moved, word(0x8fff'e000));
    // The product moves the exponent's bias from 15 to 127, and normalises a subnormal number.
    LaneValue finite =
        binary({"vfmul", "", dynamicRounding}, reinterpret(moved, out), real(0x1p112));
    LaneValue special = reinterpret(binary({"vor"}, moved, word(0x7f80'0000)), out);
    LaneValue exponent = binary({"vand"}, in[0], half(halfInfinity));
    return select(compare({"vmseq"}, exponent, half(halfInfinity)), special, finite);
  }

  std::optional<LaneValue> roundToHalf() {
    auto mode = settings ? settings.getAs<IntegerAttr>("roundingmode") : nullptr;
    if (!in[0].lane.isFloat || out != halfLane || (mode && mode.getInt() != 0))
      return std::nullopt;
    if (isBrain)
      return shift("vnclipu", canonicalBits(in[0]), word(16), out, halfEven);
    LaneValue size = absolute(in[0]);
    LaneValue normal = binary({"vsub"}, reinterpret(size, wordLane), word((127 - 15) << 23));
    normal =
        binary({"vminu"}, shift("vnclipu", normal, word(13), out, halfEven), half(halfInfinity));
    // The last place of 0.5 is that of a subnormal f16, so this sum does the rounding.
    LaneValue sum = binary({"vfadd", "", dynamicRounding}, size, real(0.5));
    LaneValue subnormal = resize(reinterpret(sum, wordLane), out, false);
    LaneValue rounded = select(compare({"vmflt"}, size, real(0x1p-14)), subnormal, normal);
    rounded = select(compare({"vmfne"}, size, size), half(0x7e00), rounded);
    LaneValue top = shift("vnsrl", reinterpret(in[0], wordLane), word(16), out);
    return binary({"vor"}, rounded, binary({"vand"}, top, half(0x8000)));
  }

  /// As unsigned integers, the floats below a negative bound are above all others, and above the
  /// canonical NaN. This needs no mask, which would have to be moved to v0.
  std::optional<LaneValue> atLeast() {
    auto bound = settings ? settings.getAs<FloatAttr>("bound") : nullptr;
    if (!bound)
      return std::nullopt;
    LaneValue limit = word(bound.getValue().bitcastToAPInt().getZExtValue());
    return reinterpret(binary({"vminu"}, canonicalBits(in[0]), limit), out);
  }

  LaneValue multiplyAdd(const Binary &op) {
    auto [any, lanes] = in[1].isVector ? std::pair(in[0], in[1]) : std::pair(in[1], in[0]);
    LaneValue sum =
        step(op.forward, Shape::Accumulate, out, {vector(in[2]), any, vector(lanes)}, op.rounding);
    recipe.steps.back().overwritingFactor = op.reversed;
    return sum;
  }

  /// Corrects a quotient that was truncated towards zero.
  LaneValue roundedQuotient(bool isSigned, bool upwards) {
    LaneValue lhs = vector(in[0]), zero = constant(out, 0);
    LaneValue quotient = binary({isSigned ? "vdiv" : "vdivu"}, lhs, in[1]);
    LaneValue off = compare({"vmsne"}, binary({"vmul"}, quotient, in[1]), lhs);
    if (isSigned) {
      LaneValue isNegative = compare({"vmslt"}, binary({"vxor"}, lhs, in[1]), zero);
      off = logic(upwards ? "vmandn" : "vmand", off, isNegative);
    }
    return select(off, binary({"vadd"}, quotient, constant(out, upwards ? 1 : -1)), quotient);
  }

  std::optional<LaneValue> compareIntegers() {
    // In the order of arith::CmpIPredicate.
    static const Binary forms[] = {{"vmseq", "vmseq"},   {"vmsne", "vmsne"},   {"vmslt", "vmsgt"},
                                   {"vmsle", "vmsge"},   {"vmsgt", "vmslt"},   {"vmsge", "vmsle"},
                                   {"vmsltu", "vmsgtu"}, {"vmsleu", "vmsgeu"}, {"vmsgtu", "vmsltu"},
                                   {"vmsgeu", "vmsleu"}};
    uint64_t code = predicate();
    if (code >= std::size(forms) || (in[0].lane.isMask() && code > 1))
      return std::nullopt;
    if (in[0].lane.isMask())
      return logic(code == 0 ? "vmxnor" : "vmxor", in[0], in[1]);
    return compare(forms[code], in[0], in[1]);
  }

  std::optional<LaneValue> compareFloats() {
    // In the order of arith::CmpFPredicate.
    enum : uint64_t {
      no,
      oeq,
      ogt,
      oge,
      olt,
      ole,
      one,
      ord,
      ueq,
      ugt,
      uge,
      ult,
      ule,
      une,
      uno,
      yes
    };
    auto ordered = [&](uint64_t code) {
      static const Binary forms[] = {{"vmfeq", "vmfeq"},
                                     {"vmfgt", "vmflt"},
                                     {"vmfge", "vmfle"},
                                     {"vmflt", "vmfgt"},
                                     {"vmfle", "vmfge"}};
      return compare(forms[code - oeq], in[0], in[1]);
    };
    auto complement = [&](LaneValue mask) { return logic("vmnand", mask, mask); };
    switch (uint64_t code = predicate()) {
    case no:
    case yes:
      return step(code == yes ? "vmset" : "vmclr", Shape::Mask, maskLane, {});
    case one:
    case ueq: {
      LaneValue less = ordered(olt);
      return logic(code == one ? "vmor" : "vmnor", less, ordered(ogt));
    }
    case ord:
    case uno: {
      LaneValue first = isNumber(in[0]);
      return logic(code == ord ? "vmand" : "vmnand", first, isNumber(in[1]));
    }
    case une:
      return compare(commutative("vmfne"), in[0], in[1]);
    case ugt:
    case uge:
    case ult:
    case ule:
      return complement(ordered(ole - (code - ugt)));
    default:
      return code <= ole ? std::optional(ordered(code)) : std::nullopt;
    }
  }

  LaneValue wideAdd() {
    std::string name = (flag("subtract") ? "vwsub" : "vwadd") + signSuffix();
    if (in[0].lane == out)
      return binary({name + ".w"}, in[0], in[1]);
    return binary({name, flag("subtract") ? "" : name}, in[0], in[1], out);
  }

  LaneValue wideMultiply() {
    bool lhsUnsigned = flag("lhs_unsigned");
    if (lhsUnsigned == flag("rhs_unsigned"))
      return binary(commutative(lhsUnsigned ? "vwmulu" : "vwmul"), in[0], in[1], out);
    return binary({"vwmulsu"}, in[lhsUnsigned], in[!lhsUnsigned], out);
  }

  LaneValue wideMultiplyAdd() {
    bool lhsUnsigned = flag("lhs_unsigned");
    if (lhsUnsigned == flag("rhs_unsigned"))
      return multiplyAdd({lhsUnsigned ? "vwmaccu" : "vwmacc"});
    LaneValue withSign = in[lhsUnsigned], without = in[!lhsUnsigned];
    if (without.isVector)
      return step("vwmaccsu", Shape::Accumulate, out, {vector(in[2]), withSign, without});
    return step("vwmaccus", Shape::Accumulate, out, {vector(in[2]), without, vector(withSign)});
  }

  bool flag(StringRef name) const { return settings && settings.contains(name); }
  std::string signSuffix() const { return flag("is_unsigned") ? "u" : ""; }
  FixedRounding fixedRounding() const { return flag("round") ? halfUp : truncate; }
  uint64_t predicate() const {
    auto code = settings ? settings.getAs<IntegerAttr>("predicate") : nullptr;
    return code ? code.getValue().getLimitedValue() : UINT64_MAX;
  }

  ArrayRef<LaneValue> in;
  Lane out;
  bool isBrain = false; ///< The 16-bit floats involved are bf16.
  LaneRecipe recipe;

private:
  DictionaryAttr settings;
};

struct Rule {
  unsigned inputs = 0;
  std::function<std::optional<LaneValue>(Selector &)> select;
  bool takesMasks = false;
  bool takesHalves = false; ///< 16-bit floats, which lanes hold as their bits.
};

Rule direct(const Binary &op) {
  return {2, [op](Selector &s) { return s.binary(op, s.in[0], s.in[1]); }};
}
Rule orOnMasks(const Binary &op, const char *onMasks) {
  return {2,
          [=](Selector &s) {
            return s.out.isMask() ? s.logic(onMasks, s.in[0], s.in[1])
                                  : s.binary(op, s.in[0], s.in[1]);
          },
          true};
}
Rule shifting(const char *name) {
  return {2, [=](Selector &s) { return s.shift(name, s.in[0], s.in[1], s.out); }};
}
Rule resizing(bool isSigned) {
  return {1, [=](Selector &s) { return s.resize(s.in[0], s.out, isSigned); }, true};
}
Rule dividing(bool isSigned, bool upwards) {
  return {2, [=](Selector &s) { return s.roundedQuotient(isSigned, upwards); }};
}
Rule rounding(FloatRounding mode) {
  return {1, [=](Selector &s) { return s.roundToIntegral(mode); }};
}

void addIntegerRules(llvm::StringMap<Rule> &rules) {
  rules["arith.addi"] = orOnMasks(commutative("vadd"), "vmxor");
  rules["arith.subi"] = orOnMasks({"vsub", "vrsub"}, "vmxor");
  rules["arith.muli"] = orOnMasks(commutative("vmul"), "vmand");
  rules["arith.andi"] = orOnMasks(commutative("vand"), "vmand");
  rules["arith.ori"] = orOnMasks(commutative("vor"), "vmor");
  rules["arith.xori"] = orOnMasks(commutative("vxor"), "vmxor");
  rules["arith.minsi"] = orOnMasks(commutative("vmin"), "vmor");
  rules["arith.maxsi"] = orOnMasks(commutative("vmax"), "vmand");
  rules["arith.minui"] = orOnMasks(commutative("vminu"), "vmand");
  rules["arith.maxui"] = orOnMasks(commutative("vmaxu"), "vmor");
  rules["arith.divsi"] = direct({"vdiv"});
  rules["arith.divui"] = direct({"vdivu"});
  rules["arith.remsi"] = direct({"vrem"});
  rules["arith.remui"] = direct({"vremu"});
  rules["arith.floordivsi"] = dividing(true, false);
  rules["arith.ceildivsi"] = dividing(true, true);
  rules["arith.ceildivui"] = dividing(false, true);
  rules["arith.shli"] = shifting("vsll");
  rules["arith.shrsi"] = shifting("vsra");
  rules["arith.shrui"] = shifting("vsrl");
  rules["arith.extsi"] = rules["arith.index_cast"] = resizing(true);
  rules["arith.extui"] = rules["arith.index_castui"] = rules["arith.trunci"] = resizing(false);
  rules["arith.cmpi"] = {2, &Selector::compareIntegers, true};
  rules["arith.select"] = {3, [](Selector &s) { return s.select(s.in[0], s.in[1], s.in[2]); }, true,
                           true};
  rules["arith.bitcast"] = {1, [](Selector &s) { return s.reinterpret(s.in[0], s.out); }, false,
                            true};
  rules["math.absi"] = {1, [](Selector &s) {
                          LaneValue negated = s.binary({"vrsub"}, s.in[0], s.constant(s.out, 0));
                          return s.binary({"vmax"}, s.in[0], negated);
                        }};
}

void addFloatRules(llvm::StringMap<Rule> &rules) {
  rules["arith.addf"] = direct(commutative("vfadd", dynamicRounding));
  rules["arith.subf"] = direct({"vfsub", "vfrsub", dynamicRounding});
  rules["arith.mulf"] = direct(commutative("vfmul", dynamicRounding));
  rules["arith.divf"] = direct({"vfdiv", "vfrdiv", dynamicRounding});
  rules["arith.minnumf"] = direct(commutative("vfmin"));
  rules["arith.maxnumf"] = direct(commutative("vfmax"));
  rules["math.copysign"] = direct({"vfsgnj"});
  rules["arith.minimumf"] = {2, [](Selector &s) { return s.propagatingNan("vfmin"); }};
  rules["arith.maximumf"] = {2, [](Selector &s) { return s.propagatingNan("vfmax"); }};
  rules["arith.negf"] = {1, [](Selector &s) { return s.binary({"vfsgnjn"}, s.in[0], s.in[0]); }};
  rules["math.absf"] = {1, [](Selector &s) { return s.absolute(s.in[0]); }};
  rules["math.sqrt"] = {
      1, [](Selector &s) { return s.step("vfsqrt", Shape::Tail, s.out, s.in, dynamicRounding); }};
  rules["math.fma"] = rules["sluice.negated_fma"] = {
      3, [](Selector &s) {
        static const Binary forms[2][2] = {
            {{"vfmacc", "vfmadd", dynamicRounding}, {"vfmsac", "vfmsub", dynamicRounding}},
            {{"vfnmsac", "vfnmsub", dynamicRounding}, {"vfnmacc", "vfnmadd", dynamicRounding}}};
        return s.multiplyAdd(forms[s.flag("negate_product")][s.flag("negate_addend")]);
      }};
  rules["arith.extf"] = {1, &Selector::widenHalf, false, true};
  rules["arith.truncf"] = {1, &Selector::roundToHalf, false, true};
  rules["sluice.at_least"] = {1, &Selector::atLeast};
  rules["math.floor"] = rounding(down);
  rules["math.ceil"] = rounding(up);
  rules["math.trunc"] = rounding(towardZero);
  rules["math.round"] = rounding(nearestAway);
  rules["math.roundeven"] = rounding(nearestEven);
  rules["math.isnan"] = {1, [](Selector &s) { return s.compare({"vmfne"}, s.in[0], s.in[0]); },
                         true};
  rules["arith.cmpf"] = {2, &Selector::compareFloats, true};
  rules["arith.sitofp"] = {1, [](Selector &s) { return s.toFloat(true); }, true};
  rules["arith.uitofp"] = {1, [](Selector &s) { return s.toFloat(false); }, true};
  rules["arith.fptosi"] = {1, [](Selector &s) { return s.toInteger(true); }};
  rules["arith.fptoui"] = {1, [](Selector &s) { return s.toInteger(false); }};
}

void addFixedPointRules(llvm::StringMap<Rule> &rules) {
  rules["sluice.mul_add"] = {3, [](Selector &s) {
                               return s.multiplyAdd(s.flag("negate_product")
                                                        ? Binary{"vnmsac", "vnmsub"}
                                                        : Binary{"vmacc", "vmadd"});
                             }};
  rules["sluice.wide_add"] = {2, &Selector::wideAdd};
  rules["sluice.wide_mul"] = {2, &Selector::wideMultiply};
  rules["sluice.wide_mul_add"] = {3, &Selector::wideMultiplyAdd};
  rules["sluice.narrow_shift"] = {2, [](Selector &s) {
                                    return s.shift(s.flag("is_unsigned") ? "vnsrl" : "vnsra",
                                                   s.in[0], s.in[1], s.out);
                                  }};
  rules["sluice.clip"] = {2, [](Selector &s) {
                            return s.shift("vnclip" + s.signSuffix(), s.in[0], s.in[1], s.out,
                                           s.fixedRounding());
                          }};
  rules["sluice.round_shift"] = {2, [](Selector &s) {
                                   return s.shift(s.flag("is_unsigned") ? "vssrl" : "vssra",
                                                  s.in[0], s.in[1], s.out, halfUp);
                                 }};
  rules["sluice.mul_high"] = {2, [](Selector &s) {
                                return s.binary(commutative("vmulh" + s.signSuffix()), s.in[0],
                                                s.in[1]);
                              }};
  rules["sluice.mul_fraction"] = {2, [](Selector &s) {
                                    return s.binary(commutative("vsmul", s.fixedRounding()),
                                                    s.in[0], s.in[1]);
                                  }};
  rules["sluice.saturating_add"] = {2, [](Selector &s) {
                                      Binary op = s.flag("subtract")
                                                      ? Binary{"vssub" + s.signSuffix()}
                                                      : commutative("vsadd" + s.signSuffix());
                                      return s.binary(op, s.in[0], s.in[1]);
                                    }};
  rules["sluice.average"] = {
      2, [](Selector &s) {
        return s.binary(commutative("vaadd" + s.signSuffix(), s.fixedRounding()), s.in[0], s.in[1]);
      }};
}

bool isHalf(Type type) { return type.isF16() || type.isBF16(); }

const llvm::StringMap<Rule> &allRules() {
  static const llvm::StringMap<Rule> table = [] {
    llvm::StringMap<Rule> rules;
    addIntegerRules(rules);
    addFloatRules(rules);
    addFixedPointRules(rules);
    return rules;
  }();
  return table;
}

} // namespace

std::optional<Lane> laneOf(Type element, const Target &target) {
  if (element.isF32() && target.vector.hasFloats)
    return floatLane;
  if (isHalf(element) && target.vector.hasIntegers)
    return halfLane;
  if (element.isIndex() && target.vector.hasIntegers)
    return wordLane;
  for (unsigned bits : {1, 8, 16, 32})
    if (element.isSignlessInteger(bits) && target.vector.hasIntegers)
      return Lane{bits};
  return std::nullopt;
}

std::optional<LaneRecipe> selectLanes(StringRef opcode, DictionaryAttr settings,
                                      ArrayRef<LaneInput> inputs, Type result,
                                      const Target &target) {
  auto rule = allRules().find(opcode);
  std::optional<Lane> out = laneOf(result, target);
  if (rule == allRules().end() || rule->second.inputs != inputs.size() || !out)
    return std::nullopt;

  bool hasMasks = out->isMask();
  Type half = isHalf(result) ? result : Type();
  SmallVector<LaneValue, 3> in;
  for (auto [position, input] : llvm::enumerate(inputs)) {
    std::optional<Lane> lane = laneOf(input.element, target);
    if (!lane)
      return std::nullopt;
    hasMasks |= lane->isMask();
    half = isHalf(input.element) ? input.element : half;
    in.push_back({Source::Input, static_cast<uint32_t>(position), *lane, input.isVector});
  }
  if ((hasMasks && !rule->second.takesMasks) || (half && !rule->second.takesHalves))
    return std::nullopt;

  Selector selector(settings, in, *out);
  selector.isBrain = half && half.isBF16();
  std::optional<LaneValue> value = rule->second.select(selector);
  if (!value)
    return std::nullopt;
  selector.recipe.result = *value;
  return std::move(selector.recipe);
}

} // namespace sluice
