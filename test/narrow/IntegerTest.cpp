// Random integer formulas, rich in near misses of each idiom, must keep their values and run in
// lanes. SLUICE_NARROW_SEEDS sets the number of formulas.
#include "lowering/narrow/Narrow.h"
#include "test/emit/Harness.h"

#include "mlir/IR/Verifier.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace sluice;
using namespace sluice::test;
using llvm::formatv;

namespace {

using Name = std::string;

class Generator {
public:
  explicit Generator(uint64_t seed)
      : random(seed), width(any({16, 32, 32, 32, 64, 64, 48})), type(formatv("i{0}", width)) {}

  std::string formula() {
    std::vector<std::string> results, types;
    for (int result = 0; result < 6; ++result) {
      Name value = expression(1 + random() % 3);
      unsigned bits = std::min(width, any({8U, 16U, 32U}));
      types.push_back(random() % 12 ? formatv("i{0}", bits).str() : "f32");
      if (types.back() == "f32")
        value = emit(formatv("arith.{0} {1} : {2} to f32", any({"sitofp", "uitofp"}),
                             masked(value, 15), type));
      else if (bits < width)
        value = emit(formatv("arith.trunci {0} : {1} to {2}", value, type, types.back()));
      results.push_back(value);
    }
    input();
    return formatv("func.func @f({0}) -> ({1}) {{\n{2}return {3} : {1}\n}",
                   llvm::join(parameters, ", "), llvm::join(types, ", "), body,
                   llvm::join(results, ", "));
  }

  /// Whether every op must have a vector form afterwards.
  bool fitsLanes() const { return width <= 32 || (width == 64 && !usesLongDivisor); }

private:
  template <typename T>
  T any(std::initializer_list<T> choices) {
    return choices.begin()[random() % choices.size()];
  }
  int64_t nearly(int64_t number) { return random() % 8 ? number : number + any({-1, 1}); }

  Name emit(const std::string &op) {
    Name name = "%" + std::to_string(count++);
    body += formatv("{0} = {1}\n", name, op);
    return name;
  }
  Name constant(int64_t number) {
    return emit(formatv("arith.constant {0} : {1}", llvm::SignExtend64(number, width), type));
  }
  Name binary(const char *op, const Name &lhs, const Name &rhs) {
    return emit(formatv("arith.{0} {1}, {2} : {3}", op, lhs, rhs, type));
  }
  Name masked(const Name &value, unsigned bits) {
    return binary("andi", value, constant((int64_t{1} << bits) - 1));
  }
  Name select(const char *predicate, const Name &lhs, const Name &rhs, const Name &yes,
              const Name &no) {
    Name test = emit(formatv("arith.cmpi {0}, {1}, {2} : {3}", predicate, lhs, rhs, type));
    return emit(formatv("arith.select {0}, {1}, {2} : {3}", test, yes, no, type));
  }

  Name input() {
    Name name = "%a" + std::to_string(parameters.size());
    unsigned bits = std::min(width, random() % 4 ? usualBits : any({8U, 16U, 32U}));
    parameters.push_back(formatv("{0}: i{1}", name, bits));
    return bits == width ? name
                         : emit(formatv("arith.{0} {1} : i{2} to {3}",
                                        random() % 5 ? usualExtension : any({"extsi", "extui"}),
                                        name, bits, type));
  }

  Name leaf() {
    if (!shared.empty() && random() % 5 == 0)
      return shared[random() % shared.size()];
    if (random() % 6 == 0)
      return constant(static_cast<int64_t>(random()) >> any({60, 56, 55, 48, 33}));
    return random() % 5 ? input() : masked(input(), 1 + random() % (std::min(width, 32U) - 1));
  }

  Name shifted(Name value) {
    int64_t amount = std::min<int64_t>(
        nearly(any({1U, 3U, usualBits - 1, usualBits - 1, usualBits, usualBits + 4})), width - 2);
    Name bits = constant(amount), half = constant(nearly((int64_t{1} << amount) / 2));
    if (random() % 4 == 0 && amount + 3 < width) {
      bits = binary("addi", masked(input(), 2), bits);
      half = binary("shrui", binary("shli", constant(1), bits), constant(1));
    }
    if (random() % 2)
      value = binary("addi", value, half);
    if (random() % 4 == 0) {
      int64_t bias = nearly(int64_t{1} << (usualBits - 2));
      Name up = constant(bias), down = constant(-bias), sign = leaf();
      value =
          binary("addi", select(any({"sge", "slt", "sgt"}), sign, constant(0), up, down), value);
    }
    return binary(random() % 4 ? "shrsi" : "shrui", value, bits);
  }

