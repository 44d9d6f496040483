#include "text/writer.h"

#include "text/footnotes.h"
#include "text/math.h"
#include "text/replaced.h"
#include "text/scripts.h"

CALL_STATE TextOptions text_options;
CALL_STATE TextWriter text_writer;

HOT void end_text_line(void) {
    if (UNLIKELY(text_writer.has_scripts))
        mark_scripts();
    text_writer.separators = 0;
}

static HOT void break_line(void) {
    end_text_line();
    write_line_break(&text_writer.line);
}

HOT void request_separators(uint32_t separators) {
    uint8_t last_byte = get_last_byte(&text_writer.line);
    if (last_byte <= ' ')
        separators &= SEPARATE_WITH_SIGN;
    else if (!is_digit(last_byte))
        separators &= ~(uint32_t)SEPARATE_DIGITS;
    uint32_t pending = text_writer.separators;
    text_writer.separators = ((pending | separators) & ~(uint32_t)SEPARATE_GAP_MASK) |
                             add_gaps(pending & SEPARATE_GAP_MASK, separators & SEPARATE_GAP_MASK);
}

// Whether the digits at offset `start` continue the number before them as a group of its digits.
static bool is_digit_group(uint32_t start) {
    const uint8_t *text = output.text.items;
    uint32_t end = start, number_start = start;
    while (end < output.text.count && is_digit(text[end]))
        end++;
    while (number_start > text_writer.line.start && start - number_start < 32 &&
           is_digit(text[number_start - 1]))
        number_start--;
    bool is_fraction = number_start > text_writer.line.start && text[number_start - 1] == '.' &&
                       (start - number_start) % 3 == 0;
    return end > start && number_start < start && (end - start == 3 || is_fraction);
}

// Resolves the requested separators before the nonempty text at offset `start`.
static void insert_separators(uint32_t start) {
    uint32_t separators = text_writer.separators;
    Span text = buffer_slice_from(&output.text, start), word = trim_spaces(text);
    text_writer.separators &= span_is_empty(word) ? SEPARATE_WITH_SIGN : 0;
    if (span_is_empty(word))
        return;
    uint8_t previous = start > text_writer.line.start ? text.start[-1] : '\n', next = *text.start;
    Gap gap = separators & SEPARATE_GAP_MASK;
    if (separators & SEPARATE_WITH_SIGN && starts_with_amount(word))
        insert_into_line(&text_writer.line, start + (uint32_t)(word.start - text.start),
                         text_writer.sign == '-'   ? SPAN("-")
                         : text_writer.sign == '+' ? SPAN("+")
                                                   : SPAN("▼"));
    else if (!is_space(previous) && !is_space(next) &&
             (gap == GAP_WIDE || (gap == GAP_THIN && !is_digit_group(start)) ||
              (separators & SEPARATE_DIGITS && is_digit(next)) ||
              (separators & SEPARATE_FROM_DIGIT && (is_digit(previous) || is_digit(next)))))
        insert_into_line(&text_writer.line, start, SPAN(" "));
}

static void write_lines(Span text, uint32_t form) {
    for (;;) {
        const uint8_t *end = find_byte(text.start, text.end, '\n');
        write_collapsed_text(&text_writer.line, (Span){text.start, end}, form);
        if (end == text.end)
            return;
        text.start = end + 1;
        write_line_break(&text_writer.line);
    }
}

static HOT void detect_spaced_digits_from(uint32_t start) {
    detect_spaced_digits(buffer_slice_from(&output.text, text_writer.line.start),
                         output.text.items + start);
}

COLD void write_inline_text(Span text, uint32_t form) {
    uint32_t context = text_writer.context;
    if (context & STYLE_CONCEALED) {
        if (context & STYLE_KEEPS_NEWLINES && find_byte(text.start, text.end, '\n') < text.end)
            break_line();
        return;
    }
    if (context & STYLE_WHITE_SPACE && context & DISPLAY_ITEMS && span_is_empty(trim_spaces(text)))
        return; // whitespace between flex items has no box
    uint32_t start = output.text.count, separators = text_writer.separators;
    if (context & CONTEXT_MATH)
        write_math_text(text, form);
    else if (context & STYLE_KEEPS_SPACES)
        write_preformatted(&text_writer.line, text, form);
    else if (context & STYLE_KEEPS_NEWLINES)
        write_lines(text, form);
    else
        write_collapsed_text(&text_writer.line, text, form);
    if (output.text.count <= start)
        return;
    if (separators)
        insert_separators(start);
    detect_spaced_digits_from(start);
    if (context & STYLE_SCRIPT)
        add_script_run(start, context & STYLE_SCRIPT, separators & SEPARATE_SCRIPTS);
}

