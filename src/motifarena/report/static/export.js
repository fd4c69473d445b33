// What a reader takes away: matrices and figures, in files that say what they show.
"use strict";
{
  const { el } = Arena;
  const LONGEST_NAME = 150;
  const USUAL_SITES = 100;
  const MEME_HEADER = [
    "MEME version 4",
    "ALPHABET= ACGT",
    "strands: + -",
    "Background letter frequencies\nA 0.25 C 0.25 G 0.25 T 0.25\n",
  ].join("\n\n");

  /** The view, the tabs and the title of a block, as in ["SRF", "PBM", "By rank alone"]. */
  const subject = ({ about = {}, title }) => [
    ...new Set([...Object.values(about), title].filter(Boolean)),
  ];

  /** Save `content` under the name of the block that shows it. */
  Arena.save = (block, extension, content) => {
    const words = subject(block)
      .join(" ")
      .match(/[\p{L}\p{N}]+([.-][\p{L}\p{N}]+)*/gu);
    const name = words?.join("_").slice(0, LONGEST_NAME) ?? "motifarena";
    const href = URL.createObjectURL(new Blob([content]));
    el("a", { href, download: `${name}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  // The two formats follow motifarena.io.motifs, so that a page and a command give the same file.
  const word = (text) => (text ?? "").trim().replace(/\s+/g, "_");

  function asMeme(motifs) {
    const entry = (motif) => {
      const sites = motif.has_counts ? Math.round(motif.nsites) : motif.nsites;
      const sizes = `alength= 4 w= ${motif.matrix.length}${sites ? ` nsites= ${sites}` : ""}`;
      return [
        `MOTIF ${word(motif.id)} ${word(motif.name)}`.trimEnd(),
        `letter-probability matrix: ${sizes} E= 0`,
        ...Arena.frequencies(motif).map((row) => row.join("\t")),
        "",
      ].join("\n");
    };
    return [MEME_HEADER, ...motifs.map(entry)].join("\n");
  }

  function asJaspar(motifs) {
    const entry = (motif) => {
      const scaled = (row) => row.map((share) => share * (motif.nsites || USUAL_SITES));
      const counts = motif.has_counts ? motif.matrix : Arena.frequencies(motif).map(scaled);
      const line = (base, index) => `${base} [ ${counts.map((row) => row[index]).join(" ")} ]`;
      return [`>${word(motif.id)}\t${word(motif.name)}`.trimEnd(), ...[..."ACGT"].map(line), ""];
    };
    return motifs.map((motif) => entry(motif).join("\n")).join("");
  }

  /** IDs that differ between collections, and that own up to being only part of a model. */
  function withFileIds(motifs) {
    const namesakes = Map.groupBy(motifs, ({ id }) => id);
    return motifs.map((motif) => {
      const prefix = namesakes.get(motif.id).length > 1 ? motif.collection : null;
      const suffix = (motif.kind ?? "pwm") === "pwm" ? "" : "_base_frequencies";
      return { ...motif, id: (prefix ? `${prefix}:` : "") + (motif.id || "motif") + suffix };
    });
  }

  /** A menu that saves or copies what `motifs()` gives: motifs as `Arena.logo` takes them. */
  Arena.matrixMenu = (block, motifs, label = "Save matrix") => {
    const summary = el("summary", { "aria-live": "polite" }, label);
    const say = (message) => {
      summary.textContent = message;
      setTimeout(() => (summary.textContent = label), 2000);
    };
    async function copy(text) {
      try {
        await navigator.clipboard.writeText(text);
        say("Copied");
      } catch {
        say("The browser forbids copying");
      }
    }
    const items = Object.entries({ MEME: asMeme, JASPAR: asJaspar }).flatMap(([name, write]) => {
      const text = () => write(withFileIds(motifs()));
      return [
        Arena.button(`Save as ${name}`, () => Arena.save(block, name.toLowerCase(), text())),
        Arena.button(`Copy as ${name}`, () => copy(text())),
      ];
    });
    return el("details", { class: "menu" }, summary, el("div", {}, items));
  };

  function closeMenus({ type, key, target }) {
    if (type === "keydown" && key !== "Escape") return;
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (key || target !== menu.firstChild) menu.open = false;
    }
  }
  addEventListener("click", closeMenus);
  addEventListener("keydown", closeMenus);

  /** Save the text of an SVG on white, under the block's subject and note, which is its key. */
  Arena.saveFigure = (block, source) => {
    const [MARGIN, LINE, LETTER, NARROWEST] = [12, 18, 7, 480];
    const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    const make = (tag, attributes, ...children) => {
      const node = document.createElementNS(svg.namespaceURI, tag);
      for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
      node.append(...children);
      return node;
    };
    const inner = Math.max(NARROWEST, parseFloat(svg.getAttribute("width")));
    const fitting = new RegExp(`\\S.{0,${Math.floor(inner / LETTER)}}(?=\\s|$)|\\S+`, "g");
    const wrap = (text, weight) => (text.match(fitting) ?? []).map((line) => [line, weight]);
    const title = subject(block).join(" · ");
    const note = block.note?.textContent ?? block.note ?? "";
    const lines = [...wrap(title, "bold"), ...wrap(note, "normal")].map(([line, weight], index) =>
      make("text", { x: MARGIN, y: MARGIN + LINE * (index + 0.7), "font-weight": weight }, line),
    );
    const top = 2 * MARGIN + LINE * lines.length;
    const [width, height] = [inner + 2 * MARGIN, top + parseFloat(svg.getAttribute("height"))];
    const figure = make(
      "svg",
      { width, height, viewBox: `0 0 ${width} ${height}` },
      make("title", {}, title),
      make("rect", { width, height, fill: "white" }),
      make("g", { "font-family": "sans-serif", "font-size": 12, fill: "#1b232d" }, ...lines),
      make("g", { transform: `translate(${MARGIN} ${top})` }, svg),
    );
    Arena.save(block, "svg", new XMLSerializer().serializeToString(figure));
  };
}
