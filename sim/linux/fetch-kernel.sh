#!/usr/bin/env bash
# Usage: fetch-kernel.sh FOLDER
# Unpacks Debian's current kernel for the guest into FOLDER: vmlinux, uio.ko and headers/.
# Installing the packages instead would change what this machine boots.
set -euo pipefail

folder=$(realpath -m "$1")
# The headers' Makefile holds its own place, so a folder that has moved is fetched again.
grep -qsF "$folder/" "$folder/headers/Makefile" && exit

work=$folder.partial
rm -rf "$work" "$folder"
mkdir -p "$work"/{lists/partial,root}
cd "$work"

# The archive keeps only recent kernels, so this machine's own package lists may be too old.
apt=(-o "Dir::State::Lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
    -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
apt-get "${apt[@]}" -qq update || echo 'setup: apt-get update failed; going on' >&2
release=$(apt-cache "${apt[@]}" depends linux-image-amd64 | sed -n 's/.*Depends: linux-image-//p')
[[ $release ]] || { echo "setup: apt knows no linux-image-amd64" >&2 && exit 1; }
mapfile -t needed < <(apt-cache "${apt[@]}" depends "linux-headers-$release" |
    sed -n 's/.*Depends: \(linux-\(headers\|kbuild\)-.*\)/\1/p')

echo "setup: unpacking Linux $release into $1"
apt-get "${apt[@]}" -qq download "linux-image-$release" "linux-headers-$release" "${needed[@]}"
dpkg-deb --fsys-tarfile linux-image-*.deb |
    tar --extract --wildcards --transform 's|.*/||;s|^vmlinuz.*|vmlinuz|' --directory root \
        '*/vmlinuz-*' '*/uio.ko'
# QEMU would take most of a boot to decompress the kernel, and can also start it as an ELF file.
payload=$(LC_ALL=C grep -m 1 -obaP '\xFD7zXZ\x00' root/vmlinuz | cut -d : -f 1)
tail -c "+$((payload + 1))" root/vmlinuz >vmlinux.xz
xz --decompress --single-stream --stdout vmlinux.xz >root/vmlinux
rm root/vmlinuz
for package in linux-headers-*.deb linux-kbuild-*.deb; do
    dpkg-deb --extract "$package" root
done
ln -s "usr/src/linux-headers-$release" root/headers
ln -s "$(cd root && echo usr/lib/linux-kbuild-*/scripts)" root/scripts
sed -i "s|/usr/src/|$folder/usr/src/|" root/headers/Makefile

mv root "$folder"
rm -rf "$work"
