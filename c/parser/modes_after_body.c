// The insertion modes after the body, and those of framesets.
#include "parser/builder.h"

// Also implements "after after body". https://html.spec.whatwg.org/#parsing-main-afterbody
Mode process_after_body(TokenType type) {
    if ((type == TOKEN_TEXT && is_whitespace_token()) || is_start_tag(type, TAG_HTML))
        return IN_BODY;
    if (!is_end_tag(type, TAG_HTML))
        return switch_mode(IN_BODY);
    if (!builder.context)
        switch_mode(AFTER_AFTER_BODY);
    return DONE;
}

static void insert_only_whitespace(void) {
    for (;;) {
        bool has_leading_whitespace = skip_whitespace(token.text, token.flags) != token.text.start;
        if (has_leading_whitespace && builder.mode == AFTER_AFTER_FRAMESET)
            reconstruct_formatting();
        if (insert_leading_whitespace() || ++token.text.start == token.text.end)
            return;
    }
}

// Also implements "after after frameset". https://html.spec.whatwg.org/#parsing-main-afterframeset
Mode process_after_frameset(TokenType type) {
    if (is_start_tag(type, TAG_HTML))
        return IN_BODY;
    if (is_start_tag(type, TAG_NOFRAMES))
        return IN_HEAD;
    if (type == TOKEN_TEXT)
        insert_only_whitespace();
    else if (is_end_tag(type, TAG_HTML) && builder.mode == AFTER_FRAMESET)
        switch_mode(AFTER_AFTER_FRAMESET);
    return DONE;
}

// https://html.spec.whatwg.org/#parsing-main-inframeset
Mode process_in_frameset(TokenType type) {
    if (is_start_tag(type, TAG_FRAMESET)) {
        insert_token_element();
    } else if (is_start_tag(type, TAG_FRAME)) {
        insert_void_element();
    } else if (is_end_tag(type, TAG_FRAMESET) && get_current_position() > 1) {
        pop_element();
        if (!builder.context && !is_current_element(TAG_FRAMESET))
            switch_mode(AFTER_FRAMESET);
    } else {
        return AFTER_FRAMESET; // its rules are identical for all other tokens
    }
    return DONE;
}
