#include "parser/formatting.h"

#include "dom/element.h"

CALL_STATE FormattingList formatting;

static CALL_STATE NameSet attribute_pairs, signatures;
static CALL_STATE Buffer pair;
static CALL_STATE Words signature_words;

void formatting_begin(void) {
    RESERVE(formatting.entries, 16);
    *PUSH(formatting.entries) = (FormattingEntry){.marker_count = UINT32_MAX};
}

static HOT void link_after(uint32_t entry, int chain, uint32_t previous, uint32_t *last) {
    uint32_t next = previous == *last ? 0 : get_formatting_entry(previous)->links[chain].next;
    get_formatting_entry(entry)->links[chain] = (Links){previous, next};
    get_formatting_entry(previous)->links[chain].next = entry;
    *(next ? &get_formatting_entry(next)->links[chain].previous : last) = entry;
}

static HOT void unlink_entry(uint32_t entry, int chain, uint32_t *last) {
    Links links = get_formatting_entry(entry)->links[chain];
    get_formatting_entry(links.previous)->links[chain].next = links.next;
    *(links.next ? &get_formatting_entry(links.next)->links[chain].previous : last) =
        links.previous;
}

// Returns an ID that is equal for elements with the same tag and attributes, in any attribute
// order.
static uint32_t compute_signature(NodeId element) {
    signature_words.count = 0;
    words_push(&signature_words, get_node_name(element));
    AttributeIterator list =
        create_attribute_iterator(get_attribute_source(element), NAMESPACE_HTML);
    for (Attribute attribute; read_unique_attribute(&list, &attribute);) {
        pair.count = 0;
        buffer_append(&pair, attribute.name);
        buffer_push(&pair, 0);
        append_text(&pair, attribute.value, ATTRIBUTE_FORM);
        words_push(&signature_words, name_set_add(&attribute_pairs, buffer_slice_from(&pair, 0)));
    }
    uint32_t *words = signature_words.items, count = signature_words.count;
    sort_words(words + 1, count - 1);
    return name_set_add(&signatures, (Span){(uint8_t *)words, (uint8_t *)(words + count)});
}

// Computes the missing signatures, which belong to the last entries with the tag of `newest`, and
// applies the Noah's Ark clause to each.
// https://html.spec.whatwg.org/#push-onto-the-list-of-active-formatting-elements
static COLD void apply_noahs_ark(uint32_t newest) {
    uint32_t entry = newest;
    for (uint32_t previous_entry;
         is_after_last_marker(previous_entry =
                                  get_formatting_entry(entry)->links[CHAIN_SAME_TAG].previous) &&
         !get_formatting_entry(previous_entry)->signature;)
        entry = previous_entry;
    for (; entry; entry = get_formatting_entry(entry)->links[CHAIN_SAME_TAG].next) {
        uint32_t signature = compute_signature(get_formatting_entry(entry)->node);
        words_extend_to(&formatting.last_by_signature, signature);
        uint32_t *last = &formatting.last_by_signature.items[signature];
        uint32_t earliest = find_third_last(*last, CHAIN_IDENTICAL);
        if (earliest)
            remove_formatting(earliest);
        get_formatting_entry(entry)->signature = signature;
        link_after(entry, CHAIN_IDENTICAL, *last, last);
    }
}

void push_formatting(Tag tag) {
    bool may_be_fourth = has_three_formatting_entries(tag);
    RESERVE(formatting.entries, 1);
    uint32_t entry = append_formatting(tag, get_current_node(), get_current_position());
    open_elements.current->formatting = entry;
    if (UNLIKELY(may_be_fourth))
        apply_noahs_ark(entry);
}

void remove_formatting(uint32_t entry) {
    FormattingEntry *removed = get_formatting_entry(entry);
    get_open_element(removed->position)->formatting = 0;
    unlink_entry(entry, CHAIN_ALL, &formatting.last);
    unlink_entry(entry, CHAIN_SAME_TAG,
                 &formatting.last_by_tag[removed->tag - FIRST_FORMATTING_TAG]);
    if (removed->signature)
        unlink_entry(entry, CHAIN_IDENTICAL,
                     &formatting.last_by_signature.items[removed->signature]);
    removed->links[CHAIN_ALL].next = formatting.free_list;
    formatting.free_list = entry;
}

COLD void remove_after_last_marker(void) {
    while (is_after_last_marker(formatting.last))
        remove_formatting(formatting.last);
}

// `entry` is always the last entry with its tag, so the other chains remain ordered.
void move_formatting_after(uint32_t entry, uint32_t bookmark) {
    unlink_entry(entry, CHAIN_ALL, &formatting.last);
    link_after(entry, CHAIN_ALL, bookmark, &formatting.last);
}
