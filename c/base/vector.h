// Growable arrays on the heap. A zeroed vector is empty. Growth may move the items.
#pragma once

#include "base/heap.h"
#include "base/simd.h"

#define VECTOR(Item)                                                                               \
    struct {                                                                                       \
        Item *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

void *vector_grow(void *items, uint32_t count, uint32_t *capacity, uint32_t extra_count,
                  uint32_t item_size);

// Ensures capacity for `extra_count` more items.
#define RESERVE(vector, extra_count)                                                               \
    (UNLIKELY((vector).capacity - (vector).count < (extra_count))                                  \
         ? (void)((vector).items = vector_grow((vector).items, (vector).count, &(vector).capacity, \
                                               (extra_count), sizeof *(vector).items))             \
         : (void)0)

// Appends an uninitialized item and returns its address.
#define PUSH(vector) (RESERVE(vector, 1), &(vector).items[(vector).count++])

#define LAST(vector) ((vector).items[(vector).count - 1])

typedef VECTOR(uint8_t) Buffer;
typedef VECTOR(uint32_t) Words;

// Reserves `extra_count` bytes plus HEAP_PADDING, and returns their address. Write the bytes, then
// call buffer_commit.
static HOT uint8_t *buffer_reserve(Buffer *buffer, uint32_t extra_count) {
    RESERVE(*buffer, extra_count + 1);
    return buffer->items + buffer->count;
}

static HOT void buffer_commit(Buffer *buffer, const uint8_t *end) {
    buffer->count = (uint32_t)(end - buffer->items);
}

static HOT void buffer_push(Buffer *buffer, uint8_t byte) {
    *PUSH(*buffer) = byte;
}

static HOT void words_push(Words *words, uint32_t word) {
    *PUSH(*words) = word;
}

// `text` must not point into `buffer`.
void buffer_append(Buffer *buffer, Span text);

// Appends a copy of the `length` bytes at offset `start` of `buffer`.
static HOT void buffer_repeat(Buffer *buffer, uint32_t start, uint32_t length) {
    uint8_t *destination = buffer_reserve(buffer, length);
    copy_blocks(destination, buffer->items + start, length);
    buffer->count += length;
}

void buffer_append_number(Buffer *buffer, uint32_t number);

// Returns the bytes from offset `start` to the end. The span is never NULL, and is valid until the
// next write to `buffer`.
static HOT Span buffer_slice_from(Buffer *buffer, uint32_t start) {
    if (UNLIKELY(!buffer->items))
        buffer_reserve(buffer, 0);
    return (Span){buffer->items + start, buffer->items + buffer->count};
}

// Appends zeros to `words` until `index` is a valid index.
void words_extend_to(Words *words, uint32_t index);

void sort_words(uint32_t *words, uint32_t count);
