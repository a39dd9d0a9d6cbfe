#!/bin/sh
# index.sh FOLDER ADDRESS [FILES]
#
# Completes a release: to the packages of all systems in FOLDER it adds the install script, the Homebrew formula and
# SHA256SUMS. ADDRESS always serves the latest release, and FILES this one for good.
set -eu
templates=$(cd "$(dirname "$0")" && pwd)
cd "$1"
address=${2%/} files=${3:-$2}

set -- agentboard-[0-9]*.tar.gz
test -f "$1" || { echo "There is no archive in $PWD. \`cargo xtask dist\` builds one." >&2; exit 1; }
version=$(echo "$1" | sed 's/^agentboard-\(.*\)-[^-]*-[^-]*$/\1/')

sources() {
    for system in macos linux; do
        echo "  on_$system do"
        for processor in aarch64:arm x86_64:intel; do
            archive=agentboard-$version-${processor%:*}-$system.tar.gz
            if test -f "$archive"; then
                printf '    on_%s do\n      url "%s"\n      sha256 "%s"\n    end\n' \
                    "${processor#*:}" "${files%/}/$archive" "$(sha256sum "$archive" | cut -d' ' -f1)"
            fi
        done
        echo "  end"
    done
}

sed "s|@ADDRESS@|$address|" "$templates/install.sh" >install.sh
sources | sed -e "s|@VERSION@|$version|; s|@HOMEPAGE@|${address%/releases/*}|" -e '/@SOURCES@/{r /dev/stdin' -e 'd;}' \
    "$templates/agentboard.rb" >agentboard.rb
sha256sum agentboard-* agentboard.rb install.sh >SHA256SUMS
