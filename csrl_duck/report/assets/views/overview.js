// The first screen: money, service, orders, and what needs a look.

function overviewView() {
  return {
    title: "Overview",
    parts: [
      moneyCard(), serviceCard(), ordersCard(), attentionCard(), card("third", "Data warnings", findings(data.findings)),
      glossary(totals.concerns > 0 && "At stake", "Recent-quantile rule", "Backtest", "Service level"),
    ],
  };
}

function moneyCard() {
  const live = data.scores.filter((row) => row.kind === "live" && !row.is_baseline);
  const [first, ...others] = [...data.rivals.map(testedSaving), ...live.map(liveSaving)];
  const simulated = simulatedSavings().slice(0, 1).map((saving) =>
    note(link("#simulation", "Simulated orders"), ": ", h("b", signedTotal(saving.saving, saving.rivalCost)),
      ` against ${saving.rival} ${saving.when}.`));
  const title = shown.in_money ? "Money saved or lost" : "Cost saved or lost";
  if (!first) {
    const why = data.scores.length
      ? "The method is the recent-quantile rule itself, so there is no rule to beat."
      : "Nothing has been scored yet. Run “csrl backtest” to see what these forecasts would have saved.";
    return card("half", title, muted(why), simulated);
  }
  const headline = h("div.stack", savingHeadline(first),
    facts(["On overstock", signedTotal(first.overstock, first.rivalCost)], ["On shortage", signedTotal(first.shortage, first.rivalCost)]));
  return card("half", title, first.row ? h("div.pair", headline, h("div", costChart(first.row))) : headline,
    note(first.basis), others.map(savingNote), simulated);
}

function costChart(row) {
  const sides = [[row.rival === "incumbent" ? "Your rule" : "The rule", "rival_"], ["Forecast", ""]].map(([name, prefix]) =>
    ({ name, overstock: row[`${prefix}overstock_cost`], shortage: row[`${prefix}shortage_cost`] }));
  const bar = (part, color) => ({
    type: "bar", orientation: "h", name: capital(part), marker: { color }, hovertemplate: "%{x:,.2f}",
    y: sides.map((side) => side.name), x: sides.map((side) => side[part]),
  });
  const columns = [
    textColumn("Cost of", (side) => side.name),
    ["overstock", "shortage"].map((part) => numberColumn(capital(part), (side) => cents(side[part]))),
  ];
  return chart("Cost of the forecast and of its rival", 135, [bar("overstock", COLOURS.amber), bar("shortage", COLOURS.blue)],
    { barmode: "stack", bargap: 0.35, xaxis: { nticks: 4, separatethousands: true }, yaxis: { ticksuffix: " ", showgrid: false } },
    [columns, sides]);
}

function serviceCard() {
  const [score, live] = data.scores;
  if (!score) return card("quarter", "Service level", muted("Known after a backtest, or once later sales arrive."));
  return card("quarter", "Service level",
    figure(percent(score.achieved), "achieved"),
    meter(score.achieved, score.intended),
    facts(score.intended !== null && ["Intended by the costs", percent(score.intended)],
      live && ["Achieved live", percent(live.achieved)]),
    note(`The share of ${shown.frequency}s without a shortage, ${scoredSpan}. `,
      score.intended !== null && score.achieved > score.intended + 0.02 && "Whole units lift slow sellers above the aim."));
}

function ordersCard() {
  if (!data.runs.run) return card("quarter", "Orders", muted("There is no forecast yet. Run “csrl run”."));
  const demand = [`Demand, next ${periods(shown.horizon)}`, whole(totals.expected)];
  const amount = (number, words = "") => figure(whole(number), `${plural(whole(number), "unit")}${words}`);
  if (!totals.has_orders) {
    return card("quarter", "Forecast", amount(totals.quantity, " to provide"), facts(demand),
      note("Add [stock] to the config to turn these into orders."));
  }
  const subset = (show, words, number) => number > 0 && [link(address("items", { show }), words), whole(number)];
  return card("quarter", "To order now", amount(totals.units_to_order),
    facts(["Items to order", `${whole(totals.items_to_order)} of ${whole(totals.items)}`],
      totals.order_value !== null && ["Order value", price(totals.order_value)],
      totals.order_value !== null && totals.without_value > 0 && ["Items with no unit cost", whole(totals.without_value)],
      totals.units_to_transfer !== null && [link(address("items", { show: "transfers" }), "Units to transfer"), whole(totals.units_to_transfer)],
      subset("edited", "Changed by you, and not counted here", items.filter(isEdited).length),
      subset("runs_out", "Running out", totals.running_out),
      subset("no_stock", "No stock figure", totals.without_stock),
      demand),
    having(h("a.button.primary", "See the orders"), { href: address("items", { show: "order" }) }));
}

function attentionCard() {
  const listing = { show: "attention" };
  const canWait = (item) => item.reason === "lost";
  const worst = items.filter((item) => item.reason).sort((a, b) => canWait(a) - canWait(b) || b.stake - a.stake).slice(0, 8);
  if (!worst.length) return card("two-thirds", "Needs attention", muted("No item stands out."));
  const columns = [
    nameColumn("Item, and why", (item) => [itemLink(item, listing), h("p.small", reasonText(item))]),
    totals.has_orders && numberColumn("Order", (item) => exact(item.order_quantity)),
    numberColumn("At stake", (item) => cents(item.stake)),
  ];
  return card("two-thirds.long", "Needs attention", table("Needs attention", columns, worst),
    h("p", link(address("items", listing), `See ${totals.concerns > 1 ? `all ${whole(totals.concerns)} that need` : "the item that needs"} attention`)));
}
