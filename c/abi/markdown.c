#include "abi/markdown.h"

#include "abi/pages.h"
#include "abi/queries.h"
#include "abi/tables.h"
#include "markdown/inlines.h"
#include "markdown/markdown.h"
#include "markdown/pipe_table.h"
#include "style/style.h"
#include "url/url.h"

static void reply_with_markdown(void) {
    output.text.count = 0;
    end_call_with_bytes(buffer_slice_from(&markdown, 0), STATUS_OK);
}

void wh_markdown(uint32_t argument_size, uint32_t node, uint32_t flags) {
    Span page_url;
    require(!(flags & ~(uint32_t)TABLE_DROPS));
    if (!begin_table_call(argument_size, node, flags, &page_url))
        return;
    markdown_base_url = compute_base_url(page_url);
    write_markdown(node);
    reply_with_markdown();
    reply_if_match_failed(style_options.drop_selector);
}

void wh_format_markdown(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                        uint32_t output_kib, uint32_t column_count, uint32_t has_header) {
    begin_page_with_argument(size, argument_size, memory_kib, output_kib);
    Span slots = {document.source, document.source + size};
    if (column_count)
        write_pipe_rows(slots, column_count, has_header);
    else
        write_escaped_text(consume_string(&slots), &heading_context, false);
    reply_with_markdown();
}
