// A profile in pprof's format: the message Profile of its profile.proto, through gzip.
#include "program.h"
#include "protobuf.h"

#include <stdlib.h>
#include <zlib.h>

// Field numbers
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_COMMENT = 13
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_FILES, MAPPING_HAS_LINES };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };

struct pprof {
    struct output *out;
    z_stream gzip;
    uint64_t strings;
    const struct sonde_profile_result *result;
    uint32_t *location; // by node
};

static void compress_bytes(struct pprof *p, const uint8_t *bytes, size_t size, int flush) {
    enum { ROOM = 16384 };
    p->gzip.next_in = (uint8_t *)bytes;
    p->gzip.avail_in = (uInt)size;
    do {
        p->gzip.next_out = (uint8_t *)output_room(p->out, ROOM);
        p->gzip.avail_out = ROOM;
        deflate(&p->gzip, flush);
        p->out->at = (char *)p->gzip.next_out;
    } while (!p->gzip.avail_out);
}

// A stack can be longer than a message holds, so its locations come as a second part.
static void emit_parts(struct pprof *p, unsigned field, const struct message *first,
                       const struct message *rest, size_t count) {
    struct message head = {0};
    size_t size = first->size;
    for (size_t i = 0; i < count; i++)
        size += rest[i].size;
    message_varint(&head, field << 3 | 2);
    message_varint(&head, size);
    compress_bytes(p, head.bytes, head.size, Z_NO_FLUSH);
    compress_bytes(p, first->bytes, first->size, Z_NO_FLUSH);
    for (size_t i = 0; i < count; i++)
        compress_bytes(p, rest[i].bytes, rest[i].size, Z_NO_FLUSH);
}

static void emit(struct pprof *p, unsigned field, const struct message *message) {
    emit_parts(p, field, message, NULL, 0);
}

// Returns its index in the table of strings.
static uint64_t emit_string(struct pprof *p, const char *text) {
    struct message m = {0};
    message_text(&m, PROFILE_STRING, text);
    compress_bytes(p, m.bytes, m.size, Z_NO_FLUSH);
    return p->strings++;
}

static void emit_type(struct pprof *p, const char *name) {
    struct message type = {0};
    message_number(&type, TYPE_NAME, emit_string(p, name));
    message_number(&type, TYPE_UNIT, emit_string(p, "count"));
    emit(p, PROFILE_SAMPLE_TYPE, &type);
}

static void emit_location(struct pprof *p, uint32_t id, const struct sonde_profile_cost *cost) {
    struct message function = {0}, location = {0}, line = {0};
    message_number(&function, FUNCTION_ID, id);
    message_number(&function, FUNCTION_NAME, emit_string(p, cost->name));
    message_number(&function, FUNCTION_FILE, emit_string(p, cost->file));
    emit(p, PROFILE_FUNCTION, &function);
    message_number(&line, LINE_FUNCTION, id);
    message_number(&line, LINE_NUMBER, cost->line);
    message_number(&location, LOCATION_ID, id);
    message_number(&location, LOCATION_MAPPING, 1);
    message_nest(&location, LOCATION_LINE, &line);
    emit(p, PROFILE_LOCATION, &location);
}

static int by_place(const void *left, const void *right) {
    const struct sonde_profile_cost *a = &(*(const struct sonde_profile_node *const *)left)->cost;
    const struct sonde_profile_cost *b = &(*(const struct sonde_profile_node *const *)right)->cost;
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static void emit_locations(struct pprof *p) {
    const struct sonde_profile_result *r = p->result;
    size_t count = r->nodes - 1, pointer_bytes = sizeof(const struct sonde_profile_node *);
    const struct sonde_profile_node **sorted = allocate(count, pointer_bytes);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &r->node[i + 1];
    qsort(sorted, count, pointer_bytes, by_place);
    uint32_t id = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || by_place(&sorted[i - 1], &sorted[i]) != 0)
            emit_location(p, ++id, &sorted[i]->cost);
        p->location[sorted[i] - r->node] = id;
    }
    free(sorted);
}

static void emit_sample(struct pprof *p, size_t leaf) {
    enum { IN_PART = 512, PARTS = SONDE_PROFILE_MAX_DEPTH / IN_PART + 2 };
    const struct sonde_profile_node *node = p->result->node;
    struct message values = {0}, stack[PARTS];
    message_number(&values, SAMPLE_VALUE, node[leaf].cost.count);
    message_number(&values, SAMPLE_VALUE, node[leaf].cost.self);
    for (size_t i = 0; i < PARTS; i++)
        stack[i].size = 0;
    for (size_t at = leaf, depth = 0; at; at = node[at].parent) {
        message_number(&stack[depth++ / IN_PART], SAMPLE_LOCATION, p->location[at]);
        if (node[at].cost.kind == SONDE_PROFILE_LINE) // it stands for its function
            at = node[at].parent;
    }
    emit_parts(p, PROFILE_SAMPLE, &values, stack, PARTS);
}

void write_pprof(struct output *out, const struct sonde_profile_result *result, const char *event) {
    enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
    struct pprof p = {
        .out = out, .result = result, .location = allocate(result->nodes, sizeof *p.location)};
    if (deflateInit2(&p.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        need_memory(false);
    emit_string(&p, "");
    emit_type(&p, event ? "samples" : "calls");
    emit_type(&p, event ? event : "cycles");
    // Without these, pprof would look for a binary to take the names from.
    struct message mapping = {0}, comment = {0};
    message_number(&mapping, MAPPING_ID, 1);
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_LINES; field++)
        message_number(&mapping, field, true);
    emit(&p, PROFILE_MAPPING, &mapping);
    emit_locations(&p);
    for (size_t i = 1; i < result->nodes; i++)
        if (result->node[i].cost.self || result->node[i].cost.count)
            emit_sample(&p, i);
    if (result->total_trust != SONDE_EXACT)
        message_number(&comment, PROFILE_COMMENT,
                       emit_string(&p, result->self_trust == SONDE_EXACT
                                           ? "Partial: the callers are not known throughout"
                                           : "Partial: any figure may be too low"));
    compress_bytes(&p, comment.bytes, comment.size, Z_FINISH);
    deflateEnd(&p.gzip);
    free(p.location);
}