HOT void write_text_node(NodeId id) {
    if (UNLIKELY((text_writer.context & ~DISPLAY_ITEMS) | text_writer.separators)) {
        write_inline_text(get_node_data(id), get_text_form(id));
        return;
    }
    uint32_t start = output.text.count;
    write_collapsed_text(&text_writer.line, get_node_data(id), get_text_form(id));
    detect_spaced_digits_from(start);
}

void write_symbol(Span symbol) {
    if (text_writer.context & STYLE_CONCEALED)
        return;
    uint32_t start = output.text.count;
    buffer_append(&output.text, symbol);
    insert_separators(start);
}

static uint32_t get_separator_actions(uint32_t separators) {
    return separators << TEXT_SEPARATOR_SHIFT;
}

// Returns the STYLE_SCRIPT flags of an inline element.
static Style get_script(Name name, Style style) {
    if (name == HTML(TAG_SUP) || name == HTML(TAG_SUB))
        return name == HTML(TAG_SUP) ? STYLE_SUPERSCRIPT : STYLE_SUBSCRIPT;
    if (style & STYLE_SCRIPT || !(style & STYLE_RELATIVE))
        return style & STYLE_SCRIPT;
    return (style & STYLE_OFFSET_UP ? STYLE_SUPERSCRIPT : 0) |
           (style & STYLE_OFFSET_DOWN ? STYLE_SUBSCRIPT : 0);
}

// Handles the edges of an element that is not a block, and returns its actions.
static uint32_t enter_inline_box(NodeId element, Style style) {
    Name name = get_node_name(element);
    uint32_t separators = 0;
    if (style & STYLE_STRUCK || name == HTML(TAG_DEL) || name == HTML(TAG_S) ||
        name == HTML(TAG_STRIKE))
        separators |= SEPARATE_FROM_DIGIT;
    if (name == HTML(TAG_BUTTON) || (style & DISPLAY_ATOMIC && style & STYLE_WIDE))
        separators |= SEPARATE_DIGITS;
    Style script = get_script(name, style);
    if (script) {
        text_writer.context = (text_writer.context & ~STYLE_SCRIPT) | script;
        separators |= SEPARATE_SCRIPTS;
    }
    // Inline list items are separated by generated content, which is not read.
    bool is_item = name == HTML(TAG_LI) || name == HTML(TAG_DT) || name == HTML(TAG_DD);
    if (is_item || name == HTML(TAG_TD) || name == HTML(TAG_TH) ||
        (style & DISPLAY_MASK) == DISPLAY_ATOMIC) {
        write_space(&text_writer.line);
        return TEXT_SPACE_AFTER;
    }
    request_separators(separators | get_left_gap(style));
    return get_separator_actions(separators | get_right_gap(style));
}

static bool is_block(Name name, Style style, uint32_t parent_context) {
    if (name == HTML(TAG_BR) || name == HTML(TAG_TABLE))
        return true;
    if ((style & DISPLAY_CONTENTS) == DISPLAY_CONTENTS)
        return name == HTML(TAG_TR);
    if (style & (DISPLAY_BLOCK | STYLE_FLOAT | STYLE_ABSOLUTE) || parent_context & DISPLAY_ITEMS)
        return true;
    return get_name_categories(name) & IS_BLOCK && !(style & (DISPLAY_INLINE | DISPLAY_ATOMIC));
}

static bool has_box(NodeId element, Style style) {
    switch (get_node_name(element)) {
    case HTML(TAG_RT):
    case HTML(TAG_RTC):
        return false;
    case HTML(TAG_DIALOG):
        return !(style & DISPLAY_NONE) && has_attribute(element, SPAN("open"));
    case HTML(TAG_NOSCRIPT):
        return !(style & DISPLAY_NONE) && !document.properties.scripting;
    case HTML(TAG_SPAN): // Excel hides the end of a value that does not fit its cell
        return !(style & DISPLAY_NONE) || (!(style & DISPLAY_DROPPED) && is_excel_page());
    default:
        return !(style & DISPLAY_NONE);
    }
}

