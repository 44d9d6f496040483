#include "markdown/markdown.h"

#include "markdown/flow.h"
#include "markdown/pipe_table.h"
#include "table/aria.h"
#include "table/layout.h"
#include "text/cell_text.h"
#include "text/table_style.h"

static CALL_STATE Flow flow;

static void write_subtree(NodeId root) {
    begin_flow(&flow, root, get_root_context(root));
    if (!has_rendered_children(root)) {
        flow.next = 0;
        if (!is_html_element(root, TAG_IMG))
            write_visible_text(root);
    }
    for (NodeId table; (table = advance_flow(&flow));) {
        TextWriter outer_writer = text_writer;
        bool is_written = write_pipe_table(table);
        text_writer = outer_writer;
        if (is_written)
            skip_table(&flow);
    }
}

void write_markdown(NodeId node) {
    if (!is_table_element(node) || is_layout_table(node) || !write_pipe_table(node)) {
        if (is_html_element(node, TAG_TABLE))
            begin_table_style(node);
        write_subtree(node);
        if (!markdown.count && reveal_hidden_page(node))
            write_subtree(node);
    }
    if (markdown.count)
        buffer_push(&markdown, '\n');
    charge_markdown();
}
