# shellcheck shell=bash
# Finds an nvcc that suits the ready programs. Set $tool to their folder, and source this file.
# shellcheck disable=SC2154

# shellcheck source=.setup/conda.sh
source "$tool/conda.sh"
# shellcheck source=.setup/toolkit.sh
source "$tool/toolkit.sh"

cuda_major=$(<"$tool/cuda-major")
wanted_tools="channels: [conda-forge, nodefaults]
dependencies: [gxx=13, bubblewrap, cuda-nvcc, cuda-cudart-dev, cuda-version=$(tested_release "$cuda_major")]"
own_tools=$(environment_folder "$wanted_tools")

# A zip or a repository may have lost the programs' permissions.
revive_programs() {
    [[ -x $tool/bin/cudalab ]] || chmod -R +x "$tool/bin" "$tool/libexec"
}

# The simulator stands in for the runtime of one major release of CUDA.
nvcc_suits() {
    [[ $(nvcc_release) == "$cuda_major".* ]] && command -v g++ >/dev/null && nvcc_works
}

use_own_tools() {
    private_environment "$wanted_tools" >/dev/null || exit 3
    export PATH=$own_tools/bin:$PATH
}
