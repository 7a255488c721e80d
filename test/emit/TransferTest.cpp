// Random boxes go into the scratchpad and out again, on engines of every limit.
#include "target/Xdma.h"
#include "test/emit/Harness.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace sluice;
using namespace sluice::test;
using llvm::formatv;

namespace {

struct Case {
  explicit Case(std::mt19937_64 &random) : elementBytes(1 << random() % 3) {
    for (size_t rank = 1 + random() % 5; shape.size() < rank;) {
      int64_t extent = 1 + random() % (rank > 3 ? 4 : 12);
      bool isWhole = random() % 2;
      shape.push_back(extent);
      starts.push_back(isWhole ? 0 : random() % extent);
      sizes.push_back(isWhole ? extent
                              : (extent - starts.back()) * (random() % 16) / 8 %
                                    (extent - starts.back() + 1));
      isDynamic.push_back(random() % 3 == 0);
    }
  }

  std::string kernel() const {
    std::string element = formatv("i{0}", 8 * elementBytes), extents, parameters, constants;
    std::vector<std::string> first, zeros, counts;
    for (auto [d, extent] : llvm::enumerate(shape)) {
      extents += std::to_string(extent) + "x";
      parameters += formatv(", %given{0}: index", d);
      constants +=
          formatv("%start{0} = arith.constant {1} : index\n%size{0} = arith.constant {2} : index\n",
                  d, starts[d], sizes[d]);
      first.push_back(formatv("%start{0}", d));
      counts.push_back(formatv(isDynamic[d] ? "%given{0}" : "%size{0}", d));
      zeros.emplace_back("%zero");
    }
    return formatv(R"(
      !array = memref<{0}>
      !buffer = memref<{0}, 1>
      !tags = memref<2xi32, 2>
      func.func @copy(%from: !array, %to: !array{1}) {{
        %zero = arith.constant 0 : index
        %one = arith.constant 1 : index
        {2}
        %buffer = sluice.buffer at 64 : !buffer
        %tags = sluice.buffer at 0 : !tags
        sluice.transfer %from[{3}] to %buffer[{4}] sizes [{5}] tag %tags[%one] : !array, !buffer, !tags
        sluice.wait %tags[%one] : !tags
        sluice.transfer %buffer[{4}] to %to[{3}] sizes [{5}] tag %tags[%zero] : !buffer, !array, !tags
        sluice.wait %tags[%zero] : !tags
        return
      })",
                   extents + element, parameters, constants, llvm::join(first, ", "),
                   llvm::join(zeros, ", "), llvm::join(counts, ", "));
  }

  bool covers(int64_t position) const {
    for (auto [extent, start, size] :
         llvm::zip(llvm::reverse(shape), llvm::reverse(starts), llvm::reverse(sizes))) {
      if (position % extent < start || position % extent >= start + size)
        return false;
      position /= extent;
    }
    return true;
  }

  int64_t elementBytes;
  std::vector<int64_t> shape, starts, sizes;
  std::vector<bool> isDynamic;
};

CompileOptions randomEngine(std::mt19937_64 &random) {
  CompileOptions options = optionsFor();
  Target::Dma &dma = options.target.dma;
  dma.rank = 1 + random() % 3;
  dma.tags = 1 + random() % 3;
  dma.binding = Target::Dma::Binding(random() % 3);
  if (dma.binding == Target::Dma::Binding::Xdma)
    dma.rank = std::min(dma.rank, xdma::rank);
  if (random() % 4 == 0)
    dma.alignment = 4;
  for (uint32_t *limit : {&dma.maxRowBytes, &dma.maxCount, &dma.maxStride})
    if (random() % 3 == 0)
      *limit = dma.alignment + random() % 12;
  return options;
}

TEST(Transfers, MoveExactlyTheBox) {
  for (uint64_t seed = 0; seed < 150; ++seed) {
    std::mt19937_64 random(seed);
    Case box(random);
    CompileOptions options = randomEngine(random);
    SCOPED_TRACE("seed " + std::to_string(seed) + box.kernel());
    size_t bytes = box.elementBytes * llvm::product_of(box.shape), moved = 0;
    std::vector<Operand> operands(2, {{}, std::vector<uint8_t>(bytes)});
    std::vector<uint8_t> expected(bytes);
    for (size_t at = 0; at < bytes; ++at) {
      operands[0].bytes[at] = 1 + random() % 255;
      if (box.covers(at / box.elementBytes)) {
        expected[at] = operands[0].bytes[at];
        moved += 2;
      }
    }
    for (uint64_t size : box.sizes)
      operands.push_back({{.bits = size}});

    // Xdma's numbers wrap, and in some engines the completed one is a count.
    uint32_t completed = (random() % 2 << 31) - random() % 3, next = completed + random() % 2;
    sim::RunResult result = run(*parse(box.kernel()), options, operands, {completed, next}).run;
    ASSERT_EQ(result.status, sim::RunResult::Status::Passed) << result.fault;
    ASSERT_EQ(operands[1].bytes, expected);
    if (options.target.dma.alignment <= box.elementBytes) {
      ASSERT_EQ(result.counters.dmaBytes, moved);
      ASSERT_EQ(result.counters.directAccesses, 0U);
    }
  }
}

} // namespace
