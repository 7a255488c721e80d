// Instruction formats, and what the scalar decoder makes of them.
package sluice_core_pkg;
  import sluice_pkg::*;
  import sluice_float_pkg::*;

  localparam logic [6:0] OpLoad = 7'h03, OpLoadFloat = 7'h07, OpFence = 7'h0f, OpImmediate = 7'h13;
  localparam logic [6:0] OpAuipc = 7'h17, OpStore = 7'h23, OpStoreFloat = 7'h27, OpRegister = 7'h33;
  localparam logic [6:0] OpLui = 7'h37, OpMadd = 7'h43, OpMsub = 7'h47, OpNmsub = 7'h4b;
  localparam logic [6:0] OpNmadd = 7'h4f, OpFloat = 7'h53, OpVector = 7'h57, OpBranch = 7'h63;
  localparam logic [6:0] OpJalr = 7'h67, OpJal = 7'h6f, OpSystem = 7'h73;

  // funct3 of OpVector.
  localparam logic [2:0] FormIvv = 3'd0, FormFvv = 3'd1, FormMvv = 3'd2, FormIvi = 3'd3;
  localparam logic [2:0] FormIvx = 3'd4, FormFvf = 3'd5, FormMvx = 3'd6, FormConfig = 3'd7;

  typedef struct packed {
    logic [6:0] funct7;
    logic [4:0] rs2;
    logic [4:0] rs1;
    logic [2:0] funct3;
    logic [4:0] rd;
    logic [6:0] opcode;
  } instruction_t;

  typedef enum logic [4:0] {
    Illegal,
    Alu,
    Auipc,
    Jal,
    Jalr,
    Branch,
    Load,
    Store,
    Multiply,
    Divide,
    Float,
    Csr,
    Ecall,
    Ebreak,
    Mret,
    Wait,
    Fence,
    FenceFetch,
    VectorConfig,
    VectorArithmetic,
    VectorMemory
  } kind_e;

  // An operand that is not used is x0.
  typedef struct packed {
    kind_e            kind;
    logic             needs_float;
    logic             needs_vector;
    logic             alternate;  // Subtract, or shift arithmetically.
    logic [2:0]       alu;        // As funct3 of OpRegister.
    scalar_register_t rd;
    scalar_register_t rs1;
    scalar_register_t rs2;
    scalar_register_t rs3;
  } decoded_t;

  typedef struct packed {
    logic       mask_agnostic;
    logic       tail_agnostic;
    logic [2:0] sew;
    logic [2:0] lmul;
  } vtype_t;

  // The state that a vector instruction takes with it into the queue.
  typedef struct packed {
    logic       vill;
    vtype_t     vtype;
    logic [1:0] vxrm;
    rounding_t  frm;
    word_t      vl;
  } vector_state_t;

  function automatic word_t vlmax(logic [1:0] sew, logic [2:0] lmul);
    return sluice_config_pkg::RegisterBits >> (32'(sew) + 3 - 32'(signed'(lmul)));
  endfunction
endpackage
