// Reclaims the text that edits have replaced.
#pragma once

// Removes the unreferenced ranges that edits added to document.pool, and updates the offsets in the
// nodes. The changes are not recorded, so the caller must write a new image.
void compact_pool(void);
