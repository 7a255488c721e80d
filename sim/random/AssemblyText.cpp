#include "sim/random/AssemblyText.h"

#include "llvm-c/Target.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace sluice::random {
namespace {

const llvm::Target &findRiscv(const Triple &triple) {
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmParser();
  std::string error;
  return *TargetRegistry::lookupTarget(triple, error);
}

struct Machine {
  Triple triple{"riscv32"};
  const llvm::Target &target = findRiscv(triple);
  MCTargetOptions options;
  std::unique_ptr<MCRegisterInfo> registers{target.createMCRegInfo(triple)};
  std::unique_ptr<MCAsmInfo> syntax{target.createMCAsmInfo(*registers, triple, options)};
  std::unique_ptr<MCInstrInfo> instructions{target.createMCInstrInfo()};
  std::unique_ptr<MCSubtargetInfo> features{
      target.createMCSubtargetInfo(triple, "", "+m,+f,+zifencei,+zve32f")};

  SmallString<0> objectOf(StringRef assembly) const {
    SourceMgr source;
    source.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(assembly), {});
    MCContext context(triple, syntax.get(), registers.get(), features.get(), &source, &options);
    std::unique_ptr<MCObjectFileInfo> sections(target.createMCObjectFileInfo(context, false));
    context.setObjectFileInfo(sections.get());
    SmallString<0> object;
    raw_svector_ostream out(object);
    std::unique_ptr<MCAsmBackend> backend(
        target.createMCAsmBackend(*features, *registers, options));
    std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(out);
    std::unique_ptr<MCStreamer> streamer(target.createMCObjectStreamer(
        triple, context, std::move(backend), std::move(writer),
        std::unique_ptr<MCCodeEmitter>(target.createMCCodeEmitter(*instructions, context)),
        *features));
    std::unique_ptr<MCAsmParser> parser(createMCAsmParser(source, context, *streamer, *syntax));
    std::unique_ptr<MCTargetAsmParser> riscv(
        target.createMCAsmParser(*features, *parser, *instructions, options));
    parser->setTargetParser(*riscv);
    if (parser->Run(/*NoInitialTextSection=*/false))
      reportFatalInternalError("cannot assemble:\n" + assembly);
    return object;
  }
};

} // namespace

std::vector<uint32_t> assemble(StringRef assembly) {
  static const Machine machine;
  SmallString<0> object = machine.objectOf(assembly);
  auto file = cantFail(object::ObjectFile::createObjectFile(MemoryBufferRef(object, "")));
  auto sections = file->sections();
  StringRef bytes =
      cantFail(find_if(sections, [](auto section) { return section.isText(); })->getContents());
  std::vector<uint32_t> words;
  for (size_t at = 0; at + 4 <= bytes.size(); at += 4)
    words.push_back(support::endian::read32le(bytes.data() + at));
  return words;
}

} // namespace sluice::random
