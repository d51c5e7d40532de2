/* The address map of the JTAG SoC. The simulation loads the image into cleared memory. */
soc_uart = 0x20000000;
soc_region = 0x80000000;
soc_sonde = 0x90000000;
soc_sampler = 0xB0000000;

MEMORY { ram : ORIGIN = 0, LENGTH = 60K }
stack_top = 64K;

ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) } > ram
    .note.gnu.build-id : { soc_build_id = .; KEEP(*(.note.gnu.build-id)) } > ram
    .data : { *(.rodata* .srodata* .data* .sdata*) . = ALIGN(4); } > ram
    .bss : { *(.bss* .sbss*) } > ram
}
