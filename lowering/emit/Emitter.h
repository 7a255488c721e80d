// The state of translating one function to LLVM IR, which each family of ops shares.
#pragma once

#include "lowering/emit/IndexForm.h"
#include "target/Launch.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

#include "llvm/IR/Module.h"

#include <variant>

namespace sluice::emit {

class DmaBinding;
class Workspace;

/// A memref at run time.
struct Array {
  IndexForm address; ///< Of element zero. In tag memory, the number of its first tag.
  llvm::SmallVector<IndexForm, 4> sizes;
  llvm::SmallVector<IndexForm, 4> strides; ///< In elements.
  int64_t elementBytes = 1;                ///< 1 in tag memory.
  llvm::AllocaInst *cell = nullptr;        ///< Set for a variable, which has no address.
};

using Values = llvm::SmallVector<llvm::Value *, 4>;

class Emitter {
public:
  Emitter(llvm::Module &module, const Target &target)
      : module(module), target(target), ir(module.getContext()), indices(ir) {}

  /// Null where the device cannot hold the type. A 16-bit float is held as its bits.
  llvm::Type *convert(mlir::Type type);
  llvm::VectorType *vectorOf(llvm::Type *element, int64_t lanes);

  llvm::Value *value(mlir::Value source);
  /// Of an `index`.
  IndexForm form(mlir::Value source) { return std::get<IndexForm>(bindings.at(source)); }
  llvm::SmallVector<IndexForm, 4> forms(mlir::ValueRange sources);
  Array array(mlir::Value source) { return std::get<Array>(bindings.at(source)); }

  void bind(mlir::Value source, llvm::Value *value);
  void bind(mlir::Value source, const IndexForm &form) { bindings[source] = form; }
  void bind(mlir::Value source, const Array &array) { bindings[source] = array; }

  /// An array of `type`. `nextDynamic` supplies the dynamic sizes, offset and strides, in order.
  Array layOut(mlir::MemRefType type, const IndexForm &storage,
               llvm::function_ref<IndexForm()> nextDynamic = nullptr);
  IndexForm addressOf(const Array &array, llvm::ArrayRef<IndexForm> subscripts);
  IndexForm addressOfSymbol(llvm::StringRef name);

  /// The values that carry `sources` along an edge of control flow, and the inverse.
  Values flatten(mlir::ValueRange sources);
  void bindFlat(mlir::ValueRange sources, llvm::ArrayRef<llvm::Value *> flat);

  /// Emits every op but the terminator. False once anything has been refused.
  bool emitOps(mlir::Block &block);
  mlir::InFlightDiagnostic refuse(mlir::Operation *op);
  bool hasRefused() const { return refused; }

  /// Starts as zero, and ends up in a register.
  llvm::AllocaInst *newVariable(llvm::Type *type);
  llvm::BasicBlock *newBlock(const llvm::Twine &name);
  /// Goes on in `block`, and lays it out after the code so far.
  void continueIn(llvm::BasicBlock *block);
  /// Where `condition` holds, the kernel lets its transfers finish and returns early.
  void failIf(llvm::Value *condition, KernelFailure failure);

  llvm::Module &module;
  const Target &target;
  llvm::IRBuilder<> ir;
  IndexBuilder indices;
  Workspace *workspace = nullptr;
  DmaBinding *dma = nullptr;
  uint32_t tagsInUse = 0; ///< As allocated, which may be more than the engine has.

private:
  bool checkTypes(mlir::Operation *op);
  void setLocation(mlir::Location location);

  llvm::DenseMap<mlir::Value, std::variant<llvm::Value *, IndexForm, Array>> bindings;
  llvm::DenseMap<llvm::Value *, IndexForm> symbolForms;
  bool refused = false;
};

// Each of these emits the ops of one family, and gives false for any other op.
bool emitAffineOp(Emitter &e, mlir::Operation *op);
bool emitControlOp(Emitter &e, mlir::Operation *op);
bool emitIntegerOp(Emitter &e, mlir::Operation *op);
bool emitFloatOp(Emitter &e, mlir::Operation *op);
bool emitMemoryOp(Emitter &e, mlir::Operation *op);
bool emitTransferOp(Emitter &e, mlir::Operation *op);
bool emitVectorOp(Emitter &e, mlir::Operation *op);

/// Loads or stores one element of `memref`, whose SSA value is `element`.
void emitLoad(Emitter &e, mlir::Value element, mlir::Value memref,
              llvm::ArrayRef<IndexForm> subscripts);
void emitStore(Emitter &e, mlir::Operation *op, mlir::Value element, mlir::Value memref,
               llvm::ArrayRef<IndexForm> subscripts);

enum class Rounding { Down, Up };
/// Signed division.
llvm::Value *emitRoundedDivision(Emitter &e, llvm::Value *lhs, llvm::Value *rhs, Rounding rounding);

} // namespace sluice::emit
