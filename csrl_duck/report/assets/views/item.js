// One item: its order, and where its forecast comes from.

function itemView({ key, ...listing }) {
  const item = itemsByLabel().get(key);
  if (!item) return unknownItem(key);
  const detail = detailOf(item);
  const sells = !item.supplies || item.expected !== null;
  const anomalies = data.anomalies.filter((row) => row.place === item.index);
  const about = traits.filter((trait) => trait.of(item) !== null).map((trait) =>
    h("span", `${trait.name}: `, link(address("items", { [traitSetting(trait)]: trait.of(item) }), trait.of(item))));
  return {
    title: item.label,
    parts: [
      h("div.stack", neighbours(item, listing), h("h2.title", item.label || "(no name)"),
        item.item_description && h("p", item.item_description), about.length > 0 && h("p.about.muted.small", about),
        item.reason && h("p", reasonText(item)), item.note && muted(item.note)),
      data.runs.run && (totals.has_orders ? orderCard(item, detail?.outlook[0]) : quantityCard(item)),
      item.supplies === "places" && suppliedCard(item),
      sells && card(data.runs.run ? "two-thirds" : "", data.runs.run ? "Sales and forecast" : "Sales and backtest",
        detail ? salesChart(detail, anomalies) : note(DETAIL_LIMIT)),
      item.order_status === "ok" && [editCard(item), detail && [causesCard(item, detail.causes), plannedCard(detail.planned)]],
      detail?.parts.length > 0 && partsCard(detail.parts),
      detail && [driversCard(detail.drivers), stockCard(detail.stock), itemOverridesCard(detail.future)],
      anomalies.length > 0 && card("half", "Anomalies", anomaliesTable(anomalies, false)),
      detail?.stockouts.length > 0 && card("half", "Inferred stock-outs", stockoutsTable(detail.stockouts),
        note("Demand was at least what sold. If the item was in stock, mark the date as real in [verdicts].")),
      detail?.scenarios.length > 0 && card("half", "Scenarios", scenariosTable(detail.scenarios)),
      detail?.simulated.length > 0 && card("half", "In the simulation", policiesTable(detail.simulated, cents, percent)),
      recordCard(item),
      data.runs.run && detail && sells && [sharesCard(detail.outlook[0]), featuresCard(detail.features)],
      glossary(data.runs.run && (totals.has_orders ? "Order" : "Best quantity"), item.reason && "At stake",
        item.saving !== null && ["Saved", "Recent-quantile rule", "Service level"], detail?.tested.length > 0 && "Backtest",
        detail?.simulated.length > 0 && ["Cover rule", "Fill rate"], item.cluster !== null && "Cluster"),
    ],
  };
}

function unknownItem(key = "") {
  const why = items.length < totals.items ? `It lists ${whole(items.length)} of ${count(totals.items, "item")}.` : "It may have been renamed or removed.";
  return {
    title: "Item not found",
    parts: [card("", "Item not found", notice(`This report has no item “${key}”. ${why}`),
      h("p", link(address("items", { q: key || undefined }), "Search for it"), " or ", link("#items", "see all items"), "."))],
  };
}

function neighbours(item, listing) {
  const found = selectedItems(listing);
  const at = found.indexOf(item);
  const step = (other, words, rel) => at >= 0 && other && having(link(itemAddress(other, listing), words), { rel });
  return having(h("nav.neighbours", link(address("items", listing), `← ${listingTitle(listing)}`),
    h("span", step(found[at - 1], "Previous item", "prev"), at >= 0 && h("span.muted", `${whole(at + 1)} of ${whole(found.length)}`),
      step(found[at + 1], "Next item", "next"))), { "aria-label": "The list" });
}

function orderCard(item, outlook) {
  if (item.order_status !== "ok") return card("third", "Order", muted(NO_ORDER[item.order_status]));
  const terms = item.order_quantity > 0 && [
    item.pack_size !== null && item.pack_size !== 1 && ["Packs", `${whole(item.order_quantity / item.pack_size)} × ${exact(item.pack_size)}`],
    item.supplier && item.supplied_by === null && ["Supplier", item.supplier],
    item.unit_cost !== null && ["Order value", price(valueOf(item, item.order_quantity))],
    item.order_date && ["Order on", day(item.order_date)],
    ["Arrives", day(item.arrival_date)],
  ];
  return card("third", "Order",
    isEdited(item) && note("As proposed. Your own quantity is in its card."),
    item.order_quantity > 0 ? figure(exact(item.order_quantity), plural(exact(item.order_quantity), "unit")) : figure("Nothing", "to order"),
    h("p.story", orderStory(item)),
    facts(item.supplied_by !== null && ["From", sourceOf(item) ? itemLink(sourceOf(item)) : item.supplied_by], ...terms || [],
      item.withheld > 0 && ["Withheld", units(item.withheld)],
      item.order_id !== null && [`Issued in order ${item.order_id}`, units(item.issued_quantity)],
      item.lead_time > 0 && ["Risk of running out before delivery", percent(item.early_stockout_chance)],
      ["Risk of running out after delivery", percent(item.stockout_chance)],
      item.stockout_date && ["Likely out of stock on", day(item.stockout_date)],
      outlook && ["Expected cost of leftovers", cents(outlook.expected_overstock_cost)],
      outlook && ["Expected cost of shortage", cents(outlook.expected_shortage_cost)],
      outlook?.expected_waste > 0 && ["Expected to expire", units(outlook.expected_waste)],
      item.lateness_cost > 0 && [`Cost of late deliveries, a ${shown.frequency}`, cents(item.lateness_cost)]),
    note(shown.backorders ? "Unmet demand waits for the delivery." : "Unmet demand is lost, and is not ordered for."));
}

