// A list as a CSV file, with every row and every field.

// As in `csrl orders`: a spreadsheet would run text that starts like a formula, unless ' comes first.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const runs = /^(\s*[=+@-]|[\t\r\n])/.test(value) && !/^[+-]?[0-9.]+$/.test(value);
  return `"${runs ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

// `csrl orders --from` must be able to tell the columns that it reads from the user's own.
const traitTitle = (name) => (/^(item|order|order.?(id|quantity)|packs|run)$/i.test(name) ? `${name} (attribute)` : name);

function csvText(rows) {
  const [label, ...figures] = FIELDS.values();
  const columns = present([
    label,
    items.some((item) => item.item_description) && { title: "Description", of: (item) => item.item_description },
    figures,
    traits.map(({ name, is_number, of }) => ({ title: traitTitle(name), of: (item) => (is_number && of(item) ? Number(of(item)) : of(item)) })),
    // `csrl orders --from` refuses a list that newer sales have overtaken.
    totals.has_orders && { title: "Run", of: () => shown.run_id },
  ]);
  const lines = [columns.map((column) => column.title), ...rows.map((item) => columns.map((column) => column.of(item)))];
  if (LIST_LIMIT) lines.push(columns.map((_, place) => (place ? null : LIST_LIMIT)));
  // The mark at the start tells Excel that this is UTF-8.
  return `\ufeff${lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("")}`;
}

function downloadCsv(title, rows) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 60);
  const href = URL.createObjectURL(new Blob([csvText(rows)], { type: "text/csv" }));
  having(link(href), { download: `${shown.origin}-${words}${LIST_LIMIT ? "-incomplete" : ""}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
