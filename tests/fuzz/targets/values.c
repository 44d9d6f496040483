// Input: a byte of options, a byte each for the language and a forced type, and lines of cell text
// that fill a table of two columns.
#include "abi/columns.h"
#include "pages.h"

static Response read_columns(uint32_t flags, uint32_t forced_type) {
    bool is_forced = forced_type <= COLUMN_DATETIME;
    Span request = JOIN(WORDS(HEADER_TH, 0, 0, 0), is_forced ? WORDS(1, forced_type) : WORDS(0),
                        WORDS(0, 0), SPAN("auto\0auto\0\0"), is_forced ? SPAN("a\0") : SPAN(""));
    Response response = REQUEST(wh_columns, JOIN(request, WORDS(0)), ROOT_NODE, flags, 0, 0, 0);
    REQUIRE(response.status == STATUS_OK);
    return response;
}

// Returns the rest of the input as a table. "<" starts no tag, so the table has no links.
static Span create_table(Span language) {
    static uint8_t rows[1 << 16];
    uint8_t *end = rows;
    uint32_t cell_count = 0;
    for (const uint8_t *p = input.start; p < input.end && end < rows + sizeof rows - 32; p++) {
        const char *markup = *p == '<'          ? "&lt;"
                             : *p != '\n'       ? NULL
                             : ++cell_count % 2 ? "<td>"
                                                : "<tr><td>";
        if (markup)
            end = (uint8_t *)stpcpy((char *)end, markup);
        else
            *end++ = *p;
    }
    return JOIN(SPAN("<meta charset=utf-8><table lang="), language, SPAN("><tr><th>a<th>b<tr><td>"),
                (Span){rows, end});
}

void fuzz(void) {
    Span languages[] = {SPAN("en"), SPAN("de"), SPAN("fr"), SPAN("ru"), SPAN("cs"), SPAN("ja")};
    uint32_t options = read_input_byte();
    uint32_t flags = COLUMNS_TYPED | COLUMNS_EMPTY_IS_MISSING | COLUMNS_WITH_SCHEMA |
                     (options & 3 ? TABLE_CLEAN : 0) | (options & 4 ? COLUMNS_ACCOUNTING : 0) |
                     (options & 8 ? TABLE_RAW : 0) | (options & 16 ? COLUMNS_ERRORS_AS_NULL : 0) |
                     (options & 32   ? COLUMNS_AS_ARROW
                      : options & 64 ? COLUMNS_LIKE_PANDAS
                                     : 0);
    Span language = languages[read_input_byte() % COUNT_OF(languages)];
    uint32_t forced_type = read_input_byte() % 16;
    parse_page(create_table(language), NO_ARGUMENT, false);

    Response deferred = read_columns(flags, forced_type);
    Span words = copy_span(make_span(deferred.words, 4 * deferred.word_count));
    Span text = copy_span(deferred.text);
    // An inferred type fits every cell: the words end with two failed row numbers, among others.
    if (forced_type > COLUMN_DATETIME && deferred.word_count > 4 && deferred.words[2] == 2)
        REQUIRE(!deferred.words[deferred.word_count - 6] &&
                !deferred.words[deferred.word_count - 8]);

    // COLUMNS_LINKS_ALL makes the module accumulate, decide and convert separately, as in a stream.
    Response accumulated = read_columns(flags | COLUMNS_LINKS_ALL, forced_type);
    REQUIRE(span_equals(words, make_span(accumulated.words, 4 * accumulated.word_count)));
    REQUIRE(span_equals(text, accumulated.text));
}
