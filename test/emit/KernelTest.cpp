// Whole kernels: loops at the edges of their types, the workspace, and vector accesses.
#include "test/emit/Harness.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace sluice;
using namespace sluice::test;
using llvm::formatv;
using Status = sim::RunResult::Status;

namespace {

Outcome call(const std::string &text, std::initializer_list<int64_t> scalars) {
  std::vector<Operand> operands;
  for (uint64_t bits : scalars)
    operands.push_back({{.bits = bits}});
  return run(*parse(text), optionsFor(), operands);
}

TEST(Loops, CountTheirTripsNearTheEndsOfTheirType) {
  for (const char *type : {"index", "i8", "i32", "i64"}) {
    std::string text = formatv(R"(func.func @f(%first: {0}, %end: {0}, %step: {0}) -> i32 {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %trips = scf.for %i = %first to %end step %step iter_args(%n = %zero) -> i32 : {0} {{
        %next = arith.addi %n, %one : i32
        scf.yield %next : i32
      }
      return %trips : i32
    })",
                               type);
    int64_t most = llvm::maxIntN(type[1] == '8' ? 8 : type[1] == '6' ? 64 : 32);
    EXPECT_EQ(call(text, {most - 10, most, 7}).results, Column{2}) << type;
    EXPECT_EQ(call(text, {-most, most, most}).results, Column{2}) << type;
    EXPECT_EQ(call(text, {most, -most, 1}).results, Column{0}) << type;
  }
}

TEST(Workspace, IsSharedByArraysThatAreNotLiveTogether) {
  Module module = parse(R"(func.func @f(%x: i8, %i: index) {
    %a = memref.alloc() : memref<1024xi8>
    %b = memref.alloc() : memref<512xi8>
    %c = memref.alloc() : memref<1024xi8>
    memref.store %x, %b[%i] : memref<512xi8>
    memref.store %x, %a[%i] : memref<1024xi8>
    memref.store %x, %c[%i] : memref<1024xi8>
    memref.store %x, %b[%i] : memref<512xi8>
    return
  })");
  mlir::FailureOr<Compilation> compiled = compileScheduled(*module, optionsFor(), EmitKind::Elf);
  ASSERT_TRUE(succeeded(compiled));
  EXPECT_EQ(compiled->workspaceBytes, 1536U);
  EXPECT_EQ(compiled->launch.freeDram.base, optionsFor().target.dram.base + 1536);
}

TEST(Workspace, KeepsDynamicArraysApartAndFailsCleanly) {
  // The first array is dead by the time of the other two, which must both fit.
  std::string text = R"(func.func @f(%rows: index, %columns: index) -> (i32, i32) {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %dead = memref.alloc(%rows, %columns) : memref<?x?xi32>
    memref.store %one, %dead[%c0, %c0] : memref<?x?xi32>
    %a = memref.alloc(%rows, %columns) : memref<?x?xi32>
    %b = memref.alloc(%rows, %columns) : memref<?x?xi32>
    memref.store %one, %a[%c0, %c0] : memref<?x?xi32>
    memref.store %two, %b[%c0, %c0] : memref<?x?xi32>
    %x = memref.load %a[%c0, %c0] : memref<?x?xi32>
    %y = memref.load %b[%c0, %c0] : memref<?x?xi32>
    return %x, %y : i32, i32
  })";
  EXPECT_EQ(call(text, {4096, 4096}).results, (Column{1, 2}));
  for (int64_t rows : {4097, 1 << 20, -1}) {
    sim::RunResult result = call(text, {rows, 4096}).run;
    EXPECT_EQ(result.status, Status::Failed) << rows;
    EXPECT_EQ(result.failureCode, static_cast<uint32_t>(KernelFailure::WorkspaceFull));
  }
}

TEST(Launch, RefusesAnIntegerPastItsLimit) {
  std::string text = "func.func @f(%n: i32 {sluice.limit = 1000}) { return }";
  for (int64_t sign : {1, -1}) {
    EXPECT_EQ(call(text, {sign * 1000}).run.status, Status::Passed);
    EXPECT_EQ(call(text, {sign * 1001}).run.failureCode,
              static_cast<uint32_t>(KernelFailure::ArgumentTooLarge));
  }
}

TEST(Vectors, KeepTheirTailsAndReduceAnyLength) {
  std::string text = R"(!v = vector<32xi32>
  !m = vector<32xi1>
  func.func @f(%n: index, %start: i32) -> (i32, i32, i32) {
    %all = arith.constant 32 : index
    %false = arith.constant false
    %lanes = sluice.iota length %all : !v
    %twice = sluice.lanewise "arith.addi"(%lanes, %lanes) length %n keep %lanes : !v : (!v, !v) -> !v
    %none = sluice.splat %false length %all : !m
    %some = sluice.lanewise "arith.cmpi"(%lanes, %lanes) with {predicate = 0} length %n keep %none : !m : (!v, !v) -> !m
    %ones = sluice.lanewise "arith.extui"(%some) length %all : (!m) -> !v
    %0 = sluice.reduce "arith.addi" %twice, %start length %all : !v, i32
    %1 = sluice.reduce "arith.addi" %ones, %start length %all : !v, i32
    %2 = sluice.reduce "arith.addi" %lanes, %start length %n : !v, i32
    return %0, %1, %2 : i32, i32, i32
  })";
  for (uint64_t n : {0, 1, 19, 32}) {
    uint64_t triangle = n * (n - 1) / 2;
    EXPECT_EQ(call(text, {static_cast<int64_t>(n), 7}).results,
              (Column{7 + 496 + triangle, 7 + n, 7 + triangle}));
  }
}

