#include "lowering/plan/Workload.h"

#include "dialects/ModelOps.h"
#include "lowering/model/Polyhedra.h"
#include "lowering/registers/Timing.h"

#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace sluice {

/// The more loops are unbounded at once, the shorter each of them is likely to be.
static int64_t assumedTrips(const Model &model) {
  constexpr std::array<int64_t, 5> byDepth = {46'080, 46'080, 2880, 720, 180};
  return byDepth[std::min<size_t>(model.unboundedDepth, byDepth.size() - 1)];
}

int64_t extentOf(const Model &model, int number, Var loop) {
  const Statement &statement = model.statements[number];
  Range range = statement.ranges[statement.depthOf(loop)];
  return range.isBounded() ? std::max<int64_t>(range.size(), 1) : assumedTrips(model);
}

int64_t extentOf(const Model &model, const Axis &axis) {
  Range all = Range::none();
  for (const auto &[number, position] : axis)
    if (const Statement &statement = model.statements[number]; position.isAlong())
      all = all.hull(statement.ranges[statement.depthOf(position.form.terms.front().var)]);
  return all.isBounded() ? std::max<int64_t>(all.size(), 1) : assumedTrips(model);
}

bool isBounded(const Model &model, const Axis &axis) {
  return llvm::all_of(axis, [&](const auto &entry) {
    const Statement &statement = model.statements[entry.first];
    return !entry.second.form.uses(
        [&](Var loop) { return !statement.ranges[statement.depthOf(loop)].isBounded(); });
  });
}

double instancesOf(const Model &model, int statement, unsigned depth) {
  double instances = 1;
  for (Var loop : llvm::drop_begin(model.statements[statement].loops, depth))
    instances *= extentOf(model, statement, loop);
  return instances;
}

static double densityWithin(const Model &model, int number, const System &domain) {
  constexpr int samples = 256;
  const Statement &statement = model.statements[number];
  System couplings;
  for (const Linear &form : domain)
    if (form.terms.size() > 1 && !form.uses([&](Var var) { return !model.isLoop(var); }))
      couplings.push_back(form);
  if (couplings.empty())
    return 1;

  std::minstd_rand random(number + 1);
  std::vector<int64_t> point(statement.loops.size());
  int inside = 1;
  for (int sample = 1; sample < samples; ++sample) {
    for (auto [value, loop, range] : llvm::zip(point, statement.loops, statement.ranges))
      value = (range.hasLow() ? range.low : 0) + random() % extentOf(model, number, loop);
    inside += llvm::all_of(couplings, [&](const Linear &form) {
      int64_t value = form.constant;
      for (const auto &[loop, weight] : form.terms)
        value += weight * point[statement.depthOf(loop)];
      return value >= 0;
    });
  }
  return static_cast<double>(inside) / samples;
}

double densityOf(const Model &model, int number) {
  const Statement &statement = model.statements[number];
  if (statement.density == 0)
    statement.density = densityWithin(model, number, statement.domain);
  return statement.density;
}

double densityOf(const Model &model, const Access &access, unsigned depth) {
  const Statement &statement = model.statements[access.statement];
  return densityWithin(model, access.statement, project(statement.domain, [&](Var var) {
                         return statement.depthOf(var) < static_cast<int>(depth) ||
                                llvm::any_of(
                                    access.subscripts,
                                    [&](const std::optional<Quotient> &subscript) {
                                      return !subscript || subscript->numerator.coefficient(var);
                                    });
                       }));
}

std::vector<int> heavyStatements(const Model &model, double share) {
  std::vector<int> statements = model.allStatements();
  auto points = llvm::map_to_vector(statements, [&](int each) { return pointsOf(model, each); });
  double least = share * llvm::sum_of(points);
  llvm::erase_if(statements, [&](int each) { return points[each] < least; });
  llvm::stable_sort(statements, [&](int left, int right) { return points[left] > points[right]; });
  return statements;
}

double arithmeticBitsOf(const Statement &statement) {
  double bits = 0;
  statement.op->getRegion(0).walk([&](Operation *op) {
    if (!accessedMemref(op) && !isa<CastOpInterface>(op) && op->getNumOperands() &&
        op->getNumResults() == 1 && op->getResult(0).getType().isIntOrFloat())
      bits += std::min(op->getResult(0).getType().getIntOrFloatBitWidth(), 32U) * repeatsOf(op);
  });
  return bits;
}

double repeatsOf(Operation *op) {
  double repeats = 1;
  while (!isa<StatementOp>(op = op->getParentOp()))
    if (isa<LoopLikeOpInterface>(op))
      repeats *= assumedInnerTrips;
  return repeats;
}

double scalarCyclesOf(const Statement &statement) {
  // Unrolling shares the branch and the addresses, and hides some of the waits for results.
  constexpr double loopCycles = 1, accessCycles = 1.25, floatStall = 1;
  double cycles = loopCycles;
  statement.op->getRegion(0).walk([&](Operation *op) {
    double own = accessedMemref(op) ? accessCycles : 1;
    if (!accessedMemref(op) && op->getNumResults() == 1) {
      Type type = op->getResult(0).getType();
      own = scalarCycles(op->getName(), type, op->getOperandTypes()) +
            (type.isF32() ? floatStall : 0);
    }
    cycles += own * repeatsOf(op);
  });
  return cycles;
}

int64_t Tiling::sizeAlong(int statement, Var loop, int64_t whole) const {
  for (const Cut &cut : cuts)
    if (cut.axis->at(statement).isLoop(loop))
      return std::min(cut.size, whole);
  return whole;
}

double Tiling::shareOf(ArrayRef<int> statements) const {
  double share = 1;
  for (const Cut &cut : cuts)
    if (llvm::none_of(statements, [&](int each) { return cut.axis->at(each).isAlong(); }))
      share /= cut.count;
  return share;
}

} // namespace sluice
