const assert = require("node:assert/strict");
const { Client } = require("pg");

async function main() {
  const db = new Client();
  await db.connect();
  const seen = new Date(2026, 0, 31, 12, 30);
  const added = new Date(2026, 0, 31);
  const row = { id: "1", name: "it's é", price: "12.50", added, seen, ok: true, weight: 0.1 };
  const inserted = await db.query("INSERT INTO item VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *", Object.values(row));
  assert.deepEqual([inserted.rowCount, inserted.rows], [1, [row]]);

  for (const id of [1, 2, 1, null, 1]) {
    const text = "SELECT name FROM item WHERE id = $1 AND seen = $2 AND ok = $3";
    const found = await db.query({ name: "lookup", text, values: [id, seen, true] });
    assert.deepEqual(found.rows, id === 1 ? [{ name: row.name }] : []);
  }
  const some = await db.query("SELECT id FROM item WHERE id = ANY($1) AND price > $2 LIMIT $3", [[1, 2], 1.5, 10]);
  assert.deepEqual(some.rows, [{ id: "1" }]);

  const results = await db.query("INSERT INTO hop VALUES (1, 2), (2, 3); SELECT count(*) FROM route");
  assert.deepEqual(results.map((each) => each.command), ["INSERT", "SELECT"]);
  assert.deepEqual(results[1].rows, [{ count: "3" }]);
  const paged = await db.query({ text: "SELECT target FROM route", rows: 2, rowMode: "array" });
  assert.deepEqual(paged.rows, [["2"], ["3"], ["3"]]);

  await assert.rejects(db.query("SELECT $1::int FROM nowhere", [1]), { code: "42P01", position: "21" });
  await assert.rejects(db.query("SELECT 1 FROM item WHERE id = $1", ["1 OR true"]), { code: "22P02" });
  await db.end();
  await assert.rejects(new Client({ password: "wrong" }).connect(), { code: "28P01" });
  console.log("passed");
}

main().then(() => process.exit(0), (failure) => {
  console.log(failure);
  process.exit(1);
});
