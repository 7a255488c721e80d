#include "lowering/import/Steps.h"
#include "source/Limits.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace sluice::importing {
namespace {

LogicalResult structureBranches(func::FuncOp function) {
  SmallVector<Region *> branching;
  function.walk([&](Region *region) {
    if (!region->empty() && (!region->hasOneBlock() || region->front().getNumSuccessors()))
      branching.push_back(region);
  });
  for (Region *region : branching) {
    function.getContext()->getOrLoadDialect("ub");
    IRRewriter rewriter(function.getContext());
    (void)eraseUnreachableBlocks(rewriter, *region);
    ControlFlowToSCFTransformation transformation;
    DominanceInfo dominance;
    if (failed(transformCFGToSCF(*region, transformation, dominance)))
      return failure();
    if (!region->hasOneBlock())
      return emitError(region->getLoc(), "these branches end in different ways; make all return");
  }
  if (Operation *last = function.front().getTerminator(); !isa<func::ReturnOp>(last))
    return emitError(last->getLoc(), "a function must end in func.return");
  return success();
}

class Inliner {
public:
  explicit Inliner(ModuleOp module) : symbols(module) {}

  /// Callees are flattened before their callers, so each is worked on once.
  LogicalResult flatten(func::FuncOp function) {
    if (sizes.contains(function))
      return success();
    if (failed(checkSize(function)) || failed(structureBranches(function)))
      return failure();

    size_t size = 0;
    SmallVector<func::CallOp> calls;
    function.walk([&](Operation *op) {
      ++size;
      if (auto call = dyn_cast<func::CallOp>(op))
        calls.push_back(call);
    });
    active.push_back(function);
    for (func::CallOp call : calls) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (failed(checkCallee(call, callee)) || failed(flatten(callee)))
        return failure();
      size += sizes[callee];
      if (size > limits::operations)
        return emitError(call.getLoc())
               << "inlining this call takes the kernel past " << limits::operations
               << " operations; use loops or split the kernel";
      replaceByBody(call, callee);
    }
    active.pop_back();
    sizes[function] = size;
    return calls.empty() ? success() : checkSize(function);
  }

private:
  LogicalResult checkCallee(func::CallOp call, func::FuncOp callee) {
    auto refuse = [&] { return emitError(call.getLoc()) << "'" << call.getCallee() << "' "; };
    if (!callee || callee.isExternal())
      return refuse() << "has no body; define it in this file, or use an op of the math dialect";
    if (llvm::is_contained(active, callee))
      return refuse() << "is called recursively; write the recursion as a loop";
    if (active.size() > limits::callDepth)
      return refuse() << "is more than " << limits::callDepth << " calls deep; inline some of them";
    return success();
  }

  static void replaceByBody(func::CallOp call, func::FuncOp callee) {
    OpBuilder builder(call);
    IRMapping mapping;
    mapping.map(callee.getArguments(), call.getOperands());
    for (Operation &op : callee.front().without_terminator())
      builder.clone(op, mapping);
    for (auto [result, returned] :
         llvm::zip(call.getResults(), callee.front().getTerminator()->getOperands()))
      result.replaceAllUsesWith(mapping.lookup(returned));
    call.erase();
  }

  SymbolTable symbols;
  SmallVector<func::FuncOp> active;
  DenseMap<Operation *, size_t> sizes;
};

} // namespace

LogicalResult inlineCalls(func::FuncOp entry) {
  auto module = entry->getParentOfType<ModuleOp>();
  if (failed(Inliner(module).flatten(entry)))
    return failure();
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*module.getBody())))
    if (&op != entry && op.getName().getStringRef() != "memref.global")
      op.erase();
  entry.setPublic();
  entry->setDiscardableAttrs(DictionaryAttr::get(entry.getContext()));
  entry.removeArgAttrsAttr();
  entry.removeResAttrsAttr();
  return success();
}

} // namespace sluice::importing
