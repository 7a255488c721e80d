// The judge must pass honest rounding and fail real mistakes. Here the test plays the device.
#include "driver/Judge.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <numeric>

using namespace sluice;
using namespace sluice::driver;
using reference::Freedom;

namespace {

constexpr ScalarType f32{ScalarType::Kind::Float, 32};

std::string kernelText(const std::string &name) {
  return (*llvm::MemoryBuffer::getFile(KERNELS + name + ".mlir"))->getBuffer().str();
}

float nudge(float value, int ulps) {
  for (int step = 0; step < std::abs(ulps); ++step)
    value = std::nextafter(value, ulps * INFINITY);
  return value;
}

class JudgeTest : public testing::Test {
protected:
  std::optional<Kernel> load(const std::string &text) {
    llvm::SmallString<64> path;
    EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("judge", "mlir", path));
    llvm::FileRemover remover(path);
    std::ofstream(path.c_str()) << text;
    return Kernel::load(path, "", context);
  }

  bool prepare(const std::string &text, Freedom freedom = Freedom::Contract, uint64_t seed = 1,
               const std::vector<std::string> &words = {}) {
    kernel = load(text);
    judge = Judge::prepare(*kernel, *Arguments::parse(*kernel, words, 1 << 28), freedom, seed);
    if (judge)
      values = judge->inputs();
    return judge.has_value();
  }

  /// What another source computes from the same inputs, with each rounding as written.
  std::vector<Array> runInstead(const std::string &text) {
    std::vector<Array> arrays;
    for (auto &value : load(text)->buildForHost(Freedom::None)->run(judge->inputs()).values)
      arrays.push_back(value.plain);
    return arrays;
  }

  float at(size_t array, size_t index) const { return values[array].asFloat(index); }
  bool passes() { return judge->judge(values).mismatches.empty(); }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  std::string error;
  mlir::ScopedDiagnosticHandler handler{&context, [&](mlir::Diagnostic &d) { error = d.str(); }};
  std::optional<Kernel> kernel;
  std::optional<Judge> judge;
  std::vector<Array> values;
};

/// Fuses each multiply with the add that directly follows and uses it.
std::string fuse(std::string text) {
  llvm::Regex pair("(%[0-9]+) = arith.mulf (%[a-z0-9_]+), (%[a-z0-9_]+) : f32\n +"
                   "(%[0-9]+) = arith.addf (%[a-z0-9_]+), \\1 [^:]*: f32");
  while (pair.match(text))
    text = pair.sub("\\4 = math.fma \\2, \\3, \\5 : f32", text);
  return text;
}

TEST_F(JudgeTest, ContractionPassesUnlessStrictAndOneWrongElementFails) {
  for (const char *name : {"biquad", "fft256", "gemv", "saxpy", "atax"}) {
    SCOPED_TRACE(name);
    ASSERT_TRUE(prepare(kernelText(name), Freedom::None));
    values = runInstead(kernelText(name));
    EXPECT_TRUE(passes());
    std::vector<Array> fused = values = runInstead(fuse(kernelText(name)));
    EXPECT_FALSE(passes());

    ASSERT_TRUE(prepare(kernelText(name)));
    values = fused;
    EXPECT_TRUE(passes());
    values.back().setFloat(7, values.back().asFloat(7) * 1.001);
    EXPECT_FALSE(passes());
  }
}

TEST_F(JudgeTest, DotPassesInAnyOrderAndFailsWithoutItsSmallestTerm) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    ASSERT_TRUE(prepare(kernelText("dot"), Freedom::Contract, seed));
    values.emplace_back(f32, llvm::ArrayRef<int64_t>());
    for (size_t lanes : {1, 2, 8, 128}) {
      std::vector<float> sums(lanes);
      for (size_t i = values[0].size(); i-- > 0;)
        sums[i % lanes] = std::fma(at(0, i), at(1, i), sums[i % lanes]);
      float sum = std::accumulate(sums.begin(), sums.end(), 0.0F);
      values[2].setFloat(0, sum);
      EXPECT_TRUE(passes()) << lanes;
      for (float smallestTerm : {0.0625F, -0.0625F}) {
        values[2].setFloat(0, sum - smallestTerm);
        EXPECT_FALSE(passes()) << lanes;
      }
    }
  }
}

