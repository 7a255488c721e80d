#include "sim/Program.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace sluice::sim {

struct Program::Image {
  std::unique_ptr<MemoryBuffer> buffer;
  std::optional<object::ELF32LEObjectFile> object;
  std::unique_ptr<DWARFContext> dwarf; ///< Made on first use.
};

Error Program::refuse(const Twine &cause) const {
  return createStringError(name + ": error: " + cause);
}

Expected<Program> Program::fromFile(StringRef path) {
  // Reading a device such as /dev/zero would never end.
  if (sys::fs::get_file_type(path) == sys::fs::file_type::character_file)
    return createStringError(path + ": error: not an ELF file");
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return createStringError(path + ": error: cannot read it: " + buffer.getError().message());
  return fromBytes(arrayRefFromStringRef((*buffer)->getBuffer()), path);
}

Expected<Program> Program::fromBytes(ArrayRef<uint8_t> elf, StringRef name) {
  Program program;
  program.name = name.str();
  program.image = std::make_shared<Image>();
  program.image->buffer = MemoryBuffer::getMemBufferCopy(toStringRef(elf), name);
  if (Error error = program.parse())
    return program.refuse(toString(std::move(error)));
  return program;
}

static Error checkHeader(const object::ELF32LE::Ehdr &header) {
  if (header.e_machine != ELF::EM_RISCV)
    return createStringError("not a RISC-V program");
  if (header.e_type != ELF::ET_EXEC)
    return createStringError("not a linked executable; link it statically");
  if (header.e_entry % 4 != 0)
    return createStringError("the entry point is not a multiple of 4");
  return Error::success();
}

/// How far into a segment its first section lies. Linkers put the file's own headers before it,
/// often at an address that the device does not have.
static Expected<uint32_t> headerBytes(const object::ELF32LEFile &file,
                                      const object::ELF32LE::Phdr &segment) {
  if (segment.p_offset != 0 || segment.p_filesz == 0)
    return 0;
  auto sections = file.sections();
  if (!sections)
    return sections.takeError();
  uint32_t bytes = segment.p_memsz;
  for (const auto &section : *sections)
    if (section.sh_flags & ELF::SHF_ALLOC)
      bytes = std::min<uint32_t>(bytes, section.sh_addr - segment.p_vaddr);
  return bytes;
}

static Expected<std::vector<Program::Segment>> readSegments(const object::ELF32LEFile &file) {
  auto headers = file.program_headers();
  if (!headers)
    return headers.takeError();
  std::vector<Program::Segment> segments;
  for (const auto &header : *headers) {
    if (header.p_type != ELF::PT_LOAD)
      continue;
    auto bytes = file.getSegmentContents(header);
    if (!bytes)
      return bytes.takeError();
    if (bytes->size() > header.p_memsz)
      return createStringError("a segment is larger in the file than in memory");
    uint32_t skip = 0;
    if (Error error = headerBytes(file, header).moveInto(skip))
      return error;
    if (skip < header.p_memsz)
      segments.push_back({header.p_paddr + skip, header.p_memsz - skip,
                          bytes->drop_front(std::min<size_t>(skip, bytes->size())).vec()});
  }
  if (segments.empty())
    return createStringError("it has no segment to load");
  return segments;
}

Error Program::parse() {
  StringRef contents = image->buffer->getBuffer();
  if (!contents.starts_with(ELF::ElfMagic))
    return createStringError("not an ELF file");
  auto [width, order] = object::getElfArchType(contents);
  if (width != ELF::ELFCLASS32 || order != ELF::ELFDATA2LSB)
    return createStringError("not a 32-bit little-endian program; build it for rv32imf");
  auto parsed = object::ELF32LEObjectFile::create(*image->buffer);
  if (!parsed)
    return parsed.takeError();
  image->object.emplace(std::move(*parsed));

  const auto &file = image->object->getELFFile();
  if (Error error = checkHeader(file.getHeader()))
    return error;
  entryAddress = file.getHeader().e_entry;
  if (Error error = readSegments(file).moveInto(loadable))
    return error;

  for (object::ELFSymbolRef symbol : image->object->symbols()) {
    StringRef symbolName;
    uint64_t address = 0;
    uint32_t flags = 0;
    if (Error error = symbol.getName().moveInto(symbolName))
      return error;
    if (Error error = symbol.getAddress().moveInto(address))
      return error;
    if (Error error = symbol.getFlags().moveInto(flags))
      return error;
    // Global symbols come last in the table, so they win over local ones of the same name.
    if (!(flags & object::SymbolRef::SF_Undefined))
      symbols[symbolName] = {uint32_t(address), uint32_t(symbol.getSize())};
  }
  if (!symbols.contains("tohost"))
    return createStringError("it has no symbol `tohost`; define one and store 1 there to end");
  if (tohost() % 4 != 0)
    return createStringError("the address of `tohost` is not a multiple of 4");
  return Error::success();
}

std::optional<Program::Symbol> Program::symbol(StringRef symbolName) const {
  auto found = symbols.find(symbolName);
  if (found == symbols.end())
    return std::nullopt;
  return found->second;
}

std::optional<std::string> Program::sourceLine(uint32_t address) const {
  // A damaged line table only costs the report its line.
  if (!image->dwarf)
    image->dwarf =
        DWARFContext::create(*image->object, DWARFContext::ProcessDebugRelocations::Ignore, nullptr,
                             "", consumeError, consumeError);
  auto line = image->dwarf->getLineInfoForAddress(
      {address, object::SectionedAddress::UndefSection},
      DILineInfoSpecifier(DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath));
  if (!line || line->Line == 0)
    return std::nullopt;
  return formatv("{0}:{1}:{2}", line->FileName, line->Line, line->Column).str();
}

std::string Program::functionAt(uint32_t address) const {
  std::tuple<bool, uint32_t, StringRef> best;
  for (const auto &[label, place] : symbols)
    if (place.address <= address && !label.empty() && !label.starts_with("$") &&
        !label.starts_with(".L"))
      best = std::max(best, {address - place.address < place.bytes, place.address, label});
  return std::get<StringRef>(best).str();
}

Error Program::loadInto(Device &device, const Target &target) const {
  auto fits = [&](uint32_t address, uint32_t bytes) {
    return target.code.contains(address, bytes) || target.scratchpad.contains(address, bytes) ||
           target.dram.contains(address, bytes);
  };
  auto outside = [&](const Twine &what, uint32_t address) {
    return refuse(formatv("{0} at {1:x8} is outside the memories of target '{2}': code {3:x8} "
                          "({4} bytes), scratchpad {5:x8} ({6} bytes), DRAM {7:x8} ({8} bytes)",
                          what.str(), address, target.name, target.code.base, target.code.bytes,
                          target.scratchpad.base, target.scratchpad.bytes, target.dram.base,
                          target.dram.bytes));
  };
  for (const Segment &segment : loadable)
    if (!fits(segment.address, segment.memoryBytes))
      return outside("the segment of " + Twine(segment.memoryBytes) + " bytes", segment.address);
  if (!fits(entry(), 4))
    return outside("the entry point", entry());
  if (!fits(tohost(), 4))
    return outside("`tohost`", tohost());

  for (const Segment &segment : loadable) {
    std::vector<uint8_t> bytes = segment.bytes;
    bytes.resize(segment.memoryBytes);
    if (Error error = device.write(segment.address, bytes))
      return error;
  }
  return Error::success();
}

} // namespace sluice::sim
