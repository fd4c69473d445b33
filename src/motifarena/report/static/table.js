// Tables to search, sort and save. Only the rows in view are drawn.
"use strict";
{
  const { el, format } = Arena;
  const [PAGE, SEARCHABLE_FROM] = [25, 11];
  const collator = new Intl.Collator("en", { numeric: true });

  /** {name: values} as a list of {name: value}. */
  Arena.rows = (columns) => {
    const entries = Object.entries(columns);
    return (entries[0]?.[1] ?? []).map((_, index) =>
      Object.fromEntries(entries.map(([name, values]) => [name, values[index]])),
    );
  };

  const heading = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

  /** Whole numbers stay whole, and other columns get equal decimals so that they line up. */
  function numberFormat(numbers) {
    if (numbers.every(Number.isInteger)) return format;
    const largest = numbers.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const decimals = largest < 10 ? 3 : 1;
    const vanishes = (value) => value && Math.abs(value) < 10 ** -decimals;
    return (value) => (value == null || vanishes(value) ? format(value) : value.toFixed(decimals));
  }

  function describe(name, rows, { labels = {}, cells = {} }) {
    const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
    const values = rows.map((row) => row[name]).filter((value) => value != null);
    const numeric = values.length > 0 && values.every((value) => typeof value === "number");
    const kind = own(cells, name) ?? name;
    const draw = own(Arena.cells, kind) ?? (numeric ? numberFormat(values) : format);
    const label = own(labels, name) ?? heading(name);
    return { name, label, numeric, draw, isLogo: kind === "logo" };
  }

  /** Missing values go last, in either direction. */
  const byColumn =
    ({ name, numeric }, direction) =>
    (first, second) => {
      const [a, b] = [first[name], second[name]];
      if (a == null || b == null) return (a == null) - (b == null);
      return direction * (numeric ? a - b : collator.compare(a, b));
    };

  /** The rows that hold every word, led by those whose first column is, or starts with, them. */
  function search(rows, columns, query) {
    const wanted = query.trim().toLowerCase();
    if (!wanted) return rows;
    const words = wanted.split(/\s+/);
    const tiers = [[], [], []];
    for (const row of rows) {
      const texts = columns.map(({ name }) => String(row[name] ?? "").toLowerCase());
      if (!words.every((word) => texts.some((text) => text.includes(word)))) continue;
      tiers[texts[0] === wanted ? 0 : texts[0].startsWith(wanted) ? 1 : 2].push(row);
    }
    return tiers.flat();
  }

  /** As in the result files, a `'` goes before text that a spreadsheet would run as a formula. */
  function asTsv(rows, columns) {
    const field = (value) => {
      if (typeof value === "number") return value;
      const text = String(value ?? "").replace(/^[=+\-@\t\r]./s, "'$&");
      return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    };
    const names = columns.map(({ name }) => name);
    const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
    return lines.map((line) => line.map(field).join("\t") + "\n").join("");
  }

  /** Takes `columns`, as Python sends them, or `rows`. */
  Arena.blocks.table = (block) => {
    const rows = block.rows ?? Arena.rows(block.columns);
    if (!rows.length) return Arena.card(block, [], el("p", { class: "empty" }, block.empty));
    const all = Object.keys(rows[0]).map((name) => describe(name, rows, block));
    const columns = all.filter(({ name }) => !block.hidden?.includes(name));
    const textual = all.filter(({ isLogo }) => !isLogo);
    const style = ({ numeric }) => (numeric ? "number" : null);
    let found = rows;

    const body = el("tbody");
    const count = el("span", { role: "status" });
    const more = Arena.button("Show more", () => extend(4 * PAGE));
    function extend(extra) {
      for (const row of found.slice(body.rows.length, body.rows.length + extra)) {
        const cell = (column) =>
          el("td", { class: style(column) }, column.draw(row[column.name], row));
        body.append(el("tr", {}, columns.map(cell)));
      }
      count.textContent = found.length
        ? `${format(body.rows.length)} of ${format(found.length)}`
        : "Nothing matches.";
      more.hidden = body.rows.length === found.length;
    }

    const box = el("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
    function refresh() {
      found = search(
        rows,
        textual.filter(({ numeric }) => !numeric),
        box.value,
      );
      body.replaceChildren();
      extend(block.page ?? PAGE);
    }
    box.addEventListener("input", refresh);

    function sort(column, header) {
      const before = header.getAttribute("aria-sort");
      const descending = before ? before === "ascending" : column.numeric;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      rows.sort(byColumn(column, descending ? -1 : 1));
      refresh();
    }
    const headers = columns.map((column, index) => {
      const sorter = Arena.button(column.label, () => sort(column, headers[index]));
      return el("th", { class: style(column) }, column.isLogo ? column.label : sorter);
    });

    refresh();
    const save = Arena.button("Save TSV", () =>
      Arena.save(block.title ?? "", "tsv", asTsv(found, textual)),
    );
    const table = el("table", {}, el("thead", {}, el("tr", {}, headers)), body);
    const long = rows.length >= SEARCHABLE_FROM;
    return Arena.card(
      block,
      [(long || block.search) && box, save],
      el("div", { class: "scroll" }, table),
      long && el("div", { class: "table-end" }, count, more),
    );
  };
}
