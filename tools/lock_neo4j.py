"""Rewrite the server's neo4j.lock with Maven. Usage: python -m tools.lock_neo4j NEO4J_VERSION BROWSER_VERSION"""

import hashlib
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.maven import resolve_jars


def lock_line(jar: Path, repository: Path) -> str:
    *group, artifact, version, _ = jar.relative_to(repository).parts
    classifier = jar.stem.removeprefix(f"{artifact}-{version}").replace("-", ":", 1)
    return f"{'.'.join(group)}:{artifact}:{version}{classifier} {hashlib.sha256(jar.read_bytes()).hexdigest()}\n"


def main(neo4j: str, browser: str) -> None:
    with TemporaryDirectory() as folder:
        jars = resolve_jars(Path(folder), {"org.neo4j:neo4j": neo4j, "org.neo4j.client:neo4j-browser": browser})
        lines = sorted(lock_line(jar, Path(folder, "jars")) for jar in jars)
    (Path(__file__).parent.parent / "kgembed" / "db" / "server" / "neo4j.lock").write_text("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
