#!/usr/bin/env bash
# import-images.sh ARCHIVE LIB: unpack an OCI archive into LIB/containerd, in namespaces that end with it.
set -euo pipefail
mount -t tmpfs tmpfs /run
mount --bind "$2" /var/lib
cat >/run/containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]
END
containerd -c /run/containerd.toml &
daemon=$!
ctr --connect-timeout 60s -n k8s.io images import "$1"
kill "$daemon" && wait "$daemon"
