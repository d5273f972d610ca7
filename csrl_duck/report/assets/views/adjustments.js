// What was changed on the way from sales to forecast, and what was tried out.

function adjustmentsView() {
  const { overrides, scenarios, anomalies } = data;
  return {
    title: "Adjustments",
    parts: [
      overrides.length > 0 && card("long", "Overrides", overridesTable(overrides),
        note("“Saved so far” compares an override, or an edited order, with csrl's own quantities, where the sales are in. ",
          overrides.some((row) => row.items) && link(address("items", { show: "overridden" }), "See the items with an override"))),
      scenarios.length > 0 && card("", "Scenarios", scenariosTable(scenarios)),
      anomalies.length > 0 && card("long", "Anomalies", anomaliesTable(anomalies, true),
        anomalies.length < totals.anomalies && note(`This report has ${whole(anomalies.length)} of ${whole(totals.anomalies)}. The database has them all.`)),
    ],
  };
}

const overridesTable = (rows) => table("Overrides", [
  nameColumn("Override", (row) => row.override),
  numberColumn("Items now", (row) => whole(row.items ?? 0)),
  numberColumn("Change in demand", (row) => shift(row.change)),
  numberColumn("Forecasts scored", (row) => whole(row.scored)),
  numberColumn("Saved so far", (row) => signed(row.saving)),
], rows);

const scenariosTable = (rows) => table("Scenarios", [
  nameColumn("Scenario", (row) => [row.scenario, row.unseen && note("Partly a guess: it goes beyond the values in the history.")]),
  rows[0].items && numberColumn("Items", (row) => whole(row.items)),
  numberColumn(`Demand, ${periods(shown.horizon)}`, (row) => tenths(row.expected)),
  numberColumn("Against the plan", (row) => shift(row.change)),
], rows);

const anomaliesTable = (rows, withItems) => [
  table("Anomalies", [
    withItems && nameColumn("Item", (row) => itemLink(items[row.place], { show: "anomalies" })),
    dateColumn,
    textColumn("Kind", (row) => ANOMALIES[row.kind]),
    numberColumn("Sales", (row) => exact(row.actual)),
    numberColumn("Models learnt from", (row) => exact(row.expected)),
  ], rows),
  distinct(rows.map((row) => `${ANOMALIES[row.kind]}. ${row.action}`)).map((words) => note(words)),
];
