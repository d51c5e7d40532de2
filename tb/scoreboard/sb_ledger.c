// Keeps the time and fates of each offered event, and audits the reports' totals against them.
// An audit waits for the next flush where it can, since only then are all earlier fates known.
#include "sb_trace.h"

#include <stdlib.h>

enum {
    DROPS = 1,             // among the totals
    MAX_ENTRIES = 1 << 19, // for each source; beyond these two, audits go ahead with looser bounds
    MAX_REPORTS = 256,
    FATE_BITS = 8,
    FATE_MASK = (1 << FATE_BITS) - 1,
    READ_LAG = 4, // cycles from an offer until TRACE_TOTAL must count it
};

struct bounds {
    uint64_t low[SB_TOTALS], high[SB_TOTALS];
};

struct account {
    struct sb_queue entries; // time << FATE_BITS | fates
    struct bounds retired;   // of the events that have left `entries`
    struct bounds all;
    uint64_t overflowed;       // entries before this time may have been retired without an audit
    uint64_t reported_drops;   // by the latest report audited
    uint64_t latest_offer;     // cycle
    uint64_t during_write;     // events offered since the latest write began
    uint64_t that_write_began; // cycle
};

struct sb_ledger {
    struct account account[SONDE_PIN_SOURCES];
    struct sb_queue reports;
};

static const char *const total_names[] = {"offered", "dropped", "filtered", "out of range"};

// `sure` and `possible` are added to the low and the high bounds.
static void tally(struct bounds *bounds, unsigned fates, int64_t sure, int64_t possible) {
    bounds->low[0] += sure;
    bounds->high[0] += possible;
    for (unsigned k = 1; k < SB_TOTALS; k++) {
        unsigned fate = 1U << (k - 1);
        bounds->low[k] += fates == fate ? sure : 0;
        bounds->high[k] += (fates & fate) != 0 ? possible : 0;
    }
}

static uint64_t *entry_at(const struct account *account, uint64_t number) {
    return sb_queue_at(&account->entries, number);
}

// The times between which the first drop lies, as far as the entries seen so far tell.
static void note_drop(struct sb_span *first_drop, uint64_t entry) {
    if ((entry & SB_DROPPED) != 0) {
        first_drop->first = sb_min(first_drop->first, entry >> FATE_BITS);
    }
    if ((entry & FATE_MASK) == SB_DROPPED) {
        first_drop->last = sb_min(first_drop->last, entry >> FATE_BITS);
    }
}

static void audit_source(struct scoreboard *sb, unsigned source, const struct sb_report *report,
                         struct sb_span *first_drop) {
    struct account *account = &sb->ledger->account[source];
    struct sb_queue *entries = &account->entries;
    for (; !sb_queue_empty(entries); entries->head++) {
        uint64_t entry = *entry_at(account, entries->head);
        if (entry >> FATE_BITS >= report->time) {
            break;
        }
        tally(&account->retired, entry & FATE_MASK, 1, 1);
        note_drop(first_drop, entry);
    }
    // External time may pause, so that earlier cycles have the report's own time.
    struct bounds bounds = account->retired;
    bool exact = report->time >= account->overflowed;
    for (uint64_t n = entries->head; n != entries->tail && sb->params.external_time &&
                                     *entry_at(account, n) >> FATE_BITS == report->time;
         n++) {
        tally(&bounds, *entry_at(account, n) & FATE_MASK, 0, 1);
        exact = false;
    }
    for (unsigned k = 0; k < SB_TOTALS; k++) {
        uint64_t total = report->total[source][k];
        bool may_lag = report->overflow && k == DROPS;
        bounds.low[k] = may_lag ? account->reported_drops : bounds.low[k];
        SB_REQUIRE((total >= bounds.low[k] || report->time < account->overflowed) &&
                       total <= bounds.high[k],
                   "the report of time %" PRIu64 " has %" PRIu64 " events %s for source %u, not "
                   "%" PRIu64 " to %" PRIu64,
                   report->time, total, total_names[k], source, bounds.low[k], bounds.high[k]);
        if (exact && !may_lag) {
            account->retired.low[k] = account->retired.high[k] = total;
        }
    }
}

