// The options of the `sluice` command.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sluice::tools {

enum ExitStatus : int { Success = 0, Refused = 1, DeviceFailed = 2 };

/// Each choice among words has been checked, and is kept as its word.
struct CommandLine {
  std::string command;
  std::string input;
  std::vector<std::string> arguments;

  std::string target = "base";
  bool json = false;

  std::string entry;
  uint32_t scratchpad = 0;
  std::string floatMode = "contract";
  bool specialize = false;
  bool remarks = false;
  std::string plan;
  std::string savePlan;
  bool tune = false;
  unsigned tunePlans = 8;

  std::string output;
  std::string header; ///< Beside an object: see `nameOutputs`.
  std::string emit = "elf";
  std::vector<std::pair<unsigned, unsigned>> inPlace;
  std::string outputDirectory;
  uint64_t seed = 1;
  std::string program;

  std::string model = "rtl";
  std::string rtlFileList;
  uint32_t dramLatency = 0, dramBandwidth = 0, traffic = 0;
  std::optional<uint16_t> gdbPort;
  bool cosim = false;
  bool misalign = false;
  bool sanitize = true;
  std::optional<uint64_t> reorderSeed;
  std::optional<uint64_t> timeout;
  std::string trace;
  bool profile = false;
  std::string profileTrace;
  std::string report;
  std::string wave;
  uint64_t waveFrom = 0;
  uint64_t waveTo = UINT64_MAX;

  struct Bringup {
    std::string level = "default";
    std::optional<uint32_t> streams;
    std::vector<std::string> only;
    uint32_t shard = 1, shards = 1, jobs = 1;
    bool lists = false, runs = true, keepsGoing = false, shrinks = true;
    std::string junit, lineCoverage, failures = "bringup-failures";
  } bringup;

  bool usesRtl() const { return !model.ends_with("iss") || cosim; }
};

/// Gives a status in place of the options once it has printed the help or an error.
std::variant<CommandLine, ExitStatus> parseCommandLine(int argc, char **argv);

} // namespace sluice::tools
