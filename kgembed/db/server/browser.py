"""Neo4j Browser: its address, our copy of its files, and the style and guide that it shows after login."""

import re
import zipfile
from pathlib import Path
from urllib.parse import urlencode

from kgembed.db.server import jars
from kgembed.db.server.guide import guide
from kgembed.support.provenance import checksum_of

# Browser loads these whatever the telemetry settings say. Its jar is checksummed, so the patterns cannot drift.
_OUTSIDE_REQUESTS = {
    r'"https://cdn\.segment\.com/analytics\.js/v1/"': '"data:text/javascript,//"',
    r'"https://canny\.io/sdk\.js"': '"data:text/javascript,"',
    r'dsn:"https://[^"]*sentry\.io/\d+"': 'dsn:""',
    r"@import url\(https://fonts\.googleapis\.com[^)]*\);": "",
}
_ONLY_THIS_MACHINE = (
    "default-src 'self'; script-src 'self' data:; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://localhost:* ws://127.0.0.1:*"
)


def address(host: str, http_port: int, bolt_uri: str) -> str:
    """Return Browser's page, with the connection filled in."""
    return f"http://{host}:{http_port}/browser/?{urlencode({'dbms': bolt_uri}, safe=':/@')}"


def server_settings(http_port: int) -> dict[str, str]:
    """Return the settings that load the style and open the guide in the side bar, where no result displaces it."""
    base = f"http://localhost:{http_port}/browser/kgembed"  # Browser takes them from `localhost`, not 127.0.0.1
    return {
        "browser.post_connect_cmd": f"style {base}.grass; guide {base}.html",
        "dbms.security.http_static_content_security_policy_header": _ONLY_THIS_MACHINE,
    }


def jar() -> Path:
    """Return the path of our copy of Browser, whose name changes with all that goes into it."""
    return jars.folder() / f"browser-{checksum_of([_OUTSIDE_REQUESTS, _our_pages()])[:12]}.jar"


def install() -> None:
    """Make that copy if it is missing: Browser without its requests to other sites, and with the style and guide."""
    from kgembed.support.files import replacing

    if jar().exists():
        return
    with zipfile.ZipFile(jars.browser_jar()) as original, replacing(jar()) as file, zipfile.ZipFile(file, "w") as copy:
        for name in original.namelist():
            content = original.read(name)
            if re.fullmatch(r"browser/(app|ui-libs)-.*\.js", name):
                for pattern, replacement in _OUTSIDE_REQUESTS.items():
                    content = re.sub(pattern.encode(), replacement.encode(), content)
            copy.writestr(name, content)
        for name, page in _our_pages().items():
            copy.writestr(name, page)


def _our_pages() -> dict[str, str]:
    style = Path(__file__).with_name("style.grass").read_text(encoding="utf-8")
    return {"browser/kgembed.grass": style, "browser/kgembed.html": guide()}
