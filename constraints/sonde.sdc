# UNTRIED: no tool has read this file. It constrains `sonde` as a block of its own.
# Sonde has one clock and a synchronous reset, and needs no false or multicycle path.

set period 8.0
create_clock -name aclk -period $period [get_ports aclk]

# Leaves 40% of the cycle to the logic on the other side of each port.
set data_inputs [get_ports {aresetn s_axil_* m_axi_* event_lines* freeze trace_* error_in trigger_in time_in*} \
  -filter {direction == in}]
set_input_delay -clock aclk [expr {0.4 * $period}] $data_inputs
set_output_delay -clock aclk [expr {0.4 * $period}] [all_outputs]
