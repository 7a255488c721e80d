// The control and status registers. Reads are combinational; writes take effect in the next cycle.
module sluice_csrs import sluice_config_pkg::*, sluice_pkg::*, sluice_float_pkg::*,
                          sluice_core_pkg::*; (
  input  logic          clk_i,
  input  logic          rst_ni,
  input  instruction_t  instruction_i,
  input  kind_e         kind_i,
  input  word_t         rs1_i,
  input  word_t         rs2_i,
  input  logic          retire_i,
  output word_t         result_o,
  output logic          illegal_o,
  output logic          needs_flags_o,  // Operations in flight must finish first.

  input  logic          trap_i,
  input  logic [4:0]    cause_i,
  input  word_t         pc_i,
  input  word_t         value_i,
  input  flags_t        flags_i,
  input  logic          saturated_i,
  input  logic          trims_i,  // A fault-only-first load shortens vl.
  input  word_t         trimmed_vl_i,
  input  logic [63:0]   cycles_i,
  input  logic [63:0]   instructions_i,

  output word_t         mtvec_o,
  output word_t         mepc_o,
  output logic          float_on_o,
  output logic          vector_on_o,
  output logic          vstart_zero_o,
  output vector_state_t vector_o
);
  localparam logic [11:0] Fflags = 12'h001, Frm = 12'h002, Fcsr = 12'h003, Vstart = 12'h008;
  localparam logic [11:0] Vxsat = 12'h009, Vxrm = 12'h00a, Vcsr = 12'h00f, Mstatus = 12'h300;
  localparam logic [11:0] Misa = 12'h301, Mie = 12'h304, Mtvec = 12'h305, Mstatush = 12'h310;
  localparam logic [11:0] Mscratch = 12'h340, Mepc = 12'h341, Mcause = 12'h342, Mtval = 12'h343;
  localparam logic [11:0] Mip = 12'h344, Mcycle = 12'hb00, Minstret = 12'hb02, Mcycleh = 12'hb80;
  localparam logic [11:0] Minstreth = 12'hb82, Cycle = 12'hc00, Instret = 12'hc02, Vl = 12'hc20;
  localparam logic [11:0] Vtype = 12'hc21, Vlenb = 12'hc22, Cycleh = 12'hc80, Instreth = 12'hc82;
  localparam logic [11:0] Mvendorid = 12'hf11, Marchid = 12'hf12, Mimpid = 12'hf13;
  localparam logic [11:0] Mhartid = 12'hf14;
  localparam word_t Rv32Imf = 32'h4000_1120;

  word_t mscratch_q, mcause_q, mtval_q, written, requested;
  logic [$clog2(RegisterBits)-1:0] vstart_q;
  flags_t fflags_q;
  logic vxsat_q, mie_q, mpie_q, writes, vill;
  logic [11:0] address;

  assign address = {instruction_i.funct7, instruction_i.rs2};
  assign writes = !instruction_i.funct3[1] || instruction_i.rs1 != '0;
  assign vstart_zero_o = vstart_q == '0;

  always_comb begin
    word_t operand;
    logic [2:0] sew, lmul;
    {operand, sew, lmul, requested, written, vill} = '0;
    result_o = '0;
    illegal_o = 1'b0;
    needs_flags_o = 1'b0;
    if (kind_i == VectorConfig) begin
      requested = !address[11] ? word_t'(address) : address[10] ? word_t'(address[9:0]) : rs2_i;
      {sew, lmul} = requested[5:0];
      vill = requested[31:8] != '0 || sew > 3'd2
          || 32'(signed'(lmul)) < signed'(32'(sew)) - 2;
      operand = address[11:10] == 2'b11 ? word_t'(instruction_i.rs1)
              : instruction_i.rs1 != '0 ? rs1_i : instruction_i.rd != '0 ? '1 : vector_o.vl;
      result_o = vill ? '0 : vlmax(sew[1:0], lmul);
      if (operand < result_o) result_o = operand;
    end else if (kind_i == Csr) begin
      case (address)
        Fflags: result_o = word_t'(fflags_q);
        Frm: result_o = word_t'(vector_o.frm);
        Fcsr: result_o = word_t'({vector_o.frm, fflags_q});
        Vstart: result_o = word_t'(vstart_q);
        Vxsat: result_o = word_t'(vxsat_q);
        Vxrm: result_o = word_t'(vector_o.vxrm);
        Vcsr: result_o = word_t'({vector_o.vxrm, vxsat_q});
        Vl: result_o = vector_o.vl;
        Vtype: result_o = {vector_o.vill, 23'd0, vector_o.vtype};
        Vlenb: result_o = RegisterBits / 8;
        Mstatus:
          result_o = {float_on_o || vector_on_o, 16'd0, {2{float_on_o}}, 2'b11, {2{vector_on_o}},
                      1'b0, mpie_q, 3'd0, mie_q, 3'd0};
        Misa: result_o = Rv32Imf;
        Mtvec: result_o = mtvec_o;
        Mscratch: result_o = mscratch_q;
        Mepc: result_o = mepc_o;
        Mcause: result_o = mcause_q;
        Mtval: result_o = mtval_q;
        Mcycle, Cycle: result_o = cycles_i[31:0];
        Mcycleh, Cycleh: result_o = cycles_i[63:32];
        Minstret, Instret: result_o = instructions_i[31:0];
        Minstreth, Instreth: result_o = instructions_i[63:32];
        Mie, Mip, Mstatush, Mvendorid, Marchid, Mimpid, Mhartid: ;
        default: illegal_o = 1'b1;
      endcase
      illegal_o |= (writes && address[11:10] == 2'b11) || (!float_on_o && address <= Fcsr)
                || (!vector_on_o && address inside {Vstart, Vxsat, Vxrm, Vcsr, Vl, Vtype, Vlenb});
      needs_flags_o = address inside {Fflags, Fcsr, Vxsat, Vcsr};
      operand = instruction_i.funct3[2] ? word_t'(instruction_i.rs1) : rs1_i;
      written = !instruction_i.funct3[1] ? operand
              : instruction_i.funct3[0] ? result_o & ~operand : result_o | operand;
    end
  end

  always_ff @(posedge clk_i) begin
    fflags_q <= fflags_q | flags_i;
    vxsat_q  <= vxsat_q | saturated_i;
    if (!rst_ni) begin
      {mtvec_o, mepc_o, mscratch_q, mcause_q, mtval_q} <= '0;
      {vstart_q, fflags_q, vxsat_q, mie_q, mpie_q} <= '0;
      {float_on_o, vector_on_o} <= '1;
      vector_o <= '{vill: 1'b1, default: '0};
    end else if (trap_i) begin
      mepc_o <= pc_i & ~32'd3;
      mcause_q <= word_t'(cause_i);
      mtval_q <= value_i;
      {mpie_q, mie_q} <= {mie_q, 1'b0};
    end else if (retire_i) begin
      if (kind_i == Mret) {mpie_q, mie_q} <= {1'b1, mpie_q};
      if (trims_i) vector_o.vl <= trimmed_vl_i;
      if (kind_i == VectorConfig) begin
        vector_o.vill <= vill;
        vector_o.vtype <= vill ? '0 : vtype_t'(requested);
        vector_o.vl <= result_o & (2 * RegisterBits - 1);
        vstart_q <= '0;
      end
      if (kind_i == Csr && writes)
        case (address)
          Fflags: fflags_q <= written[4:0];
          Frm: vector_o.frm <= written[2:0];
          Fcsr: {vector_o.frm, fflags_q} <= written[7:0];
          Vstart: vstart_q <= $bits(vstart_q)'(written);
          Vxsat: vxsat_q <= written[0];
          Vxrm: vector_o.vxrm <= written[1:0];
          Vcsr: {vector_o.vxrm, vxsat_q} <= written[2:0];
          Mstatus: begin
            {mpie_q, mie_q} <= {written[7], written[3]};
            {float_on_o, vector_on_o} <= {written[14:13] != '0, written[10:9] != '0};
          end
          Mtvec: mtvec_o <= written & ~32'd3;
          Mscratch: mscratch_q <= written;
          Mepc: mepc_o <= written & ~32'd3;
          Mcause: mcause_q <= written;
          Mtval: mtval_q <= written;
          default: ;
        endcase
    end
  end

  logic unused_opcode;
  assign unused_opcode = instruction_i.opcode != '0;
endmodule
