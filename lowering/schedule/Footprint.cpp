#include "lowering/schedule/Footprint.h"

#include "llvm/Support/MathExtras.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

/// A subscript's numerator as a part that a tile fixes and a range of offsets from it.
struct Spread {
  Linear base;
  Range offsets;
};

Spread spreadOf(const Model &model, int number, const Linear &form, ArrayRef<Level> levels) {
  const Statement &statement = model.statements[number];
  Spread spread{0, {form.constant, form.constant}};
  for (const Linear::Term &term : form.terms) {
    int depth = statement.depthOf(term.var);
    if (depth < 0) {
      spread.base += Linear::of(term.var, term.coefficient);
      continue;
    }
    const Level *level = llvm::find_if(levels, [&](const Level &candidate) {
      return candidate.axis->at(number).isLoop(term.var);
    });
    bool isTiled = level != levels.end();
    if (isTiled)
      spread.base.add(level->origin, term.coefficient);
    spread.offsets = spread.offsets.plus(
        isTiled ? Range{0, level->size - 1} : statement.ranges[depth], term.coefficient);
  }
  return spread;
}

/// The part of a dimension that any tile may touch.
Extent wholeExtent(const Model &model, ArrayRef<int> accesses, unsigned dimension) {
  Range touched = Range::none();
  for (int number : accesses) {
    const Access &access = model.accesses[number];
    Range range;
    if (const std::optional<Quotient> &subscript = access.subscripts[dimension]) {
      Spread spread = spreadOf(model, access.statement, subscript->numerator, {});
      if (auto span = access.spans.find(dimension); span != access.spans.end())
        spread = {0, span->second};
      if (spread.base.isConstant() && spread.offsets.isBounded())
        range = {llvm::divideFloorSigned(spread.offsets.low, subscript->divisor),
                 llvm::divideFloorSigned(spread.offsets.high, subscript->divisor)};
    }
    touched = touched.hull(range);
  }
  const Array &array = model.arrays[model.accesses[accesses.front()].array];
  if (const std::optional<Linear> &size = array.sizes[dimension])
    touched = touched.meet({0, size->isConstant() ? size->constant - 1 : Range::infinity});
  if (!touched.isBounded())
    return {{0}, Range::infinity};
  return {{touched.low}, std::max<int64_t>(touched.size(), 1)};
}

/// The part that moves with the tile, if it moves alike for all the accesses.
std::optional<Extent> movingExtent(const Model &model, ArrayRef<int> accesses, unsigned dimension,
                                   ArrayRef<Level> levels) {
  Quotient base;
  Range offsets = Range::none();
  for (int number : accesses) {
    const Access &access = model.accesses[number];
    const std::optional<Quotient> &subscript = access.subscripts[dimension];
    const Neighbourhood *near = access.neighbourhoodOf(dimension);
    if (!subscript && !near)
      return std::nullopt;
    Spread spread =
        spreadOf(model, access.statement, subscript ? subscript->numerator : near->centre, levels);
    if (!subscript)
      spread.offsets = spread.offsets.plus(near->slack, 1);
    Quotient own{std::move(spread.base), subscript ? subscript->divisor : 1};
    if (number == accesses.front())
      base = std::move(own);
    else if (own != base)
      return std::nullopt;
    offsets = offsets.hull(spread.offsets);
  }
  if (!offsets.isBounded() || base.numerator.isConstant())
    return std::nullopt;
  base.numerator += offsets.low;
  return Extent{base, llvm::divideCeilSigned(offsets.high - offsets.low, base.divisor) + 1};
}

int64_t saturatedProduct(int64_t left, int64_t right) {
  return std::min<uint64_t>(llvm::SaturatingMultiply<uint64_t>(left, right), Range::infinity);
}

} // namespace

Box footprint(const Model &model, ArrayRef<int> accesses, ArrayRef<Level> levels) {
  Box box;
  for (unsigned dimension = 0; dimension < model.accesses[accesses.front()].subscripts.size();
       ++dimension) {
    Extent whole = wholeExtent(model, accesses, dimension);
    std::optional<Extent> moving = movingExtent(model, accesses, dimension, levels);
    box.push_back(moving && moving->size < whole.size ? *moving : whole);
  }
  return box;
}

int64_t volumeOf(const Box &box) {
  int64_t volume = 1;
  for (const Extent &extent : box)
    volume = saturatedProduct(volume, extent.size);
  return volume;
}

llvm::SmallVector<int64_t> stridesOf(const Box &box, ArrayRef<int64_t> padding) {
  llvm::SmallVector<int64_t> strides(box.size() + 1, 1);
  for (size_t dimension = box.size(); dimension-- > 0;) {
    strides[dimension + 1] += padding.empty() ? 0 : padding[dimension];
    strides[dimension] = saturatedProduct(strides[dimension + 1], box[dimension].size);
  }
  return strides;
}

bool tilesAreDisjoint(const Box &box, ArrayRef<Level> levels, size_t first) {
  ArrayRef<Level> moving = levels.drop_front(first);
  return llvm::all_of(moving, [&](const Level &level) {
    Var own = level.origin.terms.front().var;
    auto isOtherLevel = [&](Var var) {
      return var != own && llvm::any_of(moving, [&](const Level &other) {
               return other.origin.coefficient(var) != 0;
             });
    };
    return llvm::any_of(box, [&](const Extent &extent) {
      const Linear &origin = extent.origin.numerator;
      return !origin.uses(isOtherLevel) &&
             std::abs(origin.coefficient(own)) * level.size / extent.origin.divisor >= extent.size;
    });
  });
}

std::optional<llvm::SmallVector<int64_t>> slideOf(const Box &box, const Level &level) {
  const Linear::Term &counter = level.origin.terms.back();
  llvm::SmallVector<int64_t> slide;
  for (const Extent &extent : box) {
    int64_t pace =
        extent.origin.numerator.coefficient(counter.var) / counter.coefficient * level.size;
    if (pace % extent.origin.divisor)
      return std::nullopt;
    slide.push_back(pace / extent.origin.divisor);
  }
  return slide;
}

bool slidesByHalf(const Box &box, ArrayRef<int64_t> slide) {
  return llvm::any_of(llvm::zip(box, slide), [](auto pair) {
    return 2 * std::abs(std::get<1>(pair)) >= std::get<0>(pair).size;
  });
}

bool isScalarOf(const Model &model, int number, ArrayRef<int> statements) {
  const Array &array = model.arrays[number];
  return array.isScalar && model.accessesTo(number, statements).size() == array.accesses.size();
}

bool isScalarPrivateTo(const Model &model, int number, const Axis &axis) {
  const Array &array = model.arrays[number];
  return llvm::all_of(array.accesses, [&](int access) {
    int statement = model.accesses[access].statement;
    auto found = axis.find(statement);
    const Position &first = axis.at(model.accesses[array.accesses.front()].statement);
    if (found == axis.end() || found->second != first)
      return false;
    return !first.form.uses([&](Var loop) {
      return model.statements[statement].depthOf(loop) >= static_cast<int>(array.privateDepth);
    });
  });
}

} // namespace sluice
