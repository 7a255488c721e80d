#include "lowering/model/Unflatten.h"

#include "lowering/model/Polyhedra.h"
#include "lowering/model/ReservedVariables.h"

#include "mlir/IR/BuiltinTypes.h"

#include <numeric>

namespace sluice {
namespace {

constexpr size_t mostDimensions = 5;

/// How many parameters are multiplied in a stride, at most.
int degreeOf(const Model &model, const Linear &stride) {
  int most = 0;
  for (const Linear::Term &term : stride.terms) {
    const Variable &variable = model.indices.variables[term.var];
    int degree = variable.kind != Variable::Kind::Formula;
    if (variable.kind == Variable::Kind::Formula)
      variable.formula.walk([&](mlir::AffineExpr part) {
        if (auto symbol = llvm::dyn_cast<mlir::AffineSymbolExpr>(part))
          degree += degreeOf(model, Linear::of(symbol.getPosition()));
      });
    most = std::max(most, degree);
  }
  return most;
}

/// Moves whole multiples of `stride` out of the innermost position, as in `i * n + j + n`.
void absorb(StridedIndex &index, const Linear &stride) {
  const Linear::Term &lead = stride.terms.back();
  int64_t rows = index[1].coefficient(lead.var) / lead.coefficient;
  index[1].add(stride, -rows);
  index[stride] += rows;
}

/// One more than the most that these positions can be, if none can be negative.
std::optional<Linear> sizeFor(const Model &model, const Array &array,
                              llvm::ArrayRef<Linear> positions) {
  constexpr Var position = subscriptVariable(0);
  std::vector<System> parts;
  for (auto [access, form] : llvm::zip(array.accesses, positions)) {
    System &part = parts.emplace_back(model.statements[model.accesses[access].statement].domain);
    if (!implies(part, form))
      return std::nullopt;
    requireZero(part, form - Linear::of(position));
  }
  System bounds = commonConstraints(parts, {}, [&](Var var) { return !model.isLoop(var); });
  for (const Linear &bound : dropImplied(bounds, {}))
    if (bound.coefficient(position) == -1)
      return bound.substitute(position, 0) + 1;
  return std::nullopt;
}

bool unflatten(Model &model, Array &array) {
  std::vector<StridedIndex> indices;
  std::vector<Linear> strides;
  for (int access : array.accesses) {
    std::optional<StridedIndex> index =
        model.indices.readStrided(accessIndices(model.accesses[access].op)[0].get());
    if (!index)
      return false;
    for (const Linear &stride : llvm::make_first_range(indices.emplace_back(*index)))
      if (!stride.isConstant() && !llvm::is_contained(strides, stride))
        strides.push_back(stride);
  }
  if (strides.empty() || strides.size() >= mostDimensions)
    return false;
  llvm::stable_sort(strides, [&](const Linear &left, const Linear &right) {
    return degreeOf(model, left) > degreeOf(model, right);
  });
  for (StridedIndex &index : indices)
    for (const Linear &stride : strides)
      absorb(index, stride);
  strides.emplace_back(1);

  Array split = array;
  split.sizes.clear();
  split.sources.clear();
  std::vector<std::vector<std::optional<Quotient>>> subscripts(indices.size());
  for (const Linear &stride : strides) {
    // Rows of pairs are written `2 * i * n + 2 * j`, and are `2 * n` apart.
    int64_t factor = stride.isConstant();
    for (StridedIndex &index : indices) {
      factor = std::gcd(factor, index[stride].constant);
      for (const Linear::Term &term : index[stride].terms)
        factor = std::gcd(factor, term.coefficient);
    }
    factor = std::max<int64_t>(factor, 1);
    std::vector<Linear> positions;
    for (auto [index, own] : llvm::zip(indices, subscripts)) {
      Linear &position = positions.emplace_back(index[stride].constant / factor);
      for (const auto &[var, coefficient] : index[stride].terms)
        position += Linear::of(var, coefficient / factor);
      own.emplace_back(Quotient{position});
    }
    if (!split.sizes.emplace_back(sizeFor(model, array, positions)))
      return false;
    split.sources.push_back({0, stride * factor});
  }
  array = std::move(split);
  for (auto [access, own] : llvm::zip(array.accesses, subscripts)) {
    model.accesses[access].subscripts = std::move(own);
    model.accesses[access].neighbourhoods.clear();
    model.accesses[access].spans.clear();
  }
  return true;
}

} // namespace

bool unflatten(Model &model) {
  bool changed = false;
  for (Array &array : model.arrays) {
    auto type = llvm::cast<mlir::MemRefType>(array.memref.getType());
    if (array.home != Array::Home::Dram || array.rank() != 1 || !type.getLayout().isIdentity() ||
        llvm::any_of(array.accesses, [&](int each) { return model.accesses[each].isBlurred; }) ||
        llvm::all_of(array.accesses,
                     [&](int each) { return model.accesses[each].subscripts[0]; }) ||
        !unflatten(model, array))
      continue;
    changed = true;
    model.history.emplace_back(model.accesses[array.accesses.front()].op->getLoc(),
                               "loops see this array in rows, or access it directly where those "
                               "overlap or pass its end");
  }
  return changed;
}

} // namespace sluice
