// The encoder for UTF-8, the module's only internal encoding.
#pragma once

#include "base/base.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// Writes `code_point` as one to four bytes, and returns the address after them.
static HOT uint8_t *write_utf8(uint8_t *destination, uint32_t code_point) {
    if (code_point < 0x80) {
        *destination++ = (uint8_t)code_point;
        return destination;
    }
    if (code_point < 0x800) {
        *destination++ = (uint8_t)(0xC0 | code_point >> 6);
    } else {
        if (code_point < 0x10000) {
            *destination++ = (uint8_t)(0xE0 | code_point >> 12);
        } else {
            *destination++ = (uint8_t)(0xF0 | code_point >> 18);
            *destination++ = (uint8_t)(0x80 | (code_point >> 12 & 0x3F));
        }
        *destination++ = (uint8_t)(0x80 | (code_point >> 6 & 0x3F));
    }
    *destination++ = (uint8_t)(0x80 | (code_point & 0x3F));
    return destination;
}
