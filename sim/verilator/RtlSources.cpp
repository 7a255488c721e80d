#include "sim/verilator/RtlSources.h"

#include "sim/verilator/ControlRegisters.h"
#include "sim/verilator/FileList.h"
#include "sim/verilator/RtlModel.h"
#include "target/DmaRegisters.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace sluice::sim {
namespace {

constexpr const char *configName = "sluice_config_pkg.sv";

struct EmbeddedFile {
  llvm::StringRef name, text;
};
const EmbeddedFile embeddedRtl[] = {
#include "sim/verilator/EmbeddedRtl.inc"
};
const EmbeddedFile embeddedModel[] = {
#include "sim/verilator/EmbeddedModel.inc"
};

std::vector<SourceFile> copies(llvm::ArrayRef<EmbeddedFile> embedded) {
  std::vector<SourceFile> files;
  for (const EmbeddedFile &file : embedded)
    files.push_back({file.name.str(), file.text.str()});
  return files;
}

/// A description may name a device that this RTL cannot become.
llvm::Error checkLimits(const Target &target) {
  const std::pair<bool, const char *> limits[] = {
      {target.dma.binding != Target::Dma::Binding::Xdma, "dma.binding cannot be \"xdma\""},
      {target.core.floatLatency == 4, "core.float_latency must be 4"},
      {target.vector.datapathBits >= 128 && target.vector.datapathBits <= 512,
       "vector.datapath_bits must be from 128 to 512"},
      {target.dram.bytesPerCycle <= axi::mostBusBytes, "dram.bytes_per_cycle must be at most 64"},
      {target.scratchpad.banks > target.vector.datapathBits / 32,
       "scratchpad.banks must exceed the words of vector.datapath_bits"},
      {target.scratchpad.banks > target.dram.bytesPerCycle / 4,
       "scratchpad.banks must exceed the words of dram.bytes_per_cycle"},
      {(target.code.base | target.scratchpad.base | target.dma.base | target.dram.base) % 4096 == 0,
       "every base address must be a multiple of 4096"},
  };
  for (auto [holds, rule] : limits)
    if (!holds)
      return llvm::createStringError(target.name + ": error: for the RTL, " + rule +
                                     "; change the description or use --sim iss");
  return llvm::Error::success();
}

SourceFile configPackage(const Target &target) {
  using namespace control;
  const std::pair<const char *, uint32_t> constants[] = {
      {"RegisterBits", target.vector.registerBits},
      {"DatapathBits", target.vector.datapathBits},
      {"VectorQueueDepth", target.vector.queueDepth},
      {"CodeBase", target.code.base},
      {"CodeBytes", target.code.bytes},
      {"ScratchpadBase", target.scratchpad.base},
      {"ScratchpadBytes", target.scratchpad.bytes},
      {"Banks", target.scratchpad.banks},
      {"DramBase", target.dram.base},
      {"DramBytes", target.dram.bytes},
      {"BusBytes", target.dram.bytesPerCycle},
      {"DmaBase", target.dma.base},
      {"DmaRank", target.dma.rank},
      {"DmaTags", target.dma.tags},
      {"DmaQueueDepth", target.dma.queueDepth},
      {"DmaBursts", target.dma.burstsInFlight},

      {"DmaSource", dma::source},
      {"DmaDestination", dma::destination},
      {"DmaRowBytes", dma::rowBytes},
      {"DmaCount1", dma::count1},
      {"DmaSourceStride1", dma::sourceStride1},
      {"DmaDestinationStride1", dma::destinationStride1},
      {"DmaCount2", dma::count2},
      {"DmaSourceStride2", dma::sourceStride2},
      {"DmaDestinationStride2", dma::destinationStride2},
      {"DmaStart1d", dma::start1d},
      {"DmaStart2d", dma::start2d},
      {"DmaStart3d", dma::start3d},
      {"DmaTagCount", dma::tagCount},
      {"DmaTagWait", dma::tagWait},
      {"DmaWindowBytes", dma::windowBytes},

      {"Identity", identityValue},
      {"ControlIdentity", identity},
      {"ControlRegisterBits", registerBits},
      {"ControlDatapathBits", datapathBits},
      {"ControlCodeBytes", codeBytes},
      {"ControlScratchpadBytes", scratchpadBytes},
      {"ControlBanks", banks},
      {"ControlBusBytes", busBytes},
      {"ControlTags", tags},
      {"ControlBootAddress", bootAddress},
      {"ControlTohostAddress", tohostAddress},
      {"ControlWatchdog", watchdog},
      {"ControlCommand", command},
      {"ControlStatus", status},
      {"ControlResult", result},
      {"ControlPc", pc},
      {"ControlFaultCause", faultCause},
      {"ControlFaultValue", faultValue},
      {"ControlFaultTag", faultTag},
      {"ControlCounters", counters},
      {"ControlCodeWindow", codeWindow},
      {"ControlScratchpadWindow", scratchpadWindow},
      {"CommandStart", Start},
      {"CommandHalt", Halt},
      {"CommandResume", Resume},
      {"CommandStep", Step},
      {"CommandAbort", Abort},
      {"CommandAcknowledge", Acknowledge},
      {"StatusRunning", Running},
      {"StatusHalted", Halted},
      {"StatusDone", Done},
      {"StatusFaulted", Faulted},
      {"CounterCycles", Cycles},
      {"CounterInstructions", Instructions},
      {"CounterVectorArithmetic", VectorArithmetic},
      {"CounterVectorMemory", VectorMemory},
      {"CounterTagStalls", TagStalls},
      {"CounterBankConflicts", BankConflicts},
      {"CounterDmaBytes", DmaBytes},
      {"CounterDirectAccesses", DirectAccesses},
      {"CounterBusBeats", BusBeats},
      {"Counters", CounterCount},
      {"CauseFetchMisaligned", FetchMisaligned},
      {"CauseFetchFault", FetchFault},
      {"CauseIllegalInstruction", IllegalInstruction},
      {"CauseBreakpoint", Breakpoint},
      {"CauseLoadMisaligned", LoadMisaligned},
      {"CauseLoadFault", LoadFault},
      {"CauseStoreMisaligned", StoreMisaligned},
      {"CauseStoreFault", StoreFault},
      {"CauseEnvironmentCall", EnvironmentCall},
      {"CauseVectorAddress", VectorAddress},
      {"CauseAccessBusError", AccessBusError},
      {"CauseBadDescriptor", BadDescriptor},
      {"CauseTransferInFlight", TransferInFlight},
      {"CauseWatchdog", Watchdog},
      {"CauseAborted", Aborted},
      {"CauseTransferBusError", TransferBusError},
  };
  std::string text = "// Generated from a target description and the register maps.\n"
                     "package sluice_config_pkg;\n";
  for (auto [name, value] : constants)
    text += llvm::formatv("  localparam int unsigned {0} = 32'h{1:x-};\n", name, value);
  return {configName, text + "endpackage\n"};
}

} // namespace

llvm::Expected<std::vector<SourceFile>> rtlSources(const Target &target, llvm::StringRef fileList) {
  if (llvm::Error error = checkLimits(target))
    return error;
  auto files = fileList.empty() ? copies(embeddedRtl) : readFileList(fileList, configName);
  if (files)
    files->insert(files->begin(), configPackage(target));
  return files;
}

std::vector<SourceFile> modelSources() { return copies(embeddedModel); }

llvm::Error writeSources(llvm::ArrayRef<SourceFile> files, llvm::StringRef directory) {
  for (const SourceFile &file : files) {
    llvm::SmallString<128> path = directory;
    llvm::sys::path::append(path, file.name);
    if (std::error_code code =
            llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)))
      return llvm::createFileError(path, code);
    if (llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
          out << file.text;
          return llvm::Error::success();
        }))
      return error;
  }
  return llvm::Error::success();
}

} // namespace sluice::sim
