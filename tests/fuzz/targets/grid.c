// Input: two bytes of flags, a byte each for the header and the notation, a line with a selector to
// drop or nothing, and the markup.
#include "abi/columns.h"
#include "abi/table_info.h"
#include "abi/table_selection.h"
#include "pages.h"
#include "table/aria.h"
#include "table/buffers.h"
#include "table/selection.h"

enum { MAX_TABLES = 3 };

static uint32_t flags;
static Span drop; // with its NUL

static void check_rows(NodeId table, uint32_t height, uint32_t width) {
    Response rows = REQUEST(wh_tables, drop, table, flags | TABLE_ONLY_THIS);
    REQUIRE(rows.word_count == 2 && rows.words[0] == height && rows.words[1] == width);
    REQUIRE(count_strings(rows.text) == height * width);

    Response cells = REQUEST(wh_cells, drop, table, flags);
    REQUIRE(cells.word_count == height * width + 2);
    for (uint32_t i = 0; i < height * width; i++)
        REQUIRE(!cells.words[i] || is_html_element(cells.words[i], TAG_TD) ||
                is_html_element(cells.words[i], TAG_TH));
}

// A prefetched table equals the same table requested alone.
static void check_prefetch(NodeId table, HeaderRule rule, bool as_records) {
    uint32_t kind = as_records ? TABLE_AS_RECORDS : TABLE_ONLY_THIS;
    Response all = REQUEST(wh_tables_nearby, NO_ARGUMENT, table, flags | kind, rule);
    const uint32_t *words = (void *)copy_span(make_span(all.words, all.word_count * 4)).start;
    Span text = copy_span(all.text);
    for (uint32_t i = 0; i < all.word_count; i += 3) {
        Response one = as_records ? REQUEST(wh_records, NO_ARGUMENT, words[i], flags, rule)
                                  : REQUEST(wh_tables, NO_ARGUMENT, words[i], flags | kind);
        if (as_records && !one.words[0]) { // its names are omitted
            REQUIRE(!words[i + 1] && !words[i + 2]);
            continue;
        }
        REQUIRE(one.words[0] == words[i + 1] && one.words[1] == words[i + 2]);
        uint32_t size = get_span_length(one.text);
        REQUIRE(size <= get_span_length(text) &&
                span_equals(one.text, make_span(text.start, size)));
        text.start += size;
    }
    REQUIRE(span_is_empty(text));
}

static void check_records(NodeId table, HeaderRule rule, Span header_rows) {
    Response records = REQUEST(wh_records, JOIN(drop, header_rows), table, flags, rule);
    REQUIRE(records.word_count == 2);
    if (records.status == STATUS_NO_SUCH_ROW)
        return;
    uint32_t width = records.words[1], count = count_strings(records.text);
    REQUIRE(count == (records.words[0] + 1) * width && is_valid_utf8(records.text, true));

    // Column names are unique.
    const char *name = (const char *)records.text.start, *end = (const char *)records.text.end;
    for (; count > width; count--)
        name += strlen(name) + 1;
    for (; name < end && width < 64; name += strlen(name) + 1)
        for (const char *other = name; (other += strlen(other) + 1) < end;)
            REQUIRE(strcmp(name, other));
}

// The sections of the text must be of the sizes that the words imply.
static void check_columns(Response response, uint32_t column_flags) {
    REQUIRE(response.word_count >= 4);
    const uint32_t *word = response.words, *sizes = word + response.word_count - 3;
    uint32_t numbers = 0, strings = sizes[-1];
    while (word < sizes - 1) {
        uint32_t height = word[1], width = word[2], parts = word[3];
        REQUIRE(is_html_element(word[0], TAG_TABLE) && word[4] <= height);
        strings += (parts + (column_flags & COLUMNS_WITH_LINKS ? parts + height : 0)) * width;
        REQUIRE(word[5] <= width);
        word += 6 + word[5];
        if (column_flags & COLUMNS_AS_ARROW)
            word += 4 * width;
        else
            for (uint32_t i = 0; i < width; i++, word++)
                *(*word & COLUMN_TYPE_MASK ? &numbers : &strings) += height;
        if (column_flags & COLUMNS_WITH_SCHEMA) {
            word += 2 * width;
            strings += 3 * width + *word++;
        }
    }
    REQUIRE(word == sizes - 1 && sizes[2] == strings);
    REQUIRE(column_flags & COLUMNS_AS_ARROW || sizes[0] + sizes[1] == 8 * numbers);
    response.text.start += sizes[0] + sizes[1] + sizes[2];
    REQUIRE(response.text.start <= response.text.end && count_strings(response.text) == strings);
}

