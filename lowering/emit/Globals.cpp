#include "lowering/emit/Globals.h"

#include "dialects/Dialect.h"
#include "lowering/emit/Translate.h"
#include "target/Symbols.h"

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

/// Each element in a whole power of two of bytes, the lowest first.
static std::string bytesOf(DenseElementsAttr elements) {
  int64_t elementBytes = storageBytes(elements.getElementType());
  std::string bytes;
  auto append = [&](const APInt &bits) {
    APInt whole = bits.zext(8 * elementBytes);
    for (int64_t byte = 0; byte < elementBytes; ++byte)
      bytes.push_back(static_cast<char>(whole.extractBitsAsZExtValue(8, 8 * byte)));
  };
  if (isa<FloatType>(elements.getElementType()))
    for (const APFloat &value : elements.getValues<APFloat>())
      append(value.bitcastToAPInt());
  else
    llvm::for_each(elements.getValues<APInt>(), append);
  return bytes;
}

std::string defineGlobal(Emitter &e, Operation *getGlobal) {
  auto name = cast<FlatSymbolRefAttr>(*getGlobal->getInherentAttr("name"));
  // The prefix keeps a user's name apart from those of the C library.
  std::string symbol = ("global." + name.getValue()).str();
  Operation *global = SymbolTable::lookupNearestSymbolFrom(getGlobal, name);
  auto shared = global->getAttrOfType<StringAttr>(sharedAttrName);
  if (shared)
    symbol += "." + shared.str();
  if (e.module.getNamedGlobal(symbol))
    return symbol;

  int64_t size = spanBytes(cast<MemRefType>(getGlobal->getResult(0).getType()));
  auto initial = global->getAttrOfType<DenseElementsAttr>("initial_value");
  llvm::Constant *data =
      initial ? llvm::ConstantDataArray::getRaw(bytesOf(initial), size, e.ir.getInt8Ty())
              : llvm::Constant::getNullValue(llvm::ArrayType::get(e.ir.getInt8Ty(), size));
  bool isConstant = global->hasAttr("constant");
  llvm::GlobalVariable *variable = e.module.getOrInsertGlobal(symbol, data->getType());
  variable->setLinkage(shared ? llvm::GlobalValue::WeakODRLinkage
                              : llvm::GlobalValue::InternalLinkage);
  variable->setDSOLocal(true);
  if (shared)
    variable->setComdat(e.module.getOrInsertComdat(symbol));
  variable->setInitializer(data);
  variable->setConstant(isConstant);
  variable->setAlignment(llvm::Align(64));
  StringRef section = isConstant ? ".rodata" : data->isNullValue() ? ".bss" : ".data";
  variable->setSection((section + symbols::dramSection).str());
  return symbol;
}

} // namespace sluice::emit
