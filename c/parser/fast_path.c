// The fast path of tree construction: well-nested elements and text in a body, a cell or a row.
//
// For these tokens the insertion modes reduce to appending a node, a push or a pop. A run stops
// before any token for which it cannot prove that reduction, and parser_run applies the complete
// rules.
#include "parser/fast_path_state.h"
#include "tokenizer/tag_cache.h"

// Returns true if a start tag in body, other than a formatting element's, only inserts its element.
static HOT bool is_plain_insertion(Run *run, Tag tag, uint32_t categories) {
    if (!(categories & IS_OWN_BODY_RULE) || tag == TAG_BR || tag == TAG_IMG)
        return true;
    Name parent = run->current->name;
    if (UNLIKELY(tag == TAG_OPTION))
        return parent == HTML(TAG_SELECT);
    if (UNLIKELY(tag == TAG_BUTTON))
        return !run->topmost[HTML(TAG_BUTTON)];
    if (run->topmost[HTML(TAG_P)] > run->topmost[HTML(TAG_TABLE)]) // a p may be in button scope
        return false;
    if (categories & IS_CLOSES_P)
        return true;
    if (categories & IS_HEADING)
        return !(get_name_categories(parent) & IS_HEADING);
    return (tag == TAG_LI || tag == TAG_DD || tag == TAG_DT) &&
           (parent == HTML(TAG_UL) || parent == HTML(TAG_OL) || parent == HTML(TAG_DL));
}

static HOT bool is_plain_formatting(Tag tag) {
    if (UNLIKELY(tag == TAG_NOBR || formatting.entries.count == formatting.entries.capacity))
        return false;
    return LIKELY(!find_last_formatting(tag)) ||
           (tag != TAG_A && !has_three_formatting_entries(tag));
}

// Returns true if the source at `p` starts with `lowercase`, which has at most seven bytes.
static HOT bool has_prefix(const uint8_t *p, Span lowercase) {
    uint64_t expected = 0, mask = ((uint64_t)1 << 8 * get_span_length(lowercase)) - 1;
    memcpy(&expected, lowercase.start, get_span_length(lowercase));
    return ((load_u64(p) | (expected & LETTER_BITS) >> 1) & mask) == expected;
}

static HOT bool is_cell_start_tag(const uint8_t *p) {
    return (has_prefix(p, SPAN("<td")) || has_prefix(p, SPAN("<th"))) &&
           (p[3] == '>' || p[3] == ' ');
}

static HOT bool is_in_cell(Run *run) {
    return run->current->name == HTML(TAG_TD) || run->current->name == HTML(TAG_TH);
}

// Closes the current node, a cell, and moves the cursor to `next`. Returns false to stop.
static HOT bool close_current_cell(Run *run, const uint8_t *next) {
    if (UNLIKELY(is_after_last_marker(formatting.last) || builder.mode != IN_CELL))
        return false;
    pop_marker();
    switch_mode(IN_ROW);
    run->cursor = next;
    return pop_current_node(run) && run->current->name == HTML(TAG_TR);
}

// Returns true if a start tag implies the end tag of the current node, and of no other element.
static HOT bool closes_only_current_node(Run *run, Tag tag, uint32_t categories) {
    const OpenElement *current = run->current;
    if (current->name == HTML(TAG_P))
        return categories & IS_CLOSES_P &&
               current->same_name_below <= run->topmost[HTML(TAG_TABLE)];
    return tag == TAG_LI && current->name == HTML(TAG_LI) &&
           (current[-1].name == HTML(TAG_UL) || current[-1].name == HTML(TAG_OL));
}

// An implied end tag is applied before the start tag is read. The end of an unwrapped comment could
// truncate that tag, which would then have no effect.
static HOT bool can_pop_before_tag(Run *run) {
    return can_pop(run) && !(builder.flags & PARSER_UNWRAPS_COMMENTS);
}

// What the caller of a step does next.
typedef enum { STOP, CONTINUE, LEAVE_CELL } Action;

// Processes the text from the cursor to `p`, and the end tag at `p`.
static HOT Action run_end_tag(Run *run, const uint8_t *p) {
    Name name = run->current->name;
    const uint8_t *end = name < HTML(KNOWN_TAG_COUNT) ? match_end_tag(p, get_name_tag(name)) : NULL;
    if (UNLIKELY(!end)) {
        if (!is_alpha(p[2]) || HTML(find_cached_tag(p + 2, &end)) != name || *end++ != '>')
            return STOP;
    }
    append_text_until(run, p);
    if (!can_pop(run))
        return STOP;
    if (is_in_cell(run))
        return close_current_cell(run, end) ? LEAVE_CELL : STOP;
    uint32_t entry = run->current->formatting;
    if (entry) {
        if (UNLIKELY(entry != formatting.last || get_formatting_entry(entry)->signature ||
                     needs_reopening(get_formatting_entry(entry)->links[CHAIN_ALL].previous)))
            return STOP;
        remove_last_formatting();
    } else if (UNLIKELY(get_name_categories(name) & (IS_SCOPE | IS_FORMATTING) ||
                        name == HTML(TAG_FORM) || name == HTML(TAG_BODY))) {
        return STOP;
    }
    run->cursor = end;
    return pop_current_node(run) ? CONTINUE : STOP;
}

