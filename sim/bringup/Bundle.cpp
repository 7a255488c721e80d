#include "sim/bringup/Bundle.h"

#include "sim/random/Assembler.h"
#include "sim/random/AssemblyText.h"
#include "sim/verilator/ControlRegisters.h"
#include "sim/verilator/RtlSources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace sluice::bringup {
namespace {

using random::text;

constexpr uint32_t formatVersion = 1;

const struct {
  StringRef name, text;
} embeddedBench[] = {
#include "sim/bringup/EmbeddedBench.inc"
};

std::string hex(uint32_t word) { return utohexstr(word, /*LowerCase=*/true, 8); }

/// The words of `segments` that lie in `memory`, for `$readmemh`. With none, all by address.
std::string imageOf(ArrayRef<Segment> segments, std::optional<MemoryRegion> memory) {
  std::string image;
  for (const Segment &segment : segments) {
    if (memory && !memory->contains(segment.address))
      continue;
    image += "@" + hex((segment.address - (memory ? memory->base : 0)) / 4) + "\n";
    for (size_t at = 0; at < segment.bytes.size(); at += 4)
      image += hex(support::endian::read32le(&segment.bytes[at])) + "\n";
  }
  return image;
}

/// All that the host does after loading, the program's own run included, in plain steps.
std::string hostSteps(const Test &test) {
  std::vector<HostStep> steps = test.host;
  Purpose run{"the program"};
  steps.insert(steps.end(), {{HostStep::Start, test.entry, test.cycleLimit, 0, run},
                             {HostStep::Await, 0, 2 * test.cycleLimit, 0, run},
                             {HostStep::Read, control::result, 1, ~0U, run},
                             {HostStep::Read, control::status, control::Done, ~0U, run}});
  std::string lines;
  for (const HostStep &step : steps) {
    auto add = [&](HostStep::Kind kind, uint32_t address, uint32_t value, uint32_t mask) {
      lines += text("{0} {1} {2} {3} // {4}\n", uint32_t{kind}, hex(address), hex(value), hex(mask),
                    StringRef(step.purpose.what).split('\n').first);
    };
    if (step.kind == HostStep::Start)
      for (auto [address, value] :
           {std::pair<uint32_t, uint32_t>{control::command, control::Acknowledge},
            {control::bootAddress, step.address},
            {control::tohostAddress, test.tohost},
            {control::watchdog, step.value},
            {control::watchdog + 4, 0},
            {control::command, step.mask ? control::Start | control::Halt : control::Start}})
        add(HostStep::Write, address, value, 15);
    else if (step.kind != HostStep::Overlap)
      add(step.kind, step.address, step.value, step.mask);
  }
  return lines;
}

std::string setUp(const Test &test, const Target &target) {
  std::string lines;
  for (auto [name, value] : {std::pair{"format", formatVersion},
                             {"bus bytes", target.dram.bytesPerCycle},
                             {"code base", target.code.base},
                             {"code bytes", target.code.bytes},
                             {"code window", control::codeWindow},
                             {"scratchpad base", target.scratchpad.base},
                             {"scratchpad window", control::scratchpadWindow},
                             {"DRAM base", target.dram.base},
                             {"DRAM bytes", target.dram.bytes},
                             {"DRAM latency", target.dram.latency},
                             {"DRAM stall percentage", test.disturbance.stallPercent},
                             {"faulty DRAM base", test.disturbance.faulty.base},
                             {"faulty DRAM bytes", test.disturbance.faulty.bytes}})
    lines += text("{0} // {1}\n", hex(value), name);
  return lines;
}

std::string manifest(const Test &test, const Target &target, StringRef name, StringRef command) {
  json::Array checks, measurements;
  for (const auto &[address, check] : test.checks)
    checks.push_back(json::Object{{"tohost", address | 1},
                                  {"block", nameOf(check.purpose.block)},
                                  {"what", check.purpose.what}});
  for (auto [index, measurement] : enumerate(test.measurements))
    measurements.push_back(
        json::Object{{"name", measurement.name},
                     {"address", test.mailbox + mailbox::measurements + 4 * index},
                     {"amount", measurement.amount},
                     {"described", measurement.claim}});
  auto memory = [](const char *image, MemoryRegion region) {
    return json::Object{{"image", image}, {"base", region.base}, {"bytes", region.bytes}};
  };
  json::Value all = json::Object{
      {"format", formatVersion},
      {"name", json::fixUTF8(name)},
      {"stage", name.split('/').first},
      {"block", nameOf(test.block)},
      {"target", json::fixUTF8(target.name)},
      {"command", json::fixUTF8(command)},
      {"elf", "program.elf"},
      {"memories", json::Object{{"code", memory("code.hex", target.code)},
                                {"scratchpad", memory("scratchpad.hex", target.scratchpad)},
                                {"dram", memory("dram.hex", target.dram)}}},
      {"signature", "signature.hex"},
      {"entry", test.entry},
      {"tohost", test.tohost},
      {"mailbox", test.mailbox},
      {"cycle_limit", test.cycleLimit},
      {"has_host_steps", !test.host.empty()},
      {"needs_bus_errors", test.disturbance.faulty.bytes != 0},
      {"is_timed", test.isTimed},
      {"checks", std::move(checks)},
      {"measurements", std::move(measurements)}};
  return text("{0:2}\n", all);
}

} // namespace

Error writeBundle(const Test &test, const Target &target, StringRef name, StringRef command,
                  StringRef directory) {
  // The manifest comes last, so a folder that has one is complete.
  return sim::writeSources(
      {{"program.elf", toStringRef(random::link(test.image, test.entry, test.tohost)).str()},
       {"code.hex", imageOf(test.image, target.code)},
       {"scratchpad.hex", imageOf(test.image, target.scratchpad)},
       {"dram.hex", imageOf(test.image, target.dram)},
       {"signature.hex", imageOf(test.signature, std::nullopt)},
       {"host.hex", hostSteps(test)},
       {"setup.hex", setUp(test, target)},
       {"manifest.json", manifest(test, target, name, command)}},
      directory);
}

Error writeBench(const Target &target, StringRef directory) {
  auto [name, source] = embeddedBench[0];
  auto [before, after] = source.split("BusBytes = 16");
  return sim::writeSources(
      {{name.str(), text("{0}BusBytes = {1}{2}", before, target.dram.bytesPerCycle, after)}},
      directory);
}

} // namespace sluice::bringup
