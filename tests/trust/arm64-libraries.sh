#!/bin/sh
# Usage: arm64-libraries.sh FOLDER PACKAGE...
#
# Unpacks Debian's arm64 packages in FOLDER. It keeps package lists of its own, so the system's
# architectures stay as they are and it needs no root.
set -eu
mkdir -p "$1/lists/partial" "$1/cache"
cd "$1"
shift

apt_arm64() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$PWD/lists" \
        -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

apt_arm64 update
apt_arm64 download "$@"
for package in ./*.deb; do dpkg-deb --extract "$package" .; done
rm -rf ./*.deb lists cache
