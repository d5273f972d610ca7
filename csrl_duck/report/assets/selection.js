// Which items a list holds, and in what order. A `listing` is the list's settings, as the address has them.

const SUBSETS = new Map([
  ["order", ["To order", isToOrder]],
  ["bought", ["To buy", (item) => isToOrder(item) && item.supplied_by === null && totals.units_to_transfer !== null]],
  ["transfers", ["To transfer", (item) => item.supplied_by !== null && (isToOrder(item) || item.withheld > 0)]],
  ["edited", ["Changed by you", isEdited]],
  ["attention", ["Needs attention", (item) => item.reason !== null]],
  ...Object.entries(REASONS).map(([reason, [name]]) => [reason, [name, (item) => item.reason === reason]]),
  ["overridden", ["With an override", (item) => item.overridden > 0]],
  ["anomalies", ["With an anomaly", (item) => item.anomalies > 0]],
  ["stockouts", ["With an inferred stock-out", (item) => item.stockouts > 0]],
]);

const ORDER_LISTS = ["order", "bought", "transfers"];

// The dot keeps the user's names apart from the report's own settings.
const traitSetting = (trait) => `by.${trait.name}`;
const FILTERS = new Map([
  ["supplier", { name: "Supplier", of: (item) => item.supplier }],
  ...traits.map((trait) => [traitSetting(trait), { ...trait, name: capital(trait.name.replaceAll("_", " ")) }]),
  ["cluster", { name: "Cluster", of: (item) => item.cluster, words: clusterName }],
]);
const filterValue = (filter, item) => String(filter.of(item) ?? "");
const filterWords = (filter, value) => (value === "" ? "(none)" : filter.words?.(value) ?? value);

const field = (name, title, format, more) => [name, { title, format, of: (item) => item[name], ...more }];
const FIELDS = new Map([
  field("label", "Item", null, { style: "name" }),
  field("order_quantity", "Order", exact, { of: orderOf }),
  field("withheld", "Withheld", exact),
  field("packs", "Packs", hundredths, { of: packsOf }),
  field("pack_size", "Pack size", exact),
  field("unit_cost", "Unit cost", exact),
  field("value", "Order value", price, { of: (item) => valueOf(item) }),
  field("supplier", "Supplier", null, { style: "words" }),
  field("order_date", "Order on", day, { style: "date" }),
  field("arrival_date", "Arrives", day, { style: "date" }),
  field("quantity", "Best quantity", exact, totals.has_orders && { of: () => null }),
  field("reason", "Attention", null, { of: reasonName, cell: reasonTag }),
  field("stake", "At stake", cents),
  field("on_hand", "On hand", exact),
  field("on_order", "On order", exact),
  field("stockout_chance", "Risk after delivery", percent, { of: (item) => outlookOf(item).chance }),
  field("expected", `Demand, ${periods(shown.horizon)}`, tenths),
  field("saving", "Saved", signed),
  field("achieved", "Service level", percent),
].filter(([name, { of }]) => name === "label" || items.some((item) => of(item) !== null)));

const searchable = (text) => text.normalize("NFD").replace(/\p{Diacritic}/gu, (mark) => (mark < "\x80" ? mark : "")).toLowerCase();
const searchTexts = once(() => items.map((item) => searchable([
  item.label, item.item_description, item.supplier, reasonName(item), ...traits.map((trait) => (trait.is_number ? "" : trait.of(item))),
].join(" "))));

// A field's name, with "-" before it for the largest first.
function sortOf({ sort, show }) {
  if (FIELDS.has(sort?.replace(/^-/, ""))) return sort;
  if (ORDER_LISTS.includes(show)) return FIELDS.has("supplier") ? "supplier" : "label";
  return FIELDS.has("stake") ? "-stake" : "label";
}

const byLabel = once(() => items.toSorted((a, b) => alphabet.compare(a.label, b.label)));
const sortings = new Map();

function sortedItems(sort) {
  if (!sortings.has(sort)) {
    const direction = sort.startsWith("-") ? -1 : 1;
    const values = items.map(FIELDS.get(sort.replace(/^-/, "")).of);
    // An item with no value comes last either way.
    const compare = (a, b) => (a === b ? 0 : a === null || b === null ? (a === null) - (b === null)
      : direction * (typeof a === "string" ? alphabet.compare(a, b) : a - b));
    sortings.set(sort, byLabel().toSorted((a, b) => compare(values[a.index], values[b.index])));
  }
  return sortings.get(sort);
}

const activeFilters = (listing) => [...FILTERS].filter(([name]) => name in listing).map(([name, filter]) => [filter, listing[name]]);

function selectedItems(listing) {
  const tests = present([
    SUBSETS.get(listing.show)?.[1],
    activeFilters(listing).map(([filter, value]) => (item) => filterValue(filter, item) === value),
    searchable(listing.q ?? "").split(/\s+/).map((word) => word && ((item) => searchTexts()[item.index].includes(word))),
  ]);
  return sortedItems(sortOf(listing)).filter((item) => tests.every((test) => test(item)));
}

const listingTitle = (listing) => present([
  SUBSETS.get(listing.show)?.[0] ?? "All items",
  activeFilters(listing).map(([filter, value]) => `${filter.name}: ${filterWords(filter, value)}`),
  listing.q && `“${listing.q}”`,
]).join(" · ");
