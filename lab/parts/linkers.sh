# More linkers: zig with its Cargo and Python front ends, and Apple's own ld64.

if [[ ! -d python-tools ]]; then
    echo "lab: fetching zig, cargo-zigbuild and maturin"
    rm -rf python-tools.new
    python3 -m pip install -q --no-compile --root-user-action=ignore --disable-pip-version-check \
        --target python-tools.new ziglang cargo-zigbuild maturin
    mv python-tools.new python-tools
fi
