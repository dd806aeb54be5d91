#!/bin/bash
# command.sh WARPWATT: `warpwatt trace` as a user meets it, with a CUDA toolkit on PATH.
set -euo pipefail
warpwatt=$(realpath "$1") source=$(realpath "$(dirname "$0")/command.cu")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "command: $*" >&2
    exit 1
}

# expect STATUS PATTERN WORD...: warpwatt with these words ends so, and prints a line that matches.
expect() {
    local wanted=$1 pattern=$2 status=0
    shift 2
    "$warpwatt" "$@" > printed 2>&1 || status=$?
    [ "$status" = "$wanted" ] && grep -Eq -- "$pattern" printed || fail "warpwatt $* gave $status: $(cat printed)"
}

# refused PATTERN WORD...: tracing fails, and leaves no file.
refused() {
    expect 1 "^warpwatt: .*$1" trace -o none.wwt "${@:2}"
    ! compgen -G 'none.wwt*' > /dev/null || fail "tracing $* left a file"
}

headers() {
    rm -rf text && "$warpwatt" unpack "$1" -o text && sed -n "s/^-$2 = //p" text/kernel-*.traceg | xargs
}

expect 0 'device says 42' trace "$source" --model h100-sxm -o source.wwt
[ "$(xargs < printed)" = 'host says hello device says 42' ] || fail "the output is: $(cat printed)"
expect 0 h100-sxm run source.wwt
expect 0 'twice\(threadIdx.x\)' report source
[ "$(headers source.wwt 'waits for')" = '0x0 0x0 0x3' ] || fail "the streams' order is wrong"
[ "$(headers source.wwt 'nvtx range')" = 'outer/inner outer' ] || fail "the ranges are wrong"

nvcc -arch=sm_80 -lineinfo -c "$source" -o app.o
nvcc -arch=sm_80 -cudart shared app.o -o app
nvcc -arch=sm_80 app.o -o static
expect 0 'device says 42' trace ./app -o app.wwt
expect 7 'device says 42' trace app -o again.wwt -- 7
cmp app.wwt again.wwt || fail "two runs gave two traces"
expect 0 'device says 42' trace ./app --kernels speak -o some.wwt
[ "$(headers some.wwt 'kernel id')" = 3 ] || fail "--kernels chose wrongly"

cuobjdump -xelf all app.o > /dev/null && nvdisasm -c -gi -hex ./*.cubin > app.sass
headers app.wwt shmem > /dev/null
"$warpwatt" pack text --listing app.sass -o listed.wwt
expect 0 a100 run listed.wwt
expect 0 'twice\(threadIdx.x\)' report source

refused '-cudart shared' ./static
refused 'no machine code for h100-sxm.*-arch=sm_90' ./app --model h100-sxm
refused 'cudaIpcGetMemHandle' ./app -- lacking
refused 'fill.*command.cu:9|command.cu:9.*fill' ./app -- overrun
refused 'spin.*command.cu:11|command.cu:11.*spin' ./app -- deadlock
refused 'launched no kernel' ./app -- idle
refused 'nvcc could not compile' "$source" --nvcc '-Dmain="a b"'
expect 137 'ended by a signal' trace ./app -o none.wwt -- crash
echo "command: all is as documented"
