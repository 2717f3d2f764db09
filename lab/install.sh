#!/usr/bin/env bash
# Install what the lab needs on Debian, as root. Whatever is already there is left alone.
#
#   lab/install.sh        a bare cluster: Kubernetes, containerd, Prometheus and a small image
#   lab/install.sh shop   that, and the shop's image, for `python -m lab up` and `record`
set -euo pipefail
lab=$(dirname "$(realpath "$0")")
top=$(dirname "$lab")
build=$top/.build/lab
python=$top/.venv/bin/python
debian=(containerd:containerd runc:runc containernetworking-plugins nftables iproute2 conntrack openssl procps mmdebstrap debian-archive-keyring)
conda=('kubernetes-server=1.34' 'kubernetes-node=1.34' 'kubernetes-client=1.34' etcd coredns prometheus)
release=trixie release_python=3.13

fail() { echo "lab/install.sh: $*" >&2 && exit 1; }

# `once NAME RECIPE` runs make_NAME unless it has already finished with this recipe.
once() {
  [[ $(cat "$build/$1.done" 2>/dev/null) != "$2" ]] || return 0
  echo "lab/install.sh: making $1" >&2
  rm -f "$build/$1.done"
  "make_$1"
  echo "$2" >"$build/$1.done"
}

make_tools() {
  rm -rf "$build/tools"
  "$python" "$top/scripts/conda_install.py" "$build/tools" "${conda[@]}"
}

# `make_root NAME PACKAGES [OPTION]...` makes NAME.tar, the root file system of an image.
make_root() {
  mmdebstrap --quiet --variant=essential --include="$2" --skip=output/dev \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    "${@:3}" "$release" "$build/$1.partial.tar"
  mv "$build/$1.partial.tar" "$build/$1.tar"
}

make_base() { make_root base python3; }

make_shop() {
  local wheels=$build/wheels
  rm -rf "$wheels"
  "$python" -m pip install -q --target "$wheels" --no-compile --only-binary=:all: \
    --python-version "$release_python" --root-user-action=ignore -r "$lab/shop/requirements.txt"
  # The database is made when its pod starts, and never compiles queries, so LLVM can go.
  make_root shop python3,python3-psycopg2,nginx-light,postgresql,redis-server,nats-server \
    --essential-hook='mkdir -p "$1/etc/postgresql-common" && echo "create_main_cluster = false" >"$1/etc/postgresql-common/createcluster.conf"' \
    --dpkgopt=force-confold \
    --customize-hook="sync-in '$wheels' /usr/lib/python3/dist-packages" \
    --customize-hook='chroot "$1" python3 -m compileall -qq /usr/lib/python3/dist-packages' \
    --customize-hook='rm -f "$1"/usr/lib/*/lib{LLVM,z3}* "$1"/usr/lib/postgresql/*/lib/llvmjit*' \
    --customize-hook='chroot "$1" sh -c "ln -s /usr/lib/postgresql/*/bin/* /usr/local/bin"'
  rm -rf "$wheels"
}

[[ $# == 0 || $* == shop ]] || { sed -n '2,5s/^# \?//p' "$0" >&2 && exit 2; }
((EUID == 0)) || fail "run this as root"
[[ -x $python ]] || fail "run make install first"
mkdir -p "$build"
exec 9>"$build/install.lock" && flock 9

"$top/scripts/apt-install" "${debian[@]}"
once tools "${conda[*]}"
once base "$release $(declare -f make_root make_base | sha256sum)"
if [[ $* == shop ]]; then
  once shop "$release $(declare -f make_root make_shop | cat - "$lab/shop/requirements.txt" | sha256sum)"
fi
