#include "markdown/flow.h"

#include "markdown/blocks.h"
#include "table/aria.h"
#include "table/layout.h"
#include "text/writer.h"

// The roles below INLINE_KIND_COUNT are an InlineKind.
enum {
    ROLE_LIST = INLINE_KIND_COUNT,
    ROLE_LIST_ITEM,
    ROLE_QUOTE,
    ROLE_HEADING,
    ROLE_CODE_BLOCK,
    ROLE_THEMATIC_BREAK,
};

static HOT uint32_t get_markdown_role(Name name) {
    static const uint8_t roles[KNOWN_TAG_COUNT] = {
        [TAG_B] = INLINE_STRONG,
        [TAG_STRONG] = INLINE_STRONG,
        [TAG_I] = INLINE_EMPHASIS,
        [TAG_EM] = INLINE_EMPHASIS,
        [TAG_S] = INLINE_STRIKETHROUGH,
        [TAG_STRIKE] = INLINE_STRIKETHROUGH,
        [TAG_DEL] = INLINE_STRIKETHROUGH,
        [TAG_CODE] = INLINE_CODE,
        [TAG_TT] = INLINE_CODE,
        [TAG_A] = INLINE_LINK,
        [TAG_IMG] = INLINE_IMAGE,
        [TAG_UL] = ROLE_LIST,
        [TAG_OL] = ROLE_LIST,
        [TAG_MENU] = ROLE_LIST,
        [TAG_DIR] = ROLE_LIST,
        [TAG_LI] = ROLE_LIST_ITEM,
        [TAG_BLOCKQUOTE] = ROLE_QUOTE,
        [TAG_H1... TAG_H6] = ROLE_HEADING,
        [TAG_PRE] = ROLE_CODE_BLOCK,
        [TAG_LISTING] = ROLE_CODE_BLOCK,
        [TAG_XMP] = ROLE_CODE_BLOCK,
        [TAG_PLAINTEXT] = ROLE_CODE_BLOCK,
        [TAG_HR] = ROLE_THEMATIC_BREAK,
    };
    bool is_known = name < HTML(KNOWN_TAG_COUNT) && !get_name_namespace(name);
    return is_known ? roles[get_name_tag(name)] : INLINE_NONE;
}

bool has_inline_markup(NodeId root) {
    for (NodeId id = get_first_child(root); id; id = get_next_in_order(id, root))
        if (get_markdown_role(get_node_name(id)) - 1 < INLINE_KIND_COUNT - 1)
            return true;
    return false;
}

// Returns the name in a class such as "language-c" of `element`, or an empty span.
static Span find_language_class(NodeId element) {
    Span classes;
    if (get_node_kind(element) != KIND_ELEMENT || !get_attribute(element, SPAN("class"), &classes))
        return SPAN("");
    for (const uint8_t *p = classes.start; p < classes.end; p++) {
        if ((p > classes.start && !is_space(p[-1])) ||
            !starts_with_ignore_case((Span){p, classes.end}, SPAN("language-")))
            continue;
        const uint8_t *start = p += sizeof "language-" - 1;
        while (p < classes.end && (is_alphanumeric(*p) || *p == '+' || *p == '#' || *p == '-'))
            p++;
        return (Span){start, p};
    }
    return SPAN("");
}

static void write_preformatted_text(NodeId element, uint32_t start) {
    buffer_push(&output.text, '\n');
    Span code = buffer_slice_from(&output.text, start);
    while (code.start < code.end && is_space(code.end[-1]))
        code.end--;
    while (code.start < code.end && *code.start == '\n')
        code.start++;
    if (span_is_empty(code))
        return;
    Span language = find_language_class(element);
    write_code_block(code, span_is_empty(language) ? find_language_class(get_first_child(element))
                                                   : language);
}

static HOT void apply_insertions(Flow *flow) {
    if (UNLIKELY(inserted_offsets.count)) {
        shift_inlines(&flow->inlines, &inserted_offsets);
        inserted_offsets.count = 0;
    }
}

static void write_text_block(Flow *flow, Span text) {
    InlineContext context = flow->is_table_cell ? cell_context : begin_block();
    if (flow->heading_level) {
        write_repeated_byte('#', flow->heading_level);
        buffer_push(&markdown, ' ');
        context = heading_context;
        flow->heading_level = 0; // a heading without an end tag contains the following blocks
    }
    write_inlines(&flow->inlines, text, &context);
}

// Writes the text that has accumulated in output.text as one block.
static void flush_flow(Flow *flow) {
    end_text_line();
    apply_insertions(flow);
    if (flow->code_block) {
        write_preformatted_text(flow->code_block, flow->inlines.start);
    } else if (output.text.count > flow->inlines.start) {
        Span text = get_inline_text(&flow->inlines);
        if (!span_is_empty(text))
            write_text_block(flow, text);
    }
    clear_inlines(&flow->inlines);
    restart_text_line();
}

// Whether an element with `text_actions` starts and ends a Markdown block.
static HOT bool is_block_boundary(const Flow *flow, NodeId element, uint32_t text_actions) {
    return text_actions & TEXT_BLOCK && !flow->is_table_cell && !flow->code_block &&
           !is_html_element(element, TAG_BR);
}

