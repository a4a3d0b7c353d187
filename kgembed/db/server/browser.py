"""Neo4j Browser: its address, our copy of its files, and the style and guide that it shows after login."""

import re
import shutil
import zipfile
from pathlib import Path
from urllib.parse import urlencode

from kgembed.db.server.guide import guide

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


def install(jar: Path, folder: Path) -> None:
    """Unpack Browser without its requests to other sites, and add the style and the guide."""
    with zipfile.ZipFile(jar) as archive:
        archive.extractall(folder)
    pages = folder / "browser"
    for script in [*pages.glob("app-*.js"), *pages.glob("ui-libs-*.js")]:
        code = script.read_bytes()
        for pattern, replacement in _OUTSIDE_REQUESTS.items():
            code = re.sub(pattern.encode(), replacement.encode(), code)
        script.write_bytes(code)
    shutil.copyfile(Path(__file__).with_name("style.grass"), pages / "kgembed.grass")
    (pages / "kgembed.html").write_text(guide(), encoding="utf-8")
