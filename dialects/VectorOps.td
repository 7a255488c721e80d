include "dialects/SluiceDialect.td"

// Each op works on its first `length` lanes, from 0 to the lane count, which is a power of two.
// The other lanes of a result are undefined.
def Sluice_Lanes : FixedVectorOfRankAndType<[1], [AnySignlessInteger, AnyFloat]>;
def Sluice_Mask : FixedVectorOfRankAndType<[1], [I1]>;

def Sluice_LanewiseOp : Sluice_Op<"lanewise", [Pure, AttrSizedOperandSegments]> {
  let summary = "Apply a scalar op to each lane";
  let description = [{
    Lane `n` of the result is the scalar op named `opcode`, with the attributes `settings`,
    applied to lane `n` of each vector input and to each scalar input. At least one input is a
    vector. With `keep`, the lanes from `length` on are those of that value.
  }];
  let arguments = (ins StrAttr:$opcode, Variadic<AnyType>:$inputs, Index:$length,
                       Optional<Sluice_Lanes>:$keep, OptionalAttr<DictionaryAttr>:$settings);
  let results = (outs Sluice_Lanes:$result);
  let assemblyFormat = [{
    $opcode `(` $inputs `)` (`with` $settings^)? `length` $length
    (`keep` $keep^ `:` type($keep))? attr-dict `:` functional-type($inputs, $result)
  }];
  let hasVerifier = 1;
}

def Sluice_SplatOp : Sluice_Op<"splat", [Pure,
    TypesMatchWith<"value is of the element type", "result", "value",
                   "::llvm::cast<::mlir::VectorType>($_self).getElementType()">]> {
  let summary = "Put one scalar in every lane";
  let arguments = (ins AnyType:$value, Index:$length);
  let results = (outs Sluice_Lanes:$result);
  let assemblyFormat = "$value `length` $length attr-dict `:` type($result)";
}

def Sluice_IotaOp : Sluice_Op<"iota", [Pure]> {
  let summary = "Number the lanes from zero";
  let arguments = (ins Index:$length);
  let results = (outs FixedVectorOfRankAndType<[1], [I32]>:$result);
  let assemblyFormat = "`length` $length attr-dict `:` type($result)";
}

def Sluice_ReduceOp : Sluice_Op<"reduce", [Pure, AllTypesMatch<["initial", "result"]>]> {
  let summary = "Combine the lanes and an initial value, in any order";
  let description = [{
    `opcode` is one of `arith.addi`, `addf`, `andi`, `ori`, `xori`, `minsi`, `maxsi`, `minui`,
    `maxui`, `minnumf`, `maxnumf`, `minimumf` and `maximumf`. With a length of zero the result is
    `initial`.
  }];
  let arguments = (ins StrAttr:$opcode, Sluice_Lanes:$input, AnyType:$initial, Index:$length);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $opcode $input `,` $initial `length` $length attr-dict `:` type($input) `,` type($initial)
  }];
}

def Sluice_LoadOp : Sluice_Op<"load", [AttrSizedOperandSegments]> {
  let summary = "Load lanes that lie a fixed stride apart";
  let description = [{
    Lane `n` of result `f` is the element `n * stride + f` places after `memref[indices]` in
    memory. There are 1 to 8 results of one type. Lanes that `mask` clears are not read.
  }];
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$memref, Variadic<Index>:$indices,
                       Index:$stride, Index:$length, Optional<Sluice_Mask>:$mask);
  let results = (outs Variadic<Sluice_Lanes>:$fields);
  let assemblyFormat = [{
    $memref `[` $indices `]` `stride` $stride `length` $length (`mask` $mask^ `:` type($mask))?
    attr-dict `:` type($memref) `->` type($fields)
  }];
  let hasVerifier = 1;
}

def Sluice_StoreOp : Sluice_Op<"store", [AttrSizedOperandSegments]> {
  let summary = "Store lanes a fixed stride apart";
  let description = [{
    The inverse of `sluice.load`. No two lanes or fields go to one element.
  }];
  let arguments = (ins Variadic<Sluice_Lanes>:$fields,
                       Arg<AnyMemRef, "", [MemWrite]>:$memref, Variadic<Index>:$indices,
                       Index:$stride, Index:$length, Optional<Sluice_Mask>:$mask);
  let assemblyFormat = [{
    $fields `to` $memref `[` $indices `]` `stride` $stride `length` $length
    (`mask` $mask^ `:` type($mask))? attr-dict `:` type($fields) `->` type($memref)
  }];
  let hasVerifier = 1;
}

def Sluice_GatherOp : Sluice_Op<"gather"> {
  let summary = "Load each lane from its own place";
  let description = [{
    Lane `n` is the element `offsets[n]` places after the memref's first element in memory.
  }];
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$memref,
                       FixedVectorOfRankAndType<[1], [I32]>:$offsets, Index:$length,
                       Optional<Sluice_Mask>:$mask);
  let results = (outs Sluice_Lanes:$result);
  let assemblyFormat = [{
    $memref `[` $offsets `]` `length` $length (`mask` $mask^ `:` type($mask))? attr-dict
    `:` type($memref) `,` type($offsets) `->` type($result)
  }];
}

def Sluice_ScatterOp : Sluice_Op<"scatter"> {
  let summary = "Store each lane to its own place";
  let description = [{
    The inverse of `sluice.gather`. Of two lanes with one offset, the higher wins.
  }];
  let arguments = (ins Sluice_Lanes:$value, Arg<AnyMemRef, "", [MemWrite]>:$memref,
                       FixedVectorOfRankAndType<[1], [I32]>:$offsets, Index:$length,
                       Optional<Sluice_Mask>:$mask);
  let assemblyFormat = [{
    $value `to` $memref `[` $offsets `]` `length` $length (`mask` $mask^ `:` type($mask))?
    attr-dict `:` type($value) `->` type($memref) `,` type($offsets)
  }];
}
