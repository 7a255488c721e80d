// The float unit, one operation at a time, with the result and the flags of each case.
#include "sim/bringup/Cases.h"
#include "sim/bringup/Tests.h"

namespace sluice::bringup {
namespace {

constexpr uint32_t sign = 0x8000'0000, one = 0x3f80'0000, infinity = 0x7f80'0000;
constexpr uint32_t quietNan = 0x7fc0'0000, signallingNan = 0x7f80'0001, largest = 0x7f7f'ffff;
constexpr uint32_t specials[] = {0,
                                 sign,
                                 1,
                                 0x807f'ffff,
                                 0x0080'0000,
                                 one,
                                 sign | one,
                                 largest,
                                 sign | largest,
                                 infinity,
                                 sign | infinity,
                                 quietNan,
                                 signallingNan,
                                 sign | quietNan | 1};

uint32_t withExponent(uint32_t value, int exponent) {
  return (value & ~infinity) | std::clamp(exponent, 0, 254) << 23;
}
int exponentOf(uint32_t value) { return value >> 23 & 255; }

void inEachMode(Cases &cases, Case operands) {
  for (operands.rounding = 0; operands.rounding < 5; ++operands.rounding)
    cases.push_back(operands);
}

Cases specialPairs(random::Dice &dice) {
  Cases cases;
  for (uint32_t a : specials)
    for (uint32_t b : specials)
      cases.push_back({a, b, 0, dice.below(5)});
  return cases;
}

Cases comparisons(random::Dice &dice) {
  Cases cases = specialPairs(dice);
  for (uint32_t bit = 0; bit < 32; ++bit) {
    uint32_t a = dice.floating();
    cases.push_back({a, a ^ 1U << bit});
  }
  return cases;
}

Cases sums(random::Dice &dice) {
  Cases cases = specialPairs(dice);
  for (Case edge : {Case{largest, 0x7300'0000},
                    {sign | largest, 0xf280'0000},
                    {one, sign | one},
                    {one, 0x3380'0000},
                    {0xbf80'0001, 0xb380'0000},
                    {0, sign},
                    {one, sign | 1}})
    inEachMode(cases, edge);
  for (int distance = -2; distance < 70; ++distance)
    for (int repeat = 0; repeat < (distance < 28 ? 5 : 1); ++repeat) {
      uint32_t a = withExponent(dice.floating(), dice.oneOf({2, 100, 127, 254}));
      Case drawn{a, withExponent(dice.floating(), exponentOf(a) - distance), 0, dice.below(5)};
      if (dice.percent(50))
        std::swap(drawn.a, drawn.b);
      cases.push_back(drawn);
    }
  return cases;
}

/// Results near one, near the least normal number and near overflow.
Cases scaled(random::Dice &dice, int direction) {
  Cases cases = specialPairs(dice);
  for (uint32_t a : {0x007f'ffffU, 0x8080'0000U, 0x0080'0001U, 0x00ff'ffffU, largest})
    for (uint32_t b : {0x3f80'0001U, 0x3f7f'ffffU, 0x3f00'0000U})
      inEachMode(cases, {a, b});
  // Just under the least normal number and half of it, where tininess is judged after rounding.
  for (uint32_t a : {0x0080'0001U, 0x8080'0001U})
    for (uint32_t b : {0x3f7f'fffeU, 0x3eff'fffeU})
      inEachMode(cases, {a, b});
  for (int count = 0; count < 200; ++count) {
    uint32_t a = dice.floating(), b = dice.floating();
    int wanted = dice.pick(std::array{-24, -12, -1, 1, 127, 254}) + dice.between(-2, 2);
    if (dice.percent(70))
      b = withExponent(b, 127 + direction * (wanted - exponentOf(a)));
    cases.push_back({a, b, 0, dice.below(5)});
  }
  return cases;
}

Cases fusedSpecials(random::Dice &dice) {
  constexpr uint32_t factors[] = {0, sign | one, one, infinity, quietNan, signallingNan};
  Cases cases;
  for (uint32_t a : factors)
    for (uint32_t b : factors)
      for (uint32_t c : {0U, sign, one, infinity, sign | infinity, quietNan, signallingNan})
        cases.push_back({a, b, c, dice.below(5)});
  return cases;
}

Cases fused(random::Dice &dice) {
  Cases cases;
  for (int count = 0; count < 100; ++count) {
    Case drawn{dice.floating(), dice.floating(), dice.floating(), dice.below(5)};
    int exponent = exponentOf(drawn.a) + exponentOf(drawn.b) - 127;
    // The product of two floats is exact as a double, so this cancels its leading bits on any host.
    double product = double(std::bit_cast<float>(drawn.a)) * std::bit_cast<float>(drawn.b);
    if (dice.percent(40) && std::abs(product) < 1e38)
      drawn.c = (std::bit_cast<uint32_t>(float(product)) ^ (dice.word() & sign)) + dice.below(2);
    else if (dice.percent(80))
      drawn.c = withExponent(drawn.c, exponent + dice.between(-50, 28));
    cases.push_back(drawn);
  }
  return cases;
}

Cases singles(random::Dice &dice, std::initializer_list<int> exponents) {
  Cases cases;
  for (uint32_t a : specials)
    cases.push_back({a, 0, 0, dice.below(5)});
  for (int exponent : exponents)
    for (uint32_t fraction : {0U, 1U, 0x20'0000U, 0x40'0000U, 0x7f'ff00U, 0x7f'ff80U, 0x7f'ffffU,
                              dice.word() >> 9, dice.integer(23)})
      for (uint32_t negative : {0U, sign})
        cases.push_back({withExponent(negative | fraction, exponent), 0, 0, dice.below(5)});
  return cases;
}

Cases roots(random::Dice &dice) {
  Cases cases = singles(dice, {0, 1, 2, 126, 127, 252, 253, 254});
  for (int count = 0; count < 64; ++count)
    cases.push_back({dice.word() >> (count < 12 ? 9 + count : 1), 0, 0, dice.below(5)});
  for (uint32_t tiny : {1U, sign | 0x1f'ffff})
    inEachMode(cases, {tiny});
  return cases;
}

Cases toIntegers(random::Dice &dice) {
  Cases cases = singles(dice, {0, 90, 125, 126, 127, 128, 141, 142, 143, 149, 150, 157, 158, 159});
  for (uint32_t tie : {0x3f00'0000U, 0xbf00'0000U, 0x3fc0'0000U, 0xc020'0000U})
    inEachMode(cases, {tie});
  return cases;
}

Cases fromIntegers(random::Dice &dice) {
  Cases cases;
  for (uint32_t a : {0U, ~0U, sign, sign - 1, 0x100'0001U, 0x100'0003U, 0xfeff'ffffU})
    inEachMode(cases, {a});
  for (int count = 0; count < 60; ++count)
    cases.push_back({dice.integer(32), 0, 0, dice.below(5)});
  return cases;
}

/// `operation` finds its operands in `f1` to `f3`, the first also in `a4`, and gives `f4`.
void tabulateFloats(Builder &b, const std::string &operation, const Cases &cases) {
  b.begin("`" + operation + "`");
  tabulate(b,
           text("lw a4, (a0); flw f1, (a0); flw f2, 4(a0); flw f3, 8(a0); fsrm a3\n"
                "{0}; csrrw a3, fflags, zero; fsw f4, (a1)",
                operation),
           cases);
}

void floatPipe(Builder &b) {
  b.place(b.scratchpad(0), {0x4049'0fdb, 0xc02d'f854, 0x3eaa'aaab});
  b.add("flw f1, (s0); flw f2, 4(s0); flw f3, 8(s0); li a4, 0x7654321");
  auto checkResults = [&] {
    b.add("csrrw a3, fflags, zero; fmv.x.w a2, f4; fmv.x.w a1, f5");
    for (const char *reg : {"a1", "a2", "a3"})
      b.check(reg);
  };
  for (const char *mode : {"rne", "rtz", "rdn", "rup", "rmm"})
    for (const char *form : {"fmul.s f4, f1, f2, {0}; fcvt.s.w f5, a4, {0}",
                             "fmadd.s f4, f1, f1, f3, {0}; fdiv.s f5, f1, f2, {0}"}) {
      b.begin(text("the static rounding mode {0}", mode));
      b(form, mode);
      checkResults();
    }
  for (const char *first : {"fdiv.s f4, f1, f2", "fsqrt.s f4, f1", "fadd.s f4, f1, f3"})
    for (const char *second :
         {"fmadd.s f5, f1, f2, f4", "fmul.s f5, f1, f2; fadd.s f6, f1, f1", "fdiv.s f5, f2, f3",
          "flw f4, 8(s0)", "fsflags zero", "nop; fsqrt.s f5, f2", "frcsr a0; fmv.w.x f5, a0"}) {
      b.begin(text("`{0}` followed by `{1}`", first, second));
      b("fmv.s f4, f3; {0}; {1}", first, second);
      checkResults();
    }
}

using Draw = Cases (*)(random::Dice &);

} // namespace

void addFloatTests(Suite &suite) {
  auto add = [&](const char *name, const char *operands, Draw draw, const char *suffix = "") {
    std::string operation = text("{0} {1}", name, operands);
    suite.addDrawn(Stage::Core, text("{0}{1}", name, suffix), Block::Float, Floats,
                   [=](Builder &b) { tabulateFloats(b, operation, draw(b.dice)); });
  };
  add("fadd.s", "f4, f1, f2", sums);
  add("fmul.s", "f4, f1, f2", [](random::Dice &dice) { return scaled(dice, 1); });
  add("fmadd.s", "f4, f1, f2, f3", fusedSpecials, "-specials");
  for (const char *name : {"fmadd.s", "fmsub.s", "fnmsub.s", "fnmadd.s"})
    add(name, "f4, f1, f2, f3", fused);
  for (const char *name : {"fsub.s", "fsgnj.s", "fsgnjn.s", "fsgnjx.s"})
    add(name, "f4, f1, f2", fused);
  add("fdiv.s", "f4, f1, f2", [](random::Dice &dice) { return scaled(dice, -1); });
  add("fsqrt.s", "f4, f1", roots);
  for (const char *name : {"fmin.s", "fmax.s"})
    add(name, "f4, f1, f2", comparisons);
  for (const char *name : {"feq.s", "flt.s", "fle.s"})
    add(name, "a4, f1, f2; fmv.w.x f4, a4", comparisons);
  add("fclass.s", "a4, f1; fmv.w.x f4, a4",
      [](random::Dice &dice) { return singles(dice, {0, 1}); });
  for (const char *name : {"fcvt.w.s", "fcvt.wu.s"})
    add(name, "a4, f1; fmv.w.x f4, a4", toIntegers);
  for (const char *name : {"fcvt.s.w", "fcvt.s.wu"})
    add(name, "f4, a4", fromIntegers);
  suite.add(Stage::Core, "float-pipe", Block::Core, Floats, floatPipe);
}

void addLaneFloatTests(Suite &suite) {
  auto add = [&](const char *name, const char *type, Draw draw, Block block = Block::Float) {
    std::string operation =
        text("vfmv.s.f v2, f1; vfmv.s.f v6, f2; vsetivli zero, 1, {1}, tu, mu; {0} v4, v2{2}; "
             "vsetivli zero, 1, e32, m1, tu, mu; vfmv.f.s f4, v4",
             name, type, llvm::StringRef(name).ends_with(".vs") ? ", v6" : "");
    suite.addDrawn(Stage::Vector, name, block, VectorFloats, [=](Builder &b) {
      b.add("vsetivli zero, 1, e32, m1, tu, mu; vmv.v.i v4, 0");
      tabulateFloats(b, operation, draw(b.dice));
    });
  };
  add("vfrec7.v", "e32, m1", roots);
  add("vfrsqrt7.v", "e32, m1", roots);
  add("vfncvt.x.f.w", "e16, m1", toIntegers);
  add("vfncvt.xu.f.w", "e16, m1", toIntegers);
  add("vfredosum.vs", "e32, m1", sums, Block::Vector);
}

} // namespace sluice::bringup