TEST_F(JudgeTest, EachLagOfXcorrFailsWithoutOneTerm) {
  ASSERT_TRUE(prepare(kernelText("xcorr")));
  values = runInstead(fuse(kernelText("xcorr")));
  EXPECT_TRUE(passes());
  for (size_t lag = 0; lag < 96; ++lag) {
    float right = at(2, lag);
    values[2].setFloat(lag, right - at(0, 35999) * at(1, 35999 + lag));
    EXPECT_FALSE(passes()) << lag;
    values[2].setFloat(lag, right);
  }
}

/// A function of 500 floats, one at a time; `body` takes %x and gives %y.
std::string map(const std::string &body, const std::string &type = "f32") {
  return "func.func @f(%in: memref<500xf32>, %out: memref<500x" + type +
         ">) {\n affine.for %i = 0 to 500 {\n %x = affine.load %in[%i] : memref<500xf32>\n" + body +
         "\n affine.store %y, %out[%i] : memref<500x" + type + ">\n }\n return\n}";
}

TEST_F(JudgeTest, ElementaryFunctionsGetFourUlpEvenWhenStrict) {
  ASSERT_TRUE(prepare(map("%y = math.exp %x : f32"), Freedom::None));
  for (int ulps : {-5, -3, 3, 5}) {
    for (size_t i = 0; i < 500; ++i)
      values[1].setFloat(i, nudge(std::exp(double{at(0, i)}), ulps));
    EXPECT_EQ(passes(), std::abs(ulps) < 4) << ulps;
  }
}

TEST_F(JudgeTest, SoftmaxPassesWithABiasedExpAndFailsWithoutOneTerm) {
  ASSERT_TRUE(prepare(kernelText("softmax")));
  auto compute = [&](size_t terms) {
    for (size_t row = 0; row < values[0].size(); row += 512) {
      float top = -INFINITY, sum = 0, powers[512];
      for (size_t i = 0; i < 512; ++i)
        top = std::max(top, at(0, row + i));
      for (size_t i = 0; i < 512; ++i)
        powers[i] = nudge(std::exp(at(0, row + i) - top), i % 8 ? 3 : -3);
      for (size_t i = row == 0 ? terms : 512; i-- > 0;)
        sum += powers[i];
      for (size_t i = 0; i < 512; ++i)
        values[1].setFloat(row + i, powers[i] * (1 / sum));
    }
  };
  compute(512);
  EXPECT_TRUE(passes());
  compute(511);
  EXPECT_FALSE(passes());
}

TEST_F(JudgeTest, ASumThatMayNotBeReorderedMustMatchExactly) {
  std::string start = "%c = arith.constant 0.1 : f32\n %d = arith.constant 0.7 : f32\n";
  std::string written = map(start + "%s = arith.addf %x, %c : f32\n %y = arith.addf %s, %d : f32");
  std::string reordered =
      map(start + "%s = arith.addf %x, %d : f32\n %y = arith.addf %s, %c : f32");
  for (Freedom freedom : {Freedom::Contract, Freedom::Reassociate}) {
    ASSERT_TRUE(prepare(written, freedom));
    values = runInstead(reordered);
    EXPECT_EQ(passes(), freedom == Freedom::Reassociate);
  }
}

TEST_F(JudgeTest, TheBoundOfAResonantFilterStaysSmall) {
  std::string filter = R"(func.func @f(%x: memref<20000xf32>) {
    %zero = arith.constant 0.0 : f32
    %a = arith.constant 1.9 : f32
    %b = arith.constant -0.98 : f32
    %end:2 = affine.for %i = 0 to 20000 iter_args(%p = %zero, %q = %zero) -> (f32, f32) {
      %0 = affine.load %x[%i] : memref<20000xf32>
      %1 = arith.mulf %p, %a : f32
      %2 = arith.addf %0, %1 : f32
      %3 = arith.mulf %q, %b : f32
      %4 = arith.addf %2, %3 : f32
      affine.store %4, %x[%i] : memref<20000xf32>
      affine.yield %4, %p : f32, f32
    }
    return
  })";
  ASSERT_TRUE(prepare(filter));
  values = runInstead(fuse(filter));
  EXPECT_TRUE(passes());
  values[0].setFloat(19999, at(0, 19999) + 0.001);
  EXPECT_FALSE(passes());
}

