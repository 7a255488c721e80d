#include "lowering/model/Delinearize.h"

#include "lowering/model/Polyhedra.h"

#include "mlir/IR/BuiltinTypes.h"

namespace sluice {
namespace {

/// Shorter rows are moved whole anyway.
constexpr int64_t shortestRow = 8;

struct Split {
  Linear row, column;
  int64_t width; ///< One more than the last column.
};

/// With its columns counted from the first row that they reach.
std::optional<Split> splitAt(const Model &model, const Access &access, unsigned dimension,
                             int64_t pitch) {
  const std::optional<Quotient> &subscript = access.subscripts[dimension];
  if (!subscript || subscript->divisor != 1)
    return std::nullopt;
  Linear row;
  for (const auto &[var, coefficient] : subscript->numerator.terms)
    if (coefficient % pitch == 0)
      row += Linear::of(var, coefficient / pitch);
  Linear column = subscript->numerator - row * pitch;
  Range columns = rangeOf(model.statements[access.statement].domain, column);
  if (!columns.isBounded())
    return std::nullopt;
  int64_t rows = llvm::divideFloorSigned(columns.low, pitch);
  return Split{row + rows, column - rows * pitch, columns.high - rows * pitch + 1};
}

/// Those of all the array's accesses, or nothing.
std::vector<Split> splitsAt(const Model &model, const Array &array, unsigned dimension,
                            int64_t pitch) {
  std::vector<Split> splits;
  for (int access : array.accesses) {
    std::optional<Split> split = splitAt(model, model.accesses[access], dimension, pitch);
    if (!split)
      return {};
    splits.push_back(*split);
  }
  return splits;
}

int64_t widthOf(llvm::ArrayRef<Split> splits) {
  return std::ranges::max(splits, {}, &Split::width).width;
}

void addRows(Model &model, Array &array, unsigned dimension, int64_t pitch,
             llvm::ArrayRef<Split> splits, int64_t rows, int64_t columns) {
  for (auto [access, split] : llvm::zip(array.accesses, splits)) {
    auto &subscripts = model.accesses[access].subscripts;
    subscripts[dimension] = Quotient{split.column};
    subscripts.insert(subscripts.begin() + dimension, Quotient{split.row});
  }
  array.sizes[dimension] = columns;
  array.sizes.insert(array.sizes.begin() + dimension, rows);
  Array::Source column = array.sources[dimension];
  array.sources.insert(array.sources.begin() + dimension, {column.dimension, column.scale * pitch});
}

void splitDimension(Model &model, Array &array, unsigned dimension) {
  int64_t size = array.sizes[dimension]->constant;
  for (int64_t pitch : pitchesOf(model, array, dimension))
    if (pitch < size && size % pitch == 0)
      if (std::vector<Split> splits = splitsAt(model, array, dimension, pitch);
          !splits.empty() && widthOf(splits) <= pitch)
        return addRows(model, array, dimension, pitch, splits, size / pitch, pitch);
}

bool isDense(const Array &array) {
  auto type = llvm::cast<mlir::MemRefType>(array.memref.getType());
  return array.home != Array::Home::InPlace && type.getLayout().isIdentity() &&
         mlir::ShapedType::isStaticShape(type.getShape().drop_front(array.privateDepth));
}

} // namespace

Pitches pitchesOf(const Model &model, const Array &array, unsigned dimension) {
  Pitches pitches;
  for (int access : array.accesses)
    if (const std::optional<Quotient> &subscript = model.accesses[access].subscripts[dimension])
      for (const Linear::Term &term : subscript->numerator.terms)
        if (std::abs(term.coefficient) >= shortestRow)
          pitches.insert(std::abs(term.coefficient));
  return pitches;
}

void delinearize(Model &model) {
  for (Array &array : model.arrays)
    for (unsigned dimension = array.privateDepth; isDense(array) && dimension < array.rank();
         ++dimension)
      splitDimension(model, array, dimension);
}

bool unfold(Model &model, Array &array, int64_t pitch) {
  if (array.home != Array::Home::Dram || !isDense(array) || !array.rank() ||
      array.hasRunTimeRows() || !model.writesAmong(array.accesses).empty())
    return false;
  unsigned last = array.rank() - 1;
  std::vector<Split> splits = splitsAt(model, array, last, pitch);
  Range rows = Range::none();
  for (auto [access, split] : llvm::zip(array.accesses, splits))
    rows = rows.hull(rangeOf(model.statements[model.accesses[access].statement].domain, split.row));
  // The box around all frames must lie inside the array.
  if (splits.empty() || rows.low < 0 ||
      rows.high > (array.sizes[last]->constant - widthOf(splits)) / pitch ||
      widthOf(splits) > array.sizes[last]->constant)
    return false;
  addRows(model, array, last, pitch, splits, rows.high + 1, widthOf(splits));
  return true;
}

} // namespace sluice
