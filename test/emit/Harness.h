// Runs small functions on the instruction-set simulator, and on the host by MLIR's own folders.
#pragma once

#include "lowering/Compiler.h"
#include "sim/Device.h"
#include "sim/iss/XdmaUnit.h"

#include "mlir/IR/OwningOpRef.h"

#include <random>

namespace sluice::test {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

Module parse(const std::string &text);
std::string print(mlir::ModuleOp module);
CompileOptions optionsFor(llvm::StringRef profile = "base");

/// A scalar, or an array that `run` puts in DRAM and reads back.
struct Operand {
  Argument argument;
  std::vector<uint8_t> bytes;
};

struct Outcome {
  sim::RunResult run;
  std::vector<uint64_t> results;
};

/// Emits a module that is scheduled already, and runs it with transfers finishing out of order.
Outcome run(mlir::ModuleOp module, const CompileOptions &options, std::vector<Operand> &operands,
            iss::XdmaUnit::Numbering numbering = {});

/// The bits of one argument or result, for each of many calls.
using Column = std::vector<uint64_t>;

/// Edge cases and random bits.
Column interestingValues(mlir::Type type, size_t count, std::mt19937_64 &random);
std::vector<Column> interestingArguments(mlir::ModuleOp formula, size_t count,
                                         std::mt19937_64 &random);

/// A formula is a module with one function of scalars and no control flow.
enum class Form { Scalar, Lanes };

/// In lanes, the arguments whose bit is set in `uniform` stay scalars, and take their first value.
std::vector<Column> runFormula(mlir::ModuleOp formula, const std::vector<Column> &arguments,
                               Form form, const CompileOptions &options = optionsFor(),
                               unsigned uniform = 0);

/// Expects `actual` to be what `formula` gives on the host, wherever that is defined. All NaNs are
/// equal. Gives the number of values that were compared.
size_t expectMatchesHost(mlir::ModuleOp formula, const std::vector<Column> &arguments,
                         const std::vector<Column> &actual);

} // namespace sluice::test
