// How much work statements are, as the cost model counts it.
#pragma once

#include "lowering/model/Model.h"
#include "lowering/schedule/Plan.h"

#include <random>

namespace sluice {

/// The trips that the cost model assumes for a loop inside a statement.
constexpr int64_t assumedInnerTrips = 8;

/// Where the bounds are known only at run time, this is a guess at a large problem.
int64_t extentOf(const Model &model, int statement, Var loop);
int64_t extentOf(const Model &model, const Axis &axis);
bool isBounded(const Model &model, const Axis &axis);

/// The points in the box of a statement's loops, from `depth` inwards.
double instancesOf(const Model &model, int statement, unsigned depth = 0);

/// The share of the box of its loops' ranges that a statement's domain fills.
double densityOf(const Model &model, int statement);
/// The same for the outer `depth` loops and those in an access's subscripts alone.
double densityOf(const Model &model, const Access &access, unsigned depth);

inline double pointsOf(const Model &model, int statement) {
  return instancesOf(model, statement) * densityOf(model, statement);
}

/// The statements with at least this share of all points, those with the most first.
std::vector<int> heavyStatements(const Model &model, double share);

/// The bits of result that one instance computes. Casts often fuse, and count for nothing.
double arithmeticBitsOf(const Statement &statement);

/// How often `op` runs for each time that the statement around it does.
double repeatsOf(mlir::Operation *op);

/// The cycles of one instance on the scalar core, with its data in the scratchpad.
double scalarCyclesOf(const Statement &statement);

/// Factors near 1 for the estimates of a plan variant; exactly 1 for variant 0.
class Jitter {
public:
  explicit Jitter(uint32_t variant) : random(variant), spread(variant ? 0.04 : 0) {}
  double next() { return 1 + spread * (static_cast<double>(random()) / std::mt19937::max() - 0.5); }

private:
  std::mt19937 random;
  double spread;
};

/// One choice of tile sizes.
struct Tiling {
  struct Cut {
    const Axis *axis;
    int64_t size, count;
  };
  llvm::SmallVector<Cut, 4> cuts; ///< Outermost first.

  /// The tile size along a statement's loop; `whole` if that is less or the loop is not cut.
  int64_t sizeAlong(int statement, Var loop, int64_t whole) const;
  /// The share of all tiles in which one of `statements` runs.
  double shareOf(llvm::ArrayRef<int> statements) const;
};

} // namespace sluice
