#include "table/columns.h"

#include "table/cell_links.h"
#include "value/markers.h"
#include "value/units.h"

static CALL_STATE struct {
    ColumnTypes *types;
    uint32_t next_index;
    bool is_before_url_column;
    Span *texts;
} reader;

uint32_t begin_columns(ColumnTypes *types) {
    reader.types = types;
    reader.next_index = 0;
    reader.is_before_url_column = false;
    begin_column_cells();
    uint32_t count = types->columns.count;
    for (uint32_t i = 0; i < types->columns.count; i++)
        count += types->columns.items[i].has_url_column;
    return count;
}

static bool allows_mixed_units(void) {
    return reader.types->is_statement && type_rules.is_clean;
}

static bool has_column_unit(const ColumnEvidence *evidence, const Quantity *quantity) {
    ColumnTypes *types = reader.types;
    Span symbol = quantity->symbol, word = quantity->word;
    if (evidence->flags & HAS_RATIO_WORD && span_is_empty(symbol) && !span_is_empty(word) &&
        classify_unit_word(word, quantity->is_word_attached, false, types->locale) == RATIO_UNIT) {
        symbol = word;
        word.end = word.start;
    }
    return span_equals(word, get_stored_text(types, evidence->word)) &&
           (span_is_empty(symbol) || allows_mixed_units() ||
            span_equals(symbol, get_stored_text(types, evidence->symbol)));
}

static COLD bool convert_quantity(const ColumnEvidence *evidence, const Notation *notation,
                                  uint32_t row, Span text, double *value) {
    Quantity quantity;
    if (!split_quantity(text, notation, evidence->syntax, &quantity))
        return evidence->type == COLUMN_FLOAT && parse_infinity(text, value);
    uint32_t flags = evaluate_quantity(&quantity, notation, evidence->syntax, value);
    return flags && !(flags & IS_AMBIGUOUS && evidence->rejects_ambiguous) &&
           !joins_separate_numbers(row, flags) && has_column_unit(evidence, &quantity) &&
           (evidence->type == COLUMN_FLOAT ||
            (*value == __builtin_trunc(*value) && __builtin_fabs(*value) < 0x1p53));
}

static COLD bool convert_date(const ColumnEvidence *evidence, Span text, int64_t *microseconds) {
    uint32_t flags = parse_date(text, reader.types->locale, evidence->is_month_first, microseconds);
    return flags & (evidence->type == COLUMN_UTC_DATETIME ? HAS_OFFSET : LACKS_OFFSET) &&
           !(flags & HAS_AMBIGUOUS_ORDER && evidence->rejects_ambiguous) &&
           (evidence->type != COLUMN_DATE || *microseconds % MICROSECONDS_PER_DAY == 0);
}

static COLD void convert_cells(const ColumnEvidence *evidence, ColumnCells *cells, Column *column) {
    Notation notation = evidence->uses_decimal_comma ? comma_notation : type_rules.notation;
    bool is_date = evidence->type >= COLUMN_DATE;
    // A number with any of these flags needs the checks of convert_quantity.
    uint32_t checked_flags =
        (evidence->type == COLUMN_INTEGER ? HAS_FRACTION | HAS_AMBIGUOUS_FRACTION : 0) |
        (evidence->rejects_ambiguous ? IS_AMBIGUOUS : 0);
    bool has_plain_numbers = !is_date && !evidence->word.length;
    for (uint32_t row = 0; row < cells->height; row++) {
        Span text = cells->texts[row];
        CellValue *value = &cells->values[row];
        if (text.start) {
            uint32_t flags =
                has_plain_numbers ? parse_cell_number(text, &notation, &value->number) : 0;
            if (LIKELY(flags && !(flags & checked_flags)) ||
                (is_date ? convert_date(evidence, text, &value->microseconds)
                         : convert_quantity(evidence, &notation, row, text, &value->number)))
                continue;
            if (!column->first_unconverted_text.start && !is_missing_cell(evidence, row, text)) {
                column->first_unconverted_text = text;
                bool is_error = !(evidence->is_forced && type_rules.errors_are_missing);
                column->failed_row_number = is_error ? row + 1 : 0;
            }
        }
        *value = MISSING_VALUE;
    }
}

static void mark_missing_values(ColumnCells *cells) {
    cells->missing_count = 0;
    for (uint32_t row = 0; row < cells->height; row++) {
        if (is_missing_value(cells->values[row])) {
            cells->texts[row] = (Span){0};
            cells->missing_count++;
        }
    }
}

static COLD bool is_number_or_date(Span text) {
    Quantity quantity;
    int64_t microseconds;
    return (split_quantity(text, &type_rules.notation, SYNTAX_CLEAN | SYNTAX_AMOUNTS, &quantity) &&
            !(quantity.is_word_attached && text.end[-1] == ']')) ||
           parse_date(text, reader.types->locale, false, &microseconds);
}

static void trim_marks_after_values(ColumnCells *cells) {
    for (uint32_t row = 0; row < cells->height; row++) {
        Span text = cells->texts[row], trimmed = trim_footnote_marks(text);
        if (UNLIKELY(trimmed.end != text.end) && is_number_or_date(text)) {
            cells->texts[row] = trimmed;
            cells->text_size -= (uint32_t)(text.end - trimmed.end);
        }
    }
}

static Column read_url_column(void) {
    Column column = {.type = COLUMN_TEXT, .height = grid.rows.count, .texts = reader.texts};
    read_column_urls(reader.next_index - 1, reader.texts);
    for (uint32_t row = 0; row < column.height; row++) {
        column.missing_count += !column.texts[row].start;
        column.text_size += get_span_length(column.texts[row]);
    }
    return column;
}

static void set_unit(const ColumnEvidence *evidence, Column *column) {
    uint32_t flags = evidence->flags;
    bool is_mixed = (flags & HAS_MIXED_SYMBOLS && allows_mixed_units()) ||
                    (flags & HAS_RATIO_WORD && flags & IS_NUMBER);
    column->symbol = is_mixed ? SPAN("mixed") : get_stored_text(reader.types, evidence->symbol);
    column->word = get_stored_text(reader.types, evidence->word);
}

Column read_next_column(void) {
    if (reader.is_before_url_column) {
        reader.is_before_url_column = false;
        return read_url_column();
    }
    ColumnTypes *types = reader.types;
    ColumnEvidence *evidence = &types->columns.items[reader.next_index++];
    ColumnCells cells = load_next_column(is_empty_text_missing(evidence));
    bool has_values = types->is_deferred && decide_deferred_column(types, evidence, &cells);
    Column column = {evidence->type, !evidence->is_forced, cells.height, .texts = cells.texts,
                     .values = cells.values};
    if (column.type == COLUMN_TEXT) {
        restore_full_width_texts(&cells);
        if (type_rules.is_clean)
            trim_marks_after_values(&cells);
        column.first_unconverted_text =
            get_stored_text(types, evidence->examples[EXAMPLE_UNCONVERTED]);
    } else {
        if (!has_values)
            convert_cells(evidence, &cells, &column);
        if (!has_values || evidence->flags & HAS_MARKER)
            mark_missing_values(&cells);
        set_unit(evidence, &column);
    }
    column.missing_count = cells.missing_count;
    column.text_size = cells.text_size;
    reader.texts = cells.texts;
    reader.is_before_url_column = evidence->has_url_column;
    return column;
}
