#include "table/stream_rows.h"

#include "parser/garbage_collector.h"
#include "table/structure.h"
#include "text/table_style.h"

// The kinds of row group, in the order of their rows.
enum { GROUP_HEAD = 1, GROUP_BODY = 2, GROUP_FOOT = 4 };

enum { MAX_RETAINED_FOOT_ROWS = 1000, MAX_PENDING_ROWS = 10000 };

static PAGE_STATE bool has_head_pass, has_foot_pass;

static PAGE_STATE struct {
    uint32_t kinds;      // the GROUP_* kinds that the pass reads
    bool is_past_sample; // the table has ended, or more rows than the sample have been parsed
    TableStyle style;
    NodeId previous_table;  // the detached table of the previous pass, if it has pending rows
    uint32_t carried_count; // the number of leading children that were moved from previous_table
} pass;

// The grid state between batches. The offsets in `rowspans` refer to `text`.
static PAGE_STATE struct {
    Buffer text;
    VECTOR(ActiveRowspan) rowspans;
    uint32_t row_number;
    uint32_t started_width;
    NodeId open_group; // the unfinished row group that contains the rowspans, or 0
    NodeId next_row;   // the first unread child of open_group, or 0 for its first child
    ChildList freed;   // the children that open_group has lost
    bool has_batch;
    bool has_body_rows;
} saved;

static CALL_STATE Words batch_groups;

static void begin_pass(uint32_t kinds, NodeId previous_table) {
    pass.kinds = kinds & GROUP_BODY && !has_foot_pass ? kinds | GROUP_FOOT : kinds;
    pass.is_past_sample = false;
    pass.previous_table = previous_table;
    pass.carried_count = saved.open_group = saved.next_row = saved.rowspans.count =
        saved.text.count = 0;
}

void begin_table_read(void) {
    begin_pass(has_head_pass ? GROUP_HEAD : GROUP_HEAD | GROUP_BODY, 0);
    saved.row_number = saved.started_width = 0;
    saved.has_batch = saved.has_body_rows = false;
}

bool needs_another_pass(void) {
    return !(pass.kinds & GROUP_FOOT);
}

void begin_next_pass(NodeId table) {
    if (!saved.has_batch)
        detach_node(table);
    begin_pass(pass.kinds & GROUP_BODY ? GROUP_FOOT : GROUP_BODY, saved.has_batch ? 0 : table);
}

bool is_first_batch(void) {
    return !saved.has_batch;
}

static uint32_t get_group_kind(NodeId id) {
    return is_html_element(id, TAG_TBODY)   ? GROUP_BODY
           : is_html_element(id, TAG_THEAD) ? GROUP_HEAD
           : is_html_element(id, TAG_TFOOT) ? GROUP_FOOT
                                            : 0;
}

// Returns the child of `group` that is still open in the parser, or 0.
static NodeId get_unfinished_row(NodeId group) {
    return is_node_open(get_last_child(group)) ? get_last_child(group) : 0;
}

// Returns the element that is `count` elements before `id`, or else the first sibling of `id`.
static NodeId step_back(NodeId id, uint32_t count) {
    for (NodeId previous; count && (previous = get_previous_sibling(id)); id = previous)
        count -= get_node_kind(previous) == KIND_ELEMENT;
    return id;
}

static NodeId get_first_unread_row(NodeId group) {
    return group == saved.open_group && saved.next_row ? saved.next_row : get_first_child(group);
}

// Returns the first child of `group` that the batch excludes, or 0.
static NodeId get_batch_end(NodeId group) {
    return is_node_open(group) ? step_back(get_last_child(group), SIBLING_WINDOW_SIZE + 1) : 0;
}

void describe_streamed_children(NodeId parent, ChildList *children) {
    if (parent && parent == saved.open_group)
        *children = saved.freed;
    else
        children->has_gaps = is_node_pruned(parent);
    children->is_open = is_node_open(parent);
}

static uint32_t count_finished_rows(NodeId group) {
    uint32_t count = 0;
    FOR_EACH_CHILD (row, group)
        count += is_html_element(row, TAG_TR) && !is_node_open(row);
    return count;
}

static uint32_t count_table_rows(NodeId table, uint32_t kinds) {
    uint32_t count = 0;
    FOR_EACH_CHILD (group, table)
        if (get_group_kind(group) & kinds)
            count += count_finished_rows(group);
    return count;
}

