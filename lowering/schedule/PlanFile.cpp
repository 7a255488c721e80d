#include "lowering/schedule/PlanFile.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace sluice {
namespace {

constexpr int64_t formatVersion = 1;
/// The parser recurses, so absurd nesting is refused before it starts.
constexpr int deepestNesting = 256;

bool holdsRecords(Attribute attribute) {
  auto list = dyn_cast<ArrayAttr>(attribute);
  return list && !list.empty() && isa<DictionaryAttr>(list[0]);
}

/// A record with no list of records in it takes one line.
void print(llvm::raw_ostream &out, Attribute attribute, unsigned indent) {
  auto printAll = [&](const auto &items, bool isTall, StringRef brackets, auto printItem) {
    out << brackets.front();
    llvm::ListSeparator comma(isTall ? "," : ", ");
    for (auto item : items) {
      out << comma;
      if (isTall)
        (out << '\n').indent(indent + 2);
      printItem(item, indent + (isTall ? 2 : 0));
    }
    if (isTall)
      (out << '\n').indent(indent);
    out << brackets.back();
  };
  if (auto number = dyn_cast<IntegerAttr>(attribute)) {
    out << number.getValue();
  } else if (auto list = dyn_cast<ArrayAttr>(attribute)) {
    printAll(list, holdsRecords(list), "[]",
             [&](Attribute item, unsigned inner) { print(out, item, inner); });
  } else if (auto record = dyn_cast<DictionaryAttr>(attribute)) {
    // What a step or nest is comes before what it contains.
    constexpr StringLiteral order[] = {"unflatten", "limits",    "parameter",  "rewrites",
                                       "kind",      "statement", "statements", "loop",
                                       "tiles",     "buffers",   "loops",      "array"};
    SmallVector<NamedAttribute> fields(record.getValue());
    llvm::stable_sort(fields, [&](NamedAttribute left, NamedAttribute right) {
      return llvm::find(order, left.getName().strref()) <
             llvm::find(order, right.getName().strref());
    });
    bool isTall = llvm::any_of(fields, [](auto field) { return holdsRecords(field.getValue()); });
    printAll(fields, isTall, "{}", [&](NamedAttribute field, unsigned inner) {
      out << field.getName().strref();
      if (!isa<UnitAttr>(field.getValue()))
        print(out << " = ", field.getValue(), inner);
    });
  } else {
    out << attribute;
  }
}

bool isTooDeep(StringRef text) {
  int depth = 0;
  return llvm::any_of(text, [&](char letter) {
    depth += StringRef("[{(<").contains(letter) - (depth && StringRef("]})>").contains(letter));
    return depth > deepestNesting;
  });
}

} // namespace

std::string writePlanFile(ArrayRef<DictionaryAttr> plans) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "{format = " << formatVersion << ", regions = [";
  llvm::interleaveComma(plans, out, [&](DictionaryAttr plan) { print(out, plan, 0); });
  out << "]}\n";
  return text;
}

FailureOr<SmallVector<DictionaryAttr>> readPlanFile(StringRef path, size_t regions,
                                                    MLIRContext *context) {
  auto refuse = [&](unsigned line = 1, unsigned column = 1) {
    return emitError(FileLineColLoc::get(context, path, line, column));
  };
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return refuse() << "cannot read the plan: " << file.getError().message();
  StringRef text = (*file)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  if (isTooDeep(text))
    return refuse() << "the plan nests deeper than " << deepestNesting << " brackets";

  // The parser names its buffer after the text, so its errors are given again with the path.
  std::optional<std::pair<FileLineColLoc, std::string>> mistake;
  Attribute parsed;
  {
    ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
      if (!mistake)
        mistake.emplace(dyn_cast<FileLineColLoc>(diagnostic.getLocation()), diagnostic.str());
    });
    parsed = parseAttribute(text.rtrim(), context);
  }
  if (mistake)
    return (mistake->first ? refuse(mistake->first.getLine(), mistake->first.getColumn())
                           : refuse())
           << mistake->second;

  auto top = dyn_cast_if_present<DictionaryAttr>(parsed);
  auto format = top ? top.getAs<IntegerAttr>("format") : nullptr;
  auto list = top ? top.getAs<ArrayAttr>("regions") : nullptr;
  if (!format || format.getValue() != formatVersion || !list ||
      !llvm::all_of(list, llvm::IsaPred<DictionaryAttr>))
    return refuse() << "expected {format = " << formatVersion << ", regions = [{...}]}";
  if (list.size() != regions)
    return refuse() << "the plan has " << list.size() << " regions, and the kernel " << regions;
  return llvm::to_vector(list.getAsRange<DictionaryAttr>());
}

} // namespace sluice
