#include "table/row_content.h"

#include "base/ascii.h"
#include "style/style.h"
#include "value/amount.h"
#include "value/markers.h"

enum { MIN_YEAR = 1800, MAX_YEAR = 2199, MAX_BOLD_SEARCH_STEPS = 400, MAX_SYMBOL_SIZE = 8 };

CALL_STATE uint32_t skipped_column_count;

// Searching a list is slow, so the first byte and the length select a short one.
static HOT bool is_placeholder(Span text) {
    uint32_t length = get_span_length(text);
    if (is_alpha(*text.start))
        return length <= 4 && is_listed_word(text, "na|n/a|nm|nan|n.a.|none|null|nil|");
    if (*text.start >= 0x80)
        return span_equals(text, SPAN("—")) || span_equals(text, SPAN("–")) ||
               span_equals(text, SPAN("−"));
    return (*text.start == '-' || *text.start == '?' || *text.start == '.') &&
           text.end[-1] == *text.start && is_listed_word(text, "-|--|?|..|...|");
}

// Returns the size of the sign, currency sign, parenthesis or space at `p`, or 0.
static uint32_t get_symbol_size(const uint8_t *p) {
    if (*p == 0xC2) // ¢ to ¥, and ±
        return (uint32_t)p[1] - 0xA2 < 4 || p[1] == 0xB1 ? 2 : 0;
    if (*p == 0xE2) // the block of currency signs, spaces, dashes, daggers and the minus sign
        return p[1] == 0x82 || p[1] == 0x80 || (p[1] == 0x88 && p[2] == 0x92) ? 3 : 0;
    return *p == '$' || *p == ' ' || *p == '\n' || *p == '%' ||
           (uint32_t)*p - '(' < 6; // ( ) * + , -
}

static const uint8_t *skip_symbols(const uint8_t *p, const uint8_t *end) {
    for (uint32_t size; p < end && (size = get_symbol_size(p));)
        p += size;
    return p;
}

static uint32_t parse_digits(const uint8_t *p, const uint8_t *end) {
    uint32_t value = 0;
    for (; p < end && is_digit(*p) && value < 100000; p++)
        value = value * 10 + *p - '0';
    return value;
}

// `rest` follows the four digits. A year may have a footnote mark or a qualifier: 2031 (1), 2031E.
static bool is_year_suffix(Span rest) {
    rest = trim_spaces(rest);
    return span_is_empty(rest) || *rest.start == '(' || *rest.start == '^' || *rest.start == '[' ||
           *rest.start == '*' || (get_span_length(rest) == 1 && is_alpha(*rest.start));
}

ContentClass classify_possible_value(Span text) {
    if (get_span_length(text) <= MAX_SYMBOL_SIZE && !is_digit(*text.start)) {
        if (is_placeholder(text))
            return CONTENT_MISSING;
        if (*text.start == '^' || (!is_alpha(*text.start) && !is_digit(text.end[-1]) &&
                                   (is_amount_prefix(text) || is_amount_suffix(text))))
            return CONTENT_AFFIX;
    }
    const uint8_t *digits = skip_symbols(text.start, text.end);
    if (digits >= text.end)
        return CONTENT_MISSING;
    const uint8_t *p = digits += *digits == '.';
    while (is_digit(*p))
        p++;
    if (p == digits)
        return CONTENT_TEXT;
    if (digits == text.start && p - digits == 4 && is_year_suffix((Span){p, text.end}) &&
        parse_digits(digits, p) - MIN_YEAR <= MAX_YEAR - MIN_YEAR)
        return CONTENT_YEAR;
    if (digits == text.start && p == text.end)
        return CONTENT_INTEGER;
    if ((*p == '-' || *p == '/' || *p == ':') && is_digit(p[1]))
        return CONTENT_DATE;
    if (*p == '.' && is_digit(p[1]) && (p[2] == '.' || (is_digit(p[2]) && p[3] == '.')))
        return CONTENT_DATE;
    while (is_digit(*p) || ((*p == ',' || *p == '.' || *p == '\'' || *p == ' ') && is_digit(p[1])))
        p++;
    p = skip_symbols(p, text.end);
    return p >= text.end || *p == '^' || *p == '[' ? CONTENT_AMOUNT : CONTENT_QUANTITY;
}

// Returns n for the text n or (n), or UINT32_MAX.
static uint32_t parse_column_number(Span text) {
    if (*text.start == '(' && text.end[-1] == ')')
        text = (Span){text.start + 1, text.end - 1};
    for (const uint8_t *p = text.start; p < text.end; p++)
        if (!is_digit(*p))
            return UINT32_MAX;
    return parse_digits(text.start, text.end);
}

