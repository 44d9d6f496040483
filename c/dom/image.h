// A document's image: all its data except the source, in one block that a host can store and
// reload.
#pragma once

#include "dom/document.h"

// Sets the source to the `length` bytes at the start of the heap, and zeroes the heap above them.
void document_set_source(uint8_t *source, uint32_t length);

// Reserves node capacity immediately after the source, at the image's final address.
void image_reserve(void);

// Compacts the parsed document into its image, and zeroes the remainder of the heap.
Span image_finalize(void);

// Loads the document from `image`, which is used in place.
void image_open(Span image);

// Records that an edit modified `size` bytes of the open image. Appended items are recorded
// automatically.
void record_image_change(const void *start, uint32_t size);

// Returns the bytes that update a copy of the image, and appends the offset and size of each range
// to `ranges`. If the document exceeds the image's capacity, returns a new image and no ranges.
Span image_create_patch(Words *ranges);
