// Reads the index arithmetic of a region as linear forms.
#pragma once

#include "lowering/model/Linear.h"

#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/Operation.h"

#include <map>
#include <optional>

namespace mlir::affine {
class AffineForOp;
class AffineIfOp;
} // namespace mlir::affine

namespace sluice {

/// What a variable of the model stands for.
struct Variable {
  enum class Kind {
    Loop,      ///< Counts the iterations of the loop whose induction variable is `value`.
    Parameter, ///< `value`, defined outside the region.
    Dimension, ///< The size of `dimension` of the memref `value`.
    Formula,   ///< `formula`, whose symbols are the numbers of other variables, none a loop.
  };
  Kind kind = Kind::Parameter;
  mlir::Value value;
  unsigned dimension = 0;
  mlir::AffineExpr formula;

  bool operator==(const Variable &) const = default;
};

/// A sum of positions, each times its stride: 1, or a form over parameters.
using StridedIndex = std::map<Linear, Linear>;

class IndexReader {
public:
  explicit IndexReader(mlir::Operation *region) : region(region) {}

  /// Nothing where the value depends on data, or on loops in a way that is not linear.
  std::optional<Quotient> read(mlir::Value index);

  /// The same for a subscript in which loops may be multiplied by parameters.
  std::optional<StridedIndex> readStrided(mlir::Value index);

  /// Gives the loop a variable, and returns its bounds if they are linear.
  std::optional<System> enterLoop(mlir::affine::AffineForOp loop);
  std::optional<System> readCondition(mlir::affine::AffineIfOp branch);

  Linear sizeOf(mlir::Value memref, unsigned dimension);
  Var variableOf(const Variable &variable);
  /// A further loop, which remarks place at the source line of `loop`.
  Var addLoopLike(Var loop);
  bool isLoop(Var var) const {
    return var >= 0 && var < static_cast<Var>(variables.size()) &&
           variables[var].kind == Variable::Kind::Loop;
  }

  std::vector<Variable> variables;

private:
  std::optional<Quotient> readUncached(mlir::Value index);
  std::optional<Quotient> read(mlir::AffineExpr expression, unsigned dimensions,
                               mlir::ValueRange operands);
  std::optional<Quotient> combine(mlir::AffineExprKind kind, std::optional<Quotient> left,
                                  std::optional<Quotient> right);
  std::optional<StridedIndex> readStrided(mlir::AffineExpr expression, unsigned dimensions,
                                          mlir::ValueRange operands);
  std::optional<StridedIndex> combineStrided(mlir::AffineExprKind kind,
                                             std::optional<StridedIndex> left,
                                             std::optional<StridedIndex> right);

  bool areFixedOrCounters(mlir::ValueRange operands) const;

  mlir::Operation *region;
  llvm::DenseMap<mlir::Value, std::optional<Quotient>> known;
  llvm::DenseMap<mlir::Value, std::optional<StridedIndex>> knownStrided;
};

} // namespace sluice
