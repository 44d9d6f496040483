#include "table/header_rows.h"

#include "dom/element.h"
#include "table/statement.h"
#include "table/value_forms.h"

enum {
    MAX_UNMARKED_HEADER_ROWS = 12,
    MAX_TH_ROWS_WITHOUT_SPANS = 3,
    KEY_VALUE_ROW_COUNT = 6, // that are inspected for labels in td cells
    STATEMENT_ROW_COUNT = 40,
};

CALL_STATE HeaderSample header_sample;

static bool is_statement(uint32_t row) {
    return header_sample.is_known_statement ||
           has_statement_evidence(row, min_u32(header_sample.end_row, row + STATEMENT_ROW_COUNT));
}

// Tables without a header

static bool has_th_label(uint32_t row) {
    uint32_t flags = get_sample_row_flags(row);
    return (flags & (ROW_IN_HEAD | ROW_HAS_TH | ROW_HAS_TD)) == (ROW_HAS_TH | ROW_HAS_TD) &&
           (!(flags & ROW_HAS_LATER_TH) || (flags & ROW_STARTS_WITH_TH && flags & ROW_HAS_TD_TEXT));
}

static bool has_bold_label(uint32_t row) {
    return get_text_extent(row) == 2 && find_bold_cells(row) == BOLD_FIRST_CELL;
}

// Whether `first` and most of the `row_count` rows from it pass `has_label`.
static bool has_labels(uint32_t first, uint32_t row_count, bool (*has_label)(uint32_t)) {
    uint32_t tested_count = 0, label_count = 0;
    for (uint32_t row = first; row < header_sample.end_row && tested_count < row_count;
         row = skip_blanks_and_titles(row + 1), tested_count++)
        if (!(label_count += has_label(row)))
            return false;
    return 4 * label_count > 3 * tested_count;
}

static bool is_key_value_table(uint32_t first) {
    if (has_labels(first, header_sample.end_row, has_th_label)) {
        if (header_sample.width < 3 || !header_sample.uses_td_rows ||
            get_sample_row_flags(first) & ROW_HAS_LATER_TH)
            return true;
        HeaderEvidence evidence = collect_header_evidence(first, NO_ROW, header_sample.end_row);
        return evidence.value_count || evidence.label_count + evidence.year_count < 2;
    }
    return !is_marked_header_row(first) && header_sample.width > 1 &&
           (has_labels(first, KEY_VALUE_ROW_COUNT, has_colon_label) ||
            (header_sample.width == 2 && has_labels(first, KEY_VALUE_ROW_COUNT, has_bold_label)));
}

// Whether `row`, which markup does not distinguish from the rows below it, is like those rows.
static bool is_first_row_data(uint32_t row) {
    RowContent content = describe_row(row);
    uint32_t missing_count = content.class_counts[CONTENT_MISSING];
    if (missing_count && !content.first_cell.column &&
        content.text_count - missing_count - content.class_counts[CONTENT_AFFIX] == 1 &&
        classify_text(content.first_cell.text) != CONTENT_MISSING) // a label, and only dashes
        return collect_header_evidence(row, NO_ROW, header_sample.end_row).next_data_row != NO_ROW;
    if (content.text_count == 2 && has_colon_label(row)) {
        HeaderEvidence evidence = collect_header_evidence(row, NO_ROW, header_sample.end_row);
        return !evidence.label_count && !evidence.year_count;
    }
    if (!content.first_cell.column && has_forms_of_next_rows(row, header_sample.end_row)) {
        HeaderEvidence evidence = collect_header_evidence(row, NO_ROW, header_sample.end_row);
        if (!evidence.label_count && !evidence.year_count && !is_bolder_than_data(row, NO_ROW))
            return true;
    }
    if (content.class_counts[CONTENT_TEXT] == content.text_count) {
        // One label above rows that have a label and a number is a section title.
        if (content.text_count != 1 || content.first_cell.column || header_sample.width < 2)
            return false;
        HeaderEvidence evidence = collect_header_evidence(row, NO_ROW, header_sample.end_row);
        return evidence.body_has_labels && evidence.next_data_row != NO_ROW &&
               !evidence.label_count;
    }
    uint32_t next_row = skip_blanks_and_titles(row + 1);
    if (next_row == header_sample.end_row)
        return has_values(&content);
    if (content.is_year_series && !content.number_count && !describe_row(next_row).is_year_series)
        return false;
    HeaderEvidence evidence = collect_header_evidence(row, NO_ROW, header_sample.end_row);
    uint32_t name_count = evidence.label_count + evidence.year_count;
    bool has_blank_corner = evidence.body_has_labels && !evidence.has_label;
    if (!evidence.value_count || name_count > evidence.value_count ||
        (content.is_sequence && (name_count || has_blank_corner)))
        return false;
    if (has_blank_corner && !evidence.amount_count)
        return false;
    return !((name_count || has_blank_corner || !evidence.amount_count) &&
             is_bolder_than_data(row, evidence.next_data_row));
}

