// sonde_dma_changes: the fields that format 2 adds to a record. docs/format.md defines them.
#include "sonde_model_dma_parts.h"

// The changes that precede a snapshot have all been told so many cycles after it is taken.
enum { TELLING_CYCLES = 2 };
enum { GROUP_COUNTERS = 32, LAST_ERA = (1 << SONDE_RECORD_HEAD_RANGE_ERA_WIDTH) - 1 };

static void note_change(struct sonde_dma_note *note, unsigned counter) {
    uint8_t group = (uint8_t)(counter / GROUP_COUNTERS);
    if (note->changed == 0) {
        note->group = group;
    }
    note->all_groups |= group != note->group;
    note->changed |= 1U << counter % GROUP_COUNTERS;
}

static void add_note(struct sonde_model_dma *dma) {
    struct sonde_dma_changes *changes = &dma->changes;
    const struct sonde_dma_note *note = &changes->note;
    uint32_t *head = dma->record.word;
    uint32_t *tail = sonde_dma_record_tail(dma);

    head[SONDE_RECORD_HEAD_FLAGS_WORD] |=
        SONDE_IN_FIELD(note->reconfigured, SONDE_RECORD_HEAD_FLAGS_RECONFIGURED) |
        SONDE_IN_FIELD(note->replaced, SONDE_RECORD_HEAD_FLAGS_REPLACED);
    head[SONDE_RECORD_HEAD_RANGE_WORD] |=
        SONDE_IN_FIELD(note->group, SONDE_RECORD_HEAD_RANGE_GROUP) |
        SONDE_IN_FIELD(note->all_groups, SONDE_RECORD_HEAD_RANGE_ALL_GROUPS) |
        SONDE_IN_FIELD(changes->era, SONDE_RECORD_HEAD_RANGE_ERA);
    head[SONDE_RECORD_HEAD_TIME_HI_WORD] |=
        SONDE_IN_FIELD(changes->order, SONDE_RECORD_HEAD_TIME_HI_ORDER_LO);
    tail[SONDE_RECORD_TAIL_MISSED_WORD] |=
        SONDE_IN_FIELD(changes->order >> 8, SONDE_RECORD_TAIL_MISSED_ORDER_HI);
    tail[SONDE_RECORD_TAIL_CHANGED_WORD] = note->changed;

    changes->order++;
    if ((note->changed != 0 || dma->engine.job.clear) && changes->era < LAST_ERA) {
        changes->era++;
    }
    changes->note = (struct sonde_dma_note){0};
}

// A task's time slice is one load, and then a copy of the same counters.
static void end_slice(struct sonde_model_dma *dma) {
    struct sonde_dma_changes *changes = &dma->changes;
    const struct sonde_dma_job *copy = &dma->engine.job;
    const struct sonde_dma_job *load = &changes->load;
    uint32_t *tail = sonde_dma_record_tail(dma);

    if (changes->slice == SONDE_SLICE_ONE_LOAD && load->first == copy->first &&
        load->count == copy->count) {
        uint32_t source = (uint32_t)load->addr;
        tail[SONDE_COPY_TAIL_SEQUENCE_WORD] |= source & SONDE_COPY_TAIL_SEQUENCE_SOURCE_HI_MASK;
        tail[SONDE_COPY_TAIL_LOAD_WORD] |=
            (source & SONDE_COPY_TAIL_LOAD_SOURCE_LO_MASK) | SONDE_COPY_TAIL_LOAD_RESUMED_MASK |
            SONDE_IN_FIELD(changes->discarded, SONDE_COPY_TAIL_LOAD_DISCARDED);
    }
    changes->slice = SONDE_SLICE_UNCHANGED;
}

static void pass_edge(struct sonde_model_dma *dma) {
    struct sonde_dma_changes *changes = &dma->changes;
    const struct sonde_dma_engine *engine = &dma->engine;
    if (engine->loads) {
        bool is_first = changes->slice == SONDE_SLICE_UNCHANGED;
        changes->slice = is_first ? SONDE_SLICE_ONE_LOAD : SONDE_SLICE_SPOILED;
        changes->load = engine->job;
        changes->discarded = false;
        return;
    }
    add_note(dma);
    if (!engine->owner.sample) {
        end_slice(dma);
    } else if (engine->job.clear && changes->slice == SONDE_SLICE_ONE_LOAD) {
        changes->slice = SONDE_SLICE_SPOILED;
    }
}

void sonde_dma_changes_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    struct sonde_dma_changes *changes = &dma->changes;
    bool dma_loads = in->word_next && now->engine.loads;
    bool software_changes = in->reg_cleared || in->reg_loaded || in->reg_configured;

    if (in->snap_taken) {
        changes->until_edge = TELLING_CYCLES;
    } else if (changes->until_edge != 0 && --changes->until_edge == 0) {
        pass_edge(dma);
    }

    if (dma_loads || software_changes) {
        note_change(&changes->note, in->change_index);
    }
    changes->note.replaced |= dma_loads || in->reg_loaded;
    changes->note.reconfigured |= in->reg_configured;
    changes->discarded |= in->word_valid && now->engine.loads && in->word != 0;
    if (software_changes) {
        changes->slice = SONDE_SLICE_SPOILED;
    }
}
