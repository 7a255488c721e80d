#include "lowering/model/Delinearize.h"

#include "lowering/model/Polyhedra.h"

#include "mlir/IR/BuiltinTypes.h"

#include <set>

namespace sluice {
namespace {

/// Shorter rows are moved whole anyway.
constexpr int64_t shortestRow = 8;

struct Split {
  Linear row, column;
};

std::optional<Split> splitAt(const Model &model, const Access &access, unsigned dimension,
                             int64_t pitch) {
  Split split;
  const Linear &form = access.subscripts[dimension]->numerator;
  for (const auto &[var, coefficient] : form.terms)
    if (coefficient % pitch == 0)
      split.row += Linear::of(var, coefficient / pitch);
  split.column = form - split.row * pitch;
  Range columns = rangeOf(model.statements[access.statement].domain, split.column);
  if (!columns.isBounded())
    return std::nullopt;
  int64_t rows = llvm::divideFloorSigned(columns.low, pitch);
  if (columns.high - rows * pitch >= pitch)
    return std::nullopt;
  return Split{split.row + rows, split.column - rows * pitch};
}

void splitDimension(Model &model, Array &array, unsigned dimension) {
  int64_t size = array.sizes[dimension]->constant;
  std::set<int64_t, std::greater<>> pitches;
  for (int access : array.accesses) {
    const std::optional<Quotient> &subscript = model.accesses[access].subscripts[dimension];
    if (!subscript || subscript->divisor != 1)
      return;
    for (const Linear::Term &term : subscript->numerator.terms)
      pitches.insert(std::abs(term.coefficient));
  }
  for (int64_t pitch : pitches) {
    if (pitch < shortestRow || pitch >= size || size % pitch)
      continue;
    std::vector<Split> splits;
    for (int access : array.accesses)
      if (std::optional<Split> split = splitAt(model, model.accesses[access], dimension, pitch))
        splits.push_back(*split);
    if (splits.size() != array.accesses.size())
      continue;
    for (auto [access, split] : llvm::zip(array.accesses, splits)) {
      auto &subscripts = model.accesses[access].subscripts;
      subscripts[dimension] = Quotient{split.column};
      subscripts.insert(subscripts.begin() + dimension, Quotient{split.row});
    }
    array.sizes[dimension] = pitch;
    array.sizes.insert(array.sizes.begin() + dimension, size / pitch);
    Array::Source column = array.sources[dimension];
    array.sources.insert(array.sources.begin() + dimension,
                         {column.dimension, column.scale * pitch});
    return;
  }
}

} // namespace

void delinearize(Model &model) {
  for (Array &array : model.arrays) {
    auto type = llvm::cast<mlir::MemRefType>(array.memref.getType());
    bool isDense = type.getLayout().isIdentity() &&
                   mlir::ShapedType::isStaticShape(type.getShape().drop_front(array.privateDepth));
    if (!isDense || array.home == Array::Home::InPlace)
      continue;
    for (unsigned dimension = array.privateDepth; dimension < array.rank(); ++dimension)
      splitDimension(model, array, dimension);
  }
}

} // namespace sluice
