"""Rewrite kgembed/db/neo4j.lock with Maven. Usage: python tools/lock_neo4j.py NEO4J_VERSION BROWSER_VERSION"""

import hashlib
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

POM = """<project>
  <modelVersion>4.0.0</modelVersion><groupId>kgembed</groupId><artifactId>lock</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version></dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{}</version>
    </dependency>
  </dependencies>
</project>"""


def lock_line(jar: Path, repository: Path) -> str:
    *group, artifact, version, _ = jar.relative_to(repository).parts
    classifier = jar.stem.removeprefix(f"{artifact}-{version}").replace("-", ":", 1)
    return f"{'.'.join(group)}:{artifact}:{version}{classifier} {hashlib.sha256(jar.read_bytes()).hexdigest()}\n"


def main(neo4j: str, browser: str) -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(neo4j, browser))
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true", "-DoutputDirectory=jars"]
        subprocess.run(["mvn", "-B", "-q", "dependency:copy-dependencies", *options], cwd=folder, check=True)
        repository = Path(folder, "jars")
        lines = sorted(lock_line(jar, repository) for jar in repository.rglob("*.jar"))
    (Path(__file__).parent.parent / "kgembed" / "db" / "neo4j.lock").write_text("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
