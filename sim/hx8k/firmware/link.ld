/* The address map of sonde_hx8k. Code and constants stay in the flash. */
board_sonde = 0x200000;
board_sampler = 0x300000;
board_uart = 0x300100;
board_status = 0x300200;

/* The 6 KiB of RAM. In the region, the header, the FIFO and a counter record lie below the trace
   ring at 0x1000, and the notes above it. */
MEMORY {
    flash : ORIGIN = 0x100000, LENGTH = 256K
    stack : ORIGIN = 0x0980, LENGTH = 512
    variables : ORIGIN = 0x0B80, LENGTH = 512
    region : ORIGIN = 0x0D80, LENGTH = 5K
}
stack_top = ORIGIN(stack) + LENGTH(stack);
board_region = ORIGIN(region);
board_region_end = ORIGIN(region) + LENGTH(region);

ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.reset)) *(.text*) } > flash
    .note.gnu.build-id : { board_build_id = .; *(.note.gnu.build-id) } > flash
    .rodata : { *(.rodata* .srodata*) . = ALIGN(4); } > flash
    .data : ALIGN(4) { data_start = .; *(.data* .sdata*) . = ALIGN(4); } > variables AT > flash
    .bss : { bss_start = .; *(.bss* .sbss*) . = ALIGN(4); bss_end = .; } > variables
    data_image = LOADADDR(.data);
    data_end = ADDR(.data) + SIZEOF(.data);
}
