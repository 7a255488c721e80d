#include "source/Source.h"

#include "dialects/Dialect.h"
#include "source/Limits.h"
#include "source/Tensors.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace sluice {
namespace {

/// What to tell the user when the parser's message, or the line that it rejects, matches.
struct Advice {
  StringLiteral pattern, text;
};

constexpr Advice adviceTable[] = {
    {"^ *(#include|#define|import |def |(static |extern )?(void|int|float|double) )",
     "this is not MLIR; translate it first, with Polygeist for C or a framework's exporter"},
    {"^(; ModuleID|source_filename|target (datalayout|triple)|define )",
     "this is LLVM IR; give the MLIR from before it was lowered"},
    {"polygeist\\.", "Polygeist's own ops are not accepted; pass whole arrays rather than "
                     "pointers, and run cgeist with -O2 -raise-scf-to-affine"},
    {"(stablehlo|mhlo|chlo|torch|onnx|tfl?|tf_executor|krnl)\\.",
     "this dialect belongs to another project; convert to TOSA 1.0 or linalg with its tools"},
    {"tosa\\.", "only TOSA 1.0 is accepted, where zero points, shifts and shapes are operands and "
                "constants have `values`; export an older model again"},
    {"(custom op '(builtin\\.)?func'|\"(builtin\\.)?func\"|\"std\\.| std\\.)",
     "this is obsolete syntax; write func.func, and arith or memref ops for those of std"},
    {"custom op '(constant|(add|sub|mul|cmp)[if]|divf|select|index_cast|[su]itofp)'",
     "this is obsolete syntax; the op is now in the arith dialect, as in arith.addf"},
    {"custom op '(alloca?|dealloc|load|store|dim|subview|dma_start|dma_wait)'",
     "this is obsolete syntax; the op is now in the memref dialect, as in memref.alloc"},
    {"linalg\\.init_tensor", "this is obsolete syntax; write tensor.empty"},
    {"linalg\\.(indexed_generic|elemwise_)", "this is obsolete syntax; write linalg.generic"},
    {"tensor\\.(un)?pack", "this is obsolete syntax; write linalg.pack or linalg.unpack"},
    {"bufferization\\.to_memref", "this is obsolete syntax; write bufferization.to_buffer"},
    {"vector\\.(splat|extractelement|insertelement)",
     "this is obsolete syntax; write vector.broadcast, vector.extract or vector.insert"},
    {"expected 'output_shape'", "this is obsolete syntax; add output_shape [...] with the sizes"},
    {"offset: *[?0-9]+, *strides:", "this is obsolete syntax; write strided<[...], offset: ...>"},
    {"(Dialect `.*' not found|unregistered dialect)",
     "lower this dialect to affine, scf, linalg or TOSA with the tools of its own project"},
};

class SourceText {
public:
  SourceText(StringRef path, std::string text, MLIRContext &context)
      : path(path), text(std::move(text)), context(context) {}

  /// Makes the text what the parser expects, and refuses what would overflow the parser's stack.
  LogicalResult prepare() {
    ArrayRef<char> bytes(text.data(), text.size());
    if (std::string utf8;
        llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, utf8))
      text = std::move(utf8);
    if (StringRef(text).starts_with("\xEF\xBB\xBF"))
      text.replace(0, 3, "   ");
    if (text.find('\0') != std::string::npos)
      return emitError(locate(0), "this is a binary file, not MLIR; convert a model to TOSA 1.0 "
                                  "or linalg with its framework's exporter");
    blankDataLayouts();
    return scanNesting();
  }

  OwningOpRef<ModuleOp> parse() {
    std::vector<Diagnostic> diagnostics;
    OwningOpRef<ModuleOp> module;
    {
      ScopedDiagnosticHandler collect(
          &context, [&](Diagnostic &diagnostic) { diagnostics.push_back(std::move(diagnostic)); });
      module = parseSourceString<ModuleOp>(text, ParserConfig(&context), path);
    }
    if (!module && !diagnostics.empty())
      advise(diagnostics.front());
    for (Diagnostic &diagnostic : diagnostics)
      context.getDiagEngine().emit(std::move(diagnostic));
    if (module && module->getBody()->empty()) {
      emitError(locate(0), "the file is empty; it needs a func.func to compile");
      return {};
    }
    // The module that the parser puts around a bare function is at line 0.
    if (module)
      module.get()->setLoc(locate(0));
    return module;
  }

private:
  FileLineColLoc locate(size_t offset) const {
    StringRef before = StringRef(text).take_front(offset);
    return FileLineColLoc::get(&context, path, before.count('\n') + 1, offset - before.rfind('\n'));
  }

  /// Polygeist describes its host in a form that no longer parses. Lines and columns are kept.
  void blankDataLayouts() {
    constexpr StringLiteral opening = "dlti.dl_spec = #dlti.dl_spec<", harmless = "host.layout";
    for (size_t start = 0; (start = text.find(opening, start)) != std::string::npos; ++start) {
      size_t end = start + opening.size();
      for (int depth = 1; end < text.size() && depth > 0; ++end)
        depth += (text[end] == '<') - (text[end] == '>');
      std::replace_if(&text[start], &text[end], [](char c) { return c != '\n'; }, ' ');
      text.replace(start, harmless.size(), harmless);
    }
  }

