#include "dom/image.h"

#include "base/failure.h"
#include "dom/pool_compaction.h"

// An image consists of these vectors, each with its spare capacity, followed by the footer.
#define FOR_EACH_PART(DO)                                                                          \
    DO(0, document.nodes) DO(1, custom_tags.entries) DO(2, custom_tags.bytes) DO(3, document.pool)
enum { POOL_PART = 3, PART_COUNT = 4 };

typedef struct {
    struct {
        uint32_t count;
        uint32_t capacity;
    } parts[PART_COUNT];
    DocumentProperties properties;
} Footer;

static PAGE_STATE Span open_image;
static CALL_STATE uint8_t *reserved_start, *reserved_end;

void document_set_source(uint8_t *source, uint32_t length) {
    document.source = source;
    document.source_length = length;
    heap_truncate(source + length, source + length);
}

// Few pages should exceed the estimate, because the nodes then move. A high estimate also has a
// cost: isolation zeroes the unused memory before the next page. Each "<" yields about one element
// and one text node at most, so this counts them in a sample of the source.
static uint64_t estimate_node_count(void) {
    enum { SAMPLE_INTERVAL = 499, MIN_SAMPLED_LENGTH = 4096 }; // a prime avoids aliasing with rows
    uint32_t length = document.source_length;
    uint64_t dense_count = length / 4, sampled_count = 0;
    if (length < MIN_SAMPLED_LENGTH)
        return dense_count;
    for (uint32_t offset = 0; offset < length; offset += SAMPLE_INTERVAL) {
        BlockHalves matches =
            (BlockHalves)((Block)(load_block(document.source + offset) == '<') & 1);
        sampled_count += (matches[0] + matches[1]) * 0x0101010101010101 >> 56;
    }
    uint64_t count = (sampled_count + sampled_count / 8 + 8) * 2 * SAMPLE_INTERVAL / sizeof(Block);
    return count < dense_count ? count : dense_count;
}

void image_reserve(void) {
    uint64_t estimated_count = estimate_node_count() + 64,
             max_count = heap_get_available_size() / sizeof(Node);
    reserved_start = heap_get_top();
    RESERVE(document.nodes,
            (uint32_t)(estimated_count < max_count / 2 ? estimated_count : max_count / 2));
    reserved_end = heap_get_top();
}

// Replacing text fills the pool without growing the document. Each time that it is full costs a new
// image, so its spare capacity is proportional to the size of the whole document.
static uint32_t get_spare_pool_size(void) {
    enum { MAX_SMALL_POOL_SIZE = 8192 };
    return document.source_length / 16 + document.nodes.count +
           8 * min_u32(document.pool.count, MAX_SMALL_POOL_SIZE);
}

// Computes `footer` for an image with or without spare capacity, and returns the image size.
static uint64_t compute_layout(Footer *footer, bool has_spare_capacity) {
    uint64_t size = sizeof *footer;
#define LAYOUT(i, vector)                                                                          \
    footer->parts[i].count = (vector).count;                                                       \
    footer->parts[i].capacity =                                                                    \
        (vector).count +                                                                           \
        (has_spare_capacity ? (vector).count / 4 + 512 / sizeof *(vector).items : 0);              \
    size += (uint64_t)footer->parts[i].capacity * sizeof *(vector).items;
    FOR_EACH_PART(LAYOUT)
    if (has_spare_capacity) {
        footer->parts[POOL_PART].capacity += get_spare_pool_size();
        size += get_spare_pool_size();
    }
    footer->properties = document.properties;
    return size;
}

static Span write_image(uint8_t *start, const Footer *footer) {
    uint8_t *destination = start;
#define WRITE(i, vector)                                                                           \
    if ((vector).count && destination != (uint8_t *)(vector).items)                                \
        memcpy(destination, (vector).items, (vector).count * sizeof *(vector).items);              \
    destination += footer->parts[i].capacity * sizeof *(vector).items;
    FOR_EACH_PART(WRITE)
    memcpy(destination, footer, sizeof *footer);
    return (Span){start, destination + sizeof *footer};
}

Span image_finalize(void) {
    Footer footer;
    uint64_t tail_size =
        compute_layout(&footer, false) - (uint64_t)document.nodes.count * sizeof(Node);
    RESERVE(document.nodes, (uint32_t)(tail_size / sizeof(Node) + 1));
    Span written = write_image((uint8_t *)document.nodes.items, &footer);

    Span image = {reserved_start, reserved_start + get_span_length(written)};
    bool has_moved = written.start != reserved_start;
    if (has_moved)
        heap_move_down(reserved_start, written.start, get_span_length(image));
    heap_truncate((uint8_t *)image.end, has_moved ? reserved_start : reserved_end);
    return image;
}

void image_open(Span image) {
    Footer footer;
    if (get_span_length(image) < sizeof footer)
        fail(FAILURE_BAD_REQUEST);
    memcpy(&footer, image.end - sizeof footer, sizeof footer);
    const uint8_t *p = image.start;
#define OPEN(i, vector)                                                                            \
    (vector).items = (void *)p;                                                                    \
    (vector).count = footer.parts[i].count;                                                        \
    (vector).capacity = footer.parts[i].capacity;                                                  \
    p += (vector).capacity * sizeof *(vector).items;
    FOR_EACH_PART(OPEN)
    if (p != image.end - sizeof footer)
        fail(FAILURE_BAD_REQUEST);
    document.properties = footer.properties;
    open_image = image;
}

static CALL_STATE VECTOR(Span) changed_ranges;

void record_image_change(const void *start, uint32_t size) {
    *PUSH(changed_ranges) = (Span){start, (const uint8_t *)start + size};
}

// Records the items appended to each part, and updates the footer. Returns false if a part has
// exceeded its capacity.
static bool record_growth(void) {
    Footer footer;
    uint8_t *stored_footer = (uint8_t *)open_image.end - sizeof footer;
    memcpy(&footer, stored_footer, sizeof footer);
#define RECORD(i, vector)                                                                          \
    if ((vector).capacity != footer.parts[i].capacity)                                             \
        return false;                                                                              \
    if ((vector).count > footer.parts[i].count) {                                                  \
        /* adding a name also modifies its parent entry */                                         \
        uint32_t unchanged_count =                                                                 \
            (void *)&(vector) == &custom_tags.entries ? 0 : footer.parts[i].count;                 \
        record_image_change((vector).items + unchanged_count,                                      \
                            ((vector).count - unchanged_count) * sizeof *(vector).items);          \
        footer.parts[i].count = (vector).count;                                                    \
    }
    FOR_EACH_PART(RECORD)
    footer.properties = document.properties;
    record_image_change(memcpy(stored_footer, &footer, sizeof footer), sizeof footer);
    return true;
}

Span image_create_patch(Words *ranges) {
    if (!record_growth()) {
        compact_pool();
        Footer footer;
        return write_image(heap_allocate_zeroed(compute_layout(&footer, true)), &footer);
    }
    Buffer patch = {0};
    for (uint32_t i = 0; i < changed_ranges.count; i++) {
        words_push(ranges, (uint32_t)(changed_ranges.items[i].start - open_image.start));
        words_push(ranges, get_span_length(changed_ranges.items[i]));
        buffer_append(&patch, changed_ranges.items[i]);
    }
    return buffer_slice_from(&patch, 0);
}
