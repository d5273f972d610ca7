// How the forecasts were made, and the figures of a comparison.

const FEATURE_SETS = {
  all_features: ["All features", COLOURS.grey],
  primary: ["Primary", COLOURS.amber],
  icpf: ["ICPF", COLOURS.blue],
  anchored: ["Anchored", COLOURS.green],
  random_subspace: ["Random subspace", COLOURS.red],
};

const distinct = (values) => [...new Set(values)];

// One trace for each feature set that has rows.
const perSet = (rows, trace) => present(Object.entries(FEATURE_SETS).map(([method, [name, color]]) => {
  const own = rows.filter((row) => row.method === method);
  return own.length > 0 && { name, marker: { color }, ...trace(own) };
}));

function methodView() {
  const weights = data.blend_weights.toSorted((a, b) => b.weight - a.weight);
  return [
    heatCard(),
    card("third", "How it was forecast",
      facts(["Method", shown.method], ["Horizon", periods(shown.horizon)], ["Items", whole(data.totals.items)]),
      weights.map((row) => shareBar(MODELS[row.model] ?? row.model, row.weight)),
      weights.length > 0 && note(`Each model's weight follows its cost on ${shown.frequency}s that were held out from fitting.`),
      note("The baseline is the recent-quantile rule: the quantity that would have cost least over an item's recent sales.")),
    data.comparison.length
      ? [countsCard(), boxesCard(), comparisonCard()]
      : card("", "Feature sets compared", h("p.muted", "Run “csrl compare” to add feature counts and cost box plots.")),
  ];
}

function heatCard() {
  const [title, cells] = ["Features by cluster", data.heat];
  if (!cells.length) return card("two-thirds", title, h("p.muted", "No item has a model of its own, so no features were selected."));
  const features = distinct(cells.map((cell) => cell.feature)).map((name) => cells.filter((cell) => cell.feature === name));
  const clusters = features[0];
  const lineOf = new RegExp(`\\S.{0,${narrow() ? 33 : 74}}(?=\\s|$)|\\S{1,33}`, "g");
  const lines = features.map(([cell]) => (cell.description.match(lineOf) ?? []).map(plain));
  const rowHeight = 10 + 13 * Math.max(...lines.map((label) => label.length));
  const part = (some, all, how, noun) => (some < all ? `the ${some} ${how} of ${count(all, noun)}` : `all ${noun}s`);
  const heat = {
    type: "heatmap", x: clusters.map((cell) => String(cell.cluster ?? "none")), z: features.map((row) => row.map((cell) => cell.share)),
    text: features.map((row) => row.map((cell) => `${plain(cell.description)}<br>${percent(cell.share)} of ${count(cell.size, "item")}`)),
    hoverinfo: "text", zmin: 0, zmax: 1, xgap: 2, ygap: 2, colorscale: [[0, "#f1f5fb"], [1, "#1c4fa3"]],
    showscale: !narrow(), colorbar: { tickformat: ".0%", thickness: 10, outlinewidth: 0, len: 0.5 },
  };
  return card("two-thirds", title,
    note("Darker means that more of a cluster's items use the feature in their own models. ",
      `Shown: ${part(features.length, cells[0].features, "most used", "feature")}, `,
      `and ${part(clusters.length, cells[0].clusters, "largest", "cluster")}.`),
    chart(title, 60 + rowHeight * features.length, [heat], {
      xaxis: { type: "category", title: { text: "Cluster" }, showgrid: false, ticks: "" },
      yaxis: {
        autorange: "reversed", showgrid: false, ticks: "", tickvals: features.map((_, row) => row),
        ticktext: lines.map((label) => label.join("<br>")), ticklabelstandoff: 4, tickfont: { size: narrow() ? 10 : 12 },
      },
    }));
}

function countsCard() {
  const bars = perSet(data.feature_counts, (rows) => ({
    type: "histogram", histfunc: "sum", bingroup: "all", nbinsx: 12, x: rows.map((row) => row.features), y: rows.map((row) => row.items),
  }));
  return card("half", "Features per item", note("How many features each way of selecting them leaves an item."),
    chart("Histogram of features per item", 320, bars,
      { showlegend: true, bargap: 0.15, xaxis: { title: { text: "Features" } }, yaxis: { title: { text: "Items" } } }));
}

function boxesCard() {
  const boxes = perSet(data.cost_boxes, (rows) => ({
    type: "box", line: { width: 1.4 }, x: rows.map((row) => `${row.learner}<br>${row.loss}`),
    lowerfence: rows.map((row) => row.low), upperfence: rows.map((row) => row.high),
    ...Object.fromEntries(["q1", "median", "q3"].map((name, place) => [name, rows.map((row) => row.quartiles[place])])),
  }));
  return card("half", "Cost per item", note("An item's mean cost in a test period. Outliers are not drawn."),
    chart("Box plots of cost per item", 320, boxes,
      { showlegend: true, boxmode: "group", yaxis: { title: { text: "Cost" }, rangemode: "tozero" } }));
}

function comparisonCard() {
  return card("", "Feature sets compared", table([
    { title: "Learner and loss", cell: (row) => `${row.learner}, ${row.loss}` },
    { title: "Features", cell: (row) => FEATURE_SETS[row.method][0] },
    { title: "Mean count", style: "number.wide-only", cell: (row) => tenths(row.mean_features) },
    { title: "Training cost", style: "number.wide-only", cell: (row) => money(row.train_adc) },
    { title: "Test cost", style: "number", cell: (row) => money(row.test_adc) },
    { title: "Median test cost", style: "number.wide-only", cell: (row) => money(row.test_mdc) },
  ], data.comparison));
}
