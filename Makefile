# Builds build/warpwatt and libwarpwatt. The other targets are in mk/.

BUILD ?= build
CFLAGS ?= -O3 -g
WARNINGS = -Wall -Wextra $(if $(IS_CLANG),,-Wconversion)
PROJECT_CFLAGS := -std=c17 -D_GNU_SOURCE -Iinclude -Isrc -I$(BUILD)/generated -pthread -fPIC -fvisibility=hidden \
	-ffp-contract=off
LIBRARIES := -larchive -lzstd -lz -lsqlite3 -lcsv -linih -lexpat -lxxhash -lunistring -lnlopt -liberty -lm -pthread
OBJCOPY ?= objcopy
CLANG ?= clang
VERSION := $(shell sed -n 's/.*define WW_VERSION "\(.*\)"/\1/p' include/warpwatt/common.h)
IS_CLANG := $(findstring clang,$(shell $(CC) --version 2> /dev/null))
SONAME := libwarpwatt.so.$(firstword $(subst ., ,$(VERSION)))

files_under = $(sort $(shell find $(1) -type f -name '$(2)'))
objects_of = $(1:%.c=$(BUILD)/obj/%.o)

CLI_SOURCES := $(call files_under,src/cli,*.c)
LIBRARY_SOURCES := $(filter-out $(CLI_SOURCES) src/tracer/runtime/%,$(call files_under,src,*.c))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES)) $(BUILD)/generated/assets.o
PROGRAM_OBJECTS := $(call objects_of,$(CLI_SOURCES)) $(LIBRARY_OBJECTS)
ASSETS := $(call files_under,models reports,*) $(call files_under,src,*.sql)
MODULES := $(subst -,_,$(basename $(notdir $(sort $(wildcard src/modules/*.c)))))
COMMANDS := $(basename $(notdir $(wildcard src/cli/commands/*.c)))

.DELETE_ON_ERROR:
.PHONY: all clean FORCE
all: $(BUILD)/warpwatt $(BUILD)/libwarpwatt.a $(BUILD)/$(SONAME)

$(BUILD)/warpwatt: $(PROGRAM_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# The whole library as one object that shows only its API.
$(BUILD)/libwarpwatt.o: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib -o $@ $^
	$(OBJCOPY) --wildcard --keep-global-symbol='ww_*' $@

$(BUILD)/libwarpwatt.a: $(BUILD)/libwarpwatt.o
	$(AR) rcs $@ $<

$(BUILD)/$(SONAME): $(BUILD)/libwarpwatt.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--exclude-libs,ALL -o $@ $< $(LIBRARIES)

$(BUILD)/obj/%.o: %.c | $(BUILD)/generated/commands.def
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/src/modules/%.o: PROJECT_CFLAGS += -DWW_BUILT_IN_MODULE=module_$(subst -,_,$(basename $(@F)))

# Lists of files are written anew on every run, and replaced only when they differ.
update_with = mkdir -p $(@D) && $(1) > $@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

$(BUILD)/generated/modules.def: FORCE
	@$(call update_with,printf 'MODULE(%s)\n' $(MODULES))

$(BUILD)/generated/commands.def: FORCE | $(BUILD)/generated/modules.def
	@$(call update_with,printf 'COMMAND(%s)\n' $(COMMANDS))

$(BUILD)/generated/assets.c: FORCE
	@$(call update_with,sh mk/embed.sh $(ASSETS))

$(BUILD)/generated/assets.o: $(BUILD)/generated/assets.c src/base/asset.h
	$(CC) $(PROJECT_CFLAGS) $(CFLAGS) -c -o $@ $<

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)

-include $(wildcard $(patsubst %.c,$(BUILD)/obj/%.d,$(call files_under,src tests bench examples,*.c)))
