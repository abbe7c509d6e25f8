# Empties a namespace for a `Machine`. $2 is the kernel cache that all machines share.
lib=/usr/lib/x86_64-linux-gnu
cd layers
change /etc
change /usr
for empty in /dev /opt /run /sys/bus /sys/class /sys/module /usr/local /var/cache/ldconfig; do
    mount -t tmpfs -o mode=755 tmpfs $empty
done
mknod -m 666 /dev/null c 1 3
mknod -m 666 /dev/urandom c 1 9
mkdir /usr/local/bin /opt/.pocl
# A sudo that asks nobody for a password. Nothing outside the machine can reach it.
install -m 4755 /usr/bin/setpriv /usr/local/setpriv
printf '#!/bin/sh\nexec /usr/local/setpriv --reuid=0 --regid=0 --clear-groups "$@"\n' >/usr/local/bin/sudo
chmod 755 /usr/local/bin/sudo
mkdir -m 777 home cache tmp
mkdir /run/kernels && mount --bind "$2" /run/kernels
export POCL_CACHE_DIR=/run/kernels
rm -rf /etc/OpenCL/vendors && mkdir -p /etc/OpenCL/vendors
mv $lib/libpocl.so* /opt/.pocl
rm -rf /etc/modprobe.d /usr/lib/modprobe.d /usr/lib/modules
# A loader takes its drivers in a folder's order, which here depends only on the order of the writes.
(cd "$0"/root && find . ! -type d -print0 | LC_ALL=C sort -z | xargs -0r cp -P --parents -t /)
echo ro quiet >cmdline && mount --bind cmdline /proc/cmdline
unset container KUBERNETES_SERVICE_HOST
export HOME="$PWD/home" XDG_CACHE_HOME="$PWD/cache" TMPDIR="$PWD/tmp" PATH=/usr/local/bin:/usr/bin:/usr/sbin

cards=0
gpu() {
    slot=/sys/bus/pci/devices/0000:0$((cards + 1)):00.0
    mkdir -p $slot /sys/bus/pci/drivers/$3 /sys/class/drm/card$cards
    printf '%s\n' 0x030000 >$slot/class
    printf '%s\n' $1 >$slot/vendor
    printf '%s\n' $2 >$slot/device
    printf 'pci:v%08Xd%08Xsv0sd0bc03sc00i00\n' $1 $2 >$slot/modalias
    if [ -n "$3" ]; then
        ln -s /sys/bus/pci/drivers/$3 $slot/driver
        ln -s $slot /sys/class/drm/card$cards/device
    fi
    cards=$((cards + 1))
}

# Writes the other files, and then this one, anew until the folder starts with it. Kernels differ in that.
read_first() (
    cd "${2:-/etc/OpenCL/vendors}"
    for file in $(ls | grep -vx "$1") "$1"; do
        [ "$(ls -U | head -1)" = "$1" ] || { mv "$file" /run && mv "/run/$file" .; }
    done
    [ "$(ls -U | head -1)" = "$1" ]
)
