# Installs what the steps need. Source it from the root of the checkout. Steps may run side by side, so they take turns.

root=$PWD
# What outlasts the checkout: toolchains and programs.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hashlife-ci
mkdir -p "$cache"

# Installs those of Debian's packages that are missing.
debian_packages() (
    exec 9>"$cache/debian.lock" && flock 9
    if [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]]; then return; fi
    sudo=$( ((EUID == 0)) || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
)

# Mesa's Vulkan device that runs on the processor, on which `--device gpu` gives a card's answers.
software_vulkan() { debian_packages libvulkan1 mesa-vulkan-drivers; }

# conda_packages NAME PACKAGE... makes sure that $cache/NAME holds these packages of conda-forge.
conda_packages() (
    prefix=$cache/$1
    exec 9>"$prefix.lock" && flock 9
    if [[ -f $prefix/installed && $(<"$prefix/installed") == "${*:2}" ]]; then return; fi
    command -v micromamba >/dev/null || { echo "This step needs micromamba, to install ${*:2}." && return 1; }
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}"
    echo "${*:2}" >"$prefix/installed"
)

# From here on, cargo is that of the oldest Rust that we name, with other systems' targets and a folder of its own.
use_oldest_rust() {
    local version
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml).0
    conda_packages "rust-$version" "rust=$version" \
        rust-std-{aarch64-unknown-linux-gnu,x86_64-pc-windows-msvc,x86_64-apple-darwin}="$version"
    export PATH=$cache/rust-$version/bin:$PATH CARGO_TARGET_DIR=$root/target/oldest
    rustc --version | grep "^rustc $version "
}

# Sets `hashlife` to the command as the tests build it. `cargo build` would choose other features, and compile it again.
built_command() {
    cargo test --locked --quiet --no-run
    hashlife=${CARGO_TARGET_DIR:-$root/target}/debug/hashlife
}
