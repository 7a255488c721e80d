// Takes each word access to the memory that holds its address, and holds the code memory.
// Grants are combinational; read data follows in the next cycle, and fetched data holds.
// The code memory's data port and the direct DRAM port serve the core first, then the vector unit.
module sluice_router import sluice_config_pkg::*, sluice_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       fetch_i,
  input  word_t      fetch_address_i,
  output logic       fetch_grant_o,
  output word_t      fetch_data_o,
  input  access_t    core_i,
  output logic       core_grant_o,
  // The host borrows the core's port while that is free.
  input  access_t    host_i,
  output logic       host_grant_o,
  output word_t      scalar_data_o,
  // The vector unit's accesses outside the scratchpad.
  input  access_t    vector_i,
  output logic       vector_grant_o,
  output word_t      vector_data_o,
  input  logic       dma_code_i,
  input  code_word_t dma_code_address_i,
  output logic       dma_code_grant_o,
  output word_t      code_data_o,

  output access_t    scratchpad_o,
  input  logic       scratchpad_grant_i,
  input  word_t      bank_data_i[Banks],
  output access_t    dma_o,
  input  logic       dma_grant_i,
  input  word_t      dma_data_i,
  output access_t    direct_o,
  output logic       direct_from_vector_o,
  input  logic       direct_grant_i,
  input  word_t      direct_data_i
);
  typedef enum logic [1:0] {
    Nobody,
    Scalar,
    Vector,
    Fetch
  } owner_e;

  access_t scalar, code;
  region_e scalar_region, vector_region, fetch_region, scalar_region_q;
  owner_e owner_q, owner;
  logic scalar_grant, vector_direct_q, fetch_direct_q, fetch_landing_q;
  bank_t scalar_bank_q;
  word_t fetched_code, fetched_direct_q;

  assign scalar = core_i.valid ? core_i : host_i;
  assign scalar_region = scalar.valid ? region_of(scalar.address) : Unmapped;
  assign vector_region = vector_i.valid ? region_of(vector_i.address) : Unmapped;
  assign fetch_region = fetch_i ? region_of(fetch_address_i) : Unmapped;

  always_comb begin
    scratchpad_o = scalar;
    scratchpad_o.valid = scalar_region == InScratchpad;
    dma_o = scalar;
    dma_o.valid = scalar_region == InDma;
  end

  always_comb begin
    case (scalar_region)
      InScratchpad: scalar_grant = scratchpad_grant_i;
      InDma:        scalar_grant = dma_grant_i;
      InDram:       scalar_grant = direct_grant_i && owner_q == Scalar;
      default:      scalar_grant = scalar.valid;
    endcase
    case (scalar_region_q)
      InScratchpad: scalar_data_o = bank_data_i[scalar_bank_q];
      InDma:        scalar_data_o = dma_data_i;
      InDram:       scalar_data_o = direct_data_i;
      default:      scalar_data_o = code_data_o;
    endcase
  end

  assign core_grant_o = scalar_grant && core_i.valid;
  assign host_grant_o = scalar_grant && !core_i.valid;
  assign vector_grant_o = vector_region == InCode ? scalar_region != InCode
                                                  : direct_grant_i && owner_q == Vector;
  assign vector_data_o = vector_direct_q ? direct_data_i : code_data_o;
  assign dma_code_grant_o = dma_code_i && scalar_region != InCode && vector_region != InCode;
  assign fetch_grant_o = fetch_region == InDram ? direct_grant_i && owner_q == Fetch : fetch_i;
  assign fetch_data_o = !fetch_direct_q ? fetched_code
                      : fetch_landing_q ? direct_data_i : fetched_direct_q;

  always_comb begin
    owner = owner_q != Nobody ? owner_q
          : scalar_region == InDram ? Scalar
          : vector_region == InDram ? Vector
          : fetch_region == InDram ? Fetch : Nobody;
    case (owner)
      Scalar:  direct_o = scalar;
      Vector:  direct_o = vector_i;
      Fetch:   direct_o = '{valid: 1'b1, address: fetch_address_i, default: '0};
      default: direct_o = '0;
    endcase
  end
  assign direct_from_vector_o = owner_q == Vector;

  always_ff @(posedge clk_i) begin
    owner_q <= rst_ni && !direct_grant_i ? owner : Nobody;
    scalar_region_q <= scalar_region;
    scalar_bank_q <= bank_of(scalar.address);
    vector_direct_q <= vector_region == InDram;
    fetch_landing_q <= fetch_grant_o;
    if (fetch_grant_o) fetch_direct_q <= fetch_region == InDram;
    if (fetch_landing_q) fetched_direct_q <= direct_data_i;
  end

  assign code = scalar_region == InCode ? scalar : vector_region == InCode ? vector_i : '0;

  sluice_code_sram u_code (
    .clk_i,
    .fetch_i        (fetch_region == InCode),
    .fetch_address_i(code_word_t'((fetch_address_i - CodeBase) >> 2)),
    .fetch_data_o   (fetched_code),
    .enable_i       (code.valid || dma_code_i),
    .write_bytes_i  (code.write ? code.bytes : '0),
    .address_i      (code.valid ? code_word_t'((code.address - CodeBase) >> 2)
                                : dma_code_address_i),
    .data_i         (code.data),
    .data_o         (code_data_o)
  );
endmodule
