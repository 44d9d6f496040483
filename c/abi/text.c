#include "abi/text.h"

#include "abi/prefetch.h"
#include "abi/tables.h"
#include "text/cell_text.h"

void wh_visible_text(uint32_t argument_size, uint32_t node, uint32_t flags) {
    Span argument;
    require(!(flags & ~(uint32_t)TABLE_DROPS));
    if (!begin_table_call(argument_size, node, flags, &argument))
        return;
    write_visible_text(node);
    end_table_call(0);
}

void wh_visible_texts_nearby(uint32_t argument_size, uint32_t node) {
    begin_call(argument_size);
    Words nodes = list_prefetch_nodes(validate_node_id(node));
    for (uint32_t i = 0; i < nodes.count; i++) {
        output_word(nodes.items[i]);
        write_visible_text(nodes.items[i]);
        end_output_string();
    }
    end_call();
}
