#include "base/vector.h"

// Above DOUBLING_LIMIT bytes a vector grows by 25%, so a huge page does not allocate twice the
// memory that it requires.
enum { DOUBLING_LIMIT = 1 << 28, INITIAL_SIZE = 256 };

COLD void *vector_grow(void *items, uint32_t count, uint32_t *capacity, uint32_t extra_count,
                       uint32_t item_size) {
    uint64_t old_size = (uint64_t)*capacity * item_size;
    uint64_t preferred_size =
        old_size + (old_size < DOUBLING_LIMIT ? old_size : old_size / 4) + INITIAL_SIZE;
    uint64_t required_size = ((uint64_t)count + extra_count) * item_size;
    uint64_t new_capacity =
        (preferred_size > required_size ? preferred_size : required_size) / item_size;
    items = heap_grow(items, (uint32_t)old_size, count * item_size, new_capacity * item_size);
    *capacity = (uint32_t)new_capacity;
    return items;
}

// From this size on, the engine's own copy is worth its call.
enum { MIN_BULK_COPY_SIZE = 512 };

void buffer_append(Buffer *buffer, Span text) {
    uint32_t length = get_span_length(text);
    uint8_t *destination = buffer_reserve(buffer, length);
    buffer->count += length;
    // Reads exactly `length` bytes, because string literals have no padding. The last piece
    // overlaps the previous one.
    if (length >= MIN_BULK_COPY_SIZE) {
        memcpy(destination, text.start, length);
    } else if (length >= 16) {
        copy_blocks(destination, text.start, length - 15);
        store_block(destination + length - 16, load_block(text.end - 16));
    } else if (length >= 8) {
        memcpy(destination, text.start, 8);
        memcpy(destination + length - 8, text.end - 8, 8);
    } else if (length >= 4) {
        memcpy(destination, text.start, 4);
        memcpy(destination + length - 4, text.end - 4, 4);
    } else if (length) {
        destination[0] = text.start[0];
        destination[length / 2] = text.start[length / 2];
        destination[length - 1] = text.end[-1];
    }
}

void buffer_append_number(Buffer *buffer, uint32_t number) {
    uint8_t digits[10];
    uint8_t *end = digits + sizeof digits, *start = end;
    do
        *--start = (uint8_t)('0' + number % 10);
    while (number /= 10);
    buffer_append(buffer, (Span){start, end});
}

void words_extend_to(Words *words, uint32_t index) {
    if (index < words->count)
        return;
    uint32_t extra_count = index + 1 - words->count;
    RESERVE(*words, extra_count);
    memset(words->items + words->count, 0, extra_count * sizeof(uint32_t));
    words->count += extra_count;
}

static void sift_down(uint32_t *words, uint32_t parent, uint32_t count) {
    uint32_t word = words[parent];
    for (uint32_t child; (child = 2 * parent + 1) < count; parent = child) {
        if (child + 1 < count && words[child + 1] > words[child])
            child++;
        if (words[child] <= word)
            break;
        words[parent] = words[child];
    }
    words[parent] = word;
}

// Heapsort: it needs no recursion and is O(n log n) in the worst case.
void sort_words(uint32_t *words, uint32_t count) {
    for (uint32_t i = count / 2; i-- > 0;)
        sift_down(words, i, count);
    while (count > 1) {
        uint32_t maximum = words[0];
        words[0] = words[--count];
        words[count] = maximum;
        sift_down(words, 0, count);
    }
}
