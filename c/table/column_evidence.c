#include "table/column_evidence.h"

#include "base/ascii.h"
#include "value/markers.h"
#include "value/units.h"

// The bytes before and after the numeral of an earlier cell. A cell with the same ones has the same
// unit, so only its numeral has to be parsed.
typedef struct {
    uint64_t prefix, prefix_mask, suffix, suffix_mask;
    uint32_t prefix_size, suffix_size;
} Affixes;

static CALL_STATE Affixes last_affixes;

static HOT void record_affixes(Span text, Span numeral) {
    uint32_t prefix_size = (uint32_t)(numeral.start - text.start);
    uint32_t suffix_size = (uint32_t)(text.end - numeral.end);
    if ((prefix_size | suffix_size) - 1 >= sizeof(uint64_t) - 1)
        return;
    uint64_t prefix_mask = ((uint64_t)1 << 8 * prefix_size) - 1;
    uint64_t suffix_mask = ((uint64_t)1 << 8 * suffix_size) - 1;
    last_affixes = (Affixes){load_u64(text.start) & prefix_mask,
                             prefix_mask,
                             load_u64(numeral.end) & suffix_mask,
                             suffix_mask,
                             prefix_size,
                             suffix_size};
}

// Returns `text` without last_affixes, or unchanged if it does not have them.
static HOT Span remove_affixes(Span text) {
    const Affixes *affixes = &last_affixes;
    if (get_span_length(text) <= affixes->prefix_size + affixes->suffix_size)
        return text;
    Span numeral = {text.start + affixes->prefix_size, text.end - affixes->suffix_size};
    bool is_match = (load_u64(text.start) & affixes->prefix_mask) == affixes->prefix &&
                    (load_u64(numeral.end) & affixes->suffix_mask) == affixes->suffix;
    return is_match ? numeral : text;
}

static COLD StoredText store_text(ColumnTypes *types, Span text) {
    StoredText stored = {types->texts.count, get_span_length(text)};
    buffer_append(&types->texts, text);
    return stored;
}

static void record_example(ColumnTypes *types, ColumnEvidence *column, ExampleKind kind,
                           Span text) {
    if (type_rules.reports_schema && !column->examples[kind].length)
        column->examples[kind] = store_text(types, text);
}

static COLD void record_examples(ColumnTypes *types, ColumnEvidence *column, Span text,
                                 uint32_t flags) {
    record_example(types, column, EXAMPLE_VALUE, text);
    if (flags & HAS_PLUS_SIGN)
        record_example(types, column, EXAMPLE_PLUS_SIGN, text);
    if (flags & (IS_AMBIGUOUS | HAS_INFINITY))
        record_example(types, column, EXAMPLE_AMBIGUOUS, text);
    if (flags & REQUIRES_COMMA)
        record_example(types, column, EXAMPLE_COMMA, text);
}

// Whether `text` only repeats a label or a sentence that spans from the slot to its left.
static bool is_spanning_label(uint32_t row, Span text) {
    enum { MIN_SENTENCE_SIZE = 40 };
    if (!(grid.rows.items[row].flags & ROW_HAS_COLSPAN))
        return false;
    uint32_t size = get_span_length(text),
             offset = (uint32_t)(text.start - get_row_slots(row).start);
    if (offset <= size || (offset > size + 1 && *(text.start - size - 2)) ||
        !span_equals(text, (Span){text.start - size - 1, text.start - 1}))
        return false;
    if (size >= MIN_SENTENCE_SIZE || starts_with_ignore_case(text, SPAN("total ")))
        return true;
    for (const uint8_t *p = text.start; p < text.end; p++)
        if (is_digit(*p))
            return false;
    return true;
}

bool is_missing_cell(const ColumnEvidence *column, uint32_t row, Span text) {
    return (type_rules.empty_is_missing || column->syntax) &&
           (is_missing_quantity(text, column->syntax) ||
            (type_rules.is_clean && is_spanning_label(row, text)));
}

bool parse_infinity(Span text, double *value) {
    if (!type_rules.uses_pandas_rules || !is_listed_word(text, "inf|-inf|"))
        return false;
    *value = *text.start == '-' ? -__builtin_inf() : __builtin_inf();
    return true;
}

