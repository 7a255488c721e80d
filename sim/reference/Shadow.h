// The run of a kernel in higher precision that tells how far a float result may be off.
// docs/testing.md gives the method.
#pragma once

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseMap.h"

#include <array>
#include <deque>
#include <memory>
#include <random>

namespace sluice::reference {

/// What a compiler may do to the source's arithmetic.
enum class Freedom { None, Contract, Reassociate };

struct FloatFormat {
  FloatFormat() = default;
  explicit FloatFormat(const llvm::fltSemantics &semantics);

  unsigned bytes = 0;
  double unitRoundoff = 0;
  double smallest = 0;
};

/// The results that pass: those within `tolerance` of `centre`.
struct Bound {
  long double centre = 0;
  double tolerance = 0; ///< Zero asks for the very bits of the plain run.
};

/// What is known about one float beside its bits.
struct Shadow {
  static constexpr unsigned samples = 16;
  using Errors = std::array<double, samples>;

  enum class Kind : uint8_t {
    Pinned,     ///< Every right compiler computes the same bits. Only `plain` is filled in.
    Elementary, ///< `exp` or the like, of pinned operands.
    Rounded,
  };

  Kind kind = Kind::Pinned;
  double plain = 0;       ///< As the source's own precision gives it.
  long double value = 0;  ///< As higher precision gives it.
  double termSquares = 0; ///< Of a sum that may be reordered, the squares of its terms.
  Errors errors;          ///< Its error in each of several runs with random roundings.
};

/// One float instruction of the kernel.
struct FloatOp {
  enum class Kind {
    Constant, ///< Comes from no float that is traced.
    Load,
    Store,
    Select,
    Compare,
    Add,
    Subtract,
    Multiply,
    Divide,
    Fma,
    Exact,      ///< `function`, which never rounds.
    Rounding,   ///< `function`, rounded correctly.
    Elementary, ///< `function`, within 4 ulp.
    Step,       ///< `function`, which gives whole numbers.
  };

  Kind kind = Kind::Constant;
  FloatFormat format;
  bool isRelaxed = false; ///< It may be reordered or approximated.
  long double (*function)(long double, long double) = nullptr;
  std::array<const Shadow *, 3> operands = {};
  Shadow result;
};

class ShadowRun {
public:
  explicit ShadowRun(Freedom freedom) : freedom(freedom) {}

  const Freedom freedom;

  /// The op stays where it is for as long as this object lives.
  FloatOp &addOp() { return ops.emplace_back(); }

  /// Forgets the last run. A close call is a comparison or a step whose outcome rounding could
  /// change: variant 0 follows the plain run at each, 1 goes the other way, and others toss a coin.
  void restart(unsigned variant);
  uint64_t closeCalls() const { return closeCallCount; }

  /// The instrumented kernel calls this after each float instruction. `extra` is the address of an
  /// access or the condition of a select. Gives the outcome to use for a comparison or a step.
  static double trace(ShadowRun *run, FloatOp *op, double plain, uint64_t extra);

  Bound boundAt(const void *address, const FloatFormat &format, double plain);

private:
  static constexpr uint64_t pageShadows = 128;
  using Page = std::array<Shadow, pageShadows>;

  Shadow *find(uint64_t address, unsigned bytes, bool create);
  void load(uint64_t address, unsigned bytes, double plain, Shadow &result);
  bool staysPinned(const FloatOp &op) const;
  void calculate(FloatOp &op, double plain);
  void applyFunction(FloatOp &op);
  void addRounding(Shadow &result, double magnitude);
  double compare(const FloatOp &op, double plain);
  double step(FloatOp &op, double plain);
  bool takesOtherWay();

  std::deque<FloatOp> ops;
  llvm::DenseMap<uint64_t, std::unique_ptr<Page>> pages;
  std::array<uint32_t, Shadow::samples> noise = {};
  std::minstd_rand coin;
  unsigned variant = 0;
  uint64_t closeCallCount = 0;
};

} // namespace sluice::reference
