#include "tools/CommandLine.h"

#include "llvm/ADT/StringExtras.h"

#include <CLI/CLI.hpp>

namespace sluice::tools {
namespace {

void addChoice(CLI::App &app, const char *name, std::string &word, const char *meaning,
               const std::vector<std::string> &words) {
  app.add_option(name, word, meaning)->check(CLI::IsMember(words))->capture_default_str();
}

/// The library would read `010` as eight.
std::string withoutLeadingZeros(std::string text) {
  while (text.size() > 1 && text[0] == '0' && llvm::isDigit(text[1]))
    text.erase(0, 1);
  return text;
}

/// The library would read `-1` as the largest number.
template <typename Number>
CLI::Option *addCount(CLI::App &app, const char *name, Number &count, const char *meaning) {
  auto decimal = [](std::string &text) -> std::string {
    if (text.empty() || text.size() > 19 || text.find_first_not_of("0123456789") != text.npos)
      return "'" + text + "' is not a whole number from 0 up";
    text = withoutLeadingZeros(text);
    return "";
  };
  return app.add_option(name, count, meaning)->transform({decimal, ""})->type_name("N");
}

CLI::App &addCommand(CLI::App &app, CommandLine &line, const char *name, const char *meaning) {
  CLI::App &command = *app.add_subcommand(name, meaning);
  command.callback([&line, name] { line.command = name; });
  command.add_option("--target", line.target, "base, tiny, wide or a target description")
      ->type_name("NAME|FILE")
      ->capture_default_str();
  command.add_flag("--json", line.json, "Print one JSON object in place of the summary");
  return command;
}

void addKernelOptions(CLI::App &command, CommandLine &line, const char *argumentHelp) {
  command.add_option("kernel", line.input, "An MLIR file")->type_name("FILE");
  command.add_option("arguments", line.arguments, argumentHelp)->type_name("ARG");
  command.add_option("--entry", line.entry, "The function to compile")->type_name("NAME");
  command.add_option("--scratchpad", line.scratchpad, "Use no more than this, stack included")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->transform(withoutLeadingZeros)
      ->check(CLI::Range(1U, UINT32_MAX).description(""))
      ->type_name("BYTES");
  addChoice(command, "--fp", line.floatMode, "What float arithmetic may do",
            {"strict", "contract", "fast"});
  command.add_flag("--specialize", line.specialize, "Compile for the shapes and integers given");
  command.add_option("--plan", line.plan, "Follow this plan, if it is legal")->type_name("FILE");
}

void addCompileOptions(CLI::App &command, CommandLine &line, const char *argumentHelp) {
  addKernelOptions(command, line, argumentHelp);
  command.get_option("kernel")->required();
  command.add_flag("--remarks", line.remarks, "Print what the planner chose");
  command.add_option("--save-plan", line.savePlan, "Write the plan that was followed")
      ->type_name("FILE");
  CLI::Option *tune =
      command
          .add_flag("--tune", line.tune, "Measure several plans on the RTL, and save the fastest")
          ->excludes("--plan");
  addCount(command, "--tune-plans", line.tunePlans, "How many plans to draw")
      ->check(CLI::Range(1, 1000).description(""))
      ->needs(tune);
}

void addModelOptions(CLI::App &command, CommandLine &line) {
  addChoice(command, "--sim", line.model, "The model of the device",
            {"rtl", "iss", "systemc", "systemc-iss"});
  command.add_option("--rtl", line.rtlFileList, "A list of Verilog files to use as the RTL")
      ->type_name("FILE");
  CLI::Option *wave =
      command.add_option("--wave", line.wave, "Write an FST waveform")->type_name("FILE");
  addCount(command, "--wave-from", line.waveFrom, "The waveform's first cycle")->needs(wave);
  addCount(command, "--wave-to", line.waveTo, "The waveform's last cycle")->needs(wave);
}

void addDeviceOptions(CLI::App &command, CommandLine &line) {
  addModelOptions(command, line);
  addCount(command, "--dram-latency", line.dramLatency, "On the SystemC platform, in cycles")
      ->check(CLI::Range(1, 10'000).description(""));
  addCount(command, "--dram-bandwidth", line.dramBandwidth, "On the platform, in bytes a cycle")
      ->check(CLI::Range(1, 4096).description(""));
  addCount(command, "--traffic", line.traffic, "The percentage of that which others take")
      ->check(CLI::Range(0, 90).description(""));
  addCount(command, "--gdb", line.gdbPort, "Have the simulator wait for GDB on this port")
      ->check(CLI::Range(0, 65535).description(""));
  command.add_flag("--cosim", line.cosim, "Run the RTL and the simulator in lockstep");
  command.add_flag("!--no-sanitize", line.sanitize, "Turn off the simulator's sanitizer");
  addCount(command, "--reorder", line.reorderSeed,
           "Have the simulator finish transfers late and out of order, by this seed");
  addCount(command, "--timeout", line.timeout, "Give up after this many cycles; 0 is never");
  command.add_option("--trace", line.trace, "Write a commit log")->type_name("FILE");
  CLI::Option *profile = command.add_flag(
      "--profile", line.profile, "Give the cycles by loop nest, and write a trace for Perfetto");
  command.add_option("--profile-trace", line.profileTrace, "That trace; else NAME.trace.json")
      ->type_name("FILE")
      ->needs(profile);
  command.add_option("--report", line.report, "Write the profile as an HTML page")
      ->type_name("FILE");
}

void addBringupOptions(CLI::App &command, CommandLine &line) {
  CommandLine::Bringup &options = line.bringup;
  addChoice(command, "--level", options.level, "How thorough the suite is", {"default", "full"});
  addCount(command, "--seed", line.seed, "Of the tests' cases and data");
  addCount(command, "--soak", options.streams, "How many random streams the last stage has")
      ->check(CLI::Range(1, 1'000'000).description(""));
  command.add_option("--only", options.only, "Only these stages or tests; * and ? are wildcards")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
  command.add_flag("--list", options.lists, "Name the tests, and do no more")->excludes("--json");
  command.add_flag("--keep-going", options.keepsGoing, "Do not stop at the first failure");
  addCount(command, "-j,--jobs", options.jobs, "How many tests run at a time")
      ->check(CLI::Range(1, 1024).description(""));
  auto readShard = [&options](const std::string &text) {
    auto [shard, shards] = llvm::StringRef(text).split('/');
    if (shard.getAsInteger(10, options.shard) || shards.getAsInteger(10, options.shards) ||
        options.shard < 1 || options.shard > options.shards)
      throw CLI::ValidationError("--shard", "'" + text + "' is not K/N with K from 1 to N");
  };
  command.add_option_function<std::string>("--shard", readShard, "Only the Kth of N shares")
      ->type_name("K/N");
  command.add_option("--junit", options.junit, "Keep the results here, as JUnit XML")
      ->type_name("FILE");
  command.add_option("--line-coverage", options.lineCoverage, "Write Verilator's line counts here")
      ->type_name("DIR");
  CLI::Option *out =
      command.add_option("--out", line.outputDirectory, "Write each test here, to stand alone")
          ->type_name("DIR");
  command.add_flag("!--no-run", options.runs, "Only write the tests")->needs(out);
  command.add_option("--failures", options.failures, "Where a shrunk stream and its waveform go")
      ->type_name("DIR")
      ->capture_default_str();
  command.add_flag("!--no-shrink", options.shrinks, "Leave a failing stream as it is");
  addModelOptions(command, line);
  addKernelOptions(command, line, "As for check. The kernel is then the only test");
  addCount(command, "--timeout", line.timeout, "The most instructions that the kernel may take");
  for (const char *name :
       {"--entry", "--scratchpad", "--fp", "--specialize", "--plan", "--timeout"})
    command.get_option(name)->needs("kernel");
}

void addOutputDirectory(CLI::App &command, CommandLine &line) {
  command.add_option("--out", line.outputDirectory, "Write argN.npy and resultN.npy here")
      ->type_name("DIR");
}

} // namespace

std::variant<CommandLine, ExitStatus> parseCommandLine(int argc, char **argv) {
  CommandLine line;
  CLI::App app("Compiles MLIR loops for a scratchpad DSP, and runs them on a model of it.",
               "sluice");
  app.set_version_flag("--version", "sluice " SLUICE_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App *, const CLI::Error &error) {
    return std::string("sluice: error: ") + error.what() + "; see --help\n";
  });

  CLI::App &compile = addCommand(app, line, "compile", "Compile a kernel");
  addCompileOptions(compile, line,
                    "For --specialize or --tune: a shape such as 64x48, a .npy file, a number");
  compile.add_option("-o,--output", line.output, "Where to write; - is standard output")
      ->type_name("FILE");
  addChoice(compile, "--emit", line.emit, "What to write",
            {"elf", "obj", "asm", "llvm", "mlir", "hex", "plan"});
  compile
      .add_option("--in-place", line.inPlace, "Two array arguments that the caller gives one array")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes("--tune")
      ->type_name("I,J");

  CLI::App &run = addCommand(app, line, "run", "Compile a kernel and run it on the device");
  addCompileOptions(run, line, "A .npy file for each array and a number for each scalar");
  addOutputDirectory(run, line);
  addDeviceOptions(run, line);

  CLI::App &check =
      addCommand(app, line, "check", "Run a kernel and compare with its source on the host");
  addCompileOptions(check, line, "As for run; _ is random data, and 64x48 gives it a shape");
  addCount(check, "--seed", line.seed, "Of the random data");
  check.add_flag("--misalign", line.misalign, "Start arrays at any multiple of their element size");
  check.add_option("--program", line.program, "Run this ELF file in place of compiling")
      ->excludes("--plan", "--save-plan", "--tune")
      ->type_name("FILE");
  addOutputDirectory(check, line);
  addDeviceOptions(check, line);

  CLI::App &sim = addCommand(app, line, "sim", "Run any bare-metal program");
  sim.add_option("program", line.input, "An ELF file")->required()->type_name("FILE");
  addDeviceOptions(sim, line);

  addBringupOptions(addCommand(app, line, "bringup", "Test a device, block by block"), line);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? Success : Refused;
  }
  if (line.command.empty()) {
    std::cerr << app.help();
    return Refused;
  }
  return line;
}

} // namespace sluice::tools
