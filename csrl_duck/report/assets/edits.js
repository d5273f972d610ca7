// The planner's own quantities. They stay in this tab until the list is downloaded and issued.

const EDITS_KEY = `csrl edits ${location.pathname} ${shown.run_id} ${shown.origin}`;

// A browser may refuse storage, and then a reload forgets the edits.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const edits = new Map(attempt(() => JSON.parse(sessionStorage.getItem(EDITS_KEY))));

// An edit that has been issued stands, as it does in `csrl orders`.
const settledOf = (item) => (item.is_edited ? item.issued_quantity : item.order_quantity);
const orderOf = (item) => edits.get(item.label) ?? settledOf(item);
const isEdited = (item) => orderOf(item) !== item.order_quantity;
const sixDigits = (number) => Number(number.toFixed(6));
const packsOf = (item) => (orderOf(item) > 0 && item.pack_size !== null ? sixDigits(orderOf(item) / item.pack_size) : null);
const valueOf = (item, units = orderOf(item)) => (item.unit_cost === null || !(units > 0) ? null : sixDigits(units * item.unit_cost));

function edit(item, units) {
  if (units === null || units === settledOf(item)) edits.delete(item.label);
  else edits.set(item.label, units);
  attempt(() => sessionStorage.setItem(EDITS_KEY, JSON.stringify([...edits])));
}

const optionsByPlace = once(() => new Map(data.options.map((row) => [row.place, row])));

// The expected cost of leftovers and shortages, and the chance of running out. Past the last option, the line goes on.
function outlookOf(item, units = orderOf(item)) {
  const options = optionsByPlace().get(item.index);
  if (!options) return { cost: null, chance: units === item.order_quantity ? item.stockout_chance : null };
  const { quantities, costs, chances } = options;
  const above = quantities.findIndex((each, at) => at > 0 && each >= units);
  const at = above < 0 ? quantities.length - 1 : above;
  const share = (units - quantities[at - 1]) / (quantities[at] - quantities[at - 1] || 1);
  const along = (values) => values[at - 1] + share * (values[at] - values[at - 1]);
  return { cost: along(costs), chance: Math.max(along(chances), 0) };
}

function costText(item) {
  const [{ cost }, proposed] = [outlookOf(item), outlookOf(item, item.order_quantity)];
  return [cents(cost), isEdited(item) && cost !== null && note(`${cost < proposed.cost ? "" : "+"}${cents(cost - proposed.cost)}`)];
}

function termsBroken(item) {
  if (!isEdited(item) || orderOf(item) === 0) return null;
  if (orderOf(item) < item.minimum) return `Under the minimum of ${exact(item.minimum)}`;
  return packsOf(item) % 1 ? `Not whole packs of ${exact(item.pack_size)}` : null;
}

// An empty box means csrl's own quantity. `changed` redraws whatever depends on it.
function quantityInput(item, changed) {
  const input = having(h("input.quantity"), {
    type: "number", min: 0, max: 1e12, step: item.pack_size ?? "any", value: orderOf(item) ?? "",
    placeholder: item.order_quantity ?? "", "aria-label": `Order of ${item.label}`,
    oninput: () => {
      const { badInput, rangeUnderflow, rangeOverflow } = input.validity;
      const isBad = badInput || rangeUnderflow || rangeOverflow;
      input.setAttribute("aria-invalid", isBad);
      edit(item, isBad ? null : input.value === "" ? item.order_quantity : input.valueAsNumber);
      changed();
    },
  });
  return input;
}

// Over all of each supplier's items, whatever the list shows.
const itemsBySupplier = once(() => grouped(items, (item) => item.supplier));

function supplierTotal(supplier) {
  const own = itemsBySupplier().get(supplier);
  const [value, proposed] = [orderOf, (item) => item.order_quantity].map((units) =>
    (own.some((item) => item.unit_cost !== null) ? sum(own, (item) => valueOf(item, units(item)) ?? 0) : null));
  const minimum = own.find((item) => item.minimum_value)?.minimum_value;
  return { supplier, value, proposed, units: sum(own, (item) => orderOf(item) ?? 0), lacks: value > 0 && value < minimum ? minimum : null };
}

const totalText = ({ value, units: size, lacks }) =>
  [value === null ? units(size) : price(value), lacks !== null && h("p.small.bad", `Under the minimum of ${price(lacks)}`)];

const HOW_TO_ISSUE = "Download the list, and issue it with “csrl orders --from FILE”. It is the whole order of each supplier in it.";
