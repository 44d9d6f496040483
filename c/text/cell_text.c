#include "text/cell_text.h"

#include "text/footnotes.h"
#include "text/nested.h"
#include "text/plain_content.h"
#include "text/replaced.h"
#include "text/table_style.h"

// Where a walk ends before the end of its root. Each kind also ends at a table.
typedef enum { STOP_NEVER, STOP_AT_TITLE_END, STOP_AT_CONTENT } StopRule;

static CALL_STATE struct {
    StopRule stop_rule;
    bool caches_tables;
} walk;

typedef struct {
    NodeId outer_element; // the previous one in exit_stack, or the root
    uint32_t actions;
} ExitEntry;

// Excludes the elements that write_plain_nodes has entered.
static CALL_STATE VECTOR(ExitEntry) exit_stack;

enum { EXIT_NESTED_TABLE = TEXT_WALKER_FLAG };

static COLD uint32_t enter_nested_table(NodeId table, bool raw) {
    // Cached text is valid only for the same state. Rendered tables always start a line.
    uint32_t state = text_writer.context << 6 | style_options.table.ignored_levels << 3 |
                     text_options.omits_controls << 2 | raw << 1 | text_writer.uses_alt_text;
    uint64_t key = (uint64_t)table << 32 | state;
    if (!begin_nested_table(key, &text_writer.has_alt)) {
        text_options.has_spaced_digits = true; // the cache does not record it
        return TEXT_SKIP_CHILDREN;
    }
    return EXIT_NESTED_TABLE;
}

static COLD bool should_stop(NodeId root, NodeId element) {
    if (walk.stop_rule == STOP_AT_CONTENT) {
        bool is_table = is_html_element(element, TAG_TABLE);
        text_writer.has_alt |= is_table && !(get_style(element, text_writer.context, STYLE_HIDDEN));
        return is_table || text_writer.has_alt || output.text.count > text_writer.line.start;
    }
    uint32_t boundary_categories =
        get_name_categories(get_node_name(root)) & IS_HEADING ? IS_HEADING : IS_BLOCK;
    return is_html_element(element, TAG_TABLE) ||
           (get_name_categories(get_node_name(element)) & boundary_categories &&
            !is_html_element(root, TAG_CAPTION));
}

static HOT void end_element(uint32_t actions, bool raw) {
    if (!raw)
        exit_element(actions);
    if (UNLIKELY(actions & EXIT_NESTED_TABLE))
        end_nested_table(&text_writer.has_alt);
}

// `root` must have a child.
static HOT void walk_children(NodeId root, bool raw) {
    NodeId open_element = root; // the innermost one in exit_stack
    for (NodeId id = get_node(root)->first_child;;) {
        if (!raw && !walk.stop_rule)
            id = write_plain_nodes(id, open_element);
        if (get_node_kind(id) == KIND_ELEMENT) {
            if (!raw && UNLIKELY(walk.stop_rule) && should_stop(root, id)) {
                exit_stack.count = 0;
                return;
            }
            uint32_t actions = !raw ? enter_element(id) : is_dropped(id) ? TEXT_SKIP_CHILDREN : 0;
            if (UNLIKELY(is_html_element(id, TAG_TABLE)) && walk.caches_tables &&
                !(actions & TEXT_SKIP_CHILDREN))
                actions |= enter_nested_table(id, raw);
            if (get_node(id)->first_child && !(actions & TEXT_SKIP_CHILDREN)) {
                *PUSH(exit_stack) = (ExitEntry){open_element, actions};
                open_element = id;
                id = get_node(id)->first_child;
                continue;
            }
            end_element(actions, raw);
        } else if (get_node_kind(id) == KIND_TEXT) {
            if (raw)
                append_text(&output.text, get_node_data(id), get_text_form(id));
            else
                write_text_node(id);
        }
        while (!get_node(id)->next) {
            id = id ? get_node(id)->parent : open_element;
            if (id == root)
                return;
            uint32_t actions;
            if (id == open_element) {
                ExitEntry entry = exit_stack.items[--exit_stack.count];
                open_element = entry.outer_element;
                actions = entry.actions;
            } else {
                actions = get_plain_actions(id);
            }
            end_element(actions, raw);
        }
        id = get_node(id)->next;
    }
}

