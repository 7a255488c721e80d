include "dialects/SluiceDialect.td"

def Sluice_BufferOp : Sluice_Op<"buffer"> {
  let summary = "Storage in the scratchpad or in tag memory";
  let description = [{
    The shape is static, and a strided layout may pad the rows. A buffer lives from its first use
    to its last, transfers in flight included. Allocation sets `offset`: bytes from the start of
    the buffer area, or the first tag slot. `label` names the buffer in diagnostics.
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$label, OptionalAttr<I64Attr>:$offset);
  let results = (outs Res<AnyStaticShapeMemRef, "", [MemAlloc]>:$result);
  let assemblyFormat = "($label^)? (`at` $offset^)? attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Sluice_SlotOp : Sluice_Op<"slot", [Pure]> {
  let summary = "One copy of a multi-buffered array";
  let description = [{
    A view of `buffer[index]`: the first dimension is dropped and the other strides stay.
  }];
  let arguments = (ins AnyStaticShapeMemRef:$buffer, Index:$index);
  let results = (outs AnyStaticShapeMemRef:$result);
  let assemblyFormat = "$buffer `[` $index `]` attr-dict `:` type($buffer) `to` type($result)";
  let hasVerifier = 1;
}

def Sluice_TransferOp : Sluice_Op<"transfer", [AttrSizedOperandSegments]> {
  let summary = "Start copying a box of elements";
  let description = [{
    Copies a box of `sizes` elements, of any rank, whose first element is at the given indices on
    each side. Dimension `d` of the box advances by `strides[d]` elements where a side lists
    strides, and otherwise along the matching one of that memref's last dimensions.

    No size is negative. With a size of zero nothing moves and the indices mean nothing.
    The copy starts after all earlier loads and stores, and is finished only after a `sluice.wait`
    on its tag. Transfers in flight are unordered.
  }];
  let arguments = (ins
    Arg<AnyMemRef, "", [MemRead]>:$source, Variadic<Index>:$sourceIndices,
    Variadic<Index>:$sourceStrides,
    Arg<AnyMemRef, "", [MemWrite]>:$destination, Variadic<Index>:$destinationIndices,
    Variadic<Index>:$destinationStrides,
    Variadic<Index>:$sizes,
    Arg<AnyMemRef, "", [MemRead, MemWrite]>:$tags, Index:$tag);
  let assemblyFormat = [{
    $source `[` $sourceIndices `]` (`strides` `[` $sourceStrides^ `]`)? `to`
    $destination `[` $destinationIndices `]` (`strides` `[` $destinationStrides^ `]`)?
    `sizes` `[` $sizes `]` `tag` $tags `[` $tag `]` attr-dict
    `:` type($source) `,` type($destination) `,` type($tags)
  }];
  let hasVerifier = 1;
}

def Sluice_WaitOp : Sluice_Op<"wait", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Wait until every transfer that carries a tag is finished";
  let description = [{
    A tag with no transfer in flight does not block.
  }];
  let arguments = (ins AnyMemRef:$tags, Index:$tag);
  let assemblyFormat = "$tags `[` $tag `]` attr-dict `:` type($tags)";
  let hasVerifier = 1;
}
