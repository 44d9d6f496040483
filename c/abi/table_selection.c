#include "abi/table_selection.h"

#include "abi/queries.h"
#include "table/heading_context.h"
#include "table/layout.h"
#include "table/selection.h"
#include "table/traits.h"

// Each later call that reads a table has its own output budget. If more tables than this are
// selected, their text is charged to this call, so that one budget bounds the total.
enum { MAX_UNCHARGED_TABLES = 2 };

typedef struct {
    TableKey key;
    uint32_t table_index; // of the first match, or NO_TABLE_INDEX
    bool is_duplicate;    // an earlier key matched the same table
} KeyMatch;

static CALL_STATE VECTOR(KeyMatch) key_matches;

static Span consume_column_names(Span *argument) {
    Span names = {argument->start, argument->start};
    while (!span_is_empty(consume_string(argument)))
        names.end = argument->start;
    return names;
}

static void decode_keys(Span argument) {
    while (!span_is_empty(argument)) {
        require(get_span_length(argument) >= 8);
        uint64_t words = load_u64(argument.start);
        uint32_t name_size = (uint32_t)(words >> 32);
        require(name_size <= get_span_length(argument) - 8);
        Span name = {argument.start + 8, argument.start + 8 + name_size};
        *PUSH(key_matches) = (KeyMatch){{(uint32_t)words, name}, NO_TABLE_INDEX, false};
        argument.start = name.end;
    }
}

// Appends to `indexes` the table of each key, without duplicates. Stops at the first key that
// matches no table, and returns the number of keys before it.
static uint32_t resolve_keys(const Words *tables, Words *indexes) {
    uint32_t unmatched_count = key_matches.count;
    for (uint32_t index = 0; index < tables->count && unmatched_count; index++) {
        uint32_t label_start = output_table_label(tables->items[index]);
        bool is_duplicate = false;
        for (uint32_t i = 0; i < key_matches.count; i++) {
            KeyMatch *match = &key_matches.items[i];
            if (match->table_index == NO_TABLE_INDEX &&
                matches_table_key(&match->key, index, label_start)) {
                match->table_index = index;
                match->is_duplicate = is_duplicate;
                is_duplicate = true;
                unmatched_count--;
            }
        }
    }
    output.text.count = 0;
    for (uint32_t i = 0; i < key_matches.count; i++) {
        if (key_matches.items[i].table_index == NO_TABLE_INDEX)
            return i;
        if (!key_matches.items[i].is_duplicate)
            words_push(indexes, key_matches.items[i].table_index);
    }
    return key_matches.count;
}

static void filter_by_selector(Selector *selector, NodeId root, const Words *tables,
                               Words *indexes) {
    Words elements = {0};
    select_elements(selector, root, UINT32_MAX, &elements);
    const uint8_t *is_marked = mark_tables_within(&elements);
    uint32_t count = 0;
    for (uint32_t i = 0; i < indexes->count; i++)
        if (is_marked[tables->items[indexes->items[i]]])
            indexes->items[count++] = indexes->items[i];
    indexes->count = count;
}

static void output_table_words(NodeId table, uint32_t index, uint32_t row_count,
                               uint32_t text_count, uint32_t size) {
    output_word(table);
    output_word(index);
    output_word(row_count);
    output_word(text_count);
    output_word(size);
}

// Requires the grid of `table`. Spacer columns and spans would inflate the grid's width.
static uint32_t compute_table_size(NodeId table) {
    uint32_t column_count =
        is_html_element(table, TAG_TABLE) ? count_text_columns(table) : grid.width;
    uint64_t size = (uint64_t)grid.rows.count * column_count;
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

// Outputs nothing for an empty table, unless `flags` has SELECTION_KEEPS_EMPTY.
static void output_selected_table(NodeId table, uint32_t index, uint32_t flags) {
    uint32_t label_start = output_table_label(table), text_count = 0;
    if (flags & SELECTION_WITH_HEADING) {
        if (is_data_table(table))
            write_heading_context(table);
        end_output_string();
    }
    if (flags & SELECTION_WITH_NAMES) {
        write_column_names(table);
        end_output_string();
    }
    if (flags & SELECTION_WITH_TEXT) {
        text_count = output_match_text(table);
    } else if (!(flags & SELECTION_WITHOUT_ROW_COUNTS)) {
        read_grid(table);
        uint32_t text_size = output.text.count - grid.start;
        output.text.count = grid.start;
        charge_output((uint64_t)text_size * COST_OF_BYTE);
    }
    if (is_grid_empty() && !(flags & SELECTION_KEEPS_EMPTY))
        output.text.count = label_start;
    else
        output_table_words(table, is_html_element(table, TAG_TABLE) ? index : NO_TABLE_INDEX,
                           grid.rows.count, text_count,
                           flags & SELECTION_OF_CANDIDATES ? compute_table_size(table) : 0);
}

static bool passes_filters(NodeId table, uint32_t flags, Span column_names) {
    return !(flags & SELECTION_OF_CANDIDATES &&
             (!is_data_table(table) || is_hidden_table(table))) &&
           (span_is_empty(column_names) || has_column_names(table, column_names));
}

void wh_select_tables(uint32_t argument_size, uint32_t node, uint32_t flags) {
    Span argument;
    if (!begin_table_call(argument_size, node, flags, &argument))
        return;
    Selector *selector = NULL;
    if (flags & SELECTION_HAS_SELECTOR &&
        !(selector = compile_selector_or_reply(consume_string(&argument))))
        return;
    Span column_names =
        flags & SELECTION_HAS_COLUMN_NAMES ? consume_column_names(&argument) : SPAN("");
    decode_keys(argument);
    require(key_matches.count || !(flags & SELECTION_WITHOUT_ROW_COUNTS));

    Words tables = list_tables(node), indexes = {0};
    if (flags & SELECTION_OF_CANDIDATES) {
        require(!key_matches.count);
        append_aria_tables(node, &tables);
    }
    uint32_t matched_key_count = resolve_keys(&tables, &indexes);
    if (matched_key_count < key_matches.count) {
        for (uint32_t index = 0; index < tables.count; index++) {
            output_table_label(tables.items[index]);
            output_table_words(tables.items[index], index, 0, 0, 0);
        }
    } else {
        if (key_matches.count)
            flags |= SELECTION_KEEPS_EMPTY;
        else
            for (uint32_t index = 0; index < tables.count; index++)
                words_push(&indexes, index);
        if (selector)
            filter_by_selector(selector, node, &tables, &indexes);
        grid.is_measure_only =
            !(flags & SELECTION_WITH_TEXT) &&
            (indexes.count <= MAX_UNCHARGED_TABLES || flags & SELECTION_OF_CANDIDATES);
        for (uint32_t i = 0; i < indexes.count; i++)
            if (passes_filters(tables.items[indexes.items[i]], flags, column_names))
                output_selected_table(tables.items[indexes.items[i]], indexes.items[i], flags);
    }
    output_word(matched_key_count);
    end_table_call(0);
    reply_if_match_failed(selector);
}
