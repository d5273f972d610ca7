// Shows the view that the address names, and on coming back puts the reader where they were.

// Each tab's name, its view, and whether there is anything to show.
const TABS = new Map([
  ["overview", ["Overview", overviewView, true]],
  ["items", ["Items", itemsView, true]],
  ["plan", ["Plan", planView, data.spending.length + data.issued.length + data.lead_times.length]],
  ["groups", ["Groups", groupsView, data.groups.length]],
  ["adjustments", ["Adjustments", adjustmentsView, data.overrides.length + data.scenarios.length + data.anomalies.length]],
  ["accuracy", ["Accuracy", accuracyView, data.accuracy.length + data.savings.length]],
  ["simulation", ["Simulation", simulationView, data.simulation_summary.length]],
  ["method", ["Method", methodView, true]],
].filter(([, [, , filled]]) => filled));

const main = document.querySelector("main");
const linksOnScreen = () => [...main.querySelectorAll("a")];

function unknownView(view) {
  const why = /^item\/\d+$/.test(view)
    ? "This link names an item by its rank in an earlier report, which may now be another item's."
    : `This report has no page “${view}”.`;
  return { title: "Page not found", parts: [card("", "Page not found", notice(why), h("p", link("#items", "See all items")))] };
}

// A list is the same place however many of its rows are shown.
const places = new Map();
const placeName = ({ view, settings }) => address(view, { ...settings, rows: undefined });

function leave() {
  const focused = document.activeElement;
  places.set(placeName(onScreen), { top: scrollY, rows: onScreen.settings.rows, link: linksOnScreen().indexOf(focused) });
  return { ...onScreen, rel: focused.rel };
}

// The item that was last open must be among the rows of its list.
function withRows(settings, place, key) {
  const reach = key === undefined ? 0 : selectedItems(settings).findIndex((item) => item.label === key) + 1;
  const rows = Math.max(parseInt(settings.rows ?? place?.rows) || 0, PAGE * Math.ceil(reach / PAGE));
  return rows > PAGE ? { ...settings, rows } : settings;
}

function show() {
  const left = onScreen && leave();
  let { view, settings } = readAddress();
  const place = places.get(placeName({ view, settings }));
  const lastItem = left?.view === "item" ? left.settings.key : undefined;
  if (view === "items") settings = withRows(settings, place, lastItem);
  const { title, parts } = view === "item" ? itemView(settings) : TABS.get(view)?.[1](settings) ?? unknownView(view);
  amendAddress(view, settings, title);
  replaceContents(main, parts);
  const tab = view === "item" ? "#items" : `#${view}`;
  for (const anchor of document.querySelectorAll(".tabs a")) having(anchor, { "aria-current": anchor.hash === tab && "page" });

  scrollTo(0, (left ? place?.top : history.state?.top) ?? 0);
  if (!left) return;
  const links = linksOnScreen();
  const target = links.find((anchor) => left.rel && anchor.rel === left.rel)
    ?? links.find((anchor) => lastItem !== undefined && anchor.dataset.key === lastItem && (place || view === "items"))
    ?? links[place?.link];
  (target ?? main).focus({ preventScroll: true });
  target?.scrollIntoView({ block: "nearest" });
}
