#include "sim/reference/Shadow.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace sluice::reference {
namespace {

/// The tolerance, in root mean squares of the sampled errors.
constexpr double spread = 8;
constexpr double elementaryUlps = 4;

bool isPinned(const Shadow *shadow) { return !shadow || shadow->kind == Shadow::Kind::Pinned; }

long double valueOf(const Shadow *shadow) {
  if (!shadow)
    return 0;
  return isPinned(shadow) ? shadow->plain : shadow->value;
}

double errorOf(const Shadow *shadow, unsigned sample) {
  return isPinned(shadow) ? 0 : shadow->errors[sample];
}

double termSquaresOf(const Shadow *shadow) {
  if (!isPinned(shadow) && shadow->termSquares > 0)
    return shadow->termSquares;
  return shadow->plain * shadow->plain;
}

void pin(Shadow &shadow, double plain) {
  shadow.kind = Shadow::Kind::Pinned;
  shadow.plain = plain;
}

void assign(Shadow &to, const Shadow &from) {
  if (isPinned(&from))
    pin(to, from.plain);
  else
    to = from;
}

/// Adds the errors of `operand`, as they come through an operation with this derivative.
void propagate(Shadow::Errors &errors, const Shadow *operand, double derivative) {
  if (!isPinned(operand))
    for (unsigned sample = 0; sample < Shadow::samples; ++sample)
      errors[sample] += derivative * operand->errors[sample];
}

double spreadOf(const Shadow::Errors &errors) {
  long double squares = 0;
  for (long double error : errors)
    squares += error * error;
  return std::isnan(squares) ? INFINITY : spread * std::sqrt(squares / Shadow::samples);
}

/// Roundings that lean one way are not random. The plain run shows how far they add up.
double driftOf(const Shadow *shadow) { return 2 * std::abs(shadow->plain - valueOf(shadow)); }

double ulpOf(long double value, const FloatFormat &format) {
  if (value == 0)
    return format.smallest;
  return std::max(std::ldexp(2 * format.unitRoundoff, std::ilogb(value)), format.smallest);
}

} // namespace

FloatFormat::FloatFormat(const llvm::fltSemantics &semantics)
    : bytes(llvm::APFloat::getSizeInBits(semantics) / 8),
      unitRoundoff(std::ldexp(1.0, -int(llvm::APFloat::semanticsPrecision(semantics)))),
      smallest(llvm::APFloat::getSmallest(semantics).convertToDouble()) {}

void ShadowRun::restart(unsigned nextVariant) {
  pages.clear();
  variant = nextVariant;
  closeCallCount = 0;
  coin.seed(variant + 1);
  std::mt19937 seeds(variant);
  for (uint32_t &state : noise)
    state = seeds() | 1;
}

Shadow *ShadowRun::find(uint64_t address, unsigned bytes, bool create) {
  unsigned log2Bytes = std::countr_zero(bytes);
  uint64_t element = address >> log2Bytes, key = element / pageShadows * 4 + log2Bytes;
  auto page = pages.find(key);
  if (page == pages.end()) {
    if (!create)
      return nullptr;
    page = pages.try_emplace(key, std::make_unique<Page>()).first;
  }
  return &(*page->second)[element % pageShadows];
}

void ShadowRun::load(uint64_t address, unsigned bytes, double plain, Shadow &result) {
  // A shadow of other bits is stale: an integer store has replaced its float.
  const Shadow *stored = find(address, bytes, false);
  if (!isPinned(stored) && stored->plain == plain)
    result = *stored;
  else
    pin(result, plain);
}

bool ShadowRun::staysPinned(const FloatOp &op) const {
  if (!std::ranges::all_of(op.operands, isPinned) || op.kind == FloatOp::Kind::Elementary)
    return false;
  if (freedom == Freedom::None || op.kind == FloatOp::Kind::Exact)
    return true;
  return op.kind != FloatOp::Kind::Multiply && !op.isRelaxed && freedom == Freedom::Contract;
}

void ShadowRun::addRounding(Shadow &result, double magnitude) {
  // Uniform noise whose root mean square is `magnitude`.
  double scale = magnitude * (std::numbers::sqrt3 * 0x1p-31);
  for (unsigned sample = 0; sample < Shadow::samples; ++sample) {
    uint32_t state = noise[sample];
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    noise[sample] = state;
    result.errors[sample] += scale * static_cast<int32_t>(state);
  }
}

/// Evaluates the function across the whole tolerance, since it may have a kink inside it.
void ShadowRun::applyFunction(FloatOp &op) {
  const Shadow *a = op.operands[0], *b = op.operands[1];
  Shadow &result = op.result;
  result.value = op.function(valueOf(a), valueOf(b));
  if (isPinned(a) && isPinned(b))
    return;
  for (unsigned sample = 0; sample < Shadow::samples; ++sample)
    for (double reach : {spread, -spread}) {
      long double moved = op.function(valueOf(a) + reach * errorOf(a, sample),
                                      valueOf(b) + reach * errorOf(b, sample));
      if (std::isfinite(moved)) {
        result.errors[sample] = (moved - result.value) / reach;
        break;
      }
    }
}

