// The exports that a host calls before it has a page.
//
// wasm/instrumentation wraps every export of c/abi that returns nothing. The wrapper takes an extra
// last parameter, the work limit as an f64, and returns the work used as an f64. If the export has
// a `memory_kib` parameter, the wrapper first resets all memory except the input that the host
// wrote, whose sizes must be the first two parameters, and limits the growth of the memory. The
// pass also generates these exports:
//
// - wh_constants_address(index) and wh_constants_size(index) return range 0 or 1 of the constants.
// - wh_skip_constants(index, address, size) excludes a write-protected part of it from the reset.
// - wh_disable_isolation() excludes both, and the memory that the heap has not recorded as used.
#pragma once

#include "abi/call.h"

uint32_t wh_version(void);
uint32_t wh_reply_address(void);
uint32_t wh_page_address(void);
void wh_provide(uint32_t end_address);
void wh_names(void);
