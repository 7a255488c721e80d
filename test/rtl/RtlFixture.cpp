#include "test/rtl/RtlFixture.h"

#include "target/DmaRegisters.h"

#include "llvm/Support/Endian.h"

namespace sluice::test {
namespace {

const llvm::ExitOnError must("RtlTest: ");

} // namespace

sim::RtlBench &RtlFixture::bench() {
  if (!madeBench)
    madeBench = must(sim::RtlBench::create(target, options));
  return *madeBench;
}

sim::RunRequest RtlFixture::load(sim::Device &device, const std::string &assembly) const {
  uint32_t tohost = spad + target.scratchpad.bytes - 4;
  std::vector<uint32_t> code =
      random::assemble(text("li s0, {0}; li s1, {1}; li s2, {2}; li s3, {3}; li s4, 1\n"
                            "{4}\nsw s4, (s3)\n",
                            spad, dram, target.dma.base, tohost, assembly));
  must(device.write(target.code.base,
                    {reinterpret_cast<const uint8_t *>(code.data()), 4 * code.size()}));
  return {target.code.base, tohost, 1'000'000};
}

sim::Counters RtlFixture::counters(const std::string &assembly) {
  sim::RunResult result = run(assembly);
  EXPECT_TRUE(passed(result)) << assembly;
  return result.counters;
}

double RtlFixture::steady(const std::string &setUp, const std::string &body,
                          const std::string &ending) {
  constexpr int repeats = 32;
  auto row = [&](int count) {
    return cycles(text("{0}\n.rept {1}\n{2}\n.endr\n{3}", setUp, count, body, ending));
  };
  return static_cast<double>(row(2 * repeats) - row(repeats)) / repeats;
}

std::string RtlFixture::describe(const sim::Transfer &transfer) {
  auto [inner, outer] = transfer.outer;
  std::string assembly;
  for (auto [offset, value] : std::initializer_list<std::pair<uint32_t, uint32_t>>{
           {dma::source, transfer.source},
           {dma::destination, transfer.destination},
           {dma::rowBytes, transfer.rowBytes},
           {dma::count1, inner.count},
           {dma::sourceStride1, inner.sourceStride},
           {dma::destinationStride1, inner.destinationStride},
           {dma::count2, outer.count},
           {dma::sourceStride2, outer.sourceStride},
           {dma::destinationStride2, outer.destinationStride}})
    assembly += text("lui t6, %hi({0}); addi t6, t6, %lo({0}); sw t6, {1}(s2)\n", value, offset);
  return assembly;
}

std::string RtlFixture::start(uint32_t tag) {
  return text("li t6, {0}; sw t6, {1}(s2)\n", tag, dma::start3d);
}

std::string RtlFixture::wait(uint32_t tag) {
  return text("lw t6, {0}(s2)\n", dma::tagWait + 4 * tag);
}

std::vector<uint8_t> RtlFixture::bytes(uint32_t address, size_t count) {
  std::vector<uint8_t> result(count);
  must(bench().read(address, result));
  return result;
}

uint32_t RtlFixture::word(uint32_t address) {
  return llvm::support::endian::read32le(bytes(address, 4).data());
}

} // namespace sluice::test
