// Lists the tokens of a text. It exists to test the module's tokenizer in isolation.
#pragma once

#include "abi/call.h"

void wh_tokenize(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib,
                 uint32_t content_type);