static void audit_oldest(struct scoreboard *sb) {
    const struct sb_report *report = sb_queue_pop(&sb->ledger->reports);
    struct sb_span first_drop = {SB_NEVER, SB_NEVER};
    bool new_drops = false;
    bool traceable = !sb->params.external_time;
    for (unsigned source = 0; source < sb->params.trace_sources; source++) {
        struct account *account = &sb->ledger->account[source];
        audit_source(sb, source, report, &first_drop);
        new_drops |= report->total[source][DROPS] != account->reported_drops;
        account->reported_drops = report->total[source][DROPS];
        traceable &= account->overflowed == 0;
    }
    if (!report->follows_previous) {
        return;
    }
    SB_REQUIRE(new_drops == ((report->causes & SB_CAUSE_DROP) != 0),
               "the report of time %" PRIu64 " should have cause DROP = %d", report->time,
               new_drops);
    if (new_drops && traceable && report->early_drop_time) {
        uint32_t age = (uint32_t)report->time - report->first_drop;
        SB_REQUIRE(report->time - age <= first_drop.last,
                   "the report of time %" PRIu64 " puts the first drop at %u, after %" PRIu64,
                   report->time, report->first_drop, first_drop.last);
    } else if (new_drops && traceable) {
        uint32_t late = report->first_drop - (uint32_t)first_drop.first;
        SB_REQUIRE(late <= sb_min(first_drop.last, report->time) - first_drop.first,
                   "the report of time %" PRIu64 " puts the first drop at %u, not %" PRIu64
                   " to %" PRIu64,
                   report->time, report->first_drop, first_drop.first, first_drop.last);
    }
}

static void audit_all(struct scoreboard *sb) {
    while (!sb_queue_empty(&sb->ledger->reports)) {
        audit_oldest(sb);
    }
}

void sb_ledger_report(struct scoreboard *sb, const struct sb_report *report) {
    *(struct sb_report *)sb_queue_push(&sb->ledger->reports) = *report;
    if ((report->causes & SB_CAUSES_THAT_FLUSH) != 0) {
        audit_all(sb);
    } else if (sb_queue_size(&sb->ledger->reports) > MAX_REPORTS) {
        audit_oldest(sb);
    }
}

// Earlier reports may still come, so this retires nothing.
void sb_ledger_final_report(struct scoreboard *sb, const struct sb_report *report) {
    for (unsigned source = 0; source < sb->params.trace_sources; source++) {
        const struct account *account = &sb->ledger->account[source];
        struct bounds bounds = account->retired;
        for (uint64_t n = account->entries.head; n != account->entries.tail; n++) {
            uint64_t time = *entry_at(account, n) >> FATE_BITS;
            bool before = time < report->time;
            bool paused = time == report->time && sb->params.external_time;
            tally(&bounds, *entry_at(account, n) & FATE_MASK, before, before || paused);
        }
        for (unsigned k = 0; k < SB_TOTALS; k++) {
            uint64_t total = report->total[source][k];
            SB_REQUIRE(total >= bounds.low[k] && total <= bounds.high[k],
                       "the final report has %" PRIu64 " events %s for source %u, not %" PRIu64
                       " to %" PRIu64,
                       total, total_names[k], source, bounds.low[k], bounds.high[k]);
        }
    }
}

