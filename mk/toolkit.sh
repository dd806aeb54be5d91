#!/bin/sh
# toolkit.sh FOLDER: makes FOLDER/bin that of a CUDA toolkit which has all that the tests and samples need: the one on
# PATH if it has, and otherwise conda-forge's.
set -eu
has() { command -v "$1" > /dev/null; }

if has nvcc && has cuobjdump && has nvdisasm && nvcc --list-gpu-code | grep -x sm_70 > /dev/null &&
    nvcc --list-gpu-code | grep -x sm_120 > /dev/null &&
    echo '#include <nvtx3/nvToolsExt.h>' | nvcc -E -x cu /dev/stdin > /dev/null 2>&1; then
    mkdir -p "$1"
    ln -sfn "$(dirname "$(command -v nvcc)")" "$1/bin"
elif has micromamba; then
    echo "Installing CUDA 12.9 from conda-forge in $1"
    micromamba create -q -y -p "$(realpath -m "$1")" --override-channels -c conda-forge cuda-version=12.9 \
        cuda-nvcc cuda-cuobjdump cuda-nvdisasm cuda-cudart-dev cuda-cccl cuda-nvtx-dev > /dev/null
else
    echo "This needs CUDA 12.8 or 12.9 on PATH, with cuobjdump and nvdisasm, or else micromamba to install it." >&2
    exit 1
fi
