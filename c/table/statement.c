#include "table/statement.h"

#include "base/ascii.h"
#include "table/source_columns.h"
#include "value/amount.h"
#include "value/quantity.h"

enum { MAX_PERIOD_DISTANCE = 10 }; // in years
enum { INSPECTED_ROW_COUNT = 100, MAX_SUMMED_COLUMNS = 24 };
enum { SHOWS_CURRENCY = 1, SHOWS_PARENTHESES = 2 };

static bool is_numeric(ContentClass class) {
    return class == CONTENT_AMOUNT || class == CONTENT_INTEGER || class == CONTENT_YEAR;
}

// Returns the SHOWS_* flags of an amount.
static uint32_t get_notation_flags(Span text) {
    const uint8_t *digits = text.start;
    while (digits < text.end && !is_digit(*digits))
        digits++;
    uint32_t flags = 0;
    for (const uint8_t *p = text.start; p < digits; p++)
        if (*p == '(')
            flags |= SHOWS_PARENTHESES;
        else if (*p == '$' || (*p == 0xC2 && p[1] != 0xB1) || (*p == 0xE2 && p[1] == 0x82))
            flags |= SHOWS_CURRENCY;
    return flags;
}

// Whether a number in `column` is the sum of those above it, given that parentheses are a minus.
static COLD bool has_total_of_negatives(uint32_t column, uint32_t first_row, uint32_t end_row) {
    double sum = 0, value;
    uint32_t term_count = 0;
    bool has_parentheses = false;
    for (uint32_t row = first_row; row < min_u32(end_row, first_row + INSPECTED_ROW_COUNT); row++) {
        Span text = find_cell_text(row, column);
        Quantity quantity;
        if (span_is_empty(text) ||
            !split_quantity(text, &point_notation, SYNTAX_AMOUNTS, &quantity) ||
            !evaluate_quantity(&quantity, &point_notation, SYNTAX_AMOUNTS, &value))
            continue;
        // Small numbers add up by chance.
        if (term_count < 2 || __builtin_fabs(value - sum) > 1e-6 || __builtin_fabs(sum) < 20) {
            sum += value;
            term_count++;
            has_parentheses |= *text.start == '(';
        } else if (has_parentheses) {
            return true;
        }
    }
    return false;
}

// If false, `row` has no currency sign, percent sign or parenthesis.
static HOT bool may_have_amount_signs(uint32_t row) {
    for (Span slots = get_row_slots(row); slots.start < slots.end; slots.start += 16) {
        Block block = load_block(slots.start);
        if (has_set_lane(((block | 1) == '%') | ((block | 1) == ')') | (block == 0xC2) |
                         ((block | 2) == 0xE2) | (block == 0xEF)))
            return true;
    }
    return false;
}

bool has_statement_evidence(uint32_t first_row, uint32_t end_row) {
    static CALL_STATE Words notation_flags;
    notation_flags.count = 0;
    for (uint32_t row = first_row; row < end_row; row++) {
        if (!may_have_amount_signs(row))
            continue;
        TextCell previous = {0};
        FOR_EACH_TEXT_CELL(cell, row) {
            bool is_adjacent =
                previous.column_count && previous.column + previous.column_count == cell.column;
            Span left = previous.text;
            previous = cell;
            if (is_alpha(*cell.text.start))
                continue;
            if (is_adjacent && !is_alphanumeric(*left.start) && is_amount_prefix(left) &&
                is_numeric(classify_text(cell.text)))
                return true;
            if (is_digit(*cell.text.start))
                continue;
            if (is_adjacent && is_amount_suffix(cell.text) && is_numeric(classify_text(left)))
                return true;
            if (classify_text(cell.text) != CONTENT_AMOUNT)
                continue;
            if (*cell.text.start == '(' &&
                span_equals((Span){cell.text.end - 2, cell.text.end}, SPAN(")%")))
                return true;
            words_extend_to(&notation_flags, cell.column);
            if ((notation_flags.items[cell.column] |= get_notation_flags(cell.text)) ==
                (SHOWS_CURRENCY | SHOWS_PARENTHESES))
                return true;
        }
    }
    for (uint32_t column = 0; column < min_u32(notation_flags.count, MAX_SUMMED_COLUMNS); column++)
        if (notation_flags.items[column] & SHOWS_PARENTHESES &&
            has_total_of_negatives(column, first_row, end_row))
            return true;
    return false;
}