TEST(Vectors, GetAStackThatHoldsTheirSpills) {
  // Six groups of eight registers are live at once. A stack that was too small would run into the
  // launch block, or out of the scratchpad.
  constexpr int groups = 6, lanes = 128;
  std::string text = R"(!v = vector<128xi32>
    func.func @f(%n: index, %zero: i32) -> i32 {
      %v0 = sluice.iota length %n : !v)";
  for (int group = 1; group < groups; ++group)
    text +=
        formatv("\n%v{0} = sluice.lanewise \"arith.addi\"(%v{1}, %v0) length %n : (!v, !v) -> !v",
                group, group - 1);
  text += formatv("\n%s{0} = arith.addi %zero, %zero : i32", groups);
  for (int group = groups - 1; group >= 0; --group)
    text += formatv("\n%s{0} = sluice.reduce \"arith.addi\" %v{0}, %s{1} length %n : !v, i32",
                    group, group + 1);
  text += "\nreturn %s0 : i32 }";

  EXPECT_GE(compileScheduled(*parse(text), optionsFor(), EmitKind::Elf)->stackBytes,
            2U * lanes * 4);
  Outcome outcome = call(text, {lanes, 0});
  EXPECT_EQ(outcome.run.status, Status::Passed) << outcome.run.fault;
  EXPECT_EQ(outcome.results, Column{groups * (groups + 1) / 2 * lanes * (lanes - 1) / 2});
}

/// Copies `fields` elements from one place to another for each of the first `length` lanes, or for
/// every other one of those.
struct Copy {
  int64_t bytes, lanes, length, fields, fromStride, toStride;
  bool isMasked, isIndexed;

  static constexpr int64_t elements = 4096, middle = elements / 2;

  std::string kernel() const {
    std::vector<std::string> names, types(fields, "!v");
    for (int64_t field = 0; field < fields; ++field)
      names.push_back("%f" + std::to_string(field));
    std::string mask = isMasked ? "mask %odd : !m" : "", accesses;
    if (isIndexed)
      accesses = formatv(R"(%a = arith.constant {0} : i32
        %b = arith.constant {1} : i32
        %c = arith.constant {2} : i32
        %here = sluice.lanewise "sluice.mul_add"(%lane, %a, %c) length %n : (!i, i32, i32) -> !i
        %there = sluice.lanewise "sluice.mul_add"(%lane, %b, %c) length %n : (!i, i32, i32) -> !i
        %f0 = sluice.gather %from[%here] length %n {3} : !array, !i -> !v
        sluice.scatter %f0 to %to[%there] length %n {3} : !v -> !array, !i)",
                         fromStride, toStride, middle, mask);
    else
      accesses = formatv(R"(%a = arith.constant {0} : index
        %b = arith.constant {1} : index
        %c = arith.constant {2} : index
        {4} = sluice.load %from[%c] stride %a length %n {3} : !array -> {5}
        sluice.store {4} to %to[%c] stride %b length %n {3} : {5} -> !array)",
                         fromStride, toStride, middle, mask, llvm::join(names, ", "),
                         llvm::join(types, ", "));
    return formatv(R"(!array = memref<{0}xi{1}>
      !v = vector<{2}xi{1}>
      !i = vector<{2}xi32>
      !m = vector<{2}xi1>
      func.func @f(%from: !array, %to: !array) {{
        %n = arith.constant {3} : index
        %lane = sluice.iota length %n : !i
        %odd = sluice.lanewise "arith.trunci"(%lane) length %n : (!i) -> !m
        {4}
        return
      })",
                   elements, 8 * bytes, lanes, length, accesses);
  }
};

TEST(Vectors, AccessExactlyTheirElements) {
  for (uint64_t seed = 0; seed < 80; ++seed) {
    std::mt19937_64 random(seed);
    auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
    Copy copy{.bytes = 1 << below(3),
              .lanes = 16 << below(4),
              .isMasked = below(2) == 0,
              .isIndexed = below(4) == 0};
    copy.length = below(copy.lanes + 1);
    copy.fields =
        copy.isIndexed ? 1 : 1 + below(std::min<int64_t>(8, 1024 / (copy.lanes * copy.bytes)));
    copy.fromStride = below(2) ? copy.fields : below(19) - 9;
    copy.toStride = below(2) ? copy.fields : (copy.fields + below(3)) * (below(2) ? 1 : -1);
    SCOPED_TRACE(copy.kernel());

    std::vector<Operand> arrays(2, {{}, std::vector<uint8_t>(Copy::elements * copy.bytes)});
    std::ranges::generate(arrays[0].bytes, [&] { return 1 + below(255); });
    std::vector<uint8_t> expected = arrays[1].bytes;
    for (int64_t lane = copy.isMasked; lane < copy.length; lane += 1 + copy.isMasked)
      std::copy_n(&arrays[0].bytes[(Copy::middle + lane * copy.fromStride) * copy.bytes],
                  copy.fields * copy.bytes,
                  &expected[(Copy::middle + lane * copy.toStride) * copy.bytes]);
    sim::RunResult result = run(*parse(copy.kernel()), optionsFor(), arrays).run;
    ASSERT_EQ(result.status, Status::Passed) << result.fault;
    ASSERT_EQ(arrays[1].bytes, expected);
  }
}

} // namespace
