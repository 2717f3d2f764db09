#!/usr/bin/env bash
# control-plane.sh DIR NODES: process 1 of a cluster, in new network, mount and PID namespaces.
set -euo pipefail
dir=$1 nodes=$2 boot=$(dirname "$0")
export KUBECONFIG=$dir/kubeconfig

# Several labs share a few cores. The Go programs have memory to spare, and spin less on one thread.
export GOGC=400 GOMAXPROCS=1

start_network() {
  mount -t tmpfs tmpfs /run
  ip link set lo up
  ip link add br0 type bridge && ip addr add 192.168.77.1/24 dev br0 && ip link set br0 up
  for n in $(seq "$nodes"); do
    ip netns add "node$n"
    ip link add "v$n" type veth peer name eth0 netns "node$n" && ip link set "v$n" master br0 up
    ip -n "node$n" addr add "192.168.77.1$n/24" dev eth0
    ip -n "node$n" link set eth0 up && ip -n "node$n" link set lo up
    ip -n "node$n" route add default via 192.168.77.1
    ip route add "10.244.$n.0/24" via "192.168.77.1$n"
    for m in $(seq "$nodes"); do
      [[ $m == "$n" ]] || ip -n "node$n" route add "10.244.$m.0/24" via "192.168.77.1$m"
    done
  done
  ip route add 10.96.0.0/16 via 192.168.77.11
  # Each packet meets a node's rules once, and not again on the switch between the nodes.
  sysctl -qew net.bridge.bridge-nf-call-iptables=0
}

start_control_plane() {
  local group
  group=$(grep -E '/cpu(,cpuacct)?/' "$dir/cgroups")/control && mkdir -p "$group" && echo $$ >"$group/cgroup.procs"
  # The data dies with the cluster, so it stays in memory, where no write waits for a disk.
  etcd --data-dir /run/etcd >"$dir/etcd.log" 2>&1 &
  kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir "$dir/certs" \
    --advertise-address 192.168.77.1 --service-cluster-ip-range 10.96.0.0/16 \
    --token-auth-file "$dir/tokens.csv" --authorization-mode RBAC --enable-priority-and-fairness=false \
    --service-account-key-file "$dir/sa.key" --service-account-signing-key-file "$dir/sa.key" \
    --service-account-issuer https://kubernetes.default.svc \
    --kubelet-preferred-address-types InternalIP >"$dir/apiserver.log" 2>&1 &
  until kubectl get --raw /readyz >/dev/null 2>&1; do sleep 1; done
  kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
    --service-account-private-key-file "$dir/sa.key" --root-ca-file "$dir/certs/apiserver.crt" \
    --node-monitor-grace-period 25s --horizontal-pod-autoscaler-sync-period 5s \
    --kube-api-qps 100 --flex-volume-plugin-dir "$dir/flex" >"$dir/controller-manager.log" 2>&1 &
  kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 >"$dir/scheduler.log" 2>&1 &
}

# Each kubelet gets a cgroup subtree below the caller's own, and sees it as the root.
start_node() {
  local group
  while read -r group; do
    group=$group/node$1
    mkdir -p "$group"
    if [[ -e $group/cpuset.cpus ]]; then
      for f in cpuset.cpus cpuset.mems; do
        cat "$group/../../$f" >"$group/../$f" && cat "$group/../$f" >"$group/$f"
      done
    fi
    echo $BASHPID >"$group/cgroup.procs"
  done <"$dir/cgroups"
  exec nsenter --net="/run/netns/node$1" unshare --mount --uts --cgroup "$boot/node.sh" "$dir" "$1"
}

start_network
start_control_plane
for n in $(seq "$nodes"); do start_node "$n" >"$dir/node$n.log" 2>&1 & done
wait
