// The list of items, with its filters.

const ORDER_FIELDS = ["label", "order_quantity", "withheld", "packs", "pack_size", "value", "supplier", "order_date", "arrival_date", "reason"];
const USUAL_FIELDS = ["label", "order_quantity", "quantity", "reason", "stake", "on_hand", "stockout_chance", "expected", "saving", "achieved"];
// A longer menu is of no use, and the search finds such values.
const [MOST_OPTIONS, MOST_NUMBER_OPTIONS] = [1000, 20];

const filterOptions = once(() => new Map([...FILTERS].map(([name, filter]) => {
  const values = distinct(items.map(filter.of)).map((value) => String(value ?? ""));
  const useful = values.length > 1 && values.length <= (filter.is_number ? MOST_NUMBER_OPTIONS : MOST_OPTIONS);
  return [name, useful ? values.sort(alphabet.compare) : []];
})));

function itemsView(given) {
  const lacking = Object.keys(given).filter((name) => name.startsWith("by.") && !FILTERS.has(name));
  let listing = given;
  const [heading, tally, summary, results, words] = [h("h2"), having(h("p.muted"), { role: "status" }), h("div.stack"), h("div"), h("div")];
  const editing = button("", () => update({ edit: listing.edit ? undefined : "1" }));
  const download = button("", () => (listing.edit ? downloadCsv("order", wholeOrders(selectedItems(listing)))
    : downloadCsv(listingTitle(listing), selectedItems(listing))));

  function amend(changes) {
    listing = Object.fromEntries(Object.entries({ ...listing, ...changes }).filter(([, value]) => value !== undefined));
    amendAddress("items", listing, listingTitle(listing));
  }

  function update(changes) {
    amend({ rows: undefined, ...changes });
    draw();
  }

  function column(name) {
    const { title, format, of, cell, style = format && "number" } = FIELDS.get(name);
    const sort = sortOf(listing);
    const [first, second] = style === "number" ? [`-${name}`, name] : [name, `-${name}`];
    const onclick = () => {
      update({ sort: sort === first ? second : first });
      results.querySelector("[aria-sort] button").focus();
    };
    return {
      style, title: having(h("button", title), { onclick }),
      sorted: sort === name ? "ascending" : sort === `-${name}` ? "descending" : undefined,
      cell: name === "label" ? (item) => itemLink(item, { ...listing, rows: undefined })
        : cell ?? ((item) => (format ? format(of(item)) : of(item))),
    };
  }

  // Only the cells that follow from a quantity are drawn again, so that its box keeps the focus.
  function editingColumns(found) {
    const followers = [];
    const following = (title, contents) => numberColumn(title, (item) => {
      const cell = h("div", contents(item));
      followers.push({ item, redraw: () => cell.replaceChildren(...present([contents(item)])) });
      return cell;
    });
    const changed = (item) => {
      for (const each of followers) if (each.item === item) each.redraw();
      drawTotals(found);
    };
    return [
      column("label"),
      numberColumn("Order", (item) => quantityInput(item, () => changed(item))),
      numberColumn("Proposed", (item) => exact(item.order_quantity)),
      following("Packs", (item) => [hundredths(packsOf(item)), termsBroken(item) && h("p.small.bad", termsBroken(item))]),
      FIELDS.has("unit_cost") && following("Order value", (item) => price(valueOf(item))),
      following("Expected cost", costText),
      following("Risk after delivery", (item) => percent(outlookOf(item).chance)),
      FIELDS.has("supplier") && column("supplier"),
    ];
  }

  function drawTotals(found) {
    tally.textContent = listSummary(found);
    const columns = [
      nameColumn("Supplier", (row) => row.supplier ?? "(none)"),
      FIELDS.has("unit_cost") && numberColumn("Proposed", (row) => price(row.proposed)),
      numberColumn("Total", totalText),
    ];
    const suppliers = listing.edit && distinct(found.map((item) => item.supplier)).map(supplierTotal);
    replaceContents(summary, suppliers && [
      note(HOW_TO_ISSUE), FIELDS.has("supplier") && table("Suppliers' totals", columns, suppliers, { length: 8 }),
    ]);
  }

  function draw() {
    const found = selectedItems(listing);
    const wanted = ORDER_LISTS.includes(listing.show) ? ORDER_FIELDS : USUAL_FIELDS;
    const names = distinct([...wanted, sortOf(listing).replace(/^-/, "")]).filter((name) => FIELDS.has(name));
    const paging = { length: Math.max(PAGE, parseInt(listing.rows) || 0), onMore: (rows) => amend({ rows }) };
    heading.textContent = listingTitle(listing);
    editing.textContent = listing.edit ? "Done" : "Change quantities";
    download.textContent = listing.edit ? "Download the order" : "Download CSV";
    drawTotals(found);
    const columns = listing.edit ? editingColumns(found) : names.map(column);
    replaceContents(results, found.length ? table("Items", columns, found, paging) : muted("No item matches."));
    const terms = listing.edit ? ["Order", "Expected cost", "Risk after delivery"]
      : names.map((name) => FIELDS.get(name).title.split(",")[0]).filter((title) => title in TERMS);
    replaceContents(words, terms.length > 0 && glossary(terms, FIELDS.has("saving") && ["Behind the rule", "Recent-quantile rule"]));
  }

  draw();
  const actions = h("div.actions", totals.has_orders && editing, download, button("Print", () => print()));
  return {
    title: listingTitle(listing),
    parts: [
      lacking.map((name) => notice(`This report has no attribute “${name.slice(3)}”, so that filter is left out.`)),
      h("section.card.long", h("div.heading", h("div", heading, tally), actions), listControls(listing, update),
        LIST_LIMIT && notice(LIST_LIMIT), summary, results, detailedCount < totals.items && note(DETAIL_LIMIT)),
      words,
    ],
  };
}

