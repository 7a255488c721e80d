#include "driver/Files.h"
#include "driver/Judge.h"
#include "fuzz/Shrink.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <gtest/gtest.h>

using namespace sluice;
using namespace sluice::fuzz;

namespace {

TestCase programOf(uint64_t seed) {
  Choices choices({seed});
  return generate(choices);
}

/// Why the host cannot run the program with its own arguments; empty if it can.
std::string findFault(const TestCase &test) {
  static mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  llvm::SmallString<64> path;
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("generated", "mlir", path));
  llvm::FileRemover remover(path);
  llvm::cantFail(driver::writeFiles({{path.c_str(), test.source}}));

  std::string error;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic &d) { error += d.str(); });
  auto kernel = driver::Kernel::load(path, "", context);
  if (failed(kernel))
    return error;
  auto arguments = driver::Arguments::parse(*kernel, test.arguments, 1 << 28);
  auto host = kernel->buildForHost(reference::Freedom::None);
  if (failed(arguments) || !host)
    return error;
  reference::HostRun run = host->run(arguments->make(test.seed));
  return run.fault ? run.fault->message : run.poison ? run.poison->message : "";
}

TEST(Generator, ProgramsRunOnTheHostWithNothingUndefined) {
  for (uint64_t seed = 1; seed <= 150; ++seed)
    EXPECT_EQ(findFault(programOf(seed)), "") << "seed " << seed;
}

TEST(Generator, ProgramsCoverTheInputLanguage) {
  std::string all;
  for (uint64_t seed = 1; seed <= 1000; ++seed)
    all += programOf(seed).source;
  for (const char *feature : {"affine.if",
                              "affine.parallel",
                              "affine.vector_load",
                              "affine.dma_start",
                              "scf.while",
                              "scf.for",
                              "scf.if",
                              "iter_args",
                              " step ",
                              "max affine_map",
                              "min affine_map",
                              ") mod ",
                              ") floordiv ",
                              ") ceildiv ",
                              "* symbol(",
                              "memref<i32>",
                              "memref.global",
                              "func.call @stage",
                              "memref.subview",
                              "memref.collapse_shape",
                              "strided<[?",
                              "d1 mod 8",
                              "memref<?x"})
    EXPECT_NE(all.find(feature), std::string::npos) << feature;
}

TEST(Shrink, KeepsTheCauseAndLittleElse) {
  auto hasDivision = [](const TestCase &test) {
    return test.source.find("divf") != test.source.npos;
  };
  uint64_t seed = 1;
  while (!hasDivision(programOf(seed)) || llvm::count(programOf(seed).source, '\n') < 80)
    ++seed;
  TestCase small = shrink(seed, 300, hasDivision);
  EXPECT_TRUE(hasDivision(small));
  EXPECT_LE(llvm::count(small.source, '\n'), 35) << small.source;
  EXPECT_EQ(findFault(small), "");
}

} // namespace
