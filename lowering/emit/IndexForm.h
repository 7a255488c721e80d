// Subscripts and addresses as linear forms. Keeping them symbolic until they are used lets each
// part be computed in the outermost loop that it depends on, and lets a loop step a pointer.
#pragma once

#include "llvm/IR/IRBuilder.h"

#include <map>
#include <vector>

namespace sluice::emit {

/// `constant + sum(coefficient * term)`, modulo 2^32.
struct IndexForm {
  /// Coefficients by the term's number in its IndexBuilder. None is zero.
  using Terms = std::map<unsigned, int32_t>;

  IndexForm(int64_t constant = 0) : constant(static_cast<int32_t>(constant)) {}

  std::optional<int32_t> asConstant() const {
    return terms.empty() ? std::optional(constant) : std::nullopt;
  }
  IndexForm operator+(const IndexForm &other) const;
  IndexForm operator-(const IndexForm &other) const { return *this + other * -1; }
  IndexForm operator*(int64_t factor) const;
  bool operator==(const IndexForm &) const = default;

  Terms terms;
  int32_t constant;
};

class IndexBuilder {
public:
  /// A pointer that a loop advances by a constant.
  struct Cursor {
    llvm::PHINode *address;
    llvm::Value *start;
    int32_t step;
  };

  struct Loop {
    llvm::BasicBlock *preheader, *header;
    IndexForm first;             ///< The counter's first value.
    std::optional<int32_t> step; ///< Without it the loop gets no cursors.
    llvm::Value *counter;
  };

  explicit IndexBuilder(llvm::IRBuilder<> &ir) : ir(ir), scopes(1) {}

  /// The form of an `i32` that is available from here to the end of the current loop.
  IndexForm opaque(llvm::Value *value);
  IndexForm multiply(const IndexForm &lhs, const IndexForm &rhs);

  llvm::Value *materialize(const IndexForm &form) { return build(form, depth(), false); }
  /// Addresses that lie close together share a register.
  llvm::Value *pointer(const IndexForm &address);

  /// Gives the form of the counter. Code is emitted inside the loop until `leaveLoop`.
  IndexForm enterLoop(const Loop &loop);
  /// The caller closes the phi node of each cursor.
  std::vector<Cursor> leaveLoop();

private:
  struct Term {
    llvm::Value *value;
    unsigned depth; ///< Of loops around its definition.
  };

  struct Scope {
    Loop loop;
    unsigned counterTerm = ~0U;
    std::vector<std::pair<IndexForm, Cursor>> cursors;
    std::map<IndexForm::Terms, std::vector<int32_t>> anchors;
  };

  unsigned depth() const { return scopes.size() - 1; }
  llvm::Value *build(const IndexForm &form, unsigned level, bool isAddress);
  llvm::Value *cursorFor(const IndexForm &outer, int32_t coefficient, unsigned level);
  llvm::Value *addScaled(llvm::Value *sum, llvm::Value *term, int32_t coefficient);

  llvm::IRBuilder<> &ir;
  std::vector<Term> terms;
  std::vector<Scope> scopes; ///< The function, then each open loop.
};

} // namespace sluice::emit