// Headers that thead or th marks

// pandas writes the levels of its column labels in thead, whatever they contain.
static bool is_pandas_table(uint32_t row) {
    NodeId table = get_node(get_node(grid.rows.items[row].element)->parent)->parent;
    Span classes;
    return get_node_kind(table) == KIND_ELEMENT && get_attribute(table, SPAN("class"), &classes) &&
           starts_with_ignore_case(classes, SPAN("dataframe"));
}

// Whether `row`, below the header row `previous_row`, is data although it is marked like it.
static bool is_marked_row_data(uint32_t row, uint32_t previous_row, bool has_body) {
    RowContent content = describe_row(row);
    if (!has_values(&content))
        return false;
    bool is_in_head = get_sample_row_flags(row) & ROW_IN_HEAD, is_th = is_th_row(row);
    HeaderEvidence evidence = collect_header_evidence(row, previous_row, header_sample.end_row);
    if (is_in_head && has_body && (!evidence.has_label || (is_th && is_pandas_table(row))))
        return false;
    return evidence.subdividing_number_count < content.number_count ||
           (!is_th && evidence.has_label);
}

// A row header followed by empty td cells, such as a month without values, is a data row.
static bool is_label_row(uint32_t row) {
    uint32_t required_flags = ROW_STARTS_WITH_TH | ROW_HAS_TD;
    return (get_sample_row_flags(row) & (required_flags | ROW_HAS_LATER_TH)) == required_flags;
}

// Returns the end of the run of rows that are marked like `first`, including blank and full-width
// rows.
static uint32_t find_marked_run_end(uint32_t first) {
    bool is_in_head = get_sample_row_flags(first) & ROW_IN_HEAD;
    uint32_t row = first + 1;
    while (row < header_sample.end_row &&
           (is_in_head ? get_sample_row_flags(row) & ROW_IN_HEAD
                       : !(get_sample_row_flags(row) & ROW_HAS_TD_TEXT) && !is_label_row(row)))
        row++;
    return row;
}

static bool has_spans(uint32_t row) {
    return get_sample_row_flags(row) & ROW_HAS_COLSPAN || grid.rows.items[row].rowspan > 1;
}

// Adds the marked header rows from `first`. Returns false if the markup does not distinguish them
// from the data, in which case it adds none.
static bool add_marked_rows(Header *header, uint32_t first) {
    bool is_in_head = get_sample_row_flags(first) & ROW_IN_HEAD;
    uint32_t end = find_marked_run_end(first);
    bool has_body = end < header_sample.end_row;
    if (!has_body && !(is_in_head && is_th_row(first)))
        return false;
    if (!is_in_head && end - first > MAX_TH_ROWS_WITHOUT_SPANS && !has_spans(first) &&
        !has_spans(first + 1) && !is_blank_or_title(first + 1))
        end = first + 1;
    words_push(&header->rows, first);
    for (uint32_t row = first + 1; row < end && !is_full_width_row(row, header_sample.title_width);
         row++) {
        if (!is_in_head && !(get_sample_row_flags(row) & ROW_HAS_TH))
            continue;
        if ((!has_body && get_sample_row_flags(row) & ROW_HAS_TD_TEXT) ||
            is_marked_row_data(row, LAST(header->rows), has_body))
            break;
        words_push(&header->rows, row);
    }
    return true;
}

// Further header rows that no markup marks

static bool has_repeated_text(uint32_t row) {
    Span previous = {0};
    FOR_EACH_TEXT_CELL(cell, row) {
        if (span_equals(cell.text, previous))
            return true;
        previous = cell.text;
    }
    return false;
}

