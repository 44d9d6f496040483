// Skips the titles, notes and account details above a header.
#include "table/header_sample.h"

enum { MAX_DETAIL_ROWS = 24, MAX_DETAIL_ROWS_ABOVE_SHORT_BODY = 6 };

static bool contains_colon(Span text) {
    const uint8_t *colon = find_byte(text.start, text.end, ':');
    return colon < text.end && (colon + 1 == text.end || colon[1] == ' ');
}

// Some reports write a label and its value as two th cells.
static bool is_th_detail(uint32_t row) {
    return is_th_row(row) && !(get_sample_row_flags(row) & ROW_IN_HEAD) && has_colon_label(row) &&
           describe_row(row).text_count == 2 && get_text_extent(row) < header_sample.width;
}

// What the rows above a candidate header contain, apart from blank rows and full-width titles.
typedef struct {
    uint32_t row_count;
    uint32_t detail_count;     // rows with several texts
    uint32_t unlabelled_count; // details without a colon
    uint32_t max_text_count;   // of a detail without a colon
    bool has_span;             // in a detail without a colon
    uint32_t margin;           // the leading columns that have no text in any row
} Preamble;

static bool is_header_below_preamble(uint32_t row, const RowContent *content,
                                     const Preamble *preamble) {
    bool is_marked = get_sample_row_flags(row) & ROW_IN_HEAD ||
                     (is_th_row(row) && get_sample_row_flags(row) & ROW_HAS_LATER_TH);
    if (is_marked && !preamble->detail_count)
        return true;
    uint32_t body_row_count = header_sample.end_row - row - 1;
    if (has_values(content) || !body_row_count ||
        (preamble->unlabelled_count && preamble->max_text_count >= content->text_count) ||
        preamble->detail_count > max_u32(body_row_count, MAX_DETAIL_ROWS_ABOVE_SHORT_BODY))
        return false;
    if (is_marked || !header_sample.uses_td_rows)
        return is_marked;
    if (preamble->detail_count &&
        (content->text_count < 3 || content->first_cell.column > preamble->margin))
        return false;
    // One row with a span, or any rows above years, may be group labels.
    if (preamble->unlabelled_count &&
        (preamble->max_text_count > 2 || content->class_counts[CONTENT_YEAR] ||
         (preamble->has_span && preamble->detail_count == 1 && !has_no_text(row - 1))))
        return false;
    if (content->text_count < 2 && content->first_cell.column == preamble->margin)
        return false;
    HeaderEvidence evidence = collect_header_evidence(row, NO_ROW, header_sample.end_row);
    if (evidence.value_count && !content->is_sequence)
        return false;
    return evidence.label_count || evidence.year_count ||
           is_bolder_than_data(row, evidence.next_data_row) ||
           (preamble->row_count == 1 && !preamble->detail_count &&
            (content->text_count > 2 || has_no_text(row - 1)));
}

// A sheet often has an empty first column.
static uint32_t measure_margin(uint32_t first) {
    uint32_t margin = header_sample.width;
    for (uint32_t row = first; row < header_sample.end_row && margin; row++) {
        CellCursor cursor = create_cell_cursor(row);
        TextCell cell;
        if (read_text_cell(&cursor, &cell))
            margin = min_u32(margin, cell.column);
    }
    return margin;
}

uint32_t skip_preamble(uint32_t first) {
    Preamble preamble = {.margin = measure_margin(first)};
    for (uint32_t row = first; row < header_sample.end_row; row = skip_blanks_and_titles(row + 1)) {
        uint32_t flags = get_sample_row_flags(row);
        bool is_marked = flags & ROW_IN_HEAD || (is_th_row(row) && !is_th_detail(row));
        if (row == first && is_marked && flags & ROW_HAS_LATER_TH)
            break;
        RowContent content = describe_row(row);
        if (row > first && !is_th_detail(row) && is_header_below_preamble(row, &content, &preamble))
            return row;
        if (content.first_cell.column > preamble.margin || grid.rows.items[row].rowspan > 1 ||
            (is_marked && (content.text_count > 1 || !(flags & ROW_HAS_ONE_CELL))))
            break;
        preamble.row_count++;
        if (content.text_count == 1)
            continue;
        if (++preamble.detail_count > MAX_DETAIL_ROWS)
            break;
        if (!contains_colon(content.first_cell.text)) {
            if (content.text_count + preamble.margin >= header_sample.width)
                break;
            preamble.unlabelled_count++;
            preamble.max_text_count = max_u32(preamble.max_text_count, content.text_count);
            preamble.has_span |= content.has_span;
        }
    }
    return first;
}
