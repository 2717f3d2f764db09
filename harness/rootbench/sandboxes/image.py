"""The image that containers and pods run, named after its contents."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from docker import DockerClient
from docker.errors import BuildError, ImageNotFound

from rootbench.sandboxes.runtime import copy_runtime, runtime_files
from rootbench.sandboxes.sandbox import SandboxError


def sandbox_image(client: DockerClient, notify: Callable[[str], None]) -> str:
    """The tag, once the engine has the image."""
    base = os.environ.get("ROOTBENCH_BASE_IMAGE", "")
    contents = b"\0".join([base.encode(), *(path.read_bytes() for path in runtime_files())])
    tag = f"rootbench-sandbox:{hashlib.sha256(contents).hexdigest()[:12]}"
    with suppress(ImageNotFound):
        client.images.get(tag)
        return tag
    notify(f"Building the sandbox image {tag}; this happens once.")
    with tempfile.TemporaryDirectory() as context:
        copy_runtime(Path(context))
        arguments = {"BASE": base} if base else {}
        try:
            client.images.build(path=context, tag=tag, buildargs=arguments, network_mode="host", rm=True, forcerm=True)
        except BuildError as error:
            raise SandboxError(
                f"cannot build the image: {error.msg.strip()}. Set ROOTBENCH_BASE_IMAGE to a Debian 13 "
                "image that the engine has, or use --sandbox bubblewrap"
            ) from error
    return tag
