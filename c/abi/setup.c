#include "abi/setup.h"

#include "base/platform.h"
#include "encoding/encoding.h"

uint32_t wh_version(void) {
    return ABI_VERSION;
}

uint32_t wh_reply_address(void) {
    return platform_get_address(&reply);
}

uint32_t wh_page_address(void) {
    return platform_get_address(platform_get_heap_start());
}

void wh_provide(uint32_t end_address) {
    if (!platform_reserve_heap(end_address - wh_page_address()))
        fail(FAILURE_MEMORY);
}

// Outputs the names of the known tags and then of the encodings, each in ID order from 0.
void wh_names(void) {
    enum { BUDGET_KIB = 1024 };
    begin_page(0, BUDGET_KIB, BUDGET_KIB);
    output_word(KNOWN_TAG_COUNT);
    for (Tag tag = 0; tag < KNOWN_TAG_COUNT; tag++)
        output_string(get_tag_name(tag));
    for (Encoding encoding = 0; encoding < ENCODING_COUNT; encoding++)
        output_string(encoding ? get_encoding_name(encoding) : SPAN(""));
    end_call();
}
