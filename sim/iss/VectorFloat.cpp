// Vector float arithmetic. Floats have 32 bits, so nothing widens or narrows but to and from i16.
#include "sim/iss/Hart.h"
#include "sim/iss/VectorElement.h"

namespace sluice::iss {
namespace {

using namespace shapes;

constexpr uint8_t F = FVV | FVF;
constexpr Shape quick = plain.with(QuickFloat);

template <Shape S = plain, typename Definition>
VectorOperation::Work floats(Definition definition) {
  return each<S, E32>(definition);
}
template <typename Definition>
VectorOperation::Work fromShort(Definition definition) {
  return each<Shape{Wide, Single, None}, E16>(definition);
}
template <typename Definition>
VectorOperation::Work toShort(Definition definition) {
  return each<Shape{Single, Wide, None}, E16>(definition);
}

/// `vs1 * vs2 + vd`, with signs.
template <uint32_t ProductSign, uint32_t AddendSign>
constexpr auto ontoAddend =
    [](auto e) { return e.fp.multiplyAdd(e.b() ^ ProductSign, e.a(), e.d() ^ AddendSign); };
/// `vs1 * vd + vs2`, with signs.
template <uint32_t ProductSign, uint32_t AddendSign>
constexpr auto ontoFactor =
    [](auto e) { return e.fp.multiplyAdd(e.b() ^ ProductSign, e.d(), e.a() ^ AddendSign); };

template <typename T>
constexpr auto convert = [](auto e) { return e.fp.template toInteger<T>(e.a()); };
template <typename T>
constexpr auto truncate =
    [](auto e) { return e.fp.template toInteger<T>(e.a(), Rounding::TowardZero); };

constexpr auto fromUnsigned = [](auto e) { return e.fp.fromInteger(e.a()); };
constexpr auto fromSigned = [](auto e) { return e.fp.fromInteger(e.sa()); };
constexpr auto add = [](auto e) { return e.fp.add(e.a(), e.b()); };
constexpr auto minimum = [](auto e) { return e.fp.minimum(e.a(), e.b()); };
constexpr auto maximum = [](auto e) { return e.fp.maximum(e.a(), e.b()); };

/// `vfredusum` in the device's order: a partial sum for each lane, then a tree over the lanes.
void sumByLanes(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  if (!lanes.length)
    return;
  size_t count = hart.sumsInElementOrder ? 1 : hart.target.vector.datapathBits / 32;
  llvm::SmallVector<std::optional<uint32_t>, 16> sums(count);
  auto accumulate = [&](size_t lane, uint32_t value) {
    sums[lane] = sums[lane] ? lanes.fp.add(*sums[lane], value) : value;
  };
  constexpr auto read = Element<plain, 2>::read<Single>;
  accumulate(0, read(lanes.b, 0));
  for (size_t index = 0; index < lanes.length; ++index)
    if (!lanes.mask || maskBit(lanes.mask, index))
      accumulate(index & (count - 1), read(lanes.a, index));
  for (size_t half = count / 2; half; half /= 2)
    for (size_t lane = 0; lane < half; ++lane)
      if (sums[lane + half])
        accumulate(lane, *sums[lane + half]);
  std::memcpy(hart.v(decoded.rd()), &*sums[0], sizeof(uint32_t));
  hart.wroteVector(decoded.rd(), sizeof(uint32_t));
}

} // namespace

llvm::ArrayRef<VectorOperation> floatOperations() {
  // clang-format off
  static const VectorOperation operations[] = {
    {"vfadd",   0x00, F,   floats<quick>(add)},
    {"vfsub",   0x02, F,   floats<quick>([](auto e) { return e.fp.subtract(e.a(), e.b()); })},
    {"vfrsub",  0x27, FVF, floats<quick>([](auto e) { return e.fp.subtract(e.b(), e.a()); })},
    {"vfmul",   0x24, F,   floats<quick>([](auto e) { return e.fp.multiply(e.a(), e.b()); })},
    {"vfdiv",   0x20, F,   floats([](auto e) { return e.fp.divide(e.a(), e.b()); })},
    {"vfrdiv",  0x21, FVF, floats([](auto e) { return e.fp.divide(e.b(), e.a()); })},
    {"vfmin",   0x04, F,   floats(minimum)},
    {"vfmax",   0x06, F,   floats(maximum)},
    {"vfsgnj",  0x08, F,   floats([](auto e) { return FloatUnit::withSign(e.a(), e.b()); })},
    {"vfsgnjn", 0x09, F,   floats([](auto e) { return FloatUnit::withSign(e.a(), ~e.b()); })},
    {"vfsgnjx", 0x0a, F,   floats([](auto e) { return e.a() ^ (e.b() & signBit); })},

    {"vfmadd",  0x28, F, floats<quick>(ontoFactor<0, 0>)},
    {"vfnmadd", 0x29, F, floats<quick>(ontoFactor<signBit, signBit>)},
    {"vfmsub",  0x2a, F, floats<quick>(ontoFactor<0, signBit>)},
    {"vfnmsub", 0x2b, F, floats<quick>(ontoFactor<signBit, 0>)},
    {"vfmacc",  0x2c, F, floats<quick>(ontoAddend<0, 0>)},
    {"vfnmacc", 0x2d, F, floats<quick>(ontoAddend<signBit, signBit>)},
    {"vfmsac",  0x2e, F, floats<quick>(ontoAddend<0, signBit>)},
    {"vfnmsac", 0x2f, F, floats<quick>(ontoAddend<signBit, 0>)},

    {"vmfeq", 0x18, F,   floats<comparing>([](auto e) { return e.fp.equal(e.a(), e.b()); })},
    {"vmfle", 0x19, F,   floats<comparing>([](auto e) { return e.fp.lessOrEqual(e.a(), e.b()); })},
    {"vmflt", 0x1b, F,   floats<comparing>([](auto e) { return e.fp.less(e.a(), e.b()); })},
    {"vmfne", 0x1c, F,   floats<comparing>([](auto e) { return !e.fp.equal(e.a(), e.b()); })},
    {"vmfgt", 0x1d, FVF, floats<comparing>([](auto e) { return e.fp.less(e.b(), e.a()); })},
    {"vmfge", 0x1f, FVF, floats<comparing>([](auto e) { return e.fp.lessOrEqual(e.b(), e.a()); })},

    {"vfcvt.xu.f.v",      0x12, FVV, floats<unary>(convert<uint32_t>), 0x00},
    {"vfcvt.x.f.v",       0x12, FVV, floats<unary>(convert<int32_t>), 0x01},
    {"vfcvt.f.xu.v",      0x12, FVV, floats<unary>(fromUnsigned), 0x02},
    {"vfcvt.f.x.v",       0x12, FVV, floats<unary>(fromSigned), 0x03},
    {"vfcvt.rtz.xu.f.v",  0x12, FVV, floats<unary>(truncate<uint32_t>), 0x06},
    {"vfcvt.rtz.x.f.v",   0x12, FVV, floats<unary>(truncate<int32_t>), 0x07},
    {"vfwcvt.f.xu.v",     0x12, FVV, fromShort(fromUnsigned), 0x0a},
    {"vfwcvt.f.x.v",      0x12, FVV, fromShort(fromSigned), 0x0b},
    {"vfncvt.xu.f.w",     0x12, FVV, toShort(convert<uint16_t>), 0x10},
    {"vfncvt.x.f.w",      0x12, FVV, toShort(convert<int16_t>), 0x11},
    {"vfncvt.rtz.xu.f.w", 0x12, FVV, toShort(truncate<uint16_t>), 0x16},
    {"vfncvt.rtz.x.f.w",  0x12, FVV, toShort(truncate<int16_t>), 0x17},

    {"vfsqrt",   0x13, FVV, floats<unary>([](auto e) { return e.fp.squareRoot(e.a()); }), 0},
    {"vfrsqrt7", 0x13, FVV,
     floats<unary>([](auto e) { return e.fp.reciprocalRootEstimate(e.a()); }), 4},
    {"vfrec7",   0x13, FVV,
     floats<unary>([](auto e) { return e.fp.reciprocalEstimate(e.a()); }), 5},
    {"vfclass",  0x13, FVV, floats<unary>([](auto e) { return FloatUnit::classify(e.a()); }), 16},

    {"vfredusum", 0x01, FVV, {reducing, sumByLanes, {}, E32}},
    {"vfredosum", 0x03, FVV, floats<reducing>(add)},
    {"vfredmin",  0x05, FVV, floats<reducing>(minimum)},
    {"vfredmax",  0x07, FVV, floats<reducing>(maximum)},
  };
  // clang-format on
  return operations;
}

} // namespace sluice::iss
