// The insertion modes of tables.
#include "parser/builder.h"

static HOT bool is_cell(Tag tag) {
    return tag == TAG_TD || tag == TAG_TH;
}

static HOT bool is_row_group(Tag tag) {
    return tag == TAG_TBODY || tag == TAG_THEAD || tag == TAG_TFOOT;
}

static HOT bool is_table_part_start(TokenType type) {
    return type == TOKEN_START_TAG && get_token_categories() & IS_TABLE_PART;
}

static HOT Position find_topmost_row_group(void) {
    return max_u32(find_topmost(TAG_TBODY),
                   max_u32(find_topmost(TAG_THEAD), find_topmost(TAG_TFOOT)));
}

// Clears the stack back to `position`, a template or the html element, whichever is nearest.
static HOT void clear_stack_to(Position position) {
    pop_above(max_u32(position, max_u32(find_topmost(TAG_TEMPLATE), 1)));
}

// Returns true for the end tags that the table modes ignore unless they have a rule for them.
static bool is_ignored_end_tag(void) {
    return get_token_categories() & IS_TABLE_PART || token.tag == TAG_BODY || token.tag == TAG_HTML;
}

static Mode enable_foster_parenting(void) {
    builder.foster_parenting = true;
    return IN_BODY;
}

// https://html.spec.whatwg.org/#parsing-main-intabletext
static HOT Mode process_table_text(void) {
    if (UNLIKELY(!(get_name_categories(get_current_name()) & IS_FOSTERS) &&
                 !is_current_element(TAG_TEMPLATE)))
        return enable_foster_parenting();
    if (UNLIKELY(token.flags & TEXT_HAS_NUL) && !remove_nuls())
        return DONE;
    if (UNLIKELY(!is_whitespace_token()))
        return enable_foster_parenting();
    insert_text(token.text);
    return DONE;
}

static Mode start_table_part(void) {
    clear_stack_to(find_topmost(TAG_TABLE));
    bool is_column = token.tag == TAG_COL;
    if (is_column || token.tag == TAG_TR || is_cell(token.tag)) {
        insert_implied_element(is_column ? TAG_COLGROUP : TAG_TBODY);
        return switch_mode(is_column ? IN_COLUMN_GROUP : IN_TABLE_BODY);
    }
    insert_token_element();
    if (token.tag == TAG_CAPTION) {
        push_marker();
        switch_mode(IN_CAPTION);
    } else {
        switch_mode(token.tag == TAG_COLGROUP ? IN_COLUMN_GROUP : IN_TABLE_BODY);
    }
    return DONE;
}

static COLD Mode process_table_tag(TokenType type) {
    if (token.tag == TAG_TABLE) {
        if (!filter_in_table_scope(find_topmost(TAG_TABLE)))
            return DONE;
        pop_through(find_topmost(TAG_TABLE));
        reset_insertion_mode();
        return type == TOKEN_START_TAG ? builder.mode : DONE;
    }
    if (token.tag == TAG_TEMPLATE)
        return IN_HEAD;
    if (type == TOKEN_END_TAG)
        return is_ignored_end_tag() ? DONE : enable_foster_parenting();
    if (get_token_categories() & IS_TABLE_PART)
        return start_table_part();
    if (token.tag == TAG_STYLE || token.tag == TAG_SCRIPT)
        return IN_HEAD;
    if (token.tag == TAG_INPUT &&
        has_attribute_value(get_token_attributes(), SPAN("type"), SPAN("hidden"))) {
        insert_void_element();
        return DONE;
    }
    if (token.tag != TAG_FORM)
        return enable_foster_parenting();
    if (!find_topmost(TAG_TEMPLATE) && !builder.form) {
        builder.form = document.nodes.count;
        insert_void_element();
    }
    return DONE;
}

// https://html.spec.whatwg.org/#parsing-main-intable
HOT Mode process_in_table(TokenType type) {
    return type == TOKEN_TEXT ? process_table_text() : process_table_tag(type);
}

// https://html.spec.whatwg.org/#parsing-main-incaption
Mode process_in_caption(TokenType type) {
    bool is_matching_end_tag = is_end_tag(type, TAG_CAPTION);
    if (!is_matching_end_tag && !is_table_part_start(type) && !is_end_tag(type, TAG_TABLE))
        return type == TOKEN_END_TAG && is_ignored_end_tag() ? DONE : IN_BODY;
    if (!filter_in_table_scope(find_topmost(TAG_CAPTION)))
        return DONE;
    pop_through(find_topmost(TAG_CAPTION));
    clear_to_last_marker();
    switch_mode(IN_TABLE);
    return is_matching_end_tag ? DONE : IN_TABLE;
}

