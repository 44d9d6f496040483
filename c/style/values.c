#include "style/values.h"

#include "style/syntax.h"

typedef struct {
    const char *name;
    uint32_t length;
    Style flags;
} Keyword;

#define KEYWORD(name, flags)                                                                       \
    { name, sizeof(name) - 1, flags }

static bool find_keyword(Span word, const Keyword *keywords, uint32_t count, Value *value) {
    for (const Keyword *keyword = keywords; keyword < keywords + count; keyword++) {
        const uint8_t *name = (const uint8_t *)keyword->name;
        if (equals_ignore_case(word, (Span){name, name + keyword->length})) {
            value->flags = keyword->flags;
            return true;
        }
    }
    return false;
}

// Requires `text` to be exactly one of `keywords`.
static bool parse_keyword(Span text, const Keyword *keywords, uint32_t count, Value *value) {
    Span word = consume_component(&text);
    return span_is_empty(skip_css_blanks(text)) && find_keyword(word, keywords, count, value);
}

static bool has_component(Span text, Span keyword) {
    while (!span_is_empty(text))
        if (equals_ignore_case(consume_component(&text), keyword))
            return true;
    return false;
}

bool parse_display(Span text, Value *value) {
    enum { INLINE_BOX = DISPLAY_INLINE | DISPLAY_ATOMIC };
    static const Keyword keywords[] = {
        KEYWORD("none", DISPLAY_NONE),
        KEYWORD("block", DISPLAY_BLOCK),
        KEYWORD("inline", DISPLAY_INLINE),
        KEYWORD("inline-block", INLINE_BOX),
        KEYWORD("flex", DISPLAY_BLOCK | DISPLAY_ITEMS),
        KEYWORD("grid", DISPLAY_BLOCK | DISPLAY_ITEMS),
        KEYWORD("inline-flex", INLINE_BOX | DISPLAY_ITEMS),
        KEYWORD("inline-grid", INLINE_BOX | DISPLAY_ITEMS),
        KEYWORD("-webkit-flex", DISPLAY_BLOCK | DISPLAY_ITEMS),
        KEYWORD("-webkit-box", DISPLAY_BLOCK),
        KEYWORD("flow-root", DISPLAY_BLOCK),
        KEYWORD("list-item", DISPLAY_BLOCK),
        KEYWORD("contents", DISPLAY_CONTENTS),
        KEYWORD("table", DISPLAY_BLOCK),
        KEYWORD("inline-table", INLINE_BOX),
        KEYWORD("table-caption", DISPLAY_BLOCK),
        KEYWORD("table-row", DISPLAY_BLOCK),
        KEYWORD("table-row-group", DISPLAY_BLOCK),
        KEYWORD("table-header-group", DISPLAY_BLOCK),
        KEYWORD("table-footer-group", DISPLAY_BLOCK),
        KEYWORD("table-cell", DISPLAY_ATOMIC),
    };
    if (parse_keyword(text, keywords, COUNT_OF(keywords), value))
        return true;
    // The two-keyword syntax, such as `inline flex`.
    Span outer = consume_component(&text);
    bool is_inline = equals_ignore_case(outer, SPAN("inline"));
    if (!(is_inline || equals_ignore_case(outer, SPAN("block"))) ||
        !parse_keyword(text, keywords, COUNT_OF(keywords), value))
        return false;
    value->flags = (value->flags & DISPLAY_ITEMS) | (is_inline ? INLINE_BOX : DISPLAY_BLOCK);
    return true;
}

bool parse_visibility(Span text, Value *value) {
    static const Keyword keywords[] = {KEYWORD("visible", 0), KEYWORD("hidden", DISPLAY_INVISIBLE),
                                       KEYWORD("collapse", DISPLAY_INVISIBLE)};
    return parse_keyword(text, keywords, COUNT_OF(keywords), value);
}

bool parse_white_space(Span text, Value *value) {
    static const Keyword keywords[] = {KEYWORD("nowrap", 0),
                                       KEYWORD("normal", 0),
                                       KEYWORD("pre", STYLE_WHITE_SPACE),
                                       KEYWORD("pre-wrap", STYLE_WHITE_SPACE),
                                       KEYWORD("break-spaces", STYLE_WHITE_SPACE),
                                       KEYWORD("pre-line", STYLE_KEEPS_NEWLINES)};
    return parse_keyword(text, keywords, COUNT_OF(keywords), value);
}

