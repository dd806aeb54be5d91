# Drives the HTML pages in headless Chromium, through Node.js. `make test` needs neither.

.PHONY: test-browser
test-browser: $(BUILD)/warpwatt
	WARPWATT=$(abspath $<) node tests/browser/pages.mjs
