// Vector moves, permutations and mask instructions.
#include "sim/iss/Hart.h"
#include "sim/iss/VectorElement.h"

namespace sluice::iss {
namespace {

using namespace shapes;
using Work = VectorOperation::Work;

constexpr Shape merging = plain.with(MaskIsOperand | AlwaysMasked);
constexpr Shape moving{Single, None, Single, NeverMasked};
constexpr Shape slidingDown = plain.with(UnsignedImmediate);
constexpr Shape apart = plain.with(Disjoint | UnsignedImmediate);
constexpr Shape gathering16{Single, Single, Sixteen, Disjoint};
constexpr Shape logical{Mask, Mask, Mask, NeverMasked};
constexpr Shape scanning{Mask, Mask, None, Disjoint};
constexpr Shape counting{Single, Mask, None, Disjoint};
constexpr Shape numbering{Single, None, None};
constexpr Shape compressing{Single, Single, Mask, Disjoint | NeverMasked};
constexpr Shape fromFirst{Scalar, First, None, NeverMasked};
constexpr Shape toFirst{First, None, Single, NeverMasked};
constexpr Shape fromMask{Scalar, Mask, None};

constexpr auto merge = [](auto e) { return e.carry() ? e.b() : e.a(); };
constexpr auto move = [](auto e) { return e.b(); };
constexpr auto gather = [](auto e) { return e.aAt(e.b()); };
constexpr auto slideOneUp = [](auto e) { return e.index ? e.aAt(e.index - 1) : e.b(); };
constexpr auto slideOneDown = [](auto e) {
  return e.index + 1 < e.lanes.length ? e.aAt(e.index + 1) : e.b();
};
/// The set bits among the active elements before this one.
constexpr auto countBefore = [](auto e) {
  return std::exchange(e.lanes.running, e.lanes.running + e.a());
};

size_t elementBytes(const Hart &hart) { return size_t{1} << hart.vtype.elementLog(); }

void readFirst(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  int32_t value = 0;
  std::memcpy(&value, lanes.a, sizeof value);
  size_t unused = 32 - 8 * elementBytes(hart);
  if (isFloatForm(decoded))
    hart.setF(decoded.rd(), value);
  else
    hart.setX(decoded.rd(), value << unused >> unused);
}

void writeFirst(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  size_t bytes = lanes.length ? elementBytes(hart) : 0;
  std::memcpy(hart.v(decoded.rd()), &lanes.scalar, bytes);
  hart.wroteVector(decoded.rd(), bytes);
}

bool isActiveAndSet(const Lanes &lanes, size_t index) {
  return maskBit(lanes.a, index) && (!lanes.mask || maskBit(lanes.mask, index));
}

void countSet(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  uint32_t count = 0;
  for (size_t index = 0; index < lanes.length; ++index)
    count += isActiveAndSet(lanes, index);
  hart.setX(decoded.rd(), count);
}

void findFirstSet(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  uint32_t index = 0;
  while (index < lanes.length && !isActiveAndSet(lanes, index))
    ++index;
  hart.setX(decoded.rd(), index < lanes.length ? index : ~0U);
}

void compress(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  size_t size = elementBytes(hart), written = 0;
  forEachActiveRun(lanes.b, lanes.length, [&](size_t begin, size_t end) {
    std::memcpy(hart.v(decoded.rd()) + written, lanes.a + begin * size, (end - begin) * size);
    written += (end - begin) * size;
    return true;
  });
  hart.wroteVector(decoded.rd(), written);
}

void moveWhole(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  size_t bytes = (decoded.rs1() + 1) * hart.registerBytes;
  std::memmove(hart.v(decoded.rd()), lanes.a, bytes);
  hart.wroteVector(decoded.rd(), bytes);
}

constexpr Work custom(Shape shape, decltype(Work::run) run, unsigned widths = AnyWidth) {
  return {shape, run, {}, widths};
}

constexpr Work wholeRegisters = custom({Whole, Whole, None, NeverMasked}, moveWhole);

} // namespace

llvm::ArrayRef<VectorOperation> permuteOperations() {
  // clang-format off
  static const VectorOperation operations[] = {
    {"vmerge",   0x17, IVV | IVX | IVI, each<merging>(merge)},
    {"vmv",      0x17, IVV | IVX | IVI, each<moving>(move)},
    {"vfmerge",  0x17, FVF, each<merging, E32>(merge)},
    {"vfmv",     0x17, FVF, each<moving, E32>(move)},
    {"vmv.x.s",  0x10, MVV, custom(fromFirst, readFirst), 0},
    {"vfmv.f.s", 0x10, FVV, custom(fromFirst, readFirst, E32), 0},
    {"vmv.s.x",  0x10, MVX, custom(toFirst, writeFirst)},
    {"vfmv.s.f", 0x10, FVF, custom(toFirst, writeFirst, E32)},
    {"vmv1r",    0x27, IVI, wholeRegisters, 0},
    {"vmv2r",    0x27, IVI, wholeRegisters, 1},
    {"vmv4r",    0x27, IVI, wholeRegisters, 3},
    {"vmv8r",    0x27, IVI, wholeRegisters, 7},

    {"vslideup",     0x0e, IVX | IVI, each<apart>([](auto e) {
       return e.index < e.lanes.scalar ? e.d() : e.aAt(e.index - e.lanes.scalar); })},
    {"vslidedown",   0x0f, IVX | IVI, each<slidingDown>([](auto e) {
       return e.aAt(uint64_t{e.lanes.scalar} + e.index); })},
    {"vslide1up",    0x0e, MVX, each<apart>(slideOneUp)},
    {"vslide1down",  0x0f, MVX, each(slideOneDown)},
    {"vfslide1up",   0x0e, FVF, each<apart, E32>(slideOneUp)},
    {"vfslide1down", 0x0f, FVF, each<plain, E32>(slideOneDown)},
    {"vrgather",     0x0c, IVV, each<apart>(gather)},
    {"vrgather",     0x0c, IVX | IVI, each<apart>([](auto e) { return e.aAt(e.lanes.scalar); })},
    {"vrgatherei16", 0x0e, IVV, each<gathering16>(gather)},
    {"vcompress",    0x17, MVV, custom(compressing, compress)},

    {"vmandn", 0x18, MVV, each<logical>([](auto e) { return e.a() & ~e.b(); })},
    {"vmand",  0x19, MVV, each<logical>([](auto e) { return e.a() & e.b(); })},
    {"vmor",   0x1a, MVV, each<logical>([](auto e) { return e.a() | e.b(); })},
    {"vmxor",  0x1b, MVV, each<logical>([](auto e) { return e.a() ^ e.b(); })},
    {"vmorn",  0x1c, MVV, each<logical>([](auto e) { return e.a() | ~e.b(); })},
    {"vmnand", 0x1d, MVV, each<logical>([](auto e) { return ~(e.a() & e.b()); })},
    {"vmnor",  0x1e, MVV, each<logical>([](auto e) { return ~(e.a() | e.b()); })},
    {"vmxnor", 0x1f, MVV, each<logical>([](auto e) { return ~(e.a() ^ e.b()); })},
    {"vcpop",  0x10, MVV, custom(fromMask, countSet), 16},
    {"vfirst", 0x10, MVV, custom(fromMask, findFirstSet), 17},
    {"vmsbf",  0x14, MVV, each<scanning>([](auto e) { return !countBefore(e) && !e.a(); }), 1},
    {"vmsof",  0x14, MVV, each<scanning>([](auto e) { return !countBefore(e) && e.a(); }), 2},
    {"vmsif",  0x14, MVV, each<scanning>([](auto e) { return !countBefore(e); }), 3},
    {"viota",  0x14, MVV, each<counting>(countBefore), 16},
    {"vid",    0x14, MVV, each<numbering>([](auto e) { return e.index; }), 17},
  };
  // clang-format on
  return operations;
}

} // namespace sluice::iss
