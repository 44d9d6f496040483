#include "markdown/blocks.h"

#include "base/ascii.h"
#include "dom/element.h"

// Renderers limit the nesting depth, and a prefix on every line would make the output quadratic.
enum { MAX_CONTAINER_DEPTH = 8, MAX_ITEM_NUMBER = 999999999 };

typedef struct {
    uint32_t next_number;
    uint32_t written_number; // of the last item that was written
    uint8_t marker;          // '-' or '*' for bullets, and '.' or ')' after numbers
    bool has_items;          // one was written
    bool is_reversed;
    bool has_resumed_item; // of the enclosing list, which end_list must end
} List;

typedef struct {
    uint8_t marker; // '>' or a List.marker
    uint32_t number;
    uint32_t list_index; // into `lists` plus 1, or 0 for an item outside a list
    uint32_t prefix_end; // the length of `line_break` inside this container, once it has started
} Container;

// A hard line break, followed by the prefix of a line inside the started containers.
#define HARD_BREAK "  \n"
enum { PREFIX_START = sizeof HARD_BREAK - 1 };

static CALL_STATE struct {
    Container containers[MAX_CONTAINER_DEPTH];
    uint32_t depth;
    uint32_t started_depth;       // the containers above it have no block yet
    uint32_t previous_depth;      // of the previous block
    uint8_t previous_list_marker; // of a list that ended after the previous block, or 0
    Buffer line_break;
    VECTOR(List) lists;
} state;

static bool is_numbered(uint8_t marker) {
    return marker == '.' || marker == ')';
}

static uint32_t parse_item_number(NodeId element, Span name, uint32_t default_number) {
    Span value;
    if (!get_attribute(element, name, &value))
        return default_number;
    value = trim_spaces(value);
    uint64_t number = 0;
    const uint8_t *p = value.start;
    for (; p < value.end && is_digit(*p) && number <= MAX_ITEM_NUMBER; p++)
        number = number * 10 + *p - '0';
    return p == value.start || number > MAX_ITEM_NUMBER ? default_number : (uint32_t)number;
}

static uint32_t count_list_items(NodeId list) {
    uint32_t count = 0;
    FOR_EACH_CHILD (child, list)
        count += is_html_element(child, TAG_LI);
    return count;
}

// Editors write a sublist after its item, as a child of the enclosing list. This reopens that item
// if it contains the previous block, and returns whether it did.
static bool resume_list_item(void) {
    if (!state.lists.count || state.started_depth < state.depth ||
        state.previous_depth <= state.depth)
        return false;
    const Container *item = &state.containers[state.depth];
    if (item->list_index != state.lists.count || !item->prefix_end || !LAST(state.lists).has_items)
        return false;
    state.started_depth = ++state.depth;
    return true;
}

void begin_list(NodeId list) {
    bool is_ordered = is_html_element(list, TAG_OL);
    // Adjacent lists with the same marker would merge.
    uint8_t marker = is_ordered ? (state.previous_list_marker == '.' ? ')' : '.')
                                : (state.previous_list_marker == '-' ? '*' : '-');
    bool is_reversed = is_ordered && has_attribute(list, SPAN("reversed"));
    uint32_t first_number = is_reversed ? count_list_items(list) : 1;
    if (is_ordered)
        first_number = parse_item_number(list, SPAN("start"), first_number);
    bool has_resumed_item = resume_list_item();
    *PUSH(state.lists) = (List){first_number, 0, marker, false, is_reversed, has_resumed_item};
}

void end_list(void) {
    if (LAST(state.lists).has_items)
        state.previous_list_marker = LAST(state.lists).marker;
    if (LAST(state.lists).has_resumed_item)
        end_container();
    state.lists.count--;
}

static bool begin_container(Container container) {
    if (state.depth == MAX_CONTAINER_DEPTH)
        return false;
    state.containers[state.depth++] = container;
    return true;
}