  /// Where the string or comment that starts at `at` ends.
  size_t skipQuoted(size_t at) const {
    if (text[at] == '/')
      return std::min(text.find('\n', at), text.size());
    for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
      at += text[at] == '\\';
    return at;
  }

  LogicalResult scanNesting() {
    size_t operators = 0;
    for (size_t at = 0; at < text.size(); ++at) {
      StringRef rest = StringRef(text).drop_front(at);
      char c = rest.front();
      bool angleIsOpen = !unclosed.empty() && text[unclosed.back()] == '<';
      if (c == '"' || rest.starts_with("//")) {
        at = skipQuoted(at);
      } else if (rest.starts_with("->") || rest.starts_with("<=") ||
                 (rest.starts_with(">=") && !angleIsOpen)) {
        ++at;
      } else if (StringRef("([{<").contains(c)) {
        unclosed.push_back(at);
      } else if (!unclosed.empty() && (StringRef(")]}").contains(c) || (c == '>' && angleIsOpen))) {
        unclosed.pop_back();
      } else if (StringRef(",=:").contains(c)) {
        operators = 0;
      } else if (StringRef("+-*").contains(c) || rest.starts_with("mod") ||
                 rest.starts_with("div")) {
        ++operators;
      }
      if (unclosed.size() > limits::bracketDepth)
        return emitError(locate(at)) << "brackets nest more than " << limits::bracketDepth
                                     << " deep; flatten the program";
      if (operators > limits::operatorsInExpression)
        return emitError(locate(at)) << "this expression has more than "
                                     << limits::operatorsInExpression << " operators; simplify it";
    }
    return success();
  }

  void advise(Diagnostic &error) const {
    auto place = error.getLocation()->findInstanceOf<FileLineColLoc>();
    if (!place)
      return;
    StringRef line, rest = text;
    for (unsigned number = 0; number < place.getLine(); ++number)
      std::tie(line, rest) = rest.split('\n');

    if (!unclosed.empty() && rest.trim().empty()) {
      error << "; the file seems to be cut off";
      error.attachNote(Location(locate(unclosed.back()))) << "this bracket is never closed";
      return;
    }
    std::string evidence = (line.split("//").first.take_front(400) + " " + error.str()).str();
    for (const Advice &advice : adviceTable)
      if (llvm::Regex(advice.pattern).match(evidence)) {
        error << "; " << advice.text;
        return;
      }
  }

  StringRef path;
  std::string text;
  MLIRContext &context;
  SmallVector<size_t> unclosed; ///< The offsets of the brackets that are open.
};

/// Drops what describes the machine that the file was made on, and wrappers around the module.
void unwrap(ModuleOp module) {
  Block &body = *module.getBody();
  while (llvm::hasSingleElement(body) && isa<ModuleOp>(body.front())) {
    auto inner = cast<ModuleOp>(body.front());
    body.getOperations().splice(body.end(), inner.getBody()->getOperations());
    inner.erase();
  }
  module->setDiscardableAttrs(DictionaryAttr::get(module.getContext()));
}

} // namespace

OwningOpRef<ModuleOp> parseSource(StringRef path, MLIRContext &context) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registry.insert<SluiceDialect>();
  context.appendDialectRegistry(registry);

  Location start = FileLineColLoc::get(&context, path, 1, 1);
  if (uint64_t bytes = 0; !llvm::sys::fs::file_size(path, bytes) && bytes > limits::fileBytes) {
    emitError(start) << "the file has " << bytes << " bytes; the limit is " << limits::fileBytes;
    return {};
  }
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file) {
    emitError(start) << "cannot read the file: " << file.getError().message();
    return {};
  }

  SourceText source(path, (*file)->getBuffer().str(), context);
  if (!isBytecode(**file) && failed(source.prepare()))
    return {};
  OwningOpRef<ModuleOp> module = source.parse();
  if (module)
    unwrap(*module);
  return module;
}

LogicalResult lowerTensorsToMemrefs(ModuleOp module) {
  return success(!hasTensors(module) ||
                 (succeeded(lowerToLinalg(module)) && succeeded(bufferize(module))));
}

func::FuncOp findEntry(ModuleOp module, StringRef entry) {
  SmallVector<func::FuncOp> defined, candidates;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    defined.push_back(function);
    if (entry.empty() ? function.isPublic() : function.getName() == entry)
      candidates.push_back(function);
  }
  if (candidates.size() == 1)
    return candidates.front();

  InFlightDiagnostic error = emitError(module.getLoc());
  if (defined.empty()) {
    error << "there is no function to compile; the file needs a func.func with a body";
    return {};
  }
  if (!entry.empty())
    error << "there is no function named '" << entry << "'";
  else
    error << (candidates.empty() ? "no function is public" : "several functions are public");
  error << "; choose one with --entry: ";
  llvm::interleaveComma(candidates.empty() ? defined : candidates, error,
                        [&](func::FuncOp function) { error << function.getName(); });
  return {};
}

} // namespace sluice
