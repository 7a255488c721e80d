// A queue. An item pushed in one cycle can be popped in the next. No output depends on an input.
// A push while full and a pop while empty do nothing, so the ports also serve as valid and ready.
module sluice_fifo #(
  parameter type item_t = logic,
  parameter int  Depth  = 2
) (
  input  logic  clk_i,
  input  logic  rst_ni,
  input  logic  push_i,
  input  item_t item_i,
  output logic  ready_o,
  input  logic  pop_i,
  output item_t item_o,
  output logic  valid_o
);
  typedef logic [(Depth > 1 ? $clog2(Depth) : 1)-1:0] slot_t;
  typedef logic [$clog2(Depth+1)-1:0] count_t;

  item_t items_q[Depth];
  slot_t head_q, tail_q;
  count_t count_q;

  assign ready_o = count_q != count_t'(Depth);
  assign valid_o = count_q != '0;
  assign item_o  = items_q[head_q];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      head_q  <= '0;
      tail_q  <= '0;
      count_q <= '0;
    end else if (push_i || valid_o) begin
      if (push_i && ready_o) begin
        items_q[tail_q] <= item_i;
        tail_q <= tail_q == slot_t'(Depth - 1) ? '0 : tail_q + 1'b1;
      end
      if (pop_i && valid_o) head_q <= head_q == slot_t'(Depth - 1) ? '0 : head_q + 1'b1;
      count_q <= count_q + count_t'(push_i && ready_o) - count_t'(pop_i && valid_o);
    end
  end
endmodule