bool parse_float(Span text, Value *value) {
    static const Keyword keywords[] = {
        KEYWORD("none", 0), KEYWORD("left", STYLE_FLOAT), KEYWORD("right", STYLE_FLOAT),
        KEYWORD("inline-start", STYLE_FLOAT), KEYWORD("inline-end", STYLE_FLOAT)};
    return parse_keyword(text, keywords, COUNT_OF(keywords), value);
}

bool parse_position(Span text, Value *value) {
    static const Keyword keywords[] = {
        KEYWORD("relative", STYLE_RELATIVE), KEYWORD("absolute", STYLE_ABSOLUTE),
        KEYWORD("fixed", STYLE_ABSOLUTE), KEYWORD("static", 0), KEYWORD("sticky", 0)};
    return parse_keyword(text, keywords, COUNT_OF(keywords), value);
}

bool parse_text_decoration(Span text, Value *value) {
    value->flags = has_component(text, SPAN("line-through")) ? STYLE_STRUCK : 0;
    return true;
}

bool parse_animation(Span text, Value *value) {
    value->flags = equals_ignore_case(trim_spaces(text), SPAN("none")) ? 0 : STYLE_ANIMATED;
    return true;
}

bool parse_background_clip(Span text, Value *value) {
    value->flags = has_component(text, SPAN("text")) ? STYLE_CLIPS_BACKGROUND : 0;
    return true;
}

static bool is_zero_alpha(Span text) {
    float alpha;
    return consume_number(&text, &alpha) && alpha <= 0;
}

bool parse_opacity(Span text, Value *value) {
    value->flags = is_zero_alpha(text) ? STYLE_ZERO_OPACITY : 0;
    return true;
}

static bool is_transparent(Span color) {
    uint32_t length = get_span_length(color);
    if (*color.start == '#')
        return color.end[-1] == '0' && (length == 5 || (length == 9 && color.end[-2] == '0'));
    if (color.end[-1] != ')')
        return equals_ignore_case(color, SPAN("transparent"));
    Span arguments = {find_byte(color.start, color.end, '('), color.end};
    arguments.start += arguments.start < arguments.end;
    for (uint32_t comma_count = 0; !span_is_empty(arguments = skip_css_blanks(arguments));) {
        uint8_t first = *consume_component(&arguments).start;
        if (first == '/' || (first == ',' && ++comma_count == 3))
            return is_zero_alpha(consume_component(&arguments));
    }
    return false;
}

bool parse_color(Span text, Value *value) {
    Span color = consume_component(&text);
    value->inherited = equals_ignore_case(color, SPAN("currentcolor")) ? STYLE_TRANSPARENT : 0;
    value->flags = is_transparent(color) ? STYLE_TRANSPARENT : 0;
    return true;
}

// Whether the unit of `length` refers to the element's font: %, em, ex or ch.
static bool is_font_relative(Span length) {
    float number;
    consume_number(&length, &number);
    return !span_is_empty(length) && (*length.start == '%' || to_lower(*length.start) == 'e' ||
                                      equals_ignore_case(length, SPAN("ch")));
}

bool parse_font_size(Span text, Value *value) {
    Span size = consume_component(&text);
    float pixels;
    if (parse_length(size, 1, &pixels) && pixels <= 0) {
        value->flags |= STYLE_ZERO_SIZE;
        return pixels == 0;
    }
    if (is_font_relative(size) || equals_ignore_case(size, SPAN("smaller")) ||
        equals_ignore_case(size, SPAN("larger")))
        value->inherited = STYLE_ZERO_SIZE;
    return true;
}

bool parse_font_weight(Span text, Value *value) {
    float weight;
    if (starts_with_ignore_case(text, SPAN("bold")) ||
        (consume_number(&text, &weight) && weight >= 600))
        value->flags = STYLE_BOLD;
    return true;
}

// The size is the first number that is zero or has a unit. Only a weight can precede it.
bool parse_font(Span text, Value *value) {
    for (Span component; !span_is_empty(component = consume_component(&text));) {
        Span unit = component;
        float number;
        if (*component.start == '/')
            break;
        if (consume_number(&unit, &number) && (number == 0 || !span_is_empty(unit)))
            return parse_font_size(component, value);
        parse_font_weight(component, value);
    }
    return true;
}