TEST_F(JudgeTest, AnIntegerMayDifferOnlyWhereRoundingDecidesIt) {
  std::string quantise = map(R"(%scale = arith.constant 3000000.3 : f32
    %half = arith.constant 0.37 : f32
    %1 = arith.mulf %x, %scale : f32
    %2 = arith.addf %half, %1 : f32
    %y = arith.fptosi %2 : f32 to i32)",
                             "i32");
  ASSERT_TRUE(prepare(quantise));
  std::vector<Array> plain = runInstead(quantise);
  values = runInstead(fuse(quantise));
  ASSERT_NE(values[1].bytes, plain[1].bytes);
  EXPECT_TRUE(passes());
  for (size_t i = 0; i < 10; ++i)
    values[1].setBits(i, values[1].bits(i) + 1);
  EXPECT_FALSE(passes());
}

TEST_F(JudgeTest, VectorsAndDoublesAreTraced) {
  auto source = [](const std::string &body) {
    return R"(func.func @f(%a: memref<64x8xf64>) -> f64 {
      %zero = arith.constant dense<0.0> : vector<8xf64>
      %sum = affine.for %i = 0 to 64 iter_args(%s = %zero) -> vector<8xf64> {
        %x = affine.vector_load %a[%i, 0] : memref<64x8xf64>, vector<8xf64>
        )" +
           body +
           R"(
        affine.vector_store %t, %a[%i, 0] : memref<64x8xf64>, vector<8xf64>
        affine.yield %t : vector<8xf64>
      }
      %r = vector.reduction <add>, %sum : vector<8xf64> into f64
      return %r : f64
    })";
  };
  ASSERT_TRUE(prepare(
      source("%p = arith.mulf %x, %x : vector<8xf64>\n %t = arith.addf %p, %s : vector<8xf64>")));
  values = runInstead(source("%t = math.fma %x, %x, %s : vector<8xf64>"));
  EXPECT_TRUE(passes());
  values[1].setFloat(0, values[1].asFloat(0) * (1 + 1e-13));
  EXPECT_FALSE(passes());
}

constexpr const char *lookUp = R"(
  memref.global @calls : memref<i32> = dense<0>
  func.func @f(%table: memref<9xi32>, %key: memref<50xi32>) -> i32 {
    %cell = memref.get_global @calls : memref<i32>
    %before = memref.load %cell[] : memref<i32>
    %one = arith.constant 1 : i32
    memref.store %one, %cell[] : memref<i32>
    affine.for %i = 0 to 50 {
      %k = affine.load %key[%i] : memref<50xi32>
      %at = arith.index_cast %k : i32 to index
      %v = memref.load %table[%at] : memref<9xi32>
      %q = arith.divsi %k, %v : i32
      affine.store %q, %key[%i] : memref<50xi32>
    }
    return %before : i32
  })";

TEST_F(JudgeTest, RandomDataIsTamedUntilTheSourceAcceptsItAndGlobalsStartAfresh) {
  ASSERT_TRUE(prepare(lookUp));
  for (size_t i = 0; i < 50; ++i)
    values[1].setBits(i, values[1].bits(i) / values[0].bits(values[1].bits(i)));
  values.emplace_back(values[0].type, llvm::ArrayRef<int64_t>());
  EXPECT_TRUE(passes());
}

constexpr const char *window = R"(func.func @f(%x: memref<?xf32>, %y: memref<?xf32>) {
    %c0 = arith.constant 0 : index
    %n = memref.dim %y, %c0 : memref<?xf32>
    affine.for %i = 0 to %n {
      %v = affine.load %x[%i * 3 + 5] : memref<?xf32>
      affine.store %v, %y[%i] : memref<?xf32>
    }
    return
  })";

TEST_F(JudgeTest, AChosenShapeGrowsToWhatTheSourceReads) {
  ASSERT_TRUE(prepare(window, Freedom::None, 1, {"_", "100"}));
  EXPECT_GE(values[0].size(), 303U);
}

TEST_F(JudgeTest, AGivenShapeThatIsTooSmallIsTheSourcesFault) {
  EXPECT_FALSE(prepare(window, Freedom::None, 1, {"20", "100"}));
  EXPECT_NE(error.find("subscript 20 is outside dimension 0, of size 20"), std::string::npos);
}

} // namespace
