// The t-SNE of motifs, on which the reader picks the families to colour.
"use strict";
{
  const SYMBOLS = ["circle", "diamond", "square", "triangle-up", "cross", "x", "star", "pentagon"];

  function trace(points, name, marker) {
    const column = (read) => points.map(read);
    return {
      type: "scatter",
      mode: "markers",
      name,
      marker,
      x: column(({ x }) => x),
      y: column(({ y }) => y),
      text: column((point) => `${point.motif}\n${Arena.study.owner(point)}\n${point.group ?? ""}`),
      links: column(({ collection, motif }) => ["motif", collection, motif]),
      hovertemplate: "%{text}<extra></extra>",
    };
  }

  Arena.blocks.map = ({ points, by, palette, grey }) => {
    const all = Arena.rows(points);
    const groups = Map.groupBy(
      all.filter(({ group }) => group),
      ({ group }) => group,
    );
    const size = all.length > 2000 ? 5 : 7;

    function plot(names) {
      const rest = all.filter(({ group }) => !names.includes(group));
      const coloured = names.map((name, index) =>
        trace(groups.get(name), name, { color: palette[index], symbol: SYMBOLS[index], size }),
      );
      const hidden = { visible: false };
      return {
        kind: "plot",
        title: `Motifs by performance, coloured by ${by}`,
        traces: [trace(rest, "others", { color: grey, size: size - 1, opacity: 0.6 }), ...coloured],
        layout: { height: 680, xaxis: hidden, yaxis: hidden, legend: { itemsizing: "constant" } },
      };
    }

    const names = [...groups.keys()].sort();
    const largest = names.toSorted((a, b) => groups.get(b).length - groups.get(a).length);
    const choices = [
      ["The largest", [plot(largest.slice(0, palette.length))]],
      ...names.map((name) => [name, () => [plot([name])]]),
    ];
    return Arena.blocks.tabs({ choices, label: "Colour" });
  };
}