// No batch is read before the sample has been parsed, so a thead within the sample is not late.
// Thus if one read finds no late thead, no other division into chunks does.
static bool has_late_thead(NodeId table) {
    uint32_t row_count = pass.is_past_sample ? STRUCTURE_SAMPLE_ROWS : 0;
    bool has_body = saved.has_body_rows;
    FOR_EACH_CHILD (group, table) {
        uint32_t kind = get_group_kind(group);
        if (kind == GROUP_HEAD && has_body && row_count >= STRUCTURE_SAMPLE_ROWS)
            return true;
        has_body |= kind == GROUP_BODY;
        if (kind && row_count < STRUCTURE_SAMPLE_ROWS)
            row_count += count_finished_rows(group);
    }
    return false;
}

static void prune_node(NodeId id) {
    flag_pruned_node(get_node(id)->parent);
    detach_node(id);
}

// Unlinks the children of `group` before `first_kept`, or all if that is 0. They keep their parent,
// which a rowspan's cell needs.
static void unlink_rows(NodeId group, NodeId first_kept) {
    if (first_kept == get_first_child(group))
        return;
    flag_pruned_node(group);
    if (first_kept)
        get_node(first_kept)->previous = get_last_child(group);
    get_node(group)->first_child = first_kept;
}

static void carry_pending_groups(NodeId table) {
    NodeId first_child = get_first_child(table);
    for (NodeId group; (group = get_first_child(pass.previous_table));) {
        detach_node(group);
        if (get_group_kind(group)) {
            insert_child(table, group, first_child);
            pass.carried_count++;
        }
    }
    flag_pruned_node(table);
    pass.previous_table = 0;
}

static void prune_groups_of_other_passes(NodeId table) {
    if (pass.kinds & GROUP_BODY && is_node_open(table) &&
        count_table_rows(table, GROUP_FOOT) > MAX_RETAINED_FOOT_ROWS) {
        has_foot_pass = true;
        pass.kinds &= ~GROUP_FOOT;
    }
    uint32_t index = 0;
    for (NodeId child = get_first_child(table), next; child; child = next) {
        next = get_node(child)->next;
        if (index++ < pass.carried_count || !(get_group_kind(child) & ~pass.kinds))
            continue;
        if (is_node_open(child))
            unlink_rows(child, get_unfinished_row(child));
        else
            prune_node(child);
    }
}

static void restore_grid(void) {
    uint32_t text_start = output.text.count;
    if (saved.text.count)
        buffer_append(&output.text, buffer_slice_from(&saved.text, 0));
    grid.start = output.text.count;
    grid.rows.count = grid.cells.count = grid.cell_ends.count = grid.active_rowspans.count = 0;
    for (uint32_t i = 0; i < saved.rowspans.count; i++) {
        *PUSH(grid.active_rowspans) = saved.rowspans.items[i];
        LAST(grid.active_rowspans).start += text_start;
    }
    grid.row_number = saved.row_number;
    grid.width = grid.started_width = saved.started_width;
}

// Returns false if `group` is unfinished, in which case later groups cannot be read yet.
static bool read_group(NodeId group) {
    if (group != saved.open_group)
        begin_row_group();
    read_rows(get_first_unread_row(group), get_batch_end(group));
    words_push(&batch_groups, group);
    return !is_node_open(group);
}

static void read_finished_rows(NodeId table) {
    restore_grid();
    uint32_t last_kind = is_node_open(table) && pass.kinds != GROUP_FOOT ? GROUP_BODY : GROUP_FOOT;
    for (uint32_t kind = GROUP_HEAD; kind <= last_kind; kind *= 2)
        FOR_EACH_CHILD (group, table)
            if (get_group_kind(group) == kind && (kind & pass.kinds || !is_node_open(group)) &&
                !read_group(group))
                return;
}

// Hidden and dropped rows do not count towards the sample, so any number of them may precede it.
static void prune_omitted_rows(void) {
    grid.is_measure_only = true;
    for (uint32_t i = 0; i < batch_groups.count; i++) {
        NodeId group = batch_groups.items[i], stop = get_batch_end(group);
        begin_row_group();
        for (NodeId row = get_first_child(group), next; row != stop; row = next) {
            uint32_t row_number = grid.row_number;
            read_rows(row, next = get_node(row)->next);
            if (grid.row_number == row_number)
                prune_node(row);
        }
    }
    grid.is_measure_only = false;
}

