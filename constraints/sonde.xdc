# UNTRIED: Vivado has not read this file. It is for an out-of-context run of `sonde`; inside a
# design, the constraint on the clock that drives aclk is all that Sonde needs.

create_clock -name aclk -period 8.000 [get_ports aclk]

# Leaves 40% of the cycle to the logic on the other side of each port.
set_input_delay -clock aclk 3.200 [get_ports -filter {DIRECTION == IN && NAME != aclk}]
set_output_delay -clock aclk 3.200 [all_outputs]
