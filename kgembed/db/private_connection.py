"""A connection to the private server, which starts that server when it is first needed."""

from contextlib import closing, suppress

import neo4j
from neo4j.exceptions import ServiceUnavailable, TransientError

from kgembed.db.connection import Connection
from kgembed.db.server import DATABASE, USERNAME, Server
from kgembed.errors import KgembedError


class PrivateConnection(Connection):
    """Starts the server, and prepares its database, on first use and on the first use after `close`."""

    def __init__(self, server: Server) -> None:
        super().__init__(server.uri, USERNAME, "", DATABASE, private=True)
        self.server = server

    def _open_driver(self) -> neo4j.Driver:
        if not self._is_ready():
            self.server.start(self._initialises)
        self.uri, self._password = self.server.uri, self.server.password()
        return super()._open_driver()

    def _is_ready(self) -> bool:
        if self.server.is_in_service():
            with self._trial() as trial, suppress(KgembedError):  # still starting or stopping, which `start` sorts out
                return bool(trial.format_version())
        return False

    def _initialises(self) -> bool:
        with self._trial() as trial:
            try:
                trial.initialise()
            except KgembedError as error:
                if isinstance(error.__cause__, ServiceUnavailable | TransientError):
                    return False
                raise
        return True

    def _trial(self) -> closing[Connection]:
        return closing(Connection(self.server.uri, USERNAME, self.server.password(), DATABASE, private=True))
