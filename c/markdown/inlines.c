#include "markdown/inlines.h"

#include "base/output.h"
#include "dom/element.h"
#include "markdown/characters.h"
#include "markdown/emphasis.h"
#include "url/url.h"

CALL_STATE Span markdown_base_url;
static CALL_STATE Buffer link_urls;

static void push_opening(Inlines *inlines, InlineKind kind, NodeId element) {
    uint32_t index = inlines->delimiters.count;
    const Delimiter *last = index ? &LAST(inlines->delimiters) : NULL;
    if (kind < INLINE_LINK && last && last->kind == kind && last->offset == output.text.count &&
        last->partner_index < index - 1) { // continue an adjacent inline of the same kind
        index = last->partner_index;
        inlines->delimiters.items[index].partner_index = index;
        inlines->delimiters.count--;
    } else {
        *PUSH(inlines->delimiters) = (Delimiter){output.text.count, index, element, .kind = kind};
    }
    inlines->open_indexes[inlines->open_count++] = index;
}

static void push_closing(Inlines *inlines) {
    uint32_t opening_index = inlines->open_indexes[--inlines->open_count];
    Delimiter closing = inlines->delimiters.items[opening_index];
    closing.offset = output.text.count;
    closing.partner_index = opening_index;
    inlines->delimiters.items[opening_index].partner_index = inlines->delimiters.count;
    *PUSH(inlines->delimiters) = closing;
}

static bool is_inline_open(const Inlines *inlines, InlineKind kind) {
    for (uint32_t i = 0; i < inlines->open_count; i++)
        if (inlines->delimiters.items[inlines->open_indexes[i]].kind == kind)
            return true;
    return false;
}

// A code span cannot contain other inlines, so it is split around a link or an image.
bool begin_inline(Inlines *inlines, InlineKind kind, NodeId element) {
    bool is_in_code = is_inline_open(inlines, INLINE_CODE);
    if (is_inline_open(inlines, kind) || (is_in_code && kind < INLINE_CODE))
        return false;
    if (is_in_code)
        push_closing(inlines);
    push_opening(inlines, kind, element);
    if (is_in_code)
        push_opening(inlines, INLINE_CODE, 0);
    return true;
}

void end_inline(Inlines *inlines, InlineKind kind) {
    bool is_in_code = kind != INLINE_CODE && is_inline_open(inlines, INLINE_CODE);
    if (is_in_code)
        push_closing(inlines);
    push_closing(inlines);
    if (is_in_code)
        push_opening(inlines, INLINE_CODE, 0);
}

// Appends the resolved URL in attribute `name`. Returns false if it is absent or unsafe.
static bool append_safe_url(Buffer *urls, NodeId element, Span name) {
    uint32_t start = urls->count;
    Span reference;
    if (get_attribute(element, name, &reference))
        append_resolved_url(urls, reference, markdown_base_url);
    if (!is_safe_url(buffer_slice_from(urls, start)))
        urls->count = start;
    return urls->count > start;
}

// Returns the safe URL of `image`, or an empty span. The result is valid until the next call.
static Span get_image_url(NodeId image) {
    static CALL_STATE Buffer url;
    url.count = 0;
    append_safe_url(&url, image, SPAN("src"));
    return buffer_slice_from(&url, 0);
}

static Span get_alt_text(NodeId image) {
    Span alt;
    return get_attribute(image, SPAN("alt"), &alt) ? trim_whitespace(alt) : SPAN("");
}

void add_image(Inlines *inlines, NodeId image) {
    if (span_is_empty(get_alt_text(image)) && span_is_empty(get_image_url(image)))
        return;
    begin_inline(inlines, INLINE_IMAGE, image);
    buffer_push(&output.text, '!');
    end_inline(inlines, INLINE_IMAGE);
}

Span get_inline_text(const Inlines *inlines) {
    return trim_whitespace(buffer_slice_from(&output.text, inlines->start));
}

static Span get_text_between(uint32_t start, uint32_t end) {
    return (Span){output.text.items + start, output.text.items + end};
}

// Copies the pairs that enclose text to `trimmed`, with the whitespace at their ends excluded.
static uint32_t trim_delimiters(const Inlines *inlines, Delimiter *trimmed) {
    const Delimiter *delimiters = inlines->delimiters.items;
    struct {
        uint32_t source_index, trimmed_index, end_offset;
    } open_pairs[INLINE_KIND_COUNT];
    uint32_t count = 0, open_count = 0, total_count = inlines->delimiters.count;
    for (uint32_t i = 0; i < total_count + inlines->open_count; i++) {
        // The pairs that are still open are closed after the last delimiter.
        uint32_t partner_index =
            i < total_count ? delimiters[i].partner_index
                            : inlines->open_indexes[total_count + inlines->open_count - 1 - i];
        if (partner_index < i) {
            if (!open_count || open_pairs[open_count - 1].source_index != partner_index)
                continue;
            uint32_t opening_index = open_pairs[--open_count].trimmed_index;
            trimmed[count] = trimmed[opening_index];
            trimmed[count].offset = open_pairs[open_count].end_offset;
            trimmed[count].partner_index = opening_index;
            trimmed[opening_index].partner_index = count++;
            continue;
        }
        // The text writer may have removed a trailing space after an offset was recorded.
        uint32_t end = partner_index > i ? delimiters[partner_index].offset : UINT32_MAX;
        end = min_u32(end, output.text.count);
        Span text = trim_whitespace(get_text_between(min_u32(delimiters[i].offset, end), end));
        if (span_is_empty(text))
            continue;
        open_pairs[open_count].source_index = i;
        open_pairs[open_count].trimmed_index = count;
        open_pairs[open_count++].end_offset = (uint32_t)(text.end - output.text.items);
        trimmed[count] = delimiters[i];
        trimmed[count++].offset = (uint32_t)(text.start - output.text.items);
    }
    return count;
}

