# shellcheck shell=bash
# Sourced by the scripts here, to install the Debian packages that they need.

# What building Impel takes. The last two are for the OpenCL plugin.
build_packages=(gcc libc6-dev binutils meson ninja-build pkgconf opencl-c-headers ocl-icd-libopencl1)

# The HIP plugin's headers, runtime and compiler, where AMD's own ROCm is not installed.
hip_packages=()
[[ -d /opt/rocm ]] || hip_packages=(libamdhip64-dev hipcc rocm-device-libs)

if [[ -e /dev/kfd ]]; then # an AMD GPU
    build_packages+=("${hip_packages[@]}")
fi

# Installs those of the named packages that are missing. Where it cannot, it says so and goes on,
# since the build finds out for itself what is there.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. On Debian, these packages would be used: $*" >&2
        return
    fi

    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do
        if [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing missing Debian packages: ${missing[*]}" >&2
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update >&2 || true # one stale source does not spoil the others
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        echo "They could not be installed. Going on without them." >&2
}

# Sets up a build folder, or makes an old one notice new packages.
configure() {
    local folder=$1
    shift
    if [[ -f $folder/build.ninja ]]; then
        meson configure --clearcache "$folder" >/dev/null
        set -- --reconfigure "$@"
    fi
    local output
    if ! output=$(meson setup "$@" "$folder" 2>&1); then
        echo "$output" >&2
        return 1
    fi
    sed -n 's/^ *\([a-z]*\) *: left out: /skipped: the \1 plugin: /p' <<<"$output" >"$folder/skipped"
}
