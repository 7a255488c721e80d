#include "target/CHeader.h"

#include "target/CodeGen.h"
#include "target/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace sluice {
namespace {

/// Of C23 and C++23: firmware in either includes the header.
constexpr StringLiteral keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t "
    "char32_t char8_t class co_await co_return co_yield compl concept const const_cast consteval "
    "constexpr constinit continue decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if inline int long main mutable namespace "
    "new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true try typedef typeid typename "
    "typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq";

/// The names that C reserves for <stdint.h>.
constexpr StringLiteral integerNames =
    "^(u?int.*_t|(U?INT.*|PTRDIFF|SIZE|SIG_ATOMIC|WCHAR|WINT)_(MIN|MAX|WIDTH|C))$";

/// An `index` is 32 bits as a scalar, and 64 in an array.
std::string typeName(ScalarType type, bool isElement) {
  if (type.kind == ScalarType::Kind::Float && type.bits >= 32)
    return type.bits == 32 ? "float" : "double";
  if (type.kind == ScalarType::Kind::Index && !isElement)
    return "int32_t";
  return formatv("{0}int{1}_t", type.isSignedInC() ? "" : "u", 8 * type.bytes());
}

void appendParameter(SmallVectorImpl<std::string> &list, const Parameter &parameter,
                     size_t position) {
  std::string name = "arg" + std::to_string(position);
  if (!parameter.isArray)
    return list.push_back(
        typeName(parameter.type, false) + " " + name +
        (parameter.limit ? formatv(" /* from -{0} to {0} */", *parameter.limit).str() : ""));
  std::string shape;
  for (int64_t size : parameter.sizes)
    shape += size == Parameter::dynamic ? "[?]" : "[" + std::to_string(size) + "]";
  if (parameter.sameAs)
    shape = "the same as arg" + std::to_string(*parameter.sameAs);
  list.push_back(formatv("{0}{1} *{2} /* {3} */", parameter.isWritten ? "" : "const ",
                         typeName(parameter.type, true), name,
                         shape.empty() ? "one element" : shape));
  auto appendDynamic = [&](ArrayRef<int64_t> entries, StringRef what) {
    for (auto [d, entry] : enumerate(entries))
      if (entry == Parameter::dynamic)
        list.push_back(formatv("int32_t {0}_{1}{2}", name, what, d));
  };
  appendDynamic(parameter.sizes, "size");
  if (parameter.offset == Parameter::dynamic)
    list.push_back("int32_t " + name + "_offset");
  appendDynamic(parameter.strides, "stride");
}

std::string parameterList(const Signature &signature, bool withResults) {
  SmallVector<std::string> list;
  for (auto [position, parameter] : enumerate(signature.parameters))
    appendParameter(list, parameter, position);
  if (withResults)
    for (auto [position, result] : enumerate(signature.results))
      list.push_back(formatv("{0} *result{1}", typeName(result, false), position));
  return list.empty() ? "(void)" : "(\n    " + join(list, ",\n    ") + ")";
}

void writeStatusCodes(raw_ostream &out) {
  out << "#ifndef SLUICE_OK\n#define SLUICE_OK 0\n";
  for (auto [name, failure] : {std::pair("WORKSPACE_FULL", KernelFailure::WorkspaceFull),
                               {"ASSERTION_FAILED", KernelFailure::AssertionFailed},
                               {"ARRAYS_OVERLAP", KernelFailure::ArraysOverlap},
                               {"BUFFERS_FULL", KernelFailure::BuffersFull},
                               {"ARGUMENT_TOO_LARGE", KernelFailure::ArgumentTooLarge},
                               {"ARRAYS_DIFFER", KernelFailure::ArraysDiffer}}) {
    auto code = static_cast<uint32_t>(failure);
    out << formatv("#define SLUICE_{0} {1} /* {2} */\n", name, code, describeFailure(code));
  }
  out << "#endif\n\n";
}

void writeMemoryMap(raw_ostream &out, const Target &target) {
  out << "#ifndef SLUICE_CODE_BASE\n";
  for (auto [name, region] : {std::pair<const char *, MemoryRegion>("CODE", target.code),
                              {"SCRATCHPAD", target.scratchpad},
                              {"DRAM", target.dram}})
    out << formatv("#define SLUICE_{0}_BASE {1:x}\n#define SLUICE_{0}_BYTES {2}\n", name,
                   region.base, region.bytes);
  out << "#endif\n\n";
}

void writeDmaFunctions(raw_ostream &out, const Target &target) {
  out << "/* The firmware defines these. Lengths and strides are in bytes, and none is empty. */\n";
  std::string parameters = "uint32_t tag, void *to, const void *from, uint32_t row_bytes";
  for (uint32_t rank = 1; rank <= target.dma.rank; ++rank) {
    out << formatv("void {0}{1}d({2});\n", symbols::dmaStart, rank, parameters);
    parameters +=
        formatv(",\n    uint32_t count{0}, int32_t to_stride{0}, int32_t from_stride{0}", rank);
  }
  out << "void " << symbols::dmaWait << "(uint32_t tag);\n\n";
}

} // namespace