// A smaller vertical offset usually aligns an icon or a badge.
#define MIN_SCRIPT_OFFSET 2.5f
#define PIXELS_PER_LINE_PERCENT 0.18f

static float parse_vertical_offset(Span text) {
    float pixels;
    return parse_length(consume_component(&text), PIXELS_PER_LINE_PERCENT, &pixels) ? pixels : 0;
}

static Style get_offset_flags(float upward_pixels) {
    return upward_pixels >= MIN_SCRIPT_OFFSET    ? STYLE_OFFSET_UP
           : upward_pixels <= -MIN_SCRIPT_OFFSET ? STYLE_OFFSET_DOWN
           : upward_pixels > 0                   ? STYLE_OFFSET_SLIGHTLY_UP
                                                 : 0;
}

bool parse_top(Span text, Value *value) {
    value->flags = get_offset_flags(-parse_vertical_offset(text));
    return true;
}

// `bottom` shares its flags with `top`, so a value without an offset must not clear them.
bool parse_bottom(Span text, Value *value) {
    return (value->flags = get_offset_flags(parse_vertical_offset(text)));
}

bool parse_vertical_align(Span text, Value *value) {
    static const Keyword keywords[] = {KEYWORD("super", STYLE_SUPERSCRIPT),
                                       KEYWORD("sub", STYLE_SUBSCRIPT)};
    if (is_alpha(*text.start)) {
        parse_keyword(text, keywords, COUNT_OF(keywords), value);
        return true;
    }
    Style offset = get_offset_flags(parse_vertical_offset(text));
    value->flags = offset == STYLE_OFFSET_UP     ? STYLE_SUPERSCRIPT
                   : offset == STYLE_OFFSET_DOWN ? STYLE_SUBSCRIPT
                                                 : 0;
    return true;
}

bool is_small_top_aligned(Span alignment, Span font_size) {
    if (!has_component(alignment, SPAN("top")) && !has_component(alignment, SPAN("text-top")))
        return false;
    Span size = consume_component(&font_size);
    float pixels;
    return equals_ignore_case(size, SPAN("smaller")) ||
           (parse_length(size, 0.16f, &pixels) && pixels < (is_font_relative(size) ? 14 : 10));
}

#define PIXELS_PER_WIDTH_PERCENT 2.f // a cell is assumed to be 200px wide

// `width` and `min-width` share a flag, so a small value must not clear it.
bool parse_width(Span text, Value *value) {
    float pixels;
    value->flags = STYLE_WIDE;
    return parse_length(consume_component(&text), PIXELS_PER_WIDTH_PERCENT, &pixels) && pixels > 20;
}

static Gap parse_gap(Span length) {
    float pixels;
    if (starts_with_ignore_case(length, SPAN("calc(")) ||
        starts_with_ignore_case(length, SPAN("var(")))
        return GAP_WIDE;
    if (!parse_length(length, PIXELS_PER_WIDTH_PERCENT, &pixels) || pixels < 2)
        return GAP_NONE;
    if (pixels == 4 && is_font_relative(length))
        return GAP_THIN;
    return pixels >= 4 ? GAP_WIDE : GAP_NARROW;
}

// Sets both the margin and the padding. `left` defaults to `right`.
static void set_gaps(Span left, Span right, Value *value) {
    Style right_gap = parse_gap(right),
          left_gap = span_is_empty(left) ? right_gap : parse_gap(left);
    value->flags = left_gap << MARGIN_LEFT_SHIFT | left_gap << PADDING_LEFT_SHIFT |
                   right_gap << MARGIN_RIGHT_SHIFT | right_gap << PADDING_RIGHT_SHIFT;
}

bool parse_inline_gaps(Span text, Value *value) {
    Span left = consume_component(&text), right = consume_component(&text);
    set_gaps(left, span_is_empty(right) ? left : right, value);
    return true;
}

bool parse_box_gaps(Span text, Value *value) {
    Span top = consume_component(&text), right = consume_component(&text);
    consume_component(&text);
    set_gaps(consume_component(&text), span_is_empty(right) ? top : right, value);
    return true;
}
