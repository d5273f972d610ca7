// The first screen: money, service, orders, and what needs a look.

const RIVALS = { incumbent: "your current rule", recent_quantile: "the recent-quantile rule" };

function overviewView() {
  return [moneyCard(), serviceCard(), ordersCard(), attentionCard(), findingsCard()];
}

function moneyCard() {
  const tested = data.backtest_summary.filter((row) => row.rival !== row.method);
  const live = data.scores.find((row) => row.kind === "live" && !row.is_baseline);
  const [first, ...others] = [...tested.map(testedSaving), ...(live ? [liveSaving(live)] : [])];
  const title = shown.in_money ? "Money saved or lost" : "Cost saved or lost";
  if (!first) {
    const why = data.scores.length
      ? "The method is the recent-quantile rule itself, so there is no baseline to beat."
      : "Nothing has been scored yet. Run “csrl backtest” to see what these forecasts would have saved.";
    return card("half", title, h("p.muted", why));
  }
  const share = first.rivalCost ? `, ${tenths(100 * Math.abs(first.saving) / first.rivalCost)}% of its cost` : "";
  const headline = h("div.stack",
    figure(money(Math.abs(first.saving), first.rivalCost), first.saving < 0 ? "lost" : "saved", first.saving < 0 ? "bad" : "good"),
    h("p", `against ${first.rival}${share}`),
    facts(["On overstock", signed(first.overstock, first.rivalCost)], ["On shortage", signed(first.shortage, first.rivalCost)]));
  return card("half", title, first.row ? h("div.pair", headline, costChart(first.row)) : headline,
    note(first.basis),
    others.map((other) => note(h("b", signed(other.saving, other.rivalCost)), ` against ${other.rival} (overstock `,
      signed(other.overstock, other.rivalCost), ", shortage ", signed(other.shortage, other.rivalCost), `). ${other.basis}`)));
}

function testedSaving(row) {
  const doubt = row.saving_low < 0 && row.saving_high > 0 ? ", so it could be chance" : "";
  const rivalCost = row.rival_overstock_cost + row.rival_shortage_cost;
  const ends = [row.saving_low, row.saving_high].map((end) => money(end, rivalCost)).join(" to ");
  const interval = row.saving_low === null ? "" : ` The saving's 95% interval is ${ends}${doubt}.`;
  return {
    row,
    rival: RIVALS[row.rival],
    saving: row.saving,
    overstock: row.rival_overstock_cost - row.overstock_cost,
    shortage: row.rival_shortage_cost - row.shortage_cost,
    rivalCost,
    basis: `Backtest of ${count(row.items, "item")} from ${count(row.origins, "origin")}.${interval}`,
  };
}

function liveSaving(row) {
  const saving = row.overstock_saving + row.shortage_saving;
  return {
    rival: RIVALS.recent_quantile,
    saving,
    overstock: row.overstock_saving,
    shortage: row.shortage_saving,
    rivalCost: row.cost + saving,
    basis: `Live forecasts, ${day(row.first_date)} to ${day(row.last_date)}.`,
  };
}

function costChart(row) {
  const bar = (name, color, side) => ({
    type: "bar", orientation: "h", name, marker: { color }, hovertemplate: "%{x:,.2f}",
    y: [row.rival === "incumbent" ? "Your rule" : "Baseline", "Forecast"], x: [row[`rival_${side}`], row[side]],
  });
  const bars = [bar("Overstock", COLOURS.amber, "overstock_cost"), bar("Shortage", COLOURS.blue, "shortage_cost")];
  return chart("Cost of the forecast and of its rival", 135, bars,
    { barmode: "stack", bargap: 0.35, xaxis: { nticks: 4, separatethousands: true }, yaxis: { ticksuffix: " ", showgrid: false } });
}

function serviceCard() {
  const [score, live] = data.scores;
  if (!score) return card("quarter", "Service level", h("p.muted", "Known after a backtest, or once later sales arrive."));
  return card("quarter", "Service level",
    figure(percent(score.achieved), "achieved"),
    meter(score.achieved, score.intended),
    facts(score.intended !== null && ["Intended by the costs", percent(score.intended)],
      live && ["Achieved live", percent(live.achieved)]),
    note(`The share of ${shown.frequency}s without a shortage, ${day(score.first_date)} to ${day(score.last_date)}. `,
      score.intended !== null && score.achieved > score.intended + 0.02 && "Whole units lift slow sellers above the aim."));
}

function ordersCard() {
  const { totals } = data;
  if (!data.runs.run) return card("quarter", "Orders", h("p.muted", "There is no forecast yet. Run “csrl run”."));
  const demand = [`Demand, next ${periods(shown.horizon)}`, whole(totals.expected)];
  if (!totals.has_orders) {
    return card("quarter", "Forecast", figure(whole(totals.quantity), "units to provide"), facts(demand),
      note("Add [stock] to the config to turn these into orders."));
  }
  return card("quarter", "To order now",
    figure(whole(totals.units_to_order), "units"),
    facts(["Items to order", `${whole(totals.items_to_order)} of ${whole(totals.items)}`],
      ["Likely out before delivery", whole(totals.running_out)],
      totals.without_stock > 0 && ["No stock figure", h("span.bad", whole(totals.without_stock))],
      demand));
}

function attentionCard() {
  const behind = (item) => item.reason === "lost";
  const worst = items.filter((item) => item.reason).sort((a, b) => behind(a) - behind(b) || b.stake - a.stake).slice(0, 8);
  if (!worst.length) return card("two-thirds", "Needs attention", h("p.muted", "No item stands out."));
  const columns = [
    { title: "Item", cell: (item) => [itemLink(item), h("p.small.narrow-only", reasonText(item))] },
    { title: "Why", style: "wide-only", cell: reasonText },
    data.totals.has_orders && { title: "Order", style: "number", cell: (item) => exact(item.order_quantity) },
    { title: "At stake", style: "number", cell: (item) => money(item.stake) },
  ];
  return card("two-thirds", "Needs attention", table(present(columns), worst),
    note(`The top ${worst.length} of ${whole(data.totals.concerns)}, by urgency and cost at stake. `, link("#items", "See all items")));
}

function findingsCard() {
  const entry = (found) => h(`div.finding.${found.severity}`,
    h("p.spread", h("b", found.finding), h("span.muted", whole(found.count))),
    h("p.small", found.action), note(found.examples));
  const [warnings, notes] = ["warning", "info"].map((level) => data.findings.filter((found) => found.severity === level));
  return card("third", "Data warnings",
    warnings.length ? h("div", warnings.map(entry)) : h("p.good", "✓ The data raised no warnings."),
    notes.length > 0 && Object.assign(h("details", h("summary", `${count(notes.length, "note")} on how the data was read`),
      notes.map(entry)), { open: !warnings.length && notes.length <= 3 }));
}