static COLD void write_rendered_children(NodeId root) {
    walk_children(root, false);
    end_text_line();
}

static COLD void write_raw_children(NodeId root) {
    begin_text(0);
    walk.caches_tables = true;
    walk_children(root, true);
    cache_nested_tables(text_writer.line.start);
    trim_line(&text_writer.line, true);
}

static HOT void remove_trailing_marks(uint32_t start) {
    if (UNLIKELY(text_options.removes_footnotes) && !text_writer.has_code)
        output.text.count = start + get_length_before_marks(buffer_slice_from(&output.text, start));
}

// Reads the alt texts of images in a second pass if there is no other text.
static HOT void write_content(NodeId root, uint32_t context, StopRule stop_rule) {
    walk.stop_rule = stop_rule;
    begin_text(context);
    uint32_t start = output.text.count;
    for (;;) {
        write_rendered_children(root);
        cache_nested_tables(start);
        trim_line(&text_writer.line, false);
        if (LIKELY(output.text.count > start || !text_writer.has_alt || text_writer.uses_alt_text))
            break;
        begin_text(context);
        text_writer.uses_alt_text = true;
    }
    remove_trailing_marks(start);
}

// Whether `id` is an element, such as a link, that does not affect the text if it is an only child.
static HOT bool is_plain_wrapper(NodeId id) {
    Name name = get_node_name(id);
    return get_node_kind(id) == KIND_ELEMENT && !may_have_style(id, 0, TEXT_PROPERTIES) &&
           name != HTML(TAG_TABLE) && !get_name_namespace(name) &&
           !(get_name_categories(name) & (IS_UNRENDERED | IS_OWN_TEXT_RULE)) &&
           !(UNLIKELY(text_options.removes_footnotes) && is_sort_key(id));
}

// The fast path for an unstyled element whose only content is the text node `id`.
static HOT Line write_only_text(NodeId id) {
    Line line = {.start = output.text.count};
    write_collapsed_text(&line, get_node_data(id), get_text_form(id));
    trim_line(&line, false);
    return line;
}

COLD void write_styled_cell(NodeId cell, bool raw, Style style) {
    NodeId child = get_node(cell)->first_child;
    while (child && !get_node(child)->next && is_plain_wrapper(child))
        child = get_node(child)->first_child;
    if (!child)
        return;
    if (UNLIKELY(raw)) {
        write_raw_children(cell);
        return;
    }
    if (!style && !get_node(child)->next && get_node_kind(child) == KIND_TEXT) {
        Line line = write_only_text(child);
        if (LIKELY(!text_options.removes_footnotes || get_last_byte(&line) != ']'))
            return;
        output.text.count = line.start;
    }
    walk.caches_tables = true;
    write_content(cell, style & (STYLE_INHERITED | DISPLAY_ITEMS), STOP_NEVER);
}

uint32_t get_cell_context(NodeId cell) {
    NodeId row = get_node(cell)->parent, ancestors[] = {get_node(row)->parent, row, cell};
    Style style = style_options.table.style;
    for (uint32_t i = 0; i < COUNT_OF(ancestors); i++)
        if (get_node_kind(ancestors[i]) == KIND_ELEMENT &&
            !is_html_element(ancestors[i], TAG_TABLE))
            style = get_style(ancestors[i], style, CELL_PROPERTIES);
    return style & (STYLE_INHERITED | DISPLAY_ITEMS);
}

