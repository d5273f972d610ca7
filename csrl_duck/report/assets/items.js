// The list of items. Its search and order outlast a visit to an item.

const PAGE = 50;
const firstOrder = data.totals.concerns ? { field: "stake", direction: -1 } : { field: "label", direction: 1 };
const listing = { search: "", length: PAGE, ...firstOrder };

const COLUMNS = [
  { field: "label", title: "Item", cell: (item) => [itemLink(item), h("p.narrow-only", reasonTag(item))] },
  { field: "reason", title: "Attention", style: "wide-only", cell: reasonTag },
  { field: "stake", title: "At stake", format: money },
  { field: "order_quantity", title: "Order", format: exact },
  { field: "on_hand", title: "On hand", format: exact, wide: true },
  { field: "stockout_chance", title: "Risk after delivery", format: percent, wide: true },
  { field: "expected", title: `Demand, ${periods(shown.horizon)}`, format: tenths, wide: data.totals.has_orders },
  { field: "quantity", title: "Best quantity", format: exact, wide: data.totals.has_orders },
  { field: "saving", title: "Saved", format: signed, wide: Boolean(data.runs.run) },
  { field: "achieved", title: "Service", format: percent, wide: true },
].filter(({ field }) => field === "label" || items.some((item) => item[field] !== null));

const alphabet = new Intl.Collator("en-GB", { numeric: true });

function matchingItems() {
  const { field, direction } = listing;
  const words = listing.search.toLowerCase().split(/\s+/);
  const found = items.filter((item) => {
    const text = `${item.label} ${REASONS[item.reason]?.[0] ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  // An item with no value comes last either way.
  return found.sort(({ [field]: a }, { [field]: b }) => a === null || b === null
    ? (a === null) - (b === null)
    : direction * (typeof a === "string" ? alphabet.compare(a, b) : a - b));
}

function itemsView() {
  const [results, tally] = [h("div"), h("span.muted")];
  const search = Object.assign(h("input"), {
    type: "search", placeholder: "Search items", ariaLabel: "Search items", value: listing.search,
    oninput: () => update({ search: search.value, length: PAGE }),
  });
  const more = Object.assign(h("button.button", "Show more"), { onclick: () => update({ length: listing.length + 4 * PAGE }) });

  function sortBy({ field, format }) {
    update({ field, direction: field === listing.field ? -listing.direction : format ? -1 : 1 });
    results.querySelector("[aria-sort] button").focus();
  }

  function update(changes) {
    Object.assign(listing, changes);
    const found = matchingItems();
    const columns = COLUMNS.map((column) => ({
      style: column.wide ? "number.wide-only" : column.format && "number",
      cell: (item) => column.format(item[column.field]),
      ...column,
      title: Object.assign(h("button", column.title), { onclick: () => sortBy(column) }),
    }));
    results.replaceChildren(table(columns, found.slice(0, listing.length)));
    const sorted = results.querySelectorAll("th")[COLUMNS.findIndex(({ field }) => field === listing.field)];
    sorted.ariaSort = listing.direction > 0 ? "ascending" : "descending";
    tally.textContent = count(found.length, "item");
    more.hidden = found.length <= listing.length;
  }

  update({});
  return [h("section.card", h("div.spread", search, tally), limitsNote(), results, more)];
}

function limitsNote() {
  const [all, detailed] = [data.totals.items, data.details.length];
  return detailed < all && note(
    `To keep this file small, charts and features are given for the ${whole(detailed)} items that matter most, `,
    `of ${whole(all)}${items.length < all ? `, and ${whole(items.length)} are listed` : ""}. The database has them all.`);
}
