#include "tools/Usage.h"

#include "driver/Files.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace sluice::tools {
namespace {

std::string withExtension(StringRef path, StringRef extension) {
  SmallString<128> changed = path;
  sys::path::replace_extension(changed, extension);
  return changed.str().str();
}

Error checkOptions(const CommandLine &line) {
  bool usesRtl = line.usesRtl();
  const std::pair<bool, const char *> mistakes[] = {
      {line.command == "compile" && !line.arguments.empty() && !line.specialize && !line.tune,
       "compile takes one file, and arguments only with --specialize or --tune"},
      {line.model == "systemc-iss" && (line.cosim || line.gdbPort || !line.trace.empty()),
       "--sim systemc-iss takes no --cosim, --gdb or --trace; use --sim iss"},
      {!line.wave.empty() && !usesRtl, "--wave needs the RTL; leave out --sim iss"},
      {line.waveFrom > line.waveTo, "--wave-from is after --wave-to"},
      {(line.profile || !line.report.empty()) && !usesRtl,
       "--profile and --report need the RTL; leave out --sim iss"},
      {!line.rtlFileList.empty() && !usesRtl, "--rtl needs the RTL; leave out --sim iss"},
      {(line.dramLatency || line.dramBandwidth || line.traffic) && line.model != "systemc",
       "--dram-latency, --dram-bandwidth and --traffic need --sim systemc"},
      {line.gdbPort && usesRtl, "--gdb needs the instruction-set simulator alone; use --sim iss"},
      {line.reorderSeed && usesRtl,
       "--reorder needs the instruction-set simulator alone; use --sim iss"},
      {line.profileTrace == "-" || line.report == "-",
       "standard output has the summary; name a file for the trace or the report"},
      {line.json && line.output == "-", "--json takes standard output; name a file with -o"},
      {line.json && (line.savePlan == "-" || line.trace == "-"),
       "--json takes standard output; name a file for the plan or the trace"},
  };
  for (auto [isMade, cause] : mistakes)
    if (isMade)
      return createStringError(Twine(cause));
  return Error::success();
}

Error checkOutputs(const CommandLine &line) {
  std::vector<std::string> inputs = line.arguments;
  inputs.insert(inputs.end(), {line.input, line.program, line.target, line.rtlFileList});
  // The plan that was followed may be saved over itself.
  if (line.plan != line.savePlan)
    inputs.push_back(line.plan);

  std::string savePlan = line.emit == "plan" && line.savePlan == line.output ? "" : line.savePlan;
  StringSet<> taken;
  for (const std::string &output : {line.output, line.header, savePlan, line.trace, line.wave,
                                    line.profileTrace, line.report}) {
    if (output.empty() || driver::isStream(output))
      continue;
    if (any_of(inputs, [&](auto &input) { return sys::fs::equivalent(output, input); }))
      return createStringError("the output '" + output + "' would replace an input");
    SmallString<128> place(output);
    std::ignore = sys::fs::make_absolute(place);
    sys::path::remove_dots(place, /*remove_dot_dot=*/true);
    if (!taken.insert(place).second)
      return createStringError("two outputs would be written to '" + output + "'");
  }
  const std::string &directory = line.outputDirectory;
  if (sys::fs::exists(directory) && !sys::fs::is_directory(directory))
    return createStringError("--out needs a directory, and '" + directory + "' is a file");
  return Error::success();
}

} // namespace

void nameOutputs(CommandLine &line) {
  StringRef source = sys::path::filename(line.input);
  if (line.command == "compile" && line.output.empty()) {
    StringRef extension = StringSwitch<StringRef>(line.emit)
                              .Cases({"elf", "hex"}, line.emit)
                              .Case("obj", "o")
                              .Default("");
    line.output = extension.empty() ? "-" : withExtension(source, extension);
  }
  bool hasOutputFile = !line.output.empty() && !driver::isStream(line.output);
  if (line.emit == "obj" && hasOutputFile)
    line.header = withExtension(line.output, "h");
  if (line.tune && line.savePlan.empty())
    line.savePlan = withExtension(hasOutputFile ? line.output : source, "plan");
  if (line.profile && line.profileTrace.empty())
    line.profileTrace = withExtension(source, "trace.json");
}

Error checkUsage(const CommandLine &line) {
  if (Error error = checkOptions(line))
    return error;
  return checkOutputs(line);
}

} // namespace sluice::tools
