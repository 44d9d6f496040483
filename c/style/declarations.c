#include "style/declarations.h"

#include "base/heap.h"
#include "style/syntax.h"
#include "style/values.h"

typedef struct {
    uint8_t name[23];
    uint8_t name_length;
    Style mask;
    ValueParser *parse_value;
} Property;

#define MARGIN_LEFT (3u << MARGIN_LEFT_SHIFT)
#define MARGIN_RIGHT (3u << MARGIN_RIGHT_SHIFT)
#define PADDING_LEFT (3u << PADDING_LEFT_SHIFT)
#define PADDING_RIGHT (3u << PADDING_RIGHT_SHIFT)

// Returns the only property that can have this nonempty `name`, by its first byte and its length.
// The compiler rejects a collision.
static HOT const Property *get_property_candidate(Span name) {
#define PROPERTY_INDEX(initial, length) ((((initial)&31) * 1 + (length)*8) & 127)
#define PROPERTY(initial, name, mask, parse_value)                                                 \
    [PROPERTY_INDEX(initial, sizeof(name) - 1)] = { name, sizeof(name) - 1, mask, parse_value }
    static const Property properties[128] = {
        PROPERTY('-', "-webkit-background-clip", STYLE_CLIPS_BACKGROUND, parse_background_clip),
        PROPERTY('a', "animation", STYLE_ANIMATED, parse_animation),
        PROPERTY('a', "animation-name", STYLE_ANIMATED, parse_animation),
        PROPERTY('b', "background-clip", STYLE_CLIPS_BACKGROUND, parse_background_clip),
        PROPERTY('b', "bottom", STYLE_OFFSET_SLIGHTLY_UP, parse_bottom),
        PROPERTY('c', "color", STYLE_TRANSPARENT, parse_color),
        PROPERTY('d', "display", DISPLAY_MASK, parse_display),
        PROPERTY('f', "float", STYLE_FLOAT, parse_float),
        PROPERTY('f', "font", STYLE_ZERO_SIZE | STYLE_BOLD, parse_font),
        PROPERTY('f', "font-size", STYLE_ZERO_SIZE, parse_font_size),
        PROPERTY('f', "font-weight", STYLE_BOLD, parse_font_weight),
        PROPERTY('m', "margin", MARGIN_LEFT | MARGIN_RIGHT, parse_box_gaps),
        PROPERTY('m', "margin-inline", MARGIN_LEFT | MARGIN_RIGHT, parse_inline_gaps),
        PROPERTY('m', "margin-inline-end", MARGIN_RIGHT, parse_inline_gaps),
        PROPERTY('m', "margin-inline-start", MARGIN_LEFT, parse_inline_gaps),
        PROPERTY('m', "margin-left", MARGIN_LEFT, parse_inline_gaps),
        PROPERTY('m', "margin-right", MARGIN_RIGHT, parse_inline_gaps),
        PROPERTY('m', "min-width", STYLE_WIDE, parse_width),
        PROPERTY('o', "opacity", STYLE_ZERO_OPACITY, parse_opacity),
        PROPERTY('p', "padding", PADDING_LEFT | PADDING_RIGHT, parse_box_gaps),
        PROPERTY('p', "padding-inline", PADDING_LEFT | PADDING_RIGHT, parse_inline_gaps),
        PROPERTY('p', "padding-inline-end", PADDING_RIGHT, parse_inline_gaps),
        PROPERTY('p', "padding-inline-start", PADDING_LEFT, parse_inline_gaps),
        PROPERTY('p', "padding-left", PADDING_LEFT, parse_inline_gaps),
        PROPERTY('p', "padding-right", PADDING_RIGHT, parse_inline_gaps),
        PROPERTY('p', "position", STYLE_ABSOLUTE | STYLE_RELATIVE, parse_position),
        PROPERTY('t', "text-decoration", STYLE_STRUCK, parse_text_decoration),
        PROPERTY('t', "text-decoration-line", STYLE_STRUCK, parse_text_decoration),
        PROPERTY('t', "top", STYLE_OFFSET_SLIGHTLY_UP, parse_top),
        PROPERTY('v', "vertical-align", STYLE_SCRIPT, parse_vertical_align),
        PROPERTY('v', "visibility", DISPLAY_INVISIBLE, parse_visibility),
        PROPERTY('w', "white-space", STYLE_WHITE_SPACE, parse_white_space),
        PROPERTY('w', "width", STYLE_WIDE, parse_width),
    };
    return &properties[PROPERTY_INDEX(*name.start, get_span_length(name))];
}

static HOT bool is_property_name(Span name, const Property *property) {
    uint32_t length = get_span_length(name);
    if (length != property->name_length)
        return false;
    uint64_t difference = 0;
    for (uint32_t i = 0; i < length; i += 8) {
        uint64_t expected = load_u64((const uint8_t *)property + i);
        uint64_t case_bits = (expected & 0x4040404040404040u) >> 1; // of its letters
        difference |= ((load_u64(name.start + i) | case_bits) ^ expected)
                      << (64 - 8 * min_u32(length - i, 8));
    }
    return !difference;
}

