// https://html.spec.whatwg.org/#parsing-main-inbody
#include "dom/table_index.h"
#include "parser/builder.h"

// Implied end tags are not generated before popping through an element: they would be popped too.
static HOT bool close_if_open(Position position) {
    if (position)
        pop_through(position);
    return position;
}

static HOT void close_p_element(void) {
    close_if_open(find_p_in_button_scope());
}

static bool is_select_fragment(void) {
    return builder.context == HTML(TAG_SELECT);
}

static Position find_open_body(void) {
    return find_topmost(TAG_BODY) == 2 ? 2 : 0;
}

static HOT Mode process_text(void) {
    if (UNLIKELY(token.flags & TEXT_HAS_NUL) && !remove_nuls())
        return DONE;
    reconstruct_formatting();
    insert_text(token.text);
    if (UNLIKELY(builder.frameset_ok))
        builder.frameset_ok = is_whitespace_token();
    return DONE;
}

static void start_frameset(void) {
    if (!find_open_body() || !builder.frameset_ok)
        return;
    detach_node(get_open_element(find_open_body())->node);
    pop_above(1);
    insert_token_element();
    switch_mode(IN_FRAMESET);
}

static void close_list_item(void) {
    builder.frameset_ok = false;
    Position item = token.tag == TAG_LI ? find_topmost(TAG_LI)
                                        : max_u32(find_topmost(TAG_DD), find_topmost(TAG_DT));
    if (item && !has_category_above(item, IS_ITEM_BOUNDARY))
        pop_through(item);
    close_p_element();
}

static COLD void close_previous_link(uint32_t entry) {
    NodeId link = get_formatting_entry(entry)->node;
    run_adoption_agency();
    // If the link was not in scope, it is still in the formatting list and on the stack.
    if (find_last_formatting(TAG_A) != entry || get_formatting_entry(entry)->node != link)
        return;
    Position position = get_formatting_entry(entry)->position;
    remove_formatting(entry);
    if (position)
        remove_open_element(position);
}

static HOT void prepare_formatting_element(void) {
    if (token.tag == TAG_A && find_last_formatting(TAG_A)) {
        close_previous_link(find_last_formatting(TAG_A));
    } else if (UNLIKELY(token.tag == TAG_NOBR)) {
        reconstruct_formatting();
        if (filter_in_scope(find_topmost(TAG_NOBR)))
            run_adoption_agency();
    }
}

static void start_void_element(void) {
    reconstruct_formatting();
    insert_void_element();
    if (builder.frameset_ok && token.tag == TAG_INPUT)
        builder.frameset_ok =
            has_attribute_value(get_token_attributes(), SPAN("type"), SPAN("hidden"));
    else
        builder.frameset_ok = false;
}

static void start_raw_text(Content content) {
    builder.frameset_ok = false;
    insert_raw_text_element(content);
}

// The action that remains for a start tag after its tag-specific rule has run.
typedef enum { NO_ACTION, INSERT, RECONSTRUCT_AND_INSERT } PendingAction;

