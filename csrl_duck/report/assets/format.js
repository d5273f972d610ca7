// Numbers, amounts and dates as text.

function numbers(options) {
  const format = new Intl.NumberFormat("en-GB", { signDisplay: "negative", ...options });
  return (value) => (value === null || value === undefined ? "–" : format.format(value).replace("-", "−"));
}

const decimals = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });
const whole = numbers(decimals(0));
const tenths = numbers(decimals(1));
const hundredths = numbers({ maximumFractionDigits: 2 });
const exact = numbers({ maximumFractionDigits: 6 });
const shift = numbers({ maximumFractionDigits: 1, signDisplay: "exceptZero" });
const percent = numbers({ style: "percent" });
const finePercent = numbers({ style: "percent", ...decimals(1) });

const inCurrency = data.currency ? { style: "currency", currency: data.currency, currencyDisplay: "narrowSymbol" } : {};
// Costs that follow from a service level are not money, though what is paid for an order is.
const costUnit = shown.in_money ? inCurrency : {};
const price = numbers({ ...inCurrency, ...decimals(2) });
const cents = numbers({ ...costUnit, ...decimals(2) });
const roundCost = numbers({ ...costUnit, ...decimals(0) });
const unitCost = numbers({ ...costUnit, minimumFractionDigits: 2, maximumFractionDigits: 6 });
// Totals that are read together share a `scale`, and so their decimals.
const money = (value, scale = value) => (Math.abs(scale) >= 1000 ? roundCost : cents)(value);
const AMOUNTS = !shown.in_money ? "Costs follow from a service level, so they are not money."
  : `Amounts are in ${data.currency?.toUpperCase() ?? "the currency of your costs"}.`;

const plural = (text, one, many = `${one}s`) => (text === "1" ? one : many);
const count = (number, one, many) => `${exact(number)} ${plural(exact(number), one, many)}`;
const units = (number) => count(number, "unit");
const periods = (number) => count(number, shown.frequency);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const day = (date) => (date ? dates.format(new Date(date)) : "–");
const span = (first, last) => (first === last ? `on ${day(first)}`
  : `from ${day(first).replace(` ${last.slice(0, 4)}`, "")} to ${day(last)}`);
const dateOfDay = (number) => new Date(number * 86_400_000).toISOString().slice(0, 10);
const alphabet = new Intl.Collator("en-GB", { numeric: true });
