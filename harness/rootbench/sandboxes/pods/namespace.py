"""The calls to the API server, all in the one namespace that the user named."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from kubernetes import client, watch
from kubernetes.client.exceptions import ApiException
from kubernetes.stream import stream
from urllib3.exceptions import HTTPError
from websocket import WebSocket, WebSocketException

from rootbench.errors import RootbenchError
from rootbench.evidence.capture.kubeconfig import load_kubeconfig
from rootbench.sandboxes.pods.manifests import NAME, RUN, Object
from rootbench.sandboxes.pods.place import Place
from rootbench.sandboxes.sandbox import SandboxError

START_SECONDS = 600
"""For a pod to find a node and pull its image."""

_REQUEST_SECONDS = 60
_WATCH_SECONDS = 5
_HOPELESS = {
    "ErrImagePull",
    "ImagePullBackOff",
    "InvalidImageName",
    "CreateContainerConfigError",
    "CreateContainerError",
}


class Namespace:
    def __init__(self, place: Place) -> None:
        self._name = place.namespace
        try:
            self._settings, _ = load_kubeconfig(context=place.context)
        except RootbenchError as error:
            raise SandboxError(f"cannot use the context {place.context!r}: {error}") from error
        self._settings.connection_pool_maxsize = 1024
        api = client.ApiClient(self._settings)
        self._core, self._batch = client.CoreV1Api(api), client.BatchV1Api(api)
        self._networking = client.NetworkingV1Api(api)
        self._plain: Callable[[Any], Any] = api.sanitize_for_serialization

    def put_policy(self, policy: Object) -> None:
        with _errors("store a NetworkPolicy"):
            try:
                self._call(self._networking.create_namespaced_network_policy, body=policy)
            except ApiException as error:
                if error.status != 409:
                    raise
                name = policy["metadata"]["name"]
                self._call(self._networking.replace_namespaced_network_policy, name=name, body=policy)

    def policies(self) -> list[Object]:
        with _errors("list NetworkPolicies"):
            return list(self._call(self._networking.list_namespaced_network_policy)["items"])

    def rehearse(self, job: Object) -> None:
        """A Job whose pod is refused says so only in an event, and tries again."""
        template = job["spec"]["template"]
        with _errors("create a pod"):
            pod = {"metadata": job["metadata"], "spec": template["spec"]}
            self._call(self._core.create_namespaced_pod, body=pod, dry_run="All")

    def create(self, job: Object) -> None:
        with _errors("create a Job"):
            self._call(self._batch.create_namespaced_job, body=job)

    def delete(self, label: str, name: str | None = None) -> None:
        selector = f"{RUN}={label}" + f",{NAME}={name}" * bool(name)
        with _errors("delete Jobs"):
            self._call(
                self._batch.delete_collection_namespaced_job, label_selector=selector, propagation_policy="Background"
            )

    def pod(self, job: str) -> Object | None:
        with _errors("list pods"):
            return next(iter(self._call(self._core.list_namespaced_pod, label_selector=f"{NAME}={job}")["items"]), None)

    def follow(self, job: str) -> Iterator[Object]:
        """Each state of the Job's pod, for as long as it exists and may still start."""
        deadline, pod = time.monotonic() + START_SECONDS, None
        while time.monotonic() < deadline:
            with _errors("watch pods"):
                # Version 0 is served from the API server's cache as it stands, and never waits for that to catch up.
                options = {
                    "label_selector": f"{NAME}={job}",
                    "resource_version": "0",
                    "timeout_seconds": _WATCH_SECONDS,
                }
                changes = watch.Watch().stream(
                    self._core.list_namespaced_pod, self._name, **options, _request_timeout=_REQUEST_SECONDS
                )
                for change in changes:
                    yield (pod := change["raw_object"])
                    _check_images(pod)
                    if change["type"] == "DELETED":
                        raise SandboxError("the pod ended before its executor had started")
                self._call(self._batch.read_namespaced_job, name=job)  # It is gone if the episode was given up.
        waits = (condition.get("message") for condition in (pod or {}).get("status", {}).get("conditions", ()))
        raise SandboxError(f"no pod started in {START_SECONDS} s: {next(filter(None, waits), 'none was admitted')}")

    def attach(self, pod: Object, container: str) -> WebSocket:
        # `stream` alters its client for the length of the call, so it cannot share one.
        with _errors("attach to a pod"), client.ApiClient(self._settings) as api:
            streams = {"stdin": True, "stdout": True, "stderr": True, "_preload_content": False}
            attach = client.CoreV1Api(api).connect_get_namespaced_pod_attach
            name = pod["metadata"]["name"]
            opened = stream(attach, name, self._name, container=container, **streams)
            return cast(WebSocket, opened.sock)

    def _call(self, method: Callable[..., Any], **arguments: Any) -> Any:
        return self._plain(method(namespace=self._name, _request_timeout=_REQUEST_SECONDS, **arguments))


def state(pod: Object, container: str) -> Object:
    """A container's state: one of `waiting`, `running` and `terminated`, or nothing yet."""
    statuses = (*pod["status"].get("initContainerStatuses", ()), *pod["status"].get("containerStatuses", ()))
    return next((status["state"] for status in statuses if status["name"] == container), {})


def _check_images(pod: Object) -> None:
    for container in (*pod["spec"].get("initContainers", ()), *pod["spec"]["containers"]):
        if (waiting := state(pod, container["name"]).get("waiting", {})).get("reason") in _HOPELESS:
            raise SandboxError(
                f"the image {container['image']} does not start: {waiting.get('message', waiting['reason'])}"
            )


@contextmanager
def _errors(doing: str) -> Iterator[None]:
    try:
        yield
    except ApiException as error:
        said = error.reason
        with suppress(ValueError, TypeError, KeyError):
            said = json.loads(error.body or "")["message"]
        raise SandboxError(f"cannot {doing}: {said}") from error
    except (HTTPError, OSError, WebSocketException) as error:
        raise SandboxError(f"cannot {doing}: {getattr(error, 'reason', error)}") from error
