#include "fuzz/Arithmetic.h"

#include "llvm/Support/MathExtras.h"

using llvm::StringRef;

namespace sluice::fuzz {

Type Arithmetic::chooseType() {
  constexpr Type types[] = {{false, 32}, {true, 32}, {false, 16}, {false, 8},
                            {false, 64}, {true, 64}, {true, 16}};
  return types[choices.weighted({30, 44, 12, 12, 1, 1, 3})];
}

std::string Arithmetic::integer(Type type, int64_t value) {
  return code.op("arith.constant {0} : {1}", llvm::SignExtend64(value, type.bits), type.name());
}

std::string Arithmetic::constant(Type type) {
  if (type.isFloat)
    return code.op(
        "arith.constant {0} : {1}",
        choices.pick({"0.5", "0.0", "1.0", "-1.0", "0.2", "-0.37", "3.25", "-0.0", "1.0e-3"}),
        type.name());
  return integer(type, choices.pick<int64_t>({3, 0, 1, -1, 2, 5, -7, 16, 77, 255, 0x5a5a5a5a,
                                              llvm::maxIntN(type.bits), llvm::minIntN(type.bits)}));
}

std::string Arithmetic::binary(StringRef name, Type type, const std::string &left,
                               const std::string &right) {
  bool takesSuffix = name == "add" || name == "sub" || name == "mul";
  StringRef suffix = type.isFloat ? "f" : "i";
  return code.op("arith.{0}{1} {2}, {3} : {4}", name, takesSuffix ? suffix : "", left, right,
                 type.name());
}

std::string Arithmetic::anyBinary(Type type, unsigned depth) {
  StringRef name = choices.pick({"add", "add", "mul", "mul", "sub"});
  if (choices.percent(30))
    name = type.isFloat ? choices.pick({"divf", "maximumf", "minimumf", "maxnumf", "minnumf"})
                        : choices.pick({"xori", "andi", "ori", "maxsi", "minsi", "maxui", "minui"});
  std::string left = expression(type, depth - 1);
  return binary(name, type, left, expression(type, depth - 1));
}

std::string Arithmetic::unary(Type type, const std::string &value) {
  if (!type.isFloat)
    return code.op("math.{0} {1} : {2}", choices.pick({"absi", "absi", "ctpop", "ctlz", "cttz"}),
                   value, type.name());
  StringRef name =
      choices.pick({"arith.negf", "math.absf", "math.sqrt", "math.floor", "math.roundeven"});
  std::string input =
      name == "math.sqrt" ? code.op("math.absf {0} : {1}", value, type.name()) : value;
  return code.op("{0} {1} : {2}", name, input, type.name());
}

std::string Arithmetic::divideOrShift(Type type, unsigned depth) {
  StringRef name = choices.pick({"shrsi", "shrui", "shli", "shrsi", "divsi", "divui", "remsi",
                                 "remui", "floordivsi", "ceildivsi"});
  bool isShift = name.starts_with("sh");
  std::string left = expression(type, depth - 1), right;
  if (choices.percent(25)) {
    right = expression(type, 0);
    right = binary("andi", type, right, integer(type, isShift ? type.bits - 1 : 63));
    if (!isShift)
      right = binary("add", type, right, integer(type, 1));
  } else {
    right = integer(type, choices.between(1, type.bits - 1));
  }
  return binary(name, type, left, right);
}

std::string Arithmetic::saturate(const std::string &value, Type from, Type to) {
  bool isUnsigned = choices.percent(30);
  int64_t high = isUnsigned ? llvm::maxUIntN(to.bits) : llvm::maxIntN(to.bits);
  std::string raised =
      binary("maxsi", from, value, integer(from, isUnsigned ? 0 : llvm::minIntN(to.bits)));
  return binary("minsi", from, raised, integer(from, high));
}

std::string Arithmetic::convert(const std::string &value, Type from, Type to) {
  if (from == to)
    return value;
  Choices::Scope scope(choices);
  std::string input = value;
  StringRef name;
  if (from.isFloat && to.isFloat) {
    name = from.bits < to.bits ? "extf" : "truncf";
  } else if (from.isFloat) {
    // The clamp takes NaN away too.
    auto bound = [&](const char *limit) {
      return code.op("arith.constant {0} : {1}", limit, from.name());
    };
    input = binary("mul", from, input, bound("90.0"));
    input = binary("maxnumf", from, input, bound("-128.0"));
    input = binary("minnumf", from, input, bound("127.0"));
    name = "fptosi";
  } else if (to.isFloat) {
    name = choices.pick({"sitofp", "uitofp"});
  } else if (from.bits < to.bits) {
    name = choices.pick({"extsi", "extui"});
  } else {
    input = choices.percent(50) ? saturate(input, from, to) : input;
    name = "trunci";
  }
  return code.op("arith.{0} {1} : {2} to {3}", name, input, from.name(), to.name());
}

/// A product or a sum in twice the width, rounded and narrowed again.
std::string Arithmetic::fixedPoint(Type type) {
  Type wide{false, type.bits * 2};
  std::string left = convert(expression(type, 0), type, wide);
  std::string right = convert(expression(type, 0), type, wide);
  StringRef name = choices.pick({"mul", "mul", "add", "sub"});
  std::string value = binary(name, wide, left, right);
  int64_t shift = name == "mul" ? type.bits - choices.between(0, 2) : choices.between(0, 1);
  if (choices.percent(50) && shift > 0)
    value = binary("add", wide, value, integer(wide, int64_t{1} << (shift - 1)));
  if (shift > 0)
    value = binary("shrsi", wide, value, integer(wide, shift));
  return convert(value, wide, type);
}

std::string Arithmetic::call(Type type, unsigned depth) {
  std::string name = "@mix_" + type.name() + "_helper";
  if (!StringRef(helpers).contains(name))
    helpers += text("func.func private {0}(%x: {1}, %y: {1}) -> {1} {{\n"
                    "  %0 = arith.mul{2} %x, %y : {1}\n"
                    "  %1 = arith.sub{2} %0, %x : {1}\n"
                    "  return %1 : {1}\n}\n",
                    name, type.name(), type.isFloat ? "f" : "i");
  std::string left = expression(type, depth - 1);
  return code.op("func.call {0}({1}, {2}) : ({3}, {3}) -> {3}", name, left, expression(type, 0),
                 type.name());
}

std::string Arithmetic::condition(Type type) {
  Choices::Scope scope(choices);
  StringRef predicate = type.isFloat
                            ? choices.pick({"ogt", "olt", "oge", "ule", "une", "oeq"})
                            : choices.pick({"sgt", "slt", "sge", "ult", "uge", "ne", "eq"});
  std::string left = leaf(type);
  return code.op("arith.cmp{0} {1}, {2}, {3} : {4}", type.isFloat ? "f" : "i", predicate, left,
                 expression(type, 0), type.name());
}

std::string Arithmetic::expression(Type type, unsigned depth) {
  Choices::Scope scope(choices);
  if (depth == 0)
    return choices.percent(15) ? constant(type) : leaf(type);
  unsigned ifFloat = type.isFloat, ifInteger = !type.isFloat;
  switch (choices.weighted(
      {18, 55, 5, 5, 8, 2, 3 * ifFloat, 10 * ifInteger, 8 * ifInteger * (type.bits < 64)})) {
  case 0:
    return leaf(type);
  case 1:
    return anyBinary(type, depth);
  case 2:
    return unary(type, expression(type, depth - 1));
  case 3: {
    std::string flag = condition(choices.percent(20) ? chooseType() : type);
    std::string chosen = expression(type, depth - 1);
    return code.op("arith.select {0}, {1}, {2} : {3}", flag, chosen, expression(type, 0),
                   type.name());
  }
  case 4: {
    Type other = chooseType();
    return convert(expression(other, depth - 1), other, type);
  }
  case 5:
    return call(type, depth);
  case 6: {
    std::string left = expression(type, 0), right = expression(type, 0);
    return code.op("math.fma {0}, {1}, {2} : {3}", left, right, expression(type, depth - 1),
                   type.name());
  }
  case 7:
    return divideOrShift(type, depth);
  default:
    return fixedPoint(type);
  }
}

std::string Arithmetic::choose(const std::string &flag, Type type,
                               llvm::function_ref<std::string()> taken, const std::string &kept) {
  Choices::Scope scope(choices);
  if (!choices.percent(30))
    return code.op("arith.select {0}, {1}, {2} : {3}", flag, taken(), kept, type.name());
  std::string result = code.freshName("");
  code.open(text("{0} = scf.if {1} -> {2}", result, flag, type.name()));
  code.line("scf.yield {0} : {1}", taken(), type.name());
  code.reopen("} else {");
  code.line("scf.yield {0} : {1}", kept, type.name());
  code.close();
  return result;
}

std::pair<std::string, std::string> Arithmetic::contest(Type type, const std::string &best) {
  Choices::Scope scope(choices);
  std::string key = expression(type, 1);
  // Few different keys make many ties.
  if (choices.percent(50))
    key = type.isFloat ? code.op("math.roundeven {0} : {1}", key, type.name())
                       : binary("andi", type, key, integer(type, llvm::minIntN(type.bits) + 3));
  StringRef predicate = type.isFloat ? choices.pick({"ogt", "olt", "oge", "ole", "ugt", "ule"})
                                     : choices.pick({"sgt", "slt", "sge", "sle", "ult", "uge"});
  bool swaps = choices.percent(30);
  return {key, code.op("arith.cmp{0} {1}, {2}, {3} : {4}", type.isFloat ? "f" : "i", predicate,
                       swaps ? best : key, swaps ? key : best, type.name())};
}

std::string Arithmetic::accumulate(Type type, const std::string &total, const std::string &term) {
  Choices::Scope scope(choices);
  if (choices.percent(10)) {
    std::string flag = condition(type);
    return choose(flag, type, [&] { return accumulate(type, total, term); }, total);
  }
  switch (choices.weighted({65, 20, 5, 10})) {
  case 0:
    if (choices.percent(30) && type.isFloat)
      return code.op("arith.addf {0}, {1} fastmath<reassoc,contract> : {2}", total, term,
                     type.name());
    return choices.percent(30) ? binary("add", type, term, total)
                               : binary("add", type, total, term);
  case 1:
    return binary(type.isFloat ? choices.pick({"maximumf", "minimumf", "minnumf", "maxnumf"})
                               : choices.pick({"maxsi", "minsi", "maxui", "xori", "ori"}),
                  type, total, term);
  case 2:
    return choices.percent(50) ? binary("sub", type, term, total)
                               : binary("sub", type, total, term);
  default:
    return binary("add", type, binary("mul", type, total, constant(type)), term);
  }
}

std::string Arithmetic::position(int64_t limit) {
  Type type{false, choices.pick({32U, 8U, 16U})};
  std::string key = leaf(type);
  if (limit <= llvm::maxIntN(type.bits))
    key = llvm::isPowerOf2_64(limit) ? binary("andi", type, key, integer(type, limit - 1))
                                     : binary("remui", type, key, integer(type, limit));
  else
    key = binary("andi", type, key, integer(type, llvm::maxIntN(type.bits)));
  return code.op("arith.{0} {1} : {2} to index", choices.pick({"index_cast", "index_castui"}), key,
                 type.name());
}

} // namespace sluice::fuzz
