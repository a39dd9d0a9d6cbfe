#!/bin/sh
# Installs the latest agentboard for Linux or macOS into ~/.local, or into AGENTBOARD_PREFIX.
set -eu

fail() {
    echo "agentboard was not installed: $1" >&2
    exit 1
}

fetch() {
    curl --fail --silent --show-error --location --proto-redir =https --output "$1" "$address/$1" ||
        fail "$address/$1 could not be fetched. Check the network, and try again."
}

# Nothing runs until the whole script has arrived.
main() {
    address='@ADDRESS@' prefix=${AGENTBOARD_PREFIX:-$HOME/.local}
    system=$(uname -m | sed 's/arm64/aarch64/')-$(uname -s | sed 's/Darwin/macos/; s/Linux/linux/')
    mkdir -p "$prefix/bin" "$prefix/share" || fail "$prefix cannot be written. Set AGENTBOARD_PREFIX to another folder."
    prefix=$(cd "$prefix" && pwd)
    scratch=$(mktemp -d "$prefix/bin/.agentboard-install-XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"

    fetch SHA256SUMS
    listed=$(grep " agentboard-[0-9.]*-$system\.tar\.gz\$" SHA256SUMS) ||
        fail "the release has no build for $system. Build it from source."
    archive=${listed##* }
    fetch "$archive"
    found=$(if command -v sha256sum >/dev/null; then sha256sum "$archive"; else shasum -a 256 "$archive"; fi)
    test "${found%% *}" = "${listed%% *}" || fail "the download does not match its checksum. Try again."
    tar -xzf "$archive" --no-same-owner
    version=$(agentboard/agentboard --version) || fail "its program does not run on this machine. Build it from source."

    cp -R agentboard/share/. "$prefix/share"
    mv -f agentboard/agentboard "$prefix/bin/agentboard"
    echo "Installed $version as $prefix/bin/agentboard."
    case :$PATH: in
    *":$prefix/bin:"*) echo "Run \`agentboard\` in a repository, or \`agentboard demo\` to look around." ;;
    *) echo "Add $prefix/bin to your PATH. Then run \`agentboard\` in a repository." ;;
    esac
}

main
