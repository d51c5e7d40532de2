// The bank's count of sonde_skip.h.
#include "sonde_model_bank_parts.h"
#include "sonde_skip.h"

void sonde_model_bank_skip(struct sonde_model_bank *bank, enum sonde_count count, uint64_t amount) {
    const struct sonde_visit *visit = &bank->sweep.stage[3];
    if (count == SONDE_COUNT_COUNTER_WORD && (visit->low_word || visit->high_word)) {
        bank->found.value += visit->low_word ? amount : amount << 32;
    }
}
