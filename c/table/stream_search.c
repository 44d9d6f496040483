#include "table/stream_search.h"

#include "parser/chunked_parser.h"
#include "table/grid.h"
#include "table/stream_context.h"

typedef struct {
    NodeId table;
    uint32_t index;
    bool has_slots;
    bool is_tested; // it has been considered for selection, so its rows are no longer retained
} OpenTable;

PAGE_STATE SearchResult search_result;

static PAGE_STATE struct {
    SearchOptions options;
    VECTOR(OpenTable) tables; // those that had not ended at the last search
    uint32_t table_count;
} search;

void begin_search(SearchOptions options) {
    search.options = options;
    search.tables.count = search.table_count = 0;
    search_result = (SearchResult){0, NO_TABLE_INDEX, NO_TABLE_INDEX, 0};
    begin_context_pass();
}

// A scan of the node array is several times faster than a tree traversal.
static bool has_new_elements(void) {
    for (NodeId id = get_first_new_node(); id < document.nodes.count; id++)
        if (UNLIKELY(is_html_element(id, TAG_TABLE) || is_context_element(id)))
            return true;
    return false;
}

// Tables are inserted in document order, so new tables follow all earlier ones.
bool collect_new_elements(void) {
    add_unfinished_style_element();
    for (NodeId id = has_new_elements() ? ROOT_NODE : 0; id;
         id = get_next_in_order(id, ROOT_NODE)) {
        if (id < get_first_new_node())
            continue;
        if (is_context_element(id)) {
            add_context_element(id, search.table_count);
        } else if (is_html_element(id, TAG_TABLE)) {
            uint32_t index = search.table_count++;
            if (index == search.options.known_index)
                search_result.table = id, search_result.index = index;
            if (search.options.lists_tables)
                *PUSH(search.tables) = (OpenTable){.table = id, .index = index};
        }
    }
    return search.tables.count;
}

static NodeId find_child(NodeId table, Tag tag) {
    FOR_EACH_CHILD (child, table)
        if (is_html_element(child, tag))
            return child;
    return 0;
}

static bool has_slots(NodeId table) {
    grid.is_measure_only = true;
    grid.max_row_count = 1;
    read_grid(table);
    grid.max_row_count = 0;
    if (grid.rows.count && is_grid_empty())
        read_grid(table);
    grid.is_measure_only = false;
    return !is_grid_empty();
}

// Whether the caption of the open table, if it has one in the usual position, has been parsed.
static bool is_ready_for_test(const OpenTable *entry) {
    if (search.options.skips_empty)
        return entry->has_slots;
    return find_child(entry->table, TAG_TBODY) || find_child(entry->table, TAG_THEAD) ||
           find_child(entry->table, TAG_TFOOT);
}

static void test_table(OpenTable *entry, bool is_open) {
    uint32_t label_start = output_table_label(entry->table);
    bool is_match = search.options.skips_empty
                        ? entry->has_slots
                        : matches_table_key(&search.options.key, entry->index, label_start);
    if (is_match && !entry->is_tested && !search_result.table &&
        search.options.known_index == NO_TABLE_INDEX)
        search_result.table = entry->table, search_result.index = entry->index;
    entry->is_tested = true;
    if (is_open || (search.options.skips_empty && !is_match)) {
        output.text.count = label_start;
        return;
    }
    output_word(entry->index);
    if (is_match) {
        search_result.first_match_index = min_u32(search_result.first_match_index, entry->index);
        search_result.match_count++;
    }
}

void search_tables(void) {
    uint32_t open_count = 0;
    for (uint32_t i = 0; i < search.tables.count; i++) {
        OpenTable entry = search.tables.items[i];
        bool is_open = is_node_open(entry.table);
        if (search.options.skips_empty && !entry.has_slots)
            entry.has_slots = has_slots(entry.table);
        if (!is_open || (!entry.is_tested && is_ready_for_test(&entry)))
            test_table(&entry, is_open);
        if (is_open) {
            mark_subtree(entry.is_tested ? find_child(entry.table, TAG_CAPTION) : entry.table);
            search.tables.items[open_count++] = entry;
        }
    }
    search.tables.count = open_count;
}

void remap_search_node_ids(void) {
    for (uint32_t i = 0; i < search.tables.count; i++)
        search.tables.items[i].table = get_remapped_node_id(search.tables.items[i].table);
    search_result.table = get_remapped_node_id(search_result.table);
    remap_context_node_ids();
}
