#include "sim/verilator/ModelCache.h"

#include "sim/verilator/RtlSources.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace sluice::sim {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error failure(const llvm::Twine &cause) { return llvm::createStringError("error: " + cause); }

std::vector<std::string> verilatorOptions(bool waveforms, bool countsLines) {
  const std::string compiler = SLUICE_CXX;
  std::vector<std::string> options = {"--cc", "--exe", "--build", "-O3", "-Wno-fatal"};
  auto set = [&](const char *name, const std::string &value) {
    options.insert(options.end(), {name, value});
  };
  set("--top-module", "sluice_top");
  set("-o", "model.so");
  set("-CFLAGS", "-std=c++20 -fPIC -fvisibility=hidden -w -DVL_USER_FINISH -DVL_USER_STOP");
  set("-LDFLAGS", "-shared");
  set("-MAKEFLAGS", "CXX=" + compiler + " LINK=" + compiler +
                        " OBJCACHE= VM_PARALLEL_BUILDS=0 OPT_GLOBAL=-O1 OPT_FAST=-O1");
  if (waveforms)
    options.insert(options.end(), {"--trace-fst", "--trace-structs", "--trace-max-array", "64"});
  if (countsLines)
    options.emplace_back("--coverage-line");
  return options;
}

std::string hashOf(llvm::ArrayRef<SourceFile> files, llvm::ArrayRef<std::string> options) {
  llvm::BLAKE3 hash;
  auto add = [&](const std::string &text) { hash.update({text.c_str(), text.size() + 1}); };
  for (const SourceFile &file : files) {
    add(file.name);
    add(file.text);
  }
  llvm::for_each(options, add);
  return llvm::toHex(hash.final<16>(), true);
}

llvm::Expected<std::string> cacheDirectory() {
  llvm::SmallString<128> path(llvm::sys::Process::GetEnv("SLUICE_CACHE").value_or(""));
  if (path.empty()) {
    if (!llvm::sys::path::cache_directory(path))
      return failure("there is no home directory to keep models in; set SLUICE_CACHE");
    llvm::sys::path::append(path, "sluice");
  }
  if (std::error_code code = fs::create_directories(path))
    return failure("cannot create " + path + ": " + code.message() + "; set SLUICE_CACHE");
  return path.str().str();
}

/// Builds in a temporary directory, since Verilator's makefile cannot take every path.
llvm::Error verilate(llvm::ArrayRef<SourceFile> files, std::vector<std::string> arguments,
                     const std::string &library) {
  auto verilator = llvm::sys::findProgramByName("verilator");
  if (!verilator)
    return failure("verilator is not on the PATH; install it or use --sim iss");
  llvm::SmallString<128> work;
  if (std::error_code code = fs::createUniqueDirectory("sluice-model", work))
    return failure("cannot create a temporary directory: " + code.message());
  llvm::scope_exit cleanUp([&] { std::ignore = fs::remove_directories(work); });
  if (llvm::Error error = writeSources(files, work))
    return error;

  std::string prefix = (work + "/").str();
  arguments.insert(arguments.begin(),
                   {*verilator, "--Mdir", prefix, ("-I" + prefix + includeFolder).str()});
  for (const SourceFile &file : files)
    if (!file.name.ends_with(".h") && !file.name.starts_with(includeFolder))
      arguments.push_back(prefix + file.name);
  std::string log = prefix + "errors.log";
  std::vector<llvm::StringRef> views(arguments.begin(), arguments.end());
  if (llvm::sys::ExecuteAndWait(*verilator, views, std::nullopt, {{""}, {""}, {log}}) != 0) {
    auto text = llvm::MemoryBuffer::getFile(log);
    llvm::StringRef messages = text ? (*text)->getBuffer().rtrim() : "";
    // The copies that they name will be gone.
    return failure("the RTL does not build:\n" + llvm::join(llvm::split(messages, prefix), ""));
  }

  // Nobody may see half a library.
  std::string partial = library + ".partial";
  std::error_code code = fs::copy_file(prefix + "model.so", partial);
  if (!code)
    code = fs::rename(partial, library);
  if (code)
    return failure("cannot write " + library + ": " + code.message());
  return llvm::Error::success();
}

/// Processes that want the same model wait for one build.
llvm::Error buildOnce(const Target &target, llvm::ArrayRef<SourceFile> files,
                      llvm::ArrayRef<std::string> options, const std::string &library) {
  std::error_code code;
  llvm::raw_fd_ostream lockFile(library + ".lock", code);
  if (code)
    return failure("cannot write beside " + library + ": " + code.message() + "; set SLUICE_CACHE");
  auto lock = lockFile.lock();
  if (!lock)
    return lock.takeError();
  if (fs::exists(library))
    return llvm::Error::success();
  if (llvm::sys::Process::StandardErrIsDisplayed())
    llvm::errs() << "note: verilating a model of '" << target.name << "', once\n";
  return verilate(files, options, library);
}

} // namespace

llvm::Expected<std::unique_ptr<RtlModel>> loadRtlModel(const Target &target,
                                                       const RtlOptions &wanted) {
  auto files = rtlSources(target, wanted.fileList);
  if (!files)
    return files.takeError();
  llvm::append_range(*files, modelSources());
  auto directory = cacheDirectory();
  if (!directory)
    return directory.takeError();
  std::vector<std::string> options =
      verilatorOptions(!wanted.wave.path.empty(), !wanted.lineCoveragePath.empty());
  std::string library = *directory + "/" + hashOf(*files, options) + ".so";
  if (!fs::exists(library))
    if (llvm::Error error = buildOnce(target, *files, options, library))
      return error;

  std::string message;
  auto loaded = llvm::sys::DynamicLibrary::getPermanentLibrary(library.c_str(), &message);
  void *create = loaded.getAddressOfSymbol("sluiceCreateRtlModel");
  if (!create)
    return failure("cannot load " + library + ": " + message + "; delete it to build it again");
  return std::unique_ptr<RtlModel>(
      reinterpret_cast<decltype(&sluiceCreateRtlModel)>(create)(wanted.powerUpSeed));
}

llvm::Expected<std::unique_ptr<RtlModel>> openRtlModel(const Target &target,
                                                       const RtlOptions &options) {
  const std::string &wave = options.wave.path;
  // Refuse before the wait for a model.
  if (!wave.empty()) {
    std::error_code code;
    llvm::raw_fd_ostream probe(wave, code);
    if (code)
      return llvm::createStringError(wave + ": error: " + code.message());
  }
  auto model = loadRtlModel(target, options);
  if (!model)
    return model.takeError();
  (*model)->keepCoverage(options.lineCoveragePath.c_str());
  if (!wave.empty() && !(*model)->openWave(wave.c_str()))
    return llvm::createStringError(wave + ": error: cannot write the waveform");
  if (options.observer && !(*model)->hasTracePorts())
    return llvm::createStringError(
        options.fileList + ": error: lockstep, traces and profiles need the top's trace ports");
  if (options.observer && options.observer->needsCycles() && !(*model)->hasActivityPorts())
    return llvm::createStringError(options.fileList + ": error: a profile needs the top's trace "
                                                      "ports from trace_running_o on");
  RtlModel &pins = **model;
  pins.reset = true;
  pins.tick();
  pins.tick();
  pins.reset = false;
  pins.control.b.ready = pins.control.r.ready = true;
  return model;
}

} // namespace sluice::sim
