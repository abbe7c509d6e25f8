# For tests/lab/projects: a GCC with a sysroot of its own, and Windows' build tools to run under Wine.

if [[ ! -d conda-gcc/ready ]]; then
    echo "lab: fetching conda's GCC"
    rm -rf conda-gcc
    micromamba create -q -y -p "$lab/conda-gcc" -c conda-forge gcc_impl_linux-64=13 sysroot_linux-64=2.17 >/dev/null
    mkdir conda-gcc/ready
fi

if [[ ! -d windows-cmake ]]; then
    echo "lab: fetching CMake and Ninja for Windows"
    rm -rf windows-cmake.new
    python3 -m pip install -q --no-compile --root-user-action=ignore --disable-pip-version-check \
        --target windows-cmake.new --platform win_amd64 --only-binary :all: 'cmake==3.31.*' 'ninja==1.11.*'
    mv windows-cmake.new windows-cmake
fi
