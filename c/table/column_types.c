#include "table/column_types.h"

#include "dom/language.h"
#include "table/cell_links.h"
#include "value/markers.h"

// Caches the result for each ancestor, so that many deep tables share one traversal.
static Locale find_table_locale(NodeId table) {
    static CALL_STATE NameSet visited_ids;
    static CALL_STATE Buffer locales;
    Locale locale = 0;
    for (NodeId id = table;; id = get_node(id)->parent) {
        uint32_t number = name_set_add(&visited_ids, (Span){(uint8_t *)&id, (uint8_t *)(&id + 1)});
        Span language;
        if (number <= locales.count) {
            locale = locales.items[number - 1];
            break;
        }
        if (get_own_language(id, LANGUAGE_LENIENT, &language)) {
            locale = find_locale(language);
            break;
        }
    }
    while (locales.count < name_set_get_size(&visited_ids))
        buffer_push(&locales, locale);
    return locale;
}

void begin_column_types(ColumnTypes *types, const Structure *structure, NodeId table) {
    types->columns.count = types->texts.count = types->separator_flags = 0;
    types->locale = find_table_locale(table);
    types->is_statement = structure->is_statement;
    types->is_deferred = types->has_separator_flags = false;
}

static void apply_named_options(ColumnEvidence *column, Span name) {
    column->has_url_column = name_set_find(&type_rules.link_names, name);
    uint32_t number = name_set_find(&type_rules.forced_names, name);
    if (!number)
        return;
    column->is_forced = true;
    column->type = type_rules.forced_types.items[number - 1];
    column->flags = column->type == COLUMN_TEXT ? IS_TEXT : 0;
    column->syntax |= SYNTAX_CLEAN | SYNTAX_LEADING_ZEROS;
}

static void add_new_columns(ColumnTypes *types, const Structure *structure) {
    static CALL_STATE Buffer names;
    uint32_t old_count = types->columns.count;
    for (uint32_t i = old_count; i < structure->column_count; i++) {
        bool is_text = !type_rules.infers_types || (!i && structure->has_section_column);
        *PUSH(types->columns) =
            (ColumnEvidence){.flags = is_text ? IS_TEXT : 0,
                             .syntax = (types->is_statement ? SYNTAX_AMOUNTS : 0) |
                                       (type_rules.is_clean ? SYNTAX_CLEAN : 0)};
    }
    if (old_count == types->columns.count ||
        !(type_rules.forced_types.count || name_set_get_size(&type_rules.link_names)))
        return;
    names.count = 0;
    append_record_names(&names, structure);
    Span remaining_names = buffer_slice_from(&names, 0);
    for (uint32_t i = 0; i < types->columns.count; i++) {
        Span name = consume_slot(&remaining_names);
        if (i >= old_count)
            apply_named_options(&types->columns.items[i], name);
    }
}

static COLD void accumulate_separators(ColumnTypes *types) {
    for (uint32_t row = 0; row < grid.rows.count; row++) {
        if (grid.rows.items[row].flags & ROW_IS_FULL_WIDTH)
            continue;
        Span slots = get_row_slots(row);
        for (uint32_t i = 0; i < types->columns.count && !span_is_empty(slots); i++) {
            Span text = consume_slot(&slots);
            if (!span_is_empty(text))
                add_separator_evidence(&types->columns.items[i].separators, text);
        }
    }
}

void accumulate_column_types(ColumnTypes *types, const Structure *structure) {
    add_new_columns(types, structure);
    begin_column_cells();
    for (uint32_t i = 0; i < types->columns.count; i++) {
        ColumnEvidence *column = &types->columns.items[i];
        ColumnCells cells = load_next_column(is_empty_text_missing(column));
        add_column_evidence(types, column, &cells);
        if (type_rules.links_all_columns && !column->has_url_column)
            column->has_url_column = has_column_link(i);
    }
    if (!type_rules.notation_is_known)
        accumulate_separators(types);
}

static uint32_t get_separator_flags(ColumnTypes *types) {
    if (!types->has_separator_flags) {
        if (types->is_deferred)
            accumulate_separators(types);
        for (uint32_t i = 0; i < types->columns.count; i++)
            types->separator_flags |=
                evaluate_separator_evidence(&types->columns.items[i].separators);
        types->has_separator_flags = true;
    }
    return types->separator_flags;
}

