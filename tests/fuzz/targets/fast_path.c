// Requires the parser's fast path to build the same nodes as the complete rules.
// Input: a byte of options, the offset at which the source is split into two chunks, and ASCII
// markup in which each byte from 0x80 stands for one of `snippets`.
#include "abi/pages.h"
#include "pages.h"
#include "parser/parser.h"

enum { UNWRAP_COMMENTS = 1, SPLIT = 2, CONTEXT_SHIFT = 2, MAX_SNIPPET_SIZE = 40 };

// clang-format off
static const char *const snippets[] = {
    "<body>", "<table><tr>", "<table><tr><td>", "</table>", "<tbody>", "<tr>", "</tr>", "<td>",
    "</td>", "</td>\n<td>", "</td></tr><tr><TD ", "<th>x</TH>", "<td>x</td>", "<caption>", "<p>",
    "</p>", "<div>", "</div>", "<span>", "</span>", "<a>", "</a>", "<b>", "</b>", "<b><b><b>",
    "<i>x</i>", "<nobr>", "<ul><li>", "<li>", "</li>", "<dd>", "<h1>", "</h1>", "<h2>", "<br>",
    "<x-y>", "</X-y>", "<blockquote>", "</blockquote>", "<form>", "</form>", "<button>", "<object>",
    "<select>", "<option>", "\n  ", "<template>", "</template>", "<svg><desc>", "</svg>", "<frameset>", "</body>",
    "<!--", "-->", "<!--<table></table>", "</>", "\n", "text ", "<p ", "<a ", "<img ", ">", "\">",
    "\" />", " class=\"", " href=\"", " title=\"x\"", "\"id=\"x\"", " ID ", " style = \"x\"",
    " hidden ", "/colspan=2 ", " rowspan=\"2\"", " role=\"x\"", " data-long-attribute-name=\"x\"",
    "=", "'", "\"", "<i a=\">\">", "<i a= \">\">", "<i a=\" />\">", "<i a='x\">'>", "<i a=\"x>\">",
    "<table><td><p><b></p></td><td>x", "<p><b></p>",
    "<i class=\"x\"id=\"x\">", "<i a=\"x\"\thidden\nROLE =\"x\">",
};
// clang-format on

static Span expand_snippets(Span codes) {
    static uint8_t markup[4096 * MAX_SNIPPET_SIZE];
    uint8_t *end = markup;
    for (const uint8_t *p = codes.start; p < codes.end && p - codes.start < 4096; p++) {
        Span part = *p < 0x80 ? make_span(p, 1)
                              : create_string_span(snippets[(*p - 0x80u) % COUNT_OF(snippets)]);
        end = (uint8_t *)memcpy(end, part.start, get_span_length(part)) + get_span_length(part);
    }
    return (Span){markup, end};
}

static void parse_chunks(Span markup, uint32_t split_offset, Name context, uint32_t flags) {
    uint32_t size = get_span_length(markup);
    write_page(markup, NO_ARGUMENT);
    begin_page_with_argument(size, 0, memory_kib, output_kib);
    uint8_t *source = (uint8_t *)document.source;
    const uint8_t *cursor = source;
    parser_begin(context, flags);
    if (split_offset < size) {
        memset(source + split_offset, 0, size - split_offset);
        cursor = parser_run((Span){source, source + split_offset}, true);
        memcpy(source, markup.start, size);
    }
    parser_run((Span){cursor, source + size}, false);
}

static uint32_t get_required_flags(Span name) {
    if (equals_ignore_case(name, SPAN("style")) || equals_ignore_case(name, SPAN("hidden")) ||
        equals_ignore_case(name, SPAN("colspan")) || equals_ignore_case(name, SPAN("rowspan")))
        return MAY_AFFECT_LAYOUT | MAY_HAVE_STYLE;
    return equals_ignore_case(name, SPAN("id"))      ? MAY_AFFECT_LAYOUT
           : equals_ignore_case(name, SPAN("class")) ? MAY_HAVE_CLASS
           : equals_ignore_case(name, SPAN("role"))  ? MAY_HAVE_ROLE
                                                     : 0;
}

// Checks and clears the attribute flags, whose false positives differ between the two paths.
static Span copy_nodes(void) {
    for (NodeId id = ROOT_NODE; id < document.nodes.count; id++) {
        Node *node = get_node(id);
        if (get_node_kind(id) != KIND_ELEMENT)
            continue;
        const uint8_t *cursor = document.source + node->start;
        for (Attribute attribute; node->start && !(node->start & IN_POOL) &&
                                  read_next_attribute(&cursor, NULL, &attribute);)
            REQUIRE(!(get_required_flags(attribute.name) & ~node->info));
        node->info &= ~ATTRIBUTE_FLAGS;
    }
    return copy_span(make_span(document.nodes.items, document.nodes.count * sizeof(Node)));
}

void fuzz(void) {
    static const Name contexts[8] = {HTML(TAG_TR), HTML(TAG_TBODY), HTML(TAG_TD), HTML(TAG_TABLE)};
    uint8_t options = read_input_byte(), split_byte = read_input_byte();
    Span markup = expand_snippets(input);
    uint32_t split_offset = options & SPLIT ? split_byte * 3 : UINT32_MAX;
    Name context = contexts[(options >> CONTEXT_SHIFT) % COUNT_OF(contexts)];
    uint32_t flags = options & UNWRAP_COMMENTS ? PARSER_UNWRAPS_COMMENTS : 0;
    parse_chunks(markup, split_offset, context, flags | PARSER_DISABLES_FAST_PATH);
    Span expected_nodes = copy_nodes();
    parse_chunks(markup, split_offset, context, flags);
    REQUIRE(span_equals(copy_nodes(), expected_nodes));
}
