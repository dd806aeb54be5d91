#!/bin/sh
# deb.sh WORK VERSION OUTPUT: makes a package in the folder OUTPUT of what is installed under WORK/debian/warpwatt.
set -eu
umask 022
cp "$(dirname "$0")/control" "$1/debian"
cd "$1"
root=debian/warpwatt

printf 'warpwatt (%s) unstable; urgency=medium\n\n  * Built from source.\n\n -- %s  %s\n' \
    "$2" 'The warpwatt authors <>' "$(date -R)" > debian/changelog
strip --strip-unneeded $root/usr/bin/* $root/usr/lib/*/libwarpwatt.so.* $root/usr/lib/warpwatt/*.so
strip --strip-debug $root/usr/lib/*/libwarpwatt.a
gzip -9n $root/usr/share/man/man1/*

mkdir $root/DEBIAN
echo 'activate-noawait ldconfig' > $root/DEBIAN/triggers
dpkg-shlibdeps --warnings=0 $root/usr/bin/* $root/usr/lib/*/libwarpwatt.so.* $root/usr/lib/warpwatt/*.so
dpkg-gencontrol -P$root
dpkg-deb --root-owner-group --build $root "$3"
