// Every op, as scalar code and in lanes, against MLIR's own arithmetic.
#include "test/emit/Harness.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace sluice;
using namespace sluice::test;
using llvm::formatv;
using llvm::StringRef;

namespace {

/// A formula that returns the result of each of its ops.
class Formula {
public:
  explicit Formula(std::string parameters) : parameters(std::move(parameters)) {}

  /// Adds `pattern` once for each word of `choices`, which replaces `@`.
  void add(const std::string &pattern, const std::string &type, StringRef choices = "-") {
    for (StringRef choice : llvm::split(choices, ' ')) {
      auto [before, after] = StringRef(pattern).split('@');
      names.push_back("%r" + std::to_string(names.size()));
      types.push_back(type);
      body +=
          formatv("{0} = {1}{2}{3}\n", names.back(), before, choice == "-" ? "" : choice, after);
    }
  }

  void check(Form form, const CompileOptions &options = optionsFor(), unsigned uniform = 0) const {
    SCOPED_TRACE(
        formatv("{0}, uniform {1}", form == Form::Lanes ? "lanes" : "scalar", uniform).str());
    Module module =
        parse(formatv("func.func @f({0}) -> ({1}) {{\n{2}return {3} : {1}\n}", parameters,
                      llvm::join(types, ", "), body, llvm::join(names, ", ")));
    std::mt19937_64 random(uniform);
    size_t count = uniform ? 45 : 301;
    std::vector<Column> arguments = interestingArguments(*module, count, random);
    for (auto [position, column] : llvm::enumerate(arguments))
      if (uniform >> position & 1)
        column.assign(count, column[position] | 1);
    size_t compared = expectMatchesHost(*module, arguments,
                                        runFormula(*module, arguments, form, options, uniform));
    EXPECT_GT(compared, count * names.size() / 3);
  }

