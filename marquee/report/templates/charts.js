// Each chart is drawn when it is first shown.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

const packed = Uint8Array.from(atob(byId("figures").textContent), (letter) => letter.charCodeAt(0));
const figures = new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

function drawCharts() {
  dispatchEvent(new Event("resize")); // a chart that was hidden has lost its width
  all(".current .chart:not([data-state])").filter((chart) => chart.offsetParent).forEach(drawChart);
}

async function drawChart(chart) {
  chart.dataset.state = "drawing";
  const { designs, fillings } = await figures;
  const design = { ...designs[chart.dataset.design], ...fillings[chart.dataset.filling] };
  await vegaEmbed(chart, design, { actions: false, renderer: "svg" });
  chart.dataset.state = "drawn";
}
