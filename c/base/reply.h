// The record that a host reads after each call. It is in `base` because fail() writes to it.
#pragma once

#include "base/base.h"

// Located at a fixed address. All addresses refer to the module's memory.
typedef struct {
    uint32_t failure; // the Failure that caused a trap, or 0
    uint32_t status;
    uint32_t pages; // memory size in 64 KiB pages, for hosts in which querying it is slow
    uint32_t argument_address; // address at which the host writes the next call's argument
    uint32_t text;
    uint32_t text_size;
    uint32_t words;
    uint32_t word_count;
} Reply;

extern Reply reply;
