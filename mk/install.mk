# Installing, under DESTDIR and PREFIX or as a Debian package.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INSTALL ?= install

to_prefix = '$(DESTDIR)$(PREFIX)'
to_libdir = '$(DESTDIR)$(LIBDIR)'

# The loader finds a new library through its cache, which only root can write.
refresh_loader = $(if $(DESTDIR),,[ "$$(id -u)" -ne 0 ] || /sbin/ldconfig)

.PHONY: install uninstall deb test-install
install: all $(BUILD)/warpwatt.1 $(BUILD)/warpwatt.bash
	$(INSTALL) -D -t $(to_prefix)/bin $(BUILD)/warpwatt
	$(INSTALL) -D -m 644 -t $(to_libdir) $(BUILD)/libwarpwatt.a $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $(to_libdir)/libwarpwatt.so
	$(INSTALL) -D -m 644 -t $(to_prefix)/lib/warpwatt $(STAND_IN)
	$(INSTALL) -D -m 644 -t $(to_prefix)/include/warpwatt include/warpwatt/*.h
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|; s|@LIBRARIES@|$(LIBRARIES)|' \
		packaging/warpwatt.pc.in | $(INSTALL) -D -m 644 /dev/stdin $(to_libdir)/pkgconfig/warpwatt.pc
	$(INSTALL) -D -m 644 -t $(to_prefix)/share/man/man1 $(BUILD)/warpwatt.1
	$(INSTALL) -D -m 644 $(BUILD)/warpwatt.bash $(to_prefix)/share/bash-completion/completions/warpwatt
	$(INSTALL) -D -m 644 LICENSE $(to_prefix)/share/doc/warpwatt/copyright
	find docs examples traces -type f -exec $(INSTALL) -D -m 644 {} $(to_prefix)/share/warpwatt/{} \;
	@$(refresh_loader)

uninstall:
	rm -f $(addprefix $(to_prefix)/,bin/warpwatt share/man/man1/warpwatt.1 share/bash-completion/completions/warpwatt)
	rm -f $(addprefix $(to_libdir)/,libwarpwatt.a libwarpwatt.so $(SONAME) pkgconfig/warpwatt.pc)
	rm -rf $(addprefix $(to_prefix)/,include/warpwatt lib/warpwatt share/doc/warpwatt share/warpwatt)
	@$(refresh_loader)

$(BUILD)/warpwatt.1: $(BUILD)/warpwatt
	$< help --as man > $@

$(BUILD)/warpwatt.bash: $(BUILD)/warpwatt
	$< help --as bash > $@

deb: all
	rm -rf $(BUILD)/deb $(BUILD)/warpwatt_*.deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/warpwatt PREFIX=/usr LIBDIR=/usr/lib/$$($(CC) -print-multiarch)
	sh packaging/deb.sh $(BUILD)/deb $(VERSION) $(abspath $(BUILD))

test-install: deb
	sh tests/install/run.sh $(BUILD)/warpwatt_$(VERSION)_*.deb '$(CLANG)'
