#include "lowering/emit/Globals.h"

#include "dialects/Dialect.h"
#include "lowering/emit/Translate.h"
#include "target/Symbols.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/SymbolTable.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace sluice::emit {

/// What sets a shared global apart from one of the same name in another source file.
constexpr llvm::StringLiteral sharedAttrName = "sluice.shared";

void markSharedGlobals(ModuleOp source) {
  SymbolTable symbols(source);
  auto isGlobal = [](Operation &op) { return op.getName().getStringRef() == "memref.global"; };
  llvm::MapVector<Operation *, SmallVector<StringRef>> users;
  for (auto function : source.getOps<SymbolOpInterface>()) {
    if (!function.isPublic() || isGlobal(*function))
      continue;
    llvm::SmallSetVector<Operation *, 8> reached;
    reached.insert(function);
    for (size_t next = 0; next < reached.size(); ++next)
      if (auto uses = SymbolTable::getSymbolUses(reached[next]))
        for (const SymbolTable::SymbolUse &use : *uses)
          if (Operation *used = symbols.lookup(use.getSymbolRef().getRootReference()))
            reached.insert(used);
    for (Operation *op : reached)
      if (isGlobal(*op) && !op->hasAttr("constant"))
        users[op].push_back(function.getName());
  }
  // A program has one function of each name, so the names stand for their file.
  for (auto &[global, names] : users) {
    if (names.size() < 2)
      continue;
    llvm::sort(names);
    std::string identity;
    llvm::raw_string_ostream(identity) << llvm::join(names, " ") << global->getAttr("type");
    global->setAttr(sharedAttrName, StringAttr::get(source.getContext(),
                                                    llvm::utohexstr(llvm::xxh3_64bits(identity))));
  }
}

/// Nothing where the attribute does not hold every element.
static std::optional<std::string> bytesOf(Attribute initial, MemRefType type) {
  int64_t elementBytes = storageBytes(type.getElementType());
  size_t total = type.getNumElements() * elementBytes;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(initial)) {
    ArrayRef<char> data = resource.getData();
    return data.size() == total ? std::optional(std::string(data.data(), total)) : std::nullopt;
  }
  auto elements = dyn_cast<ElementsAttr>(initial);
  if (!elements)
    return std::nullopt;
  std::string bytes;
  auto append = [&](const APInt &bits) {
    APInt whole = bits.zext(8 * elementBytes);
    for (int64_t byte = 0; byte < elementBytes; ++byte)
      bytes.push_back(static_cast<char>(whole.extractBitsAsZExtValue(8, 8 * byte)));
  };
  if (auto integers = elements.tryGetValues<APInt>())
    llvm::for_each(*integers, append);
  else if (auto floats = elements.tryGetValues<APFloat>())
    llvm::for_each(*floats, [&](const APFloat &value) { append(value.bitcastToAPInt()); });
  return bytes.size() == total ? std::optional(bytes) : std::nullopt;
}

std::optional<std::string> defineGlobal(Emitter &e, Operation *getGlobal) {
  auto name = cast<FlatSymbolRefAttr>(*getGlobal->getInherentAttr("name"));
  // The prefix keeps a user's name apart from those of the C library.
  std::string symbol = ("global." + name.getValue()).str();
  Operation *global = SymbolTable::lookupNearestSymbolFrom(getGlobal, name);
  auto shared = global->getAttrOfType<StringAttr>(sharedAttrName);
  if (shared)
    symbol += "." + shared.str();
  if (e.module.getNamedGlobal(symbol))
    return symbol;

  auto type = cast<MemRefType>(getGlobal->getResult(0).getType());
  Attribute initial = global->getAttr("initial_value");
  bool isInDram = memorySpaceOf(type) == MemorySpace::Dram;
  int64_t size = spanBytes(type), room = isInDram ? e.target.dram.bytes : e.target.scratchpad.bytes;
  if (!initial)
    e.refuse(global) << "global " << name
                     << " is only declared; give it a value or `uninitialized`";
  else if (!type.getLayout().isIdentity() || memorySpaceOf(type) == MemorySpace::Tags)
    e.refuse(global) << "global " << name << " must be a dense array in DRAM or the scratchpad";
  else if (size > room)
    e.refuse(global) << "global " << name << " takes " << size << " bytes of a memory of " << room;
  if (e.hasRefused())
    return std::nullopt;

  llvm::Constant *data = llvm::Constant::getNullValue(llvm::ArrayType::get(e.ir.getInt8Ty(), size));
  if (!isa<UnitAttr>(initial)) {
    std::optional<std::string> bytes = bytesOf(initial, type);
    if (!bytes) {
      e.refuse(global) << "the data of global " << name << " is missing or of the wrong size";
      return std::nullopt;
    }
    data = llvm::ConstantDataArray::getRaw(*bytes, size, e.ir.getInt8Ty());
  }
  bool isConstant = global->hasAttr("constant");
  llvm::GlobalVariable *variable = e.module.getOrInsertGlobal(symbol, data->getType());
  variable->setLinkage(shared ? llvm::GlobalValue::WeakODRLinkage
                              : llvm::GlobalValue::InternalLinkage);
  variable->setDSOLocal(true);
  if (shared)
    variable->setComdat(e.module.getOrInsertComdat(symbol));
  variable->setInitializer(data);
  variable->setConstant(isConstant);
  variable->setAlignment(llvm::Align(isInDram ? 64 : 8));
  StringRef section = isConstant ? ".rodata" : data->isNullValue() ? ".bss" : ".data";
  if (isInDram)
    variable->setSection((section + symbols::dramSection).str());
  return symbol;
}

} // namespace sluice::emit
