# A checksum of all that a result depends on, so that a sweep does not take another build's points for its own.
SOURCE_DIGEST := $(BUILD)/generated/source_digest.inc
RESULT_SOURCES := $(call files_under,$(addprefix src/,counters model modules trace timing power store/record) models/opcodes,*)

$(SOURCE_DIGEST): FORCE
	@$(call update_with,cat $(RESULT_SOURCES) | cksum | sed 's/ .*/U/')

$(call objects_of,src/sweep/identity.c) lint-types tidy/src/sweep/identity.c: $(SOURCE_DIGEST)
