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

  /** The motif that a table's logo column stands for. A study's tables only give its number. */
  Arena.motif = (logo) => (typeof logo === "number" ? Arena.study.motifs[logo].logo : logo) ?? null;

  /** Each position scaled to sum 1. An empty position is uniform. */
  Arena.frequencies = ({ matrix }) =>
    matrix.map((row) => {
      const total = row.reduce((sum, count) => sum + count);
      return row.map((count) => (total ? count / total : 0.25));
    });

  /** Each position's letter heights, for A, C, G, T. */
  function heights(motif, reverse = false) {
    const stacks = Arena.frequencies(motif).map((shares) => {
      const bits = shares.reduce((sum, p) => sum + (p && p * Math.log2(p)), 2);
      return shares.map((p) => (p * bits * TOP) / 2);
    });
    return reverse ? stacks.reverse().map((stack) => stack.reverse()) : stacks;
  }

  /** Whether no position has letters high enough to be read in a table. */
  Arena.isFlat = (motif) => heights(motif).every((stack) => Math.max(...stack) < TOP / 8);

  /** How much two logos' letters coincide, at the best shift. */
  function overlap(first, second) {
    const sums = new Array(first.length + second.length).fill(0);
    first.forEach((a, i) =>
      second.forEach((b, j) => {
        sums[i - j + second.length] += a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
      }),
    );
    return Math.max(...sums);
  }

  /** Whether a motif looks more like the `reference` on its other strand. */
  Arena.isOpposite = (motif, reference) => {
    if (!motif || !reference || motif === reference) return false;
    const fit = (reverse) => overlap(heights(motif, reverse), heights(reference));
    return fit(true) > 1.001 * fit(false);
  };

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
   * An <svg> of a motif ({id, name, matrix}), `height` pixels high, which shrinks to fit.
   * To align logos, give them one `width` and each its `offset`, in positions; `reverse` draws the
   * other strand, and applies before the offset.
   */
  Arena.logo = (motif, { offset = 0, width, reverse = false, height = 33, axis = false } = {}) => {
    const stacks = heights(motif, reverse);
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

  /** It starts on the strand of the `reference` motif. Its matrix is saved as the source has it. */
  Arena.blocks.logo = (block) => {
    const { el, button } = Arena;
    const { motif, reference } = block;
    const LEAST_PIXELS = 17; // for a position's number to be legible
    const flipped = Arena.kept("flip", motif.collection ?? "", motif.id);
    const isReversed = () => Boolean(flipped.get()) !== Arena.isOpposite(motif, reference);
    const holder = el("div", { style: `min-width: ${LEAST_PIXELS * motif.matrix.length}px` });
    function draw() {
      const logo = Arena.logo(motif, { reverse: isReversed(), height: 130, axis: true });
      holder.replaceChildren(logo, isReversed() ? el("small", {}, "Reverse complement") : "");
    }
    function flip() {
      flipped.set(flipped.get() ? null : "yes");
      draw();
    }
    const named = (...more) => ({ ...block, title: [motif.id, ...more].join(" ") });
    const save = () =>
      Arena.saveFigure(isReversed() ? named("reversed") : named(), holder.firstChild.outerHTML);
    draw();
    const tools = [button("Other strand", flip), button("Save SVG", save)];
    const menu = Arena.matrixMenu(named(), () => [motif]);
    return Arena.card(block, [tools, menu], el("div", { class: "scroll" }, holder));
  };
}