static COLD PendingAction start_special_element(void) {
    switch (token.tag) {
    case TAG_HTML:
        if (!find_topmost(TAG_TEMPLATE))
            merge_token_attributes(1);
        return NO_ACTION;
    case TAG_BODY:
        if (find_open_body() && !find_topmost(TAG_TEMPLATE)) {
            builder.frameset_ok = false;
            merge_token_attributes(find_open_body());
        }
        return NO_ACTION;
    case TAG_FRAMESET:
        start_frameset();
        return NO_ACTION;
    case TAG_H1 ... TAG_H6:
        close_p_element();
        if (get_name_categories(get_current_name()) & IS_HEADING)
            pop_element();
        return INSERT;
    case TAG_PRE:
    case TAG_LISTING:
        close_p_element();
        tokenizer.content = SKIP_FIRST_NEWLINE;
        builder.frameset_ok = false;
        return INSERT;
    case TAG_FORM:
        if (builder.form && !find_topmost(TAG_TEMPLATE))
            return NO_ACTION;
        close_p_element();
        if (!find_topmost(TAG_TEMPLATE))
            builder.form = document.nodes.count;
        return INSERT;
    case TAG_LI:
    case TAG_DD:
    case TAG_DT:
        close_list_item();
        return INSERT;
    case TAG_PLAINTEXT:
        close_p_element();
        tokenizer.content = CONTENT_PLAINTEXT;
        return INSERT;
    case TAG_BUTTON:
        close_if_open(filter_in_scope(find_topmost(TAG_BUTTON)));
        builder.frameset_ok = false;
        return RECONSTRUCT_AND_INSERT;
    case TAG_APPLET:
    case TAG_MARQUEE:
    case TAG_OBJECT:
        reconstruct_formatting();
        push_marker();
        builder.frameset_ok = false;
        return INSERT;
    case TAG_TABLE:
        if (!document.properties.quirks)
            close_p_element();
        builder.frameset_ok = false;
        switch_mode(IN_TABLE);
        index_next_table();
        if (builder.template_modes.count)
            invalidate_table_index();
        return INSERT;
    case TAG_INPUT:
        if (is_select_fragment())
            return NO_ACTION;
        close_if_open(filter_in_scope(find_topmost(TAG_SELECT)));
        start_void_element();
        return NO_ACTION;
    case TAG_IMAGE:
        token.tag = TAG_IMG;
        start_void_element();
        return NO_ACTION;
    case TAG_AREA:
    case TAG_BR:
    case TAG_EMBED:
    case TAG_IMG:
    case TAG_KEYGEN:
    case TAG_WBR:
        start_void_element();
        return NO_ACTION;
    case TAG_PARAM:
    case TAG_SOURCE:
    case TAG_TRACK:
        insert_void_element();
        return NO_ACTION;
    case TAG_HR:
        close_p_element();
        if (filter_in_scope(find_topmost(TAG_SELECT)))
            generate_implied_end_tags(TAG_NONE);
        insert_void_element();
        builder.frameset_ok = false;
        return NO_ACTION;
    case TAG_TEXTAREA:
        start_raw_text(CONTENT_RCDATA | SKIP_FIRST_NEWLINE);
        return NO_ACTION;
    case TAG_XMP:
        close_p_element();
        reconstruct_formatting();
        start_raw_text(CONTENT_RAWTEXT);
        return NO_ACTION;
    case TAG_IFRAME:
        start_raw_text(CONTENT_RAWTEXT);
        return NO_ACTION;
    case TAG_NOSCRIPT:
    case TAG_NOEMBED:
        if (token.tag == TAG_NOSCRIPT && !document.properties.scripting)
            return RECONSTRUCT_AND_INSERT;
        insert_raw_text_element(CONTENT_RAWTEXT);
        return NO_ACTION;
    case TAG_SELECT:
        if (is_select_fragment() || close_if_open(filter_in_scope(find_topmost(TAG_SELECT))))
            return NO_ACTION;
        builder.frameset_ok = false;
        return RECONSTRUCT_AND_INSERT;
    case TAG_OPTION:
    case TAG_OPTGROUP:
        if (filter_in_scope(find_topmost(TAG_SELECT)))
            generate_implied_end_tags(token.tag == TAG_OPTION ? TAG_OPTGROUP : TAG_NONE);
        else if (is_current_element(TAG_OPTION))
            pop_element();
        return RECONSTRUCT_AND_INSERT;
    case TAG_SELECTEDCONTENT:
        builder.has_selectedcontent = true;
        invalidate_table_index();
        return RECONSTRUCT_AND_INSERT;
    case TAG_RB:
    case TAG_RTC:
    case TAG_RP:
    case TAG_RT:
        if (filter_in_scope(find_topmost(TAG_RUBY)))
            generate_implied_end_tags(token.tag == TAG_RP || token.tag == TAG_RT ? TAG_RTC
                                                                                 : TAG_NONE);
        return INSERT;
    case TAG_MATH:
    case TAG_SVG:
        reconstruct_formatting();
        insert_foreign_element(token.tag == TAG_SVG ? NAMESPACE_SVG : NAMESPACE_MATH);
        return NO_ACTION;
    default: // table parts, frame and head
        return NO_ACTION;
    }
}