static void read_columns(uint32_t options, HeaderRule rule, Span header_rows, uint8_t notation) {
    Span separators[] = {SPAN("auto\0auto\0"), SPAN(",\0auto\0"), SPAN(".\0\0"), SPAN("٫\0’\0"),
                         SPAN(",\0\xC2\xA0\0")};
    options &= COLUMNS_TYPED | COLUMNS_EMPTY_IS_MISSING | COLUMNS_AS_ARROW | COLUMNS_LIKE_PANDAS |
               COLUMNS_WITH_LINKS | COLUMNS_ACCOUNTING | COLUMNS_LINKS_ALL | TABLE_CLEAN;
    options &= options & COLUMNS_WITH_LINKS ? ~(COLUMNS_ACCOUNTING | COLUMNS_LINKS_ALL) : ~0u;
    options |= options & (COLUMNS_LINKS_ALL | TABLE_CLEAN) ? COLUMNS_WITH_SCHEMA : 0;
    // Only read_html requests links or skips rows, and it never requests Arrow.
    options &= options & COLUMNS_LIKE_PANDAS ? ~COLUMNS_AS_ARROW : ~COLUMNS_WITH_LINKS;
    bool skips = options & COLUMNS_LIKE_PANDAS && notation & 0x40;
    Span request =
        JOIN(WORDS(rule, get_span_length(header_rows) / 4), header_rows,
             skips ? WORDS(2, notation & 1, 2 + notation % 3) : WORDS(0),
             notation & 0x80 ? WORDS(2, 0, 0xC0220000) : WORDS(0), // -9.0
             WORDS(0, 0, notation & 0x80 ? 2 : 0), separators[notation % COUNT_OF(separators)], NUL,
             notation & 0x80 ? SPAN("NA\0-\0") : SPAN(""));
    Response response =
        REQUEST(wh_columns, JOIN(drop, request, WORDS(0)), ROOT_NODE, flags | options, 100, 100, 8);
    if (response.status != STATUS_NO_SUCH_ROW)
        check_columns(response, options);
}

// Selection agrees with `tables`, the words of wh_describe_tables: without a key it returns the
// non-empty tables, and with an index it returns that table.
static void check_selection(const uint32_t (*tables)[6], uint32_t count, bool with_text) {
    uint32_t selection_flags = flags | (with_text ? SELECTION_WITH_TEXT : 0);
    Response selected = REQUEST(wh_select_tables, drop, ROOT_NODE, selection_flags);
    uint32_t offset = 0, string_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (!tables[index][1] || !tables[index][2])
            continue;
        REQUIRE(offset + 5 < selected.word_count);
        const uint32_t *words = selected.words + offset;
        REQUIRE(words[0] == tables[index][0] && words[1] == index && words[2] == tables[index][1]);
        string_count += 2 + words[3];
        offset += 5;
    }
    REQUIRE(selected.word_count == offset + 1 && count_strings(selected.text) == string_count);
    if (count) {
        Span argument = JOIN(drop, WORDS(count - 1, 0));
        selected = REQUEST(wh_select_tables, argument, ROOT_NODE, selection_flags);
        REQUIRE(selected.word_count == 6 && selected.words[0] == tables[count - 1][0]);
    }
}

