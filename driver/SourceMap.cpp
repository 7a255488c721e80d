#include "driver/SourceMap.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace sluice::driver {
namespace {

/// A loop, or an operation on whole arrays that becomes one.
bool isNest(Operation *op) {
  if (isa<LoopLikeOpInterface>(op) || op->getName().getStringRef() == "memref.copy")
    return true;
  if (op->getNumResults() == 0)
    return op->getName().getDialectNamespace() == "linalg" && op->getNumRegions() > 0;
  return op->getNumOperands() > 0 && llvm::all_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
}

} // namespace

profile::CodeMap mapLoopNests(const Kernel &kernel, const sim::Program &program) {
  std::vector<profile::Nest> nests{{.name = "@" + kernel.entry}};
  DenseMap<Operation *, unsigned> nestOfOp;
  // The line table has one file name for all, so a place is its line and column.
  llvm::StringMap<unsigned> nestOfPlace;
  kernel.source()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    unsigned nest = nestOfOp.lookup(op->getParentOp());
    auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
    if (isNest(op)) {
      nests.push_back({op->getName().getStringRef().str(), place ? place.getLine() : 0, nest});
      nest = nests.size() - 1;
    }
    nestOfOp[op] = nest;
    // A constant is made wherever it is used. A front end may give a whole nest one place.
    if (place && !op->hasTrait<OpTrait::ConstantLike>()) {
      unsigned &owner =
          nestOfPlace[(Twine(place.getLine()) + ":" + Twine(place.getColumn())).str()];
      if (owner == 0 || nests[nest].parent == owner)
        owner = nest;
    }
  });

  auto find = [&program, places = std::move(nestOfPlace)](uint32_t pc,
                                                          auto &) -> std::optional<unsigned> {
    std::string text = program.sourceLine(pc).value_or("");
    StringRef file = StringRef(text).rsplit(':').first.rsplit(':').first;
    auto found = places.find(StringRef(text).substr(file.size() + 1));
    return found == places.end() ? std::nullopt : std::optional(found->second);
  };
  return {std::move(nests), std::move(find)};
}

} // namespace sluice::driver
