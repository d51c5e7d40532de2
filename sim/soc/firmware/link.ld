/* The address map of the example SoC. The simulation loads the image into cleared memory. */
soc_core = 0x10000000;
soc_stimulus = 0x40000000;
soc_shared = 0x80000000;
soc_sonde = 0x90000000;
soc_core0 = 0xA0000000;
soc_samplers = 0xB0000000;

MEMORY { ram : ORIGIN = 0, LENGTH = 60K }
stack_top = 64K;

ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) } > ram
    .note.gnu.build-id : { soc_build_id = .; *(.note.gnu.build-id) } > ram
    /* Apart from the data, so that the host trusts these strings as arguments of SONDE_LOG. */
    .rodata : { *(.rodata* .srodata*) } > ram
    .data : { *(.data* .sdata*) . = ALIGN(4); } > ram
    .bss : { *(.bss* .sbss*) } > ram
    .sonde_log 0 (INFO) : { KEEP(*(.sonde_log)) }
}
