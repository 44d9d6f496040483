#include "abi/table_request.h"

#include "base/consume.h"
#include "table/type_rules.h"

CALL_STATE TableRequest table_request;

static Span consume_list(Span *argument) {
    uint32_t count = consume_u32(argument);
    require(count <= get_span_length(*argument) / 4);
    return consume_bytes(argument, 4 * count);
}

Words consume_word_list(Span *argument) {
    Words words = {0};
    for (Span list = consume_list(argument); !span_is_empty(list);)
        words_push(&words, consume_u32(&list));
    return words;
}

static Span consume_required_string(Span *argument) {
    require(!span_is_empty(*argument));
    return consume_string(argument);
}

static void decode_type_rules(uint32_t flags, Span *argument) {
    type_rules.infers_types = flags & COLUMNS_TYPED;
    type_rules.is_clean = flags & TABLE_CLEAN;
    type_rules.empty_is_missing = flags & COLUMNS_EMPTY_IS_MISSING;
    type_rules.uses_pandas_rules = flags & COLUMNS_LIKE_PANDAS;
    type_rules.reports_schema = flags & COLUMNS_WITH_SCHEMA;
    type_rules.links_all_columns = flags & COLUMNS_LINKS_ALL;
    type_rules.errors_are_missing = flags & COLUMNS_ERRORS_AS_NULL;
    for (Span numbers = consume_list(argument); get_span_length(numbers) >= 8; numbers.start += 8) {
        double value;
        memcpy(&value, numbers.start, sizeof value);
        add_missing_number(value);
    }
    type_rules.forced_types = consume_word_list(argument);
    uint32_t link_count = consume_u32(argument), missing_text_count = consume_u32(argument);
    Span decimal = consume_required_string(argument);
    set_separators(decimal, consume_required_string(argument));
    type_rules.page_url = consume_required_string(argument);
    for (uint32_t i = 0; i < type_rules.forced_types.count; i++)
        require(type_rules.forced_types.items[i] <= COLUMN_DATETIME &&
                name_set_add_new(&type_rules.forced_names, consume_required_string(argument)));
    while (link_count--)
        name_set_add(&type_rules.link_names, consume_required_string(argument));
    while (missing_text_count--)
        add_missing_text(consume_required_string(argument));
}

void decode_table_request(uint32_t flags, Span *argument) {
    uint32_t header_rule = consume_u32(argument);
    table_request.flags = flags;
    table_request.structure_options = (StructureOptions){
        .rule = header_rule,
        .header_rows = consume_list(argument),
        .accounting = flags & COLUMNS_ACCOUNTING,
        .clean = flags & TABLE_CLEAN,
        .keeps_blank_rows = flags & COLUMNS_WITH_LINKS,
        .uses_pandas_rules = flags & COLUMNS_LIKE_PANDAS,
    };
    table_request.skipped_rows = consume_word_list(argument);
    decode_type_rules(flags, argument);
}
