#!/bin/sh
# run.sh PACKAGE CLANG: installs the package, and a clone of this repository built with Clang, and uses each as a user
# would. Both go to folders of their own, so the machine is left as it was.
set -eu
package=$(realpath "$1") clang=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "install: $*" >&2
    exit 1
}

# check PREFIX LIBDIR, from an empty folder.
check() (
    cd "$(mktemp -d -p "$work")"
    export PATH="$1/bin:$PATH" PKG_CONFIG_PATH="$2/pkgconfig"
    samples=$1/share/warpwatt/traces example=$1/share/warpwatt/examples/counter.c

    warpwatt run "$samples/sgemm" | grep -q complete || fail "no complete run"
    warpwatt report power -o power.csv
    grep -q sgemm power.csv || fail "no power report"
    insts=$(warpwatt query 'SELECT warp_insts FROM run_summary' --format csv | tail -n 1 | tr -d '\r')

    for header in "$1"/include/warpwatt/*.h; do
        cc -std=c99 -pedantic -Wall -Werror -fsyntax-only $(pkg-config --cflags warpwatt) -xc "$header"
    done
    cc "$example" $(pkg-config --cflags --libs warpwatt) -Wl,-rpath,"$2" -o shared
    cc "$example" $(pkg-config --cflags --libs --static warpwatt | sed s/-lwarpwatt/-l:libwarpwatt.a/) -o static
    $clang -xc++ "$example" -xnone $(pkg-config --cflags --libs warpwatt) -Wl,-rpath,"$2" -o c++
    for program in c++ shared static; do
        ./$program "$samples/sgemm" warp_insts | grep -q " $insts on all" || fail "the $program example differs"
    done

    cc -O2 -shared -fPIC "$1/share/warpwatt/examples/plugin.c" $(pkg-config --cflags warpwatt) -o plugin.so
    warpwatt run "$samples/saxpy" --plugin plugin.so --set l1.replacement=dead-loads > /dev/null
    warpwatt report counters | grep -q dead_load_lookups || fail "the example plug-in counts nothing"

    sed -n 's/^WW_API[^(]*\(ww_[a-z_0-9]*\)(.*/\1/p' "$1"/include/warpwatt/*.h | sort > declared
    nm -D -j --defined-only "$2/libwarpwatt.so" | sort | diff declared - || fail "the shared library's symbols differ"
    nm -g -j --defined-only "$2/libwarpwatt.a" | sort | diff declared - || fail "the static library's symbols differ"

    zcat -f "$1"/share/man/man1/warpwatt.1* | grep -q '^\.TH WARPWATT' || fail "no man page"
    bash -c '. "$0" && complete -p warpwatt > /dev/null' "$1/share/bash-completion/completions/warpwatt"
)

apt-get install --simulate "$package" > /dev/null || fail "the package's dependencies cannot be met"
root=$work/root
mkdir -p "$root/var/lib/dpkg"
PATH=$PATH:/usr/sbin:/sbin dpkg --root="$root" --log=/dev/null --force-not-root,depends --install "$package" \
    > "$work/log" 2>&1 || fail "$(cat "$work/log")"
(export PKG_CONFIG_SYSROOT_DIR="$root" && check "$root/usr" "$root/usr/lib/$(cc -print-multiarch)")
echo "install: the package works"

git clone -q "file://$PWD" "$work/clone"
MAKEFLAGS= make -s -j"$(nproc)" -C "$work/clone" install CC="$clang" PREFIX="$work/prefix"
rm -rf "$work/clone"
check "$work/prefix" "$work/prefix/lib"
MAKEFLAGS= make -s uninstall PREFIX="$work/prefix"
[ -z "$(find "$work/prefix" ! -type d)" ] || fail "uninstall leaves files"
echo "install: a clone works, with its checkout gone"
