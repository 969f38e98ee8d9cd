"""A PostgreSQL server of the tests' own, from Debian's package, and ledgers in it.

url = shared().url_for(tmp_path)      # an empty schema in this process's server
warrant = Warrant(tmp_path, store="postgres")
with Postgres() as own:               # one that a test may stop, freeze or restart
    ...
"""

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import psycopg

PORT = 5432  # only names the socket, which is in the server's own folder
STOP_SIGNALS = {"fast": signal.SIGINT, "immediate": signal.SIGQUIT}

# The server refuses to run as root.
ACCOUNT = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.getuid() == 0 else {}


def program(name):
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return max(installed, key=lambda path: int(path.parts[-3]))


class Postgres:
    """Listens on a Unix socket alone. With a `primary`, it is that one's standby."""

    def __init__(self, primary=None, **settings):
        self.folder = Path(tempfile.mkdtemp(prefix="warrant-pg-"))
        self.data = self.folder / "data"
        self.socket = self.folder / f".s.PGSQL.{PORT}"
        self.address = f"{quote(str(self.folder), safe='')}:{PORT}"
        self.log = self.folder / "log"
        self.settings = {
            "listen_addresses": "",
            "unix_socket_directories": self.folder,
            "port": PORT,
            "shared_buffers": "32MB",
            **settings,
        }
        self.schemas = set()
        self.process = None
        if ACCOUNT:
            shutil.chown(self.folder, ACCOUNT["user"], ACCOUNT["group"])
        if primary:
            source = ["-h", primary.folder, "-p", str(PORT), "-U", "admin"]
            self.run("pg_basebackup", *source, "--write-recovery-conf", "--checkpoint=fast")
        else:
            self.run("initdb", "--auth=trust", "--username=admin", "--locale=C", "-E", "UTF8")
        self.start()
        if not primary:
            self.execute("CREATE ROLE warrant LOGIN")

    def run(self, name, *options):
        command = [program(name), "--no-sync", "-D", self.data, *options]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, **ACCOUNT)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.remove()

    def start(self):
        """Returns once the server takes connections. It ends if this process is killed."""
        options = [f"--{name}={value}" for name, value in self.settings.items()]
        user = ["--reuid=postgres", "--regid=postgres", "--clear-groups"] if ACCOUNT else []
        command = ["setpriv", *user, "--pdeathsig=QUIT", program("postgres"), "-D", self.data]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, *options], stdout=log, stderr=log, cwd=self.folder
            )
        deadline = time.monotonic() + 120
        while True:
            try:
                return self.connect().close()
            except psycopg.OperationalError:
                assert self.process.poll() is None, self.log.read_text()
                assert time.monotonic() < deadline, self.log.read_text()
                time.sleep(0.02)

    def stop(self, mode="fast"):
        """An `immediate` stop is a crash: the next start recovers from the log."""
        self.process.send_signal(STOP_SIGNALS[mode])
        self.process.wait(timeout=120)

    def remove(self):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def connect(self):
        """As the superuser, with each statement its own transaction."""
        options = {"host": str(self.folder), "port": PORT, "user": "admin", "dbname": "postgres"}
        return psycopg.connect(**options, autocommit=True)

    def execute(self, statement, *values):
        with self.connect() as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def require_password(self, password):
        """Of the role that url_for() names."""
        self.execute(f"ALTER ROLE warrant PASSWORD '{password}'")
        rules = "local all warrant scram-sha-256\nlocal all admin trust\n"
        (self.data / "pg_hba.conf").write_text(rules)
        self.stop()
        self.start()

    def url_for(self, name, address=None):
        """A schema that is empty when first named, for a role with no other rights."""
        schema = "s" + hashlib.sha256(str(name).encode()).hexdigest()[:20]
        if schema not in self.schemas:
            self.execute(f"CREATE SCHEMA IF NOT EXISTS {schema} AUTHORIZATION warrant")
            self.schemas.add(schema)
        address = address or self.address
        return f"postgresql://warrant@{address}/postgres?options=-csearch_path%3D{schema}"


@functools.cache
def shared():
    """One server for this process, started on first use. No test may stop it."""
    server = Postgres()
    atexit.register(server.remove)
    return server


TABLES = {
    "head": ("warrant_heads", ["checkpoint"]),
    "entries": ("warrant_entries", ["id", "hashes", "entry", "payload"]),
    "state": ("warrant_state", ["space", "key", "value"]),
}
SQLITE_TABLES = """
    CREATE TABLE head (id INTEGER PRIMARY KEY DEFAULT 1, checkpoint TEXT);
    CREATE TABLE entries (id INTEGER PRIMARY KEY, hashes BLOB, entry TEXT, payload TEXT);
    CREATE TABLE state (space TEXT, key TEXT, value TEXT, PRIMARY KEY (space, key)) WITHOUT ROWID;
"""


