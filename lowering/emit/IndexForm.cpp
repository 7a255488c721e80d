#include "lowering/emit/IndexForm.h"

namespace sluice::emit {

IndexForm IndexForm::operator+(const IndexForm &other) const {
  IndexForm sum(int64_t{constant} + other.constant);
  sum.terms = terms;
  for (auto [term, coefficient] : other.terms) {
    int32_t &total = sum.terms[term];
    total = static_cast<int32_t>(int64_t{total} + coefficient);
    if (total == 0)
      sum.terms.erase(term);
  }
  return sum;
}

IndexForm IndexForm::operator*(int64_t factor) const {
  int64_t wrapped = static_cast<int32_t>(factor);
  IndexForm product(constant * wrapped);
  for (auto [term, coefficient] : terms)
    if (auto scaled = static_cast<int32_t>(coefficient * wrapped))
      product.terms[term] = scaled;
  return product;
}

IndexForm IndexBuilder::opaque(llvm::Value *value) {
  if (auto *number = llvm::dyn_cast<llvm::ConstantInt>(value))
    return number->getSExtValue();
  IndexForm form;
  form.terms[terms.size()] = 1;
  terms.push_back({value, llvm::isa<llvm::Instruction>(value) ? depth() : 0});
  return form;
}

IndexForm IndexBuilder::multiply(const IndexForm &lhs, const IndexForm &rhs) {
  if (std::optional<int32_t> factor = lhs.asConstant())
    return rhs * *factor;
  if (std::optional<int32_t> factor = rhs.asConstant())
    return lhs * *factor;
  llvm::Value *first = materialize(lhs);
  return opaque(ir.CreateMul(first, materialize(rhs)));
}

llvm::Value *IndexBuilder::pointer(const IndexForm &address) {
  constexpr unsigned immediateBits = 12;
  std::vector<int32_t> &anchors = scopes.back().anchors[address.terms];
  auto near = llvm::find_if(anchors, [&](int64_t anchor) {
    return llvm::isInt<immediateBits>(address.constant - anchor);
  });
  int32_t offset = near == anchors.end() ? 0 : address.constant - *near;
  if (near == anchors.end())
    anchors.push_back(address.constant);
  llvm::Value *sum = addScaled(build(address - offset, depth(), true), ir.getInt32(1), offset);
  // An integer hides from LLVM which array this is, so it keeps every access in order.
  return ir.CreateIntToPtr(sum, ir.getPtrTy());
}

IndexForm IndexBuilder::enterLoop(const Loop &loop) {
  scopes.push_back({loop, static_cast<unsigned>(terms.size())});
  return opaque(loop.counter);
}

std::vector<IndexBuilder::Cursor> IndexBuilder::leaveLoop() {
  auto cursors = llvm::make_second_range(scopes.back().cursors);
  std::vector<Cursor> result(cursors.begin(), cursors.end());
  scopes.pop_back();
  return result;
}

/// Emits at the insertion point, which lies inside `level` loops.
llvm::Value *IndexBuilder::build(const IndexForm &form, unsigned level, bool isAddress) {
  if (form.terms.empty())
    return ir.getInt32(form.constant);
  unsigned deepest = 0;
  for (unsigned term : llvm::make_first_range(form.terms))
    deepest = std::max(deepest, terms[term].depth);
  if (deepest < level) {
    llvm::IRBuilderBase::InsertPointGuard guard(ir);
    ir.SetInsertPoint(scopes[deepest + 1].loop.preheader->getTerminator());
    return build(form, deepest, isAddress);
  }

  IndexForm outer(form.constant);
  IndexForm::Terms inner;
  for (auto entry : form.terms)
    (terms[entry.first].depth == level ? inner : outer.terms).insert(entry);

  llvm::Value *sum = nullptr;
  auto counter = inner.find(scopes[level].counterTerm);
  if (isAddress && counter != inner.end() && scopes[level].loop.step) {
    sum = cursorFor(outer, counter->second, level);
    inner.erase(counter);
  } else {
    sum = build(outer, level, false);
  }
  for (auto [term, coefficient] : inner)
    sum = addScaled(sum, terms[term].value, coefficient);
  return sum;
}

llvm::Value *IndexBuilder::cursorFor(const IndexForm &outer, int32_t coefficient, unsigned level) {
  Scope &scope = scopes[level];
  IndexForm key = outer;
  key.terms[scope.counterTerm] = coefficient;
  for (const auto &[known, cursor] : scope.cursors)
    if (known == key)
      return cursor.address;

  llvm::IRBuilderBase::InsertPointGuard guard(ir);
  ir.SetInsertPoint(scope.loop.preheader->getTerminator());
  llvm::Value *start = build(outer + scope.loop.first * coefficient, level - 1, false);
  ir.SetInsertPoint(scope.loop.header, scope.loop.header->begin());
  llvm::PHINode *address = ir.CreatePHI(ir.getInt32Ty(), 2);
  address->addIncoming(start, scope.loop.preheader);
  int32_t step = (IndexForm(coefficient) * *scope.loop.step).constant;
  scope.cursors.emplace_back(key, Cursor{address, start, step});
  return address;
}

llvm::Value *IndexBuilder::addScaled(llvm::Value *sum, llvm::Value *term, int32_t coefficient) {
  if (coefficient == 0)
    return sum;
  uint32_t size = std::abs(int64_t{coefficient});
  if (size != 1)
    term = ir.CreateMul(term, ir.getInt32(size));
  if (coefficient < 0)
    return ir.CreateSub(sum, term);
  return sum == ir.getInt32(0) ? term : ir.CreateAdd(sum, term);
}

} // namespace sluice::emit
