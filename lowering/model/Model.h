// The polyhedral view of one `sluice.region`: its statements, their domains and their accesses.
#pragma once

#include "lowering/model/IndexReader.h"

#include <string>

namespace sluice {

struct Array {
  enum class Home {
    Dram,
    InPlace,   ///< Already in the scratchpad: a buffer of the user's, or on the stack.
    Temporary, ///< Has no storage until the plan gives it some.
  };
  /// One step along a dimension of the array is `scale` steps along this one of the memref.
  struct Source {
    unsigned dimension;
    Linear scale;
  };
  mlir::Value memref;
  Home home = Home::Dram;
  std::string label;
  int64_t elementBytes = 0;
  /// Of a temporary: each iteration of this many outer loops has its own copy.
  unsigned privateDepth = 0;
  bool isScalar = false;                    ///< Such a copy is one element.
  std::vector<std::optional<Linear>> sizes; ///< Nothing for a private dimension.
  std::vector<Source> sources;
  std::vector<int> accesses;

  unsigned rank() const { return sizes.size(); }
  bool hasRunTimeRows() const { return !sources.empty() && !sources.front().scale.isConstant(); }
};

/// The values from `centre + slack.low` to `centre + slack.high`.
struct Neighbourhood {
  Linear centre;
  Range slack = {0, 0};

  bool isExact() const { return slack == Range{0, 0}; }
};

struct Access {
  mlir::Operation *op = nullptr;
  int statement = 0;
  int array = 0;
  bool isWrite = false;
  bool isCertain = false; ///< Happens each time its statement runs.
  bool isBlurred = false; ///< Subscripts were forgotten to keep its dependences few.
  /// Nothing stands for any place along that dimension.
  std::vector<std::optional<Quotient>> subscripts;
  /// Where some of the unknown subscripts stay. It may be shorter than `subscripts`.
  std::vector<std::optional<Neighbourhood>> neighbourhoods;

  /// The values of each subscript's numerator, where it has parameters that the domain bounds.
  std::map<unsigned, Range> spans;

  const Neighbourhood *neighbourhoodOf(unsigned dimension) const {
    return dimension < neighbourhoods.size() && neighbourhoods[dimension]
               ? &*neighbourhoods[dimension]
               : nullptr;
  }
};

struct Statement {
  mlir::Operation *op = nullptr;
  std::vector<Var> loops;    ///< Outermost first.
  std::vector<Range> ranges; ///< Of each loop, over all values of the parameters.
  System domain;
  std::vector<std::pair<mlir::Value, Linear>> counters; ///< The value of each induction variable.
  std::vector<int> accesses;
  mutable double density = 0; ///< Kept by densityOf, once it has been asked.

  /// The depth of `loop`, or -1 if it is not around this statement.
  int depthOf(Var loop) const {
    auto found = llvm::find(loops, loop);
    return found == loops.end() ? -1 : found - loops.begin();
  }
};

/// Statements and accesses are numbered in source order. Statements that never run are left out.
struct Model {
  explicit Model(mlir::Operation *region);

  bool isLoop(Var var) const { return indices.isLoop(var); }
  mlir::Location locationOf(Var loop) const {
    return llvm::cast<mlir::BlockArgument>(indices.variables[loop].value)
        .getOwner()
        ->getParentOp()
        ->getLoc();
  }
  /// How many outer loops the statements share.
  unsigned commonDepth(llvm::ArrayRef<int> statements) const;
  std::vector<int> allStatements() const;
  std::vector<Var> parameters() const;
  /// The accesses that `statements`, in rising order, make to `array`.
  std::vector<int> accessesTo(int array, llvm::ArrayRef<int> statements) const;
  std::vector<int> arraysOf(llvm::ArrayRef<int> statements) const;
  std::vector<int> writesAmong(llvm::ArrayRef<int> accesses) const;

  /// Numbers the statement and its accesses, finds its ranges, and returns its number.
  int addStatement(Statement statement, std::vector<Access> own);
  void clearStatements();

  mlir::Operation *region;
  IndexReader indices;

  std::vector<Array> arrays;
  std::vector<Statement> statements;
  std::vector<Access> accesses;
  std::vector<std::pair<mlir::Location, llvm::StringRef>>
      history;                ///< What rewrites did, and where.
  int64_t unboundedDepth = 0; ///< The most loops around one statement whose ranges are open.
};

/// The memref and the indices of a `memref.load` or `memref.store`; null for any other op.
mlir::Value accessedMemref(mlir::Operation *op);
mlir::MutableOperandRange accessIndices(mlir::Operation *op);

} // namespace sluice