// Counts of rows, by where they have numbers in parentheses.
typedef struct {
    uint32_t below_count;  // without a label or another number
    uint32_t beside_count; // after a number without parentheses
    uint32_t other_count;
} ParenthesisCounts;

bool has_parenthesized_statistics(uint32_t first_row, uint32_t end_row) {
    enum { SHOWS_PLAIN_NUMBER = 4 };
    static CALL_STATE Words column_flags;
    column_flags.count = 0;
    ParenthesisCounts counts = {0};
    bool may_be_beside = true; // no currency sign, and no column with both kinds of number
    for (uint32_t row = first_row; row < min_u32(end_row, first_row + INSPECTED_ROW_COUNT); row++) {
        bool has_label = false, has_plain = false, has_parentheses = false, is_beside = true;
        uint32_t prefix_flags = 0;
        FOR_EACH_TEXT_CELL(cell, row) {
            ContentClass class = classify_text(cell.text);
            bool is_number = is_numeric(class);
            uint32_t flags =
                is_number || class == CONTENT_AFFIX ? get_notation_flags(cell.text) : 0;
            may_be_beside &= !(flags & SHOWS_CURRENCY);
            has_label |= class == CONTENT_TEXT;
            if (is_number) {
                bool is_parenthesized = (flags | prefix_flags) & SHOWS_PARENTHESES;
                words_extend_to(&column_flags, cell.column);
                may_be_beside &= (column_flags.items[cell.column] |=
                                  is_parenthesized ? SHOWS_PARENTHESES : SHOWS_PLAIN_NUMBER) !=
                                 (SHOWS_PARENTHESES | SHOWS_PLAIN_NUMBER);
                is_beside &= has_plain || !is_parenthesized;
                *(is_parenthesized ? &has_parentheses : &has_plain) = true;
            }
            prefix_flags = class == CONTENT_AFFIX && is_amount_prefix(cell.text) ? flags : 0;
        }
        if (has_parentheses)
            ++*(!has_label && !has_plain ? &counts.below_count
                : is_beside              ? &counts.beside_count
                                         : &counts.other_count);
        if (counts.other_count || (counts.beside_count && !may_be_beside))
            return false;
    }
    return counts.beside_count ? counts.beside_count >= 3 : counts.below_count >= 2;
}

// Returns the year that is the last word of `text`, or 0.
static uint32_t parse_final_year(Span text) {
    if (get_span_length(text) < 4 || (get_span_length(text) > 4 && !is_space(text.end[-5])))
        return 0;
    uint32_t year = 0;
    for (const uint8_t *p = text.end - 4; p < text.end; p++) {
        if (!is_digit(*p))
            return 0;
        year = year * 10 + *p - '0';
    }
    return classify_text((Span){text.end - 4, text.end}) == CONTENT_YEAR ? year : 0;
}

uint32_t find_header_year(const Structure *structure) {
    uint32_t year = 0;
    for (uint32_t i = 0; i < structure->header_row_count; i++)
        for (Span slots = get_header_slots(structure, i); !year && !span_is_empty(slots);)
            year = parse_final_year(consume_slot(&slots));
    return year;
}

bool is_period_row(const Structure *structure, uint32_t row) {
    bool has_year = false;
    FOR_EACH_TEXT_CELL(cell, row) {
        if (!cell.column) {
            if (*cell.text.start != '(' || cell.text.end[-1] != ')') // a unit line
                return false;
            continue;
        }
        ContentClass class = classify_text(cell.text);
        uint32_t distance =
            parse_final_year(cell.text) + MAX_PERIOD_DISTANCE - structure->header_year;
        bool is_period = class != CONTENT_AMOUNT && distance <= 2 * MAX_PERIOD_DISTANCE;
        if (!is_period && class != CONTENT_TEXT)
            return false;
        has_year |= is_period;
    }
    return has_year;
}

// Flags that classify a column's data slots.
enum { HAS_VALUE = 1, HAS_PREFIX = 2, HAS_SPANNING_CELL = 4, HAS_CONFLICT = 8 };

typedef struct {
    Span remaining_slots;
    Span slot; // in the current column
    Span name; // in a header row: the text of the current group
    bool is_after_gap;
    bool has_value; // in a data row: whether the current group has a value
} RowState;

typedef VECTOR(RowState) RowStates;

static CALL_STATE RowStates header_rows, data_rows;

static void read_data_slot(const Structure *structure, RowState *row) {
    row->slot = consume_slot(&row->remaining_slots);
    if (is_omitted_mark(structure, row->slot)) {
        row->slot.end = row->slot.start;
    } else if (is_colspan_mark(row->slot) && row->is_after_gap) {
        row->slot.end = row->slot.start; // it continues an omitted mark
    }
    row->is_after_gap = span_is_empty(row->slot);
}

