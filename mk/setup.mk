# A newcomer's first steps: installing the packages, and a first replay.

BUILD_PACKAGES := gcc libc6-dev libarchive-dev libcsv-dev libexpat1-dev libiberty-dev libinih-dev libnlopt-dev \
	libsqlite3-dev liblzma-dev libunistring-dev libxxhash-dev libzstd-dev zlib1g-dev
TEST_PACKAGES := libcriterion-dev pkg-config xz-utils zstd
CHECK_PACKAGES := chromium clang clang-format clang-tidy dpkg-dev git libclang-rt-dev munge nodejs slurm-wlm

.PHONY: setup setup-checks demo
setup:
	@sh mk/packages.sh $(BUILD_PACKAGES) $(TEST_PACKAGES)

# What lint, fuzzing and the browser, install and Slurm tests need besides.
setup-checks: setup
	@sh mk/packages.sh $(CHECK_PACKAGES)

# Whatever compiles waits for one of these, and so for the packages, even under -j.
$(BUILD)/generated/commands.def $(BUILD)/generated/assets.c: \
	| $(filter setup setup-checks,$(MAKECMDGOALS))

demo: $(BUILD)/warpwatt
	@rm -f $(BUILD)/demo.db*
	$< run traces/sgemm --db $(BUILD)/demo.db
	$< report power --db $(BUILD)/demo.db --format csv -o $(BUILD)/demo-power.csv
	@echo 'The power report is $(BUILD)/demo-power.csv.'