function editCard(item) {
  const results = h("div");
  const draw = () => results.replaceChildren(...present([
    termsBroken(item) && h("p.small.bad", termsBroken(item)),
    facts(["Expected cost", costText(item)], ["Risk after delivery", percent(outlookOf(item).chance)],
      item.unit_cost !== null && ["Value", price(valueOf(item) ?? 0)],
      [item.supplier ? `Total for ${item.supplier}` : "Total of the order", totalText(supplierTotal(item.supplier))]),
  ]));
  draw();
  const listing = { show: "order", edit: "1", supplier: item.supplier ?? undefined };
  return card("third", "Your quantity", quantityInput(item, draw), results, note(link(address("items", listing), "Download it with the rest of the order")));
}

const suppliedCard = (item) => card("two-thirds", "The places that it supplies", table("The places that it supplies", [
  nameColumn("Item", (each) => itemLink(each)),
  numberColumn("On hand", (each) => exact(each.on_hand)),
  numberColumn("Gets", (each) => exact(orderOf(each))),
  numberColumn("Withheld", (each) => exact(each.withheld)),
  numberColumn("Risk after delivery", (each) => percent(outlookOf(each).chance)),
], itemsBySource().get(item.label) ?? [], { length: 10 }));

const causesCard = (item, causes) => causes.length > 0 && card("third", "Why the order changed",
  facts(["The previous run's order", exact(causes[0].previous_quantity)],
    ...causes.map((row) => [capital(row.cause), `${row.units > 0 ? "+" : ""}${exact(row.units)}`]),
    ["This run's order", exact(item.order_quantity)]));

const plannedCard = (planned) => planned.length > 1 && card("third", "Planned orders",
  table("Planned orders", [
    { title: "Order on", cell: (row) => day(row.order_date), style: "date" },
    numberColumn("Units", (row) => exact(row.order_quantity)),
    planned[0].value !== null && numberColumn("Value", (row) => price(row.value)),
  ], planned, { length: 7 }));

function partsCard(parts) {
  const cell = (part) => part && [exact(part.quantity), h("span.muted.small", ` (${tenths(part.expected)})`)];
  const days = [...grouped(parts, (row) => row.date).keys()].map((date) =>
    numberColumn(day(date), ([, rows]) => cell(rows.find((row) => row.date === date))));
  const rows = [...grouped(parts, (row) => row.starts)].sort(([one], [other]) => one.localeCompare(other));
  return card("", "Parts of the day", table("Parts of the day", [textColumn("From", ([starts]) => starts), ...days], rows),
    note("The best quantity for each part on its own. Its expected demand is in brackets."));
}

const stockoutsTable = (rows) => table("Inferred stock-outs",
  [dateColumn, numberColumn("Sales", (row) => exact(row.sold)), textColumn("Because", (row) => SIGNS[row.sign])], rows, { length: 7 });

function quantityCard(item) {
  if (item.quantity === null) return card("third", "Best quantity", muted("It has none."));
  return card("third", "Best quantity",
    figure(exact(item.quantity), `${plural(exact(item.quantity), "unit")} for ${periods(shown.horizon)}`),
    h("p.story", `Demand should be about ${exact(item.expected)}. ${costsText(item)}, so ${units(item.quantity)} would be best.`),
    note("Add [stock] to the config to turn this into an order."));
}

function itemOverridesCard(future) {
  const overrides = [...grouped(future.filter((row) => row.override), (row) => row.override)];
  return overrides.length > 0 && card("half", "Overrides", overrides.map(([override, rows]) => h("div.finding", h("p", override),
    note(`It makes expected demand ${whole(sum(rows, (row) => row.expected))} ${span(rows[0].date, rows.at(-1).date)}. `,
      `The models alone expect ${whole(sum(rows, (row) => row.model_expected))}.`))));
}

function recordCard(item) {
  const fact = (name, value, format) => value !== null && [name, format(value)];
  const rows = [
    fact(`Demand, next ${periods(shown.horizon)}`, item.expected, tenths),
    fact("At stake", item.stake, cents),
    fact("Saved", item.saving, signed),
    fact("Service level achieved", item.achieved, percent),
    fact("Service level intended", item.intended, percent),
    fact("History", item.periods, periods),
    fact("Anomalies", item.anomalies, whole),
    fact("Cluster", item.cluster, (cluster) => link(address("items", { cluster }), clusterName(cluster))),
  ];
  return rows.some(Boolean) && card("half", "In figures", facts(...rows));
}

function sharesCard(outlook) {
  const bars = Object.entries(MODELS).map(([model, name]) => outlook[`share_${model}`] > 0 && shareBar(name, outlook[`share_${model}`]));
  return card("half", "Each model's share", bars.some(Boolean) ? bars : muted("No model forecasts this item."));
}

const featuresCard = (features) => card("half", "What its own model looks at",
  features.length ? h("ol", features.map((feature) => h("li", feature.words))) : muted("It has no model of its own."));
