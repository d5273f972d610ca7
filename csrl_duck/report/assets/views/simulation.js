// What following the orders would have cost, beside other ways of ordering.

const POLICY_COLOURS = { csrl: COLOURS.blue, cover: COLOURS.amber, own: COLOURS.green, service_level: COLOURS.grey };
const policyColumn = nameColumn("Policy", (row) => POLICIES[row.policy]);

const policiesTable = (rows, cost, share) => table("Policies", [
  policyColumn,
  numberColumn("Cost", (row) => cost(row.cost)),
  numberColumn("Fill rate", (row) => share(row.fill_rate)),
  numberColumn("Mean stock", (row) => tenths(row.mean_stock)),
  numberColumn("Waste", (row) => tenths(row.waste)),
], rows);

// The user's own rule comes first.
function simulatedSavings() {
  const days = data.simulated_periods.map((row) => row.date).sort();
  return data.simulation_summary.filter((row) => row.saving !== null).toReversed().map((row) => ({
    saving: row.saving,
    rivalCost: row.cost,
    rival: POLICIES[row.policy].toLowerCase(),
    when: span(days[0], days.at(-1)),
    basis: `A replay of ordering ${count(row.items, "item")}.${intervalText(row, row.cost)}`,
  }));
}

function simulationView() {
  const [first, ...others] = simulatedSavings();
  const policies = data.simulation_summary.toSorted((a, b) => (b.policy === "csrl") - (a.policy === "csrl"));
  return {
    title: "Simulation",
    parts: [
      card("half", "Following these orders", first && [savingHeadline(first), note(first.basis)], others.map(savingNote)),
      card("half", "Each way of ordering", policiesTable(policies, cents, finePercent)),
      simulatedCard("Cost so far", "cost", cents),
      simulatedCard("Units in stock", "stock", tenths),
      curveCard(),
      card("half", "What was left out or assumed", findings(data.simulation_checks)),
      glossary("Cover rule", "Fill rate"),
    ],
  };
}

function simulatedCard(title, measure, format) {
  const rows = data.simulated_periods;
  const traces = [...grouped(rows, (row) => row.policy)].map(([policy, own]) =>
    series(POLICIES[policy], own, (row) => row[measure], stroke(POLICY_COLOURS[policy])));
  const columns = [dateColumn, policyColumn, numberColumn(title, (row) => format(row[measure]))];
  return card("half", title, chart(title, 260, traces, overTime(rows, { rangemode: "tozero" }), [columns, rows]));
}

function curveCard() {
  const rows = data.simulation_curve;
  const upstream = (row) => ([null, row.setting].includes(row.upstream_setting ?? null) ? "" : `, ${exact(row.upstream_setting)} × upstream`);
  const setting = (row) => (row.setting === null ? "–" : row.policy === "cover" ? `${exact(row.setting)} × demand${upstream(row)}` : finePercent(row.setting));
  const traces = [...grouped(rows, (row) => row.policy)].map(([policy, own]) => series(POLICIES[policy], own, (row) => row.fill_rate, {
    ...stroke(POLICY_COLOURS[policy]), marker: { size: own.length > 1 ? 6 : 12, color: POLICY_COLOURS[policy] },
    x: own.map((row) => row.mean_stock), text: own.map((row) => `${setting(row)}, cost ${cents(row.cost)}`),
  }));
  const columns = [
    policyColumn, numberColumn("Setting", setting), numberColumn("Mean stock", (row) => tenths(row.mean_stock)),
    numberColumn("Fill rate", (row) => finePercent(row.fill_rate)), numberColumn("Cost", (row) => cents(row.cost)),
  ];
  return card("half", "Stock against service", note("Each point is one setting. Up and to the left is more service from less stock."),
    chart("Fill rate against mean stock", 300, traces,
      { showlegend: true, xaxis: axisTitle("Mean stock"), yaxis: { tickformat: ".0%", ...axisTitle("Fill rate") } }, [columns, rows]));
}
