// The scalar core: one stage fetches, the next decodes, executes and retires. A load, a float
// operation or a move from a vector register retires with its destination marked busy, and the
// value lands later. A taken branch drops the fetch behind it and so takes two cycles.
module sluice_core import sluice_config_pkg::*, sluice_pkg::*, sluice_float_pkg::*,
                          sluice_core_pkg::*; (
  input  logic          clk_i,
  input  logic          rst_ni,
  input  word_t         boot_address_i,
  input  word_t         tohost_address_i,
  input  logic          may_fetch_i,
  output logic          quiet_o,  // No instruction is under way.
  output word_t         pc_o,
  output logic          finish_o,  // access_o is the store to `tohost`.
  output fault_t        trap_o,
  output logic          stop_o,  // The trap has no handler.
  input  logic [63:0]   cycles_i,
  input  logic [63:0]   instructions_i,

  output logic          fetch_o,
  output word_t         fetch_address_o,
  input  logic          fetch_grant_i,
  input  word_t         fetch_data_i,
  output access_t       access_o,
  input  logic          access_grant_i,
  input  word_t         access_data_i,

  // The instruction being executed, whether or not its access has to wait for the vector unit.
  output access_t       intent_o,
  input  logic          overlaps_vector_i,
  output logic          offer_arithmetic_o,
  output logic          offer_memory_o,
  output word_t         rs1_o,
  output word_t         rs2_o,
  output vector_state_t vector_state_o,
  input  logic          vector_ready_i,
  input  logic          vector_illegal_i,  // Otherwise an offer is taken.
  input  logic          trims_i,
  input  word_t         trimmed_vl_i,
  input  logic          vector_idle_i,
  input  logic          vector_memory_idle_i,
  input  scalar_write_t vector_write_i,
  input  flags_t        vector_flags_i,
  input  logic          vector_saturated_i,

  output logic             retire_o,
  output scalar_register_t destination_o,
  output scalar_write_t    writes_o[4]
);
  logic valid_q, fetch_fault_q, valid, ready, illegal, trapped, redirect, can_finish, late;
  logic operands_ready, csr_illegal, needs_flags, float_on, vector_on, vstart_zero;
  logic float_ready, float_idle, is_access, is_tohost, taken, fetch_fault;
  word_t pc_q, next_pc_q, immediate, operand[3], result, csr_result, quotient, target, address;
  word_t mtvec, mepc;
  instruction_t instruction;
  decoded_t decoded;
  float_control_t float_control;
  flags_t float_flags;
  scalar_register_t sources[3], load_destination_q;
  scalar_write_t float_write;
  fault_t exception;
  logic [3:0] divide_cycles_q;
  logic load_q;
  logic [2:0] load_funct3_q;
  logic [1:0] load_offset_q;

  function automatic word_t alu(logic [2:0] op, logic alternate, word_t a, word_t b);
    case (op)
      3'd0:    return alternate ? a - b : a + b;
      3'd1:    return a << b[4:0];
      3'd2:    return word_t'(signed'(a) < signed'(b));
      3'd3:    return word_t'(a < b);
      3'd4:    return a ^ b;
      3'd5:    return word_t'({{32{alternate && a[31]}}, a} >> b[4:0]);
      3'd6:    return a | b;
      default: return a & b;
    endcase
  endfunction

  function automatic word_t multiply(logic [1:0] op, word_t a, word_t b);
    logic [63:0] product = 64'(signed'({op != 2'd3 && a[31], a}))
                         * 64'(signed'({op == 2'd1 && b[31], b}));
    return op == '0 ? product[31:0] : product[63:32];
  endfunction

  function automatic logic branches(logic [2:0] op, word_t a, word_t b);
    return op[0] ^ (!op[2] ? a == b : op[1] ? a < b : signed'(a) < signed'(b));
  endfunction

  function automatic fault_t raise(word_t cause, word_t value);
    return '{valid: 1'b1, cause: 5'(cause % 32), tag: '0, pc: pc_q, value: value};
  endfunction

  // Decode

  assign instruction = fetch_data_i;
  assign valid = valid_q && rst_ni;

  sluice_decoder u_decoder (
    .instruction_i(instruction), .frm_i(vector_state_o.frm),
    .decoded_o(decoded), .immediate_o(immediate), .float_o(float_control)
  );

  assign sources = '{decoded.rs1, decoded.rs2, decoded.rs3};
  assign destination_o = decoded.rd;

  sluice_scalar_registers u_registers (
    .clk_i, .rst_ni,
    .read_i(sources), .value_o(operand), .destination_i(decoded.rd), .ready_o(operands_ready),
    .claim_i(retire_o && late), .write_i(writes_o)
  );

  sluice_csrs u_csrs (
    .clk_i, .rst_ni,
    .instruction_i(instruction), .kind_i(decoded.kind), .rs1_i(operand[0]), .rs2_i(operand[1]),
    .retire_i(retire_o), .result_o(csr_result), .illegal_o(csr_illegal),
    .needs_flags_o(needs_flags),
    .trap_i(trapped), .cause_i(trap_o.cause), .pc_i(pc_q), .value_i(trap_o.value),
    .flags_i(float_flags | vector_flags_i), .saturated_i(vector_saturated_i),
    .trims_i, .trimmed_vl_i, .cycles_i, .instructions_i,
    .mtvec_o(mtvec), .mepc_o(mepc), .float_on_o(float_on), .vector_on_o(vector_on),
    .vstart_zero_o(vstart_zero), .vector_o(vector_state_o)
  );

  // Execute

  assign ready = valid && operands_ready;
  assign address = operand[0] + immediate;
  assign is_access = decoded.kind == Load || decoded.kind == Store;
  assign illegal = decoded.kind == Illegal || csr_illegal || (decoded.needs_float && !float_on)
                || (decoded.needs_vector && !vector_on)
                || (decoded.kind inside {VectorArithmetic, VectorMemory} && !vstart_zero);

  always_comb begin
    result = csr_result;
    target = pc_q + immediate;
    taken  = 1'b0;
    case (decoded.kind)
      Alu: result = alu(decoded.alu, decoded.alternate, operand[0], operand[1] | immediate);
      Auipc: result = target;
      Multiply: result = multiply(instruction.funct3[1:0], operand[0], operand[1]);
      Divide: result = quotient;
      Branch: taken = branches(instruction.funct3, operand[0], operand[1]);
      Jal: {taken, result} = {1'b1, pc_q + 32'd4};
      Jalr: {taken, result, target} = {1'b1, pc_q + 32'd4, address & ~32'd1};
      Mret: {taken, target} = {1'b1, mepc};
      FenceFetch: {taken, target} = {1'b1, pc_q + 32'd4};
      default: ;
    endcase
  end

  always_comb begin
    logic [2:0] width;
    logic store;
    width = 3'(instruction.funct3[1:0]) + 3'd3;
    store = decoded.kind == Store;
    exception = '0;
    intent_o = '0;
    if (fetch_fault_q)
      exception = raise(pc_q[1:0] != '0 ? CauseFetchMisaligned : CauseFetchFault, pc_q);
    else if (illegal) exception = raise(CauseIllegalInstruction, instruction);
    else if (decoded.kind == Ecall) exception = raise(CauseEnvironmentCall, '0);
    else if (decoded.kind == Ebreak) exception = raise(CauseBreakpoint, pc_q);
    else if (taken && target[1]) exception = raise(CauseFetchMisaligned, target);
    else if (is_access) begin
      if (misaligned(address[1:0], width))
        exception = raise(store ? CauseStoreMisaligned : CauseLoadMisaligned, address);
      else if (region_of(address) == Unmapped || (region_of(address) == InDma && width != 3'd5))
        exception = raise(store ? CauseStoreFault : CauseLoadFault, address);
      else
        intent_o = '{valid: ready, write: store, bytes: element_bytes(width) << address[1:0],
                     address: address, data: operand[1] << {address[1:0], 3'd0}};
    end
  end

  // Whatever ends the run waits for the instructions before it.
  assign can_finish = vector_idle_i && float_idle;
  assign is_tohost = decoded.kind == Store && address == tohost_address_i && operand[1] != '0
                  && instruction.funct3 == 3'd2;

  always_comb begin
    access_o = intent_o;
    access_o.valid = intent_o.valid && !overlaps_vector_i && (!is_tohost || can_finish);
  end

  assign offer_arithmetic_o = ready && !exception.valid && vector_ready_i
                           && decoded.kind == VectorArithmetic;
  assign offer_memory_o = ready && !exception.valid && vector_ready_i
                       && decoded.kind == VectorMemory;
  assign rs1_o = operand[0];
  assign rs2_o = operand[1];

  always_comb begin
    trap_o = exception;
    if (vector_illegal_i) trap_o = raise(CauseIllegalInstruction, instruction);
    trapped = ready && trap_o.valid && (mtvec != '0 || can_finish);
    retire_o = ready && !trap_o.valid;
    trap_o.valid = trapped;
    late = 1'b0;
    case (decoded.kind)
      Load, Store: {retire_o, late} = {access_grant_i, 1'b1};
      Divide: retire_o &= divide_cycles_q == 4'(DivideSteps + 1);
      Float: {retire_o, late} = {retire_o && float_ready, 1'b1};
      Csr: retire_o &= !needs_flags || can_finish;
      Fence, FenceFetch: retire_o &= vector_memory_idle_i;
      VectorArithmetic, VectorMemory: {retire_o, late} = {retire_o && vector_ready_i, 1'b1};
      default: ;
    endcase
  end

  assign stop_o   = trapped && mtvec == '0;
  assign finish_o = retire_o && is_tohost;

  sluice_divider u_divider (
    .clk_i,
    .start_i(ready && decoded.kind == Divide && divide_cycles_q == '0),
    .signed_i(!instruction.funct3[0]), .remainder_i(instruction.funct3[1]),
    .dividend_i(operand[0]), .divisor_i(operand[1]), .result_o(quotient)
  );

  sluice_scalar_float u_float (
    .clk_i, .rst_ni,
    .issue_i(retire_o && decoded.kind == Float), .control_i(float_control), .operand_i(operand),
    .destination_i(decoded.rd), .ready_o(float_ready), .idle_o(float_idle),
    .write_o(float_write), .flags_o(float_flags)
  );

  assign writes_o[0] = '{valid: retire_o && !late && decoded.rd != '0, number: decoded.rd,
                         value: result};
  assign writes_o[1] = '{valid: load_q, number: load_destination_q,
                         value: extend(access_data_i >> {load_offset_q, 3'd0},
                                       3'(load_funct3_q[1:0]) + 3'd3, !load_funct3_q[2])};
  assign writes_o[2] = float_write;
  assign writes_o[3] = vector_write_i;

  always_ff @(posedge clk_i) begin
    load_q <= retire_o && decoded.kind == Load;
    load_destination_q <= decoded.rd;
    load_funct3_q <= instruction.funct3;
    load_offset_q <= address[1:0];
    divide_cycles_q <= ready && decoded.kind == Divide && !retire_o && !trapped
        ? divide_cycles_q + 1'b1 : '0;
  end

  // Fetch. From DRAM nothing is fetched ahead, since a direct access cannot be taken back.

  logic fetching_q, wants_fetch;
  region_e fetch_region;

  assign redirect = trapped || (retire_o && taken);
  assign fetch_region = region_of(next_pc_q);
  assign fetch_fault = next_pc_q[1:0] != '0 || !(fetch_region inside {InCode, InDram});
  assign wants_fetch = rst_ni && (may_fetch_i || fetching_q)
                    && (!valid_q || (retire_o && !taken && fetch_region != InDram));
  assign fetch_o = wants_fetch && !fetch_fault;
  assign fetch_address_o = next_pc_q;
  assign quiet_o = !valid_q && !fetching_q && !load_q && can_finish;
  assign pc_o = valid_q ? pc_q : next_pc_q;

  always_ff @(posedge clk_i) begin
    fetching_q <= fetch_o && !fetch_grant_i;
    if (!rst_ni) begin
      valid_q   <= 1'b0;
      next_pc_q <= boot_address_i;
    end else if (redirect) begin
      valid_q   <= 1'b0;
      next_pc_q <= trapped ? mtvec : target;
    end else if (fetch_grant_i || (wants_fetch && fetch_fault)) begin
      valid_q <= 1'b1;
      fetch_fault_q <= fetch_fault;
      pc_q <= next_pc_q;
      next_pc_q <= next_pc_q + 32'd4;
    end else if (retire_o) valid_q <= 1'b0;
  end
endmodule
