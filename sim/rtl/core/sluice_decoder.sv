// Classifies an instruction and names its scalar operands. Combinational.
// Whether a vector instruction or a CSR exists is left to their own units.
module sluice_decoder import sluice_pkg::*, sluice_float_pkg::*, sluice_core_pkg::*; (
  input  instruction_t   instruction_i,
  input  rounding_t      frm_i,
  output decoded_t       decoded_o,
  output word_t          immediate_o,
  output float_control_t float_o
);
  word_t bits;
  logic [2:0] funct3;
  logic [6:0] funct7;
  logic [4:0] rd, rs1, rs2;
  logic [6:0] opcode;

  assign bits = instruction_i;
  assign {funct7, rs2, rs1, funct3, rd, opcode} = instruction_i;

  function automatic decoded_t make(kind_e kind, logic writes, logic reads1, logic reads2);
    return '{kind: kind, rd: {1'b0, writes ? rd : 5'd0}, rs1: {1'b0, reads1 ? rs1 : 5'd0},
             rs2: {1'b0, reads2 ? rs2 : 5'd0}, default: '0};
  endfunction

  always_comb begin
    decoded_t d;
    logic legal;
    d = '0;
    legal = 1'b1;
    immediate_o = '0;
    float_o = '0;
    case (opcode)
      OpLui, OpAuipc: begin
        d = make(opcode == OpLui ? Alu : Auipc, 1, 0, 0);
        immediate_o = {bits[31:12], 12'd0};
      end
      OpJal: begin
        d = make(Jal, 1, 0, 0);
        immediate_o = 32'(signed'({bits[31], bits[19:12], bits[20], bits[30:21], 1'b0}));
      end
      OpJalr: begin
        d = make(Jalr, 1, 1, 0);
        immediate_o = 32'(signed'(bits[31:20]));
        legal = funct3 == '0;
      end
      OpBranch: begin
        d = make(Branch, 0, 1, 1);
        immediate_o = 32'(signed'({bits[31], bits[7], bits[30:25], bits[11:8], 1'b0}));
        legal = funct3[2:1] != 2'b01;
      end
      OpImmediate: begin
        d = make(Alu, 1, 1, 0);
        d.alu = funct3;
        d.alternate = funct3 == 3'd5 && funct7[5];
        immediate_o = 32'(signed'(bits[31:20]));
        legal = funct3[1:0] != 2'b01 || funct7 == {1'b0, d.alternate, 5'd0};
      end
      OpRegister: begin
        d = make(funct7 != 7'd1 ? Alu : funct3[2] ? Divide : Multiply, 1, 1, 1);
        d.alu = funct3;
        d.alternate = funct7[5];
        legal = funct7 <= 7'd1 || (funct7 == 7'h20 && (funct3 == 3'd0 || funct3 == 3'd5));
      end
      OpLoad: begin
        d = make(Load, 1, 1, 0);
        immediate_o = 32'(signed'(bits[31:20]));
        legal = funct3 != 3'd3 && funct3 <= 3'd5;
      end
      OpStore: begin
        d = make(Store, 0, 1, 1);
        immediate_o = 32'(signed'({funct7, rd}));
        legal = funct3 <= 3'd2;
      end
      OpLoadFloat, OpStoreFloat: begin
        if (funct3 == 3'd2) begin
          d = make(opcode == OpLoadFloat ? Load : Store, 0, 1, 0);
          d.needs_float = 1'b1;
          if (opcode == OpLoadFloat) d.rd = {1'b1, rd};
          else d.rs2 = {1'b1, rs2};
          immediate_o = 32'(signed'({funct7, opcode == OpLoadFloat ? rs2 : rd}));
        end else begin
          d = make(VectorMemory, 0, 1, bits[27:26] == 2'b10);
          d.needs_vector = 1'b1;
        end
      end
      OpMadd, OpMsub, OpNmsub, OpNmadd, OpFloat: begin
        d = '{kind: Float, needs_float: 1'b1, rd: {1'b1, rd}, rs1: {1'b1, rs1}, rs2: {1'b1, rs2},
              default: '0};
        float_o.rounding = funct3 == 3'd7 ? frm_i : funct3;
        float_o.is_signed = !rs2[0];
        legal = float_o.rounding <= ToNearestAway;
        if (opcode != OpFloat) begin
          d.rs3 = {1'b1, funct7[6:2]};
          float_o.op = FloatFma;
          float_o.negate_addend = opcode[2];
          float_o.negate_product = opcode[3];
          legal &= funct7[1:0] == '0;
        end else
          case (funct7)
            7'h00, 7'h04: begin
              float_o.op = FloatAdd;
              float_o.negate_addend = funct7[2];
            end
            7'h08: float_o.op = FloatMultiply;
            7'h0c: float_o.op = FloatDivide;
            7'h2c: begin
              float_o.op = FloatSqrt;
              d.rs2 = '0;
              legal &= rs2 == '0;
            end
            7'h10: begin
              float_o.op = funct3[1] ? FloatSignXor : funct3[0] ? FloatSignNegated : FloatSign;
              legal = funct3 <= 3'd2;
              // fmv.s is a plain copy.
              if (funct3 == '0 && rs1 == rs2) {d.kind, d.rs2} = {Alu, 6'd0};
            end
            7'h14: begin
              float_o.op = funct3[0] ? FloatMax : FloatMin;
              legal = funct3 <= 3'd1;
            end
            7'h50: begin
              float_o.op = funct3[1] ? FloatEqual : funct3[0] ? FloatLess : FloatLessEqual;
              d.rd = {1'b0, rd};
              legal = funct3 <= 3'd2;
            end
            7'h60, 7'h68: begin
              float_o.op = funct7[3] ? FloatFromInteger : FloatToInteger;
              {d.rd, d.rs1, d.rs2} = {funct7[3], rd, !funct7[3], rs1, 6'd0};
              legal &= rs2 <= 5'd1;
            end
            7'h70, 7'h78: begin
              float_o.op = FloatClass;
              if (funct3 == '0) d.kind = Alu;
              {d.rd, d.rs1, d.rs2} = {funct7[3], rd, !funct7[3], rs1, 6'd0};
              legal = rs2 == '0 && funct3 <= {2'd0, !funct7[3]};
            end
            default: legal = 1'b0;
          endcase
      end
      OpVector: begin
        if (funct3 == FormConfig) begin
          d = make(VectorConfig, 1, bits[31:30] != 2'b11, bits[31:30] == 2'b10);
          legal = bits[31:30] != 2'b10 || funct7 == 7'h40;
        end else begin
          d = make(VectorArithmetic, 0, funct3 == FormIvx || funct3 == FormMvx, 0);
          d.needs_float = funct3 == FormFvv || funct3 == FormFvf;
          if (funct3 == FormFvf) d.rs1 = {1'b1, rs1};
          if (bits[31:26] == 6'b010000 && (funct3 == FormMvv || funct3 == FormFvv))
            d.rd = {funct3 == FormFvv, rd};
        end
        d.needs_vector = 1'b1;
      end
      OpFence: begin
        d.kind = funct3[0] ? FenceFetch : Fence;
        legal  = funct3 <= 3'd1;
      end
      OpSystem: begin
        if (funct3[1:0] != '0) d = make(Csr, 1, !funct3[2], 0);
        else
          case (bits)
            32'h0000_0073: d.kind = Ecall;
            32'h0010_0073: d.kind = Ebreak;
            32'h3020_0073: d.kind = Mret;
            32'h1050_0073: d.kind = Wait;
            default:       legal = 1'b0;
          endcase
      end
      default: legal = 1'b0;
    endcase
    decoded_o = legal ? d : '0;
  end
endmodule