Error checkCName(StringRef name) {
  LibFunc unused{};
  if (name.empty() || !isAlpha(name.front()) ||
      !all_of(name, [](char c) { return isAlnum(c) || c == '_'; }) ||
      is_contained(split(keywords, ' '), name))
    return createStringError("C cannot call a function with this name; rename it");
  if (name.starts_with("sluice_") || Regex(integerNames).match(name) ||
      TargetLibraryInfoImpl(Triple("riscv32-unknown-elf")).getLibFunc(name, unused))
    return createStringError(
        "this name belongs to the C library or to Sluice; rename the function");
  return Error::success();
}

std::string writeCHeader(const Signature &signature, const KernelNeeds &needs,
                         const Target &target) {
  std::string text, prefix = "#define " + StringRef(signature.name).upper();
  raw_string_ostream out(text);
  out << "/* The kernel `" << signature.name << "`. Written by Sluice. */\n"
      << "#pragma once\n\n"
      << prefix << "_ISA \"" << target.core.isa << "\"\n"
      << prefix << "_ABI \"" << abiOf(target) << "\"\n"
      << prefix << "_VECTOR_REGISTER_BITS " << target.vector.registerBits << " /* exactly */\n"
      << prefix << "_BUFFER_BYTES " << needs.bufferBytes << " /* of scratchpad, at "
      << symbols::buffers << " */\n"
      << prefix << "_STACK_BYTES " << needs.stackBytes << "\n"
      << prefix << "_TAGS " << needs.tags << " /* from tag 0 up */\n"
      << prefix << "_WORKSPACE_BYTES " << needs.workspaceBytes << " /* of DRAM, at "
      << symbols::workspace
      << (needs.growsWorkspace ? ", plus the temporaries of dynamic size" : "") << " */\n\n";
  writeMemoryMap(out, target);
  writeStatusCodes(out);
  out << "/* A linker script can include this file and use the numbers above. */\n"
      << "#ifndef __ASSEMBLER__\n#include <stdint.h>\n\n#ifdef __cplusplus\nextern \"C\" "
         "{\n#endif\n\n";
  if (target.dma.binding == Target::Dma::Binding::Call)
    writeDmaFunctions(out, target);

  bool returnsOne = signature.results.size() == 1;
  out << "/* Returns SLUICE_OK or one of the errors above. */\n"
      << "int " << signature.name << parameterList(signature, true) << ";\n\n"
      << "/* The same kernel with nothing checked and no error reported. */\n"
      << (returnsOne ? typeName(signature.results[0], false) : "void") << " " << signature.name
      << symbols::uncheckedSuffix << parameterList(signature, !returnsOne) << ";\n\n"
      << "#ifdef __cplusplus\n}\n#endif\n#endif\n";
  return text;
}

} // namespace sluice
