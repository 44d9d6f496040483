// Finds the end of a tag with one scan instead of one per attribute, if its values are in double
// quotes. The tag's flags come from a filter on the same bytes.
#pragma once

#include "tokenizer/tokenizer.h"

// The filter has one bit for each pattern of four bytes that occurs in a flagged attribute.
enum {
    HIDDEN_PATTERN = 1 << 0,        // "idde"
    COLSPAN_PATTERN = 1 << 1,       // "lspa"
    ROWSPAN_PATTERN = 1 << 2,       // "wspa"
    STYLE_PATTERN = MAY_HAVE_STYLE, // "styl"
    ROLE_PATTERN = MAY_HAVE_ROLE,   // "role"
    CLASS_PATTERN = MAY_HAVE_CLASS, // "lass"
    ID_PATTERN = MAY_AFFECT_LAYOUT, // "id" between two delimiters
    STYLE_PATTERNS = HIDDEN_PATTERN | COLSPAN_PATTERN | ROWSPAN_PATTERN | STYLE_PATTERN,
};

// Bytes are compared by their low nibble, which ignores case and fits a 16-byte table.
#define IF_NIBBLE(nibble, c, bits) ((nibble) == ((c)&15) ? (bits) : 0)
#define PATTERN_BITS(nibble, index)                                                                \
    (IF_NIBBLE(nibble, "idde"[index], HIDDEN_PATTERN) |                                            \
     IF_NIBBLE(nibble, "lspa"[index], COLSPAN_PATTERN) |                                           \
     IF_NIBBLE(nibble, "wspa"[index], ROWSPAN_PATTERN) |                                           \
     IF_NIBBLE(nibble, "styl"[index], STYLE_PATTERN) |                                             \
     IF_NIBBLE(nibble, "role"[index], ROLE_PATTERN) |                                              \
     IF_NIBBLE(nibble, "lass"[index], CLASS_PATTERN) |                                             \
     IF_NIBBLE(nibble, "\"id="[index], ID_PATTERN) |                                               \
     IF_NIBBLE(nibble, "/id/"[index], ID_PATTERN) | IF_NIBBLE(nibble, " id "[index], ID_PATTERN) | \
     IF_NIBBLE(nibble, "\tid\t"[index], ID_PATTERN) |                                              \
     IF_NIBBLE(nibble, "\nid\n"[index], ID_PATTERN) |                                              \
     IF_NIBBLE(nibble, "\fid\f"[index], ID_PATTERN) |                                              \
     IF_NIBBLE(nibble, "\rid\r"[index], ID_PATTERN))
#define STOP_BYTE(nibble, unused) (IF_NIBBLE(nibble, '>', '>') | IF_NIBBLE(nibble, '\'', '\''))
#define NIBBLE_TABLE(F, x)                                                                         \
    ((Block){F(0, x), F(1, x), F(2, x), F(3, x), F(4, x), F(5, x), F(6, x), F(7, x), F(8, x),      \
             F(9, x), F(10, x), F(11, x), F(12, x), F(13, x), F(14, x), F(15, x)})

// Returns, in each lane, the bits of the patterns that may start there.
static HOT Block match_patterns(const uint8_t *p) {
    return lookup_lanes(NIBBLE_TABLE(PATTERN_BITS, 0), load_block(p) & 15) &
           lookup_lanes(NIBBLE_TABLE(PATTERN_BITS, 1), load_block(p + 1) & 15) &
           lookup_lanes(NIBBLE_TABLE(PATTERN_BITS, 2), load_block(p + 2) & 15) &
           lookup_lanes(NIBBLE_TABLE(PATTERN_BITS, 3), load_block(p + 3) & 15);
}

static HOT uint32_t get_pattern_flags(Block matches) {
    uint64_t bits = ((BlockHalves)matches)[0] | ((BlockHalves)matches)[1];
    bits |= bits >> 32;
    bits |= bits >> 16;
    bits |= bits >> 8;
    return ((uint32_t)bits & ATTRIBUTE_FLAGS) |
           (bits & STYLE_PATTERNS ? MAY_AFFECT_LAYOUT | MAY_HAVE_STYLE : 0);
}

// Returns the address of the first '>', '\'' or NUL from `p` on, and the patterns before it.
static HOT const uint8_t *scan_patterns(const uint8_t *p, Block *matches) {
    static const uint8_t prefix_masks[32] = {[0 ... 15] = 0xFF};
    for (*matches = (Block){0};; p += 16) {
        Block block = load_block(p), new_matches = match_patterns(p);
        BlockMask stops = lookup_lanes(NIBBLE_TABLE(STOP_BYTE, 0), block & 15) == block;
        if (has_set_lane(stops)) {
            uint32_t index = find_first_set_lane(stops);
            *matches |= new_matches & load_block(prefix_masks + 16 - index);
            return p + index;
        }
        *matches |= new_matches;
    }
}

// Like skip_attributes, but never sets SELF_CLOSING, may set more ATTRIBUTE_FLAGS, and returns NULL
// if it cannot prove that the first '>' ends the tag.
//
// Without single quotes, that '>' is in a value only if the last '"' before it opens the value,
// and an opening quote follows '=' or whitespace.
static HOT const uint8_t *skip_quoted_attributes(const uint8_t *p, uint32_t *flags) {
    *flags = 0;
    if (is_attribute_prefix(load_u64(p), 5)) { // most often the only attribute
        *flags = get_attribute_flags((Span){p + 1, p + 6});
        p += 8;
        SKIP_UNTIL(p, (block == '"') | (block == 0));
        if (UNLIKELY(!*p))
            return NULL;
        if (p[1] == '>')
            return p + 1;
    }
    Block matches;
    p = scan_patterns(p, &matches);
    const uint8_t *quote = p - 1;
    if (*quote != '"') {
        quote -= *quote == '/';
        quote -= *quote == ' ';
    }
    if (UNLIKELY(*p != '>' || *quote != '"' || quote[-1] == '=' || quote[-1] <= ' '))
        return NULL;
    *flags |= get_pattern_flags(matches);
    return p;
}
