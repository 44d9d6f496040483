// The insertion modes from the start of a page to its body, and those of raw text and templates.
#include "parser/builder.h"
#include "parser/patches.h"

// Returns true for the end tags that these modes ignore. They treat the others as "anything else".
static bool is_ignored_end_tag(TokenType type) {
    return type == TOKEN_END_TAG && token.tag != TAG_BODY && token.tag != TAG_HTML &&
           token.tag != TAG_BR;
}

// https://html.spec.whatwg.org/#the-initial-insertion-mode
Mode process_initial(TokenType type) {
    if (type == TOKEN_TEXT && skip_leading_whitespace())
        return DONE;
    document.properties.quirks = true;
    return switch_mode(BEFORE_HTML);
}

static Mode open_root_element(TokenType type, Tag tag, Mode next) {
    if (type == TOKEN_TEXT && skip_leading_whitespace())
        return DONE;
    if (is_ignored_end_tag(type) && token.tag != TAG_HEAD)
        return DONE;
    switch_mode(next);
    if (is_start_tag(type, tag)) {
        insert_token_element();
        return DONE;
    }
    insert_implied_element(tag);
    return next;
}

// https://html.spec.whatwg.org/#the-before-html-insertion-mode
Mode process_before_html(TokenType type) {
    if (builder.has_xml_declaration && is_start_tag(type, TAG_HTML)) {
        const uint8_t *cursor = get_token_attributes();
        for (Attribute attribute; read_next_attribute(&cursor, NULL, &attribute);)
            builder.is_xhtml |= is_xhtml_namespace(attribute);
    }
    return open_root_element(type, TAG_HTML, BEFORE_HEAD);
}

// https://html.spec.whatwg.org/#the-before-head-insertion-mode
Mode process_before_head(TokenType type) {
    if (is_start_tag(type, TAG_HTML))
        return IN_BODY;
    Mode next = open_root_element(type, TAG_HEAD, IN_HEAD);
    if (is_current_element(TAG_HEAD))
        builder.head = get_current_node();
    return next;
}

static void open_template(void) {
    insert_template_element();
    push_marker();
    builder.frameset_ok = false;
    words_push(&builder.template_modes, switch_mode(IN_TEMPLATE));
}

void close_template(void) {
    if (!find_topmost(TAG_TEMPLATE))
        return;
    end_patch(get_open_element(find_topmost(TAG_TEMPLATE))->node);
    pop_through(find_topmost(TAG_TEMPLATE));
    clear_to_last_marker();
    builder.template_modes.count--;
    reset_insertion_mode();
}

static void insert_head_content(void) {
    if (token.tag == TAG_TEMPLATE)
        open_template();
    else if (token.tag == TAG_TITLE)
        insert_raw_text_element(CONTENT_RCDATA);
    else if (token.tag == TAG_SCRIPT)
        insert_raw_text_element(CONTENT_SCRIPT);
    else if (get_token_categories() & IS_VOID)
        insert_void_element();
    else
        insert_raw_text_element(CONTENT_RAWTEXT);
}

// https://html.spec.whatwg.org/#parsing-main-inhead
Mode process_in_head(TokenType type) {
    if (type == TOKEN_TEXT && insert_leading_whitespace())
        return DONE;
    if (is_start_tag(type, TAG_HTML))
        return IN_BODY;
    if (is_start_tag(type, TAG_NOSCRIPT) && !document.properties.scripting) {
        insert_token_element();
        switch_mode(IN_HEAD_NOSCRIPT);
    } else if (is_start_tag(type, TAG_NOSCRIPT) ||
               (type == TOKEN_START_TAG && get_token_categories() & IS_HEAD_CONTENT)) {
        insert_head_content();
    } else if (is_end_tag(type, TAG_TEMPLATE)) {
        close_template();
    } else if (is_end_tag(type, TAG_HEAD)) {
        pop_element();
        switch_mode(AFTER_HEAD);
    } else if (!is_ignored_end_tag(type) && !is_start_tag(type, TAG_HEAD)) {
        pop_element();
        return switch_mode(AFTER_HEAD);
    }
    return DONE;
}

// https://html.spec.whatwg.org/#parsing-main-inheadnoscript
Mode process_in_head_noscript(TokenType type) {
    if (type == TOKEN_TEXT && insert_leading_whitespace())
        return DONE;
    if (type == TOKEN_START_TAG) {
        switch (token.tag) {
        case TAG_HTML:
            return IN_BODY;
        case TAG_BASEFONT:
        case TAG_BGSOUND:
        case TAG_LINK:
        case TAG_META:
        case TAG_NOFRAMES:
        case TAG_STYLE:
            return IN_HEAD;
        case TAG_HEAD:
        case TAG_NOSCRIPT:
            return DONE;
        }
    }
    if (type == TOKEN_END_TAG && token.tag != TAG_NOSCRIPT && token.tag != TAG_BR)
        return DONE;
    pop_element();
    switch_mode(IN_HEAD);
    return is_end_tag(type, TAG_NOSCRIPT) ? DONE : IN_HEAD;
}

// https://html.spec.whatwg.org/#the-after-head-insertion-mode
Mode process_after_head(TokenType type) {
    if (type == TOKEN_TEXT && insert_leading_whitespace())
        return DONE;
    if (is_start_tag(type, TAG_HTML))
        return IN_BODY;
    if (is_end_tag(type, TAG_TEMPLATE))
        return IN_HEAD;
    if (is_start_tag(type, TAG_BODY) || is_start_tag(type, TAG_FRAMESET)) {
        insert_token_element();
        builder.frameset_ok = false;
        switch_mode(token.tag == TAG_BODY ? IN_BODY : IN_FRAMESET);
    } else if (type == TOKEN_START_TAG && get_token_categories() & IS_HEAD_CONTENT) {
        push_element(builder.head, HTML(TAG_HEAD));
        insert_head_content();
        remove_open_element(find_topmost(TAG_HEAD));
    } else if (!is_ignored_end_tag(type) && !is_start_tag(type, TAG_HEAD)) {
        insert_implied_element(TAG_BODY);
        builder.frameset_ok = true;
        return switch_mode(IN_BODY);
    }
    return DONE;
}

// https://html.spec.whatwg.org/#parsing-main-incdata
Mode process_in_text(TokenType type) {
    if (type == TOKEN_TEXT) {
        insert_text(token.text);
        return DONE;
    }
    pop_element();
    switch_mode(builder.original_mode);
    return DONE;
}

// https://html.spec.whatwg.org/#parsing-main-intemplate
Mode process_in_template(TokenType type) {
    if (type == TOKEN_TEXT)
        return IN_BODY;
    if (type == TOKEN_END_TAG)
        return token.tag == TAG_TEMPLATE ? IN_HEAD : DONE;
    if (get_token_categories() & IS_HEAD_CONTENT)
        return IN_HEAD;
    Mode mode = get_token_categories() & IS_TABLE_PART ? IN_TABLE : IN_BODY;
    if (token.tag == TAG_COL)
        mode = IN_COLUMN_GROUP;
    else if (token.tag == TAG_TR)
        mode = IN_TABLE_BODY;
    else if (token.tag == TAG_TD || token.tag == TAG_TH)
        mode = IN_ROW;
    return LAST(builder.template_modes) = switch_mode(mode);
}
