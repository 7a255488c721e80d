// Vector instructions with nothing between them, on few registers and few addresses, in lockstep.
#include "sim/random/Values.h"
#include "test/rtl/RtlFixture.h"

namespace sluice::test {
namespace {

// {0} is the destination, {1} and {2} are sources, {3} is an optional mask and {4} an address.
const char *const anyWidth[] = {"vadd.vv v{0}, v{0}, v{1}{3}",
                                "vmacc.vx v{0}, a2, v{1}{3}",
                                "vdivu.vv v{0}, v{1}, v{2}{3}",
                                "vmsltu.vv v0, v{1}, v{2}{3}",
                                "vmxor.mm v0, v0, v{1}",
                                "vmerge.vvm v{0}, v{1}, v{2}, v0",
                                "vslideup.vi v{0}, v{1}, 9{3}",
                                "vslidedown.vi v{0}, v{0}, 11{3}",
                                "vslide1down.vx v{0}, v{1}, a2{3}",
                                "vrgather.vi v{0}, v{1}, 3{3}",
                                "vcompress.vm v{0}, v{1}, v0",
                                "viota.m v{0}, v{1}{3}",
                                "vredsum.vs v{0}, v{1}, v{2}{3}",
                                "vmv.x.s a2, v{1}",
                                "vcpop.m a2, v{1}{3}",
                                "vle{5}.v v{0}, ({4}){3}",
                                "vle{5}.v v{0}, ({4})",
                                "vse{5}.v v{1}, ({4}){3}",
                                "vlse{5}.v v{0}, ({4}), a1{3}",
                                "vsse{5}.v v{1}, ({4}), a1{3}",
                                "vlseg2e{5}.v v{0}, ({4}){3}",
                                "vsseg2e{5}.v v{1}, ({4}){3}",
                                "vlsseg2e{5}.v v{0}, ({4}), a1{3}",
                                "vlm.v v0, ({4})",
                                "vand.vx v{2}, v{2}, a3; vluxei{5}.v v{0}, ({4}), v{2}{3}",
                                "vand.vx v{2}, v{2}, a3; vsoxei{5}.v v{1}, ({4}), v{2}{3}",
                                "lw a2, 8({4})",
                                "sh a2, 6({4})"};
const char *const narrowOnly[] = {"vwmacc.vv v{0}, v{1}, v{2}{3}", "vnclip.wi v{0}, v{1}, 5{3}"};
const char *const floatOnly[] = {"vfmacc.vv v{0}, v{1}, v{2}{3}", "vfcvt.f.x.v v{0}, v{0}{3}",
                                 "vmflt.vv v0, v{1}, v{2}{3}", "vfsqrt.v v{0}, v{1}{3}",
                                 "vfredosum.vs v{0}, v{1}, v{2}{3}"};

std::string draw(random::Dice &dice, int count) {
  std::string program = "li a3, 0x7c; addi a4, s0, 1024; addi a5, s0, 1060; addi a6, s0, 1400\n";
  uint32_t bits = 0, lmul = 0;
  for (int i = 0; i < count; ++i) {
    if (i == 0 || dice.percent(15)) {
      bits = dice.oneOf({8, 16, 32, 32});
      lmul = dice.oneOf({1, 2, 4});
      program += text("li t0, {0}; vsetvli t0, t0, e{1}, m{2}, tu, mu; li a1, {3}\n",
                      dice.below(dice.percent(50) ? 20 : 100), bits, lmul, dice.oneOf({0, 12, 64}));
    }
    // Three blocks of eight registers, in which a group of twice the size still fits.
    uint32_t first = dice.below(3), turn = 1 + dice.below(2);
    auto group = [&](uint32_t operand) {
      return 8 + (first + operand * turn) % 3 * 8 + (lmul == 1 ? dice.oneOf({0, 2}) : 0);
    };
    const char *form = !dice.percent(30) ? dice.pick(anyWidth)
                       : bits == 32      ? dice.pick(floatOnly)
                                         : dice.pick(narrowOnly);
    std::array groups{group(0), group(1), group(2)};
    const char *mask = dice.percent(25) ? ", v0.t" : "";
    program += llvm::formatv(/*Validate=*/false, form, groups[0], groups[1], groups[2], mask,
                             text("a{0}", dice.between(4, 6)), bits);
    program += "\n";
  }
  return program;
}

struct Hazards : RtlFixture, testing::WithParamInterface<const char *> {};

TEST_P(Hazards, ResolveAsIfInProgramOrder) {
  target = llvm::cantFail(loadTarget(GetParam()));
  auto device =
      llvm::cantFail(sim::createDevice(target, {.cosim = true, .sanitizer = {.enabled = false}}));
  random::Dice dice(1);
  for (int round = 0; round < 4; ++round) {
    std::vector<uint8_t> noise(8192);
    std::ranges::generate(noise, [&] { return dice.word(); });
    llvm::cantFail(device->write(spad, noise));
    ASSERT_TRUE(passed(device->run(load(*device, draw(dice, 2500))))) << round;
  }
}

INSTANTIATE_TEST_SUITE_P(Profiles, Hazards, testing::Values("base", "tiny", "wide"));

} // namespace
} // namespace sluice::test
