// Records the links, images, emphasis and code of the text that is accumulating in output.text, and
// writes that text as Markdown inline content.
#pragma once

#include "dom/document.h"
#include "markdown/escaping.h"

typedef enum {
    INLINE_NONE,
    INLINE_STRONG,
    INLINE_EMPHASIS,
    INLINE_STRIKETHROUGH,
    INLINE_CODE,
    INLINE_LINK,
    INLINE_IMAGE,
    INLINE_KIND_COUNT,
} InlineKind;

// The position of an opening or closing delimiter.
typedef struct {
    uint32_t offset;        // in output.text
    uint32_t partner_index; // of the other delimiter of the pair
    NodeId element;
    uint32_t url_start, url_end; // of a closing link delimiter, while it is being written
    uint8_t kind;                // an InlineKind, which is INLINE_NONE once the pair is omitted
} Delimiter;

// One run of inline content. The open inlines continue across write_inlines calls.
typedef struct {
    uint32_t start; // of the text in output.text
    VECTOR(Delimiter) delimiters;
    uint32_t open_indexes[INLINE_KIND_COUNT];
    uint32_t open_count;
} Inlines;

// The base of relative URLs. Set it before writing.
extern Span markdown_base_url;

// Returns false, and needs no end_inline, if Markdown cannot nest `kind` at this position.
bool begin_inline(Inlines *inlines, InlineKind kind, NodeId element);
void end_inline(Inlines *inlines, InlineKind kind);

// Appends a one-byte placeholder for `image` to output.text.
void add_image(Inlines *inlines, NodeId image);

// Returns the accumulated text without surrounding whitespace.
Span get_inline_text(const Inlines *inlines);

// Writes `text`, which is the result of get_inline_text.
void write_inlines(Inlines *inlines, Span text, const InlineContext *context);

// Removes the accumulated text from output.text.
void clear_inlines(Inlines *inlines);

// Moves the delimiters after bytes were inserted, one at each of the ascending final offsets.
void shift_inlines(Inlines *inlines, const Words *inserted_offsets);