// Processes the text from the cursor to `p`, and the start tag at `p`. Returns the end of the next
// text, or NULL to stop.
static HOT const uint8_t *run_start_tag(Run *run, const uint8_t *p) {
    Span name = {p + 1, NULL};
    Tag tag = find_short_tag(name.start, &name.end);
    uint32_t categories = name_categories[HTML(tag)];
    if (UNLIKELY(!tag)) {
        if (!is_alpha(p[1]) || !(tag = find_cached_tag(name.start, &name.end)) ||
            HTML(tag) >= open_elements.topmost.count)
            return NULL;
        categories = get_name_categories(HTML(tag));
    }
    append_text_until(run, p);
    if (UNLIKELY(!(categories & IS_FORMATTING ? is_plain_formatting(tag)
                                              : is_plain_insertion(run, tag, categories))))
        return closes_only_current_node(run, tag, categories) && can_pop_before_tag(run) &&
                       pop_current_node(run)
                   ? p
                   : NULL;
    Node *element = append_element(run, tag, name.end);
    if (UNLIKELY(!element))
        return NULL;
    p = find_text_end(run->cursor);
    if (categories & IS_VOID)
        return p;
    if (complete_leaf(run, element, name, p))
        return find_text_end(run->cursor);
    push_last_node(run, element, tag);
    if (categories & IS_FORMATTING)
        run->current->formatting = append_formatting(tag, run->parent, run->position);
    return p;
}

// The rules of "in body" and "in cell". `p` is the end of the text at the cursor. Returns true
// after closing a cell.
static HOT bool run_in_body(Run *run, const uint8_t *p) {
    while (LIKELY(*p) && has_capacity(run)) {
        if (p[1] == '/') {
            Action action = run_end_tag(run, p);
            if (action != CONTINUE)
                return action == LEAVE_CELL;
            p = find_text_end(run->cursor);
        } else if (!(p = run_start_tag(run, p))) {
            return is_in_cell(run) && is_cell_start_tag(run->cursor) && can_pop_before_tag(run) &&
                   close_current_cell(run, run->cursor);
        }
    }
    return false;
}

static HOT bool is_row_group_name(Name name) {
    return name == HTML(TAG_TBODY) || name == HTML(TAG_THEAD) || name == HTML(TAG_TFOOT);
}

// Returns the address of the first character from `p` on that is not whitespace.
static HOT const uint8_t *skip_table_whitespace(const uint8_t *p) {
    if (*p == '<')
        return p;
    if (load_u16(p) == ('\n' | '<' << 8))
        return p + 1;
    SKIP_UNTIL(p, (block != ' ') & (block != '\n') & (block != '\t') & (block != '\r'));
    return p;
}

static HOT const uint8_t *skip_indentation(Run *run) {
    const uint8_t *p = skip_table_whitespace(run->cursor);
    if (p - run->cursor <= 1)
        return p;
    // Cells are indented equally. With this branch, the processor continues with the previous
    // length and does not wait for the scan. The empty statements keep the compiler from removing
    // it.
    uint32_t length = (uint32_t)(p - run->cursor), predicted_length = run->indentation_length;
    __asm__("" : "+r"(predicted_length));
    if (LIKELY(length == run->indentation_length)) {
        __asm__ volatile("");
        return run->cursor + predicted_length;
    }
    run->indentation_length = length;
    return p;
}

// The rules of "in table body". Returns true after the start tag of a row.
static HOT bool run_in_table_body(Run *run) {
    const uint8_t *p = skip_table_whitespace(run->cursor);
    if (!has_prefix(p, SPAN("<tr")) || (p[3] != '>' && p[3] != ' ') || !has_capacity(run))
        return false;
    append_text_until(run, p);
    Node *element = append_element(run, TAG_TR, p + 3);
    if (UNLIKELY(!element))
        return false;
    push_last_node(run, element, TAG_TR);
    switch_mode(IN_ROW);
    return true;
}

// Processes the whitespace from the cursor to `p`, and the end tag of a row if it is at `p`.
static HOT bool run_row_end_tag(Run *run, const uint8_t *p) {
    if (!has_prefix(p, SPAN("</tr>")) || !can_pop(run))
        return false;
    append_text_until(run, p);
    run->cursor = p + 5;
    switch_mode(IN_TABLE_BODY);
    return pop_current_node(run) && is_row_group_name(run->current->name);
}

// The rules of "in row". If it opens a cell, returns the end of the cell's first text.
static HOT const uint8_t *run_in_rows(Run *run, bool is_in_row) {
    for (; is_in_row || run_in_table_body(run); is_in_row = false) {
        const uint8_t *p;
        while (p = skip_indentation(run), has_capacity(run) && is_cell_start_tag(p)) {
            Tag tag = (p[2] | 0x20) == 'h' ? TAG_TH : TAG_TD;
            Span name = {p + 1, p + 3};
            append_text_until(run, p);
            Node *element = append_element(run, tag, name.end);
            if (UNLIKELY(!element))
                return NULL;
            p = find_text_end(run->cursor);
            if (!complete_leaf(run, element, name, p)) {
                push_last_node(run, element, tag);
                push_marker();
                switch_mode(IN_CELL);
                return p;
            }
        }
        if (!has_capacity(run) || !run_row_end_tag(run, p))
            break;
    }
    return NULL;
}

COLD void run_fast_path(void) {
    bool is_in_body = builder.mode == IN_BODY || builder.mode == IN_CELL;
    if (is_in_body ? builder.frameset_ok || needs_reopening(formatting.last)
        : builder.mode == IN_ROW
            ? !is_current_element(TAG_TR)
            : builder.mode != IN_TABLE_BODY || !is_row_group_name(get_current_name()))
        return;
    Run run = begin_run();
    if (tokenizer.content != CONTENT_DATA || !load_current_node(&run))
        return;
    const uint8_t *p = is_in_body ? find_text_end(run.cursor) : NULL;
    while ((!p || run_in_body(&run, p)) && (p = run_in_rows(&run, builder.mode == IN_ROW)))
        continue;
    end_run(&run);
}
