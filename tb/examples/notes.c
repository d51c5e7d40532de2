#include "examples.h"

SONDE_EMBED(example_names, "tb/examples/names.csv");

enum sonde_error example_notes(const void *build_id_section) {
    TRY(sonde_note_names(&example_sonde, example_names, example_names_bytes));
    return sonde_note_gnu_build_id(&example_sonde, SONDE_ANY_CORE, build_id_section);
}
