"""Stand-ins until model records say which nodes they cover."""


def covered(db, record, label, keys):
    return set(keys)
