// The report's data. Large tables arrive as columns, and are read in place.

async function unpack(id) {
  const letters = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const data = JSON.parse(await unpack("packed-data"));
const shown = data.runs[data.shown];
const { totals } = data;

const decoded = ({ values, codes }) => (codes ? codes.map((code) => values[code]) : values);
const distinct = (values) => [...new Set(values)];
const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);

function grouped(rows, key) {
  const groups = new Map();
  for (const row of rows) (groups.get(key(row)) ?? groups.set(key(row), []).get(key(row))).push(row);
  return groups;
}

function once(make) {
  let made;
  return () => (made ??= make());
}

function rowsOf(columns) {
  class Row {
    constructor(index) {
      this.index = index;
    }
  }
  const lists = Object.entries(columns).map(([field, column]) => {
    const values = decoded(column);
    Object.defineProperty(Row.prototype, field, { get() { return values[this.index]; } });
    return values;
  });
  return lists[0].map((_, index) => new Row(index));
}

// An item's `index` is the `place` by which other tables name it. Only its label lasts from run to run.
const items = rowsOf(data.items);
const detailTables = Object.entries(data.details).map(([name, columns]) => [name, rowsOf(columns)]);
const detailedCount = data.details.outlook.place.values.length;
const traits = data.traits.map(({ name, is_number, column }) => {
  const values = decoded(column);
  return { name, is_number, of: (item) => values[item.index] };
});

// An item's rows of each table under sql/report/item/, or null if the file had no room for them.
const detailOf = (item) => (item.index < detailedCount
  ? Object.fromEntries(detailTables.map(([name, rows]) => [name, rows.filter((row) => row.place === item.index)]))
  : null);