// Returns the flags for the word of `quantity`, or 0 if it is not a unit of this column.
static HOT uint32_t add_word(ColumnTypes *types, ColumnEvidence *column, Quantity *quantity,
                             double value) {
    bool is_year = get_span_length(quantity->numeral) == 4 && value >= 1000 && value < 2200;
    uint32_t flags = HAS_WORD | (is_year ? 0 : HAS_NON_YEAR);
    if (span_equals(quantity->word, get_stored_text(types, column->word)))
        return flags | HAS_REPEATED_WORD;
    UnitKind kind = classify_unit_word(quantity->word, quantity->is_word_attached,
                                       quantity->has_currency, types->locale);
    if (kind == RATIO_UNIT && types->is_statement && span_is_empty(quantity->symbol)) {
        quantity->symbol = quantity->word;
        return HAS_RATIO_WORD;
    }
    if (kind == NOT_A_UNIT || column->word.length)
        return 0;
    column->word = store_text(types, quantity->word);
    return flags | (kind == UNKNOWN_UNIT ? HAS_UNKNOWN_WORD : 0);
}

// Whether the positive `value` could be an international dialling code. The masks have a bit for
// the last digit of each assigned code, by its first digit.
static bool may_be_dialling_code(double value) {
    static const uint16_t masks[] = {0x082, 0, 0x081, 0x25F, 0x3FB, 0x1FE, 0x07F, 0, 0x056, 0x13F};
    return value >= 100 || masks[(uint32_t)value / 10] >> (uint32_t)value % 10 & 1;
}

// Returns the flags of the number `text`, or 0 if it is not a number with this column's unit.
static HOT uint32_t add_quantity(ColumnTypes *types, ColumnEvidence *column, uint32_t row,
                                 Span text, double *value) {
    Quantity quantity;
    if (!split_quantity(text, &type_rules.notation, column->syntax, &quantity))
        return parse_infinity(text, value) ? HAS_INFINITY : 0;
    uint32_t flags = evaluate_quantity(&quantity, &type_rules.notation, column->syntax, value);
    if (!flags) {
        if (!(column->syntax & SYNTAX_CLEAN) || type_rules.notation_is_known ||
            !(flags = evaluate_quantity(&quantity, &comma_notation, column->syntax, value)) ||
            (!(flags & HAS_FRACTION) && is_ip_address(quantity.numeral)))
            return 0;
        flags = (flags & ~REQUIRES_NOTATION) | REQUIRES_COMMA;
    }
    if (joins_separate_numbers(row, flags))
        return 0;
    if (quantity.has_plus_sign && !may_be_dialling_code(*value))
        flags |= HAS_POSITIVE_CHANGE;
    if (!span_is_empty(quantity.word)) {
        uint32_t word_flags = add_word(types, column, &quantity, *value);
        if (!word_flags)
            return 0;
        flags = (flags & ~IS_NUMBER) | word_flags;
    }
    if (!span_is_empty(quantity.symbol)) {
        if (!column->symbol.length)
            column->symbol = store_text(types, quantity.symbol);
        else if (!span_equals(quantity.symbol, get_stored_text(types, column->symbol)))
            flags |= HAS_MIXED_SYMBOLS;
    }
    if (!quantity.is_negative && !quantity.has_plus_sign && !(flags & IS_NOT_POSITIVE) &&
        (flags & IS_NUMBER || (flags & HAS_REPEATED_WORD && flags & HAS_NON_YEAR)))
        record_affixes(text, quantity.numeral);
    return flags | (quantity.has_plus_sign ? HAS_PLUS_SIGN : 0) |
           (quantity.has_currency ? HAS_CURRENCY : 0);
}

static bool has_conflict(const ColumnTypes *types, const ColumnEvidence *column) {
    uint32_t flags = column->flags, date_flags = column->date_flags;
    return (flags & REQUIRES_NOTATION && flags & REQUIRES_COMMA) ||
           (flags & HAS_WORD && flags & (IS_NUMBER | HAS_RATIO_WORD)) ||
           (flags & HAS_MIXED_SYMBOLS && !(types->is_statement && type_rules.is_clean)) ||
           (date_flags & REQUIRES_DAY_FIRST && date_flags & REQUIRES_MONTH_FIRST) ||
           (date_flags & HAS_OFFSET && date_flags & LACKS_OFFSET);
}

