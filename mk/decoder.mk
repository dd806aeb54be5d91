# `make bench-decoder` replays a transformer's decoder of LAUNCHES launches, within 1% and exactly.

LAUNCHES ?= 100000
DECODER := $(BUILD)/decoder

$(BUILD)/lengthen: $(call objects_of,bench/decoder/lengthen.c) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(DECODER)/short.wwt: bench/decoder/decoder.cu | all $(CUDA_BIN)/nvcc
	@mkdir -p $(@D)
	$(with_cuda) $(BUILD)/warpwatt trace $< --model a100 -o $@

$(DECODER)/$(LAUNCHES).wwt: $(DECODER)/short.wwt | $(BUILD)/lengthen
	$(BUILD)/lengthen $< $(LAUNCHES) $@

.PHONY: bench-decoder
bench-decoder: $(DECODER)/$(LAUNCHES).wwt $(BUILD)/warpwatt
	for percent in 1 0; do \
		rm -f $(DECODER)/$$percent.db; \
		env time -f '%U + %S s of CPU, %M kB of memory' \
			$(BUILD)/warpwatt run $< --tolerance $$percent --threads 1 --db $(DECODER)/$$percent.db || exit; \
		du -h $(DECODER)/$$percent.db; \
	done
