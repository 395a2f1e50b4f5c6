// Draws each .chart from the figure beside it, and prints and saves them.
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const PHONE_WIDTH = 520;
const PAPER_WIDTH = 660;
const COLOUR = /^var\((--[\w-]+)\)$/;

const screenColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

// Paper and pictures are light, whatever the screen: these are the rules outside any @media.
const paperColour = (name) =>
  [...document.styleSheets]
    .filter((sheet) => sheet.href?.startsWith(location.origin))
    .flatMap((sheet) => [...sheet.cssRules])
    .map((rule) => rule.selectorText === ":root" && rule.style.getPropertyValue(name))
    .find(Boolean);

function merge(target, changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value?.constructor === Object) merge((target[key] ??= {}), value);
    else target[key] = value;
  }
}

function figureOf(chart, width, colourOf) {
  const colours = {};
  const { data, layout, phone } = JSON.parse(chart.nextElementSibling.textContent, (key, value) => {
    const name = typeof value === "string" && COLOUR.exec(value)?.[1];
    return name ? (colours[name] ??= colourOf(name)?.trim() || value) : value;
  });
  if (phone && width < PHONE_WIDTH) {
    merge(layout, phone.layout);
    data.forEach((trace) => merge(trace, phone.trace));
  }
  return { data, layout: { ...layout, width }, config: CONFIG };
}

function reviewsOf({ points }) {
  return points.map((point) => point.customdata).find(Boolean);
}

function listen(chart) {
  const pointAt = (cursor) => chart.querySelectorAll(".nsewdrag").forEach((area) => (area.style.cursor = cursor));
  chart.on("plotly_hover", (event) => pointAt(reviewsOf(event) ? "pointer" : ""));
  chart.on("plotly_unhover", () => pointAt(""));
  chart.on("plotly_click", (event) => reviewsOf(event) && location.assign(reviewsOf(event)));
}

function draw(chart, width = chart.clientWidth, colourOf = screenColour) {
  const isNew = !chart.layout;
  Plotly.react(chart, figureOf(chart, width, colourOf));
  if (isNew) listen(chart);
}

function savePicture(card, filename) {
  const chart = card.querySelector(".chart");
  const figure = figureOf(chart, 1000, paperColour);
  const asText = (text = "") => new Option(text).innerHTML;
  const lines = [chart.dataset.subtitle, card.querySelector(".caption")?.textContent];
  const subtitle = { text: lines.map(asText).join("<br>"), font: { size: 11 } };
  const height = figure.layout.height + 130;
  const title = { text: asText(chart.ariaLabel), subtitle, x: 0.02, y: 1 - 16 / height, yanchor: "top" };
  merge(figure.layout, { title, margin: { t: 130, l: 24, r: 24, b: 24 } });
  Plotly.downloadImage(figure, { format: "png", width: 1000, height, scale: 2, filename });
}

const charts = () => document.querySelectorAll(".chart");
const drawAll = (...how) => charts().forEach((chart) => draw(chart, ...how));
let isPrinting = false;

// Observing a chart also draws it for the first time.
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!isPrinting && target.isConnected && target.layout?.width !== target.clientWidth) {
      requestAnimationFrame(() => draw(target));
    }
  }
});
const watchAll = () => charts().forEach((chart) => sizes.observe(chart));
watchAll();
document.addEventListener("htmx:afterSettle", watchAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => isPrinting || drawAll());

addEventListener("beforeprint", () => {
  isPrinting = true;
  drawAll(PAPER_WIDTH, paperColour);
});
addEventListener("afterprint", () => {
  isPrinting = false;
  drawAll();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-picture]")) savePicture(target.closest(".card"), target.dataset.picture);
});
