#include "css/memo.h"

struct MemoPage {
    uint32_t entries[MEMO_PAGE_SIZE];
    uint32_t **link; // the section's pointer to `entries`
    MemoPage *previous;
};

static CALL_STATE MemoPage *free_pages;

void clear_memo(Memo *memo) {
    for (MemoPage *page; (page = memo->last_page);) {
        memo->last_page = page->previous;
        *page->link = NULL;
        page->previous = free_pages;
        free_pages = page;
    }
}

COLD uint32_t *add_memo_page(Memo *memo, NodeId id) {
    if (!memo->sections)
        memo->sections = heap_allocate_zeroed((document.nodes.count / MEMO_SECTION_SIZE + 1) *
                                              sizeof(uint32_t **));
    uint32_t ***pages = &memo->sections[id / MEMO_SECTION_SIZE];
    if (!*pages)
        *pages = heap_allocate_zeroed(MEMO_PAGES_PER_SECTION * sizeof(uint32_t *));
    MemoPage *page = free_pages ? free_pages : heap_allocate(sizeof *page);
    free_pages = free_pages ? page->previous : NULL;
    memset(page->entries, 0, sizeof page->entries);
    page->link = &(*pages)[id % MEMO_SECTION_SIZE / MEMO_PAGE_SIZE];
    page->previous = memo->last_page;
    memo->last_page = page;
    return *page->link = page->entries;
}
