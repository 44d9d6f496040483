#include "abi/stream_records.h"

#include "parser/garbage_collector.h"
#include "table/stream_rows.h"

typedef struct {
    uint64_t row_count;
    uint64_t text_size;
} TableSize;

static PAGE_STATE struct {
    ReadPurpose purpose;
    bool has_columns;
    bool has_stale_types; // the structure changed after types were accumulated
    TableSize size, first_read_size;
} records;

static PAGE_STATE struct {
    Structure structure;
    ColumnTypes types;
} plan;

void begin_stream_records(bool has_columns) {
    memset(&records, 0, sizeof records);
    records.has_columns = has_columns;
    plan.structure = (Structure){0};
    begin_table_read();
}

ReadPurpose get_read_purpose(void) {
    return records.purpose;
}

static bool plan_table(NodeId table) {
    StructureOptions options = table_request.structure_options;
    // A table that has lost nodes is too large or too distant to supply the header.
    options.table = is_node_pruned(find_header_table(table)) ? 0 : table;
    return plan_structure(&plan.structure, &options);
}

static void accumulate_types(NodeId table) {
    apply_structure(&plan.structure);
    if (is_first_batch())
        begin_column_types(&plan.types, &plan.structure, table);
    accumulate_column_types(&plan.types, &plan.structure);
}

// Types are accumulated in the same read, on the assumption that the first batch has the final
// columns.
static void accumulate_structure(NodeId table) {
    bool was_statement = plan.structure.is_statement;
    bool has_changed = update_structure(&plan.structure);
    if (!is_first_batch() && (has_changed || plan.structure.is_statement != was_statement))
        records.has_stale_types = true;
    if (records.has_columns && !records.has_stale_types)
        accumulate_types(table);
}

// Returns the offset in output.text at which the reply's text starts.
static uint32_t output_batch(NodeId table, OutputCosts costs) {
    apply_structure(&plan.structure);
    if (!records.has_columns) {
        output_record_names(&plan.structure);
        return grid.start;
    }
    write_record_batch(&plan.types, &plan.structure, table, costs);
    return finish_columns_reply();
}

bool process_batch(NodeId table, OutputCosts costs, uint32_t *text_start) {
    records.size.row_count += grid.rows.count;
    records.size.text_size += output.text.count - grid.start;
    save_batch_state();
    if (records.purpose == READ_STRUCTURE) {
        if (is_first_batch() && !plan_table(table))
            return false;
        accumulate_structure(table);
    } else if (records.purpose == READ_TYPES) {
        accumulate_types(table);
    } else {
        *text_start = output_batch(table, costs);
    }
    consume_batch(table);
    return true;
}

bool has_table_changed(bool is_complete) {
    const TableSize *size = &records.size, *expected = &records.first_read_size;
    if (records.purpose == READ_STRUCTURE)
        return false;
    return is_complete
               ? size->row_count != expected->row_count || size->text_size != expected->text_size
               : size->row_count > expected->row_count || size->text_size > expected->text_size;
}

void begin_next_read(void) {
    records.purpose = records.has_columns && records.has_stale_types ? READ_TYPES : READ_RECORDS;
    if (records.has_columns && records.purpose == READ_RECORDS)
        decide_column_types(&plan.types, &plan.structure);
    records.has_stale_types = false;
    records.first_read_size = records.size;
    records.size = (TableSize){0};
    rewind_structure(&plan.structure);
    begin_table_read();
}

// Searches the plan conservatively for vectors, so that this file need not list its private fields.
// A false positive only retains memory.
bool is_record_state_above(const uint8_t *address) {
    const uint8_t *top = heap_get_top(), *end = (const uint8_t *)(&plan + 1) - sizeof(Buffer);
    for (const uint8_t *p = (const uint8_t *)&plan; p <= end; p += sizeof(void *)) {
        Buffer vector;
        memcpy(&vector, p, sizeof vector);
        if (vector.items >= address && vector.items < top && vector.capacity &&
            vector.count <= vector.capacity && vector.capacity <= (size_t)(top - vector.items))
            return true;
    }
    return is_batch_state_above(address);
}
