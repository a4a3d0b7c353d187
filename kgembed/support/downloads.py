"""Checksummed downloads into the shared cache."""

import os
from pathlib import Path

from kgembed.errors import KgembedError
from kgembed.support import folders

_TIMEOUT = (5, 120)  # seconds to connect, and to wait for more bytes


def download(url: str, checksum: str, name: str, way_out: str) -> Path:
    """The cached file `name`, fetched if it is missing or damaged. `way_out` ends the message on failure.

    The checksum is a SHA-256, unless it starts with another's name, as in `md5:`.
    """
    import pooch

    pooch.get_logger().setLevel("WARNING")
    target = folders.cache() / name
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        pooch.retrieve(url, checksum, target.name, target.parent, downloader=pooch.HTTPDownloader(timeout=_TIMEOUT))
    except ValueError as error:
        raise KgembedError(f"the download of {target.name} has the wrong checksum; {way_out}") from error
    except OSError as error:
        cause = error.strerror or type(error).__name__  # the full text may hold a mirror's password
        raise KgembedError(f"cannot download {target.name} ({cause}); {way_out}") from error
    return target


def maven_jar(coordinates: str, sha256: str, folder: str) -> Path:
    """The jar `group:artifact:version[:classifier]`, in this folder of the cache."""
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = os.environ.get("KGEMBED_MAVEN_MIRROR") or MAVEN_CENTRAL_URL
    group, artifact, version, *classifier = coordinates.split(":")
    file = f"{'-'.join([artifact, version, *classifier])}.jar"
    url = "/".join([repository.rstrip("/"), *group.split("."), artifact, version, file])
    way_out = "check the network and try again, or name a Maven mirror in KGEMBED_MAVEN_MIRROR"
    return download(url, sha256, f"{folder}/{file}", way_out)
