#include "parser/garbage_collector.h"

#include "dom/table_index.h"
#include "parser/builder.h"

enum { IS_MARKED = 1, IS_OPEN = 2, IS_SUBTREE_MARKED = 4, IS_PRUNED = 8 };

// Indexed by node ID: the mark bits, and after sweep_nodes the new IDs.
static PAGE_STATE Words marks;
static PAGE_STATE Words pruned_nodes; // the live nodes that had IS_PRUNED at the last sweep

void mark_node(NodeId id) {
    while (id && !(marks.items[id] & IS_MARKED)) {
        marks.items[id] |= IS_MARKED;
        if (is_html_element(id, TAG_TEMPLATE))
            marks.items[get_template_content(id)] |= IS_MARKED;
        id = get_parent_or_template(id);
    }
}

void mark_subtree(NodeId root) {
    for (NodeId id = root; id;) {
        bool is_subtree_marked = marks.items[id] & IS_SUBTREE_MARKED;
        mark_node(id);
        marks.items[id] |= IS_SUBTREE_MARKED;
        id = is_subtree_marked ? get_next_after_subtree(id, root) : get_next_in_order(id, root);
    }
}

void mark_parser_nodes(bool has_more_source) {
    marks.count = 0;
    words_extend_to(&marks, document.nodes.count);
    for (uint32_t i = 0; i < pruned_nodes.count; i++)
        marks.items[pruned_nodes.items[i]] = IS_PRUNED;
    mark_node(ROOT_NODE);
    if (!has_more_source)
        return;
    for (Position position = 0; position <= get_current_position(); position++) {
        mark_node(get_open_element(position)->node);
        marks.items[get_open_element(position)->node] |= IS_OPEN;
    }
    marks.items[0] = 0; // tombstones refer to node 0
    for (uint32_t i = formatting.last; i; i = get_formatting_entry(i)->links[CHAIN_ALL].previous)
        mark_node(get_formatting_entry(i)->node);
    mark_node(builder.head);
    mark_node(builder.form);
}

bool is_node_open(NodeId id) {
    return marks.items[id] & IS_OPEN;
}

bool is_node_pruned(NodeId id) {
    return marks.items[id] & IS_PRUNED;
}

void flag_pruned_node(NodeId id) {
    for (; id && !(marks.items[id] & IS_PRUNED); id = get_node(id)->parent)
        marks.items[id] |= IS_PRUNED;
}

NodeId get_remapped_node_id(NodeId id) {
    return marks.items[id];
}

static void detach_unmarked_children(NodeId parent) {
    for (NodeId child = get_first_child(parent), next; child; child = next) {
        next = get_node(child)->next;
        if (!(marks.items[child] & IS_MARKED)) {
            flag_pruned_node(parent);
            detach_node(child);
        }
    }
}

static void move_data(NodeId id, Buffer *source) {
    if (can_have_children(id) && !get_node(id)->start)
        return;
    Span data = can_have_children(id) ? get_raw_attributes(id) : get_node_data(id);
    get_node(id)->start = source->count;
    buffer_append(source, data);
    buffer_push(source, '<'); // terminates text scans, as it does in a page
}

static void remap_parser_nodes(void) {
    for (Position position = 0; position <= get_current_position(); position++)
        get_open_element(position)->node = get_remapped_node_id(get_open_element(position)->node);
    for (uint32_t i = formatting.last; i; i = get_formatting_entry(i)->links[CHAIN_ALL].previous)
        get_formatting_entry(i)->node = get_remapped_node_id(get_formatting_entry(i)->node);
    builder.head = get_remapped_node_id(builder.head);
    builder.form = get_remapped_node_id(builder.form);
}

// Returns the first ID from `id` on whose entry in `marks` is not 0, or the node count.
static HOT NodeId skip_unmarked_nodes(NodeId id) {
    enum { IDS_PER_STEP = 16 };
    for (; id + IDS_PER_STEP <= marks.count; id += IDS_PER_STEP) {
        const uint8_t *p = (const uint8_t *)&marks.items[id];
        if (has_set_lane((BlockMask)(load_block(p) | load_block(p + 16) | load_block(p + 32) |
                                     load_block(p + 48))))
            break;
    }
    while (id < document.nodes.count && !marks.items[id])
        id++;
    return id;
}

#define FOR_EACH_MARK(id)                                                                          \
    for (NodeId id = 0; (id = skip_unmarked_nodes(id + 1)) < document.nodes.count;)

// Compaction preserves node order, so a template's content still immediately follows it.
void sweep_nodes(Buffer *source) {
    invalidate_table_index();
    source->count = 0;
    buffer_push(source, '<'); // an element's attributes cannot start at 0
    FOR_EACH_MARK(id)
    if (marks.items[id] & IS_MARKED)
        detach_unmarked_children(id);
    uint32_t live_count = 1;
    pruned_nodes.count = 0;
    FOR_EACH_MARK(id) {
        uint32_t mark = marks.items[id];
        marks.items[id] = mark & IS_MARKED ? live_count++ : 0;
        if (mark & IS_MARKED && mark & IS_PRUNED)
            words_push(&pruned_nodes, marks.items[id]);
        if (mark & IS_MARKED)
            move_data(id, source);
    }
    FOR_EACH_MARK(id) {
        Node node = *get_node(id);
        node.parent = get_remapped_node_id(node.parent);
        node.next = get_remapped_node_id(node.next);
        node.previous = get_remapped_node_id(node.previous);
        if (can_have_children(id))
            node.first_child = get_remapped_node_id(node.first_child);
        *get_node(get_remapped_node_id(id)) = node;
    }
    document.nodes.count = live_count;
    document.pool.count = 0;
    remap_parser_nodes();
}
