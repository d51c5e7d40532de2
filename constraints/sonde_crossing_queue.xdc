# UNTRIED: Vivado has not read this file. It constrains every clock crossing in a design:
#   read_xdc -ref sonde_crossing_queue sonde_crossing_queue.xdc
# Read it after the clocks are made, and do not put the two into asynchronous clock groups, which
# would override it.

set source_clock [get_clocks -of_objects [get_ports source_clk]]
set sonde_clock [get_clocks -of_objects [get_ports aclk]]

# Within one period of the faster clock, a Gray pointer is never seen with two bits under way, and
# an entry arrives before the pointer that announces it.
set limit [get_property -min PERIOD [list $source_clock $sonde_clock]]

set_max_delay -datapath_only $limit -from $sonde_clock -to [get_cells u_to_source/first_q*]
set_max_delay -datapath_only $limit -from $source_clock -to [get_cells u_from_source/first_q*]
set_max_delay -datapath_only $limit -from [get_cells entry_q*] -to $sonde_clock
