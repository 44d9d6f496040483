// Accesses invalid heap addresses, to test that the sanitizer detects them. Input: one letter.
#include "pages.h"

void fuzz(void) {
    uint8_t misuse = read_input_byte();
    parse_page(SPAN("<p>a"), NO_ARGUMENT, false);
    begin_call(0);
    Buffer buffer = {0};
    volatile uint8_t *block = buffer_reserve(&buffer, 100);
    uint32_t usable = buffer.capacity + HEAP_PADDING;
    heap_allocate(100);
    block[usable - 1] = 1;
    if (misuse == 'p') // past the end
        block[usable] = 1;
    if (misuse == 'b') // before the start
        block[-1] = 1;
    if (misuse == 's') // past the source
        (void)((volatile const uint8_t *)document.source)[document.source_length + HEAP_PADDING];
    if (misuse == 'm') // after a move
        buffer_reserve(&buffer, 1000);
    if (misuse == 'r') // after the release
        begin_call(0);
    block[0] = 1;
}
