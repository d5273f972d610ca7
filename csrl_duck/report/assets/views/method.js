// How the forecasts were made, and the figures of a comparison.

const FEATURE_SETS = {
  all_features: ["All features", COLOURS.grey],
  primary: ["Primary", COLOURS.amber],
  icpf: ["ICPF", COLOURS.blue],
  anchored: ["Anchored", COLOURS.green],
  random_subspace: ["Random subspace", COLOURS.red],
};

// One trace for each feature set that has rows.
const perSet = (rows, trace) => present(Object.entries(FEATURE_SETS).map(([method, [name, color]]) => {
  const own = rows.filter((row) => row.method === method);
  return own.length > 0 && { name, marker: { color }, ...trace(own) };
}));

const MOST_IN_HEAT_MAP = 20;

function methodView() {
  const weights = data.blend_weights.toSorted((a, b) => b.weight - a.weight);
  return {
    title: "Method",
    parts: [
      heatCard(),
      card("third", "How it was forecast",
        facts(["Method", shown.method], ["Horizon", periods(shown.horizon)], ["Items", whole(totals.items)]),
        weights.map((row) => shareBar(MODELS[row.model] ?? row.model, row.weight))),
      clusters().size > 0 && clustersCard(),
      data.comparison.length
        ? [countsCard(), boxesCard(), comparisonCard()]
        : card("", "Feature sets compared", muted("Run “csrl compare” to add feature counts and cost box plots.")),
      glossary("Cluster", "Recent-quantile rule"),
    ],
  };
}

function clustersCard() {
  return card("long", "Clusters", note("Each is named for what most of its items share, and for the demand of its middle item."),
    table("Clusters", [
      nameColumn("Cluster", (cluster) => link(address("items", { cluster: cluster.number }), cluster.name())),
      numberColumn("Items", (cluster) => whole(cluster.size)),
    ], [...clusters().values()]));
}

function heatCard() {
  const [title, rows] = ["Features by cluster", data.feature_use];
  if (!rows.length) return card("two-thirds", title, muted("No item has a model of its own, so no features were selected."));
  const size = (cluster) => clusters().get(cluster)?.size ?? 0;
  const allFeatures = [...grouped(rows, (row) => row.words)];
  const allClusters = distinct(rows.map((row) => row.cluster)).sort((a, b) => size(b) - size(a));
  const [features, drawn] = [allFeatures, allClusters].map((all) => all.slice(0, MOST_IN_HEAT_MAP));
  const lineOf = new RegExp(`\\S.{0,${narrow() ? 33 : 60}}(?=\\s|$)|\\S{1,33}`, "g");
  const lines = features.map(([words]) => (words.match(lineOf) ?? []).map(plain));
  const rowHeight = 10 + 13 * Math.max(...lines.map((label) => label.length));
  const part = (some, all, how, noun) => (some.length < all.length ? `the ${some.length} ${how} of ${count(all.length, noun)}` : `all ${noun}s`);
  const shares = features.map(([, uses]) => drawn.map((cluster) => uses.find((use) => use.cluster === cluster)?.share ?? 0));
  const heat = {
    type: "heatmap", x: drawn.map((cluster) => String(cluster ?? "none")), z: shares,
    text: features.map(([words], row) => drawn.map((cluster, column) =>
      `${plain(words)}<br>${percent(shares[row][column])} of cluster ${plain(clusterName(cluster))}`)),
    hoverinfo: "text", zmin: 0, zmax: 1, xgap: 2, ygap: 2, colorscale: [[0, "#f1f5fb"], [1, "#1c4fa3"]],
    showscale: !narrow(), colorbar: { tickformat: ".0%", thickness: 10, outlinewidth: 0, len: 0.5 },
  };
  const columns = [
    nameColumn("Feature", (row) => row.words), nameColumn("Cluster", (row) => clusterName(row.cluster)),
    numberColumn("Its items that use it", (row) => percent(row.share)),
  ];
  return card("two-thirds", title,
    note("Darker means that more of a cluster's items use the feature in their own models. ",
      `It draws ${part(features, allFeatures, "most used", "feature")}, and ${part(drawn, allClusters, "largest", "cluster")}. `,
      "The figures have them all."),
    chart(title, 60 + rowHeight * features.length, [heat], {
      xaxis: { type: "category", title: { text: "Cluster, as named below" }, showgrid: false, ticks: "" },
      yaxis: {
        autorange: "reversed", showgrid: false, ticks: "", tickvals: features.map((_, row) => row),
        ticktext: lines.map((label) => label.join("<br>")), ticklabelstandoff: 4, tickfont: { size: narrow() ? 10 : 12 },
      },
    }, [columns, rows]));
}

const setColumn = textColumn("Feature set", (row) => FEATURE_SETS[row.method][0]);
const learnerColumn = textColumn("Learner and loss", (row) => `${row.learner}, ${row.loss}`);

function countsCard() {
  const bars = perSet(data.feature_counts, (rows) => ({
    type: "histogram", histfunc: "sum", bingroup: "all", nbinsx: 12, x: rows.map((row) => row.features), y: rows.map((row) => row.items),
  }));
  return card("half", "Features per item", note("How many features each way of selecting them leaves an item."),
    chart("Histogram of features per item", 320, bars,
      { showlegend: true, bargap: 0.15, xaxis: { title: { text: "Features" } }, yaxis: { title: { text: "Items" } } },
      [[setColumn, numberColumn("Features", (row) => row.features), numberColumn("Items", (row) => whole(row.items))], data.feature_counts]));
}

function boxesCard() {
  const boxes = perSet(data.cost_boxes, (rows) => ({
    type: "box", line: { width: 1.4 }, x: rows.map((row) => `${row.learner}<br>${row.loss}`),
    lowerfence: rows.map((row) => row.low), upperfence: rows.map((row) => row.high),
    ...Object.fromEntries(["q1", "median", "q3"].map((name, place) => [name, rows.map((row) => row.quartiles[place])])),
  }));
  const quartiles = ["Lower quartile", "Median", "Upper quartile"].map((name, place) => numberColumn(name, (row) => cents(row.quartiles[place])));
  return card("half", "Cost per item", note("An item's mean cost in a test period. Outliers are not drawn."),
    chart("Box plots of cost per item", 320, boxes,
      { showlegend: true, boxmode: "group", yaxis: { title: { text: "Cost" }, rangemode: "tozero" } },
      [[learnerColumn, setColumn, quartiles], data.cost_boxes]));
}

function comparisonCard() {
  return card("", "Feature sets compared", table("Feature sets compared", [
    learnerColumn,
    setColumn,
    numberColumn("Mean count", (row) => tenths(row.mean_features)),
    numberColumn("Training cost", (row) => cents(row.train_adc)),
    numberColumn("Test cost", (row) => cents(row.test_adc)),
    numberColumn("Median test cost", (row) => cents(row.test_mdc)),
  ], data.comparison));
}