uint64_t sb_ledger_add(struct scoreboard *sb, unsigned source, unsigned fates) {
    struct account *account = &sb->ledger->account[source];
    if (sb_queue_size(&account->entries) == MAX_ENTRIES) {
        audit_all(sb);
    }
    if (sb_queue_size(&account->entries) == MAX_ENTRIES) {
        uint64_t entry = *(uint64_t *)sb_queue_pop(&account->entries);
        tally(&account->retired, entry & FATE_MASK, 1, 1);
        account->overflowed = (entry >> FATE_BITS) + 1;
    }
    *(uint64_t *)sb_queue_push(&account->entries) = sb->time << FATE_BITS | fates;
    tally(&account->all, fates, 1, 1);
    account->latest_offer = sb->cycle;
    if (sb->writing != NULL) {
        bool same = account->that_write_began == sb->writing->span.first;
        account->during_write = same ? account->during_write + 1 : 1;
        account->that_write_began = sb->writing->span.first;
    }
    return account->entries.tail - 1;
}

void sb_ledger_narrow(struct scoreboard *sb, unsigned source, uint64_t number, unsigned fates) {
    struct account *account = &sb->ledger->account[source];
    if (number >= account->entries.head) {
        uint64_t *entry = entry_at(account, number);
        tally(&account->all, *entry & FATE_MASK, -1, -1);
        *entry &= ~(uint64_t)FATE_MASK | fates;
        tally(&account->all, *entry & FATE_MASK, 1, 1);
    }
}

void sb_ledger_read(struct scoreboard *sb, const struct sb_access *access) {
    unsigned source = (access->address - SONDE_TRACE_TOTAL) / SONDE_TRACE_TOTAL_STRIDE;
    unsigned k = access->address % SONDE_TRACE_TOTAL_STRIDE / 8;
    const struct account *account = &sb->ledger->account[source];
    uint64_t too_new = account->latest_offer + READ_LAG + 1;
    too_new -= sb_min(too_new, access->span.first);
    uint64_t low = account->all.low[k] - sb_min(account->all.low[k], too_new);
    uint64_t high = account->all.high[k];
    if (k == DROPS && sb_sources_keep_newest(sb)) { // what gave way is counted late
        low = account->reported_drops;
    }
    if (access->address % 8 != 0) {
        low >>= 32;
        high >>= 32;
    }
    SB_REQUIRE((uint32_t)(access->data - low) <= high - low,
               "TRACE_TOTAL has %u events %s for source %u, not %" PRIu64 " to %" PRIu64,
               access->data, total_names[k], source, low, high);
}

void sb_ledger_idle(struct scoreboard *sb) {
    audit_all(sb);
    for (unsigned source = 0; source < sb->params.trace_sources; source++) {
        const struct account *account = &sb->ledger->account[source];
        SB_REQUIRE(account->reported_drops >= account->all.low[DROPS] ||
                       sb_stream_state(sb)->may_have_gaps,
                   "idle is high, but no report has marked the drops of source %u", source);
    }
}

void sb_ledger_clear(struct scoreboard *sb, const struct sb_access *command) {
    audit_all(sb);
    for (unsigned source = 0; source < sb->params.trace_sources; source++) {
        // The trace is stopped, so what came during the command was filtered, or is forgotten.
        struct account *account = &sb->ledger->account[source];
        struct bounds bounds = {{0}, {0}};
        if (account->latest_offer >= command->span.first) {
            tally(&bounds, SB_FILTERED, 0, (int64_t)account->during_write);
        }
        sb_queue_clear(&account->entries);
        *account = (struct account){.entries = account->entries, .retired = bounds, .all = bounds};
    }
}

void sb_ledger_open(struct scoreboard *sb) {
    sb->ledger = sb_allocate(1, sizeof *sb->ledger);
    sb->ledger->reports = SB_QUEUE_OF(struct sb_report);
    for (unsigned source = 0; source < SONDE_PIN_SOURCES; source++) {
        sb->ledger->account[source].entries = SB_QUEUE_OF(uint64_t);
    }
}

void sb_ledger_close(struct scoreboard *sb) {
    audit_all(sb);
    for (unsigned source = 0; source < SONDE_PIN_SOURCES; source++) {
        sb_queue_free(&sb->ledger->account[source].entries);
    }
    sb_queue_free(&sb->ledger->reports);
    free(sb->ledger);
}
