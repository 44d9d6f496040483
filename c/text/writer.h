// Writes rendered text to output.text, one node at a time. A tree walker calls these functions in
// document order. See docs/cell-text.md for the rules.
#pragma once

#include "style/style.h"
#include "text/line.h"

typedef struct {
    bool omits_controls;    // leave out the values of select, input and textarea elements
    bool removes_footnotes; // leave out footnote marks
    bool has_control;       // output: set when a control is visited
    bool has_spaced_digits; // output: set when a space separates the digits of two text nodes
} TextOptions;

extern TextOptions text_options;

// A context is what an element passes to its children: its STYLE_INHERITED, DISPLAY_ITEMS and
// STYLE_SCRIPT flags, and CONTEXT_MATH. Both STYLE_SCRIPT flags together mean slightly raised.
enum { CONTEXT_MATH = 1 << 10, CONTEXT_MASK = (1 << 11) - 1 };

// The actions that enter_element returns. Their low bits are the parent's context.
enum {
    TEXT_SKIP_CHILDREN = 1 << 11,
    TEXT_OMITTED = 1 << 12, // the element has no box; implies TEXT_SKIP_CHILDREN
    TEXT_BLOCK = 1 << 13,
    TEXT_SPACE_AFTER = 1 << 14,
    TEXT_PARENTHESIS_AFTER = 1 << 15,
    TEXT_WALKER_FLAG = 1 << 16, // reserved for the caller
    TEXT_SEPARATOR_SHIFT = 17,  // the separators to request after the element
};

// A separator is a request that is resolved when the next text is written. The low bits are a Gap.
enum {
    SEPARATE_GAP_MASK = 3,
    SEPARATE_DIGITS = 1 << 2,     // a space if there is a digit on both sides
    SEPARATE_FROM_DIGIT = 1 << 3, // a space if there is a digit on either side
    SEPARATE_SCRIPTS = 1 << 4,    // the next text is in another raised or lowered element
    SEPARATE_WITH_SIGN = 1 << 5,  // `sign`, if the next text is a number
};

// To interrupt a walk, call end_text_line, and then save and restore this struct.
typedef struct {
    Line line;
    uint32_t context;
    uint32_t separators;
    NodeId second_rendering; // the second of two renderings of a formula
    uint8_t sign;            // '+', '-', or 'v' for a downward arrow
    bool has_alt;            // an image with alt text was visited
    bool uses_alt_text;      // set for the second pass over a cell without other text
    bool has_code;           // a code element was visited; tracked only with removes_footnotes
    bool has_scripts;        // the current line has raised or lowered text
    bool records_insertions; // see inserted_offsets
} TextWriter;

extern TextWriter text_writer;

// With records_insertions, the offset of each byte that end_text_line has inserted before existing
// text. The walker empties it. Without removes_footnotes, no byte is removed.
extern Words inserted_offsets;

// Starts a text at the end of output.text, for the children of an element with `context`.
static HOT void begin_text(uint32_t context) {
    text_writer = (TextWriter){.line.start = output.text.count, .context = context};
}

// Returns the properties that can affect the text of an element. A block that they make inline
// depends on all TEXT_PROPERTIES.
static HOT Style get_text_properties(Name name, uint32_t categories) {
    return categories & IS_BLOCK ? BOX_PROPERTIES
           : name == HTML(TAG_TD) || name == HTML(TAG_TH)
               ? TEXT_PROPERTIES & ~(STYLE_GAPS | STYLE_WIDE | STYLE_STRUCK)
               : TEXT_PROPERTIES;
}

// Sets text_options.has_spaced_digits for the text that was written from `text` to the end of
// `line`.
static HOT void detect_spaced_digits(Span line, const uint8_t *text) {
    if (text <= line.start)
        return;
    const uint8_t *space = text - (text[-1] == ' ');
    if (space > line.start && is_digit(space[-1]) && space + 1 < line.end && *space == ' ' &&
        is_digit(space[1]))
        text_options.has_spaced_digits = true;
}

// Returns the context for the children of `root`. Hiding of `root` or its ancestors is ignored.
uint32_t get_root_context(NodeId root);

// Writes what precedes the children of `element`, or what replaces them. Every result must be
// passed to exit_element, after the children unless it has TEXT_SKIP_CHILDREN.
uint32_t enter_element(NodeId element);
void exit_element(uint32_t actions);

void write_text_node(NodeId id);

// Completes the current line. This can insert and remove bytes anywhere in it.
void end_text_line(void);

// Starts a new line at the end of output.text, in the same context.
static inline void restart_text_line(void) {
    text_writer.line = (Line){.start = output.text.count};
}

// Writes `text`, which is on the heap, as if it were a text node.
void write_inline_text(Span text, uint32_t form);

// Writes ASCII punctuation or a symbol, which needs no normalization.
void write_symbol(Span symbol);

void request_separators(uint32_t separators);