// In most countries with these currencies, "1.250" is not 1250.
static bool has_decimal_point_currency(ColumnTypes *types, const ColumnEvidence *column) {
    return is_listed_word(get_stored_text(types, column->symbol),
                          "$|us$|c$|a$|£|¥|₹|usd|gbp|cad|aud|jpy|cny|inr|");
}

// Sets column->uses_decimal_comma. Returns false if the evidence does not settle the notation.
static bool decide_notation(ColumnTypes *types, ColumnEvidence *column) {
    uint32_t flags = column->flags;
    if (type_rules.notation_is_known || flags & REQUIRES_NOTATION ||
        !(flags & (IS_AMBIGUOUS | REQUIRES_COMMA)))
        return true;
    uint32_t table_flags = get_separator_flags(types);
    bool has_comma_language = types->locale & LOCALE_HAS_DECIMAL_COMMA;
    bool suggests_comma = has_comma_language || table_flags & SUGGESTS_COMMA;
    bool settles_comma =
        table_flags & SETTLES_COMMA ||
        (has_comma_language && (table_flags & SUGGESTS_COMMA || column->is_forced));
    if (flags & REQUIRES_COMMA) {
        bool is_settled = evaluate_separator_evidence(&column->separators) & SETTLES_COMMA ||
                          has_comma_language || (settles_comma && !(table_flags & SHOWS_POINT));
        column->uses_decimal_comma = is_settled || (column->is_forced && !(flags & IS_AMBIGUOUS));
        return column->uses_decimal_comma || (column->is_forced && !suggests_comma);
    }
    if (suggests_comma) {
        // Decimal commas alone do not show that a point separates groups: columns may differ.
        bool settles_point = !(flags & HAS_AMBIGUOUS_FRACTION) || has_comma_language ||
                             table_flags & SHOWS_POINT_GROUPS;
        column->uses_decimal_comma = column->syntax & SYNTAX_CLEAN && settles_comma &&
                                     settles_point && !(table_flags & SHOWS_POINT);
        return column->uses_decimal_comma;
    }
    // A column has one kind of groups, and most prices have at most two decimals.
    if (flags & HAS_SPACED_GROUPS && flags & HAS_AMBIGUOUS_GROUP)
        return false;
    return !(flags & HAS_CURRENCY && flags & HAS_AMBIGUOUS_FRACTION) || table_flags & SHOWS_POINT ||
           has_decimal_point_currency(types, column);
}

// Returns the kind of cell that keeps a column of numbers as text, or EXAMPLE_COUNT if none does.
static ExampleKind find_unconvertible_number(ColumnTypes *types, ColumnEvidence *column) {
    uint32_t flags = column->flags;
    bool has_unit = column->symbol.length || column->word.length;
    bool has_fraction = flags & (HAS_FRACTION | HAS_AMBIGUOUS_FRACTION);
    // "+44" and "+44 207" may be dialling codes.
    bool is_measurement = has_unit || has_fraction || flags & HAS_POSITIVE_CHANGE ||
                          (flags & HAS_GROUPS && !(flags & HAS_SPACED_GROUPS));
    if (flags & HAS_PLUS_SIGN && !(flags & IS_NOT_POSITIVE) &&
        !(type_rules.is_clean && is_measurement))
        return EXAMPLE_PLUS_SIGN;
    // "221 Baker" and "2010 Census" are names.
    if (flags & HAS_UNKNOWN_WORD && !(flags & HAS_REPEATED_WORD && flags & HAS_NON_YEAR))
        return EXAMPLE_VALUE;
    if (is_version_sequence(&column->versions) && !has_unit && !(flags & HAS_GROUPS))
        return EXAMPLE_VALUE;
    if (flags & HAS_INFINITY && !has_fraction)
        return EXAMPLE_AMBIGUOUS;
    if (!decide_notation(types, column))
        return flags & REQUIRES_COMMA ? EXAMPLE_COMMA : EXAMPLE_AMBIGUOUS;
    return EXAMPLE_COUNT;
}

// Sets column->is_month_first. Returns false if the column does not settle the order.
static bool decide_date_order(ColumnEvidence *column) {
    uint32_t order = column->date_flags & (REQUIRES_DAY_FIRST | REQUIRES_MONTH_FIRST);
    column->is_month_first = order == REQUIRES_MONTH_FIRST;
    return !(column->date_flags & HAS_AMBIGUOUS_ORDER) || __builtin_popcount(order) == 1;
}

