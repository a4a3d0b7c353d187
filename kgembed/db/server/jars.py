"""The jars of Neo4j and its Browser, downloaded once and checked against neo4j.lock."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kgembed.support import folders
from kgembed.support.downloads import maven_jar
from kgembed.support.progress import progress

VERSION = "2026.10.2"
_BROWSER = "org.neo4j.client:neo4j-browser:"


def folder() -> Path:
    """Return this release's folder in the cache."""
    return folders.cache() / f"neo4j-{VERSION}"


def libraries() -> Path:
    """Return the folder that is the server's class path."""
    return folder() / "lib"


def browser_jar() -> Path:
    """Return Browser's jar. It lies apart, since the server is to find our copy of its files."""
    return next((folder() / "browser").glob("*.jar"))


def download() -> None:
    """Fetch each jar that is missing or differs from its checksum."""

    def fetch(line: str) -> None:
        coordinates, checksum = line.split()
        place = "browser" if coordinates.startswith(_BROWSER) else "lib"
        maven_jar(coordinates, checksum, f"{folder().name}/{place}")

    lines = Path(__file__).with_name("neo4j.lock").read_text(encoding="utf-8").splitlines()
    verb = "Checking" if libraries().exists() else "Downloading"
    with progress(f"{verb} Neo4j {VERSION} (170 MB)", len(lines)) as advance, ThreadPoolExecutor(6) as pool:
        for _ in pool.map(fetch, lines):
            advance(1)
