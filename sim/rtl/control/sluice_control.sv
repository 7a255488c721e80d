// The control registers, the counters and the life of a run: idle, running, then draining the bus.
// The core and the vector unit are in reset unless running, and the DMA engine while idle.
module sluice_control import sluice_config_pkg::*, sluice_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  access_t     access_i,
  output logic        grant_o,
  output logic        error_o,
  output word_t       data_o,
  output access_t     memory_o,
  input  logic        memory_grant_i,
  input  word_t       memory_data_i,

  output logic        running_o,
  output logic        active_o,  // Running or draining.
  output logic        may_fetch_o,
  output word_t       boot_address_o,
  output word_t       tohost_address_o,
  output logic        interrupt_o,
  input  logic        quiet_i,
  input  word_t       pc_i,
  input  logic        finish_i,
  input  word_t       finish_value_i,
  input  fault_t      fault_i,
  input  logic        drained_i,
  input  events_t     events_i,
  output logic [63:0] cycles_o,
  output logic [63:0] instructions_o
);
  logic halt_q, step_q, done_q, from_memory_q, in_registers, halted, expired;
  logic [63:0] watchdog_q, counters_q[Counters];
  word_t result_q, value, value_q, offset, command, address;
  fault_t fault_q;

  assign address = access_i.address & ~32'd3;
  assign in_registers = address < ControlCounters + 8 * Counters;
  assign halted = halt_q && !step_q && quiet_i;
  assign may_fetch_o = !halt_q || step_q;
  assign cycles_o = counters_q[CounterCycles];
  assign instructions_o = counters_q[CounterInstructions];
  assign expired = watchdog_q != '0 && cycles_o + 1 >= watchdog_q;
  assign command = access_i.valid && access_i.write && address == ControlCommand
      ? merge_bytes('0, access_i.data, access_i.bytes) : '0;

  always_comb begin
    memory_o = '0;
    offset = '0;
    value = '0;
    if (access_i.valid) begin
      memory_o = access_i;
      offset = address - (address >= ControlScratchpadWindow ? ControlScratchpadWindow
                                                             : ControlCodeWindow);
      memory_o.valid = offset < (address >= ControlScratchpadWindow ? ScratchpadBytes : CodeBytes);
      memory_o.address = offset + (address >= ControlScratchpadWindow ? ScratchpadBase : CodeBase);
      if (in_registers)
        case (address)
          ControlIdentity: value = Identity;
          ControlRegisterBits: value = RegisterBits;
          ControlDatapathBits: value = DatapathBits;
          ControlCodeBytes: value = CodeBytes;
          ControlScratchpadBytes: value = ScratchpadBytes;
          ControlBanks: value = Banks;
          ControlBusBytes: value = BusBytes;
          ControlTags: value = DmaTags;
          ControlBootAddress: value = boot_address_o;
          ControlTohostAddress: value = tohost_address_o;
          ControlWatchdog: value = watchdog_q[31:0];
          ControlWatchdog + 4: value = watchdog_q[63:32];
          ControlStatus:
            value = (active_o ? StatusRunning : '0) | (running_o && halted ? StatusHalted : '0)
                  | (done_q ? StatusDone : '0) | (fault_q.valid ? StatusFaulted : '0);
          ControlResult: value = result_q;
          ControlPc: value = running_o ? pc_i : fault_q.pc;
          ControlFaultCause: value = word_t'(fault_q.cause);
          ControlFaultValue: value = fault_q.value;
          ControlFaultTag: value = word_t'(fault_q.tag);
          default:
            if (address >= ControlCounters)
              value = counters_q[(address-ControlCounters)/8][32*address[2]+:32];
        endcase
    end
  end

  assign grant_o = !memory_o.valid || memory_grant_i;
  assign error_o = !memory_o.valid && !in_registers;
  assign data_o  = from_memory_q ? memory_data_i : value_q;

  function automatic word_t written(word_t old);
    return merge_bytes(old, access_i.data, access_i.bytes);
  endfunction

  function automatic logic [8:0] increment(int counter);
    case (counter)
      CounterCycles:           return 9'(running_o && !halted);
      CounterInstructions:     return 9'(events_i.instruction);
      CounterVectorArithmetic: return 9'(events_i.vector_arithmetic);
      CounterVectorMemory:     return 9'(events_i.vector_memory);
      CounterTagStalls:        return 9'(events_i.tag_stall);
      CounterBankConflicts:    return 9'(events_i.bank_conflict);
      CounterDmaBytes:         return events_i.dma_bytes;
      CounterDirectAccesses:   return 9'(events_i.direct_access);
      CounterBusBeats:         return 9'(events_i.bus_beats);
      default:                 return '0;
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    automatic logic start = (command & CommandStart) != '0 && !active_o;
    value_q <= value;
    from_memory_q <= memory_o.valid;
    if (access_i.valid && access_i.write)
      case (address)
        ControlBootAddress:   boot_address_o <= written(boot_address_o);
        ControlTohostAddress: tohost_address_o <= written(tohost_address_o);
        ControlWatchdog:      watchdog_q[31:0] <= written(watchdog_q[31:0]);
        ControlWatchdog + 4:  watchdog_q[63:32] <= written(watchdog_q[63:32]);
        default:              ;
      endcase
    if (start || (command & CommandResume) != '0) halt_q <= 1'b0;
    if ((command & CommandHalt) != '0) halt_q <= 1'b1;
    if (start || (command & CommandAcknowledge) != '0) interrupt_o <= 1'b0;
    step_q <= (command & CommandStep) != '0 && halted;

    if (active_o || start || !rst_ni)
      for (int i = 0; i < Counters; i++)
        counters_q[i] <= start || !rst_ni ? '0 : counters_q[i] + 64'(increment(i));

    if (start) begin
      {running_o, active_o, done_q} <= 3'b110;
      result_q <= '0;
      fault_q  <= '0;
    end else if (running_o) begin
      if (finish_i) result_q <= finish_value_i;
      if (fault_i.valid || finish_i || expired || (command & CommandAbort) != '0) begin
        running_o <= 1'b0;
        fault_q <= fault_i.valid ? fault_i
            : '{valid: !finish_i, cause: finish_i ? '0 : 5'(expired ? CauseWatchdog : CauseAborted),
                pc: pc_i, default: '0};
      end
    end else if (active_o && drained_i) {active_o, done_q, interrupt_o} <= 3'b011;

    if (!rst_ni) begin
      {running_o, active_o, done_q, interrupt_o, halt_q, step_q} <= '0;
      boot_address_o <= CodeBase;
      tohost_address_o <= '0;
      watchdog_q <= '0;
      result_q <= '0;
      fault_q <= '0;
    end
  end
endmodule
