#!/bin/sh
# Builds the module reproducibly with Emscripten 3.1.6 and WABT 1.0.32.
# usage: wasm/build.sh [OUTPUT [EMCC_FLAG...]]
set -eu
output=$(realpath -m "${1:-$(dirname "$0")/wasmhtml.wasm}")
[ $# -eq 0 ] || shift
cd "$(dirname "$0")/.."
mkdir -p "$(dirname "$output")"
# Every wh_* function that a header in c/abi declares is an export.
exports=$(sed -n 's/^[a-z0-9_]* \(wh_[a-z0-9_]*\)(.*/_\1/p' c/abi/*.h | LC_ALL=C sort | paste -sd, -)
# wasm/instrumentation reads these and removes them from the exports.
exports=$exports,_heap_get_dirty_end,_platform_get_page_state_start,_platform_get_page_state_end
exports=$exports,_platform_get_call_state_start,_platform_get_call_state_end
directory=$(mktemp -d)
trap 'rm -r "$directory"' EXIT

# The stack is small because nothing recurses and it is zeroed for every page. It is first in
# memory, so that an overflow traps. By default Binaryen inlines every function that has one
# caller, including the COLD ones.
emcc $(LC_ALL=C ls c/*/*.c) -Ic -std=gnu11 -Wall -Wextra -Werror \
    -O2 -flto -fno-jump-tables -msimd128 -mbulk-memory -msign-ext -mnontrapping-fptoint \
    --no-entry -sSTANDALONE_WASM -sMALLOC=none -sEXPORTED_FUNCTIONS="$exports" \
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=2MB -sMAXIMUM_MEMORY=4GB \
    -sTOTAL_STACK=8KB -Wl,--stack-first \
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20 \
    "$@" -o "$directory/compiled.wasm"

cd wasm
python3 -B -m instrumentation "$directory/compiled.wasm" "$output"
