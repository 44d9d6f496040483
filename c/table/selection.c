#include "table/selection.h"

#include "dom/element.h"
#include "dom/table_index.h"
#include "style/style.h"
#include "table/aria.h"
#include "table/sample.h"
#include "text/cell_text.h"

// A scan of the node array is several times faster than a tree traversal.
static uint32_t count_table_nodes(void) {
    uint32_t count = 0;
    const Node *end = document.nodes.items + document.nodes.count;
#pragma clang loop unroll_count(4) vectorize(disable)
    for (const Node *node = document.nodes.items; node < end; node++)
        count += node->info >> NAME_SHIFT == HTML(TAG_TABLE);
    return count;
}

static COLD void collect_tables(NodeId root, bool includes_nested, uint32_t max_count,
                                Words *tables) {
    tables->count = 0;
    for (NodeId id = max_count ? root : 0; id;) {
        if (UNLIKELY(is_html_element(id, TAG_TABLE))) {
            words_push(tables, id);
            if (tables->count == max_count)
                return;
            if (!includes_nested) {
                id = get_next_after_subtree(id, root);
                continue;
            }
        }
        id = get_next_in_order(id, root);
    }
}

Words list_tables(NodeId root) {
    Words tables = {0};
    uint32_t max_count = UINT32_MAX;
    if (root == ROOT_NODE) {
        if (append_indexed_tables(&tables))
            return tables;
        // Tables usually hold most of a page's nodes and are rarely nested, so the first traversal
        // skips their subtrees.
        max_count = count_table_nodes();
        collect_tables(root, false, max_count, &tables);
    }
    if (tables.count != max_count)
        collect_tables(root, true, max_count, &tables);
    return tables;
}

// Returns false if no role attribute in `markup` can name a table. This scan is several times
// faster than parsing every element's attributes.
static bool may_have_table_role(Span markup) {
    for (const uint8_t *p = markup.start; p < markup.end;) {
        uint32_t offset = find_first_set_lane(((load_block(p) | 0x20) == 'r') &
                                              ((load_block(p + 1) | 0x20) == 'o') &
                                              ((load_block(p + 2) | 0x20) == 'l'));
        p += offset;
        if (offset == 16)
            continue;
        if (p < markup.end && starts_with_ignore_case((Span){p, markup.end}, SPAN("role"))) {
            for (p += 4; p < markup.end && (is_space(*p) || *p == '=' || *p == '"' || *p == '\'');)
                p++;
            if (p < markup.end && (to_lower(*p) == 't' || to_lower(*p) == 'g' || *p == '&'))
                return true;
        } else {
            p++;
        }
    }
    return false;
}

void append_aria_tables(NodeId root, Words *tables) {
    Span source = {document.source, document.source + document.source_length};
    if (root == ROOT_NODE && !document.properties.is_edited && !may_have_table_role(source))
        return;
    // The text of a grid is read again for each grid around it, so deeper ones are not listed.
    enum { MAX_GRID_DEPTH = 4 };
    NodeId ends[MAX_GRID_DEPTH]; // the first node after each enclosing grid
    uint32_t depth = 0;
    for (NodeId id = root; id; id = get_next_in_order(id, root)) {
        while (depth && id == ends[depth - 1])
            depth--;
        if (depth < MAX_GRID_DEPTH && !is_html_element(id, TAG_TABLE) && is_table_element(id)) {
            words_push(tables, id);
            ends[depth++] = get_next_after_subtree(id, root);
        }
    }
}

uint32_t output_table_label(NodeId table) {
    uint32_t label_start = output.text.count;
    Span id;
    output_string(get_attribute(table, SPAN("id"), &id) ? id : SPAN(""));
    Selector *drop_selector = style_options.drop_selector;
    style_options.drop_selector = NULL;
    write_caption_text(table);
    style_options.drop_selector = drop_selector;
    end_output_string();
    return label_start;
}

bool matches_table_key(const TableKey *key, uint32_t index, uint32_t label_start) {
    if (span_is_empty(key->name))
        return index == key->index;
    Span label = buffer_slice_from(&output.text, label_start);
    Span id = consume_string(&label), caption = consume_string(&label);
    if (span_is_empty(id) && span_is_empty(caption))
        return index == key->index;
    return span_equals(id, key->name) || span_equals(caption, key->name);
}

bool is_grid_empty(void) {
    return !grid.rows.count || !grid.width;
}

const uint8_t *mark_tables_within(const Words *elements) {
    uint8_t *is_marked = heap_allocate(document.nodes.count);
    memset(is_marked, 0, document.nodes.count);
    for (uint32_t i = 0; i < elements->count; i++) {
        NodeId element = elements->items[i];
        if (is_html_element(element, TAG_TABLE))
            is_marked[element] = true;
        else if (!is_marked[element]) // otherwise an ancestor's traversal has marked the subtree
            for (NodeId id = element; id; id = get_next_in_order(id, element))
                is_marked[id] = true;
    }
    return is_marked;
}

static Span replace_line_breaks(Span text) {
    for (uint8_t *p = (uint8_t *)text.start; p < text.end; p++)
        *p = *p == '\n' ? ' ' : *p;
    return text;
}

static Span read_column_names(NodeId table) {
    Sample sample = begin_sample(table, STRUCTURE_SAMPLE_ROWS);
    Span names = structure_sample(table);
    end_sample(&sample);
    return replace_line_breaks(names);
}

static bool starts_with(Span text, Span prefix) {
    uint32_t length = get_span_length(prefix);
    return get_span_length(text) >= length &&
           span_equals((Span){text.start, text.start + length}, prefix);
}

// Whether the column name that continues with `rest` ends there, or starts its next level.
static bool is_level_end(Span rest) {
    const uint8_t *mark_end;
    while (*rest.start == '[' && (mark_end = find_byte(rest.start, rest.end, ']')) < rest.end)
        rest.start = mark_end + 1;
    return span_is_empty(rest) || starts_with(rest, SPAN(" / "));
}

static bool has_name_level(Span names, Span level) {
    while (!span_is_empty(names)) {
        Span name = consume_string(&names);
        for (const uint8_t *p = name.start; p < name.end; p++)
            if ((p == name.start ||
                 (p - name.start >= 3 && span_equals((Span){p - 3, p}, SPAN(" / ")))) &&
                starts_with((Span){p, name.end}, level) &&
                is_level_end((Span){p + get_span_length(level), name.end}))
                return true;
    }
    return false;
}

bool has_column_names(NodeId table, Span required_names) {
    Span names = read_column_names(table);
    for (replace_line_breaks(required_names); !span_is_empty(required_names);)
        if (!has_name_level(names, consume_string(&required_names)))
            return false;
    return true;
}

void write_column_names(NodeId table) {
    for (Span names = read_column_names(table); !span_is_empty(names);) {
        buffer_append(&output.text, consume_string(&names));
        buffer_push(&output.text, '\n');
    }
}

uint32_t output_match_text(NodeId table) {
    uint32_t start = output.text.count;
    write_caption_text(table);
    bool has_caption = output.text.count > start;
    if (has_caption)
        end_output_string();
    read_grid(table);
    pad_grid();
    replace_line_breaks(buffer_slice_from(&output.text, start));
    return has_caption + grid.rows.count * grid.width;
}
