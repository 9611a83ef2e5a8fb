// Plotly.react redraws in place, which keeps zoom and never shows a blank frame.
const plotly = (window.ktopicsPlotly ??= new Promise((resolve, reject) => {
  const script = Object.assign(document.createElement("script"), { src: "/ktopics/plotly.js" });
  script.onload = () => resolve(window.Plotly);
  script.onerror = reject;
  document.head.append(script);
}));

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
};

export default function ({ data, parentElement, setTriggerValue }) {
  const chart = parentElement.querySelector(".kt-chart");
  chart.dataset.name = data.name;
  chart.style.height = `${data.height}px`;
  chart.report = (point) => setTriggerValue("clicked", point);
  chart.wanted = data;
  plotly.then((Plotly) => {
    const draw = () => {
      const { figure, zoom } = chart.wanted;
      const colour = getComputedStyle(chart).color;
      if (!chart.clientWidth || chart.drawn === colour + chart.clientWidth + figure) return;
      chart.drawn = colour + chart.clientWidth + figure;
      const { data: traces, layout } = JSON.parse(figure);
      Object.assign(layout, { font: { ...layout.font, color: colour }, uirevision: zoom, width: chart.clientWidth });
      Plotly.react(chart, traces, layout, CONFIG);
      if (!chart.listening) {
        chart.listening = true;
        chart.on("plotly_click", ({ points: [point] }) => {
          if (chart.wanted.clickable) chart.report({ x: point.x, y: point.y, customdata: point.customdata });
        });
      }
    };
    // A change of theme or width reruns no script, so the chart watches for both itself.
    chart.watch ??= setInterval(() => {
      if (chart.isConnected) return draw();
      clearInterval(chart.watch);
      Plotly.purge(chart);
      Object.assign(chart, { watch: null, drawn: null, listening: false });
    }, 250);
    draw();
  });
}
