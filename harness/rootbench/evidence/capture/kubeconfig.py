"""Find and load the credentials of a cluster, as kubectl would."""

import os
from pathlib import Path
from typing import Any

import urllib3
import yaml
from kubernetes import client
from kubernetes import config as untyped_config

from rootbench.errors import RootbenchError

_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


def load_kubeconfig(kubeconfig: Path | None = None, context: str | None = None) -> tuple[client.Configuration, str]:
    """The client's settings, and the namespace that goes with them. Raises RootbenchError.

    Without a file: $KUBECONFIG, then ~/.kube/config, then the pod's ServiceAccount unless a context is named.
    """
    config: Any = untyped_config
    # The package reads KUBECONFIG only once, as it is imported.
    files = str(kubeconfig or os.environ.get("KUBECONFIG") or Path.home() / ".kube" / "config")
    found = any(Path(file).expanduser().exists() for file in files.split(os.pathsep) if file)
    in_pod = not (found or kubeconfig or context) and "KUBERNETES_SERVICE_HOST" in os.environ
    if not found and not in_pod:
        raise RootbenchError(f"there is no kubeconfig at {files}; name one in $KUBECONFIG")
    settings = client.Configuration()
    try:
        if in_pod:
            config.load_incluster_config(settings)
            return settings, _OWN_NAMESPACE.read_text().strip()
        loader = config.kube_config.KubeConfigLoader(
            config.kube_config.KubeConfigMerger(files).config, active_context=context
        )
        settings.host = ""
        loader.load_and_set(settings)
        if not urllib3.util.parse_url(settings.host).host:
            raise ValueError("its context names no server")
        return settings, str(loader.current_context["context"].get("namespace") or "default")
    except yaml.YAMLError:
        # The parser's message quotes the file, which holds credentials.
        raise RootbenchError(f"{files}: not valid YAML") from None
    except (config.ConfigException, OSError, ValueError, TypeError, AttributeError, KeyError) as error:
        raise RootbenchError(f"{files}: not a usable kubeconfig: {error}") from error
