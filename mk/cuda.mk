# The library that stands in for CUDA, and the targets that need a CUDA toolkit.

STAND_IN := $(BUILD)/libwarpwatt-cuda.so
STAND_IN_OBJECTS := $(call objects_of,$(call files_under,src/tracer/runtime,*.c))

all: $(STAND_IN)

# It is loaded into other people's programs. So it takes from the archive only what it uses, which must leave out the
# readers of traces and their libraries, and it shows none of that.
$(STAND_IN): $(STAND_IN_OBJECTS) $(BUILD)/parts.a src/tracer/runtime/releases.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(filter-out %.map,$^) -lzstd -lxxhash -liberty -lm -pthread \
		-Wl,-Bsymbolic,--exclude-libs,ALL,--version-script,$(filter %.map,$^),-z,nodelete,-z,now

$(BUILD)/parts.a: $(LIBRARY_OBJECTS)
	rm -f $@ && $(AR) qcsT $@ $^

$(call objects_of,src/tracer/runtime/lacking.c) tidy/src/tracer/runtime/lacking.c lint-types: \
	$(BUILD)/generated/lacking.def

$(BUILD)/generated/lacking.def: src/tracer/runtime/lacking.txt
	@mkdir -p $(@D)
	printf 'LACKING(%s)\n' $$(sed '/^#/d' $<) > $@

# The tests run a program on the stand-in, with committed machine code and disassembly in place of a toolkit.
TRACER_TEST_CFLAGS := -DSTAND_IN='"$(STAND_IN)"' -DHOST_PROGRAM='"$(BUILD)/host-program"'
$(BUILD)/obj/tests/tracer/%.o tidy/tests/tracer/%: PROJECT_CFLAGS += $(TRACER_TEST_CFLAGS)
test sanitize-threads bench: $(STAND_IN) $(BUILD)/host-program

$(BUILD)/host-program: $(call objects_of,tests/tracer/host_program.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--defsym,main=host_program -o $@ $^

# CUDA_BIN is the bin folder of the toolkit to use.
CUDA_BIN ?= $(BUILD)/toolkit/bin
with_cuda = PATH='$(abspath $(CUDA_BIN))':"$$PATH"

$(BUILD)/toolkit/bin/nvcc:
	sh mk/toolkit.sh $(BUILD)/toolkit

# `make test-cuda/NAME.MODEL` compiles one program for one model, traces it, and replays the trace.
CUDA_SAMPLES := $(basename $(notdir $(wildcard traces/*/*.cu)))
CUDA_TESTS := $(filter-out command,$(basename $(notdir $(wildcard tests/cuda/*.cu))))
SLOW_TO_COMPILE := isa_library
on_models = $(foreach model,$(2),$(1:%=test-cuda/%.$(model)))
sm_gv100 := 70
sm_rtx2060 := 75
sm_a100 := 80
sm_rtx4090 := 89
sm_h100-sxm := 90a
sm_rtx5090 := 120a
vpath %.cu tests/cuda $(CUDA_SAMPLES:%=traces/%)

.PHONY: test-cuda test-cuda-command samples
test-cuda: test-cuda-command $(call on_models,$(CUDA_SAMPLES) $(CUDA_TESTS),gv100 a100 h100-sxm) \
	$(call on_models,$(filter-out $(SLOW_TO_COMPILE),$(CUDA_TESTS)),rtx2060 rtx4090 rtx5090)

define cuda_program_rule
.PRECIOUS: $(BUILD)/cuda/%.$(1)
$(BUILD)/cuda/%.$(1): %.cu $(wildcard tests/cuda/*.cuh) | $(CUDA_BIN)/nvcc
	@mkdir -p $$(@D)
	$$(with_cuda) nvcc -std=c++17 -lineinfo -cudart shared -lcuda -Wno-deprecated-gpu-targets \
		-gencode arch=compute_$(sm_$(1)),code=sm_$(sm_$(1)) -o $$@ $$<
endef
$(foreach model,gv100 rtx2060 a100 rtx4090 h100-sxm rtx5090,$(eval $(call cuda_program_rule,$(model))))

test-cuda/%: $(BUILD)/cuda/% $(BUILD)/warpwatt $(STAND_IN)
	@$(with_cuda) sh tests/cuda/check.sh $(BUILD)/warpwatt $<

test-cuda-command: $(BUILD)/warpwatt $(STAND_IN) | $(CUDA_BIN)/nvcc
	@$(with_cuda) bash tests/cuda/command.sh $<

# The cubin has no line information, which would name this machine's folders.
.PHONY: tracer-fixture
tracer-fixture: | $(CUDA_BIN)/nvcc
	cd tests/tracer/fixture && export $(with_cuda) && nvcc -arch=sm_80 -cubin -lineinfo scale.cu && \
		nvdisasm -c -gi -hex scale.cubin | sed 's|$(CURDIR)/||g; s/   */  /g' > scale.sass && nvcc -arch=sm_80 -cubin scale.cu

# Volta has no asynchronous copies.
SAMPLE_MODEL := gv100
sample/async_copy: SAMPLE_MODEL := a100

samples: $(CUDA_SAMPLES:%=sample/%)

sample/%: $(BUILD)/warpwatt $(STAND_IN) | $(CUDA_BIN)/nvcc
	rm -rf $(BUILD)/samples/$* && mkdir -p $(BUILD)/samples
	$(with_cuda) $< trace traces/$*/$*.cu --model $(SAMPLE_MODEL) -o $(BUILD)/samples/$*.wwt
	$< unpack $(BUILD)/samples/$*.wwt -o $(BUILD)/samples/$*
	zstd -q -19 --rm $(BUILD)/samples/$*/*.traceg
	sed -i 's/\.traceg$$/&.zst/' $(BUILD)/samples/$*/kernelslist.g
	rm -f traces/$*/kernel* && mv $(BUILD)/samples/$*/* traces/$*
