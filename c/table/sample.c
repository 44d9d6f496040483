#include "table/sample.h"

Sample begin_sample(NodeId table, uint32_t max_row_count) {
    Sample sample = {output.text.count, output.remaining_budget, grid.is_measure_only};
    grid.is_measure_only = false;
    grid.marks_colspans = true;
    grid.max_row_count = max_row_count;
    read_grid(table);
    return sample;
}

void end_sample(const Sample *sample) {
    output.text.count = sample->text_size;
    output.remaining_budget = sample->remaining_budget;
    grid.is_measure_only = sample->was_measure_only;
    grid.marks_colspans = false;
    grid.max_row_count = 0;
}

Span structure_sample(NodeId table) {
    static CALL_STATE Structure structure;
    static CALL_STATE Buffer names;
    grid.max_row_count = 0; // the header may be read from another table
    structure_grid(&structure, &(StructureOptions){.rule = HEADER_AUTO, .table = table});
    names.count = 0;
    append_record_names(&names, &structure);
    return buffer_slice_from(&names, 0);
}
