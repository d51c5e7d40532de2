// The least firmware that leaves a capture, for check.sh to link with and without its notes.
#include "sonde_notes.h"

extern volatile uint32_t registers[];
extern uint32_t memory[];
extern const char build_id_section[];

#ifdef WITH_NOTES
SONDE_EMBED(names, "tb/examples/names.csv");
#endif

int main(void) {
    static const struct sonde_platform platform = {.registers = registers};
    static const struct sonde_layout layout = {
        .address = 0x80000000, .bytes = 0x10000, .memory = memory, .trace_blocks = 4};
    static struct sonde sonde;
    sonde_init(&sonde, &platform);
    sonde_window_set(&sonde, layout.address, layout.bytes);
    sonde_region_create(&sonde, &layout);
#ifdef WITH_NOTES
    sonde_note_names(&sonde, names, names_bytes);
    sonde_note_gnu_build_id(&sonde, SONDE_ANY_CORE, build_id_section);
#endif
    return sonde_trace_start(&sonde);
}
