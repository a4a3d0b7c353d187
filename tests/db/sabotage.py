"""Run a kgembed command that sends SIGKILL to itself or to the server: sabotage.py VICTIM POINT ARGUMENT...

POINT is a query's name, and the kill comes after its first batch; or it is `training` or `saving`.
"""

import os
import sys
import time
from contextlib import suppress

import psutil

from kgembed.cli import main
from kgembed.db import connection, vector_writes
from kgembed.db.server import Server
from kgembed.methods import random

victim, point = sys.argv.pop(1), sys.argv.pop(1)


def kill_after(function, applies=lambda *_: True):
    def sabotaged(*arguments, **options):
        result = function(*arguments, **options)
        if applies(*arguments) and (process := Server.private().process() if victim == "server" else psutil.Process()):
            with suppress(psutil.NoSuchProcess):  # another batch's thread was first
                process.kill()
            while Server.private().process():
                time.sleep(0.05)
        return result

    return sabotaged


connection.BATCH_ROWS, vector_writes._VALUES_PER_BATCH = 5, 20
if point == "training":
    random.train = kill_after(random.train)
elif point == "saving":
    os.fsync = kill_after(os.fsync)
else:
    Connection = connection.Connection
    Connection.run = kill_after(Connection.run, lambda _, name, *__: name.startswith(point))
    Connection.write_together = kill_after(Connection.write_together, lambda _, batch: point in [s[0] for s in batch()])
main()