static bool is_bracketed(Span text) {
    return (*text.start == '(' && text.end[-1] == ')') ||
           (*text.start == '[' && text.end[-1] == ']');
}

RowContent describe_row(uint32_t row) {
    RowContent content = {.is_sequence = true, .is_unit_line = true};
    uint32_t next_number = 0, last_year = 0, year_interval = 0;
    FOR_EACH_TEXT_CELL(cell, row) {
        ContentClass class = classify_text(cell.text);
        if (!content.text_count++)
            content.first_cell = cell;
        content.class_counts[class]++;
        content.has_span |= cell.column_count > 1;
        content.is_unit_line &= class != CONTENT_AMOUNT && is_bracketed(cell.text);
        if (class == CONTENT_YEAR) {
            uint32_t year = parse_digits(cell.text.start, cell.text.end);
            uint32_t year_count = content.class_counts[CONTENT_YEAR];
            content.is_year_series = (year_count == 3 || content.is_year_series) &&
                                     year != last_year && year - last_year == year_interval;
            year_interval = year - last_year;
            last_year = year;
        }
        if (class != CONTENT_INTEGER && class != CONTENT_AMOUNT)
            continue;
        if (content.is_sequence) { // the numbers may restart for each group of columns
            uint32_t number = parse_column_number(cell.text);
            content.is_sequence = content.number_count
                                      ? number == next_number || (number == 1 && next_number > 2)
                                      : number <= 2;
            next_number = number + 1;
        }
        content.number_count++;
    }
    content.is_sequence &= content.number_count >= (content.first_cell.column ? 2 : 3);
    content.is_unit_line &= content.text_count > 0;
    return content;
}

Span find_cell_text(uint32_t row, uint32_t column) {
    FOR_EACH_TEXT_CELL(cell, row) {
        if (cell.column >= column)
            return cell.column == column ? cell.text : (Span){0};
    }
    return (Span){0};
}

uint32_t get_text_extent(uint32_t row) {
    Span slots = get_row_slots(row);
    uint32_t extent = grid.rows.items[row].width;
    // The last byte of each slot is NUL, so the byte before it shows whether the slot has text.
    for (const uint8_t *end = slots.end; extent; extent--) {
        if (end - slots.start < 2 || !end[-2])
            end--;
        else if (end[-2] == COLSPAN_MARK)
            end -= 2;
        else
            break;
    }
    return extent - min_u32(extent, skipped_column_count);
}

bool is_full_width_row(uint32_t row, uint32_t width) {
    if (width < 2 || !(grid.rows.items[row].flags & ROW_HAS_COLSPAN))
        return false;
    CellCursor cursor = create_cell_cursor(row);
    TextCell cell;
    return read_text_cell(&cursor, &cell) && !cell.column && cell.column_count >= width &&
           !read_text_cell(&cursor, &cell);
}

static bool has_visible_character(NodeId text) {
    Span data = trim_spaces(get_node_data(text));
    return !span_is_empty(data) && *data.start != '&' && *data.start != 0xC2; // not &nbsp;
}

static bool is_text_bold(NodeId text, NodeId row, uint32_t *step_count) {
    for (NodeId id = text; id != row && ++*step_count < MAX_BOLD_SEARCH_STEPS;) {
        id = get_node(id)->parent;
        if (is_html_element(id, TAG_TH) || is_bold(id))
            return true;
    }
    return false;
}

BoldCells find_bold_cells(uint32_t row) {
    NodeId element = grid.rows.items[row].element;
    uint32_t cell_count = 0, bold_count = 0, step_count = 0;
    bool is_first_bold = false;
    FOR_EACH_CHILD (cell, element) {
        bool is_row_number = skipped_column_count && cell == get_first_child(element);
        NodeId id = is_row_number ? 0 : get_first_child(cell);
        while (id && ++step_count < MAX_BOLD_SEARCH_STEPS &&
               !(get_node_kind(id) == KIND_TEXT && has_visible_character(id)))
            id = get_next_in_order(id, cell);
        bool is_cell_bold = id && is_text_bold(id, element, &step_count);
        if (++step_count >= MAX_BOLD_SEARCH_STEPS)
            break;
        is_first_bold |= is_cell_bold && !cell_count;
        cell_count += id != 0;
        bold_count += is_cell_bold;
    }
    if (!bold_count)
        return BOLD_NONE;
    if (bold_count == cell_count)
        return BOLD_ALL_CELLS;
    return is_first_bold && bold_count == 1 ? BOLD_FIRST_CELL : BOLD_SOME_CELLS;
}
