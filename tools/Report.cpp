#include "tools/Report.h"

#include "profile/Profile.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace sluice::tools {

void Report::printSummary(raw_ostream &out) const {
  auto row = [&](StringRef label) -> raw_ostream & { return out << formatv("  {0,-17}", label); };
  const sim::Counters &counters = outcome.counters;
  auto share = [&](uint64_t cycles) { return double(cycles) / std::max(counters.cycles, 1UL); };

  StringRef success = wasChecked ? "PASS" : "DONE";
  out << (outcome.problems.empty() ? success : "FAIL") << " " << subject << "\n";
  for (const std::string &problem : outcome.problems)
    row("error") << problem << "\n";
  for (const std::string &note : outcome.notes)
    row("note") << note << "\n";
  for (const driver::Output &output : outcome.outputs)
    if (output.value.shape.empty() && StringRef(output.name).starts_with("result"))
      row(output.name) << output.value.format(0) << "\n";

  if (hasTiming) {
    row("cycles") << formatv("{0:N}\n", counters.cycles);
    row("vector pipe busy") << formatv("{0:P1}\n", share(counters.vectorArithmeticCycles));
    row("bus busy") << formatv("{0:P1}\n", share(counters.busCycles));
  } else if (wasRun) {
    row("instructions") << formatv("{0:N}\n", counters.instructions);
  }
  if (wasRun)
    row("DRAM") << formatv("{0:N} bytes by DMA, {1:N} direct accesses\n", counters.dmaBytes,
                           counters.directAccesses);
  if (wasCompiled)
    row("scratchpad") << formatv("{0:N} of {1:N} bytes\n", outcome.compilation.scratchpadBytes,
                                 target.scratchpad.bytes);
  if (showsProfile)
    outcome.profile->printTable(out << "\n");
}

void Report::printJson(raw_ostream &out) const {
  json::OStream json(out);
  auto list = [&](StringRef key, ArrayRef<std::string> texts) {
    json.attributeArray(key, [&] {
      for (const std::string &text : texts)
        json.value(profile::asUtf8(text));
    });
  };
  const sim::Counters &counters = outcome.counters;
  const Compilation &compilation = outcome.compilation;
  json.object([&] {
    json.attribute("passed", outcome.problems.empty());
    list("errors", outcome.problems);
    list("notes", outcome.notes);
    if (hasTiming) {
      json.attribute("cycles", counters.cycles);
      json.attribute("vector_arithmetic_cycles", counters.vectorArithmeticCycles);
      json.attribute("vector_memory_cycles", counters.vectorMemoryCycles);
      json.attribute("tag_stall_cycles", counters.tagStallCycles);
      json.attribute("bus_cycles", counters.busCycles);
      json.attribute("bank_conflicts", counters.bankConflicts);
    }
    if (wasRun) {
      json.attribute("instructions", counters.instructions);
      json.attribute("dma_bytes", counters.dmaBytes);
      json.attribute("direct_accesses", counters.directAccesses);
    }
    if (wasCompiled) {
      json.attribute("scratchpad_bytes", compilation.scratchpadBytes);
      json.attribute("stack_bytes", compilation.stackBytes);
      json.attribute("code_bytes", compilation.codeBytes);
      json.attribute("workspace_bytes", compilation.workspaceBytes);
      json.attribute("tags", compilation.tags);
      if (compilation.estimatedCycles)
        json.attribute("estimated_cycles", compilation.estimatedCycles);
      json.attributeBegin("compile_seconds");
      json.rawValue(formatv("{0:F4}", outcome.compileSeconds).str());
      json.attributeEnd();
    }
    if (showsProfile) {
      json.attributeBegin("profile");
      outcome.profile->printJson(json);
      json.attributeEnd();
    }
  });
  out << "\n";
}

void printTuning(const driver::Tuning &tuning, StringRef planFile, raw_ostream &out) {
  out << formatv("The fastest of {0} plans takes {1:N} cycles, and the planner's own {2:N}. "
                 "Use it again with --plan {3}\n",
                 tuning.plans, tuning.best.cycles, tuning.usual.cycles, planFile);
}

void Progress::show(uint64_t count) {
  if (!errs().is_displayed() || Clock::now() < nextShow)
    return;
  errs() << formatv("\rrunning: {0:N} {1}", count, unit);
  nextShow = Clock::now() + std::chrono::milliseconds(200);
  isShown = true;
}

void Progress::clear() {
  if (std::exchange(isShown, false))
    errs() << "\r\033[K";
}

} // namespace sluice::tools