function listSummary(found) {
  const [ordered, moved] = [false, true].map((is) => found.filter((item) => orderOf(item) > 0 && (item.supplied_by !== null) === is));
  const edited = found.filter(isEdited).length;
  const unpriced = ordered.filter((item) => item.unit_cost === null).length;
  const which = ordered.length < found.length ? ` of ${whole(ordered.length)} of them` : "";
  const worth = unpriced < ordered.length ? `, worth ${price(sum(ordered, (item) => valueOf(item) ?? 0))}` : "";
  return present([
    `${count(found.length, "item")}.`,
    ordered.length > 0 && `Order ${units(sum(ordered, orderOf))}${which}${worth}.`,
    unpriced > 0 && unpriced < ordered.length && `That value leaves out ${count(unpriced, "item")} with no unit cost.`,
    moved.length > 0 && `Transfer ${units(sum(moved, orderOf))}.`,
    edited > 0 && `You have changed ${count(edited, "quantity", "quantities")}.`,
  ]).join(" ");
}

function listControls(listing, update) {
  const search = having(h("input"), {
    type: "search", placeholder: "Name, attribute or supplier", value: listing.q ?? "",
    oninput: () => update({ q: search.value || undefined }),
  });
  const subsets = [...SUBSETS].filter(([name, [, test]]) => name === listing.show || (name === "edited" ? totals.has_orders : items.some(test)));
  // Values are wrapped, since "" is one too: the items that have none.
  const menus = [...FILTERS].map(([name, filter]) => {
    const values = distinct([...filterOptions().get(name), ...(name in listing ? [listing[name]] : [])]);
    const options = [["", "Any"], ...values.map((value) => [`=${value}`, filterWords(filter, value)])];
    return values.length > 0 && choice(filter.name, options, name in listing ? `=${listing[name]}` : "",
      (chosen) => update({ [name]: chosen ? chosen.slice(1) : undefined }));
  });
  return having(h("div.controls",
    h("label.search", h("span", "Search"), search),
    subsets.length > 0 && choice("Show", [["", "All items"], ...subsets.map(([name, [words]]) => [name, words])], listing.show ?? "",
      (chosen) => update({ show: chosen || undefined })),
    menus, link("#items", "Clear filters")), { role: "search" });
}
