#include "target/Link.h"

#include "target/CodeGen.h"
#include "target/LibraryStack.h"
#include "target/Symbols.h"

#include "lld/Common/Driver.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

using namespace llvm;
using object::ELF32LEObjectFile;

namespace sluice {
namespace {

ELF32LEObjectFile parse(StringRef bytes) {
  return cantFail(ELF32LEObjectFile::create(MemoryBufferRef(bytes, "")));
}

/// A workspace that grows takes half of DRAM, and leaves the other half to the arguments.
uint32_t workspaceBytes(const KernelNeeds &needs, const Target &target) {
  return std::max(needs.workspaceBytes, needs.growsWorkspace ? target.dram.bytes / 2 : 0);
}

/// The first pattern that matches a section takes it, so the DRAM sections come first.
std::string linkerScript(const LinkRequest &request, const Target &target) {
  std::string script;
  raw_string_ostream out(script);
  out << "ENTRY(_start)\nSECTIONS {\n"
      << formatv(". = {0};\n.dram : {{ *(.rodata{1} .data{1}) }\n", target.dram.base,
                 symbols::dramSection)
      << formatv(".dram.bss : {{ *(.bss{0}) }\n", symbols::dramSection)
      << formatv("{0} = ABSOLUTE(ALIGN(64));\n{1} = {0} + {2};\n", symbols::workspace,
                 symbols::workspaceEnd, workspaceBytes(request.needs, target))
      << formatv(".text {0} : {{ *(.text.start) *kernel.o(.text*) }\n", target.code.base)
      << ".library : { *(.text*) }\n"
      << formatv(".data {0} : {{ {1} = .; LONG(0); . = {1} + {2};\n", target.scratchpad.base,
                 symbols::launchBlock, request.blockBytes)
      << "*(.rodata* .srodata* .data* .sdata* .sbss* .bss* COMMON) }\n"
      << formatv("{0} = {1};\n", symbols::buffers, target.scratchpad.base + request.reservedBytes)
      << "/DISCARD/ : { *(.eh_frame .comment) }\n}\n";
  return script;
}

/// The linker script defines every other name that an object leaves open.
bool needsLibraries(StringRef object) {
  ELF32LEObjectFile file = parse(object);
  return any_of(file.symbols(), [](const object::SymbolRef &symbol) {
    StringRef name = cantFail(symbol.getName());
    return (cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined) && !name.empty() &&
           !name.starts_with("sluice_");
  });
}

Error addLibraries(std::vector<std::string> &arguments, const Target &target) {
  std::string variant =
      formatv("/{0}/{1}/", target.core.hasFloats ? "rv32imf" : "rv32im", abiOf(target));
  for (const std::string &path :
       {SLUICE_PICOLIBC_DIR + variant + "libc.a", SLUICE_LIBGCC_DIR + variant + "libgcc.a"}) {
    if (!sys::fs::exists(path))
      return createStringError(
          "this kernel needs software arithmetic from " + path +
          "; install gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf");
    arguments.push_back(path);
  }
  return Error::success();
}

Error runLinker(ArrayRef<std::string> arguments) {
  // lld keeps its state in globals.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  std::string messages;
  raw_string_ostream out(messages);
  auto pointers = map_to_vector(arguments, [](const std::string &text) { return text.c_str(); });
  if (lld::lldMain(pointers, out, out, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    return createStringError("linking failed: " + StringRef(messages).trim());
  return Error::success();
}

Expected<std::string> link(const LinkRequest &request, const Target &target) {
  SmallString<128> folder;
  if (std::error_code error = sys::fs::createUniqueDirectory("sluice-link", folder))
    return createStringError("cannot make a temporary directory: " + error.message());
  scope_exit cleanUp([&] { std::ignore = sys::fs::remove_directories(folder); });
  std::string object = (folder + "/kernel.o").str(), script = (folder + "/kernel.ld").str(),
              program = (folder + "/kernel.elf").str();
  auto write = [](StringRef path, StringRef text) {
    return writeToOutput(path, [&](raw_ostream &out) { return out << text, Error::success(); });
  };
  if (Error error =
          joinErrors(write(object, request.object), write(script, linkerScript(request, target))))
    return error;

  // Sections may overlap in a program that is too large, which the caller reports in its own words.
  std::vector<std::string> arguments{
      "ld.lld", "--threads=1", "--nmagic", "--gc-sections", "--no-check-sections",
      "-T",     script,        "-o",       program,         object};
  if (needsLibraries(request.object))
    if (Error error = addLibraries(arguments, target))
      return error;
  if (Error error = runLinker(arguments))
    return error;
  auto file = MemoryBuffer::getFile(program);
  if (!file)
    return createFileError(program, file.getError());
  return (*file)->getBuffer().str();
}

} // namespace

Expected<LinkedProgram> linkProgram(const LinkRequest &request, const Target &target) {
  LinkedProgram program;
  if (Error error = link(request, target).moveInto(program.elf))
    return error;
  ELF32LEObjectFile file = parse(program.elf);
  for (const object::SectionRef &section : file.sections()) {
    StringRef name = cantFail(section.getName());
    uint64_t end = section.getAddress() + section.getSize();
    if (name == ".text" || name == ".library")
      program.codeBytes = std::max<uint64_t>(program.codeBytes, end - target.code.base);
    else if (name == ".data")
      program.dataBytes = section.getSize();
    else if (name.starts_with(".dram"))
      program.dramBytes = std::max(program.dramBytes, alignTo(end, 64) - target.dram.base);
  }
  program.dramBytes += workspaceBytes(request.needs, target);
  program.libraryStackBytes = libraryStackBytes(file);
  return program;
}

std::string toHex(StringRef elf) {
  constexpr size_t bytesPerLine = 16;
  std::string text;
  raw_string_ostream out(text);
  ELF32LEObjectFile file = parse(elf);
  for (const auto &segment : cantFail(file.getELFFile().program_headers())) {
    if (segment.p_type != ELF::PT_LOAD || segment.p_memsz == 0)
      continue;
    out << '@' << format_hex_no_prefix(segment.p_paddr, 8);
    for (size_t at = 0; at < segment.p_memsz; ++at) {
      uint8_t byte = at < segment.p_filesz ? elf[segment.p_offset + at] : 0;
      out << (at % bytesPerLine ? ' ' : '\n') << format_hex_no_prefix(byte, 2);
    }
    out << '\n';
  }
  return text;
}

} // namespace sluice
