#include "abi/tables.h"

#include "abi/prefetch.h"
#include "abi/queries.h"
#include "dom/table_index.h"
#include "table/aria.h"
#include "table/selection.h"
#include "table/shared_slots.h"
#include "text/writer.h"

bool begin_table_call(uint32_t argument_size, uint32_t node, uint32_t flags, Span *argument) {
    *argument = begin_call(argument_size);
    return apply_table_flags(node, flags, argument);
}

bool apply_table_flags(uint32_t node, uint32_t flags, Span *argument) {
    grid.raw = flags & TABLE_RAW;
    style_options.scope = validate_node_id(node);
    style_options.ignored_flags = flags & TABLE_SHOWS_HIDDEN ? STYLE_HIDDEN : 0;
    text_options.removes_footnotes = flags & TABLE_CLEAN;
    if (flags & TABLE_DROPS)
        style_options.drop_selector = compile_selector_or_reply(consume_string(argument));
    return style_options.drop_selector || !(flags & TABLE_DROPS);
}

void end_table_call(uint32_t text_start) {
    end_call_from_offset(text_start, STATUS_OK);
    reply_if_match_failed(style_options.drop_selector);
}

NodeId validate_table(uint32_t node) {
    require(is_table_element(validate_node_id(node)));
    return node;
}

static void output_shape(void) {
    output_word(grid.rows.count);
    output_word(grid.width);
}

void reply_no_such_row(void) {
    output.words.count = 0;
    output_shape();
    end_call_from_offset(output.text.count, STATUS_NO_SUCH_ROW);
}

static void output_table_rows(NodeId table) {
    read_grid(validate_table(table));
    pad_grid();
    output_shape();
}

void output_record_names(const Structure *structure) {
    static CALL_STATE Buffer names;
    names.count = 0;
    append_record_names(&names, structure);
    charge_output((uint64_t)grid.rows.count * (grid.width + 3) * COST_OF_KEY);
    buffer_append(&output.text, buffer_slice_from(&names, 0));
    output_shape();
}

// Rewrites `table` as records. Returns NULL if one of `header_rows` is out of range.
static const Structure *read_records(NodeId table, uint32_t header_rule, Span header_rows) {
    static CALL_STATE Structure structure;
    grid.marks_colspans = true;
    read_grid(validate_table(table));
    StructureOptions options = {.rule = header_rule, .header_rows = header_rows, .table = table};
    return structure_grid(&structure, &options) ? &structure : NULL;
}

static void output_shared_tables(const Words *tables) {
    Words runs = {0};
    grid.shares_slots = true;
    for (uint32_t i = 0; i < tables->count; i++) {
        read_grid(validate_table(tables->items[i]));
        write_shared_slots(&runs);
        refund_long_strings();
        output_shape();
    }
    for (uint32_t i = 0; i < runs.count; i++)
        output_word(runs.items[i]);
    if (runs.count)
        output_word(runs.count / 2);
}

void wh_tables(uint32_t argument_size, uint32_t node, uint32_t flags) {
    Span argument;
    if (!begin_table_call(argument_size, node, flags, &argument))
        return;
    Words tables = flags & TABLE_ONLY_THIS ? (Words){&node, 1, 1} : list_tables(node);
    if (flags & TABLE_SHARES_SLOTS)
        output_shared_tables(&tables);
    else
        for (uint32_t i = 0; i < tables.count; i++)
            output_table_rows(tables.items[i]);
    end_table_call(0);
}

void wh_records(uint32_t argument_size, uint32_t node, uint32_t flags, uint32_t header_rule) {
    Span argument;
    if (!begin_table_call(argument_size, node, flags, &argument))
        return;
    const Structure *structure = read_records(node, header_rule, argument);
    if (!structure) {
        reply_no_such_row();
        return;
    }
    output_record_names(structure);
    end_table_call(grid.start);
}

static void output_prefetched_records(NodeId table, uint32_t header_rule) {
    uint32_t start = output.text.count;
    const Structure *structure = read_records(table, header_rule, (Span){0});
    if (grid.rows.count) {
        output_record_names(structure);
    } else { // as in most layout tables, whose names would be long
        grid.width = 0;
        output_shape();
    }
    // The header rows' text, between `start` and grid.start, is not part of the reply.
    uint32_t size = output.text.count - grid.start;
    if (size && grid.start != start)
        memmove(output.text.items + start, output.text.items + grid.start, size);
    output.text.count = start + size;
}

