#include "abi/stream.h"

#include "abi/stream_records.h"
#include "base/platform.h"
#include "detector/stream_sniffer.h"
#include "parser/chunked_parser.h"
#include "parser/parser.h"
#include "style/style.h"
#include "table/stream_context.h"
#include "table/stream_rows.h"
#include "table/stream_search.h"

static PAGE_STATE struct {
    uint8_t *chunk_buffer; // NULL once the stream has ended
    uint32_t flags;
    Span request;
    TableKey key;
    StreamSniffer sniffer;
    uint32_t table_index; // NO_TABLE_INDEX until a survey has found the table
    // The next pass. A survey reads the whole page and lists its tables. It also reads the table
    // that it selects, which has to be repeated if the rest of the page contradicts that read.
    bool is_survey;
    bool needs_rewind;
} stream;

static PAGE_STATE struct {
    Decoder decoder;
    uint32_t skipped_size; // the remainder of the BOM
    bool is_read_invalid;
    bool has_table_ended;
    bool has_no_such_row;
    uint32_t row_count, column_count; // with has_no_such_row
    bool has_ancestor_hash;
    uint32_t ancestor_hash;
    ParserObservations observations;
} pass;

// What the current call replies, apart from its state.
typedef struct {
    OutputCosts costs;
    bool has_batch;
    uint32_t text_start;
} Feed;

// Returns false, after ending the call, if the drop selector is invalid.
static bool apply_request(void) {
    Span argument = stream.request;
    if (!apply_table_flags(ROOT_NODE, stream.flags, &argument))
        return false;
    decode_table_request(stream.flags, &argument);
    return true;
}

void wh_stream_begin(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                     uint32_t output_kib, uint32_t flags, uint32_t index, uint32_t name_size) {
    Span label = begin_page_with_argument(size, argument_size, memory_kib, output_kib);
    Encoding encoding = argument_size ? get_encoding_for_label(label) : ENCODING_NONE;
    if (argument_size && !encoding) {
        end_call_from_offset(0, STATUS_UNKNOWN_ENCODING);
        return;
    }
    require(name_size <= size);
    stream.request = (Span){document.source, document.source + size - name_size};
    stream.key = (TableKey){index, {stream.request.end, document.source + size}};
    stream.flags = flags;
    stream.sniffer.requested_encoding = encoding;
    stream.sniffer.is_text = flags & STREAM_IS_TEXT;
    stream.table_index = NO_TABLE_INDEX;
    stream.is_survey = stream.needs_rewind = true;
    uint8_t *chunk_buffer = heap_allocate(MAX_CHUNK_SIZE);
    begin_chunked_parse(0);
    suspend_call();
    if (!apply_request())
        return;
    stream.chunk_buffer = chunk_buffer;
    reply.argument_address = platform_get_address(chunk_buffer);
    end_call();
}

static void sweep_page(void) {
    if (!sweep_parsed_source())
        return;
    remap_search_node_ids();
    remap_batch_node_ids();
}

static void begin_pass(void) {
    if (stream.is_survey)
        begin_stream_records(stream.flags & STREAM_AS_COLUMNS);
    mark_parser_nodes(false);
    mark_batch_nodes();
    sweep_page();
    reset_call_state();
    begin_chunked_parse(stream.flags & STREAM_UNWRAPS_COMMENTS ? PARSER_UNWRAPS_COMMENTS : 0);
    begin_search((SearchOptions){stream.key, stream.flags & STREAM_SKIPS_EMPTY, stream.is_survey,
                                 stream.table_index});
    memset(&pass, 0, sizeof pass);
    pass.decoder.encoding = stream.sniffer.encoding;
    pass.skipped_size = stream.sniffer.bom_size;
    stream.needs_rewind = false;
}

// Returns whether the parser ran.
static bool parse_chunk(Span chunk, bool has_more_input) {
    if (stream.needs_rewind)
        begin_pass();
    sweep_page();
    uint32_t skipped_size = min_u32(pass.skipped_size, get_span_length(chunk));
    pass.skipped_size -= skipped_size;
    chunk.start += skipped_size;
    if (stream.flags & STREAM_IS_TEXT)
        buffer_append(get_source_buffer(), chunk);
    else
        decode_chunk(&pass.decoder, chunk, has_more_input, get_source_buffer());
    if (!parse_appended_source(has_more_input))
        return false;
    pass.observations = parser_observations;
    if (collect_new_elements())
        load_context();
    pass.is_read_invalid |= is_context_stale();
    return true;
}

static void read_selected_table(NodeId table, Feed *feed) {
    if (!pass.has_ancestor_hash)
        pass.ancestor_hash = hash_ancestors(table);
    pass.has_ancestor_hash = true;
    style_options.scope = table;
    grid.marks_colspans = true;
    grid.tracks_cells = needs_cell_tracking();
    uint32_t labels_size = output.text.count;
    ReadPurpose purpose = get_read_purpose();
    BatchState state =
        read_batch(table, get_sample_row_count(&table_request.structure_options), stream.is_survey);
    pass.has_table_ended = !is_node_open(table);
    pass.is_read_invalid = state == BATCH_HAS_LATE_THEAD;
    if (state == BATCH_IS_READY && !partial_tree.has_inexact_match) {
        pass.row_count = grid.rows.count;
        pass.column_count = grid.width;
        pass.has_no_such_row = !process_batch(table, feed->costs, &feed->text_start);
        pass.has_table_ended |= pass.has_no_such_row;
        feed->has_batch = purpose == READ_RECORDS;
    }
    if (!feed->has_batch)
        output.text.count = labels_size;
}

