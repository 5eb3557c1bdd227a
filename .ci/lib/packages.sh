# Shared by the steps that build packages as users get them. Source it from the root of the checkout.
source .ci/lib/tools.sh

# The Python environment that the steps share, and its interpreter: by default the oldest that we name.
tools=$root/target/python
python=

# From here on, release builds are unoptimised and share one directory: the commands stay the ones that users run,
# and take a fraction of the time.
quick_release_builds() {
    export CARGO_TARGET_DIR=$root/target/packages CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off
    # This also overrides the levels that Cargo.toml gives to single packages.
    export RUSTFLAGS='-C opt-level=0'
}

# Puts these Python packages on the PATH.
python_tools() {
    if [[ -z $python ]]; then
        local version
        version=$(sed -n 's/^requires-python = ">=\(.*\)"/\1/p' "$root/pyproject.toml")
        conda_packages "python-$version" "python=$version" pip
        python=$cache/python-$version/bin/python
    fi
    [[ -x $tools/bin/pip ]] || "$python" -m venv "$tools"
    export PATH=$tools/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
    pip install --quiet "$@"
}

# Builds the wheel, and sets `wheel` to its path. It is always built with the same Python, or cargo would start again.
build_wheel() {
    local wheels=$root/target/packages/wheels
    rm -rf "$wheels"
    (
        tools=$root/target/python python=
        python_tools 'maturin>=1.9.4,<2'
        quick_release_builds
        pip wheel --quiet --no-deps --no-build-isolation --config-settings build-args=--locked --wheel-dir "$wheels" "$root"
    )
    wheel=$(echo "$wheels"/hashlife-*-abi3-*.whl)
}

# Installs a fresh wheel among the tools, with the extras named.
install_wheel() {
    build_wheel
    python_tools --force-reinstall --no-deps "$wheel"
    python_tools "${wheel}[$1]"
}
