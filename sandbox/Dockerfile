ARG BASE=debian:trixie-slim
FROM ${BASE}

RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      bsdextrautils file gawk jq kubectl python3 python3-pandas python3-yaml ripgrep \
 && rm -rf /var/lib/apt/lists/* \
 && mkdir /snapshot /run/index

COPY . /opt/rootbench
RUN chmod -R a+rX /opt/rootbench && python3 -m compileall -q /opt/rootbench

USER 65534:65534
WORKDIR /snapshot