// Omits links to unsafe URLs. Also omits code in a link if it contains "]", because "[`a]: b`](c)"
// is a link reference definition.
static void omit_unsafe_links(Delimiter *delimiters, uint32_t count) {
    link_urls.count = 0;
    for (uint32_t i = 0, link_end_index = 0; i < count; i++) {
        Delimiter *opening = &delimiters[i], *closing = &delimiters[opening->partner_index];
        if (closing < opening)
            continue;
        bool is_omitted = false;
        if (opening->kind == INLINE_LINK) {
            closing->url_start = link_urls.count;
            is_omitted = !append_safe_url(&link_urls, opening->element, SPAN("href"));
            closing->url_end = link_urls.count;
            link_end_index = is_omitted ? 0 : opening->partner_index;
        } else if (opening->kind == INLINE_CODE && i < link_end_index) {
            Span code = get_text_between(opening->offset, closing->offset);
            is_omitted = find_byte(code.start, code.end, ']') < code.end;
        }
        if (is_omitted)
            opening->kind = closing->kind = INLINE_NONE;
    }
}

// Returns the index of the delimiter that closes the code span at `index` and all adjacent ones,
// whose backticks would otherwise form one run.
static uint32_t find_code_end(const Delimiter *delimiters, uint32_t count, uint32_t index) {
    uint32_t end_index = delimiters[index].partner_index;
    for (uint32_t i = end_index + 1; i < count; i++) {
        if (delimiters[i].offset != delimiters[end_index].offset ||
            (delimiters[i].kind && delimiters[i].kind != INLINE_CODE))
            break;
        if (delimiters[i].kind)
            i = end_index = delimiters[i].partner_index;
    }
    return end_index;
}

static void write_image(NodeId image) {
    buffer_append(&markdown, SPAN("!["));
    write_escaped_text(get_alt_text(image), &heading_context, false);
    buffer_push(&markdown, ']');
    write_destination(get_image_url(image));
}

static void write_link_delimiter(const Delimiter *link, bool is_opening, bool follows_text) {
    if (!is_opening) {
        buffer_push(&markdown, ']');
        write_destination(
            (Span){link_urls.items + link->url_start, link_urls.items + link->url_end});
        return;
    }
    if (follows_text && LAST(markdown) == '!') { // it would make the link an image
        LAST(markdown) = '\\';
        buffer_push(&markdown, '!');
    }
    buffer_push(&markdown, '[');
}

void write_inlines(Inlines *inlines, Span text, const InlineContext *context) {
    static CALL_STATE VECTOR(Delimiter) trimmed;
    RESERVE(trimmed, inlines->delimiters.count + inlines->open_count);
    Delimiter *delimiters = trimmed.items;
    uint32_t count = trim_delimiters(inlines, delimiters);
    omit_unsafe_links(delimiters, count);
    omit_unparsable_emphasis(delimiters, count, text);
    const uint8_t *p = text.start;
    for (uint32_t i = 0; i < count; i++) {
        const Delimiter *delimiter = &delimiters[i];
        if (!delimiter->kind)
            continue;
        Span preceding = {p, output.text.items + delimiter->offset};
        write_escaped_text(preceding, context, p == text.start);
        if (delimiter->kind == INLINE_LINK) {
            write_link_delimiter(delimiter, i < delimiter->partner_index,
                                 !span_is_empty(preceding));
        } else if (delimiter->kind == INLINE_IMAGE) {
            write_image(delimiter->element);
            i = delimiter->partner_index;
        } else if (delimiter->kind == INLINE_CODE) {
            i = find_code_end(delimiters, count, i);
            write_code_spans(get_text_between(delimiter->offset, delimiters[i].offset), context);
        } else {
            write_repeated_byte(delimiter->kind == INLINE_STRIKETHROUGH ? '~' : '*',
                                delimiter->kind == INLINE_EMPHASIS ? 1 : 2);
        }
        p = output.text.items + delimiters[i].offset;
    }
    write_escaped_text((Span){p, text.end}, context, p == text.start);
    charge_markdown();
}

void clear_inlines(Inlines *inlines) {
    output.text.count = inlines->start;
    for (uint32_t i = 0; i < inlines->open_count; i++) {
        Delimiter opening = inlines->delimiters.items[inlines->open_indexes[i]];
        opening.offset = inlines->start;
        opening.partner_index = inlines->open_indexes[i] = i;
        inlines->delimiters.items[i] = opening;
    }
    inlines->delimiters.count = inlines->open_count;
}

void shift_inlines(Inlines *inlines, const Words *inserted_offsets) {
    uint32_t count = inserted_offsets->count;
    for (uint32_t i = inlines->delimiters.count; i-- && count;) {
        Delimiter *delimiter = &inlines->delimiters.items[i];
        while (count && delimiter->offset + (count - 1) <= inserted_offsets->items[count - 1])
            count--;
        delimiter->offset += count;
    }
}
