include "dialects/SluiceDialect.td"

def Sluice_RegionOp : Sluice_Op<"region", [NoTerminator, SingleBlock, NoRegionArguments,
                                           RecursiveMemoryEffects]> {
  let summary = "Loops and statements that are planned together";
  let description = [{
    The body holds only `affine.for` and `affine.if` with linear bounds and no else, and
    `sluice.statement`. No loop carries a value. The planner records its choice in `plan`.
  }];
  let arguments = (ins OptionalAttr<DictionaryAttr>:$plan);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = "(`plan` $plan^)? $bodyRegion attr-dict";
}

def Sluice_StatementOp : Sluice_Op<"statement", [NoTerminator, SingleBlock, NoRegionArguments,
                                                 RecursiveMemoryEffects]> {
  let summary = "Code that runs as a whole, once for each point of its loops";
  let description = [{
    No value leaves a statement, so statements meet only through memory.
  }];
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = "$bodyRegion attr-dict-with-keyword";
}

def Sluice_TemporaryOp : Sluice_Op<"temporary"> {
  let summary = "An array whose storage the planner chooses";
  let description = [{
    The first `private_rank` dimensions are indexed by the counters of enclosing loops, which may
    be negative: each iteration has its own copy, and only the copies in use get storage.
  }];
  let arguments = (ins I64Attr:$private_rank);
  let results = (outs Res<AnyMemRef, "", [MemAlloc]>:$result);
  let assemblyFormat = "`private` $private_rank attr-dict `:` type($result)";
}