static uint32_t classify_slot(const RowState *row) {
    if (span_is_empty(row->slot))
        return 0;
    if (is_colspan_mark(row->slot))
        return HAS_SPANNING_CELL;
    if (is_amount_prefix(row->slot))
        return HAS_PREFIX;
    return is_amount_suffix(row->slot) ? 0 : row->has_value ? HAS_VALUE | HAS_CONFLICT : HAS_VALUE;
}

// Flags that compare the current column's header with the current group's.
enum { HEADER_ADDS_TEXT = 1, HEADER_LACKS_TEXT = 2, HEADER_SHARES_TEXT = 4 };

static uint32_t compare_headers(void) {
    uint32_t result = 0;
    for (uint32_t i = 0; i < header_rows.count; i++) {
        RowState *row = &header_rows.items[i];
        row->slot = consume_expanded_slot(&row->remaining_slots, row->slot);
        if (span_equals(row->slot, row->name))
            result |= span_is_empty(row->slot) ? 0 : HEADER_SHARES_TEXT;
        else
            result |= (span_is_empty(row->slot) ? 0 : HEADER_ADDS_TEXT) |
                      (span_is_empty(row->name) ? 0 : HEADER_LACKS_TEXT);
    }
    return result;
}

static bool should_join_group(uint32_t group_content, uint32_t content, uint32_t comparison) {
    if (content & HAS_CONFLICT || (comparison & HEADER_ADDS_TEXT && comparison & HEADER_LACKS_TEXT))
        return false;
    if (!(group_content & HAS_VALUE))
        return !(content & HAS_VALUE && comparison & HEADER_LACKS_TEXT);
    if (content & HAS_PREFIX)
        return false;
    if (!(content & HAS_VALUE))
        return !(comparison & HEADER_ADDS_TEXT);
    // Debit and credit columns never conflict either, so merging requires positive evidence.
    return content & HAS_SPANNING_CELL || comparison == HEADER_SHARES_TEXT;
}

void find_column_groups(Structure *structure, uint32_t end_row) {
    header_rows.count = data_rows.count = 0;
    for (uint32_t i = 0; i < structure->header_row_count; i++)
        *PUSH(header_rows) = (RowState){.remaining_slots = get_header_slots(structure, i)};
    for (uint32_t row = structure->first_data_row; row < end_row; row++)
        if (classify_row(structure, row) == ROW_KIND_RECORD)
            *PUSH(data_rows) = (RowState){.remaining_slots = create_cell_cursor(row).slots};
    charge_output((uint64_t)(header_rows.count + data_rows.count) * structure->width *
                  COST_OF_ITEM);
    for (uint32_t column = 0, group_content = 0; column < structure->width; column++) {
        uint32_t content = 0;
        for (uint32_t i = 0; i < data_rows.count; i++) {
            read_data_slot(structure, &data_rows.items[i]);
            content |= classify_slot(&data_rows.items[i]);
        }
        uint32_t comparison = compare_headers();
        bool joins = column && should_join_group(group_content, content, comparison);
        group_content = joins ? group_content | content : content;
        if (joins)
            structure->column_flags.items[column] |=
                SOURCE_JOINS_PREVIOUS | (comparison & HEADER_ADDS_TEXT ? SOURCE_NAMES_GROUP : 0);
        for (uint32_t i = 0; i < header_rows.count && (!joins || comparison & HEADER_ADDS_TEXT);
             i++)
            header_rows.items[i].name = header_rows.items[i].slot;
        for (uint32_t i = 0; i < data_rows.count; i++) {
            RowState *row = &data_rows.items[i];
            row->has_value = (row->has_value && joins) || classify_slot(row) & HAS_VALUE;
        }
    }
}

void mark_group_conflicts(Structure *structure, uint32_t row) {
    RowState state = {.remaining_slots = create_cell_cursor(row).slots};
    uint32_t *flags = structure->column_flags.items;
    for (uint32_t column = 0; column < structure->width && !span_is_empty(state.remaining_slots);
         column++) {
        state.has_value &= (flags[column] & SOURCE_JOINS_PREVIOUS) != 0;
        read_data_slot(structure, &state);
        uint32_t content = classify_slot(&state);
        flags[column] |= content & HAS_CONFLICT ? SOURCE_CONFLICTS : 0;
        state.has_value |= content & HAS_VALUE;
    }
}