void ShadowRun::calculate(FloatOp &op, double plain) {
  using Kind = FloatOp::Kind;
  Shadow &result = op.result;
  if (!std::isfinite(plain) || staysPinned(op))
    return pin(result, plain);

  auto [a, b, c] = op.operands;
  long double x = valueOf(a), y = valueOf(b);
  bool reorders = freedom == Freedom::Reassociate || (op.isRelaxed && freedom != Freedom::None);
  result.kind = Shadow::Kind::Rounded;
  result.plain = plain;
  result.termSquares = 0;
  result.errors = {};
  if (op.kind == Kind::Add || op.kind == Kind::Subtract) {
    double sign = op.kind == Kind::Add ? 1 : -1;
    result.value = x + sign * y;
    propagate(result.errors, a, 1);
    propagate(result.errors, b, sign);
    if (reorders)
      result.termSquares = termSquaresOf(a) + termSquaresOf(b);
  } else if (op.kind == Kind::Multiply || op.kind == Kind::Fma) {
    result.value = x * y + valueOf(c);
    propagate(result.errors, a, y);
    propagate(result.errors, b, x);
    propagate(result.errors, c, 1);
    if (reorders && c)
      result.termSquares = x * y * x * y + termSquaresOf(c);
  } else if (op.kind == Kind::Divide) {
    result.value = x / y;
    propagate(result.errors, a, 1 / y);
    propagate(result.errors, b, -result.value / y);
  } else {
    applyFunction(op);
  }
  if (!std::isfinite(result.value))
    return pin(result, plain);

  if (op.kind == Kind::Elementary) {
    // Half of the runs share one bias, as all calls of one approximation may.
    double ulp = ulpOf(result.value, op.format);
    addRounding(result, ulp);
    for (unsigned sample = 0; sample < Shadow::samples; sample += 2)
      result.errors[sample] += std::copysign(ulp, plain);
    if (isPinned(a) && isPinned(b))
      result.kind = Shadow::Kind::Elementary;
  } else if (op.kind != Kind::Exact) {
    // In another order, a partial sum is about as large as a random walk over its terms.
    double walk = std::isfinite(result.termSquares) ? std::sqrt(result.termSquares) : 0;
    double size = std::max(std::abs(plain), walk);
    addRounding(result, std::max(size * op.format.unitRoundoff, op.format.smallest));
  }
}

bool ShadowRun::takesOtherWay() {
  ++closeCallCount;
  return variant == 1 || (variant > 1 && coin() > std::minstd_rand::max() / 2);
}

double ShadowRun::compare(const FloatOp &op, double plain) {
  const Shadow *a = op.operands[0], *b = op.operands[1];
  if (isPinned(a) && isPinned(b))
    return plain;
  Shadow::Errors errors = {};
  propagate(errors, a, 1);
  propagate(errors, b, -1);
  double tolerance = spreadOf(errors);
  bool isClose =
      tolerance > 0 && std::abs(valueOf(a) - valueOf(b)) <= tolerance + driftOf(a) + driftOf(b);
  return isClose && takesOtherWay() ? 1 - plain : plain;
}

double ShadowRun::step(FloatOp &op, double plain) {
  if (const Shadow *input = op.operands[0]; !isPinned(input)) {
    double tolerance = spreadOf(input->errors) + driftOf(input);
    // The other way is the nearest one.
    double other = plain;
    for (double share : {1.0, -1.0, 0.25, -0.25, 0.0625, -0.0625, 0.0})
      if (double whole = op.function(input->value + share * tolerance, 0); whole != plain)
        other = whole;
    if (other != plain && takesOtherWay())
      plain = other;
  }
  pin(op.result, plain);
  return plain;
}

double ShadowRun::trace(ShadowRun *run, FloatOp *op, double plain, uint64_t extra) {
  switch (op->kind) {
  case FloatOp::Kind::Constant:
    pin(op->result, plain);
    break;
  case FloatOp::Kind::Load:
    run->load(extra, op->format.bytes, plain, op->result);
    break;
  case FloatOp::Kind::Store:
    if (Shadow *stored = run->find(extra, op->format.bytes, !isPinned(op->operands[0])))
      assign(*stored, *op->operands[0]);
    break;
  case FloatOp::Kind::Select:
    assign(op->result, *op->operands[extra ? 0 : 1]);
    break;
  case FloatOp::Kind::Compare:
    return run->compare(*op, plain);
  case FloatOp::Kind::Step:
    return run->step(*op, plain);
  default:
    run->calculate(*op, plain);
  }
  return plain;
}

Bound ShadowRun::boundAt(const void *address, const FloatFormat &format, double plain) {
  Shadow shadow;
  load(reinterpret_cast<uintptr_t>(address), format.bytes, plain, shadow);
  if (isPinned(&shadow))
    return {plain, 0};
  if (shadow.kind == Shadow::Kind::Elementary)
    return {shadow.value, elementaryUlps * ulpOf(shadow.value, format)};
  // Never zero, which would tell the two zeros apart.
  double tolerance = std::max(spreadOf(shadow.errors) + driftOf(&shadow), 0x1p-1074);
  return {shadow.value, tolerance};
}

} // namespace sluice::reference