@contextlib.contextmanager
def locked(url, tenant="default"):
    """Holds the head, as a writer does."""
    with psycopg.connect(url) as connection:
        key = "hashtextextended(%s, 'warrant_heads'::regclass::oid::bigint)"
        connection.execute(f"SELECT pg_advisory_xact_lock({key})", [tenant])
        yield connection


@contextlib.contextmanager
def full(url):
    """Each write fails at its very end, as it would if the database's disk were full."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("""
            CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE disk_full; END';
            CREATE CONSTRAINT TRIGGER fail AFTER UPDATE ON warrant_heads
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()
        """)
        yield
        connection.execute("DROP FUNCTION fail CASCADE")


def read_table(connection, name, tenant):
    table, columns = TABLES[name]
    query = f"SELECT {', '.join(columns)} FROM {table} WHERE tenant = %s"
    return set(connection.execute(query, [tenant], binary=True))


def write_table(connection, name, tenant, before, after):
    table, columns = TABLES[name]
    key = columns[: 2 if name == "state" else 1]
    match = " AND ".join(f"{column} = %s" for column in key)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"DELETE FROM {table} WHERE tenant = %s AND {match}",
            [(tenant, *row[: len(key)]) for row in before - after],
        )
        cursor.executemany(
            f"INSERT INTO {table} VALUES (%s{', %s' * len(columns)})",
            [(tenant, *row) for row in after - before],
        )


def write_tables(connection, tenant, before, after):
    """A table that `after` lacks is dropped."""
    connection.execute("ALTER TABLE warrant_entries DISABLE TRIGGER USER")
    for name in after:
        write_table(connection, name, tenant, before[name], after[name])
    connection.execute("ALTER TABLE warrant_entries ENABLE TRIGGER USER")
    for name in before.keys() - after.keys():
        connection.execute(f"DROP TABLE {TABLES[name][0]}")


def read_tables(url, tenant):
    with psycopg.connect(url) as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        return {name: read_table(connection, name, tenant) for name in TABLES}


def cast(name, kind):
    """The columns of a table, with its texts as that SQLite type."""
    columns = TABLES[name][1]
    return ", ".join(c if c in ("id", "hashes") else f"CAST({c} AS {kind})" for c in columns)


@contextlib.contextmanager
def as_sqlite(url, tenant="default"):
    """A tenant's tables laid out as in a SQLite file. What is changed there is written back."""
    before = read_tables(url, tenant)
    with contextlib.closing(sqlite3.connect(":memory:")) as mirror:
        mirror.executescript(SQLITE_TABLES)
        for name, (_, columns) in TABLES.items():
            given = ", ".join(f"? AS {column}" for column in columns)
            mirror.executemany(
                f"INSERT INTO {name} ({', '.join(columns)}) "
                f"SELECT {cast(name, 'TEXT')} FROM (SELECT {given})",
                before[name],
            )
        mirror.commit()
        yield mirror
        mirror.row_factory = None
        kept = mirror.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        after = {
            name: set(mirror.execute(f"SELECT {cast(name, 'BLOB')} FROM {name}"))
            for (name,) in kept
        }
    if after != before:
        with psycopg.connect(url) as connection:
            write_tables(connection, tenant, before, after)


def copy_ledger(source, destination, tenant="default"):
    """Puts one schema's ledger in place of another's, behind the product's back."""
    schema = Path(__file__).parents[2] / "src" / "store" / "postgres_schema.sql"
    with psycopg.connect(source) as connection:
        site = connection.execute("SELECT * FROM warrant_site").fetchone()
    with psycopg.connect(destination) as connection:
        connection.execute(schema.read_text())
        connection.execute("DELETE FROM warrant_site")
        connection.execute("INSERT INTO warrant_site VALUES (%s, %s, %s)", site)
        before = {name: read_table(connection, name, tenant) for name in TABLES}
        write_tables(connection, tenant, before, read_tables(source, tenant))


def count_rows(url, tenant="default"):
    with psycopg.connect(url) as connection:
        query = "SELECT count(*) FROM warrant_entries WHERE tenant = %s"
        return connection.execute(query, [tenant]).fetchone()[0]


def stored_bytes(url):
    """All that any tenant's rows hold."""
    with psycopg.connect(url) as connection:
        return b"\n".join(
            value
            for table in [
                "warrant_site",
                "warrant_passes",
                *(table for table, _ in TABLES.values()),
            ]
            for row in connection.execute(f"SELECT * FROM {table}")
            for value in row
            if isinstance(value, bytes)
        )