static HOT Mode process_start_tag(void) {
    uint32_t categories = get_token_categories();
    PendingAction action = RECONSTRUCT_AND_INSERT;
    if (categories & IS_FORMATTING) {
        prepare_formatting_element();
    } else if (categories & IS_CLOSES_P) {
        close_p_element();
        action = INSERT;
    } else if (categories & IS_HEAD_CONTENT) {
        return IN_HEAD;
    } else if (categories & IS_OWN_BODY_RULE && (action = start_special_element()) == NO_ACTION) {
        return DONE;
    }
    if (action == RECONSTRUCT_AND_INSERT)
        reconstruct_formatting();
    insert_token_element();
    if (categories & IS_FORMATTING)
        push_formatting(token.tag);
    return DONE;
}

static void end_form(void) {
    if (find_topmost(TAG_TEMPLATE)) {
        close_if_open(filter_in_scope(find_topmost(TAG_FORM)));
        return;
    }
    Position position = filter_in_scope(find_node_position(builder.form));
    builder.form = 0;
    if (position) {
        generate_implied_end_tags(TAG_NONE);
        remove_open_element(position);
    }
}

static Position find_topmost_heading(void) {
    Position position = 0;
    for (Tag tag = TAG_H1; tag <= TAG_H6; tag++)
        position = max_u32(position, find_topmost(tag));
    return position;
}

static COLD Mode end_special_element(void) {
    switch (token.tag) {
    case TAG_TEMPLATE:
        return IN_HEAD;
    case TAG_BODY:
    case TAG_HTML:
        if (!filter_in_scope(find_topmost(TAG_BODY)))
            return DONE;
        switch_mode(AFTER_BODY);
        return token.tag == TAG_HTML ? AFTER_BODY : DONE;
    case TAG_FORM:
        end_form();
        break;
    case TAG_P:
        if (!close_if_open(find_p_in_button_scope())) {
            insert_implied_element(TAG_P);
            pop_element();
        }
        break;
    case TAG_LI:
        if (find_topmost(TAG_LI) > max_u32(find_topmost(TAG_OL), find_topmost(TAG_UL)))
            close_if_open(filter_in_scope(find_topmost(TAG_LI)));
        break;
    case TAG_H1 ... TAG_H6:
        close_if_open(filter_in_scope(find_topmost_heading()));
        break;
    case TAG_APPLET:
    case TAG_MARQUEE:
    case TAG_OBJECT:
        if (close_if_open(filter_in_scope(find_topmost(token.tag))))
            clear_to_last_marker();
        break;
    case TAG_BR:
        token = (Token){.tag = TAG_BR};
        start_void_element();
        break;
    case TAG_BUTTON:
    case TAG_DD:
    case TAG_DT:
    case TAG_LISTING:
    case TAG_PRE:
    case TAG_SELECT:
        close_if_open(filter_in_scope(find_topmost(token.tag)));
        break;
    default:
        if (get_token_categories() & IS_CLOSES_P)
            close_if_open(filter_in_scope(find_topmost(token.tag)));
        else
            process_other_end_tag();
    }
    return DONE;
}

static HOT Mode process_end_tag(void) {
    uint32_t categories = get_token_categories();
    // Almost every rule reduces to a pop if the tag closes the current node.
    bool is_current_end_tag = is_current_element(token.tag);
    if (categories & IS_FORMATTING) {
        if (!is_current_end_tag || open_elements.current->formatting != formatting.last) {
            run_adoption_agency();
            return DONE;
        }
        if (formatting.last)
            remove_formatting(formatting.last);
    } else if (!is_current_end_tag || categories & IS_SCOPE || token.tag == TAG_FORM ||
               token.tag == TAG_BODY) {
        return end_special_element();
    }
    pop_element();
    return DONE;
}

HOT Mode process_in_body(TokenType type) {
    if (type == TOKEN_TEXT)
        return process_text();
    return type == TOKEN_START_TAG ? process_start_tag() : process_end_tag();
}
