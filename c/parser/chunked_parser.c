#include "parser/chunked_parser.h"

#include "dom/language.h"
#include "parser/parser.h"

static PAGE_STATE struct {
    Buffer source;
    Buffer spare_source;
    uint32_t parsed_size;   // the offset in `source` at which the parser resumes
    uint32_t retained_size; // the size of `source` after the last sweep
    bool needs_sweep;
    NodeId first_new_node;
} chunks;

void begin_chunked_parse(uint32_t flags) {
    uint32_t node_count = document.nodes.count;
    document.nodes.count = 0;
    document.properties = (DocumentProperties){0};
    parser_begin(0, flags | PARSER_IS_STREAM);
    document.nodes.count = max_u32(document.nodes.count, node_count);
    chunks.retained_size = chunks.source.count = chunks.parsed_size;
}

bool sweep_parsed_source(void) {
    if (!chunks.needs_sweep)
        return false;
    Buffer *compacted = &chunks.spare_source, previous = chunks.source;
    sweep_nodes(compacted);
    invalidate_language_cache();
    Span unparsed = buffer_slice_from(&previous, chunks.parsed_size);
    chunks.parsed_size = compacted->count;
    buffer_append(compacted, unparsed);
    chunks.source = *compacted;
    chunks.spare_source = previous;
    chunks.retained_size = chunks.source.count;
    chunks.needs_sweep = false;
    return true;
}

Buffer *get_source_buffer(void) {
    return &chunks.source;
}

bool parse_appended_source(bool has_more_source) {
    uint32_t new_size = chunks.source.count - chunks.retained_size;
    if (has_more_source && new_size < chunks.retained_size + document.nodes.count)
        return false;
    Span source = buffer_slice_from(&chunks.source, chunks.parsed_size);
    memset((uint8_t *)source.end, 0, HEAP_PADDING);
    document.source = chunks.source.items;
    document.source_length = chunks.source.count;
    chunks.first_new_node = document.nodes.count;
    chunks.parsed_size += (uint32_t)(parser_run(source, has_more_source) - source.start);
    mark_parser_nodes(has_more_source);
    return chunks.needs_sweep = true;
}

NodeId get_first_new_node(void) {
    return chunks.first_new_node;
}