enum {
    MAX_PREFETCH_NODE_COUNT = 8192,
    MAX_PREFETCH_DATA_SIZE = 128 << 10,
    MAX_PREFETCH_OUTPUT_SIZE = 4 << 20,
};

// Appends the elements named like `first`, from it on in document order. Returns the first node
// beyond the limits above, or 0.
static NodeId collect_similar_elements(NodeId first, Words *elements) {
    uint32_t key = get_prefetch_key(first), node_count = 0, data_size = 0;
    NodeId id = first;
    for (; id && node_count < MAX_PREFETCH_NODE_COUNT; id = get_next_in_order(id, 0)) {
        node_count++;
        if (get_prefetch_key(id) == key)
            words_push(elements, id);
        else if (!can_have_children(id) &&
                 (data_size += get_node(id)->length) > MAX_PREFETCH_DATA_SIZE)
            break;
    }
    return id;
}

// The same for indexed tables, whose IDs ascend in document order. It needs no traversal.
static NodeId collect_indexed_tables(NodeId first, Words *tables) {
    NodeId id = first, end = min_u32(first + MAX_PREFETCH_NODE_COUNT, document.nodes.count);
    uint32_t data_size = 0;
    for (const Node *node = get_node(first); id < end; id++, node++) {
        if (UNLIKELY(node->info >> NAME_SHIFT == HTML(TAG_TABLE)))
            words_push(tables, id);
        data_size += node->length & -(uint32_t)((node->info & KIND_MASK) == KIND_TEXT);
        if (data_size > MAX_PREFETCH_DATA_SIZE)
            break;
    }
    return id < document.nodes.count ? id : 0;
}

// Returns the elements named like `first` that begin at or after it in document order and end
// within the limits above, and 0 for each that ends later.
static Words list_prefetch_tables(NodeId first) {
    Words elements = {0};
    uint32_t key = get_prefetch_key(first);
    bool is_indexed = is_html_element(first, TAG_TABLE) && !table_index.is_invalid &&
                      !document.properties.is_edited;
    NodeId id = is_indexed ? collect_indexed_tables(first, &elements)
                           : collect_similar_elements(first, &elements);
    // The ancestors of `id` extend beyond the limits. They occur in `elements` outermost first.
    uint32_t index = elements.count;
    while (id && index && (id = get_node(id)->parent)) {
        if (get_prefetch_key(id) != key)
            continue;
        while (index && elements.items[--index] != id) {
        }
        if (elements.items[index] == id)
            elements.items[index] = 0;
    }
    return elements;
}

void wh_tables_nearby(uint32_t argument_size, uint32_t node, uint32_t flags, uint32_t header_rule) {
    Span argument;
    require(!(flags & TABLE_DROPS) && header_rule != HEADER_ROWS);
    begin_table_call(argument_size, node, flags, &argument);
    Words tables = list_prefetch_tables(validate_table(node));
    // The results may never be read, so they get a small budget. Stopping at half of it avoids a
    // failure unless one table is expensive.
    if (output.remaining_budget > MAX_PREFETCH_OUTPUT_SIZE)
        output.remaining_budget = MAX_PREFETCH_OUTPUT_SIZE;
    uint64_t reserved_budget = output.remaining_budget / 2;
    for (uint32_t i = 0; i < tables.count; i++) {
        if ((uint64_t)output.text.count * COST_OF_BYTE + reserved_budget > output.remaining_budget)
            break;
        if (!tables.items[i] || !is_table_element(tables.items[i]))
            continue;
        output_word(tables.items[i]);
        if (flags & TABLE_AS_RECORDS)
            output_prefetched_records(tables.items[i], header_rule);
        else
            output_table_rows(tables.items[i]);
    }
    end_call();
}

void wh_cells(uint32_t argument_size, uint32_t node, uint32_t flags) {
    Span argument;
    if (!begin_table_call(argument_size, node, flags, &argument))
        return;
    grid.tracks_cells = grid.marks_colspans = true; // the text of a span is not needed again
    read_grid(validate_table(node));
    charge_output((uint64_t)grid.rows.count * grid.width * COST_OF_ITEM);
    for (uint32_t row = 0; row < grid.rows.count; row++)
        for (uint32_t column = 0; column < grid.width; column++)
            output_word(get_cell(row, column));
    output_shape();
    end_table_call(output.text.count);
}
