#include "abi/call.h"

#include "base/platform.h"
#include "style/sheet.h"
#include "url/url.h"

static PAGE_STATE uint8_t *document_end;
static PAGE_STATE uint64_t output_budget;

extern uint8_t __start_page_state[], __stop_page_state[], __start_call_state[], __stop_call_state[];

#define CALL_STATE_SIZE ((size_t)(__stop_call_state - __start_call_state))

void reset_call_state(void) {
    memset(__start_call_state, 0, CALL_STATE_SIZE);
    output.remaining_budget = output_budget;
}

uint8_t *begin_page(uint32_t size, uint32_t memory_kib, uint32_t output_kib) {
    memset(__start_page_state, 0, (size_t)(__stop_page_state - __start_page_state));
    output_budget = (uint64_t)output_kib << 10;
    reset_call_state();
    return heap_begin(size, (uint64_t)memory_kib << 10);
}

void retain_heap(void) {
    document_end = heap_get_top();
    reply.argument_address = platform_get_address(document_end);
}

// The rule index stays on the heap above the document, so that later calls reuse it.
static uint8_t *get_retained_end(void) {
    return rule_index.heap_end > document_end ? rule_index.heap_end : document_end;
}

static CALL_STATE bool is_document_call;

Span begin_call(uint32_t argument_size) {
    if (!document_end)
        fail(FAILURE_BAD_REQUEST);
    heap_release(get_retained_end());
    reset_call_state();
    is_document_call = true;
    uint8_t *argument = heap_allocate(argument_size);
    store_block(argument + argument_size, (Block){0});
    store_block(argument + argument_size + 16, (Block){0});
    return (Span){argument, argument + argument_size};
}

static PAGE_STATE uint8_t *suspended_state;

void suspend_call(void) {
    if (!suspended_state)
        suspended_state = heap_allocate(CALL_STATE_SIZE);
    memcpy(suspended_state, __start_call_state, CALL_STATE_SIZE);
    retain_heap();
    reset_call_state();
}

void resume_call(uint32_t output_kib) {
    if (!suspended_state)
        fail(FAILURE_BAD_REQUEST);
    if (!rule_index.is_from_texts)
        discard_style_sheets();
    discard_base_element();
    heap_release(document_end);
    memcpy(__start_call_state, suspended_state, CALL_STATE_SIZE);
    output_budget = (uint64_t)output_kib << 10;
}

void end_call_with_bytes(Span text, Status status) {
    charge_output((uint64_t)output.words.count * COST_OF_OBJECT);
    if (is_document_call)
        reply.argument_address = platform_get_address(get_retained_end());
    reply.status = status;
    reply.pages = platform_get_page_count();
    reply.text = platform_get_address(text.start);
    reply.text_size = get_span_length(text);
    reply.words = platform_get_address(output.words.items);
    reply.word_count = output.words.count;
}

void end_call_from_offset(uint32_t text_start, Status status) {
    const uint8_t *text = output.text.items ? output.text.items : platform_get_heap_start();
    end_call_with_bytes((Span){text + text_start, text + output.text.count}, status);
}

NodeId validate_node_id(uint32_t id) {
    if (!id || id >= document.nodes.count)
        fail(FAILURE_BAD_REQUEST);
    return id;
}
