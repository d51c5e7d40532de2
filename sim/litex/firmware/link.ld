/* LiteX's start-up code stays in ROM, and copies all the rest to main RAM as if it were data. Sonde's
   driver comes last, so that its size does not move CoreMark in the caches. */
INCLUDE generated/output_format.ld
INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS {
    .start : { KEEP(*crt0.o(.text)) *(.near_start) } > rom
    .text : ALIGN(32) { _fdata = .; EXCLUDE_FILE(sonde_*) *(.text .text.*) } > main_ram AT > rom
    .rodata : ALIGN_WITH_INPUT { EXCLUDE_FILE(sonde_*) *(.rodata* .srodata*) } > main_ram AT > rom
    .driver_text : ALIGN_WITH_INPUT { *(.text .text.*) } > main_ram AT > rom
    .driver_rodata : ALIGN_WITH_INPUT { *(.rodata* .srodata*) . = ALIGN(4); } > main_ram AT > rom
    .note.gnu.build-id : { build_id_section = .; KEEP(*(.note.gnu.build-id)) } > main_ram AT > rom
    .data : ALIGN_WITH_INPUT { *(.data* .sdata*) . = ALIGN(4); _edata = .; } > main_ram AT > rom
    .stack (NOLOAD) : ALIGN(8K) { . += 4K; _fstack = .; *(.noinit) } > main_ram
    .bss (NOLOAD) : { _fbss = .; *(.sbss* .bss*) . = ALIGN(4); _ebss = .; } > main_ram
    .sonde_log 0 (INFO) : { KEEP(*(.sonde_log)) }
    /DISCARD/ : { *(.eh_frame) }
}
_fdata_rom = LOADADDR(.text);
