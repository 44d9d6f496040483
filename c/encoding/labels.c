// https://encoding.spec.whatwg.org/#concept-encoding-get
#include "base/ascii.h"
#include "encoding/encoding.h"

typedef struct {
    uint8_t text[23];
    uint8_t encoding;
} Label;

#include "encoding/labels.inc"

// Returns a negative value if `label` sorts before `known`, a positive one if after, else 0.
static HOT int compare_label(Span label, const uint8_t *known) {
    for (; label.start < label.end && *known; label.start++, known++)
        if (to_lower(*label.start) != *known)
            return to_lower(*label.start) - *known;
    return (label.start < label.end) - (*known != 0);
}

Encoding get_encoding_for_label(Span label) {
    label = trim_spaces(label);
    if (equals_ignore_case(label, SPAN("utf-8")))
        return ENCODING_UTF_8;
    for (uint32_t low = 0, high = COUNT_OF(labels); low < high;) {
        uint32_t middle = (low + high) / 2;
        int order = compare_label(label, labels[middle].text);
        if (!order)
            return labels[middle].encoding;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return ENCODING_NONE;
}

Span get_encoding_name(Encoding encoding) {
    return create_string_span(names[encoding]);
}
