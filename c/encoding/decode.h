// Non-streaming decoding.
#pragma once

#include "encoding/encoding.h"

// Returns the UTF-8 for the complete input `bytes`, allocated on the heap.
Span decode_complete_input(Encoding encoding, Span bytes);