// These two return `role` if it must be ended after the children, or else INLINE_NONE.
static uint32_t begin_inline_role(Flow *flow, NodeId element, uint32_t role) {
    // Google Docs wraps a whole document in <b style="font-weight:normal">.
    if (role == INLINE_STRONG && get_attribute_summary(element)->style.start && !is_bold(element))
        return INLINE_NONE;
    if (role != INLINE_IMAGE)
        return begin_inline(&flow->inlines, role, element) ? role : INLINE_NONE;
    if (!(text_writer.context & STYLE_CONCEALED) && !(text_writer.separators & SEPARATE_WITH_SIGN))
        add_image(&flow->inlines, element);
    return INLINE_NONE;
}

static uint32_t begin_block_role(Flow *flow, NodeId element, uint32_t role) {
    switch (role) {
    case ROLE_LIST:
        begin_list(element);
        return role;
    case ROLE_LIST_ITEM:
        return begin_list_item(element) ? role : INLINE_NONE;
    case ROLE_QUOTE:
        return begin_quote() ? role : INLINE_NONE;
    case ROLE_HEADING:
        flow->heading_level = get_name_tag(get_node_name(element)) - TAG_H1 + 1;
        return role;
    case ROLE_CODE_BLOCK:
        flow->code_block = element;
        return role;
    default:
        write_thematic_break();
        return INLINE_NONE;
    }
}

static HOT uint32_t begin_role(Flow *flow, NodeId element, bool is_block) {
    uint32_t role = get_markdown_role(get_node_name(element));
    if (!role || flow->code_block)
        return INLINE_NONE;
    if (role == INLINE_CODE && is_block && element != flow->root &&
        text_writer.context & STYLE_KEEPS_NEWLINES)
        role = ROLE_CODE_BLOCK;
    if (role < INLINE_KIND_COUNT)
        return begin_inline_role(flow, element, role);
    return is_block ? begin_block_role(flow, element, role) : INLINE_NONE;
}

static void end_role(Flow *flow, uint32_t role) {
    if (role < INLINE_KIND_COUNT) {
        end_inline(&flow->inlines, role);
    } else if (role == ROLE_LIST) {
        end_list();
    } else if (role == ROLE_HEADING) {
        flow->heading_level = 0;
    } else if (role == ROLE_CODE_BLOCK) {
        flush_flow(flow);
        flow->code_block = 0;
    } else {
        end_container();
    }
}

// Set in the text actions of an element for which is_block_boundary is true.
enum { ENDS_BLOCK = TEXT_WALKER_FLAG };

static HOT void close_element(Flow *flow, OpenElement element) {
    exit_element(element.text_actions);
    apply_insertions(flow);
    if (element.text_actions & ENDS_BLOCK && !flow->code_block)
        flush_flow(flow);
    if (element.role)
        end_role(flow, element.role);
}

// Closes the ancestors that end with the subtree of `id`, and returns the node after it.
static HOT NodeId leave_subtree(Flow *flow, NodeId id) {
    while (!get_node(id)->next) {
        id = get_node(id)->parent;
        if (id == flow->root)
            return 0;
        close_element(flow, flow->open_elements.items[--flow->open_elements.count]);
    }
    return get_node(id)->next;
}

void begin_flow(Flow *flow, NodeId root, uint32_t context) {
    begin_text(context);
    text_writer.records_insertions = true;
    flow->root = root;
    flow->next = get_first_child(root);
    flow->inlines.start = output.text.count;
    flow->open_elements.count = 0;
    *PUSH(flow->open_elements) =
        (OpenElement){context, begin_role(flow, root, !flow->is_table_cell)};
}

static HOT bool is_data_table(const Flow *flow, NodeId element) {
    return UNLIKELY(is_table_element(element)) && !flow->is_in_table && !flow->code_block &&
           !is_layout_table(element);
}

NodeId advance_flow(Flow *flow) {
    for (NodeId id = flow->next; id;) {
        if (get_node_kind(id) == KIND_TEXT) {
            write_text_node(id);
        } else if (get_node_kind(id) == KIND_ELEMENT) {
            OpenElement element = {enter_element(id), INLINE_NONE};
            apply_insertions(flow);
            if (is_block_boundary(flow, id, element.text_actions)) {
                element.text_actions |= ENDS_BLOCK;
                flush_flow(flow);
            }
            if (!(element.text_actions & TEXT_OMITTED))
                element.role = begin_role(flow, id, element.text_actions & ENDS_BLOCK);
            if (get_node(id)->first_child && !(element.text_actions & TEXT_SKIP_CHILDREN)) {
                *PUSH(flow->open_elements) = element;
                flow->next = get_node(id)->first_child;
                if (is_data_table(flow, id) && !(text_writer.context & STYLE_CONCEALED)) {
                    flush_flow(flow);
                    return id;
                }
                id = flow->next;
                continue;
            }
            close_element(flow, element);
        }
        id = leave_subtree(flow, id);
    }
    flush_flow(flow);
    close_element(flow, flow->open_elements.items[0]);
    return 0;
}

void skip_table(Flow *flow) {
    flow->next = leave_subtree(flow, get_last_child(get_node(flow->next)->parent));
}
