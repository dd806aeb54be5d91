# Format, layers, types and static analysis. `make tidy/FILE` analyses one file.

C_FILES := $(call files_under,src include tests bench examples mk,*.[ch])

# Each folder of src/ may include only those before it.
LAYERS := base counters model modules trace timing tracer power store ranges report measured run fit sweep advise cli

.PHONY: format lint lint-format lint-layers lint-types lint-tidy
format:
	clang-format -i $(C_FILES)

lint: lint-format lint-layers lint-types lint-tidy

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	awk -v order='$(LAYERS)' -f mk/layers.awk $(filter src/%,$(C_FILES))

lint-types: $(BUILD)/generated/commands.def
	$(CC) $(PROJECT_CFLAGS) $(WARNINGS) -Werror -fsyntax-only $(filter-out tests/% %.h,$(C_FILES))

lint-tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)))

tidy/%: $(BUILD)/generated/commands.def
	clang-tidy --quiet $* -- $(PROJECT_CFLAGS) $(TEST_CFLAGS)
