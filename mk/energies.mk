# Fits the built-in energies to the tables in bench/energies, and rewrites models/energies.

$(BUILD)/fit-energies: $(call objects_of,$(wildcard bench/energies/*.c)) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

.PHONY: energies
energies: $(BUILD)/fit-energies
	@$<
