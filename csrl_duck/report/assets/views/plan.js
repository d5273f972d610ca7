// The orders to come, those that have been issued, and how long they take.

function planView() {
  const { spending, issued, lead_times } = data;
  return {
    title: "Plan",
    parts: [
      shown.made_daily ? dailyCard() : spending.length > 0 && spendingCard(spending),
      issued.length > 0 && card("long", "Issued orders", issuedTable(issued)),
      lead_times.length > 0 && leadTimesCard(lead_times),
    ],
  };
}

function dailyCard() {
  const planned = detailTables.find(([name]) => name === "planned")[1];
  const byItem = [...grouped(planned, (row) => items[row.place])].sort(([a], [b]) => alphabet.compare(a.label, b.label));
  const weekday = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" });
  const columns = [
    nameColumn("Item", ([item]) => [itemLink(item), item.item_description && note(item.item_description)]),
    distinct(planned.map((row) => row.arrival_date)).sort().map((date) => numberColumn(weekday.format(new Date(date)),
      ([item, rows]) => exact(date === item.arrival_date ? orderOf(item) : rows.find((row) => row.arrival_date === date)?.order_quantity))),
  ];
  return h("section.card.long", h("div.heading", h("h2", "To make"), button("Print", () => print())),
    detailedCount < totals.items && notice(`This list has ${whole(detailedCount)} of ${count(totals.items, "item")}. “csrl orders” writes them all.`),
    table("To make", columns, byItem));
}

function spendingCard(rows) {
  const isPriced = rows.some((row) => row.value !== null);
  const columns = [
    { ...dateColumn, title: "Order on" },
    rows.some((row) => row.supplier) && textColumn("Supplier", (row) => row.supplier ?? "(none)"),
    numberColumn("Items", (row) => whole(row.items)),
    numberColumn("Units", (row) => exact(row.units)),
    isPriced && numberColumn("Value", (row) => price(row.value)),
  ];
  const isWhole = rows.length === rows[0].rows;
  return card("long", "Planned orders",
    h("p", `What csrl expects to ${totals.units_to_transfer === null ? "order" : "buy"} in the next ${periods(shown.horizon)}, as proposed and if demand is as forecast`,
      isPriced && isWhole && `: ${price(sum(rows, (row) => row.value ?? 0))} in all`, "."),
    table("Planned orders", columns, rows),
    !isWhole && note(`This report has the first ${whole(rows.length)} of ${count(rows[0].rows, "order")}. The database has them all.`));
}

const leadTimesCard = (rows) => card("long", "Lead times",
  h("p", "How many days a delivery takes, from each supplier's promise and record. The orders allow for this."),
  table("Lead times", [
    textColumn("Supplier", (row) => row.supplier ?? "(none)"),
    numberColumn("Orders received", (row) => whole(row.count)),
    numberColumn("Promised", (row) => tenths(row.promised)),
    numberColumn("Mean", (row) => tenths(row.mean)),
    numberColumn("Nine in ten within", (row) => tenths(row.high)),
    numberColumn("On time", (row) => percent(row.on_time)),
    numberColumn(`Cost of lateness, a ${shown.frequency}`, (row) => cents(row.lateness_cost)),
  ], rows, { length: 20 }));

const issuedTable = (rows) => table("Issued orders", [
  numberColumn("Order", (row) => String(row.order_id)),
  { ...dateColumn, title: "Order on" },
  rows.some((row) => row.supplier) && textColumn("Supplier", (row) => row.supplier ?? "(none)"),
  textColumn("Status", (row) => [capital(row.status), row.replaces !== null && note(`Replaces order ${row.replaces}`)]),
  numberColumn("Items", (row) => whole(row.items)),
  numberColumn("Edited", (row) => whole(row.edits)),
  numberColumn("Value", (row) => price(row.value)),
], rows, { length: 20 });
