// The `sluice` command. docs/command-line.md is its manual.
#include "driver/Commands.h"
#include "driver/Files.h"
#include "profile/Page.h"
#include "sim/reference/Npy.h"
#include "tools/Bringup.h"
#include "tools/CommandLine.h"
#include "tools/Report.h"
#include "tools/Usage.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace sluice;
using namespace sluice::tools;

namespace {

EmitKind emitKindNamed(StringRef name) {
  return StringSwitch<EmitKind>(name)
      .Case("obj", EmitKind::Object)
      .Case("hex", EmitKind::Hex)
      .Case("asm", EmitKind::Assembly)
      .Case("llvm", EmitKind::Llvm)
      .Case("mlir", EmitKind::Mlir)
      .Default(EmitKind::Elf);
}

/// The cause of a refusal that the diagnostic handler has printed already.
Error alreadyReported() { return createStringError(""); }

void printError(StringRef cause) {
  errs() << (cause.contains("error: ") ? "" : "sluice: error: ") << cause << "\n";
}

class Command {
public:
  explicit Command(CommandLine options)
      : line(std::move(options)), progress(line.usesRtl() ? "cycles" : "instructions"),
        printer(sources, &context),
        filter(&context, [this](mlir::Diagnostic &diagnostic) { return intercept(diagnostic); }) {
    context.printOpOnDiagnostic(false);
  }

  Expected<ExitStatus> execute() {
    nameOutputs(line);
    if (Error error = checkUsage(line))
      return error;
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
      if (Error error = driver::writeFiles({{line.savePlan, outcome->compilation.plan}}))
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
                  wasRun && line.usesRtl(),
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
    job.run.program = line.program;
    compile.entry = line.entry;
    compile.planFile = line.plan;
    compile.scratchpadLimit = line.scratchpad;
    compile.floatMode = driver::floatModeNamed(line.floatMode);

    sim::DeviceOptions &device = job.run.device;
    using Model = sim::DeviceOptions::Model;
    device.model = line.model == "systemc"       ? Model::SystemC
                   : line.model == "systemc-iss" ? Model::SystemCIss
                   : line.usesRtl()              ? Model::Rtl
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
    job.run.progress = [this](uint64_t count) { progress.show(count); };
    return Error::success();
  }

  LogicalResult tune() {
    auto tuning = driver::tuneJob(job, line.tunePlans, context);
    progress.clear();
    if (failed(tuning))
      return failure();
    job.compile.planVariant = tuning->best.variant;
    printTuning(*tuning, line.savePlan, errs());
    return success();
  }

  /// Keeps each diagnostic for the report. Fails for those that are to be shown at their source
  /// line.
  LogicalResult intercept(const mlir::Diagnostic &diagnostic) {
    using Severity = mlir::DiagnosticSeverity;
    std::string text = diagnostic.str();
    auto place = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
    remarks.push_back((place ? "Line " + std::to_string(place.getLine()) + ": " : "") + text);
    if (isa<mlir::UnknownLoc>(diagnostic.getLocation()) &&
        diagnostic.getSeverity() == Severity::Error && diagnostic.getNotes().empty()) {
      printError(text);
      return success();
    }
    return success(!line.remarks && diagnostic.getSeverity() == Severity::Remark &&
                   text.starts_with("plan:"));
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
    return driver::writeFiles(files);
  }

  Expected<driver::Outcome> compile() {
    auto outcome = driver::compileJob(job, emitKindNamed(line.emit), context);
    if (failed(outcome))
      return alreadyReported();
    const Compilation &compiled = outcome->compilation;
    std::vector<driver::File> files = {
        {line.output, line.emit == "plan" ? compiled.plan : compiled.bytes}};
    if (!line.header.empty())
      files.push_back({line.header, compiled.header});
    if (Error error = driver::writeFiles(files))
      return error;
    return std::move(*outcome);
  }

  Expected<driver::Outcome> runOrCheck() {
    const std::string &directory = line.outputDirectory;
    auto outcome = (line.command == "run" ? driver::runJob : driver::checkJob)(job, context);
    if (failed(outcome))
      return alreadyReported();
    if (directory.empty() || outcome->outputs.empty())
      return std::move(*outcome);

    if (std::error_code cause = sys::fs::create_directories(directory))
      return createStringError("cannot create '" + directory + "': " + cause.message());
    std::vector<driver::File> files;
    for (const driver::Output &output : outcome->outputs)
      files.push_back({directory + "/" + output.name + ".npy", reference::printNpy(output.value)});
    if (Error error = driver::writeFiles(files))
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
  driver::Job job;
  Progress progress;
  std::vector<std::string> remarks;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler printer;
  mlir::ScopedDiagnosticHandler filter;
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
    printError(cause);
  return Refused;
}
