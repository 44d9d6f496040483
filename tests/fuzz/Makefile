# Builds c/ natively under AddressSanitizer and UBSan, with one libFuzzer program for each target.
ROOT := ../..
BUILD := $(ROOT)/build/fuzz
CC := clang-14
# An empty vector has NULL for its items, and clang defines NULL + 0. ASan detects other invalid pointers.
SANITIZE := -fsanitize=address,undefined -fno-sanitize=pointer-overflow -fno-sanitize-recover=all
CFLAGS := -std=gnu11 -Wall -Wextra -Werror -O1 -gline-tables-only -I$(ROOT)/c -I. -MMD -MP $(SANITIZE)
# Only the module's own code guides the fuzzer and uses fuel.
MODULE_FLAGS := -fsanitize=fuzzer-no-link -finstrument-function-entry-bare

MODULE := $(filter-out %/platform_wasm.c,$(wildcard $(ROOT)/c/*/*.c))
OBJECTS := $(MODULE:$(ROOT)/%.c=$(BUILD)/%.o) $(patsubst %.c,$(BUILD)/%.o,$(wildcard *.c))
PROGRAMS := $(patsubst targets/%.c,$(BUILD)/bin/%,$(wildcard targets/*.c))

.SECONDARY:
all: $(PROGRAMS)

$(BUILD)/bin/%: $(BUILD)/targets/%.o $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) -fsanitize=fuzzer $^ -o $@

$(BUILD)/c/%.o: $(ROOT)/c/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(MODULE_FLAGS) -c $< -o $@

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c $< -o $@

-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*.d $(BUILD)/c/*/*.d)
