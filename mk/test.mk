# Tests and sanitizers. FILTER narrows a test run, as in `make test FILTER='dram/*'`.

EXAMPLE := $(BUILD)/examples/counter
TEST_OBJECTS := $(call objects_of,$(call files_under,tests,*.c))
TEST_CFLAGS := -Itests -DEXAMPLE_PROGRAM='"$(EXAMPLE)"'
SANITIZE_CFLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -DCHECK_INVARIANTS
# A report must not pass for the status 1 of bad input.
SANITIZER_OPTIONS := ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	TSAN_OPTIONS=halt_on_error=1
RUN_TESTS = $(BUILD)/tests --timeout 600 $(if $(FILTER),--filter '$(FILTER)')
# A sanitizer's shadow memory can collide with a widely randomized address space. Some containers forbid fixing it.
FIXED_ADDRESSES = $(shell setarch -R true 2> /dev/null && echo setarch -R)

$(TEST_OBJECTS): WARNINGS := -Wall $(TEST_CFLAGS)

$(BUILD)/tests: $(TEST_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcriterion $(LIBRARIES)

$(EXAMPLE): $(call objects_of,examples/counter.c) $(BUILD)/$(SONAME)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,-rpath,'$$ORIGIN/..' -o $@ $^

.PHONY: test pin-samples test-clang sanitize sanitize-threads
test: $(BUILD)/tests $(BUILD)/warpwatt $(EXAMPLE)
	WARPWATT=$(abspath $(BUILD)/warpwatt) $(RUN_TESTS)

pin-samples: $(BUILD)/warpwatt
	sh tests/model/samples.sh $< > tests/model/samples.csv

test-clang:
	$(MAKE) test BUILD=$(BUILD)/clang CC='$(CLANG)'

sanitize:
	$(SANITIZER_OPTIONS) $(FIXED_ADDRESSES) \
		$(MAKE) test BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE_CFLAGS)'

# Criterion cannot run under ThreadSanitizer, which owns the addresses that it maps. So only the program is watched.
sanitize-threads: $(BUILD)/tests $(EXAMPLE) $(BUILD)/generate
	$(MAKE) $(BUILD)/tsan/warpwatt BUILD=$(BUILD)/tsan CFLAGS='-O1 -g -fsanitize=thread'
	$(SANITIZER_OPTIONS) $(FIXED_ADDRESSES) sh tests/threads/run.sh $(BUILD)/tsan/warpwatt $(BUILD)/generate
	$(SANITIZER_OPTIONS) WARPWATT=$(abspath $(BUILD)/tsan/warpwatt) $(FIXED_ADDRESSES) $(RUN_TESTS)