// The candidates of get_table that are table elements are described as visible data tables.
static void check_candidates(const uint32_t (*tables)[6], uint32_t count, bool has_column_name) {
    uint32_t selection_flags = flags | SELECTION_OF_CANDIDATES | SELECTION_WITH_HEADING |
                               SELECTION_WITH_NAMES | SELECTION_HAS_COLUMN_NAMES;
    Span argument = JOIN(drop, has_column_name ? SPAN("a\0\0") : NUL);
    Response selected = REQUEST(wh_select_tables, argument, ROOT_NODE, selection_flags);
    REQUIRE(count_strings(selected.text) == selected.word_count / 5 * 4);
    REQUIRE(is_valid_utf8(selected.text, true));
    for (const uint32_t *words = selected.words; words + 5 < selected.words + selected.word_count;
         words += 5)
        REQUIRE(words[1] == NO_TABLE_INDEX ||
                (words[1] < count && !(tables[words[1]][3] & (INFO_IS_LAYOUT | INFO_IS_HIDDEN))));
}

// The strings and runs of a reply with shared slots add up to `slot_count`.
static void check_shared_slots(uint32_t table_count, uint32_t slot_count) {
    Response all = REQUEST(wh_tables, drop, ROOT_NODE, flags | TABLE_SHARES_SLOTS);
    uint32_t run_count = all.word_count % 2 ? all.words[all.word_count - 1] : 0;
    REQUIRE(all.word_count / 2 == table_count + run_count);
    uint32_t count = count_strings(all.text);
    for (uint32_t i = 0; i < run_count; i++)
        count += all.words[2 * (table_count + i) + 1] - 1;
    REQUIRE(count == slot_count && is_valid_utf8(all.text, true));
}

static void check_first_aria_grid(HeaderRule rule, Span header_rows) {
    NodeId id = ROOT_NODE;
    while (id && (is_html_element(id, TAG_TABLE) || !is_table_element(id)))
        id = get_next_in_order(id, ROOT_NODE);
    if (!id)
        return;
    Response rows = REQUEST(wh_tables, drop, id, flags | TABLE_ONLY_THIS);
    REQUIRE(rows.word_count == 2 && count_strings(rows.text) == rows.words[0] * rows.words[1]);
    check_records(id, rule, header_rows);
}

void fuzz(void) {
    uint32_t options = read_input_byte();
    options |= read_input_byte() << 8;
    uint8_t header = read_input_byte(), notation = read_input_byte();
    HeaderRule rule = header & 3;
    Span header_rows = copy_span(rule != HEADER_ROWS ? NO_ARGUMENT
                                 : header & 4        ? WORDS(header >> 3 & 3, header >> 5)
                                                     : WORDS(header >> 5));
    drop = read_input_text();
    flags = options & (TABLE_RAW | TABLE_SHOWS_HIDDEN);
    if (!span_is_empty(drop)) {
        drop = JOIN(drop, NUL);
        flags |= TABLE_DROPS;
    }
    parse_page(input, NO_ARGUMENT, false);

    Response described = REQUEST(wh_describe_tables, drop, ROOT_NODE, flags);
    uint32_t count = described.word_count / 6, slots = 0, string_count = 0;
    const uint32_t(*tables)[6] = (void *)copy_span(make_span(described.words, count * 24)).start;
    for (uint32_t i = 0; i < count; i++)
        string_count += 4 + tables[i][4] * (1 + tables[i][5]);
    REQUIRE(count_strings(described.text) == string_count && is_valid_utf8(described.text, true));

    Response all = REQUEST(wh_tables, drop, ROOT_NODE, flags);
    REQUIRE(all.word_count == 2 * count);
    for (uint32_t i = 0; i < count; i++)
        slots += all.words[2 * i] * all.words[2 * i + 1];
    REQUIRE(count_strings(all.text) == slots);
    check_shared_slots(count, slots);
    check_first_aria_grid(rule, header_rows);

    for (uint32_t i = 0; i < count; i += count / MAX_TABLES + 1) {
        check_rows(tables[i][0], tables[i][1], tables[i][2]);
        check_records(tables[i][0], rule, header_rows);
    }
    check_selection(tables, count, notation & 2);
    check_candidates(tables, count, notation & 4);
    read_columns(options, rule, header_rows, notation);
    if (count && span_is_empty(drop) && rule != HEADER_ROWS)
        check_prefetch(tables[0][0], rule, notation & 1);
}
