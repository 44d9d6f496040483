#include "url/url.h"

#include "base/ascii.h"

// Each component includes its delimiter, so an absent component is empty.
typedef struct {
    Span scheme;    // "https:"
    Span authority; // "//host"
    Span path;
    Span query;    // "?a=b"
    Span fragment; // "#c"
} Url;

Span get_url_scheme(Span url) {
    const uint8_t *p = url.start;
    if (p < url.end && is_alpha(*p))
        while (p < url.end && (is_alphanumeric(*p) || *p == '+' || *p == '-' || *p == '.'))
            p++;
    return (Span){url.start, p < url.end && *p == ':' ? p : url.start};
}

// https://url.spec.whatwg.org/#special-scheme
static bool is_special_scheme(Span scheme) {
    static const char *const schemes[] = {"https", "http", "file", "ftp", "wss", "ws"};
    for (uint32_t i = 0; i < COUNT_OF(schemes); i++)
        if (equals_ignore_case(scheme, create_string_span(schemes[i])))
            return true;
    return false;
}

static Url split_url(Span text) {
    Url url = {.scheme = get_url_scheme(text)};
    url.scheme.end += !span_is_empty(url.scheme);
    url.fragment = (Span){find_byte(url.scheme.end, text.end, '#'), text.end};
    url.query = (Span){find_byte(url.scheme.end, url.fragment.start, '?'), url.fragment.start};
    url.path = (Span){url.scheme.end, url.query.start};
    url.authority = (Span){url.path.start, url.path.start};
    if (starts_with_ignore_case(url.path, SPAN("//")))
        url.authority.end = url.path.start = find_byte(url.path.start + 2, url.path.end, '/');
    return url;
}

// `text` is on the heap, unless it is empty.
static bool has_control_or_backslash(Span text) {
    for (const uint8_t *p = text.start; p < text.end; p += 16) {
        Block block = load_block(p);
        uint32_t offset = find_first_set_lane((block < ' ') | (block == '\\'));
        if (offset < 16)
            return p + offset < text.end;
    }
    return false;
}

// Returns `reference` without the characters that a browser ignores.
static Span clean_reference(Span reference, Span base_scheme) {
    static CALL_STATE Buffer cleaned;
    while (reference.start < reference.end && *reference.start <= ' ')
        reference.start++;
    while (reference.start < reference.end && reference.end[-1] <= ' ')
        reference.end--;
    if (!has_control_or_backslash(reference))
        return reference;
    uint8_t *start = buffer_reserve(&cleaned, get_span_length(reference)), *end = start;
    for (const uint8_t *p = reference.start; p < reference.end; p++) {
        *end = *p;
        end += *p != '\t' && *p != '\n' && *p != '\r';
    }
    Span text = {start, end};
    if (find_byte(start, end, '\\') < end) {
        Span scheme = get_url_scheme(text);
        if (is_special_scheme(span_is_empty(scheme) ? base_scheme : scheme))
            for (uint8_t *p = start; p < end && *p != '?' && *p != '#'; p++)
                *p = *p == '\\' ? '/' : *p;
    }
    return text;
}

// Removes the "." and ".." segments of the path that starts at offset `start` of `buffer`. A ".."
// that leaves a relative path is kept, because its target is unknown.
static void remove_dot_segments(Buffer *buffer, uint32_t start) {
    Span path = buffer_slice_from(buffer, start);
    bool is_absolute = !span_is_empty(path) && *path.start == '/';
    uint8_t *root = buffer->items + start + is_absolute, *end = root;
    for (const uint8_t *p = root, *slash; p < path.end; p = slash + 1) {
        slash = find_byte(p, path.end, '/');
        Span segment = {p, slash};
        bool is_parent = span_equals(segment, SPAN(".."));
        if (is_parent && end > root) {
            for (end--; end > root && end[-1] != '/';)
                end--;
        } else if (is_parent ? !is_absolute : !span_equals(segment, SPAN("."))) {
            for (const uint8_t *stop = slash + (slash < path.end); p < stop;)
                *end++ = *p++;
            root = is_parent ? end : root;
        }
    }
    buffer_commit(buffer, end);
}

static void append_merged_path(Buffer *buffer, const Url *base, Span path) {
    if (*path.start != '/') {
        Span directory = base->path;
        while (directory.start < directory.end && directory.end[-1] != '/')
            directory.end--;
        bool is_root = span_is_empty(directory) && !span_is_empty(base->authority);
        buffer_append(buffer, is_root ? SPAN("/") : directory);
    }
    buffer_append(buffer, path);
}

void append_resolved_url(Buffer *buffer, Span reference, Span base_text) {
    Span base_scheme = get_url_scheme(base_text);
    Span text = clean_reference(reference, base_scheme);
    // A URL such as "mailto:a" has no path that a reference could be relative to.
    bool is_opaque = !span_is_empty(base_scheme) &&
                     (base_scheme.end + 1 == base_text.end || base_scheme.end[1] != '/');
    if (span_is_empty(base_text) || is_opaque || !span_is_empty(get_url_scheme(text))) {
        buffer_append(buffer, text);
        return;
    }
    Url url = split_url(text), base = split_url(base_text);
    bool has_authority = !span_is_empty(url.authority);
    buffer_append(buffer, base.scheme);
    buffer_append(buffer, has_authority ? url.authority : base.authority);
    uint32_t path_start = buffer->count;
    if (span_is_empty(url.path) && !has_authority) {
        buffer_append(buffer, base.path);
        url.query = span_is_empty(url.query) ? base.query : url.query;
    } else if (!span_is_empty(url.path)) {
        append_merged_path(buffer, &base, url.path);
        remove_dot_segments(buffer, path_start);
    }
    buffer_append(buffer, url.query);
    buffer_append(buffer, url.fragment);
}
