"""Neo4j's jars through Maven itself, and a throw-away server that runs from them."""

import os
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

POM = """<project>
  <modelVersion>4.0.0</modelVersion><groupId>kgembed</groupId><artifactId>lock</artifactId><version>1</version>
  <dependencies>{}</dependencies>
</project>"""
# parquet-floor serves only the importer's Parquet input, and the release that Neo4j asks for may not resolve.
DEPENDENCY = """<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>
  <exclusions><exclusion><groupId>blue.strategic.parquet</groupId><artifactId>*</artifactId></exclusion></exclusions>
</dependency>"""
SETTINGS = """
server.bolt.listen_address=127.0.0.1:{port}
server.http.enabled=false
dbms.usage_report.enabled=false
server.fleet_discovery.enabled=false
dbms.fleet_manager.enabled=false
dbms.security.procedures.unrestricted=gds.*
server.config.strict_validation.enabled=false
"""


def resolve_jars(folder: Path, versions: dict[str, str]) -> list[Path]:
    """These `group:artifact`s and all that they need to run, laid out as a repository in the folder's `jars`."""
    dependencies = (DEPENDENCY.format(*name.split(":"), version) for name, version in versions.items())
    (folder / "pom.xml").write_text(POM.format("".join(dependencies)))
    options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true", "-DoutputDirectory=jars"]
    subprocess.run(["mvn", "-B", "-q", "dependency:copy-dependencies", *options], cwd=folder, check=True)
    return sorted((folder / "jars").rglob("*.jar"))


@contextmanager
def throw_away_server(version: str, plugins: dict[str, str] | None = None):
    """Its port on 127.0.0.1 and its password. It runs on the Java of JAVA_HOME, or else the one on the path."""
    with TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as probe:
        home, port, password = Path(folder), probe.getsockname()[1], secrets.token_hex(16)
        probe.close()
        jars = resolve_jars(home, {"org.neo4j:neo4j": version, **(plugins or {})})
        for name in ("conf", "plugins"):
            (home / name).mkdir()
        (home / "conf" / "neo4j.conf").write_text(SETTINGS.format(port=port))
        for jar in (jar for jar in jars if "gds" in jar.parts):  # procedures are looked for there alone
            (home / "plugins" / jar.name).symlink_to(jar)
        program = Path(os.environ["JAVA_HOME"], "bin", "java") if "JAVA_HOME" in os.environ else "java"
        opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
        java = [program, *opens, "-cp", os.pathsep.join(map(str, jars))]
        set_password = ["org.neo4j.cli.AdminTool", "dbms", "set-initial-password", password]
        subprocess.run([*java, *set_password], env=os.environ | {"NEO4J_HOME": folder}, check=True, capture_output=True)
        main = "org.neo4j.server." + ("CommunityEntryPoint" if version.startswith("5.") else "Neo4jCommunity")
        with (home / "console.log").open("w") as log:
            places = (f"--home-dir={home}", f"--config-dir={home / 'conf'}")
            server = subprocess.Popen([*java, main, *places, "--console-mode"], stdout=log, stderr=log)
        try:
            while "Started." not in (console := (home / "console.log").read_text()):
                if server.poll() is not None:
                    raise RuntimeError(f"Neo4j stopped while starting:\n{console}")
                time.sleep(0.5)
            yield port, password
        finally:
            server.kill()
            server.wait()