static void decide_forced_column(ColumnTypes *types, ColumnEvidence *column) {
    if (column->type >= COLUMN_DATE) {
        column->rejects_ambiguous = !decide_date_order(column);
        if (column->type == COLUMN_DATETIME &&
            (column->date_flags & (HAS_OFFSET | LACKS_OFFSET)) == HAS_OFFSET)
            column->type = COLUMN_UTC_DATETIME;
    } else if (column->type != COLUMN_TEXT) {
        column->rejects_ambiguous = !decide_notation(types, column);
        if (column->flags & (IS_NUMBER | HAS_RATIO_WORD))
            column->word.length = 0;
    }
}

static void set_text_type(ColumnEvidence *column, ExampleKind reason) {
    column->type = COLUMN_TEXT;
    column->examples[EXAMPLE_UNCONVERTED] = column->examples[reason];
}

static void decide_column(ColumnTypes *types, ColumnEvidence *column) {
    uint32_t flags = column->flags, date_flags = column->date_flags;
    ExampleKind reason;
    if (column->is_forced) {
        decide_forced_column(types, column);
    } else if (flags & IS_TEXT) {
        column->type = COLUMN_TEXT;
    } else if (date_flags && !(flags & HAS_INFINITY)) {
        column->type = date_flags & HAS_OFFSET ? COLUMN_UTC_DATETIME
                       : date_flags & HAS_TIME ? COLUMN_DATETIME
                                               : COLUMN_DATE;
        if (!decide_date_order(column))
            set_text_type(column, EXAMPLE_AMBIGUOUS);
    } else if (type_rules.uses_pandas_rules && flags == HAS_MARKER) {
        column->type = COLUMN_FLOAT;
    } else if (!(flags & HAS_NUMBER)) {
        set_text_type(column, flags & HAS_INFINITY ? EXAMPLE_VALUE : EXAMPLE_MARKER);
    } else if ((reason = find_unconvertible_number(types, column)) != EXAMPLE_COUNT) {
        set_text_type(column, reason);
    } else {
        uint32_t fraction_flags =
            HAS_FRACTION |
            (column->uses_decimal_comma ? HAS_AMBIGUOUS_GROUP : HAS_AMBIGUOUS_FRACTION);
        column->type = flags & fraction_flags ? COLUMN_FLOAT : COLUMN_INTEGER;
    }
}

// The text of full-width rows must remain in one column.
static void preserve_full_width_text(ColumnTypes *types) {
    ColumnEvidence *first_column = NULL;
    for (uint32_t i = 0; i < types->columns.count; i++) {
        ColumnEvidence *column = &types->columns.items[i];
        if (!(column->flags & HAS_FULL_WIDTH_TEXT))
            continue;
        if (column->type == COLUMN_TEXT)
            return;
        if (!first_column && !column->is_forced)
            first_column = column;
    }
    if (first_column)
        set_text_type(first_column, EXAMPLE_FULL_WIDTH);
}

void decide_column_types(ColumnTypes *types, const Structure *structure) {
    add_new_columns(types, structure);
    for (uint32_t i = 0; i < types->columns.count; i++)
        decide_column(types, &types->columns.items[i]);
    preserve_full_width_text(types);
}

void begin_whole_table_types(ColumnTypes *types, const Structure *structure) {
    uint32_t row_flags = 0;
    for (uint32_t row = 0; row < grid.rows.count; row++)
        row_flags |= grid.rows.items[row].flags;
    types->is_deferred = !(row_flags & ROW_IS_FULL_WIDTH) && !type_rules.links_all_columns;
    if (types->is_deferred) {
        add_new_columns(types, structure);
    } else {
        accumulate_column_types(types, structure);
        decide_column_types(types, structure);
    }
}

bool decide_deferred_column(ColumnTypes *types, ColumnEvidence *column, ColumnCells *cells) {
    add_column_evidence(types, column, cells);
    decide_column(types, column);
    return !column->is_forced && !(column->uses_decimal_comma && column->flags & IS_AMBIGUOUS) &&
           !(column->is_month_first && column->date_flags & HAS_AMBIGUOUS_ORDER);
}
