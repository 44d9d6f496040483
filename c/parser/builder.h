// Definitions that the insertion modes share. https://html.spec.whatwg.org/#tree-construction
#pragma once

#include "dom/element.h"
#include "parser/formatting.h"
#include "parser/parser.h"

// "In table text" is absent because a text token is always a whole run of characters.
typedef enum {
    INITIAL,
    BEFORE_HTML,
    BEFORE_HEAD,
    IN_HEAD,
    IN_HEAD_NOSCRIPT,
    AFTER_HEAD,
    IN_TEXT,
    IN_CAPTION,
    IN_COLUMN_GROUP,
    IN_TEMPLATE,
    AFTER_BODY,
    IN_FRAMESET,
    AFTER_FRAMESET,
    AFTER_AFTER_BODY,
    AFTER_AFTER_FRAMESET,
    IN_BODY,
    IN_TABLE,
    IN_TABLE_BODY,
    IN_ROW,
    IN_CELL,
    DONE,
    FIRST_COMMON_MODE = IN_BODY,
} Mode;

typedef struct {
    Mode mode;
    Mode original_mode;
    Words template_modes;
    NodeId head;
    NodeId form;
    Name context; // the fragment's context element, or 0
    bool frameset_ok;
    bool foster_parenting;
    bool has_selectedcontent;
    bool has_xml_declaration;
    bool is_xhtml;
    uint8_t flags; // PARSER_*
} Builder;

extern Builder builder;

// Each function processes `token` and returns the mode whose rules apply to it next, or DONE.
// parser.c processes comments, instructions, doctypes and the end of the file, which have few
// rules.
Mode process_initial(TokenType type);
Mode process_before_html(TokenType type);
Mode process_before_head(TokenType type);
Mode process_in_head(TokenType type);
Mode process_in_head_noscript(TokenType type);
Mode process_after_head(TokenType type);
Mode process_in_body(TokenType type);
Mode process_in_text(TokenType type);
Mode process_in_table(TokenType type);
Mode process_in_caption(TokenType type);
Mode process_in_column_group(TokenType type);
Mode process_in_table_body(TokenType type);
Mode process_in_row(TokenType type);
Mode process_in_cell(TokenType type);
Mode process_in_template(TokenType type);
Mode process_after_body(TokenType type);
Mode process_in_frameset(TokenType type);
Mode process_after_frameset(TokenType type);
Mode process_in_foreign_content(TokenType type);

// Switches the insertion mode. A mode function that returns the result reprocesses the token.
static HOT Mode switch_mode(Mode mode) {
    return builder.mode = mode;
}

static HOT uint32_t get_token_categories(void) {
    return get_name_categories(HTML(token.tag));
}

static HOT const uint8_t *get_token_attributes(void) {
    return token.attributes ? token.attributes : (const uint8_t *)">";
}

static HOT bool is_start_tag(TokenType type, Tag tag) {
    return type == TOKEN_START_TAG && token.tag == tag;
}

static HOT bool is_end_tag(TokenType type, Tag tag) {
    return type == TOKEN_END_TAG && token.tag == tag;
}

// Returns true if the text token contains only whitespace.
static HOT bool is_whitespace_token(void) {
    const uint8_t *p = token.text.start;
    if (!(token.flags & TEXT_HAS_NUL)) // source text ends at a '<' or the source's NUL
        SKIP_UNTIL(p, (block != ' ') & (block != '\n') & (block != '\t') & (block != '\r'));
    if (p >= token.text.end)
        return true;
    return (*p <= ' ' || *p == '&') &&
           skip_whitespace((Span){p, token.text.end}, token.flags) == token.text.end;
}

// insert.c. https://html.spec.whatwg.org/#creating-and-inserting-nodes

// Inserts `node` at the "appropriate place for inserting a node" for `target`.
void insert_at_appropriate_place(OpenElement *target, NodeId node);
void insert_token_element(void);
void insert_void_element(void);
void insert_template_element(void);
void insert_implied_element(Tag tag);
void insert_foreign_element(Namespace namespace);
void insert_raw_text_element(Content content);
void insert_text(Span text);
NodeId insert_comment_or_instruction(NodeKind kind);
void insert_doctype(void);
void merge_token_attributes(Position position);

// Remove the leading whitespace from the text token, and return true if the token is then empty.
bool skip_leading_whitespace(void);
bool insert_leading_whitespace(void);

// Removes the NULs from the text token, and returns true if any text remains.
bool remove_nuls(void);

// fast_path.c

// Processes tokens from the cursor up to the first one that needs the complete rules. The insertion
// mode must be a common one, and the current node an HTML element.
void run_fast_path(void);

// comments.c

// Inserts the comment token, or makes its text the tokenizer's source.
void process_comment(void);

// Call at the end of the tokenizer's source. If that is the text of a comment, resumes after the
// comment and returns true.
bool end_unwrapped_comment(void);

// adoption.c
void reconstruct_formatting(void);
void run_adoption_agency(void);
void process_other_end_tag(void);

void reset_insertion_mode(void);
void close_template(void);
bool is_quirks_doctype(const Doctype *doctype);
