// Input: a byte each for options, the size of chunks, the number of repetitions and the encoding, a
// line with a drop selector or nothing, and the page. Its second quarter is repeated, so that a
// small input can have more rows than the sample.
#include "abi/stream.h"
#include "abi/columns.h"
#include "abi/queries.h"
#include "encoding/encoding.h"
#include "pages.h"

enum { MAX_CHUNKS = 40, MAX_PASSES = 20, MAX_PAGE_SIZE = 1 << 16, STATE_WORD_COUNT = 4 };

typedef struct {
    Status status;
    StreamState state;
    uint32_t record_count;
    uint32_t slot_hash; // of the records without their names, unless they are read as columns
} Result;

static uint32_t add_to_hash(uint32_t hash, Span text) {
    for (; text.start < text.end; text.start++)
        hash = (hash + *text.start + 1) * 0x9E3779B1;
    return hash;
}

// Adds a reply in the format of wh_records or wh_columns.
static void add_batch(Result *result, Response response, bool is_columns) {
    result->record_count += response.words[is_columns];
    if (is_columns)
        return;
    REQUIRE(count_strings(response.text) == (response.words[0] + 1) * response.words[1]);
    Span names = response.text;
    for (uint32_t i = 0; i < response.words[0] * response.words[1]; i++)
        consume_string(&names);
    result->slot_hash = add_to_hash(result->slot_hash, (Span){response.text.start, names.start});
}

static void feed_page(Result *result, Span page, uint32_t chunk_size, bool is_columns) {
    for (Span chunk = {page.start, page.start};;) {
        uint32_t remaining_size = (uint32_t)(page.end - chunk.end);
        chunk = make_span(chunk.end, min_u32(chunk_size, remaining_size));
        Response response = REQUEST(wh_stream_feed, chunk, output_kib, !remaining_size, 0, 0);
        if ((result->status = response.status))
            return;
        REQUIRE(response.word_count >= STATE_WORD_COUNT);
        const uint32_t *state_words = response.words + response.word_count - STATE_WORD_COUNT;
        result->state = state_words[0];
        if (state_words[1])
            add_batch(result, response, is_columns);
        else
            REQUIRE(count_strings(response.text) == 2 * (response.word_count - STATE_WORD_COUNT));
        if (result->state != STREAM_CONTINUES)
            return;
        REQUIRE(remaining_size);
    }
}

static Span repeat_second_quarter(Span page, uint32_t repetition_count) {
    static uint8_t bytes[2 * MAX_PAGE_SIZE];
    uint32_t quarter = get_span_length(page) / 4, size = quarter;
    if (!quarter || get_span_length(page) > MAX_PAGE_SIZE)
        return page;
    memcpy(bytes, page.start, quarter);
    for (uint32_t i = 0; i <= repetition_count && size < MAX_PAGE_SIZE; i++, size += quarter)
        memcpy(bytes + size, page.start + quarter, quarter);
    memcpy(bytes + size, page.start + 2 * quarter, get_span_length(page) - 2 * quarter);
    return make_span(bytes, size + get_span_length(page) - 2 * quarter);
}

static NodeId find_table(uint32_t index) {
    Response tables = REQUEST(wh_select, SPAN("table"), ROOT_NODE, SELECT_DESCENDANTS, UINT32_MAX);
    for (uint32_t i = 0; i < tables.word_count; i++)
        if (is_html_element(tables.words[i], TAG_TABLE) && !index--)
            return tables.words[i];
    return 0;
}

void fuzz(void) {
    uint8_t options = read_input_byte();
    uint32_t chunk_size = read_input_byte() + 1, repetition_byte = read_input_byte();
    Encoding encoding = read_input_byte() % ENCODING_COUNT;
    Span label = encoding ? get_encoding_name(encoding) : NO_ARGUMENT, drop = read_input_text();
    Span page = repeat_second_quarter(input, repetition_byte < 0xF0 ? 0 : 1100);
    HeaderRule rule = (options >> 2 & 3) % HEADER_ROWS;
    uint32_t index = options >> 4 & 1, flags = options & TABLE_RAW;
    bool is_text = options & 2 && is_valid_utf8(page, true), unwraps_comments = options & 32;
    bool is_columns = options & 64;
    if (is_columns)
        flags |= COLUMNS_TYPED | (options & 128 ? TABLE_CLEAN | COLUMNS_LINKS_ALL : 0);
    if (span_is_empty(drop) || memchr(drop.start, 0, get_span_length(drop)))
        drop = NO_ARGUMENT;
    else
        drop = copy_span(JOIN(drop, SPAN("\0"))), flags |= TABLE_DROPS;
    Span request = copy_span(JOIN(drop, WORDS(rule, 0, 0, 0, 0, 0, 0), SPAN("auto\0auto\0\0")));

    uint32_t stream_flags = (is_text ? STREAM_IS_TEXT : 0) | (is_columns ? STREAM_AS_COLUMNS : 0) |
                            (unwraps_comments ? STREAM_UNWRAPS_COMMENTS : 0);
    stream_selector_size = get_span_length(drop);
    Result streamed = {0};
    streamed.status =
        SUBMIT(wh_stream_begin, request, label, flags | stream_flags, index, 0).status;
    for (uint32_t pass = 0; !streamed.status && streamed.state < STREAM_FINISHED; pass++) {
        REQUIRE(pass < MAX_PASSES);
        feed_page(&streamed, page, max_u32(chunk_size, get_span_length(page) / MAX_CHUNKS),
                  is_columns);
    }
    REQUIRE(streamed.state != STREAM_HAS_CHANGED);
    if (streamed.status || streamed.state > STREAM_NOT_FOUND)
        return;

    SUBMIT(wh_parse, page, label,
           (is_text ? PAGE_IS_TEXT : 0) | (unwraps_comments ? PAGE_UNWRAPS_COMMENTS : 0));
    NodeId table = find_table(index);
    REQUIRE((streamed.state == STREAM_FINISHED) == (table != 0));
    if (!table)
        return;
    Response response =
        is_columns ? REQUEST(wh_columns, JOIN(request, WORDS(1, table)), table, flags, 0, 0, 0)
                   : REQUEST(wh_records, drop, table, flags, rule);
    REQUIRE(!response.status);
    Result whole = {0};
    add_batch(&whole, response, is_columns);
    REQUIRE(whole.record_count == streamed.record_count && whole.slot_hash == streamed.slot_hash);
}
