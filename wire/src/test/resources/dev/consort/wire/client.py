import threading
from datetime import date, datetime
from decimal import Decimal

import pandas
import psycopg

ROW = (1, "it's é\n", Decimal("-12.50"), date(2026, 1, 31), datetime(2026, 1, 31, 12, 0, 0, 5), True, 0.1)


def fails(error, work):
    try:
        work()
    except error as failure:
        return failure
    raise AssertionError(f"no {error}")


with psycopg.connect() as db:
    for mark in ("%t", "%b"):
        db.execute(f"INSERT INTO item VALUES ({', '.join([mark] * 7)})", ROW)
    for binary in (False, True):
        found = db.execute("SELECT * FROM item WHERE id = ANY(%s) AND added = %s", ([1, 2], ROW[3]), binary=binary)
        assert found.fetchall() == [ROW, ROW]
    db.cursor().executemany("INSERT INTO hop VALUES (%s, %s)", [(n, n + 1) for n in range(10)])
    db.commit()

    frame = pandas.read_sql("SELECT origin, count(*) AS n FROM route WHERE origin < %(most)s GROUP BY 1", db, params={"most": 3})
    assert frame.to_dict("list") == {"origin": [0, 1, 2], "n": [10, 9, 8]}
    assert [str(each) for each in pandas.read_sql("SELECT id, seen, ok, weight FROM item", db).dtypes] == [
        "int64", "datetime64[ns]", "bool", "float64"]

    with db.cursor("named") as cursor:
        cursor.itersize = 4
        cursor.execute("SELECT target FROM route WHERE origin = %s", (0,))
        assert [target for (target,) in cursor] == list(range(1, 11))

    with db.cursor().copy("COPY item FROM STDIN") as copy:
        copy.write_row(ROW)
    with db.cursor().copy("COPY item TO STDOUT (FORMAT binary)") as copy:
        copy.set_types(["int8", "text", "numeric", "date", "timestamp", "bool", "float8"])
        assert list(copy.rows()) == [ROW] * 3

    def nested():
        with db.transaction():
            db.execute("DELETE FROM item")
            db.execute("SELECT id, nmae FROM item")

    assert fails(psycopg.errors.UndefinedColumn, nested).diag.statement_position == "12"
    assert db.execute("SELECT n FROM total").fetchall() == [(3,)]
    db.rollback()

    with psycopg.connect(autocommit=True) as other:
        db.execute("UPDATE item SET id = 2")
        assert other.execute("UPDATE item SET id = 3").rowcount == 2
        fails(psycopg.errors.SerializationFailure, db.commit)

    done = threading.Event()

    def keep_cancelling():
        while not done.wait(0.05):
            db.cancel()

    threading.Thread(target=keep_cancelling, daemon=True).start()
    tables = ", ".join(f"route {name}" for name in "abcdefg")
    total = " + ".join(f"{name}.origin" for name in "abcdefg")
    fails(psycopg.errors.QueryCanceled, lambda: db.execute(f"SELECT 1 FROM {tables} WHERE {total} < 0"))
    done.set()
    db.close()

print("passed")
