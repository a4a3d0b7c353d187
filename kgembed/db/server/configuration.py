"""The private server's settings: its ports, its memory, and nothing that leaves the machine."""

import socket
import sys
from contextlib import suppress

from kgembed.db.server import browser
from kgembed.errors import KgembedError
from kgembed.support.limits import machine_memory

USUAL_PORTS = {"bolt": 7687, "http": 7474}
_SWITCHED_OFF = (
    "client.allow_telemetry",
    "db.tx_log.preallocate",
    "dbms.fleet_manager.enabled",
    "dbms.usage_report.enabled",
    "server.bolt.telemetry.enabled",
    "server.fleet_discovery.enabled",
)


def settings(ports: dict[str, int], data_folder: str) -> dict[str, str]:
    """Return what goes into neo4j.conf."""
    page_cache = min(max(_megabytes() // 8, 256), 4096)
    return {
        **dict.fromkeys(_SWITCHED_OFF, "false"),
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f"127.0.0.1:{ports['bolt']}",
        "server.bolt.advertised_address": f"localhost:{ports['bolt']}",
        "server.http.listen_address": f"127.0.0.1:{ports['http']}",
        "server.http.advertised_address": f"localhost:{ports['http']}",
        "server.memory.pagecache.size": f"{page_cache}m",
        "server.directories.data": data_folder,
        "server.directories.import": "import",
        "dbms.security.auth_enabled": "true",
        "db.tx_log.rotation.retention_policy": "keep_none",
        # By default a stopping server waits twice for five seconds, with no client left to wait for.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
        **browser.server_settings(ports["http"]),
    }


def heap_flags() -> list[str]:
    """Return Java's flags for a heap of up to a quarter of the machine's memory."""
    heap = min(max(_megabytes() // 4, 1024), 8192)
    return [f"-Xms{heap // 4}m", f"-Xmx{heap}m"]


def free_ports(last: dict[str, int]) -> dict[str, int]:
    """Return the ports of the last start, or any others where those are taken."""
    return {name: _free_port(port, USUAL_PORTS[name]) for name, port in last.items()}


def _free_port(*preferred: int) -> int:
    for port in (*preferred, 0):
        with socket.socket() as probe, suppress(OSError):
            if sys.platform != "win32":  # else a port that we have just left counts as taken
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(("127.0.0.1", port))
            return int(probe.getsockname()[1])
    raise KgembedError("no port is free on 127.0.0.1")


def _megabytes() -> int:
    return machine_memory() >> 20
