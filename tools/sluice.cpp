// The `sluice` command. docs/command-line.md is its manual.
#include "driver/Commands.h"
#include "driver/Files.h"
#include "profile/Page.h"
#include "sim/reference/Npy.h"
#include "tools/Bringup.h"
#include "tools/CommandLine.h"
#include "tools/Report.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace sluice;
using namespace sluice::tools;

namespace {

struct Format {
  StringLiteral name;
  EmitKind kind;
  StringLiteral extension; ///< Empty for text, which goes to standard output by default.
};

constexpr Format formats[] = {
    {"elf", EmitKind::Elf, ".elf"}, {"obj", EmitKind::Object, ".o"},
    {"hex", EmitKind::Hex, ".hex"}, {"asm", EmitKind::Assembly, ""},
    {"llvm", EmitKind::Llvm, ""},   {"mlir", EmitKind::Mlir, ""},
    {"plan", EmitKind::Elf, ""},
};

Error misuse(const Twine &cause) { return createStringError("sluice: error: " + cause); }

/// The cause of a refusal that the diagnostic handler has printed already.
Error alreadyReported() { return createStringError(""); }

class Command {
public:
  explicit Command(CommandLine options)
      : line(std::move(options)), usesRtl(!line.model.ends_with("iss") || line.cosim),
        progress(usesRtl ? "cycles" : "instructions"), printer(sources, &context),
        remarkFilter(&context, [this](mlir::Diagnostic &diagnostic) {
          keepForReport(diagnostic);
          return success(!line.remarks && StringRef(diagnostic.str()).starts_with("plan:") &&
                         diagnostic.getSeverity() == mlir::DiagnosticSeverity::Remark);
        }) {
    context.printOpOnDiagnostic(false);
  }

  Expected<ExitStatus> execute() {
    if (Error error = describeJob())
      return error;
    if (line.command == "bringup")
      return bringUp(line, job, context);
    if (line.tune && failed(tune()))
      return alreadyReported();
    Expected<driver::Outcome> outcome = line.command == "compile" ? compile()
                                        : line.command == "sim"   ? simulate()
                                                                  : runOrCheck();
    progress.clear();
    if (!outcome)
      return outcome.takeError();
    if (!line.savePlan.empty())
      if (Error error = write({{line.savePlan, outcome->compilation.plan}}))
        return error;
    if (outcome->profile)
      if (Error error = writeProfile(*outcome))
        return error;

    bool wasRun = line.command != "compile";
    Report report{*outcome,
                  job.compile.target,
                  line.input,
                  line.command != "sim" && line.program.empty(),
                  wasRun,
                  line.command == "check",
                  wasRun && usesRtl,
                  line.profile};
    if (line.json)
      report.printJson(outs());
    else if (wasRun)
      report.printSummary(outs());
    return outcome->problems.empty() ? Success : DeviceFailed;
  }

private:
  Error describeJob() {
    CompileOptions &compile = job.compile;
    compile.inPlace = line.inPlace;
    if (Error error = loadTarget(line.target).moveInto(compile.target))
      return error;
    job.path = line.input;
    job.arguments = line.arguments;
    job.specialize = line.specialize;
    job.seed = line.seed;
    job.program = line.program;
    compile.entry = line.entry;
    compile.planFile = line.plan;
    compile.scratchpadLimit = std::min(line.scratchpad, compile.target.scratchpad.bytes);
    compile.floatMode = driver::floatModeNamed(line.floatMode);

    sim::DeviceOptions &device = job.run.device;
    using Model = sim::DeviceOptions::Model;
    device.model = line.model == "systemc"       ? Model::SystemC
                   : line.model == "systemc-iss" ? Model::SystemCIss
                   : usesRtl                     ? Model::Rtl
                                                 : Model::Iss;
    device.rtlFileList = line.rtlFileList;
    device.platform = {line.dramLatency, line.dramBandwidth, line.traffic};
    device.gdbPort = line.gdbPort;
    device.cosim = line.cosim;
    device.tracePath = line.trace;
    device.wave = {line.wave, line.waveFrom, line.waveTo};
    device.sanitizer.enabled = line.sanitize;
    device.transferSeed = line.reorderSeed;
    job.run.timeout = line.timeout.value_or(job.run.timeout);
    job.run.misalign = line.misalign;
    job.run.profiles = line.profile || !line.report.empty();
    if (line.profile && line.profileTrace.empty())
      line.profileTrace = (sys::path::stem(line.input) + ".trace.json").str();
    job.run.progress = [this](uint64_t count) { progress.show(count); };
    std::vector<std::string> inputs = line.arguments;
    inputs.insert(inputs.end(),
                  {line.input, line.program, line.target, line.rtlFileList, line.plan});
    for (const std::string &output : {line.trace, line.wave, line.profileTrace, line.report})
      if (any_of(inputs, [&](auto &input) { return sys::fs::equivalent(output, input); }))
        return misuse("the output '" + output + "' would replace an input");
    if (line.command == "compile" && !line.arguments.empty() && !line.specialize && !line.tune)
      return misuse("compile takes one file, and arguments only with --specialize or --tune");
    if (device.model == Model::SystemCIss && (line.cosim || line.gdbPort || !line.trace.empty()))
      return misuse("--sim systemc-iss takes no --cosim, --gdb or --trace; use --sim iss");
    if (!line.wave.empty() && !usesRtl)
      return misuse("--wave needs the RTL; leave out --sim iss");
    if (job.run.profiles && !usesRtl)
      return misuse("--profile and --report need the RTL; leave out --sim iss");
    if (line.profileTrace == "-" || line.report == "-")
      return misuse("standard output has the summary; name a file for the trace or the report");
    if (line.profile && line.profileTrace == line.report)
      return misuse("the trace and the report cannot both be '" + line.report + "'");
    if (!line.rtlFileList.empty() && !usesRtl)
      return misuse("--rtl needs the RTL; leave out --sim iss");
    if ((line.dramLatency || line.dramBandwidth || line.traffic) && device.model != Model::SystemC)
      return misuse("--dram-latency, --dram-bandwidth and --traffic need --sim systemc");
    if (line.gdbPort && usesRtl)
      return misuse("--gdb needs the instruction-set simulator alone; use --sim iss");
    if (line.reorderSeed && usesRtl)
      return misuse("--reorder needs the instruction-set simulator alone; use --sim iss");
    return Error::success();
  }

