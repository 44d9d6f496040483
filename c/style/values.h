// Parses the value of each property that affects text.
#pragma once

#include "style/properties.h"

typedef struct {
    Style flags;     // may include flags of other properties, which the caller masks out
    Style inherited; // the flags to copy from the parent element
} Value;

// `text` is not empty and excludes `!important`. `*value` is initially zero. Returns false if
// `text` is invalid.
typedef bool ValueParser(Span text, Value *value);

ValueParser parse_animation, parse_background_clip, parse_bottom, parse_box_gaps, parse_color,
    parse_display, parse_float, parse_font, parse_font_size, parse_font_weight, parse_inline_gaps,
    parse_opacity, parse_position, parse_text_decoration, parse_top, parse_vertical_align,
    parse_visibility, parse_white_space, parse_width;

// Whether these values of vertical-align and font-size together imitate a superscript.
bool is_small_top_aligned(Span alignment, Span font_size);