// Parses the values that every property accepts. https://drafts.csswg.org/css-cascade/#defaulting
static bool parse_global_value(Span text, Value *value) {
    Span keyword = consume_component(&text);
    bool is_unset = equals_ignore_case(keyword, SPAN("unset"));
    if (is_unset || equals_ignore_case(keyword, SPAN("initial")))
        value->flags = DISPLAY_INLINE;
    else if (!equals_ignore_case(keyword, SPAN("inherit")) &&
             !starts_with_ignore_case(keyword, SPAN("revert")))
        return starts_with_ignore_case(keyword, SPAN("var("));
    value->inherited = is_unset || !value->flags ? STYLE_INHERITED : 0;
    return true;
}

// Returns an empty mask if the value is invalid.
static COLD Declarations parse_declaration(const Property *property, Span text) {
    const uint8_t *priority = find_byte(text.start, text.end, '!');
    bool is_important = priority < text.end;
    if (is_important && !starts_with_ignore_case(skip_css_blanks((Span){priority + 1, text.end}),
                                                 SPAN("important")))
        return (Declarations){0};
    text = skip_css_blanks((Span){text.start, priority});
    Value value = {0};
    if (span_is_empty(text) || !((is_alpha(*text.start) && parse_global_value(text, &value)) ||
                                 property->parse_value(text, &value)))
        return (Declarations){0};
    return (Declarations){property->mask, value.flags, value.inherited,
                          is_important ? UINT32_MAX : 0};
}

// Blocks and attributes combine a few declarations in many ways, so short ones are cached.
static HOT Declarations get_declaration(const Property *property, Span text) {
    enum { CACHE_BITS = 5 };
    typedef struct {
        uint64_t words[2];
        const Property *property;
        uint32_t length;
        Declarations declaration;
    } Entry;
    static CALL_STATE Entry *cache;
    uint32_t length = get_span_length(text);
    if (length - 1 >= 16)
        return parse_declaration(property, text);
    if (UNLIKELY(!cache))
        cache = heap_allocate_zeroed(sizeof *cache << CACHE_BITS);
    uint64_t first = load_u64(text.start) << (64 - 8 * min_u32(length, 8));
    uint64_t last = length > 8 ? load_u64(text.end - 8) : 0;
    Entry *entry =
        &cache[(first + 3 * last + property->mask) * 0x9E3779B97F4A7C15u >> (64 - CACHE_BITS)];
    if (entry->words[0] != first || entry->words[1] != last || entry->property != property ||
        entry->length != length)
        *entry = (Entry){{first, last}, property, length, parse_declaration(property, text)};
    return entry->declaration;
}

static HOT void add_declaration(Declarations *declarations, const Property *property, Span text) {
    Declarations added = get_declaration(property, text);
    Style mask = added.mask & (added.important | ~declarations->important);
    declarations->mask |= mask;
    declarations->value = (declarations->value & ~mask) | (added.value & mask);
    declarations->inherited = (declarations->inherited & ~mask) | (added.inherited & mask);
    declarations->important |= added.important & mask;
}

// Returns the first declaration in `text` that may affect `properties`, or whose end is not simply
// the next semicolon. It calls no function, so it is much faster than the loop below.
static COLD const uint8_t *skip_irrelevant_declarations(const uint8_t *p, const uint8_t *end,
                                                        Style properties) {
    const Block specials = {1, 0, '"', 0, 0, 0, 0, '\'', '(', 0, '*', '{', '\\', 0, 0, 0};
    while (p < end) {
        const uint8_t *start = p;
        while (start < end && (*start == ' ' || *start == '\n' || *start == '\r' || *start == '\t'))
            start++;
        for (p = start; p < end; p += 16) {
            Block block = load_block(p);
            uint32_t length =
                find_first_set_lane((lookup_lanes(specials, block & 15) == block) | (block == ';'));
            if (length < 16) {
                p += length;
                break;
            }
        }
        if (start == end || (p < end && *p != ';'))
            return start;
        const uint8_t *colon = find_byte(start, p < end ? p : end, ':');
        if (colon == start || !is_alpha(colon[-1]) || !is_name_byte(*start) ||
            get_property_candidate((Span){start, colon})->mask & properties)
            return start;
        p++;
    }
    return end;
}

COLD Declarations parse_declarations(Span text, Style properties) {
    Declarations declarations = {0};
    Span alignment = {0}, font_size = {0};
    for (;;) {
        text.start = skip_irrelevant_declarations(text.start, text.end, properties);
        if (span_is_empty(text = skip_css_blanks(text)))
            break;
        Span rest = {text.start, find_delimiter(text, ';', true)}, name = rest;
        text.start = rest.end + (rest.end < text.end);
        name.end = find_byte(rest.start, rest.end, ':');
        if (name.end == rest.end || span_is_empty(name))
            continue;
        rest.start = name.end + 1;
        if (UNLIKELY(!is_alpha(name.end[-1]))) // whitespace or a comment precedes the colon
            name = consume_component(&(Span){name.start, name.end});
        const Property *property = get_property_candidate(name);
        if (!(property->mask & properties) || !is_property_name(name, property))
            continue;
        add_declaration(&declarations, property, rest);
        alignment = property->mask == STYLE_SCRIPT ? rest : alignment;
        font_size = property->mask == STYLE_ZERO_SIZE ? rest : font_size;
    }
    if (alignment.start && font_size.start && is_small_top_aligned(alignment, font_size))
        declarations.value |= STYLE_SCRIPT; // slightly raised
    return declarations;
}
