#!/usr/bin/env bash
# node.sh DIR N: containerd, the kubelet and kube-proxy of node N, in namespaces of its own.
set -euo pipefail
dir=$1 n=$2 home=$1/node$2

mkdir -p "$home"/{cni,log,lib/disks/{1,2},registries/registry.shop.internal}
chmod 1777 "$home"/lib/disks/*
hostname "worker-$n"
mount -t tmpfs tmpfs /run
mount --bind "$home/log" /var/log && mount --bind "$home/lib" /var/lib
mount -t sysfs sysfs /sys && mount -t tmpfs tmpfs /sys/fs/cgroup
for c in $(cut -d/ -f5 "$dir/cgroups"); do
  mkdir "/sys/fs/cgroup/$c"
  mount -t cgroup -o "${c/systemd/none,name=systemd}" cgroup "/sys/fs/cgroup/$c"
done
# The kubelet rewrites these host-wide settings; it gets copies instead.
for s in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_maxkeys,keys/root_maxbytes}; do
  cat "/proc/sys/$s" >"$home/${s//\//.}" && mount --bind "$home/${s//\//.}" "/proc/sys/$s"
done
mount --make-rshared /
sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.default.disable_ipv6=1

cat >"$home/cni/10-pods.conflist" <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
  "hairpinMode": true,
  "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.244.$n.0/24"}]], "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
cat >"$home/registries/registry.shop.internal/hosts.toml" <<END
server = "http://192.168.77.1:5000"
[host."http://192.168.77.1:5000"]
END
cat >"$home/containerd.toml" <<END
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "lab.local/pause:1"
restrict_oom_score_adj = true
disable_hugetlb_controller = true
disable_apparmor = true
registry = {config_path = "$home/registries"}
cni = {bin_dir = "/usr/lib/cni", conf_dir = "$home/cni"}
[plugins."io.containerd.internal.v1.opt"]
path = "$home/opt"
END
cat >"$home/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
failSwapOn: false
systemReserved: {cpu: "$(($(nproc) > 2 ? $(nproc) - 2 : 0))"}
oomScoreAdj: 0
resolvConf: ""
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
syncFrequency: 5s
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
volumePluginDir: $home/flex
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
END

# Starting a pod gives way to the pods that are serving.
nice containerd -c "$home/containerd.toml" >"$home/containerd.log" 2>&1 &
# The kubelet exits if containerd is still loading its images, and expects to be started again.
while true; do
  while [[ -e $home/kubelet.stopped ]]; do sleep 0.5; done
  nice kubelet --config "$home/kubelet.yaml" --kubeconfig "$KUBECONFIG" --node-ip "192.168.77.1$n" \
    --housekeeping-interval 5s &
  echo $! >"$home/kubelet.pid"
  wait $! || sleep 0.5
done >"$home/kubelet.log" 2>&1 &
until kubectl get node "worker-$n" >/dev/null 2>&1; do sleep 1; done
kube-proxy --kubeconfig "$KUBECONFIG" --proxy-mode nftables --cluster-cidr 10.244.0.0/16 \
  --conntrack-max-per-core 0 --oom-score-adj 0 >"$home/kube-proxy.log" 2>&1 &
wait
