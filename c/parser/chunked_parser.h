// Parses a page chunk by chunk, and frees the nodes and source that are no longer needed. The
// parser's CALL_STATE must be preserved between the calls.
#pragma once

#include "parser/garbage_collector.h"

// Starts parsing at the beginning of the page, with the flags of parser_begin. Requires zeroed
// CALL_STATE. Nodes that survived the last sweep keep their IDs, but are not in the new tree.
void begin_chunked_parse(uint32_t flags);

// Frees the nodes that have not been marked since the parser last ran. Returns false if it has not
// run since the last sweep. Otherwise the caller must remap its node IDs.
bool sweep_parsed_source(void);

// Returns the buffer to which the caller appends the page's UTF-8, after sweep_parsed_source.
Buffer *get_source_buffer(void);

// Parses the appended source and starts the mark phase. A run also traverses all retained data, so
// it is deferred until as much new source has arrived, which keeps the total time linear. Returns
// whether the parser ran.
bool parse_appended_source(bool has_more_source);

// Returns the lowest ID among the nodes that the last run created.
NodeId get_first_new_node(void);