bool begin_list_item(NodeId item) {
    Container container = {.marker = '-', .list_index = state.lists.count};
    if (state.lists.count) {
        List *list = &LAST(state.lists);
        container.marker = list->marker;
        if (is_numbered(list->marker)) {
            container.number = parse_item_number(item, SPAN("value"), list->next_number);
            list->next_number = list->is_reversed ? max_u32(container.number, 1) - 1
                                                  : min_u32(container.number + 1, MAX_ITEM_NUMBER);
            // Renderers read only the first number of a list, and another marker starts a new one.
            if (list->has_items && container.number != list->written_number + 1)
                container.marker = list->marker == '.' ? ')' : '.';
        }
    }
    return begin_container(container);
}

bool begin_quote(void) {
    return begin_container((Container){.marker = '>'});
}

void end_container(void) {
    state.depth--;
    state.started_depth = min_u32(state.started_depth, state.depth);
}

// Whether the next block starts a list item that needs no blank line before it.
static bool is_tight_item(void) {
    uint32_t depth = state.started_depth;
    if (depth == state.depth || !state.containers[depth].list_index)
        return false;
    const Container *item = &state.containers[depth];
    const List *list = &state.lists.items[item->list_index - 1];
    if (list->has_items)
        return state.previous_depth > depth && item->marker == list->marker;
    // Only a bullet or the number 1 can interrupt the paragraph of the enclosing item.
    return depth && state.containers[depth - 1].marker != '>' &&
           (!is_numbered(item->marker) || item->number == 1);
}

static void start_container(Container *container) {
    uint32_t start = markdown.count;
    if (is_numbered(container->marker))
        buffer_append_number(&markdown, container->number);
    buffer_push(&markdown, container->marker);
    buffer_push(&markdown, ' ');
    for (uint32_t i = start; i < markdown.count; i++)
        buffer_push(&state.line_break, markdown.items[i] == '>' ? '>' : ' ');
    container->prefix_end = state.line_break.count;
    if (container->list_index) {
        List *list = &state.lists.items[container->list_index - 1];
        list->has_items = true;
        list->marker = container->marker;
        list->written_number = container->number;
    }
}

void begin_block_line(void) {
    buffer_append(&markdown, buffer_slice_from(&state.line_break, PREFIX_START - 1));
    charge_markdown();
}

// Writes a line that has only the prefix, without its trailing spaces.
static void write_blank_line(void) {
    Span line = buffer_slice_from(&state.line_break, PREFIX_START - 1);
    while (line.end[-1] == ' ')
        line.end--;
    buffer_append(&markdown, line);
}

InlineContext begin_block(void) {
    if (!state.line_break.count)
        buffer_append(&state.line_break, SPAN(HARD_BREAK));
    state.line_break.count =
        state.started_depth ? state.containers[state.started_depth - 1].prefix_end : PREFIX_START;
    if (markdown.count) {
        if (!is_tight_item())
            write_blank_line();
        begin_block_line();
    }
    for (; state.started_depth < state.depth; state.started_depth++)
        start_container(&state.containers[state.started_depth]);
    state.previous_depth = state.depth;
    state.previous_list_marker = 0;
    return (InlineContext){buffer_slice_from(&state.line_break, 0), true, false};
}

void write_thematic_break(void) {
    // "- ---" would be one thematic break instead of a list item.
    bool follows_marker = state.started_depth < state.depth;
    begin_block();
    buffer_append(&markdown, follows_marker ? SPAN("___") : SPAN("---"));
}

void write_code_block(Span code, Span language) {
    uint32_t fence_length = max_u32(count_consecutive_backticks(code) + 1, 3);
    begin_block();
    write_repeated_byte('`', fence_length);
    buffer_append(&markdown, language);
    for (const uint8_t *p = code.start; p < code.end; p++) {
        const uint8_t *start = p;
        SKIP_UNTIL(p, (block == '\n') | (block == '\r'));
        p = p < code.end ? p : code.end;
        if (p == start)
            write_blank_line();
        else
            begin_block_line();
        buffer_append(&markdown, (Span){start, p});
    }
    begin_block_line();
    write_repeated_byte('`', fence_length);
}
