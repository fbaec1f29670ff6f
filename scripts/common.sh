# shellcheck shell=bash
# What the other scripts share. They source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# packages_of SECTION... prints the packages in those sections of packages.txt.
packages_of() {
    awk -v wanted=" $* " '
        { sub(/#.*/, "") }
        /^\[/ { gsub(/[][ \t]/, ""); inside = index(wanted, " " $0 " "); next }
        inside && NF { print $1 }' "$root/scripts/packages.txt" | sort -u
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages SECTION... installs what is missing. If it cannot, it says so and lets the build try.
install_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "this system has no apt-get, so nothing is installed; the build names what it cannot find."
        say "Debian's names for all that is needed: $(packages_of "$@" | xargs)"
        return
    fi
    for package in $(packages_of "$@"); do
        if [[ $(dpkg-query --show --showformat='[${db:Status-Status}]' "$package" 2>/dev/null) != *'[installed]'* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    as_root apt-get update -qq >&2 || say "apt-get update failed"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2 ||
        say "going on without these packages, which could not be installed: ${missing[*]}"
}

# build PRESET [OPTION...] configures and builds. It prints to stderr, which leaves stdout to what is run next.
# Scripts that run side by side take turns at it.
build() (
    cd "$root" && exec 9<. && flock 9 && cmake --preset "$1" --log-level=WARNING && cmake --build --preset "$@"
) >&2
