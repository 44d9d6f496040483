// The exports that read one table of a page of any size in bounded memory, with the same result as
// wh_records or wh_columns. The host feeds the page several times, as the replies direct: to
// determine the encoding, to find the table and its structure, and to read the records.
#pragma once

#include "abi/pages.h"

// Flags in addition to those of abi/table_request.h.
enum {
    STREAM_IS_TEXT = 1 << 24, // as PAGE_IS_TEXT
    STREAM_UNWRAPS_COMMENTS = 1 << 25,
    STREAM_SKIPS_EMPTY = 1 << 26, // lists only the tables with slots, and reads the only such table
    STREAM_AS_COLUMNS = 1 << 27,  // batches are as for wh_columns, not wh_records
};
enum { MAX_CHUNK_SIZE = 1 << 18 };

// Instead of a page, takes any drop selector, a table request (abi/table_request.h) and a name of
// `name_size` bytes. `index` and that name form a TableKey (table/selection.h). The argument is an
// encoding label.
void wh_stream_begin(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                     uint32_t output_kib, uint32_t flags, uint32_t index, uint32_t name_size);

typedef enum {
    STREAM_CONTINUES,   // feed the next chunk
    STREAM_REWINDS,     // feed the first chunk of the page
    STREAM_RESTARTS,    // the same, and discard the labels, which will be listed again
    STREAM_FINISHED,    // the last batch has been returned
    STREAM_NOT_FOUND,   // no table matches, or with STREAM_SKIPS_EMPTY, more than one does
    STREAM_HAS_CHANGED, // the table differs from that of an earlier pass
    // The remaining states mean that only the whole page determines the records, because:
    STREAM_NEEDS_SIBLINGS, // a selector tested nodes that were freed or not yet parsed;
    STREAM_NEEDS_PATCHES,  // a <template for> replaces earlier content;
    STREAM_NEEDS_METADATA, // an ancestor, the language or the base URL changed late.
} StreamState;

// The argument is the next chunk of the page, of at most MAX_CHUNK_SIZE bytes. The costs are as for
// wh_columns. The last four words are the StreamState; 1 if the reply has a batch, or else 0; the
// output budget used, in KiB; and the number of comments so far that contain a table.
//
// Before them, a reply has either a batch of records, with the words and text of wh_records or
// wh_columns, or the labels of any tables that have ended: a word for each index, and strings for
// each ID and caption. All labels precede the first batch, and a table has at least one batch.
//
// A reply with a status other than STATUS_OK is as for those exports, and ends the stream.
void wh_stream_feed(uint32_t argument_size, uint32_t output_kib, uint32_t is_last,
                    uint32_t column_cost, uint32_t slot_cost);
