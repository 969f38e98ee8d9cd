# Installing, and the Debian package. The Makefile includes this.

PREFIX ?= /usr/local
DEB_MAINTAINER ?= warrant local build <warrant@packages.invalid>

VERSION = $(shell sed -n 's/^.define WR_VERSION "\(.*\)"/\1/p' include/warrant.h)
DEB_TREE := build/deb/warrant

.PHONY: install uninstall deb package-test

# After `sudo make install`, a manifest that root owns would stop the next install.
install: all
	@prefix=$$(realpath --canonicalize-missing --no-symlinks "$(PREFIX)") && umask 022 && \
		DESTDIR="$(DESTDIR)" cmake --install build --prefix "$$prefix"
	@rm -f build/install_manifest.txt

# Removes the files that `install` would write. No ledger or secret is among them.
uninstall: all
	@stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && \
		$(MAKE) --no-print-directory install DESTDIR="$$stage" >/dev/null && \
		find "$$stage" ! -type d -printf '%P\0' | xargs -0 -I {} rm -fv "$(DESTDIR)/{}"
	@for own in "$(DESTDIR)$(PREFIX)/share/doc/warrant" "$(DESTDIR)$(PREFIX)/share/warrant"; do \
		[ ! -d "$$own" ] || find "$$own" -type d -empty -delete; \
	done

# It packs what `make` built, in a folder of its own, so that nothing is compiled twice.
deb:
	@scripts/install-packages deb
	@$(MAKE) --no-print-directory all
	@rm -rf build/deb && mkdir -p $(DEB_TREE)
	@cp -R packaging/debian $(DEB_TREE)
	@echo "Maintainer: $(DEB_MAINTAINER)" | cat - packaging/debian/control > $(DEB_TREE)/debian/control
	@printf 'warrant (%s) unstable; urgency=medium\n\n  * Built by make deb.\n\n -- %s  %s\n' \
		"$(VERSION)" "$(DEB_MAINTAINER)" "$$(date -R)" > $(DEB_TREE)/debian/changelog
	@cd $(DEB_TREE) && MAKEFLAGS= DEB_BUILD_OPTIONS=noautodbgsym \
		dpkg-buildpackage --build=binary --no-sign > ../log 2>&1 || { cat ../log; exit 1; }
	@ls build/deb/*.deb

# Builds a clone of the last commit once, and tries both ways of installing it.
package-test: $(VENV)/installed
	$(VENV)/bin/pytest tests/packaging/installed
