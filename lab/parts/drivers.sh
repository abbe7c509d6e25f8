# PoCL 7, a real driver for ICD 2, with the LLVM that it needs.
if [[ ! -e pocl/done ]]; then
    echo "lab: fetching PoCL 7"
    rm -rf pocl
    micromamba create -q -y -p "$lab/pocl" -c conda-forge 'pocl-cpu=7' >/dev/null
    touch pocl/done
fi
