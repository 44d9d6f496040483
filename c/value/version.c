#include "value/version.h"

#include "base/ascii.h"

enum {
    HAS_VERSION = 1 << 0,
    HAS_OTHER_FORM = 1 << 1,
    HAS_COLLISION = 1 << 2,
    VERSIONS_RISE = 1 << 3,
    VERSIONS_FALL = 1 << 4,
    DECIMALS_RISE = 1 << 5,
    DECIMALS_FALL = 1 << 6,
};

// Two bitmaps record the values that were written as 3.1 and as 3.10. They are exact for major
// versions that differ by less than 200.
enum { BITMAP_SIZE = 256, MAX_MAJOR_DIGITS = 4 };

static void record_spelling(VersionEvidence *evidence, uint32_t tenths, bool has_trailing_zero,
                            Buffer *storage) {
    uint8_t *bytes = storage->items + evidence->bitmaps_offset + 2 * (tenths / 8 % BITMAP_SIZE);
    bytes[has_trailing_zero] |= (uint8_t)(1 << tenths % 8);
    evidence->flags |= bytes[0] & bytes[1] ? HAS_COLLISION : 0;
}

void add_version(VersionEvidence *evidence, Span text, Buffer *storage) {
    const uint8_t *p = text.start;
    uint32_t major = 0;
    for (; p < text.end && is_digit(*p); p++)
        major = major * 10 + (*p - '0');
    if (find_byte(p, text.end, '.') == text.end)
        return;
    uint32_t minor_length = (uint32_t)(text.end - p) - 1;
    if (*p != '.' || (uint32_t)(p - text.start) - 1 >= MAX_MAJOR_DIGITS || minor_length - 1 >= 2 ||
        !is_digit(p[1]) || (minor_length == 2 && (p[1] == '0' || !is_digit(p[2])))) {
        evidence->flags |= HAS_OTHER_FORM;
        return;
    }
    uint32_t hundredths = (p[1] - '0') * 10u + (minor_length == 2 ? p[2] - '0' : 0);
    uint32_t decimal = major * 100 + hundredths;
    uint32_t version = major * 100 + (minor_length == 2 ? hundredths : hundredths / 10);
    if (evidence->flags & HAS_VERSION) {
        evidence->flags |= (version > evidence->last_version ? VERSIONS_RISE : 0) |
                           (version < evidence->last_version ? VERSIONS_FALL : 0) |
                           (decimal > evidence->last_decimal ? DECIMALS_RISE : 0) |
                           (decimal < evidence->last_decimal ? DECIMALS_FALL : 0);
    } else {
        evidence->flags |= HAS_VERSION;
        evidence->bitmaps_offset = storage->count;
        memset(buffer_reserve(storage, 2 * BITMAP_SIZE), 0, 2 * BITMAP_SIZE);
        storage->count += 2 * BITMAP_SIZE;
    }
    evidence->last_version = version;
    evidence->last_decimal = decimal;
    if (hundredths % 10 == 0)
        record_spelling(evidence, decimal / 10, minor_length == 2, storage);
}

bool may_be_version_sequence(const VersionEvidence *evidence) {
    return !(evidence->flags & HAS_OTHER_FORM);
}

bool is_version_sequence(const VersionEvidence *evidence) {
    uint32_t flags = evidence->flags;
    bool is_sorted_as_versions = !(flags & VERSIONS_RISE && flags & VERSIONS_FALL);
    bool is_sorted_as_decimals = !(flags & DECIMALS_RISE && flags & DECIMALS_FALL);
    return !(flags & HAS_OTHER_FORM) &&
           (flags & HAS_COLLISION || (is_sorted_as_versions && !is_sorted_as_decimals));
}
