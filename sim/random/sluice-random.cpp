// Runs seeded random programs until enough instructions have agreed, or one has not.
#include "sim/random/Judge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <CLI/CLI.hpp>

using namespace llvm;
using namespace sluice;

namespace {

struct Campaign {
  std::string target = "base", judge = "rtl", keep;
  uint64_t seed = 1, instructions = 100'000;
  uint32_t length = UINT32_MAX;
  unsigned differences = 1;
  sim::DeviceOptions device{.cosim = true};
};

Expected<uint64_t> judge(const Campaign &campaign, const Target &target,
                         const random::RandomProgram &program) {
  if (!campaign.keep.empty())
    if (Error error = writeToOutput(campaign.keep, [&](raw_ostream &out) {
          out << toStringRef(program.elf);
          return Error::success();
        }))
      return error;
  if (campaign.judge == "rtl")
    return random::runToEnd(target, program, campaign.device);
  auto retired = random::compareWithQemu(target, program);
  if (!retired || campaign.judge == "qemu")
    return retired;
  return random::runToEnd(target, program, campaign.device);
}

int run(const Campaign &campaign, const Target &target) {
  uint64_t drawn = 0, retired = 0, programs = 0, differences = 0;
  for (uint64_t seed = campaign.seed;
       drawn < campaign.instructions && differences < campaign.differences; ++seed) {
    auto program = random::generate(target, {seed, campaign.length, campaign.judge != "rtl"});
    auto count = judge(campaign, target, program);
    if (!count) {
      errs() << "seed " << seed << ": " << toString(count.takeError()) << "\n";
      ++differences;
      continue;
    }
    drawn += program.drawn.size();
    retired += *count;
    ++programs;
  }
  outs() << formatv("{0} programs agreed on {1}: {2} instructions drawn at random, {3} retired; "
                    "{4} differed\n",
                    programs, target.name, drawn, retired, differences);
  return differences ? 2 : 0;
}

} // namespace

int main(int argc, char **argv) try {
  Campaign campaign;
  CLI::App app("Compares the instruction-set simulator with the RTL or QEMU on random programs.");
  app.option_defaults()->always_capture_default();
  app.add_option("--target", campaign.target, "A profile or a target description");
  app.add_option("--judge", campaign.judge, "rtl in lockstep, qemu, or both on the same programs")
      ->check(CLI::IsMember({"rtl", "qemu", "both"}));
  app.add_option("--seed", campaign.seed, "The first program's seed; the next has the next");
  app.add_option("--instructions", campaign.instructions, "How many to draw in all")
      ->check(CLI::PositiveNumber);
  app.add_option("--length", campaign.length, "At most so many in one program")
      ->check(CLI::PositiveNumber);
  app.add_option("--differences", campaign.differences, "Stop after so many programs differ")
      ->check(CLI::PositiveNumber);
  app.add_option("--keep", campaign.keep, "Write the last program to this ELF file");
  app.add_option("--trace", campaign.device.tracePath, "Write the last program's commit log");
  app.add_option("--wave", campaign.device.wave.path, "Write the last program's waveform");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) ? 1 : 0;
  }
  ExitOnError orExit;
  Target target = orExit(loadTarget(campaign.target));
  orExit(random::checkRoom(target));
  return run(campaign, target);
} catch (const std::exception &error) {
  errs() << "error: " << error.what() << "\n";
  return 1;
}
