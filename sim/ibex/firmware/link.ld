/* The address map of the Ibex SoC. The simulation loads the image into cleared memory. */
board_capture = 0x00100000;
board = 0x20000000;
board_sonde = 0x80000000;
board_sampler = 0x90000000;
board_latency = 0xA0000000;
board_stimulus = 0xB0000000;

MEMORY { ram : ORIGIN = 0, LENGTH = 112K }
stack_top = 128K;

ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) } > ram
    .note.gnu.build-id : { board_build_id = .; *(.note.gnu.build-id) } > ram
    .rodata : { *(.rodata* .srodata*) } > ram
    .data : { *(.data* .sdata*) . = ALIGN(4); } > ram
    .bss : { *(.bss* .sbss*) } > ram
}
