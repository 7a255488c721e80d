// Models that are built on demand: from a changed copy of the RTL, and for waveforms.
#include "sim/verilator/RtlSources.h"
#include "test/rtl/RtlFixture.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace sluice::test {
namespace {

struct Model : RtlFixture {
  llvm::SmallString<128> directory;

  void SetUp() override {
    // The smallest profile builds soonest.
    target = llvm::cantFail(loadTarget("tiny"));
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("sluice rtl", directory));
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(directory)); }

  void useFiles(std::vector<sim::SourceFile> files) {
    sim::SourceFile list{"design.f", "// The design\n"};
    for (const sim::SourceFile &file : files)
      list.text += file.name + "\n";
    files.push_back(list);
    llvm::cantFail(sim::writeSources(files, directory));
    options.fileList = (directory + "/design.f").str();
  }
  void expectRefusal(llvm::StringRef words) {
    std::string message = llvm::toString(sim::createRtlDevice(target, options).takeError());
    EXPECT_NE(message.find(words), std::string::npos) << message;
  }
};

TEST_F(Model, TheAssertionsCatchAChangedCopyThatBreaksTheProtocol) {
  std::vector<sim::SourceFile> files = llvm::cantFail(sim::rtlSources(target, ""));
  const std::string rule = "bytes = Boundary - far_address % Boundary;";
  for (sim::SourceFile &file : files)
    if (size_t at = file.text.find(rule); at != std::string::npos)
      file.text.replace(at, rule.size(), "bytes = Boundary;");
  useFiles(files);
  EXPECT_TRUE(passed(run(start({dram + 0xfc0, spad, 64}) + wait())));
  EXPECT_TRUE(faulted(run(start({dram + 0xfc8, spad, 64}) + wait()), {"AXI", "AR", "4 KiB"}));
}

TEST_F(Model, AWaveformCoversItsWindow) {
  sim::RunRequest request = load("li a0, 100; 1: addi a0, a0, -1; bnez a0, 1b");
  std::vector<uint8_t> code = bytes(request.entry, 64);
  options.wave = {(directory + "/run.fst").str(), 50, 59};
  {
    auto device = llvm::cantFail(sim::createRtlDevice(target, options));
    llvm::cantFail(device->write(request.entry, code));
    EXPECT_EQ(device->run(request).counters.cycles, bench().run(request).counters.cycles);
  }
  // An FST file starts with a block's type and length, then its first and last times.
  auto file = llvm::MemoryBuffer::getFile(options.wave.path);
  ASSERT_TRUE(file && (*file)->getBufferSize() > 25);
  const char *header = (*file)->getBufferStart();
  EXPECT_EQ(llvm::support::endian::read64be(header + 9), 2 * 50U);
  EXPECT_EQ(llvm::support::endian::read64be(header + 17), 2 * 59 + 1U);
}

TEST_F(Model, RefusalsNameTheirCause) {
  useFiles({{"top.sv", "module sluice_top(; endmodule"}});
  expectRefusal("top.sv:1:19");
  ASSERT_FALSE(llvm::sys::fs::remove(directory + "/top.sv"));
  expectRefusal("design.f:2:1: error: cannot read");
  options = {.wave = {(directory + "/missing/run.fst").str()}};
  expectRefusal("run.fst: error:");
  options = {};
  target.core.floatLatency = 3;
  expectRefusal("core.float_latency must be 4");
}

} // namespace
} // namespace sluice::test
