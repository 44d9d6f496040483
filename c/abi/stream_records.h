// Runs the batches of a streamed table through the structure and type rules. The table is read two
// or three times: to accumulate its structure, to accumulate its types if the structure changed
// after the first batch, and to output its records.
#pragma once

#include "abi/columns.h"

typedef enum { READ_STRUCTURE, READ_TYPES, READ_RECORDS } ReadPurpose;

// Discards what has been accumulated, and starts a READ_STRUCTURE. `has_columns` selects the reply
// format of wh_columns.
void begin_stream_records(bool has_columns);

ReadPurpose get_read_purpose(void);

// Processes the batch that read_batch has returned, and consumes it. For READ_RECORDS, the output
// is then the reply from offset `*text_start`. Returns false if a header row is out of range.
// Requires table_request.
bool process_batch(NodeId table, OutputCosts costs, uint32_t *text_start);

// Whether the read has had more rows or text than the first one, or if `is_complete`, less.
bool has_table_changed(bool is_complete);

// Starts the read that follows a complete READ_STRUCTURE or READ_TYPES. Requires table_request.
void begin_next_read(void);

// Whether the state that later batches need includes an allocation at or above `address`.
bool is_record_state_above(const uint8_t *address);