bool has_visible_content(NodeId cell, Style style) {
    if (!get_first_child(cell))
        return false;
    begin_text(style & STYLE_CONCEALED);
    walk.stop_rule = STOP_AT_CONTENT;
    write_rendered_children(cell);
    bool has_text = output.text.count > text_writer.line.start;
    output.text.count = text_writer.line.start;
    return has_text || text_writer.has_alt;
}

void write_title_text(NodeId title) {
    if (get_node(title)->first_child)
        write_content(title, 0, STOP_AT_TITLE_END);
}

void write_caption_text(NodeId table) {
    NodeId child = get_first_child(table);
    while (child && !is_html_element(child, TAG_CAPTION))
        child = get_node(child)->next;
    if (child && !is_dropped(child))
        write_title_text(child);
}

// Writes a text node, or a control or image, which has no rendered children.
static void write_leaf(NodeId node) {
    begin_text(get_root_context(node));
    text_writer.uses_alt_text = true;
    if (get_node_kind(node) == KIND_TEXT)
        write_text_node(node);
    else
        enter_replaced_element(node);
    trim_line(&text_writer.line, false);
}

static bool is_source_element(NodeId id) {
    Tag tag = get_name_tag(get_node_name(id));
    return tag == TAG_SCRIPT || tag == TAG_STYLE;
}

static bool is_page_root(NodeId id) {
    return get_node_kind(id) == KIND_DOCUMENT || is_html_element(id, TAG_HTML) ||
           is_html_element(id, TAG_BODY);
}

bool has_rendered_children(NodeId node) {
    return get_first_child(node) && !is_html_element(node, TAG_SELECT) && !is_source_element(node);
}

bool reveal_hidden_page(NodeId node) {
    if (!style_options.hidden_levels || !is_page_root(node))
        return false;
    style_options.table.ignored_levels = LEVEL_ROWS | LEVEL_CELLS | LEVEL_CONTENT;
    return true;
}

// Printable ASCII with single spaces is the same in every context, so it needs no computed style.
static HOT bool write_if_plain(NodeId id) {
    Span text = get_node_data(id);
    uint32_t length = get_span_length(text);
    if (!length || may_need_trimming(text))
        return false;
    uint8_t *destination = buffer_reserve(&output.text, length);
    for (uint32_t offset = 0; offset < length; offset += 16) {
        Block block = load_block(text.start + offset);
        store_block(destination + offset, block);
        BlockMask special = ((Block)(block - ' ') > '~' - ' ') | (block == '&') |
                            find_space_runs(block, text.start + offset);
        if (has_set_lane_before(special, min_u32(length - offset, 16)))
            return false;
    }
    output.text.count += length;
    return true;
}

void write_visible_text(NodeId node) {
    uint32_t start = output.text.count;
    bool is_text = get_node_kind(node) == KIND_TEXT;
    if (is_source_element(is_text ? get_node(node)->parent : node))
        return;
    NodeId child = get_first_child(node);
    bool has_only_text = get_node_kind(child) == KIND_TEXT && !get_node(child)->next &&
                         !is_html_element(node, TAG_SELECT) && !text_options.removes_footnotes;
    if (has_only_text && !get_name_namespace(get_node_name(node)) && write_if_plain(child))
        return;
    if (has_only_text && !get_root_context(node)) {
        write_only_text(child);
    } else if (has_rendered_children(node)) {
        TableStyle outer_table = style_options.table;
        style_options.table = (TableStyle){0};
        if (is_html_element(node, TAG_TABLE))
            begin_table_style(node);
        walk.caches_tables = false;
        style_options.hidden_levels = 0;
        uint32_t context = get_root_context(node);
        write_content(node, context, STOP_NEVER);
        if (output.text.count == start && reveal_hidden_page(node))
            write_content(node, context, STOP_NEVER);
        style_options.table = outer_table;
    }
    if (output.text.count == start && (is_text || get_node_kind(node) == KIND_ELEMENT))
        write_leaf(node);
}
