// The SystemVerilog of a device, made to fit a target description.
#pragma once

#include "target/Target.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace sluice::sim {

struct SourceFile {
  std::string name; ///< A relative path.
  std::string text;
};

/// Files whose names start with this are there to be included, and are not compiled themselves.
constexpr llvm::StringLiteral includeFolder = "include/";

/// `sluice_config_pkg.sv`, which holds the target's numbers, then the project's RTL or else the
/// files of `fileList`, in the order to compile them.
llvm::Expected<std::vector<SourceFile>> rtlSources(const Target &target, llvm::StringRef fileList);

/// The C++ that makes a model library of a verilated top.
std::vector<SourceFile> modelSources();

llvm::Error writeSources(llvm::ArrayRef<SourceFile> files, llvm::StringRef directory);

} // namespace sluice::sim
