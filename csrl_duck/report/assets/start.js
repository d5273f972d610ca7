// Shows the view that the address names, so that Back works.

function show() {
  const [name, place] = location.hash.slice(1).split("/");
  const item = name === "item" && items[Number(place)];
  const tab = item ? "items" : ["items", "method"].includes(name) ? name : "overview";
  const view = item ? itemView(item) : { overview: overviewView, items: itemsView, method: methodView }[tab]();
  for (const old of document.querySelectorAll(".js-plotly-plot")) Plotly.purge(old);
  document.querySelector("main").replaceChildren(...present(view));
  for (const anchor of document.querySelectorAll("nav a")) anchor.ariaCurrent = anchor.hash === `#${tab}`;
  scrollTo(0, 0);
}

const span = data.runs.run ? `${periods(shown.horizon)} after ${day(shown.origin)}` : `sales up to ${day(shown.origin)}`;
document.getElementById("subtitle").textContent =
  `${count(data.totals.items, "item")}${data.totals.items > 1 ? ` by ${shown.key_names.join(" and ")}` : ""} · ${span}`;
document.querySelector("footer").textContent = [
  ...Object.entries({ run: "Forecast", backtest: "Backtest", compare: "Comparison" })
    .filter(([command]) => command in data.runs)
    .map(([command, name]) => `${name}: run ${data.runs[command].run_id}, on sales up to ${day(data.runs[command].origin)}.`),
  shown.in_money ? "Amounts are in the currency of your costs." : "Costs follow from a service level, so amounts are not money.",
].join(" ");
addEventListener("hashchange", show);
show();
