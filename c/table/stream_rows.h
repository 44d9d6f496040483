// Reads one table of a streamed page in batches of finished rows, in the order of read_grid.
//
// One read of the table is usually one pass over the page. The rows of a late thead come first, so
// they need an earlier pass, and those of a tfoot that is too large to retain need a later one.
#pragma once

#include "style/style.h"
#include "table/grid.h"

// Starts a read of the table from its first row.
void begin_table_read(void);

typedef enum {
    BATCH_IS_PENDING,     // the rows so far are fewer than the sample
    BATCH_IS_READY,       // the grid contains the batch
    BATCH_HAS_LATE_THEAD, // a read that is started again will use a pass for the thead elements
} BatchState;

// Reads the finished rows of `table` into the grid. The first batch of a read has at least
// `sample_row_count` rows, or is the whole table. Set `is_first_read` until one read has ended.
BatchState read_batch(NodeId table, uint32_t sample_row_count, bool is_first_read);

bool is_first_batch(void);

// Saves the active rowspans for the next batch. Call it before the grid is rewritten.
void save_batch_state(void);

// Advances past the rows of the batch, and detaches those that are no longer needed.
void consume_batch(NodeId table);

// Implements PartialTree.describe_children. A batch leaves SIBLING_WINDOW_SIZE rows on each side of
// it in the tree.
void describe_streamed_children(NodeId parent, ChildList *children);

// Whether the read needs another pass after the current one has reached the end of the table.
bool needs_another_pass(void);

// Prepares that pass. The pending rows of `table` must be marked, and become part of its batch.
void begin_next_pass(NodeId table);

// Marks the nodes that later batches need, for the garbage collector.
void mark_batch_nodes(void);

// Whether the state that save_batch_state saved includes an allocation at or above `address`.
bool is_batch_state_above(const uint8_t *address);

void remap_batch_node_ids(void);
