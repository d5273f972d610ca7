// Plotly, and the look that all charts share.

const plotlyReady = unpack("packed-plotly").then((code) => document.head.append(h("script", code)));

const COLOURS = { ink: "#33414f", blue: "#2563c9", amber: "#e9a23b", red: "#cf4436", green: "#1a9370", grey: "#9aa7b4" };
const narrow = () => innerWidth <= 640;

// Plotly reads tags in its labels, and features are named after the user's columns.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function chart(description, height, traces, { xaxis, yaxis, ...layout } = {}) {
  const element = Object.assign(h("div.chart"), { role: "img", ariaLabel: description });
  element.style.height = `${height}px`;
  const axis = { automargin: true, fixedrange: true, gridcolor: "#edf1f5", zeroline: false };
  const look = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#5d6b7a" },
    margin: { l: 4, r: 4, t: 4, b: 4 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    hoverlabel: { bgcolor: "white", bordercolor: "#c9d2dc", font: { color: COLOURS.ink }, namelength: -1 },
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, ...yaxis },
  };
  // By the time that this runs, the view has put the element on the page.
  plotlyReady.then(() => element.isConnected &&
    Plotly.newPlot(element, traces, { ...look, ...layout }, { displayModeBar: false, responsive: true }));
  return element;
}