// https://html.spec.whatwg.org/#parsing-main-incolgroup
Mode process_in_column_group(TokenType type) {
    if (type == TOKEN_TEXT) {
        if (insert_leading_whitespace())
            return DONE;
        if (!is_current_element(TAG_COLGROUP))
            return AFTER_FRAMESET; // that mode also inserts only the whitespace of a text
    } else if (token.tag == TAG_TEMPLATE) {
        return IN_HEAD;
    } else if (token.tag == TAG_COL) {
        if (type == TOKEN_START_TAG)
            insert_void_element();
        return DONE;
    } else if (is_start_tag(type, TAG_HTML)) {
        return IN_BODY;
    }
    if (!is_current_element(TAG_COLGROUP))
        return DONE;
    pop_element();
    switch_mode(IN_TABLE);
    return is_end_tag(type, TAG_COLGROUP) ? DONE : IN_TABLE;
}

// https://html.spec.whatwg.org/#parsing-main-intbody
HOT Mode process_in_table_body(TokenType type) {
    if (type == TOKEN_START_TAG && (token.tag == TAG_TR || is_cell(token.tag))) {
        clear_stack_to(find_topmost_row_group());
        switch_mode(IN_ROW);
        if (UNLIKELY(token.tag != TAG_TR)) {
            insert_implied_element(TAG_TR);
            return IN_ROW;
        }
        insert_token_element();
        return DONE;
    }
    bool is_matching_end_tag = type == TOKEN_END_TAG && is_row_group(token.tag);
    if (!is_matching_end_tag && !is_table_part_start(type) && !is_end_tag(type, TAG_TABLE))
        return IN_TABLE;
    if (!filter_in_table_scope(is_matching_end_tag ? find_topmost(token.tag)
                                                   : find_topmost_row_group()))
        return DONE;
    pop_through(find_topmost_row_group());
    switch_mode(IN_TABLE);
    return is_matching_end_tag ? DONE : IN_TABLE;
}

// https://html.spec.whatwg.org/#parsing-main-intr
HOT Mode process_in_row(TokenType type) {
    if (type == TOKEN_START_TAG && is_cell(token.tag)) {
        if (UNLIKELY(!is_current_element(TAG_TR)))
            clear_stack_to(find_topmost(TAG_TR));
        insert_token_element();
        push_marker();
        switch_mode(IN_CELL);
        return DONE;
    }
    bool is_matching_end_tag = is_end_tag(type, TAG_TR);
    if (type == TOKEN_END_TAG && is_row_group(token.tag)) {
        if (!filter_in_table_scope(find_topmost(token.tag)))
            return DONE;
    } else if (!is_matching_end_tag && !is_table_part_start(type) && !is_end_tag(type, TAG_TABLE)) {
        return IN_TABLE;
    }
    if (!filter_in_table_scope(find_topmost(TAG_TR)))
        return DONE;
    pop_through(find_topmost(TAG_TR));
    switch_mode(IN_TABLE_BODY);
    return is_matching_end_tag ? DONE : IN_TABLE_BODY;
}

// https://html.spec.whatwg.org/#close-the-cell
static HOT void close_cell(Position cell) {
    if (UNLIKELY(cell != get_current_position()))
        pop_above(cell);
    pop_element();
    clear_to_last_marker();
    switch_mode(IN_ROW);
}

// https://html.spec.whatwg.org/#parsing-main-intd
HOT Mode process_in_cell(TokenType type) {
    if (type == TOKEN_TEXT)
        return IN_BODY;
    if (type == TOKEN_END_TAG && is_cell(token.tag)) {
        Position cell = find_topmost(token.tag);
        if (LIKELY(is_current_element(token.tag)) || filter_in_table_scope(cell))
            close_cell(cell);
        return DONE;
    }
    if (type == TOKEN_END_TAG && get_token_categories() & IS_FOSTERS) {
        if (!filter_in_table_scope(find_topmost(token.tag)))
            return DONE;
    } else if (!is_table_part_start(type)) {
        return type == TOKEN_END_TAG && is_ignored_end_tag() ? DONE : IN_BODY;
    }
    Position cell = filter_in_table_scope(max_u32(find_topmost(TAG_TD), find_topmost(TAG_TH)));
    if (!cell)
        return DONE;
    close_cell(cell);
    return IN_ROW;
}