// Returns false if `text` cannot have the type of the earlier cells.
static COLD bool add_cell(ColumnTypes *types, ColumnEvidence *column, uint32_t row, Span text,
                          CellValue *value) {
    bool is_date = column->date_flags || column->type >= COLUMN_DATE;
    uint32_t flags = is_date ? 0 : add_quantity(types, column, row, text, &value->number);
    uint32_t date_flags = 0;
    if (!flags &&
        (is_date || (type_rules.is_clean && !(column->flags & HAS_NUMBER) && !column->is_forced)))
        date_flags = parse_date(text, types->locale, false, &value->microseconds);
    if (!(flags | date_flags)) {
        if (!is_missing_cell(column, row, text))
            return false;
        if (!(column->flags & HAS_MARKER))
            record_example(types, column, EXAMPLE_MARKER, text);
        *value = MISSING_VALUE;
        bool is_pandas_marker = span_equals(text, SPAN("NaN")) || span_equals(text, SPAN("<NA>"));
        column->flags |= HAS_MARKER | (is_pandas_marker ? 0 : HAS_GENERAL_MARKER);
        return true;
    }
    if (!(flags & ~column->flags) && !(date_flags & ~column->date_flags))
        return true;
    column->flags |= flags;
    column->date_flags |= date_flags;
    record_examples(types, column, text, date_flags & HAS_AMBIGUOUS_ORDER ? IS_AMBIGUOUS : flags);
    return !has_conflict(types, column);
}

static void add_versions(ColumnTypes *types, ColumnEvidence *column, const ColumnCells *cells) {
    for (uint32_t i = 0; i < cells->height && may_be_version_sequence(&column->versions); i++)
        if (!is_missing_value(cells->values[i]))
            add_version(&column->versions, trim_footnote_marks(trim_blanks(cells->texts[i])),
                        &types->texts);
}

COLD void add_column_evidence(ColumnTypes *types, ColumnEvidence *column, ColumnCells *cells) {
    if (cells->full_width_text.start) {
        column->flags |= HAS_FULL_WIDTH_TEXT;
        record_example(types, column, EXAMPLE_FULL_WIDTH, cells->full_width_text);
    }
    if (column->flags & IS_TEXT)
        return;
    Notation notation = type_rules.notation;
    const Span *texts = cells->texts;
    CellValue *values = cells->values;
    last_affixes = (Affixes){0};
    bool has_affixes = false;
    for (uint32_t i = 0, height = cells->height, known_flags = column->flags; i < height; i++) {
        if (!texts[i].start) {
            values[i] = MISSING_VALUE;
            continue;
        }
        // The fast path: a number that adds no evidence.
        if (known_flags & HAS_NUMBER) {
            Span numeral = has_affixes ? remove_affixes(texts[i]) : texts[i];
            uint32_t flags = parse_cell_number(numeral, &notation, &values[i].number);
            uint32_t new_flags = flags & ~known_flags;
            if (LIKELY(flags && !new_flags) ||
                (new_flags == IS_NUMBER && get_span_length(numeral) < get_span_length(texts[i])))
                continue;
        }
        if (!add_cell(types, column, i, texts[i], &values[i]) && !column->is_forced) {
            record_example(types, column, EXAMPLE_UNCONVERTED, texts[i]);
            column->flags |= IS_TEXT;
            return;
        }
        known_flags = column->flags;
        has_affixes = last_affixes.prefix_size | last_affixes.suffix_size;
    }
    // A whole column cannot be one of versions unless a cell has two decimals.
    uint32_t required_flags =
        types->is_deferred ? HAS_TWO_DECIMALS : HAS_FRACTION | HAS_AMBIGUOUS_FRACTION;
    if (column->flags & required_flags && !column->is_forced)
        add_versions(types, column, cells);
}
