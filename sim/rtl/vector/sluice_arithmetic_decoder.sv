// Turns a vector arithmetic instruction into an operation and the rows that it uses.
// Combinational. Each table entry names the forms that exist and changes what differs from
// vd = op(vs2, vs1) at SEW.
module sluice_arithmetic_decoder import sluice_config_pkg::*, sluice_pkg::*, sluice_float_pkg::*,
                                        sluice_core_pkg::*, sluice_vector_pkg::*; (
  input  logic           valid_i,
  input  instruction_t   instruction_i,
  input  word_t          scalar_i,
  input  vector_state_t  state_i,
  input  word_t          serial_i,
  output arithmetic_op_t op_o,
  output usage_t         usage_o,
  output logic           illegal_o
);
  localparam logic [2:0] V = 3'b001, X = 3'b010, I = 3'b100;

  logic [5:0] funct6;
  logic [4:0] vs1, vs2;
  logic [2:0] funct3;
  logic unmasked, is_plain;

  assign {funct6, unmasked} = instruction_i.funct7;
  assign {vs2, vs1, funct3} = {instruction_i.rs2, instruction_i.rs1, instruction_i.funct3};
  assign is_plain = funct3 inside {FormIvv, FormIvx, FormIvi};

  always_comb begin
    group_t a, b, c, d;
    integer_control_t n;
    float_control_t f;
    arithmetic_op_t op;
    unit_e unit;
    logic [2:0] form, forms;
    logic legal, distinct, reduces, bitwise, is_float, converts_half;
    width_t sew, width;
    word_t vl, most, scalar, offset, a_elements;
    int ratio;
    {a, b, c, d, n, f, form, forms, legal, distinct, reduces, bitwise, is_float} = '0;
    {converts_half, sew, width, vl, most, scalar, offset, a_elements, ratio} = '0;
    unit = UnitInteger;
    op = '0;
    usage_o = '0;
    illegal_o = 1'b0;
    if (valid_i) begin
      sew = state_i.vtype.sew + 3'd3;
      ratio = int'(signed'(state_i.vtype.lmul)) - int'(sew);
      vl = state_i.vl;
      most = vlmax(state_i.vtype.sew[1:0], state_i.vtype.lmul);
      form = funct3 == FormIvi ? I : funct3[2] ? X : V;
      is_float = funct3 == FormFvv || funct3 == FormFvf;
      scalar = form == I ? 32'(signed'(vs1)) : scalar_i;
      offset = form == I ? 32'(vs1) : scalar_i;
      a = '{used: 1'b1, width: sew, number: vs2, default: '0};
      b = '{used: form == V, width: sew, number: vs1, default: '0};
      c = '{width: sew, number: instruction_i.rd, default: '0};
      d = '{used: 1'b1, width: sew, number: instruction_i.rd, default: '0};
      n.vxrm = state_i.vxrm;
      f.rounding = state_i.frm;
      legal = !state_i.vill;

      if (is_plain) begin
        forms = V | X | I;
        casez (funct6)
          6'b000000: n.op = IntegerAdd;
          6'b000010: {forms, n.op, n.subtract} = {V | X, IntegerAdd, 1'b1};
          6'b000011: {forms, n.op, n.subtract, op.swap_ab} = {X | I, IntegerAdd, 2'b11};
          6'b0001??: begin  // vmin[u], vmax[u]
            {forms, n.op} = {V | X, funct6[1] ? IntegerMax : IntegerMin};
            {a.is_signed, b.is_signed} = {2{funct6[0]}};
          end
          6'b001001: n.op = IntegerAnd;
          6'b001010: n.op = IntegerOr;
          6'b001011: n.op = IntegerXor;
          6'b001100: unit = UnitGather;
          6'b001110: begin  // vrgatherei16, vslideup
            if (form == V) {unit, b.width} = {UnitGather, 3'd4};
            else {unit, op.slide_up} = {UnitSlide, 1'b1};
          end
          6'b001111: {forms, unit} = {X | I, UnitSlide};
          6'b0100??: begin  // vadc, vmadc, vsbc, vmsbc
            {n.op, n.subtract} = {funct6[0] ? IntegerCarry : IntegerAdd, funct6[1]};
            if (funct6[1]) forms = V | X;
            if (funct6[0]) d.width = '0;
            op.mask_is_operand = !unmasked;
            legal &= funct6[0] || !unmasked;
          end
          6'b010111: begin  // vmerge, vmv.v
            {op.mask_is_operand, op.swap_ab, a.used} = {!unmasked, unmasked, !unmasked};
            legal &= !unmasked || vs2 == '0;
          end
          6'b01100?: {n.op, n.invert, d.width} = {IntegerEqual, funct6[0], 3'd0};
          6'b01101?, 6'b0111??: begin  // vmslt[u]; vmsle[u] and vmsgt[u] ask whether b < a
            {n.op, d.width, op.swap_ab} = {IntegerLess, 3'd0, funct6[2]};
            {a.is_signed, b.is_signed} = {2{funct6[0]}};
            n.invert = !funct6[1];
            if (funct6[1]) forms = funct6[2] ? X | I : V | X;
          end
          6'b1000??: begin  // vsadd[u], vssub[u]
            {n.op, n.subtract, n.saturate} = {IntegerAdd, funct6[1], 1'b1};
            {a.is_signed, b.is_signed} = {2{funct6[0]}};
            if (funct6[1]) forms = V | X;
          end
          6'b100101: n.op = IntegerShiftLeft;
          6'b100111: begin
            if (form == I) begin  // vmv<n>r.v
              legal &= unmasked && vs1 inside {0, 1, 3, 7};
              {a.width, d.width} = {2{3'd5}};
              ratio = int'(vs1[0]) + int'(vs1[1]) + int'(vs1[2]) - 5;
              vl = (word_t'(vs1[2:0]) + 1) * (RegisterBits / 32);
            end else begin  // vsmul
              {n.op, n.scale, n.round, n.saturate} = {IntegerMultiply, ScaleFraction, 2'b11};
              {a.is_signed, b.is_signed} = 2'b11;
            end
          end
          6'b101???: begin  // vsrl, vsra, vssrl, vssra, vnsrl, vnsra, vnclip[u]
            {n.scale, a.is_signed, n.round} = {ScaleOperand, funct6[0], funct6[1]};
            {n.narrow, n.saturate} = {funct6[2], funct6[2] && funct6[1]};
            a.width += 3'(funct6[2]);
          end
          6'b11000?: begin  // vwredsum[u]
            {forms, reduces, n.op, a.is_signed} = {V, 1'b1, IntegerAdd, funct6[0]};
            {b.width, d.width} = {2{sew + 3'd1}};
          end
          default: forms = '0;
        endcase
      end else if (!is_float) begin
        forms = V | X;
        casez (funct6)
          6'b000???: begin  // vredsum, vredand, vredor, vredxor, vredmin[u], vredmax[u]
            {forms, reduces, a.is_signed} = {V, 1'b1, funct6[0]};
            n.op = funct6[2] ? (funct6[1] ? IntegerMax : IntegerMin)
                 : funct6[1] ? (funct6[0] ? IntegerXor : IntegerOr)
                 : funct6[0] ? IntegerAnd : IntegerAdd;
          end
          6'b0010??: begin  // vaadd[u], vasub[u]
            {n.op, n.subtract, n.scale, n.round} = {IntegerAdd, funct6[1], ScaleOne, 1'b1};
            {a.is_signed, b.is_signed} = {2{funct6[0]}};
          end
          6'b00111?:  // Slides by one, which insert the scalar.
            {forms, unit, op.slide_up, op.slide_inserts} = {X, UnitSlide, !funct6[0], 1'b1};
          6'b010000: begin  // vmv.s.x, vmv.x.s; vcpop, vfirst
            if (form == V && vs1[4:1] == 4'b1000) begin
              {unit, op.execute.scan} = {UnitScan, vs1[0] ? ScanFirst : ScanCount};
              {op.to_scalar, bitwise, b.used, d.used} = 4'b1100;
            end
          end
          6'b010010: begin  // vzext, vsext
            {forms, b.used, a.is_signed} = {V, 1'b0, vs1[0]};
            a.width -= vs1[1] ? 3'd1 : 3'd2;
            legal &= vs1[4:2] == 3'b001;
          end
          6'b010100: begin  // vmsbf, vmsof, vmsif, viota, vid
            {forms, unit, b.used, a.width, distinct} = {V, UnitScan, 1'b0, 3'd0, 1'b1};
            bitwise = !vs1[4];
            case (vs1)
              5'b00001: op.execute.scan = ScanBefore;
              5'b00010: op.execute.scan = ScanOnly;
              5'b00011: op.execute.scan = ScanIncluding;
              5'b10000: op.execute.scan = ScanIota;
              5'b10001: {op.execute.scan, a.used, legal} = {ScanIndex, 1'b0, legal && vs2 == '0};
              default:  legal = 1'b0;
            endcase
          end
          6'b010111: {forms, unit, b.width, legal} = {V, UnitCompress, 3'd0, legal && unmasked};
          6'b011???: begin  // vmandn, vmand, vmor, vmxor, vmorn, vmnand, vmnor, vmxnor
            {forms, bitwise, legal} = {V, 1'b1, legal && unmasked};
            n.op = funct6[1:0] == 2'b11 ? IntegerXor
                 : funct6[1] || funct6[2:0] == 3'b100 ? IntegerOr : IntegerAnd;
            n.invert_b = funct6[1:0] == '0;
            n.invert = funct6[2] && !n.invert_b;
          end
          6'b1000??: begin  // vdiv[u], vrem[u]
            {n.op, op.divides} = {funct6[1] ? IntegerRemainder : IntegerDivide, 1'b1};
            {a.is_signed, b.is_signed} = {2{funct6[0]}};
          end
          6'b1001??: begin  // vmulhu, vmul, vmulhsu, vmulh
            {n.op, n.scale} = {IntegerMultiply, funct6[1:0] == 2'b01 ? ScaleNone : ScaleWidth};
            {a.is_signed, b.is_signed} = {funct6[1], funct6[0]};
          end
          6'b101??1: begin  // vmadd, vnmsub, vmacc, vnmsac
            {n.op, n.subtract} = {IntegerMultiplyAdd, funct6[1]};
            {c.used, op.swap_ac} = {1'b1, !funct6[2]};
          end
          6'b110???: begin  // vwadd[u], vwsub[u], and their .w forms
            {n.op, n.subtract, d.width} = {IntegerAdd, funct6[1], sew + 3'd1};
            {a.is_signed, b.is_signed} = {2{funct6[0]}};
            a.width += 3'(funct6[2]);
          end
          6'b111000, 6'b11101?: begin  // vwmulu, vwmulsu, vwmul
            {n.op, d.width, a.is_signed, b.is_signed} = {IntegerMultiply, sew + 3'd1, funct6[1:0]};
          end
          6'b1111??: begin  // vwmaccu, vwmacc, vwmaccus, vwmaccsu
            {n.op, c.used, c.width, d.width} = {IntegerMultiplyAdd, 1'b1, {2{sew + 3'd1}}};
            {a.is_signed, b.is_signed} = {funct6[1] ^ funct6[0], funct6[0]};
            if (funct6[1:0] == 2'b10) forms = X;
          end
          default: forms = '0;
        endcase
      end else begin
        forms = V | X;
        unit  = UnitFloat;
        casez (funct6)
          6'b0000?0: {f.op, f.negate_addend} = {FloatAdd, funct6[1]};
          6'b0000?1: {forms, reduces, f.op, op.ordered} = {V, 1'b1, FloatAdd, funct6[1]};
          6'b0001??: begin  // vfmin, vfredmin, vfmax, vfredmax
            {f.op, reduces} = {funct6[1] ? FloatMax : FloatMin, funct6[0]};
            if (reduces) forms = V;
          end
          6'b001000: f.op = FloatSign;
          6'b001001: f.op = FloatSignNegated;
          6'b001010: f.op = FloatSignXor;
          6'b00111?:  // Slides by one, which insert the scalar.
            {forms, unit, op.slide_up, op.slide_inserts} = {X, UnitSlide, !funct6[0], 1'b1};
          6'b010000: unit = UnitInteger;  // vfmv.s.f, vfmv.f.s
          6'b010010: begin  // Conversions, which change width only for 16-bit integers.
            {forms, b.used, f.is_signed} = {V, 1'b0, vs1[0]};
            f.op = vs1[2:1] == 2'b01 ? FloatFromInteger : FloatToInteger;
            if (vs1[2]) f.rounding = TowardZero;
            converts_half = vs1[4:3] != '0;
            legal &= vs1[2:1] != 2'b10 && vs1[4:3] != 2'b11
                  && (!converts_half || vs1[3] == (f.op == FloatFromInteger));
            {f.half, a.is_signed} = {vs1[4], vs1[0]};
            a.width += 3'(vs1[4]);
            d.width += 3'(vs1[3]);
          end
          6'b010011: begin
            {forms, b.used} = {V, 1'b0};
            case (vs1)
              5'b00000: {f.op, op.divides} = {FloatSqrt, 1'b1};
              5'b00100: f.op = FloatRsqrt7;
              5'b00101: f.op = FloatReciprocal7;
              5'b10000: f.op = FloatClass;
              default:  legal = 1'b0;
            endcase
          end
          6'b010111: begin  // vfmerge, vfmv.v.f
            {forms, unit} = {X, UnitInteger};
            {op.mask_is_operand, op.swap_ab, a.used} = {!unmasked, unmasked, !unmasked};
            legal &= !unmasked || vs2 == '0;
          end
          6'b011000: {f.op, d.width} = {FloatEqual, 3'd0};
          6'b011001: {f.op, d.width} = {FloatLessEqual, 3'd0};
          6'b011011: {f.op, d.width} = {FloatLess, 3'd0};
          6'b011100: {f.op, d.width} = {FloatNotEqual, 3'd0};
          6'b011101: {forms, f.op, d.width, op.swap_ab} = {X, FloatLess, 3'd0, 1'b1};
          6'b011111: {forms, f.op, d.width, op.swap_ab} = {X, FloatLessEqual, 3'd0, 1'b1};
          6'b100000: {f.op, op.divides} = {FloatDivide, 1'b1};
          6'b100001: {forms, f.op, op.divides, op.swap_ab} = {X, FloatDivide, 2'b11};
          6'b100100: f.op = FloatMultiply;
          6'b100111: {forms, f.op, f.negate_addend, op.swap_ab} = {X, FloatAdd, 2'b11};
          6'b101???: begin  // vfmadd, vfnmadd, vfmsub, vfnmsub, vfmacc, vfnmacc, vfmsac, vfnmsac
            {f.op, c.used, op.swap_ac} = {FloatFma, 1'b1, !funct6[2]};
            {f.negate_product, f.negate_addend} = {funct6[0], funct6[0] ^ funct6[1]};
          end
          default: forms = '0;
        endcase
        legal &= sew == (converts_half ? 3'd4 : 3'd5) && state_i.frm <= ToNearestAway;
      end

      // Moves between element 0 and a scalar register, which ignore LMUL.
      if (funct6 == 6'b010000 && !is_plain && unit != UnitScan) begin
        legal &= unmasked && (form == V ? vs1 : vs2) == '0;
        {a.single, d.single, b.used} = 3'b110;
        {a.used, op.to_scalar, d.used, op.swap_ab} = form == V ? 4'b1100 : 4'b0011;
        vl = word_t'(form == V || vl != '0);
      end
      if (reduces) {unit, b.single, d.single} = {UnitReduce, 2'b11};
      if (bitwise) {a.width, b.width, d.width} = '0;
      distinct |= unit inside {UnitGather, UnitCompress} || op.slide_up;
      width = bitwise ? 3'd5 : a.width > d.width ? a.width : d.width;

      legal &= (form & forms) != '0 && group_legal(a, ratio) && group_legal(b, ratio)
            && group_legal(d, ratio) && overlap_legal(d, 1, a, ratio, distinct)
            && overlap_legal(d, 1, b, ratio, distinct)
            && (unmasked || !d.used || d.number != '0 || d.single || (d.width == '0 && !distinct));
      illegal_o = !legal;

      a_elements = unit == UnitGather ? most : vl;
      op.bound = length_t'(most);
      if (unit == UnitSlide) begin
        offset = op.slide_inserts ? 1 : offset > most ? most : offset;
        op.offset = length_t'(offset);
        op.bound = length_t'(op.slide_up ? offset : op.slide_inserts ? vl - 1 : most - offset);
        if (!op.slide_up && !op.slide_inserts) a_elements = vl + offset > most ? most : vl + offset;
      end
      op.scalar = unit == UnitGather ? offset
                : unit == UnitSlide && !op.slide_inserts ? '0 : extend(scalar, sew, b.is_signed);
      op.step = bitwise ? 4'(RowLog) : op.ordered || unit == UnitCompress ? '0
              : 4'(RowLog) - (unit == UnitGather ? 4'd5 : 4'(width));
      op.serial = serial_i;
      op.a = operand_of(a, a_elements);
      op.b = operand_of(b, vl);
      op.c = operand_of(c, vl);
      op.d = operand_of(d, vl);
      op.mask = operand_of('{used: !unmasked, default: '0}, vl);
      op.vl = length_t'(vl);
      op.masked = !unmasked && !op.mask_is_operand;
      op.b_is_scalar = form != V;
      op.scalar_destination = {is_float, instruction_i.rd};
      {n.a_signed, n.b_signed} = {a.is_signed, b.is_signed};
      op.execute.unit = unit;
      op.execute.is_float = is_float;
      op.execute.gives_flags = d.width == '0 && !bitwise;
      op.execute.width = width;
      op.execute.integer_control = n;
      op.execute.float_control = f;
      usage_o.reads = rows_from(op.a, 0) | rows_from(op.b, 0) | rows_from(op.c, 0)
                    | rows_from(op.mask, 0);
      usage_o.writes = rows_from(op.d, 0);
    end
    op_o = op;
  end

  logic unused_bits;
  assign unused_bits = {instruction_i.opcode, state_i.vtype[7:6]} != '0;
endmodule