  LogicalResult tune() {
    auto tuning = driver::tuneJob(job, line.tunePlans, context);
    progress.clear();
    if (failed(tuning))
      return failure();
    job.compile.planVariant = tuning->best.variant;
    if (line.savePlan.empty()) {
      bool isNamed = !line.output.empty() && !driver::isStream(line.output);
      SmallString<128> path(isNamed ? StringRef(line.output) : sys::path::filename(line.input));
      sys::path::replace_extension(path, ".plan");
      line.savePlan = path.str();
    }
    printTuning(*tuning, line.savePlan, errs());
    return success();
  }

  Error write(ArrayRef<driver::File> files) {
    for (const driver::File &file : files)
      if (sys::fs::equivalent(file.path, line.input))
        return misuse("the output '" + file.path + "' would replace the source");
    return driver::writeFiles(files);
  }

  void keepForReport(const mlir::Diagnostic &diagnostic) {
    auto place = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
    remarks.push_back((place ? "Line " + std::to_string(place.getLine()) + ": " : "") +
                      diagnostic.str());
  }

  Error writeProfile(driver::Outcome &outcome) {
    const profile::Profile &profile = *outcome.profile;
    std::vector<driver::File> files;
    if (line.profile)
      files.push_back({line.profileTrace, profile::printTraceEvents(profile)});
    if (line.profile && profile.omittedSpans)
      outcome.notes.push_back("the trace leaves out the last " +
                              std::to_string(profile.omittedSpans) + " transfers and waits");
    if (!line.report.empty()) {
      Target target = job.compile.target;
      if (line.dramBandwidth)
        target.dram.bytesPerCycle = std::min(target.dram.bytesPerCycle, line.dramBandwidth);
      profile::Page page{profile,          target,  outcome.counters,        line.input,
                         outcome.problems, remarks, outcome.compilation.plan};
      files.push_back({line.report, page.print()});
    }
    return write(files);
  }

  Expected<driver::Outcome> compile() {
    const Format &format = *find_if(formats, [&](auto &entry) { return entry.name == line.emit; });
    SmallString<128> path(line.output);
    if (path.empty())
      path =
          format.extension.empty() ? "-" : (sys::path::stem(line.input) + format.extension).str();
    if (path == "-" && line.json)
      return misuse("--json takes standard output; name a file with -o");

    auto outcome = driver::compileJob(job, format.kind, context);
    if (failed(outcome))
      return alreadyReported();
    std::vector<driver::File> files = {{path.c_str(), line.emit == "plan"
                                                          ? outcome->compilation.plan
                                                          : outcome->compilation.bytes}};
    if (!outcome->compilation.header.empty() && !driver::isStream(path)) {
      sys::path::replace_extension(path, ".h");
      if (path == files[0].path)
        return misuse("the header takes the name '" + path + "'; give the object another");
      files.push_back({path.c_str(), outcome->compilation.header});
    }
    if (Error error = write(files))
      return error;
    return std::move(*outcome);
  }

  Expected<driver::Outcome> runOrCheck() {
    const std::string &directory = line.outputDirectory;
    if (sys::fs::exists(directory) && !sys::fs::is_directory(directory))
      return misuse("--out needs a directory, and '" + directory + "' is a file");
    auto outcome = (line.command == "run" ? driver::runJob : driver::checkJob)(job, context);
    if (failed(outcome))
      return alreadyReported();
    if (directory.empty() || outcome->outputs.empty())
      return std::move(*outcome);

    if (std::error_code cause = sys::fs::create_directories(directory))
      return misuse("cannot create '" + directory + "': " + cause.message());
    std::vector<driver::File> files;
    for (const driver::Output &output : outcome->outputs)
      files.push_back({directory + "/" + output.name + ".npy", reference::printNpy(output.value)});
    if (Error error = write(files))
      return error;
    return std::move(*outcome);
  }

  Expected<driver::Outcome> simulate() {
    Expected<sim::Program> program = sim::Program::fromFile(line.input);
    if (!program)
      return program.takeError();
    Expected<driver::DeviceRun> run = driver::runProgram(*program, job.compile.target, job.run);
    if (!run)
      return run.takeError();
    return driver::Outcome{
        .counters = run->counters, .problems = run->problems, .profile = run->profile};
  }

  CommandLine line;
  bool usesRtl;
  driver::Job job;
  Progress progress;
  std::vector<std::string> remarks;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler printer;
  mlir::ScopedDiagnosticHandler remarkFilter;
};

} // namespace

int main(int argc, char **argv) {
  InitLLVM crashReports(argc, argv);
  setBugReportMsg("This is a fault in Sluice. Please report it with the input and these lines.\n");
  auto parsed = parseCommandLine(argc, argv);
  if (auto *status = std::get_if<ExitStatus>(&parsed))
    return *status;

  Expected<ExitStatus> status = Command(*std::get_if<CommandLine>(&parsed)).execute();
  if (status)
    return *status;
  if (std::string cause = toString(status.takeError()); !cause.empty())
    errs() << (StringRef(cause).contains("error: ") ? "" : "sluice: error: ") << cause << "\n";
  return Refused;
}