static void mark_needed_nodes(void) {
    NodeId table = search_result.table;
    bool is_reading = !pass.is_read_invalid && !pass.has_no_such_row;
    mark_context_nodes();
    mark_batch_nodes();
    mark_node(table);
    if (is_reading)
        mark_subtree(table);
    if (is_reading && is_first_batch() && get_read_purpose() == READ_STRUCTURE)
        mark_preceding_nodes(table);
}

// Checks the survey's assumptions. Returns STREAM_CONTINUES if its read of the table is valid.
static StreamState end_survey(void) {
    bool is_stale = is_context_stale();
    complete_context();
    if (pass.observations.has_patches)
        return STREAM_NEEDS_PATCHES;
    if (is_stale)
        return STREAM_RESTARTS;
    if (!search_result.match_count ||
        (search_result.match_count > 1 && stream.flags & STREAM_SKIPS_EMPTY))
        return STREAM_NOT_FOUND;
    stream.table_index = search_result.first_match_index;
    if (pass.is_read_invalid || search_result.index != stream.table_index)
        return STREAM_RESTARTS;
    bool has_columns = stream.flags & STREAM_AS_COLUMNS;
    bool reads_ancestors = has_columns || has_style_sheets() || style_options.drop_selector;
    if ((has_columns && has_late_metadata(stream.table_index)) ||
        (reads_ancestors && hash_ancestors(search_result.table) != pass.ancestor_hash))
        return STREAM_NEEDS_METADATA;
    stream.is_survey = false;
    return STREAM_CONTINUES;
}

static StreamState end_pass(void) {
    if (needs_another_pass()) {
        begin_next_pass(search_result.table);
        return STREAM_REWINDS;
    }
    if (has_table_changed(true))
        return STREAM_HAS_CHANGED;
    if (get_read_purpose() == READ_RECORDS)
        return STREAM_FINISHED;
    begin_next_read();
    return STREAM_REWINDS;
}

static StreamState process_parsed_chunk(bool is_last, Feed *feed) {
    apply_request();
    partial_tree.describe_children = describe_streamed_children;
    search_tables();
    if (search_result.table && !pass.has_table_ended && !pass.is_read_invalid)
        read_selected_table(search_result.table, feed);
    if (partial_tree.has_inexact_match)
        return STREAM_NEEDS_SIBLINGS;
    if (has_table_changed(false))
        return STREAM_HAS_CHANGED;
    if (!is_last && (stream.is_survey || !pass.has_table_ended)) {
        mark_needed_nodes();
        return STREAM_CONTINUES;
    }
    StreamState state = stream.is_survey ? end_survey() : STREAM_CONTINUES;
    if (state != STREAM_CONTINUES)
        return state;
    if (!pass.has_table_ended)
        return STREAM_HAS_CHANGED;
    return pass.has_no_such_row ? STREAM_FINISHED : end_pass();
}

static void end_feed(StreamState state, const Feed *feed, uint32_t output_kib) {
    uint64_t used_output = ((uint64_t)output_kib << 10) - output.remaining_budget;
    stream.needs_rewind |= state == STREAM_REWINDS || state == STREAM_RESTARTS;
    reply.argument_address = platform_get_address(stream.chunk_buffer);
    if (state >= STREAM_FINISHED)
        stream.chunk_buffer = NULL;
    if (state == STREAM_FINISHED && pass.has_no_such_row) {
        grid.rows.count = pass.row_count;
        grid.width = pass.column_count;
        reply_no_such_row();
        return;
    }
    output_word(state);
    output_word(feed->has_batch);
    output_word((uint32_t)((used_output + (uint64_t)output.text.count * COST_OF_BYTE) >> 10));
    output_word(pass.observations.commented_table_count);
    end_table_call(feed->text_start);
    if (reply.status != STATUS_OK)
        stream.chunk_buffer = NULL;
}

void wh_stream_feed(uint32_t argument_size, uint32_t output_kib, uint32_t is_last,
                    uint32_t column_cost, uint32_t slot_cost) {
    require(stream.chunk_buffer && argument_size <= MAX_CHUNK_SIZE);
    resume_call(output_kib);
    Span chunk = {stream.chunk_buffer, stream.chunk_buffer + argument_size};
    memset((uint8_t *)chunk.end, 0, HEAP_PADDING);
    Feed feed = {.costs = {0, column_cost, slot_cost}};
    StreamState state = STREAM_CONTINUES;
    bool has_parsed = false;
    if (stream.sniffer.encoding)
        has_parsed = parse_chunk(chunk, !is_last);
    else if (sniff_chunk(&stream.sniffer, chunk, !is_last))
        state = STREAM_REWINDS;
    suspend_call();

    const uint8_t *retained_end = heap_get_top();
    if (has_parsed)
        state = process_parsed_chunk(is_last, &feed);
    // Vectors grow geometrically, so few batches retain their temporary allocations.
    if (is_record_state_above(retained_end))
        retain_heap();
    end_feed(state, &feed, output_kib);
}
