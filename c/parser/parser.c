#include "parser/parser.h"

#include "dom/select.h"
#include "parser/builder.h"
#include "parser/patches.h"

CALL_STATE Builder builder;
CALL_STATE ParserObservations parser_observations;

static Mode get_mode_for_element(Name name, bool is_context) {
    switch (name) {
    case HTML(TAG_TD):
    case HTML(TAG_TH):
        return is_context ? IN_BODY : IN_CELL;
    case HTML(TAG_TR):
        return IN_ROW;
    case HTML(TAG_TBODY):
    case HTML(TAG_THEAD):
    case HTML(TAG_TFOOT):
        return IN_TABLE_BODY;
    case HTML(TAG_CAPTION):
        return IN_CAPTION;
    case HTML(TAG_COLGROUP):
        return IN_COLUMN_GROUP;
    case HTML(TAG_TABLE):
        return IN_TABLE;
    case HTML(TAG_TEMPLATE):
        return LAST(builder.template_modes);
    case HTML(TAG_HEAD):
        return is_context ? IN_BODY : IN_HEAD;
    case HTML(TAG_FRAMESET):
        return IN_FRAMESET;
    case HTML(TAG_HTML):
        return builder.head ? AFTER_HEAD : BEFORE_HEAD;
    default:
        return IN_BODY;
    }
}

// https://html.spec.whatwg.org/#reset-the-insertion-mode-appropriately
void reset_insertion_mode(void) {
    static const uint8_t mode_tags[] = {
        TAG_TD,       TAG_TH,    TAG_TR,       TAG_TBODY, TAG_THEAD, TAG_TFOOT,    TAG_CAPTION,
        TAG_COLGROUP, TAG_TABLE, TAG_TEMPLATE, TAG_HEAD,  TAG_BODY,  TAG_FRAMESET,
    };
    Position position = 1;
    for (uint32_t i = 0; i < COUNT_OF(mode_tags); i++)
        position = max_u32(position, find_topmost(mode_tags[i]));
    bool is_context = position == 1 && builder.context;
    switch_mode(get_mode_for_element(
        is_context ? builder.context : get_open_element(position)->name, is_context));
}

static COLD Mode process_in_rare_mode(Mode rules, TokenType type) {
    switch (rules) {
    case INITIAL:
        return process_initial(type);
    case BEFORE_HTML:
        return process_before_html(type);
    case BEFORE_HEAD:
        return process_before_head(type);
    case IN_HEAD:
        return process_in_head(type);
    case IN_HEAD_NOSCRIPT:
        return process_in_head_noscript(type);
    case AFTER_HEAD:
        return process_after_head(type);
    case IN_TEXT:
        return process_in_text(type);
    case IN_CAPTION:
        return process_in_caption(type);
    case IN_COLUMN_GROUP:
        return process_in_column_group(type);
    case IN_TEMPLATE:
        return process_in_template(type);
    case AFTER_BODY:
    case AFTER_AFTER_BODY:
        return process_after_body(type);
    case IN_FRAMESET:
        return process_in_frameset(type);
    default:
        return process_after_frameset(type);
    }
}

// Tests the common modes in the order in which they delegate tokens, which avoids a jump table.
static HOT void process_token(TokenType type) {
    Mode rules = UNLIKELY(open_elements.current->html_below) ? process_in_foreign_content(type)
                                                             : builder.mode;
    do {
        if (rules == IN_CELL)
            rules = process_in_cell(type);
        if (rules == IN_BODY)
            rules = process_in_body(type);
        if (rules == DONE)
            break;
        if (rules == IN_ROW)
            rules = process_in_row(type);
        if (rules == DONE)
            break;
        if (rules == IN_TABLE_BODY)
            rules = process_in_table_body(type);
        if (rules == IN_TABLE)
            rules = process_in_table(type);
        if (rules < FIRST_COMMON_MODE)
            rules = process_in_rare_mode(rules, type);
    } while (rules != DONE);
    builder.foster_parenting = false;
}

static void process_doctype(void) {
    if (builder.mode != INITIAL)
        return;
    insert_doctype();
    document.properties.quirks = is_quirks_doctype(&tokenizer.doctype);
    switch_mode(BEFORE_HTML);
}

// The end of the file changes the tree only by inserting missing html, head and body elements.
static void process_end_of_file(void) {
    if (builder.mode == IN_TEXT)
        process_in_text(TOKEN_END_OF_FILE);
    while (find_topmost(TAG_TEMPLATE))
        close_template();
    while (builder.mode <= AFTER_HEAD)
        process_in_rare_mode(builder.mode, TOKEN_END_OF_FILE);
    // Fills template contents first, inner before outer, so that their clones are complete.
    for (NodeId id = builder.has_selectedcontent ? document.nodes.count : 0; id-- > ROOT_NODE;)
        if (id == ROOT_NODE || get_node_kind(id) == KIND_FRAGMENT)
            fill_selected_content(id);
}

static bool allows_cdata(void) {
    return open_elements.current->html_below;
}

// The context element is pushed onto the stack as a substitute for the html element.
// https://html.spec.whatwg.org/#html-fragment-parsing-algorithm
static void begin_fragment(Name context) {
    create_node(ELEMENT_INFO(context), 0, 0);
    push_element(ROOT_NODE, HTML(TAG_HTML));
    open_elements.current->html_below = get_name_namespace(context) != NAMESPACE_HTML;
    if (context == HTML(TAG_TEMPLATE)) {
        create_node(KIND_FRAGMENT, 0, 0);
        words_push(&builder.template_modes, IN_TEMPLATE);
    }
    if (context == NAME(TAG_ANNOTATION_XML, NAMESPACE_MATH) &&
        builder.flags & PARSER_CONTEXT_ENCODES_HTML)
        get_node(ROOT_NODE)->info |= IS_HTML_ANNOTATION;
    if (context == HTML(TAG_FORM) || builder.flags & PARSER_CONTEXT_IS_IN_FORM)
        builder.form = ROOT_NODE;
    tokenizer.content = get_content_type(context);
    reset_insertion_mode();
}

void parser_begin(Name context, uint32_t flags) {
    document.properties.scripting = (flags & PARSER_SCRIPTING) != 0;
    builder.flags = (uint8_t)flags;
    builder.context = context;
    builder.frameset_ok = true;
    tokenizer.allows_cdata = allows_cdata;
    open_elements_begin();
    formatting_begin();
    create_node(KIND_NONE, 0, 0);
    if (context)
        begin_fragment(context);
    else
        create_node(KIND_DOCUMENT, 0, 0);
}

const uint8_t *parser_run(Span source, bool has_more_source) {
    tokenizer.cursor = source.start;
    tokenizer.end = source.end;
    tokenizer.has_more_source = has_more_source;
    for (;;) {
        if (builder.mode >= FIRST_COMMON_MODE && !open_elements.current->html_below &&
            !(builder.flags & PARSER_DISABLES_FAST_PATH))
            run_fast_path();
        TokenType type = read_next_token();
        if (type <= TOKEN_END_TAG) {
            if (LIKELY(type != TOKEN_TEXT || !span_is_empty(token.text)))
                process_token(type);
        } else if (type == TOKEN_COMMENT) {
            process_comment();
        } else if (type == TOKEN_DOCTYPE) {
            process_doctype();
        } else if (type == TOKEN_PROCESSING_INSTRUCTION) {
            register_marker(insert_comment_or_instruction(KIND_PROCESSING_INSTRUCTION));
        } else if (!end_unwrapped_comment()) {
            if (type == TOKEN_END_OF_FILE)
                process_end_of_file();
            return tokenizer.cursor;
        }
    }
}