static COLD uint32_t enter_styled_element(NodeId element, Style style) {
    const uint32_t omitted = TEXT_OMITTED | TEXT_SKIP_CHILDREN;
    uint32_t parent_context = text_writer.context, actions = parent_context;
    Name name = get_node_name(element);
    FormulaRole role = get_formula_role(element);
    if (role == FORMULA_MATHML) // pages hide it in favor of the other rendering
        style = parent_context & STYLE_INHERITED;
    if (role == FORMULA_DUPLICATE || !has_box(element, style))
        return actions | omitted;
    bool is_block_box = is_block(name, style, parent_context);
    if (text_options.removes_footnotes) {
        text_writer.has_code |= name == HTML(TAG_CODE) || name == HTML(TAG_TT);
        if (is_sort_key(element) ||
            is_footnote_link(element,
                             !is_block_box && get_script(name, style) == STYLE_SUPERSCRIPT))
            return actions | omitted | get_separator_actions(SEPARATE_DIGITS);
    }
    bool is_contents = (style & DISPLAY_CONTENTS) == DISPLAY_CONTENTS;
    text_writer.context = (style & (STYLE_INHERITED | DISPLAY_ITEMS)) |
                          (parent_context & (STYLE_SCRIPT | (is_contents ? DISPLAY_ITEMS : 0)));
    if (is_block_box) {
        break_line();
        actions |= TEXT_BLOCK;
    } else {
        actions |= enter_inline_box(element, is_contents ? 0 : style);
    }
    return actions | (get_name_namespace(name) == NAMESPACE_MATH ? enter_math_element(element)
                                                                 : enter_replaced_element(element));
}

// Whether `element` cannot continue a number, although only a linked style sheet may set it apart:
// it is a footnote link, or one of a visual text and its equivalent for screen readers.
static COLD bool starts_separate_number(NodeId element) {
    return is_numbered_fragment_link(element) || is_aria_hidden(element) ||
           is_aria_hidden(get_previous_sibling(element));
}

HOT uint32_t enter_element(NodeId element) {
    Name name = get_node_name(element);
    uint32_t categories = get_name_categories(name), context = text_writer.context;
    if (categories & IS_UNRENDERED)
        return context | TEXT_OMITTED | TEXT_SKIP_CHILDREN;
    if (UNLIKELY(is_digit(get_last_byte(&text_writer.line))) && starts_separate_number(element))
        request_separators(SEPARATE_DIGITS);
    Style default_style = categories & IS_PREFORMATTED ? STYLE_WHITE_SPACE : 0;
    Style style = (context & STYLE_INHERITED) | default_style;
    Style properties = get_text_properties(name, categories);
    if (may_have_style(element, style, properties))
        style = compute_style(element, context, default_style, properties);
    if (UNLIKELY(categories & IS_BLOCK && style & (DISPLAY_INLINE | DISPLAY_ATOMIC)))
        style = compute_style(element, context, default_style, TEXT_PROPERTIES);
    if (UNLIKELY((style & ~STYLE_INHERITED) | (context & (DISPLAY_ITEMS | CONTEXT_MATH)) |
                 (categories & IS_OWN_TEXT_RULE) | get_name_namespace(name) |
                 text_options.removes_footnotes) ||
        UNLIKELY(may_be_formula_part(element)))
        return enter_styled_element(element, style);
    text_writer.context = style | (context & STYLE_SCRIPT);
    if (!(categories & IS_BLOCK))
        return context;
    break_line();
    return context | TEXT_BLOCK;
}

static COLD void exit_inline_box(uint32_t actions) {
    if (actions & TEXT_PARENTHESIS_AFTER)
        write_symbol(SPAN(")"));
    if (actions & TEXT_SPACE_AFTER)
        write_space(&text_writer.line);
    request_separators(actions >> TEXT_SEPARATOR_SHIFT);
}

HOT void exit_element(uint32_t actions) {
    if (UNLIKELY(actions & ~(CONTEXT_MASK | TEXT_SKIP_CHILDREN | TEXT_OMITTED | TEXT_BLOCK |
                             TEXT_WALKER_FLAG)))
        exit_inline_box(actions);
    if (actions & TEXT_BLOCK)
        break_line();
    text_writer.context = actions & CONTEXT_MASK;
}

uint32_t get_root_context(NodeId root) {
    uint32_t context = get_inherited_white_space(root);
    if (get_node_kind(root) != KIND_ELEMENT)
        return context;
    return context | (get_style(root, 0, DISPLAY_ITEMS) & DISPLAY_ITEMS) |
           (get_name_namespace(get_node_name(root)) == NAMESPACE_MATH ? CONTEXT_MATH : 0);
}
