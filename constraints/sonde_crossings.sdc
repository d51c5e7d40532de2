# UNTRIED: no tool has read this file. It constrains the clock crossings between two clocks of a
# design. Change the first three lines, and the patterns if your tool names registers otherwise. Do
# not put the two clocks into asynchronous clock groups, which would override it.

set source_clock [get_clocks source_clk]
set sonde_clock [get_clocks aclk]
set faster_period 8.0

# Within one period of the faster clock, a Gray pointer is never seen with two bits under way, and
# an entry arrives before the pointer that announces it.
proc sonde_limit_delay {from to limit} {
  set_max_delay $limit -from $from -to $to
  set_false_path -hold -from $from -to $to
}

sonde_limit_delay $sonde_clock [get_cells -hierarchical *u_to_source*first_q*] $faster_period
sonde_limit_delay $source_clock [get_cells -hierarchical *u_from_source*first_q*] $faster_period
sonde_limit_delay [get_cells -hierarchical *u_queue*entry_q*] $sonde_clock $faster_period
