#include "parser/patches.h"

#include "dom/instruction.h"
#include "dom/table_index.h"
#include "parser/builder.h"

typedef struct {
    NodeId instruction;
    uint32_t next; // the index of the next marker with the same name, or 0
} Marker;

// The markers with one name, in the order of their creation.
typedef struct {
    uint32_t first;
    uint32_t last;
    bool is_in_tree_order;
} MarkerList;

// A patch is parsed into its template's content, and moved from there into `target`.
typedef struct {
    NodeId content;
    NodeId target;
    NodeId start;
    NodeId end; // `start` for a single marker, and 0 for a range that has no <?end>
} Patch;

static CALL_STATE NameSet marker_names;
static CALL_STATE VECTOR(MarkerList) marker_lists; // one for each name in marker_names
static CALL_STATE VECTOR(Marker) markers;
static CALL_STATE VECTOR(Patch) open_patches;
static CALL_STATE bool has_streamed_marker;
static CALL_STATE Buffer scratch;

static bool has_target(NodeId id, Span target) {
    return get_node_kind(id) == KIND_PROCESSING_INSTRUCTION &&
           span_equals(get_instruction_target(id), target);
}

static bool get_marker_name(NodeId id, Span *name) {
    return (has_target(id, SPAN("marker")) || has_target(id, SPAN("start"))) &&
           get_pseudo_attribute(id, SPAN("name"), &scratch, name) && !span_is_empty(*name);
}

// Returns true only if the new node `id` follows all other nodes of its tree.
static bool is_last_node(NodeId id) {
    enum { MAX_DEPTH = 64 };
    for (uint32_t depth = 0; id && !get_node(id)->next && depth < MAX_DEPTH; depth++)
        id = get_node(id)->parent;
    return !id && !open_patches.count;
}

COLD void register_marker(NodeId instruction) {
    Span name;
    if (!get_marker_name(instruction, &name))
        return;
    if (builder.flags & PARSER_IS_STREAM) {
        has_streamed_marker = true;
        return;
    }
    if (!markers.count)
        *PUSH(markers) = (Marker){0};
    uint32_t name_id = name_set_add(&marker_names, name), index = markers.count;
    *PUSH(markers) = (Marker){instruction, 0};
    if (name_id > marker_lists.count)
        *PUSH(marker_lists) = (MarkerList){0};
    MarkerList *list = &marker_lists.items[name_id - 1];
    list->is_in_tree_order = !list->first || (list->is_in_tree_order && is_last_node(instruction));
    *(list->first ? &markers.items[list->last].next : &list->first) = index;
    list->last = index;
}

static NodeId find_first_marker(NodeId scope, uint32_t name_id) {
    NodeId id = scope;
    for (Span name; !get_marker_name(id, &name) || name_set_find(&marker_names, name) != name_id;)
        id = get_next_in_order(id, scope);
    return id;
}

// Returns the first marker with `name_id` below `scope`, or 0. The tree is traversed only if there
// are several of unknown order, so a page with many patches takes linear time.
static NodeId find_marker(NodeId scope, uint32_t name_id) {
    MarkerList *list = &marker_lists.items[name_id - 1];
    NodeId match = 0;
    for (uint32_t index = list->first, previous = 0; index; index = markers.items[index].next) {
        Marker marker = markers.items[index];
        NodeId ancestor = get_node(marker.instruction)->parent;
        if (!ancestor) { // a patch has removed it
            *(previous ? &markers.items[previous].next : &list->first) = marker.next;
            list->last = marker.next ? list->last : previous;
            continue;
        }
        previous = index;
        while (ancestor && ancestor != scope)
            ancestor = get_node(ancestor)->parent;
        if (!ancestor)
            continue;
        if (match)
            return find_first_marker(scope, name_id);
        match = marker.instruction;
        if (list->is_in_tree_order)
            break;
    }
    return match;
}

// Removes the siblings after `start` up to its <?end>, and returns that, or 0 if there is none.
static NodeId remove_placeholder(NodeId start) {
    uint32_t depth = 0;
    for (NodeId id; (id = get_node(start)->next); detach_node(id)) {
        depth += has_target(id, SPAN("start"));
        if (has_target(id, SPAN("end")) && !depth--)
            return id;
    }
    return 0;
}

static void move_patch_content(const Patch *patch) {
    // A nested patch for the same marker removes the marker.
    NodeId before = get_node(patch->end)->parent == patch->target ? patch->end : 0;
    for (NodeId child; (child = get_first_child(patch->content));) {
        detach_node(child);
        NodeId previous = before ? get_previous_sibling(before) : get_last_child(patch->target);
        if (get_node_kind(child) == KIND_TEXT && get_node_kind(previous) == KIND_TEXT) {
            scratch.count = 0;
            append_data(&scratch, child);
            extend_data(previous, buffer_slice_from(&scratch, 0), 0);
        } else {
            insert_child(patch->target, child, before);
        }
    }
}

// Returns the node below which a template at the current node finds its marker.
static NodeId prepare_scope(void) {
    NodeId scope = get_current_node();
    if (open_patches.count && LAST(open_patches).content == scope) {
        move_patch_content(&LAST(open_patches));
        scope = LAST(open_patches).target;
    }
    bool is_body = is_html_element(scope, TAG_BODY) && get_node(scope)->parent;
    return is_body ? get_node(scope)->parent : scope;
}

bool begin_patch(NodeId template) {
    Span name;
    if ((!markers.count && !has_streamed_marker) || !get_attribute(template, SPAN("for"), &name))
        return false;
    parser_observations.has_patches = true;
    invalidate_table_index();
    uint32_t name_id = name_set_find(&marker_names, name);
    NodeId start = name_id ? find_marker(prepare_scope(), name_id) : 0;
    if (!start)
        return false;
    NodeId end = has_target(start, SPAN("start")) ? remove_placeholder(start) : start;
    *PUSH(open_patches) =
        (Patch){get_template_content(template), get_node(start)->parent, start, end};
    return true;
}

void end_patch(NodeId content) {
    if (!open_patches.count || LAST(open_patches).content != content)
        return;
    const Patch *patch = &open_patches.items[--open_patches.count];
    move_patch_content(patch);
    detach_node(patch->start);
    detach_node(patch->end);
}
