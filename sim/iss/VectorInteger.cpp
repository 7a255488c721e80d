// Vector integer and fixed-point arithmetic.
#include "sim/iss/VectorElement.h"

namespace sluice::iss {
namespace {

using namespace shapes;

constexpr uint8_t VX = IVV | IVX, VXI = VX | IVI, XI = IVX | IVI, M = MVV | MVX;

constexpr Shape shifting = plain.with(UnsignedImmediate);
constexpr Shape carrying = plain.with(MaskIsOperand | AlwaysMasked);
constexpr Shape carryOut = comparing.with(MaskIsOperand);
constexpr Shape widening{Wide, Single, Single};
constexpr Shape ontoWide{Wide, Wide, Single};
constexpr Shape narrowing{Single, Wide, Single, UnsignedImmediate};
constexpr Shape fromHalf{Single, Half, None};
constexpr Shape fromQuarter{Single, Quarter, None};
constexpr Shape reducingWide{FirstWide, Single, FirstWide};

// Definitions that several shapes share. Unsigned arithmetic wraps.
constexpr auto add = [](auto e) { return e.a() + e.b(); };
constexpr auto addSigned = [](auto e) { return uint32_t(e.sa()) + e.sb(); };
constexpr auto subtract = [](auto e) { return e.a() - e.b(); };
constexpr auto subtractSigned = [](auto e) { return uint32_t(e.sa()) - e.sb(); };
constexpr auto multiply = [](auto e) { return e.a() * e.b(); };
constexpr auto multiplyAdd = [](auto e) { return e.d() + e.a() * e.b(); };
constexpr auto minimumUnsigned = [](auto e) { return std::min(e.a(), e.b()); };
constexpr auto minimum = [](auto e) { return std::min(e.sa(), e.sb()); };
constexpr auto maximumUnsigned = [](auto e) { return std::max(e.a(), e.b()); };
constexpr auto maximum = [](auto e) { return std::max(e.sa(), e.sb()); };
constexpr auto bitAnd = [](auto e) { return e.a() & e.b(); };
constexpr auto bitOr = [](auto e) { return e.a() | e.b(); };
constexpr auto bitXor = [](auto e) { return e.a() ^ e.b(); };
constexpr auto shiftRight = [](auto e) { return e.a() >> e.shift(); };
constexpr auto shiftSigned = [](auto e) { return e.sa() >> e.shift(); };
constexpr auto scaleUnsigned = [](auto e) { return e.roundOff(e.a(), e.shift()); };
constexpr auto scale = [](auto e) { return e.roundOff(e.sa(), e.shift()); };
constexpr auto zeroExtend = [](auto e) { return e.a(); };
constexpr auto signExtend = [](auto e) { return e.sa(); };

} // namespace

llvm::ArrayRef<VectorOperation> integerOperations() {
  // clang-format off
  static const VectorOperation operations[] = {
    {"vadd",   0x00, VXI, each(add)},
    {"vsub",   0x02, VX,  each(subtract)},
    {"vrsub",  0x03, XI,  each([](auto e) { return e.b() - e.a(); })},
    {"vminu",  0x04, VX,  each(minimumUnsigned)},
    {"vmin",   0x05, VX,  each(minimum)},
    {"vmaxu",  0x06, VX,  each(maximumUnsigned)},
    {"vmax",   0x07, VX,  each(maximum)},
    {"vand",   0x09, VXI, each(bitAnd)},
    {"vor",    0x0a, VXI, each(bitOr)},
    {"vxor",   0x0b, VXI, each(bitXor)},
    {"vsll",   0x25, VXI, each<shifting>([](auto e) { return e.a() << e.shift(); })},
    {"vsrl",   0x28, VXI, each<shifting>(shiftRight)},
    {"vsra",   0x29, VXI, each<shifting>(shiftSigned)},
    {"vnsrl",  0x2c, VXI, each<narrowing>(shiftRight)},
    {"vnsra",  0x2d, VXI, each<narrowing>(shiftSigned)},

    {"vadc",   0x10, VXI, each<carrying>([](auto e) { return e.a() + e.b() + e.carry(); })},
    {"vsbc",   0x12, VX,  each<carrying>([](auto e) { return e.a() - e.b() - e.carry(); })},
    {"vmadc",  0x11, VXI, each<carryOut>([](auto e) {
       return (e.unsignedA() + e.b() + e.carry()) >> e.bitsOf(Single); })},
    {"vmsbc",  0x13, VX,
     each<carryOut>([](auto e) { return e.a() < int64_t{e.b()} + e.carry(); })},

    {"vmseq",  0x18, VXI, each<comparing>([](auto e) { return e.a() == e.b(); })},
    {"vmsne",  0x19, VXI, each<comparing>([](auto e) { return e.a() != e.b(); })},
    {"vmsltu", 0x1a, VX,  each<comparing>([](auto e) { return e.a() < e.b(); })},
    {"vmslt",  0x1b, VX,  each<comparing>([](auto e) { return e.sa() < e.sb(); })},
    {"vmsleu", 0x1c, VXI, each<comparing>([](auto e) { return e.a() <= e.b(); })},
    {"vmsle",  0x1d, VXI, each<comparing>([](auto e) { return e.sa() <= e.sb(); })},
    {"vmsgtu", 0x1e, XI,  each<comparing>([](auto e) { return e.a() > e.b(); })},
    {"vmsgt",  0x1f, XI,  each<comparing>([](auto e) { return e.sa() > e.sb(); })},

    {"vsaddu", 0x20, VXI, each([](auto e) { return e.saturateUnsigned(e.unsignedA() + e.b()); })},
    {"vsadd",  0x21, VXI, each([](auto e) { return e.saturate(e.wideA() + e.sb()); })},
    {"vssubu", 0x22, VX,  each([](auto e) { return e.saturateUnsigned(e.unsignedA() - e.b()); })},
    {"vssub",  0x23, VX,  each([](auto e) { return e.saturate(e.wideA() - e.sb()); })},
    {"vaaddu", 0x08, M,   each([](auto e) { return e.roundOff(e.unsignedA() + e.b(), 1); })},
    {"vaadd",  0x09, M,   each([](auto e) { return e.roundOff(e.wideA() + e.sb(), 1); })},
    {"vasubu", 0x0a, M,   each([](auto e) { return e.roundOff(e.unsignedA() - e.b(), 1); })},
    {"vasub",  0x0b, M,   each([](auto e) { return e.roundOff(e.wideA() - e.sb(), 1); })},
    {"vsmul",  0x27, VX,  each([](auto e) {
       return e.saturate(e.roundOff(e.wideA() * e.sb(), e.bits - 1)); })},
    {"vssrl",  0x2a, VXI, each<shifting>(scaleUnsigned)},
    {"vssra",  0x2b, VXI, each<shifting>(scale)},
    {"vnclipu", 0x2e, VXI,
     each<narrowing>([](auto e) { return e.saturateUnsigned(scaleUnsigned(e)); })},
    {"vnclip",  0x2f, VXI, each<narrowing>([](auto e) { return e.saturate(scale(e)); })},

    {"vdivu",   0x20, M, each([](auto e) { return e.b() ? e.a() / e.b() : ~0U; })},
    {"vdiv",    0x21, M, each([](auto e) { return e.b() ? e.wideA() / e.sb() : -1; })},
    {"vremu",   0x22, M, each([](auto e) { return e.b() ? e.a() % e.b() : e.a(); })},
    {"vrem",    0x23, M, each([](auto e) { return e.b() ? e.wideA() % e.sb() : e.sa(); })},
    {"vmulhu",  0x24, M, each([](auto e) { return uint64_t{e.a()} * e.b() >> e.bits; })},
    {"vmul",    0x25, M, each(multiply)},
    {"vmulhsu", 0x26, M, each([](auto e) { return e.wideA() * e.b() >> e.bits; })},
    {"vmulh",   0x27, M, each([](auto e) { return e.wideA() * e.sb() >> e.bits; })},
    {"vmadd",   0x29, M, each([](auto e) { return e.a() + e.d() * e.b(); })},
    {"vnmsub",  0x2b, M, each([](auto e) { return e.a() - e.d() * e.b(); })},
    {"vmacc",   0x2d, M, each(multiplyAdd)},
    {"vnmsac",  0x2f, M, each([](auto e) { return e.d() - e.a() * e.b(); })},

    {"vwaddu",   0x30, M,   each<widening>(add)},
    {"vwadd",    0x31, M,   each<widening>(addSigned)},
    {"vwsubu",   0x32, M,   each<widening>(subtract)},
    {"vwsub",    0x33, M,   each<widening>(subtractSigned)},
    {"vwaddu.w", 0x34, M,   each<ontoWide>(add)},
    {"vwadd.w",  0x35, M,   each<ontoWide>(addSigned)},
    {"vwsubu.w", 0x36, M,   each<ontoWide>(subtract)},
    {"vwsub.w",  0x37, M,   each<ontoWide>(subtractSigned)},
    {"vwmulu",   0x38, M,   each<widening>(multiply)},
    {"vwmulsu",  0x3a, M,   each<widening>([](auto e) { return e.sa() * e.b(); })},
    {"vwmul",    0x3b, M,   each<widening>([](auto e) { return e.sa() * e.sb(); })},
    {"vwmaccu",  0x3c, M,   each<widening>(multiplyAdd)},
    {"vwmacc",   0x3d, M,   each<widening>([](auto e) { return e.d() + e.sa() * e.sb(); })},
    {"vwmaccus", 0x3e, MVX, each<widening>([](auto e) { return e.d() + e.sa() * e.b(); })},
    {"vwmaccsu", 0x3f, M,   each<widening>([](auto e) { return e.d() + e.a() * e.sb(); })},

    {"vzext.vf4", 0x12, MVV, each<fromQuarter>(zeroExtend), 4},
    {"vsext.vf4", 0x12, MVV, each<fromQuarter>(signExtend), 5},
    {"vzext.vf2", 0x12, MVV, each<fromHalf>(zeroExtend), 6},
    {"vsext.vf2", 0x12, MVV, each<fromHalf>(signExtend), 7},

    {"vredsum",   0x00, MVV, each<reducing>(add)},
    {"vredand",   0x01, MVV, each<reducing>(bitAnd)},
    {"vredor",    0x02, MVV, each<reducing>(bitOr)},
    {"vredxor",   0x03, MVV, each<reducing>(bitXor)},
    {"vredminu",  0x04, MVV, each<reducing>(minimumUnsigned)},
    {"vredmin",   0x05, MVV, each<reducing>(minimum)},
    {"vredmaxu",  0x06, MVV, each<reducing>(maximumUnsigned)},
    {"vredmax",   0x07, MVV, each<reducing>(maximum)},
    {"vwredsumu", 0x30, IVV, each<reducingWide>(add)},
    {"vwredsum",  0x31, IVV, each<reducingWide>(addSigned)},
  };
  // clang-format on
  return operations;
}

} // namespace sluice::iss
