#include "dom/table_index.h"

PAGE_STATE TableIndex table_index;

bool append_indexed_tables(Words *tables) {
    if (!is_table_index_valid())
        return false;
    for (uint32_t i = 0; i < min_u32(table_index.count, MAX_INDEXED_TABLE_COUNT); i++)
        words_push(tables, table_index.ids[i]);
    while (tables->count < table_index.count) {
        NodeId id = LAST(*tables);
        while (!is_html_element(++id, TAG_TABLE))
            continue;
        words_push(tables, id);
    }
    return true;
}
