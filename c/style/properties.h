// The CSS properties that affect text, with each value reduced to a few bits of one word.
#pragma once

#include "base/base.h"

typedef uint32_t Style;

// Inherited flags.
#define DISPLAY_INVISIBLE (1u << 0) // visibility: hidden or collapse
#define STYLE_ZERO_SIZE (1u << 1)   // font-size: 0
#define STYLE_TRANSPARENT (1u << 2) // color: transparent
#define STYLE_ZERO_OPACITY (1u << 3)
#define STYLE_KEEPS_SPACES (1u << 4)
#define STYLE_KEEPS_NEWLINES (1u << 5)
#define STYLE_BOLD (1u << 6)
#define STYLE_INHERITED 0x7Fu

#define DISPLAY_ITEMS (1u << 7) // a flex or grid container, whose children are blocks
#define STYLE_SUPERSCRIPT (1u << 8)
#define STYLE_SUBSCRIPT (1u << 9)
#define DISPLAY_NONE (1u << 10)
#define DISPLAY_BLOCK (1u << 11)
#define DISPLAY_INLINE (1u << 12)
#define DISPLAY_ATOMIC (1u << 13)  // an inline-block with DISPLAY_INLINE, otherwise a table cell
#define DISPLAY_DROPPED (1u << 14) // matches the `drop` selector; implies DISPLAY_NONE
#define STYLE_FLOAT (1u << 15)
#define STYLE_ABSOLUTE (1u << 16)
#define STYLE_RELATIVE (1u << 17)
#define STYLE_OFFSET_UP (1u << 18) // from `top` or `bottom`
#define STYLE_OFFSET_DOWN (1u << 19)
#define STYLE_STRUCK (1u << 20)
#define STYLE_WIDE (1u << 21)             // a width that exceeds a digit or two
#define STYLE_ANIMATED (1u << 22)         // an animation may change the opacity
#define STYLE_CLIPS_BACKGROUND (1u << 23) // the background paints transparent text

// Combinations.
#define DISPLAY_CONTENTS (DISPLAY_BLOCK | DISPLAY_INLINE)
#define DISPLAY_MASK (DISPLAY_NONE | DISPLAY_CONTENTS | DISPLAY_ATOMIC | DISPLAY_ITEMS)
#define STYLE_WHITE_SPACE (STYLE_KEEPS_SPACES | STYLE_KEEPS_NEWLINES)
#define STYLE_SCRIPT (STYLE_SUPERSCRIPT | STYLE_SUBSCRIPT)
#define STYLE_OFFSET_SLIGHTLY_UP (STYLE_OFFSET_UP | STYLE_OFFSET_DOWN)
// The element has a box, but its text is not painted.
#define STYLE_CONCEALED                                                                            \
    (DISPLAY_INVISIBLE | STYLE_ZERO_SIZE | STYLE_TRANSPARENT | STYLE_ZERO_OPACITY)
#define STYLE_HIDDEN (DISPLAY_NONE | STYLE_CONCEALED)

// The size of a horizontal margin or padding. The four sizes occupy two bits each.
typedef enum {
    GAP_NONE,
    GAP_NARROW, // 2px to under 4px
    GAP_THIN,   // a quarter of an em, which is also used to group the digits of one number
    GAP_WIDE,   // 4px or more
} Gap;
enum { MARGIN_LEFT_SHIFT = 24, MARGIN_RIGHT_SHIFT = 26 };
enum { PADDING_LEFT_SHIFT = 28, PADDING_RIGHT_SHIFT = 30 };
#define STYLE_GAPS 0xFF000000u

static HOT Gap add_gaps(Gap a, Gap b) {
    return a && b ? GAP_WIDE : (Gap)(a | b);
}

static HOT Gap get_left_gap(Style style) {
    return add_gaps(style >> MARGIN_LEFT_SHIFT & 3, style >> PADDING_LEFT_SHIFT & 3);
}

static HOT Gap get_right_gap(Style style) {
    return add_gaps(style >> MARGIN_RIGHT_SHIFT & 3, style >> PADDING_RIGHT_SHIFT & 3);
}

// The sets of flags that callers request. A rule that cannot change a requested flag is not
// matched.
#define ROW_PROPERTIES (STYLE_HIDDEN | STYLE_WHITE_SPACE)
#define CELL_PROPERTIES (ROW_PROPERTIES | DISPLAY_ITEMS)
#define BOX_PROPERTIES (ROW_PROPERTIES | DISPLAY_MASK)
#define TEXT_PROPERTIES (~STYLE_BOLD)