  /// With each mixture of scalar and vector operands.
  void checkEveryForm(unsigned operands) const {
    check(Form::Scalar);
    for (unsigned uniform = 0; uniform + 1 < 1U << operands; ++uniform)
      check(Form::Lanes, optionsFor(), uniform);
  }

private:
  std::string parameters, body;
  std::vector<std::string> names, types;
};

Formula integerOps(unsigned bits) {
  std::string type = "i" + std::to_string(bits), of = " : " + type;
  Formula formula(formatv("%a: {0}, %b: {0}, %c: i1", type));
  formula.add("arith.@ %a, %b" + of, type, "addi subi muli andi ori xori minsi maxsi minui maxui");
  formula.add("arith.cmpi @, %a, %b" + of, "i1",
              bits > 1 ? "eq ne slt sle sgt sge ult ule ugt uge" : "eq ne");
  formula.add("arith.select %c, %a, %b" + of, type);
  formula.add("arith.@ %a" + of + " to f32", "f32", "sitofp uitofp");
  for (unsigned other : {1, 8, 16, 32})
    if (std::string to = "i" + std::to_string(other); other != bits)
      formula.add(llvm::formatv("arith.@ %a{0} to {1}", of, to).str(), to,
                  other < bits ? "trunci" : "extsi extui");
  if (bits > 1) {
    formula.add("arith.@ %a, %b" + of, type,
                "divsi divui remsi remui floordivsi ceildivsi ceildivui shli shrsi shrui");
    formula.add("math.absi %a" + of, type);
  }
  return formula;
}

Formula floatOps(const std::string &type) {
  std::string of = " : " + type;
  Formula formula(formatv("%a: {0}, %b: {0}, %c: {0}", type));
  formula.add("arith.@ %a, %b" + of, type, "addf subf mulf divf minnumf maxnumf minimumf maximumf");
  formula.add("arith.cmpf @, %a, %b" + of, "i1",
              "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true");
  formula.add("math.@ %a" + of, type, "absf sqrt floor ceil trunc round roundeven");
  formula.add("math.copysign %a, %b" + of, type);
  formula.add("math.fma %a, %b, %c" + of, type);
  formula.add("math.isnan %a" + of, "i1");
  formula.add("arith.negf %a" + of, type);
  for (const char *to : {"i8", "i16", "i32"})
    formula.add(llvm::formatv("arith.@ %a{0} to {1}", of, to).str(), to, "fptosi fptoui");
  return formula;
}

TEST(Ops, IntegersInLanes) {
  for (unsigned bits : {1, 8, 16, 32})
    integerOps(bits).checkEveryForm(3);
}

TEST(Ops, IntegersOfOtherWidths) {
  for (unsigned bits : {3, 24, 32, 48, 64}) {
    std::string type = "i" + std::to_string(bits);
    Formula formula = integerOps(bits);
    formula.add("math.@ %a : " + type, type, "ctlz cttz ctpop");
    formula.add("math.ipowi %a, %b : " + type, type);
    for (const char *to : {"f16", "bf16", "f64"})
      formula.add(llvm::formatv("arith.@ %a : {0} to {1}", type, to).str(), to, "sitofp uitofp");
    formula.check(Form::Scalar);
  }
}

TEST(Ops, FloatsInLanes) {
  Formula formula = floatOps("f32");
  formula.add("sluice.negated_fma %a, %b, %c {@} : f32", "f32",
              "negate_product negate_addend negate_product,negate_addend");
  formula.add("sluice.at_least %a, -2.5", "f32");
  formula.add("sluice.at_least %r1, -2.5", "f32");
  formula.add("arith.bitcast %a : f32 to i32", "i32");
  formula.checkEveryForm(3);
}

TEST(Ops, HalvesInLanes) {
  for (std::string type : {"f16", "bf16"}) {
    Module module = parse(formatv("func.func @f(%h: {0}, %w: f32) -> (f32, {0}) {{\n"
                                  "%0 = arith.extf %h : {0} to f32\n"
                                  "%1 = arith.truncf %w : f32 to {0}\n"
                                  "return %0, %1 : f32, {0}\n}",
                                  type));
    // Every half, and every upper half of a word, with lower halves at and around the ties.
    constexpr uint64_t lowerHalves[] = {0, 0x8000, 0x8001, 0x7fff, 0x1000, 0x3000, 0x0fff};
    std::vector<Column> arguments(2);
    for (uint64_t bits = 0; bits <= UINT16_MAX; ++bits) {
      arguments[0].push_back(bits);
      arguments[1].push_back(bits << 16 | lowerHalves[bits % std::size(lowerHalves)]);
    }
    // The host does not widen signalling NaNs.
    EXPECT_GT(expectMatchesHost(*module, arguments, runFormula(*module, arguments, Form::Lanes)),
              2 * arguments[0].size() - 1024);
  }
}

TEST(Ops, FloatsInSoftware) {
  for (std::string type : {"f16", "bf16", "f32", "f64"}) {
    Formula formula = floatOps(type);
    formula.add("arith.remf %a, %b : " + type, type);
    formula.add("math.@ %a : " + type, "i1", "isinf isfinite isnormal");
    formula.add("arith.@ %a : " + type + " to i64", "i64", "fptosi fptoui");
    for (std::string to : {"f16", "bf16", "f32", "f64"})
      if (StringRef from = StringRef(type).take_back(2), bits = StringRef(to).take_back(2);
          from != bits)
        formula.add(llvm::formatv("arith.@ %a : {0} to {1}", type, to).str(), to,
                    bits < from ? "truncf" : "extf");
    formula.check(Form::Scalar);
  }
}

TEST(Ops, CoreWithoutFloats) {
  CompileOptions options = optionsFor();
  options.target.core = {.isa = "rv32im"};
  options.target.vector.hasIntegers = options.target.vector.hasFloats = false;
  floatOps("f32").check(Form::Scalar, options);
}

TEST(Ops, FixedPointOfOneWidth) {
  for (std::string type : {"i8", "i16", "i32"}) {
    Formula formula(formatv("%a: {0}, %b: {0}, %c: {0}", type));
    auto add = [&](const char *op, StringRef flags) {
      formula.add(formatv("sluice.{0} {{@} : {1}", op, type), type, flags);
    };
    add("mul_add %a, %b, %c", "- negate_product");
    add("round_shift %a, %b", "- is_unsigned");
    add("mul_high %a, %b", "- is_unsigned");
    add("mul_fraction %a, %b", "- round");
    add("saturating_add %a, %b", "- subtract is_unsigned subtract,is_unsigned");
    add("average %a, %b", "- round is_unsigned round,is_unsigned");
    formula.checkEveryForm(3);
  }
}

TEST(Ops, FixedPointOfTwoWidths) {
  for (auto [half, wide] : {std::pair<std::string, std::string>("i8", "i16"), {"i16", "i32"}}) {
    Formula formula(formatv("%a: {0}, %b: {0}, %w: {1}", half, wide));
    auto add = [&](const char *op, const std::string &from, const std::string &to,
                   StringRef flags) {
      formula.add(formatv("sluice.{0} {{@} : ({1}) -> {2}", op, from, to), to, flags);
    };
    std::string halves = formatv("{0}, {0}", half), mixed = formatv("{0}, {1}", wide, half);
    StringRef sums = "- subtract is_unsigned subtract,is_unsigned";
    StringRef signs = "- lhs_unsigned rhs_unsigned lhs_unsigned,rhs_unsigned";
    add("wide_add %a, %b", halves, wide, sums);
    add("wide_add %w, %b", mixed, wide, sums);
    add("wide_mul %a, %b", halves, wide, signs);
    add("wide_mul_add %a, %b, %w", formatv("{0}, {1}", halves, wide), wide, signs);
    add("narrow_shift %w, %b", mixed, half, "- is_unsigned");
    add("clip %w, %b", mixed, half, "- round is_unsigned round,is_unsigned");
    formula.checkEveryForm(3);
  }
}

TEST(Ops, MultiplyAddsThatOverwriteAFactor) {
  for (std::string flags : {"negate_product", "negate_addend", "negate_product, negate_addend"}) {
    Formula formula("%a: f32, %b: f32, %c: f32, %i: i16, %j: i16, %k: i16");
    formula.add("sluice.negated_fma %a, %a, %c {" + flags + "} : f32", "f32");
    formula.add("math.fma %b, %r0, %c : f32", "f32");
    formula.add("arith.negf %c : f32", "f32");
    formula.add("sluice.mul_add %i, %i, %k {negate_product} : i16", "i16");
    formula.add("sluice.mul_add %r3, %j, %k : i16", "i16");
    formula.add("math.absi %k : i16", "i16");
    formula.check(Form::Lanes);
  }
}

TEST(Ops, OtherRegisterLengths) {
  for (const char *profile : {"tiny", "wide"})
    integerOps(8).check(Form::Lanes, optionsFor(profile));
}

} // namespace
