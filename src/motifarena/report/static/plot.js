// Plots: one style for all, users' text kept as text, and Plotly loaded at the first need.
"use strict";
{
  const { el } = Arena;
  const axis = {
    automargin: true,
    gridcolor: "#eceff3",
    linecolor: "#c9d0d8",
    zeroline: false,
    ticklabelstandoff: 4,
    title: { standoff: 10 },
  };
  const STYLE = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#39434f" },
    margin: { l: 10, r: 16, t: 16, b: 10 },
    xaxis: axis,
    yaxis: axis,
    // The card shows through, and page.css recolours the axes for the dark theme.
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    autotypenumbers: "strict",
    hovermode: "closest",
    hoverlabel: { bgcolor: "white", font: { color: "#1b232d" }, namelength: -1, align: "left" },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
  };
  const TEMPLATES = ["hovertemplate", "texttemplate"];
  const LOGO_PIXELS = 70;
  const SETTLING_MS = 200;

  /** Plotly reads tags in any label, so escape all but templates. A line break stays one. */
  function escaped(value, key) {
    if (typeof value === "string") {
      if (TEMPLATES.includes(key)) return value;
      const safe = value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
      return safe.replaceAll("\n", "<br>");
    }
    if (Array.isArray(value)) return value.map((item) => escaped(item, key));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, escaped(item, name)]),
    );
  }

  let loading;
  const loadPlotly = () =>
    (loading ??= Arena.unpack("plotly").then((source) =>
      document.head.append(el("script", {}, source)),
    ));

  /** The layout, with a logo between the legend and the axes. */
  function withLogo(layout, { motif, start }) {
    const share = LOGO_PIXELS / layout.height;
    const image = {
      source: `data:image/svg+xml;base64,${btoa(Arena.logo(motif).outerHTML)}`,
      xref: "x",
      x: start - 0.5,
      sizex: motif.matrix.length,
      yref: "paper",
      y: 1,
      sizey: share,
      sizing: "stretch",
    };
    return { ...layout, images: [image], yaxis: { ...layout.yaxis, domain: [0, 0.97 - share] } };
  }

  /** A trace may carry `links`: for each of its points, the address that a click opens. */
  function follow({ points: [point] }) {
    const link = point.data.links?.[point.pointNumber];
    if (link) location.hash = Arena.address(...link);
  }

  Arena.blocks.plot = async (block) => {
    await loadPlotly();
    const traces = block.traces.map(({ links, ...trace }) => ({ ...escaped(trace), links }));
    const styled = { ...escaped(block.layout), template: { layout: STYLE } };
    const layout = block.logo ? withLogo(styled, block.logo) : styled;
    const size = `height: ${layout.height}px; min-width: ${block.min_width ?? 300}px`;
    const area = el("div", { class: "plot", style: size });

    async function draw() {
      const width = area.clientWidth;
      if (!area.isConnected) watcher.disconnect();
      else if (!area.data) {
        await Plotly.newPlot(area, traces, { ...layout, width }, { displayModeBar: false });
        area.on?.("plotly_click", follow);
      } else if (width !== area.layout.width) Plotly.relayout(area, { width });
    }
    // A plot needs its width, which is known only once it is on the page. It is redrawn when the
    // window has stopped changing.
    let waiting;
    const watcher = new ResizeObserver(() => {
      clearTimeout(waiting);
      waiting = setTimeout(draw, area.data ? SETTLING_MS : 0);
    });
    watcher.observe(area);

    const save = Arena.button("Save SVG", async () => {
      const options = { format: "svg", imageDataOnly: true, width: null, height: null };
      Arena.saveFigure(block, await Plotly.toImage(area, options));
    });
    const menu = block.logo && Arena.matrixMenu(block, () => [block.logo.motif]);
    return Arena.card(block, [save, menu], el("div", { class: "scroll" }, area));
  };
}
