# Benchmarks, on generated traces. BENCH names parts (replay, peer, commands, sweep, views, trace), after --quick for only
# the small inputs. ACCELSIM is the folder gpu-simulator of a built Accel-Sim, to time it too.

$(BUILD)/generate: $(call objects_of,$(wildcard bench/generate/*.c))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

$(BUILD)/bench: $(call objects_of,$(wildcard bench/*.c)) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=pool_run -o $@ $^ $(LIBRARIES)

.PHONY: bench
bench: $(BUILD)/bench $(BUILD)/warpwatt $(BUILD)/generate
	@mkdir -p $(BUILD)/bench-work && cd $(BUILD)/bench-work && SOURCE='$(CURDIR)' WARPWATT=../warpwatt \
		GENERATE=../generate $(if $(ACCELSIM),ACCELSIM='$(abspath $(ACCELSIM))') ../bench $(BENCH)
	@rm -rf $(BUILD)/bench-work
