// The one logo drawer. A logo is four SVG paths, one a base, so that thousands stay cheap.
"use strict";
{
  /** Points along an ellipse centred in the unit square, clockwise from 3 o'clock, in degrees. */
  const arc = (radiusX, radiusY, from, to) =>
    Array.from({ length: 21 }, (_, step) => {
      const angle = ((from + ((to - from) * step) / 20) * Math.PI) / 180;
      return [0.5 + radiusX * Math.cos(angle), 0.5 + radiusY * Math.sin(angle)];
    });
  const pairs = (...numbers) => numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));

  // Outlines in the unit square, with y running down.
  const LETTERS = [
    {
      colour: "#009e73",
      outlines: [
        pairs(0, 1, 0.38, 0, 0.62, 0, 1, 1, 0.77, 1, 0.69, 0.77, 0.31, 0.77, 0.23, 1),
        pairs(0.5, 0.22, 0.37, 0.6, 0.63, 0.6),
      ],
    },
    { colour: "#0072b2", outlines: [[...arc(0.5, 0.5, 28, 332), ...arc(0.28, 0.33, 326, 34)]] },
    {
      colour: "#e69f00",
      outlines: [
        [
          ...arc(0.5, 0.5, 0, 328),
          ...arc(0.28, 0.33, 322, 28),
          ...pairs(0.52, 0.655, 0.52, 0.49, 1, 0.49),
        ],
      ],
    },
    {
      colour: "#cc3311",
      outlines: [pairs(0, 0, 1, 0, 1, 0.18, 0.62, 0.18, 0.62, 1, 0.38, 1, 0.38, 0.18, 0, 0.18)],
    },
  ];
  // In the drawing's own units, a position is STEP wide and two bits are TOP high.
  const [STEP, TOP, GAP, THINNEST] = [100, 300, 4, 2];

  /** Each position's letter heights, for A, C, G, T. */
  function heights(code, reverse) {
    const cells = Array.from(atob(code), (byte) => byte.charCodeAt(0));
    if (reverse) cells.reverse();
    return Array.from({ length: cells.length / 4 }, (_, position) => {
      const counts = cells.slice(4 * position, 4 * position + 4);
      const total = counts.reduce((sum, count) => sum + count) || 1;
      const shares = counts.map((count) => count / total);
      const bits = shares.reduce((sum, p) => sum + (p && p * Math.log2(p)), 2);
      return shares.map((p) => (p * bits * TOP) / 2);
    });
  }

  function letterPaths(stacks, offset) {
    const paths = ["", "", "", ""];
    stacks.forEach((stack, position) => {
      const left = (offset + position) * STEP + GAP;
      let top = TOP;
      for (const base of [0, 1, 2, 3].sort((a, b) => stack[a] - stack[b])) {
        top -= stack[base];
        if (stack[base] < THINNEST) continue;
        const place = ([x, y]) =>
          `${Math.round(left + x * (STEP - 2 * GAP))} ${Math.round(top + y * stack[base])}`;
        for (const outline of LETTERS[base].outlines) paths[base] += `M${outline.map(place)}Z`;
      }
    });
    return paths.map((d, base) => `<path fill="${LETTERS[base].colour}" d="${d}"/>`).join("");
  }

  function axes(length) {
    const text = (x, y, label, more = "") => `<text x="${x}" y="${y}" ${more}>${label}</text>`;
    const positions = Array.from({ length }, (_, i) => text((i + 0.5) * STEP, TOP + 50, i + 1));
    const bits = [0, 1, 2].map((bit) => text(-45, TOP * (1 - bit / 2) + 13, bit));
    const unit = text(-TOP / 2, -85, "bits", 'transform="rotate(-90)"');
    const rule = `M-22 0h12V${TOP}h-12m0 ${-TOP / 2}h12`;
    return `<path d="${rule}" fill="none" stroke="#8a94a0" stroke-width="3"/>
      <g font-family="sans-serif" font-size="38" text-anchor="middle" fill="#5a6573">
      ${positions.join("")}${bits.join("")}${unit}</g>`;
  }

  /**
   * An <svg> of a `logo_code`, `height` pixels high, which shrinks to fit its container.
   * To align logos, give them one `width` and each its `offset`, in positions; `reverse` draws the
   * other strand, and applies before the offset.
   */
  Arena.logo = (code, { offset = 0, width, reverse = false, height = 33, axis = false } = {}) => {
    const stacks = heights(code, reverse);
    const span = (width ?? offset + stacks.length) * STEP;
    const box = axis ? [-125, -20, span + 125, TOP + 80] : [0, 0, span, TOP];
    const consensus = stacks.map((stack) => "ACGT"[stack.indexOf(Math.max(...stack))]).join("");
    const holder = document.createElement("div");
    holder.innerHTML = `<svg xmlns="http://www.w3.org/2000/svg" class="logo" role="img"
      aria-label="Logo of ${consensus}" viewBox="${box.join(" ")}" fill-rule="evenodd"
      width="${(height * box[2]) / box[3]}" height="${height}" preserveAspectRatio="none"
      >${letterPaths(stacks, offset)}${axis ? axes(span / STEP) : ""}</svg>`;
    return holder.firstChild;
  };

  /** The number of positions in a `logo_code`. */
  Arena.logoLength = (code) => atob(code).length / 4;

  Arena.cells.logo = (code) => (code ? Arena.logo(code) : "");

  Arena.blocks.logo = (block) => {
    let reverse = false;
    const draw = () => Arena.logo(block.code, { reverse, height: 130, axis: true });
    const holder = Arena.el("div", {}, draw());
    const flip = Arena.button("Other strand", () => {
      reverse = !reverse;
      holder.replaceChildren(draw());
    });
    const save = Arena.button("Save SVG", () => Arena.save(block.title, "svg", holder.innerHTML));
    return Arena.card(block, [flip, save], holder);
  };
}
