#include "text/replaced.h"

#include "dom/select.h"
#include "text/writer.h"

static CALL_STATE Buffer text_content;

static Span get_text_content(NodeId element) {
    text_content.count = 0;
    append_text_content(&text_content, element);
    return buffer_slice_from(&text_content, 0);
}

// Whether `word` is one of the NUL-terminated strings in `list`, which ends with an empty string.
static bool is_listed(Span word, const char *list) {
    for (Span item; !span_is_empty(item = create_string_span(list)); list = (char *)item.end + 1)
        if (equals_ignore_case(word, item))
            return true;
    return false;
}

// Requests a space before a control's value or an image's alt text, if it follows a word.
static void separate_value(void) {
    uint8_t last_byte = get_last_byte(&text_writer.line);
    if (is_alphanumeric(last_byte) || last_byte >= 0x80 || text_writer.uses_alt_text)
        request_separators(GAP_WIDE);
}

static void write_value(Span value) {
    if (span_is_empty(value))
        return;
    separate_value();
    text_writer.context &= ~STYLE_WHITE_SPACE;
    write_inline_text(value, 0);
}

static void write_option(NodeId option) {
    Span label;
    bool has_label = get_attribute(option, SPAN("label"), &label) && !span_is_empty(label);
    write_value(has_label ? label : get_text_content(option));
}

static void write_select(NodeId select) {
    if (!has_attribute(select, SPAN("multiple"))) {
        NodeId option = get_selected_option(select);
        if (option)
            write_option(option);
        return;
    }
    for (NodeId option = 0; (option = get_next_option(select, option));) {
        if (has_attribute(option, SPAN("selected"))) {
            end_text_line();
            write_line_break(&text_writer.line);
            write_option(option);
        }
    }
}

static void write_input(NodeId input) {
    Span value;
    if (get_attribute(input, SPAN("type"), &value)) {
        if (equals_ignore_case(value, SPAN("checkbox"))) {
            separate_value();
            write_symbol(has_attribute(input, SPAN("checked")) ? SPAN("[x]") : SPAN("[ ]"));
            request_separators(GAP_WIDE);
            return;
        }
        if (is_listed(value, "hidden\0password\0radio\0file\0image\0range\0color\0submit\0reset\0"
                             "button\0"))
            return;
    }
    if (get_attribute(input, SPAN("value"), &value))
        write_value(value);
}

static bool is_image_file_name(Span alt) {
    enum { MAX_EXTENSION_LENGTH = 4 };
    Span extension = {alt.end, alt.end};
    while (extension.start > alt.start && extension.start[-1] != '.')
        if (alt.end - --extension.start > MAX_EXTENSION_LENGTH)
            return false;
    return extension.start > alt.start &&
           is_listed(extension, "png\0jpg\0jpeg\0gif\0svg\0webp\0avif\0bmp\0ico\0tif\0tiff\0");
}

bool starts_with_amount(Span text) {
    static const Span prefixes[] = {SPAN(""),  SPAN("."), SPAN("$"),
                                    SPAN("€"), SPAN("£"), SPAN("¥")};
    for (const Span *prefix = prefixes; prefix < prefixes + COUNT_OF(prefixes); prefix++)
        if (get_span_length(text) > get_span_length(*prefix) &&
            matches_ignore_case(text.start, *prefix) &&
            is_digit(text.start[get_span_length(*prefix)]))
            return true;
    return false;
}

// The first pass over a cell only records whether any image has alt text, unless that is a sign.
static void write_alt_text(Span alt) {
    alt = trim_spaces(alt);
    if (span_is_empty(alt) || text_writer.context & STYLE_CONCEALED || is_image_file_name(alt))
        return;
    text_writer.has_alt = true;
    if (text_writer.uses_alt_text) {
        write_value(alt);
    } else if (get_span_length(alt) <= 5 && is_listed(alt, "-\0+\0−\0–\0minus\0")) {
        text_writer.sign = *alt.start == '+' ? '+' : '-';
        request_separators(SEPARATE_WITH_SIGN);
    } else if (is_listed(alt, "decrease\0negative decrease\0positive decrease\0down\0fall\0▼\0")) {
        // The number may be the size of a decrease or the value after it, so it is not negated.
        text_writer.sign = 'v';
        request_separators(SEPARATE_WITH_SIGN);
    }
}

static void write_icon_name(NodeId svg) {
    Span name;
    if (get_attribute(svg, SPAN("aria-label"), &name) && !span_is_empty(trim_spaces(name))) {
        write_alt_text(name);
        return;
    }
    FOR_EACH_CHILD (child, svg) {
        if (get_node_name(child) == NAME(TAG_TITLE, NAMESPACE_SVG)) {
            NodeId text = get_first_child(child);
            if (get_node_kind(text) == KIND_TEXT)
                write_alt_text(
                    resolve_text(get_node_data(text), get_text_form(text), &text_content));
            return;
        }
    }
}

// Returns the actions of an element that occupies space between the texts around it.
static uint32_t separate_digits(void) {
    request_separators(SEPARATE_DIGITS);
    return SEPARATE_DIGITS << TEXT_SEPARATOR_SHIFT;
}

static uint32_t enter_control(NodeId control) {
    text_options.has_control = true;
    if (text_options.omits_controls)
        return separate_digits() | TEXT_SKIP_CHILDREN;
    if (is_html_element(control, TAG_TEXTAREA))
        return separate_digits();
    uint32_t start = output.text.count;
    if (is_html_element(control, TAG_SELECT))
        write_select(control);
    else
        write_input(control);
    return (output.text.count > start ? separate_digits() : 0) | TEXT_SKIP_CHILDREN;
}

uint32_t enter_replaced_element(NodeId element) {
    Name name = get_node_name(element);
    Span alt;
    switch (name) {
    case HTML(TAG_SELECT):
    case HTML(TAG_INPUT):
    case HTML(TAG_TEXTAREA):
        return enter_control(element);
    case HTML(TAG_IMG):
        if (get_attribute(element, SPAN("alt"), &alt))
            write_alt_text(alt);
        return separate_digits() | TEXT_SKIP_CHILDREN;
    case NAME(TAG_SVG, NAMESPACE_SVG):
        write_icon_name(element);
        return separate_digits();
    default:
        if (get_name_namespace(name) != NAMESPACE_SVG ||
            !span_equals(get_tag_name(get_name_tag(name)), SPAN("text")))
            return 0;
        request_separators(GAP_WIDE); // each text element has its own position
        return GAP_WIDE << TEXT_SEPARATOR_SHIFT;
    }
}