BatchState read_batch(NodeId table, uint32_t sample_row_count, bool is_first_read) {
    bool is_open = is_node_open(table);
    if (!pass.is_past_sample && is_open &&
        count_table_rows(table, ~0u) <= STRUCTURE_SAMPLE_ROWS + SIBLING_WINDOW_SIZE)
        return BATCH_IS_PENDING;
    if (is_first_read && !has_head_pass && has_late_thead(table)) {
        has_head_pass = true;
        return BATCH_HAS_LATE_THEAD;
    }
    if (!pass.is_past_sample) {
        begin_table_style(table);
        pass.style = style_options.table;
        pass.is_past_sample = true;
    }
    style_options.table = pass.style;
    if (pass.previous_table)
        carry_pending_groups(table);
    prune_groups_of_other_passes(table);
    read_finished_rows(table);
    if (saved.has_batch || grid.rows.count >= sample_row_count ||
        !(is_open || needs_another_pass()))
        return BATCH_IS_READY;
    if (count_table_rows(table, ~0u) > MAX_PENDING_ROWS)
        prune_omitted_rows();
    return BATCH_IS_PENDING;
}

void save_batch_state(void) {
    bool is_in_group = batch_groups.count && is_node_open(LAST(batch_groups));
    saved.text.count = saved.rowspans.count = 0;
    uint32_t last_start = UINT32_MAX;
    for (uint32_t i = 0; is_in_group && i < grid.active_rowspans.count; i++) {
        ActiveRowspan *rowspan = PUSH(saved.rowspans);
        *rowspan = grid.active_rowspans.items[i];
        if (rowspan->end_row_number <= grid.row_number || !grid.tracks_cells)
            rowspan->cell = 0;
        if (rowspan->end_row_number <= grid.row_number)
            continue;
        const uint8_t *text = output.text.items + rowspan->start;
        if (rowspan->start != last_start) // the columns of one cell share its text
            buffer_append(&saved.text, (Span){text, text + rowspan->size});
        last_start = rowspan->start;
        rowspan->start = saved.text.count - rowspan->size;
    }
    saved.row_number = grid.row_number;
    saved.started_width = grid.started_width;
}

bool is_batch_state_above(const uint8_t *address) {
    return saved.text.items >= address || (const uint8_t *)saved.rowspans.items >= address;
}

static void consume_open_group(NodeId group) {
    if (group != saved.open_group)
        saved.freed = (ChildList){.has_gaps = is_node_pruned(group)};
    saved.next_row = get_batch_end(group);
    NodeId first_kept = step_back(saved.next_row, SIBLING_WINDOW_SIZE);
    for (NodeId id = get_first_child(group); id != first_kept; id = get_node(id)->next) {
        saved.freed.freed_count += get_node_kind(id) == KIND_ELEMENT;
        saved.freed.freed_row_count += is_html_element(id, TAG_TR);
    }
    unlink_rows(group, first_kept);
}

void consume_batch(NodeId table) {
    NodeId open_group = 0;
    for (uint32_t i = 0; i < batch_groups.count; i++) {
        NodeId group = batch_groups.items[i];
        saved.has_body_rows |= get_group_kind(group) == GROUP_BODY;
        if (is_node_open(group))
            consume_open_group(open_group = group);
        else
            prune_node(group);
    }
    saved.open_group = open_group;
    bool has_caption = false;
    for (NodeId child = get_first_child(table), next; child; child = next) {
        next = get_node(child)->next;
        bool is_first_caption = !has_caption && is_html_element(child, TAG_CAPTION);
        has_caption |= is_first_caption;
        if (!is_node_open(child) && !get_group_kind(child) && !is_first_caption)
            prune_node(child);
    }
    pass.carried_count = 0;
    saved.has_batch = true;
}

void mark_batch_nodes(void) {
    mark_subtree(pass.previous_table);
    for (uint32_t i = 0; i < saved.rowspans.count; i++)
        mark_subtree(get_node(saved.rowspans.items[i].cell)->parent);
}

void remap_batch_node_ids(void) {
    saved.open_group = get_remapped_node_id(saved.open_group);
    saved.next_row = get_remapped_node_id(saved.next_row);
    pass.previous_table = get_remapped_node_id(pass.previous_table);
    for (uint32_t i = 0; i < saved.rowspans.count; i++)
        saved.rowspans.items[i].cell = get_remapped_node_id(saved.rowspans.items[i].cell);
}