  Name clamped(Name value) {
    unsigned bits = std::min(width - 1, random() % 2 ? usualBits : any({8U, 16U}));
    bool isSigned = random() % 2, lowFirst = random() % 2;
    for (bool isLow : {lowFirst, !lowFirst}) {
      int64_t bound =
          isLow ? (isSigned ? llvm::minIntN(bits) : 0) : llvm::maxIntN(bits + !isSigned);
      Name limit = constant(nearly(bound));
      if (random() % 4 == 0)
        value = select(isLow ? "slt" : "sgt", value, limit, limit, value);
      else if (random() % 8)
        value = binary(isLow ? "maxsi" : random() % 8 ? "minsi" : "minui", value, limit);
    }
    return value;
  }

  Name expression(int depth) {
    if (depth == 0)
      return leaf();
    Name lhs = expression(depth - 1), rhs = expression(random() % depth), value;
    switch (random() % 12) {
    case 0:
      value = binary(any({"andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"}), lhs, rhs);
      break;
    case 1:
      value = binary(any({"shli", "shrsi", "shrui"}), lhs,
                     random() % 2 ? constant(random() % width)
                                  : masked(rhs, 1 + random() % llvm::Log2_32(width)));
      break;
    case 2:
      if (random() % 2) {
        usesLongDivisor = true;
        // A divisor of 0, or of -1 with an overflow, would leave every result undefined.
        rhs = random() % 2 ? constant(65538 + random() % any({3, 30000}))
                           : binary("ori", binary("shli", rhs, constant(2)), constant(2));
      } else {
        rhs = random() % 2 ? constant(2 + random() % any({8, 300, 65533}))
                           : binary("ori", masked(rhs, std::min(width - 1, 16U)), constant(1));
      }
      value = binary(any({"divsi", "divui", "remsi", "remui"}), lhs, rhs);
      break;
    case 3: {
      Name other = leaf();
      value = select(any({"eq", "ne", "slt", "sge", "ult", "ugt"}), lhs, rhs, other, lhs);
      break;
    }
    case 4:
      value = random() % 2
                  ? emit(formatv("math.absi {0} : {1}",
                                 random() % 2 ? lhs : binary("subi", lhs, rhs), type))
                  : emit(formatv("arith.{0} {1} : i8 to {2}", any({"extsi", "extui"}),
                                 emit(formatv("arith.trunci {0} : {1} to i8", lhs, type)), type));
      break;
    default:
      value = binary(any({"addi", "addi", "subi", "muli", "muli"}), lhs, rhs);
    }
    if (random() % 2)
      value = shifted(value);
    if (random() % 3 == 0)
      value = clamped(value);
    return shared.emplace_back(value);
  }

  std::mt19937_64 random;
  unsigned width;
  std::string type, body;
  unsigned usualBits = std::min(width, any({8U, width / 4 > 8 ? 32U : 16U, 16U}));
  const char *usualExtension = any({"extsi", "extsi", "extui"});
  std::vector<std::string> parameters, shared;
  unsigned count = 0;
  bool usesLongDivisor = false;
};

TEST(Integers, KeepTheirValues) {
  const char *given = std::getenv("SLUICE_NARROW_SEEDS");
  uint64_t seeds = given ? std::stoul(given) : 300, compared = 0;
  constexpr size_t calls = 64;
  for (uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    Generator generator(seed);
    Module source = parse(generator.formula()), narrowed = source->clone();
    ASSERT_TRUE(succeeded(narrow(*narrowed, optionsFor())));
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + print(*narrowed));
    ASSERT_TRUE(succeeded(mlir::verify(*narrowed)));
    std::mt19937_64 random(seed);
    std::vector<Column> arguments = interestingArguments(*source, calls, random);
    Form form = generator.fitsLanes() && seed % 4 ? Form::Lanes : Form::Scalar;
    compared += expectMatchesHost(*source, arguments, runFormula(*narrowed, arguments, form));
  }
  EXPECT_GT(compared, seeds * calls * 5);
}

} // namespace
