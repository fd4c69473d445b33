// Tables to search, sort and save. Only the rows in view are drawn.
"use strict";
{
  const { el, format } = Arena;
  const [PAGE, SEARCHABLE_FROM, HEADING_LINES, LONGEST_UNBROKEN] = [25, 11, 2, 28];
  const collator = new Intl.Collator("en", { numeric: true });

  /** {name: values} as a list of {name: value}. */
  Arena.rows = (columns) => {
    const entries = Object.entries(columns);
    return (entries[0]?.[1] ?? []).map((_, index) =>
      Object.fromEntries(entries.map(([name, values]) => [name, values[index]])),
    );
  };

  /** Every digit, for a number that a reader may type in again. */
  Arena.cells.exact = (value) =>
    value && Math.abs(value) < 0.001 ? value.toExponential() : String(value ?? "–");
  Arena.cells.precise = Arena.cells.se = (value) => value?.toFixed(4) ?? "–";
  Arena.cells.signed = (value) => (value > 0 ? "+" : "") + Arena.cells.precise(value);
  Arena.cells.tick = (yes) => (yes ? "✓" : "");
  Arena.cells.tick_or_unknown = (yes) => (yes == null ? "?" : Arena.cells.tick(yes));
  Arena.cells.kind = (kind) => format(kind).replace("pwm", "PWM").replace("dinucleotide", "$& PWM");
  Arena.cells.percent = (value) => value?.toFixed(1) ?? "–";

  const heading = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

  /** Whole numbers stay whole, and other columns get equal decimals so that they line up. */
  function numberFormat(numbers) {
    if (numbers.every(Number.isInteger)) return format;
    const largest = numbers.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const decimals = largest < 10 ? 3 : 1;
    const vanishes = (value) => value && Math.abs(value) < 10 ** -decimals;
    return (value) => (value == null || vanishes(value) ? format(value) : value.toFixed(decimals));
  }

  function asText(value) {
    const text = format(value);
    if (!/\s/.test(text)) return Arena.wrapping(text);
    return el("span", { class: text.length > LONGEST_UNBROKEN ? "phrase" : "whole" }, text);
  }

  function describe(name, rows, { labels = {}, cells = {} }) {
    const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
    const kind = own(cells, name) ?? name;
    const label = own(labels, name) ?? heading(name);
    if (kind === "logo") return { name, label, isLogo: true };
    const values = rows.map((row) => row[name]).filter((value) => value != null);
    const numeric = values.length > 0 && values.every((value) => typeof value === "number");
    const draw = own(Arena.cells, kind) ?? (numeric ? numberFormat(values) : asText);
    return { name, label, numeric, draw };
  }

  const plain = (text) => text.toLowerCase().replaceAll("\u2011", "-").replaceAll("’", "'").trim();

  /** The pieces of text in what a cell shows. */
  function pieces(shown) {
    if (Array.isArray(shown)) return shown.flatMap(pieces);
    if (shown?.className === "name") return [plain(shown.textContent)];
    if (shown instanceof Element) return pieces([...shown.childNodes]);
    return shown == null || shown === false ? [] : [plain(shown.data ?? String(shown))];
  }

  /** row => the text on screen in these columns, worked out when it is first wanted. */
  function textOnScreen(columns) {
    const known = new Map();
    const read = (row) => columns.flatMap(({ name, draw }) => pieces(draw(row[name], row)));
    return (row) => known.get(row) ?? known.set(row, read(row)).get(row);
  }

  /** Missing values go last, in either direction. */
  function byColumn(column, direction) {
    const text = textOnScreen([column]);
    return (first, second) => {
      const [a, b] = [first[column.name], second[column.name]];
      if (a == null || b == null) return (a == null) - (b == null);
      return direction * (column.numeric ? a - b : collator.compare(text(first), text(second)));
    };
  }

  /** The rows that show every word, in tiers: named so, starting so, naming it, and the rest. */
  function search(rows, text, query) {
    const wanted = plain(query);
    if (!wanted) return [...rows];
    const words = wanted.split(/\s+/);
    const tiers = [[], [], [], []];
    for (const row of rows) {
      const texts = text(row);
      if (!words.every((word) => texts.some((piece) => piece.includes(word)))) continue;
      const names = texts.flatMap((piece) => piece.split(/ · |::/));
      const tests = [
        texts[0] === wanted,
        texts[0].startsWith(wanted),
        names.includes(wanted),
        true,
      ];
      tiers[tests.indexOf(true)].push(row);
    }
    return tiers.flat();
  }

  /**
   * Under the headings on screen, with further columns for what the table is `about`. As in the
   * result files, a `'` goes before text that a spreadsheet would run as a formula.
   */
  function asTsv(rows, columns, { View, ...about }) {
    const field = (value) => {
      if (typeof value === "number") return value;
      const text = String(value ?? "").replace(/^[=+\-@\t\r]./s, "'$&");
      return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    };
    const labels = columns.map(({ name, label }) => {
      const isClear = columns.filter((one) => one.label === label).length === 1;
      return isClear ? label.replaceAll("\u2011", "-") : heading(name);
    });
    const further = Object.keys(about).filter((label) => !labels.includes(label));
    const values = (row) => [
      ...columns.map(({ name }) => row[name]),
      ...further.map((key) => about[key]),
    ];
    const lines = [[...labels, ...further], ...rows.map(values)];
    return lines.map((line) => line.map(field).join("\t") + "\n").join("");
  }

  /** Each motif once. A library names its motifs by the genes in the column `serving`. */
  function motifsIn(rows, logos, serving) {
    const uses = rows.flatMap((row) =>
      logos.map(({ name }) => ({ motif: Arena.motif(row[name]), genes: row[serving] })),
    );
    const byMotif = Map.groupBy(
      uses.filter(({ motif }) => motif),
      ({ motif }) => `${motif.collection}\t${motif.id}`,
    );
    return Array.from(byMotif.values(), (own) => {
      const [{ motif }] = own;
      return serving ? { ...motif, name: own.flatMap(({ genes }) => genes).join(",") } : motif;
    });
  }

  /**
   * Takes `columns`, as Python sends them, or `rows`. Logos are on the strand of the `reference`
   * motif, or else on that of the first in their row.
   */
  Arena.blocks.table = (block) => {
    const rows = block.rows ?? Arena.rows(block.columns);
    if (!rows.length) return Arena.card(block, [], el("p", { class: "empty" }, block.empty));
    const all = Object.keys(rows[0]).map((name) => describe(name, rows, block));
    const columns = all.filter(({ name }) => !block.hidden?.includes(name));
    const logos = columns.filter(({ isLogo }) => isLogo);
    const textual = (some) => some.filter(({ isLogo }) => !isLogo);
    const text = textOnScreen(textual(columns));
    const [query, order, length] = ["find", "sort", "rows"].map((key) =>
      Arena.kept(key, block.title ?? ""),
    );
    const style = ({ numeric, isLogo }) => (numeric ? "number" : isLogo ? "picture" : null);
    let found;

    function cell(column, row) {
      if (!column.isLogo) return column.draw(row[column.name], row);
      const like = Arena.motif(block.reference ?? row[logos[0].name]);
      const motif = Arena.motif(row[column.name]);
      if (!motif) return null;
      const logo = Arena.logo(motif, { reverse: Arena.isOpposite(motif, like) });
      return [logo, Arena.isFlat(motif) && el("small", {}, "nearly flat")];
    }

    const body = el("tbody");
    const count = el("span", { role: "status" });
    const more = Arena.button("Show more", () => {
      extend(4 * PAGE);
      length.set(body.rows.length);
    });
    function extend(extra) {
      for (const row of found.slice(body.rows.length, body.rows.length + extra)) {
        const cells = columns.map((column) =>
          el("td", { class: style(column) }, cell(column, row)),
        );
        body.append(el("tr", { class: block.isMarked?.(row) && "marked" }, cells));
      }
      count.textContent = found.length
        ? `${format(body.rows.length)} of ${format(found.length)}`
        : "Nothing matches.";
      more.hidden = body.rows.length === found.length;
    }

    /** The order is a column's name, after a minus if it is descending. */
    function refresh() {
      const [, minus, name] = (order.get() ?? "").match(/^(-?)(.*)/);
      const sorted = textual(columns).find((column) => column.name === name);
      found = search(rows, text, box.value);
      if (sorted) found.sort(byColumn(sorted, minus ? -1 : 1));
      const direction = minus ? "descending" : "ascending";
      columns.forEach((column, index) => {
        headers[index].ariaSort = column === sorted ? direction : null;
      });
      body.replaceChildren();
      extend(Number(length.get()) || (block.page ?? PAGE));
    }
    function restart() {
      length.set(null);
      refresh();
    }

    function sort({ name, numeric }) {
      const [first, second] = numeric ? [`-${name}`, name] : [name, `-${name}`];
      order.set(order.get() === first ? second : first);
      restart();
    }
    const headers = columns.map((column) => {
      const sorter = Arena.button(column.label, () => sort(column));
      // A narrow window would otherwise put each word on a line of its own.
      const least = `min-width: ${column.label.length / HEADING_LINES}ch`;
      return el("th", { class: style(column), style: least }, column.isLogo ? column.label : sorter);
    });

    const box = Arena.searchBox(query, restart);
    const long = rows.length >= SEARCHABLE_FROM;
    const searchable = long || block.search || box.value !== "";
    refresh();
    const shown = {
      ...block,
      get title() {
        return [block.title, box.value.trim()].filter(Boolean).join(" matching ");
      },
    };
    const save = () => Arena.save(shown, "tsv", asTsv(found, textual(all), block.about));
    const motifs = () => motifsIn(found, logos, block.serving);
    const label = block.serving ? "Save library" : "Save matrices";
    return Arena.card(
      block,
      [
        searchable && box,
        Arena.button("Save TSV", save),
        logos.length > 0 && Arena.matrixMenu(shown, motifs, label),
      ],
      el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, headers)), body)),
      searchable && el("div", { class: "table-end" }, count, more),
    );
  };
}
