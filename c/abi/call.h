// The prologue and epilogue of every export. docs/embedding.md describes the host's side.
#pragma once

#include "base/output.h"
#include "base/reply.h"
#include "dom/document.h"

enum { ABI_VERSION = 2 };

// The result of a well-formed request. The instance remains usable after any status.
typedef enum {
    STATUS_OK,
    STATUS_UNKNOWN_ENCODING,
    STATUS_NO_SUCH_ROW,
    STATUS_BAD_QUERY, // one word is the error's byte offset, and one string is the message
    STATUS_CYCLE,
    STATUS_UNSAFE_RAW_TEXT,
} Status;

// Discards the previous page. The first `size` bytes of the new page are at the start of the heap.
uint8_t *begin_page(uint32_t size, uint32_t memory_kib, uint32_t output_kib);

// Makes all current heap allocations part of the document, so that later calls do not free them.
void retain_heap(void);

// Frees the previous call's allocations, and returns the argument that the host wrote at
// reply.argument_address, followed by HEAP_PADDING zeros.
Span begin_call(uint32_t argument_size);

// Resets the output and all other CALL_STATE variables.
void reset_call_state(void);

// For operations that span several calls: suspend_call saves CALL_STATE and retains the heap. The
// remainder of the call starts with empty state, and resume_call frees its allocations.
void suspend_call(void);
void resume_call(uint32_t output_kib);

// Replies with output.words and `text`, raw bytes that the host does not convert to objects.
void end_call_with_bytes(Span text, Status status);

// Replies with output.words and with output.text from offset `text_start`.
void end_call_from_offset(uint32_t text_start, Status status);

static inline void end_call(void) {
    end_call_from_offset(0, STATUS_OK);
}

// Returns `id`. Fails with FAILURE_BAD_REQUEST if the document has no node with that ID.
NodeId validate_node_id(uint32_t id);
