// Writes out the RTL of a target for other tools, or verilates it ahead of its first use.
#include "sim/verilator/ModelCache.h"
#include "sim/verilator/RtlSources.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

using namespace sluice;

namespace {

llvm::Error run(const std::string &targetName, const std::string &directory) {
  auto target = loadTarget(targetName);
  if (!target)
    return target.takeError();
  if (directory.empty())
    return sim::loadRtlModel(*target, {}).takeError();
  auto files = sim::rtlSources(*target, "");
  if (!files)
    return files.takeError();
  sim::SourceFile list{"sluice.f", ""};
  for (const sim::SourceFile &file : *files)
    list.text += file.name + "\n";
  files->push_back(list);
  return sim::writeSources(*files, directory);
}

} // namespace

int main(int argc, char **argv) {
  namespace cl = llvm::cl;
  cl::OptionCategory options("Options");
  cl::opt<std::string> target("target", cl::init("base"), cl::cat(options),
                              cl::desc("base, tiny, wide or a target description"));
  cl::opt<std::string> directory("out", cl::cat(options),
                                 cl::desc("Write the sources and their list, sluice.f, here"));
  cl::HideUnrelatedOptions(options);
  cl::ParseCommandLineOptions(
      argc, argv, "Verilates the device into the model cache, or writes out its SystemVerilog\n");
  if (llvm::Error error = run(target, directory)) {
    llvm::errs() << llvm::toString(std::move(error)) << "\n";
    return 1;
  }
  return 0;
}
