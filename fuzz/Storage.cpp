#include "fuzz/Storage.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace llvm;

namespace sluice::fuzz {
namespace {

using Kind = Buffer::Kind;
using Layout = Buffer::Layout;
using Known = std::optional<int64_t>;

constexpr int64_t mostElements = 60000;

int64_t product(ArrayRef<int64_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

Known times(Known left, Known right) { return left && right ? Known(*left * *right) : Known(); }
std::string spell(Known value) { return value ? std::to_string(*value) : "?"; }

std::string list(ArrayRef<int64_t> values, StringRef separator = ", ") {
  return join(map_range(values, [](int64_t value) { return std::to_string(value); }), separator);
}

struct Shape {
  std::vector<Known> sizes, strides;
  Known offset = 0;
};

Shape shapeOfRoot(const Buffer &buffer) {
  size_t rank = buffer.sizes.size();
  Shape shape{{}, std::vector<Known>(rank)};
  for (size_t dim = 0; dim < rank; ++dim)
    shape.sizes.push_back(buffer.isDynamic[dim] ? Known() : buffer.sizes[dim]);
  Known stride = 1;
  for (size_t step = 0; step < rank; ++step) {
    size_t dim = buffer.layout == Layout::ColumnMajor ? step : rank - 1 - step;
    shape.strides[dim] =
        buffer.layout == Layout::Dynamic && (step > 0 || rank == 1) ? Known() : stride;
    stride = times(stride, shape.sizes[dim]);
    if (stride && buffer.layout == Layout::Padded)
      *stride += 3;
  }
  if (buffer.layout == Layout::Padded || buffer.layout == Layout::Dynamic)
    shape.offset = buffer.layout == Layout::Padded ? 5 : Known();
  return shape;
}

Shape shapeOf(const Buffer &buffer) {
  if (!buffer.base)
    return shapeOfRoot(buffer);
  Shape shape = shapeOfRoot(*buffer.base);
  if (buffer.kind == Kind::Collapse)
    return {{product(buffer.base->sizes)}, {1}};
  if (buffer.kind == Kind::Cast)
    fill(shape.sizes, Known());
  if (buffer.kind == Kind::Transpose) {
    std::ranges::reverse(shape.sizes);
    std::ranges::reverse(shape.strides);
  }
  for (size_t dim = 0; dim < buffer.offsets.size(); ++dim) {
    Known skipped = buffer.offsets[dim] ? times(buffer.offsets[dim], shape.strides[dim]) : 0;
    shape.offset = shape.offset && skipped ? *shape.offset + *skipped : Known();
    shape.strides[dim] = times(shape.strides[dim], buffer.steps[dim]);
    shape.sizes[dim] = buffer.sizes[dim];
  }
  return shape;
}

std::string typeOf(const Buffer &buffer) {
  Shape shape = shapeOf(buffer);
  std::string type = "memref<";
  for (Known size : shape.sizes)
    type += spell(size) + "x";
  type += buffer.type.name();
  if (buffer.layout == Layout::Tiled)
    type += ", affine_map<(d0, d1) -> (d0 floordiv 4, d1 floordiv 8, d0 mod 4, d1 mod 8)>";
  else if (buffer.layout != Layout::Dense ||
           is_contained({Kind::Subview, Kind::Transpose}, buffer.kind))
    type += text(", strided<[{0}], offset: {1}>", join(map_range(shape.strides, spell), ", "),
                 spell(shape.offset));
  return type + ">";
}

void addParameter(Storage::Declarations &declarations, StringRef name, StringRef type,
                  std::string argument) {
  declarations.parameters +=
      text("{0}{1}: {2}", declarations.arguments.empty() ? "" : ", ", name, type);
  declarations.arguments.push_back(std::move(argument));
}

} // namespace

Buffer &Storage::add(Kind kind, Type type, size_t rank) {
  Choices::Scope scope(choices);
  Buffer &buffer = buffers.emplace_back(Buffer{code.freshName("a"), kind, type});
  buffer.isOnStack = choices.percent(25);
  if (kind == Kind::Argument && rank > 0)
    buffer.layout = Layout(choices.weighted({85, 4, 4, 4, rank == 2 ? 4U : 0U}));
  for (size_t dim = 0; dim < rank; ++dim) {
    buffer.isDynamic.push_back(choices.percent(70) && hasDynamicShapes && kind != Kind::Global &&
                               buffer.layout != Layout::Tiled);
    buffer.sizes.push_back(buffer.isDynamic.back() && kind == Kind::Argument ? 0 : 1);
  }
  return buffer;
}

Buffer &Storage::addView(Buffer &base) {
  Choices::Scope scope(choices);
  Kind kind =
      choices.pick({Kind::Subview, Kind::Subview, Kind::Transpose, Kind::Cast, Kind::Collapse});
  bool isPlain = base.layout == Layout::Dense && !is_contained(base.isDynamic, true);
  if (base.base || base.sizes.empty() || base.layout == Layout::Tiled ||
      (!isPlain && (kind == Kind::Cast || kind == Kind::Collapse)) ||
      (base.sizes.size() == 1 && (kind == Kind::Transpose || kind == Kind::Collapse)))
    return base;
  Buffer view{code.freshName("a"), kind, base.type};
  view.base = &base;
  view.sizes.assign(kind == Kind::Collapse ? 1 : base.sizes.size(), 1);
  for (size_t dim = 0; kind == Kind::Subview && dim < base.sizes.size(); ++dim) {
    view.offsets.push_back(choices.between(0, 7));
    view.steps.push_back(choices.pick({1, 1, 1, 2}));
  }
  return grow(view, view.sizes) ? buffers.emplace_back(view) : base;
}

bool Storage::grow(Buffer &buffer, ArrayRef<int64_t> sizes) {
  std::vector<int64_t> grown = buffer.sizes;
  for (auto [size, needed] : zip_equal(grown, sizes))
    size = std::max(size, needed);
  if (product(grown) > mostElements)
    return false;
  if (buffer.base) {
    std::vector<int64_t> below = grown;
    for (auto [size, offset, step] : zip(below, buffer.offsets, buffer.steps))
      size = offset + (size - 1) * step + 1;
    if (buffer.kind == Kind::Transpose)
      std::ranges::reverse(below);
    if (buffer.kind == Kind::Collapse) {
      below = buffer.base->sizes;
      below[0] = divideCeil(grown[0], product(ArrayRef(below).drop_front()));
    }
    if (!grow(*buffer.base, below))
      return false;
  }
  buffer.sizes = grown;
  return true;
}

std::vector<Variable> Storage::freeze(Buffer &temporary) {
  temporary.isFrozen = true;
  std::vector<Variable> counters;
  for (size_t dim = 0; dim < temporary.sizes.size(); ++dim) {
    counters.push_back({"", 0, temporary.sizes[dim] - 1});
    if (temporary.isDynamic[dim])
      dynamicSizes[temporary.name].push_back(counters.back().extent =
                                                 addSymbol(temporary.sizes[dim]).name);
  }
  return counters;
}

Variable Storage::addSymbol(int64_t value) {
  return symbols.emplace_back(Variable{code.freshName("n"), value, value, true, true});
}

std::string Storage::addScalar(Type type) {
  return scalars.emplace_back(Named{code.freshName("s"), type.name()}).name;
}

std::vector<Storage::Named> Storage::valuesUsedIn(StringRef body) const {
  std::vector<Named> values = scalars;
  for (const Variable &symbol : symbols)
    values.push_back({symbol.name, "index"});
  for (const Buffer &buffer : buffers)
    values.push_back({buffer.name, buffer.placeholder()});
  std::erase_if(values, [&](const Named &value) { return !body.contains(value.name); });
  return values;
}

void Storage::declareSymbol(const Variable &symbol, Declarations &declarations) {
  Choices::Scope scope(choices);
  constexpr int64_t mostSlack = 8;
  bool isFromShape = choices.percent(70);
  for (const Buffer &buffer : buffers)
    for (size_t dim = 0; isFromShape && buffer.kind == Kind::Argument && dim < buffer.sizes.size();
         ++dim) {
      int64_t slack = buffer.sizes[dim] - symbol.low;
      if (!buffer.isDynamic[dim] || slack < 0 || slack > mostSlack)
        continue;
      std::string size =
          text("memref.dim {0}, {1} : {2}", buffer.name, code.index(dim), buffer.placeholder());
      if (slack)
        size =
            text("affine.apply affine_map<()[s] -> (s - {0})>()[{1}]", slack, code.op("{0}", size));
      return code.line("{0} = {1}", symbol.name, size);
    }
  addParameter(declarations, symbol.name, "index", std::to_string(symbol.low));
}

void Storage::declareGlobal(const Buffer &buffer, Declarations &declarations) {
  constexpr int64_t mostListed = 200;
  std::string values = buffer.type.isFloat ? "0.75" : "3";
  if (buffer.sizes.size() == 1 && buffer.sizes[0] <= mostListed) {
    auto element = [&](int64_t at) {
      return text(buffer.type.isFloat ? "{0}.0e-2" : "{0}", at * 37 % 201 - 100);
    };
    values = "[" + join(map_range(seq(buffer.sizes[0]), element), ", ") + "]";
  }
  std::string symbol = "@" + buffer.name.substr(1);
  declarations.globals += text("memref.global \"private\" {0}{1} : {2} = dense<{3}>\n",
                               buffer.isWritten ? "" : "constant ", symbol, typeOf(buffer), values);
  code.line("{0} = memref.get_global {1} : {2}", buffer.name, symbol, typeOf(buffer));
}

void Storage::declareView(const Buffer &view) {
  std::string dims, reversed, op;
  for (size_t dim = 0; dim < view.base->sizes.size(); ++dim) {
    dims += text(dim ? ", d{0}" : "d{0}", dim);
    reversed.insert(0, text(dim ? "d{0}, " : "d{0}", dim));
  }
  const std::string &base = view.base->name;
  if (view.kind == Kind::Subview)
    op = text("subview {0}[{1}] [{2}] [{3}]", base, list(view.offsets), list(view.sizes),
              list(view.steps));
  else if (view.kind == Kind::Transpose)
    op = text("transpose {0} ({1}) -> ({2})", base, dims, reversed);
  else if (view.kind == Kind::Collapse)
    op = text("collapse_shape {0} [[{1}]]", base,
              list(to_vector(seq<int64_t>(view.base->sizes.size()))));
  else
    op = "cast " + base;
  code.line("{0} = memref.{1} : {2} {3} {4}", view.name, op, typeOf(*view.base),
            view.kind == Kind::Collapse ? "into" : "to", typeOf(view));
}

void Storage::declareBuffer(Buffer &buffer, Declarations &declarations) {
  if (buffer.kind == Kind::Global) {
    declareGlobal(buffer, declarations);
  } else if (buffer.kind == Kind::Temporary) {
    constexpr int64_t mostOnStack = 100;
    const std::vector<std::string> &sizes = dynamicSizes[buffer.name];
    bool isOnStack = buffer.isOnStack && sizes.empty() && product(buffer.sizes) <= mostOnStack;
    code.line("{0} = memref.{1}({2}) : {3}", buffer.name, isOnStack ? "alloca" : "alloc",
              join(sizes, ", "), typeOf(buffer));
    if (!isOnStack)
      declarations.epilogue += text("  memref.dealloc {0} : {1}\n", buffer.name, typeOf(buffer));
  } else if (buffer.base) {
    declareView(buffer);
  }
}

Storage::Declarations Storage::declare() {
  Declarations declarations;
  for (Buffer &buffer : buffers) {
    if (buffer.kind != Kind::Argument)
      continue;
    Choices::Scope scope(choices);
    for (int64_t &size : buffer.sizes)
      size += choices.percent(15) ? choices.between(1, 3) : 0;
    addParameter(declarations, buffer.name, typeOf(buffer),
                 is_contained(buffer.isDynamic, true) ? list(buffer.sizes, "x") : "_");
  }
  for (const Named &scalar : scalars)
    addParameter(declarations, scalar.name, scalar.type, "_");
  for (const Variable &symbol : symbols)
    declareSymbol(symbol, declarations);
  for (Buffer &buffer : buffers)
    declareBuffer(buffer, declarations);
  declarations.prologue = code.take();
  return declarations;
}

std::string Storage::resolvePlaceholders(std::string source) const {
  for (const Buffer &buffer : buffers)
    source = join(split(source, buffer.placeholder()), typeOf(buffer));
  return source;
}

} // namespace sluice::fuzz