// `is_marked` is whether thead or th marks the header so far, which is evidence that it has ended.
static bool continues_header(uint32_t row, const RowContent *content, uint32_t previous_row,
                             bool is_marked) {
    uint32_t text_count = content->class_counts[CONTENT_TEXT];
    if (has_values(content) ||
        (!has_spans(previous_row) && !content->is_unit_line && !content->first_cell.column &&
         is_marked && !content->class_counts[CONTENT_YEAR]))
        return false;
    HeaderEvidence evidence = collect_header_evidence(row, previous_row, header_sample.end_row);
    bool has_blank_corner = !evidence.has_label && evidence.body_has_labels;
    if (content->is_sequence)
        return has_blank_corner &&
               (evidence.subdividing_count || content->class_counts[CONTENT_AMOUNT]);
    if (evidence.value_count)
        return false;
    uint32_t name_count = evidence.label_count + evidence.year_count;
    bool is_corner_open = create_cell_cursor(previous_row).slots.start[0] == 0;
    if (!name_count) // above columns of text, only spans are evidence
        return !is_marked && evidence.subdividing_count > 1 && text_count == content->text_count &&
               ((!evidence.has_label && is_corner_open) || is_bolder_than_data(row, NO_ROW));
    if (content->is_unit_line || evidence.subdividing_label_count > evidence.has_label)
        return true;
    if (is_marked)
        return has_blank_corner && evidence.year_count > 1;
    // A record may also lack its label, and have a word among its numbers.
    bool has_only_names = name_count > 1 && name_count == content->text_count;
    if ((has_blank_corner &&
         (is_corner_open || has_only_names || evidence.year_count || is_statement(row))) ||
        is_bolder_than_data(row, evidence.next_data_row))
        return true;
    if (content->class_counts[CONTENT_QUANTITY]) // such as 14 years, above percentages
        return false;
    if (name_count > 1 && has_repeated_text(previous_row))
        return true;
    return (is_corner_open && describe_row(previous_row).is_sequence) ||
           ((is_corner_open || evidence.year_count) && is_statement(row));
}

static void add_unmarked_rows(Header *header, bool is_marked) {
    uint32_t previous_row = LAST(header->rows);
    uint32_t end = min_u32(header_sample.end_row, previous_row + 2 * MAX_UNMARKED_HEADER_ROWS);
    for (uint32_t row = previous_row + 1; row < end; row++) {
        RowContent content = describe_row(row);
        // A row with only a label is in the header if a header row follows it.
        bool has_only_label = content.text_count == 1 && !content.first_cell.column &&
                              content.class_counts[CONTENT_TEXT] && header_sample.width > 1;
        if (!content.text_count || (has_only_label && !is_marked))
            continue;
        bool is_after_label = false;
        for (uint32_t between = previous_row + 1; between < row; between++)
            is_after_label |= !has_no_text(between);
        if (has_only_label || !continues_header(row, &content, previous_row, is_marked) ||
            (is_after_label && !content.class_counts[CONTENT_YEAR] &&
             !(content.first_cell.column && is_statement(row))))
            return;
        for (previous_row++; previous_row < row; previous_row++)
            if (!has_no_text(previous_row))
                words_push(&header->rows, previous_row);
        words_push(&header->rows, row);
    }
}

static void add_header_rows(Header *header, uint32_t first) {
    if (skip_blanks_and_titles(first) == header_sample.end_row &&
        !(first < header_sample.end_row && is_marked_header_row(first)))
        return;
    if (is_key_value_table(first))
        return;
    bool is_marked = get_sample_row_flags(first) & ROW_IN_HEAD || is_th_row(first);
    if (is_marked && add_marked_rows(header, first)) {
        if (header_sample.uses_td_rows)
            add_unmarked_rows(header, true);
        return;
    }
    bool is_only_row = first + 1 == header_sample.end_row;
    if (!(is_marked || header_sample.uses_td_rows) ||
        (!(is_marked && is_only_row) && is_first_row_data(first)))
        return;
    const Row *row = &grid.rows.items[first];
    uint32_t end = first + (row->flags & ROW_HAS_COLSPAN ? row->rowspan : 1);
    words_push(&header->rows, first);
    for (uint32_t i = first + 1; i < min_u32(end, header_sample.end_row); i++) {
        if (is_marked_row_data(i, i - 1, false))
            return;
        words_push(&header->rows, i);
    }
    add_unmarked_rows(header, false);
}

void detect_header_rows(Header *header, const HeaderSample *sample) {
    header_sample = *sample;
    uint32_t first = header_sample.first_row;
    if (header_sample.width > 1)
        first = skip_preamble(skip_blanks_and_titles(first));
    add_header_rows(header, first);
    header->first_data_row = header->rows.count ? LAST(header->rows) + 1 : first;
}
